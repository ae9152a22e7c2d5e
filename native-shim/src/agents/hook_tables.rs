//! Edits the `[[hooks]]` tables of Kimi Code's TOML settings, and leaves every other line as it is.

use std::path::Path;

use bashguard_core::api::split_mark;
use serde_json::{Value, json};

use super::change;
use super::places::{Site, title};
use super::registration::{self, Hook, Registration};
use crate::Result;

/// With a longer timeout, Kimi Code refuses the whole list.
const MAX_TIMEOUT_S: u64 = 600;

pub struct HookTables<'a> {
    site: &'a Site,
    text: String,
    settings: Value,
}

impl<'a> HookTables<'a> {
    /// A missing file has no settings.
    pub fn read(site: &'a Site) -> Result<Self> {
        let text = change::read_text(&site.file)?.unwrap_or_default();
        let body = split_mark(&text).1;
        let settings = toml::from_str(body).map_err(|error| {
            let before = body.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            let (file, line) = (site.file.display(), before.matches('\n').count() + 1);
            format!("{file}, line {line}: {}, so {} cannot read it", error.message(), title(site.agent))
        })?;
        Ok(Self { site, text, settings })
    }

    /// `known` is recognised as bashguard under any name.
    pub fn registered(&self, known: &Path) -> Vec<Registration> {
        let registration = |table: &Value| {
            let text = |key: &str| table[key].as_str().unwrap_or_default().to_owned();
            let program = registration::our_program(self.site.agent, table, known)?;
            Some(Registration { event: text("event"), matcher: text("matcher"), program })
        };
        hooks(&self.settings).iter().filter_map(registration).collect()
    }

    /// Whether this hook is there, and no other of ours.
    pub fn holds(&self, hook: &Hook<'_>) -> bool {
        self.registered(Path::new(hook.program)).len() == 1 && hooks(&self.settings).contains(&table(hook))
    }

    /// The text with exactly one table of ours.
    pub fn with(&self, hook: &Hook<'_>) -> Result<String> {
        if self.holds(hook) {
            return Ok(self.text.clone());
        }
        let (known, table) = (Path::new(hook.program), table(hook));
        // JSON spells these strings and numbers as TOML does.
        let lines = ["event", "matcher", "command", "timeout"].map(|key| format!("{key} = {}\n", table[key])).concat();
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let text = self.without(known)? + &format!("\n[[hooks]]\n{lines}").replace('\n', ending);
        self.checked(text, known, Some(table))
    }

    /// The text with no table of ours.
    pub fn without(&self, known: &Path) -> Result<String> {
        let (mark, body) = split_mark(&self.text);
        let lines: Vec<&str> = body.split_inclusive('\n').collect();
        let mut kept = String::new();
        let mut sections = lines.chunk_by(|_, next| !next.trim_start().starts_with('[')).peekable();
        while let Some(section) = sections.next() {
            let alone: Value = toml::from_str(&section.concat()).unwrap_or_default();
            if !hooks(&alone).iter().any(|table| self.is_ours(table, known)) {
                kept += &section.concat();
                continue;
            }
            let remarks = section.iter().filter(|line| line.trim().is_empty() || line.trim().starts_with('#'));
            let remarks: String = remarks.copied().collect();
            // The line break that came with the table goes with it.
            let is_last = sections.peek().is_none() && remarks.is_empty();
            let shorter = kept.strip_suffix("\r\n").or_else(|| kept.strip_suffix('\n'));
            let length = shorter.filter(|rest| is_last || rest.ends_with('\n')).map_or(kept.len(), str::len);
            kept.truncate(length);
            kept += &remarks;
        }
        self.checked(format!("{mark}{kept}"), known, None)
    }

    fn is_ours(&self, table: &Value, known: &Path) -> bool {
        registration::our_program(self.site.agent, table, known).is_some()
    }

    /// Gives the text back if it means what the file did, with `ours` as our only table.
    fn checked(&self, text: String, known: &Path, ours: Option<Value>) -> Result<String> {
        let mut expected = self.settings.clone();
        let others = hooks(&self.settings).iter().filter(|table| !self.is_ours(table, known));
        expected["hooks"] = others.cloned().chain(ours).collect();
        let mut found: Value = toml::from_str(split_mark(&text).1).unwrap_or_default();
        found["hooks"] = hooks(&found).to_vec().into();
        if found != expected {
            return Err(format!("{}: `hooks` should be written as `[[hooks]]` tables", self.site.file.display()).into());
        }
        Ok(text)
    }
}

fn hooks(settings: &Value) -> &[Value] {
    settings["hooks"].as_array().map(Vec::as_slice).unwrap_or_default()
}

fn table(hook: &Hook<'_>) -> Value {
    json!({
        "event": registration::shell_call(hook.agent).0,
        "matcher": registration::matcher(hook.agent),
        "command": hook.command_line(),
        "timeout": hook.timeout_s.min(MAX_TIMEOUT_S),
    })
}
