//! Turns a stop into the narrowest rules that let it through for good, and adds them to the user's policy.
//!
//! The file's own text is never rewritten, so its comments and layout stay.

use std::fmt::Write;

use super::report::PolicyAddition;
use super::writer::make_directories;
use crate::base::host::{Disk, Entry, FileError, Host, Metadata};
use crate::base::path;
use crate::base::text::glob::escape;
use crate::judge::guard::{Bearings, Call, Context, Decision, Guard};
use crate::judge::rules;
use crate::world::machine::Machine;
use crate::world::store::{Digest, Ground, HistoryEntry, Spot, Stop};

const MAX_POLICY_BYTES: usize = 1 << 20;

pub struct Amendment {
    /// As the guard looks for it, and as it really lies.
    named: String,
    real: String,
    added: String,
    whole: String,
}

impl Amendment {
    pub fn new(machine: &Machine<'_>, bearings: &Bearings, entry: &HistoryEntry) -> Result<Self, String> {
        let stop = entry.stop().ok_or("that is no stop")?;
        let named = bearings.user_policy.clone().ok_or("no policy file of your own may loosen the guard here")?;
        let old = match machine.host.read(&named, 0, MAX_POLICY_BYTES) {
            Ok(bytes) => String::from_utf8(bytes).map_err(|_| format!("{named} is not UTF-8"))?,
            Err(FileError::Missing) => "version = 1\n".into(),
            Err(cause) => return Err(format!("{named}: {cause}")),
        };
        let is_built_in = |ground: &&Ground| rules::registry().any(|rule| rule.id == ground.rule);
        let (built_in, others): (Vec<&Ground>, Vec<&Ground>) = stop.grounds.iter().partition(is_built_in);
        let drafter = Drafter { entry, stop };
        let mut tables = Vec::new();
        for ground in &built_in {
            tables.extend(drafter.for_place(ground));
        }
        let mut acts: Vec<&str> =
            built_in.iter().filter(|ground| ground.place.is_none()).map(|ground| ground.rule.as_str()).collect();
        acts.dedup();
        if !acts.is_empty() {
            tables.push(drafter.for_command(&format!("lifts = {}\n", toml(&acts)))?);
        }
        if !others.is_empty() {
            tables.push(drafter.for_command("")?);
        }
        let mut added = String::new();
        for table in tables {
            if !added.contains(&table) && !old.replace("\r\n", "\n").contains(&table) {
                _ = write!(added, "\n# Added by `bashguard allow --always`.\n{table}");
            }
        }
        if added.is_empty() {
            return Err(format!("{named} has that rule already"));
        }
        // For each command the first rule that matches wins, so an exception to a rule must come before it.
        let at = if others.is_empty() { old.len() } else { before_first_rule(&old) };
        let (before, after) = old.split_at_checked(at).unwrap_or((&old, ""));
        let middle =
            [if before.ends_with('\n') { "" } else { "\n" }, &added, if after.is_empty() { "" } else { "\n" }].concat();
        let middle = if old.contains("\r\n") { middle.replace('\n', "\r\n") } else { middle };
        Ok(Self { real: machine.real(&named), named, added, whole: [before, &middle, after].concat() })
    }

    /// Judges the stopped command again, as if the file had been written.
    pub fn verify(&self, context: &Context<'_>, entry: &HistoryEntry) -> Result<(), String> {
        let host = Amended { host: context.host, amendment: self };
        let stop = entry.stop().ok_or("that is no stop")?;
        let context = Context { host: &host, cwd: &stop.cwd, root: Some(&entry.project), online: false, ..*context };
        let call = stop.shell.map_or(Call::Files(&[]), |shell| Call::Command(&entry.call, shell));
        let judgement = Guard::new().check(&context, call).map_err(|mistake| mistake.to_string())?;
        match judgement.notes.first() {
            Some(mistake) if judgement.grounds.is_empty() && judgement.verdict.decision == Decision::Deny => {
                Err(mistake.clone())
            }
            _ if judgement.verdict.decision != Decision::Allow => Err(no_rule_can(judgement.deciding_rule())),
            _ => stop
                .grounds
                .iter()
                .find(|ground| !ground.is_by_rule)
                .map_or(Ok(()), |ground| Err(no_rule_can(&ground.rule))),
        }
    }

    pub fn write(&self, host: &dyn Host, disk: &dyn Disk) -> Result<(), String> {
        let unfinished = format!("{}.{}", self.real, disk.random());
        let mode = host.stat(&self.real).ok().and_then(|found| found.mode);
        let written = make_directories(disk, path::parent(&self.real).unwrap_or_default(), 0o700)
            .and_then(|()| disk.create(&unfinished, self.whole.as_bytes()))
            .and_then(|()| mode.map_or(Ok(()), |mode| disk.set_mode(&unfinished, mode)))
            .and_then(|()| disk.rename(&unfinished, &self.real));
        written
            .inspect_err(|_| _ = disk.remove(&unfinished))
            .map_err(|error| format!("{} cannot be written, because {error}", self.named))
    }

    pub fn report(self) -> PolicyAddition {
        PolicyAddition { file: self.named, text: self.added }
    }
}

fn no_rule_can(rule: &str) -> String {
    format!(
        "no narrow rule lifts `{rule}` for this call, so the policy was left as it is; `bashguard allow` lets it through once"
    )
}

/// Where the first `[[rule]]` starts, with the comments above it.
fn before_first_rule(text: &str) -> usize {
    let (mut at, mut comments_from) = (0, None);
    for line in text.split_inclusive('\n') {
        let bare: String = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        if bare == "[[rule]]" {
            return comments_from.unwrap_or(at);
        }
        comments_from = line.trim_start().starts_with('#').then(|| comments_from.unwrap_or(at));
        at += line.len();
    }
    text.len()
}

/// JSON's strings and arrays are TOML's too.
fn toml(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('\u{7f}', "\\u007f")
}

struct Drafter<'a> {
    entry: &'a HistoryEntry,
    stop: &'a Stop,
}

impl Drafter<'_> {
    fn for_place(&self, ground: &Ground) -> Option<String> {
        let for_project =
            |key: &str, value: &str| format!("[[project]]\npath = {}\n{key} = {}\n", self.project(), toml(&[value]));
        Some(match ground.place.as_ref()? {
            Spot::Repository(top) => for_project("roots", top),
            Spot::Remote(url) => for_project("remotes", url),
            Spot::Directory(at) | Spot::File(at) => {
                self.rule(&format!("lifts = {}\npath = {}\n", toml(&[&ground.rule]), toml(&escape(at))))
            }
        })
    }

    fn for_command(&self, lifts: &str) -> Result<String, String> {
        if self.stop.shell.is_none() {
            let why = "it was no command, or it held a secret or was very long, so a rule cannot name it";
            return Err(format!("{why}; `bashguard allow` lets it through once"));
        }
        Ok(self.rule(&format!(
            "{lifts}command = {}\ncwd = {}\n",
            toml(self.entry.call.trim()),
            toml(&escape(&self.stop.cwd))
        )))
    }

    fn rule(&self, conditions: &str) -> String {
        let body = format!("action = \"allow\"\nproject = {}\n{conditions}", self.project());
        format!(
            "[[rule]]\nid = \"allowed-{}\"\n{body}",
            Digest::of(body.as_bytes()).as_str().get(..8).unwrap_or_default()
        )
    }

    fn project(&self) -> String {
        toml(&escape(&self.entry.project))
    }
}

/// The machine, with the policy file as it would be.
struct Amended<'a> {
    host: &'a dyn Host,
    amendment: &'a Amendment,
}

impl Host for Amended<'_> {
    fn var(&self, name: &str) -> Option<String> {
        self.host.var(name)
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        match self.host.stat(path) {
            // Writing the file would make its folder, which is then a directory like any other.
            Err(FileError::Missing) if path::parent(&self.amendment.named) == Some(path) => {
                self.host.stat(path::parent(path).unwrap_or(path))
            }
            found => found,
        }
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        self.host.read_link(path)
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        if path != self.amendment.named {
            return self.host.read(path, offset, limit);
        }
        Ok(self.amendment.whole.bytes().skip(offset as usize).take(limit).collect())
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        self.host.list(path)
    }
}
