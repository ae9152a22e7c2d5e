//! What MCP tools do with their arguments: the well-known servers in `core/knowledge/mcp.toml`, and a policy's own.

use serde_json::{Map, Value};
use sha1::{Digest, Sha1};

use super::table::{DeclaredEffect, Role};
use crate::base::text::pattern;

/// One way to split a call's name into its server and its tool.
type Reading = (String, String);

knowledge!("mcp");

/// How many ways are tried of cutting a name in which the agent does not mark where the server ends.
const MAX_CUTS: usize = 16;

pub struct KnownServer {
    /// Globs for what people call it in their settings.
    pub names: &'static [&'static str],
    pub tools: &'static [KnownTool],
}

impl KnownServer {
    const EMPTY: Self = Self { names: &[], tools: &[] };
}

pub struct KnownTool {
    pub names: &'static [&'static str],
    /// Its name is telling enough, whatever the server is called.
    pub on_any_server: bool,
    /// `argument=glob`.
    pub when: &'static str,
    pub arguments: &'static str,
    pub effects: &'static str,
    pub runs: &'static str,
}

impl KnownTool {
    const EMPTY: Self = Self { names: &[], on_any_server: false, when: "", arguments: "", effects: "", runs: "" };
}

/// One call of an MCP tool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct McpCall {
    /// As the agent gave it.
    pub name: String,
    /// The server and the tool, in each way that the name can be read. The server is empty where none is named.
    pub readings: Vec<Reading>,
    /// Each text that an argument holds, alone or in a list. A number or a flag is given as JSON spells it.
    pub arguments: Vec<(String, String)>,
}

/// What a tool does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolEntry {
    pub arguments: Vec<(String, ArgumentRole)>,
    pub effects: Vec<DeclaredEffect>,
    /// The words of a command that does the same, with `{argument}` for each value.
    pub runs: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArgumentRole {
    /// As in the program table.
    Word(Role),
    /// A git branch that is changed.
    Branch,
}

/// The tools that policies teach, each by a glob for its name.
pub type TaughtTools = Vec<(String, ToolEntry)>;

/// A name in small letters, with `_` for all else, since agents respell names in different ways.
pub fn plain_name(name: &str) -> String {
    let plain = |character: char| match character {
        '*' | '?' => character,
        _ if character.is_alphanumeric() => character.to_ascii_lowercase(),
        _ => '_',
    };
    name.chars().map(plain).collect()
}

impl McpCall {
    /// Reads `SERVER<separator>TOOL`, where either may hold the separator too.
    pub fn readings_of(name: &str, separator: &str) -> Vec<Reading> {
        let cuts = name.match_indices(separator).take(MAX_CUTS);
        let read = |(at, _)| Some((plain_name(name.get(..at)?), plain_name(name.get(at + separator.len()..)?)));
        cuts.filter_map(read).collect()
    }

    /// `mcp__SERVER__TOOL`, and after it the arguments as a JSON object, as a person writes a call to try.
    pub fn from_text(text: &str) -> Option<Self> {
        let (name, json) = text.trim().split_once(' ').unwrap_or((text.trim(), "{}"));
        let readings = Self::readings_of(name.strip_prefix("mcp__")?, "__");
        let mut arguments = Vec::new();
        for (key, value) in serde_json::from_str::<Map<String, Value>>(json).ok()? {
            let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
            let text = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
            arguments.extend(items.iter().map(|item| (key.clone(), text(item))));
        }
        Some(Self { name: name.into(), readings, arguments })
    }

    /// The call in a line that shows no file's content, and that differs wherever the arguments do.
    pub fn written(&self) -> String {
        let mut digest = Sha1::new();
        for (name, value) in &self.arguments {
            digest.update(format!("{}:{name}{}:{value}", name.len(), value.len()).as_bytes());
        }
        let meant = self.entry(&Vec::new()).map(|entry| entry.meant_text(self)).unwrap_or_default();
        let parts = [self.name.clone(), meant, format!("(arguments {:.16x})", digest.finalize())];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    }

    /// Whether a glob, in the form of [`plain_name`], fits `mcp__SERVER__TOOL` or the tool's own name.
    pub fn is_named_by(&self, glob: &str) -> bool {
        let fits_reading = |(server, tool): &Reading| {
            fits(glob, &format!("mcp__{server}__{tool}")) || (!glob.starts_with("mcp__") && fits(glob, tool))
        };
        fits(glob, &plain_name(&self.name)) || self.readings.iter().any(fits_reading)
    }

    /// An argument's texts. `projectId` and `project_id` are one name.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let letters = |name: &'a str| name.chars().filter(|it| *it != '_').map(|it| it.to_ascii_lowercase());
        let own = self.arguments.iter().filter(move |(given, _)| letters(given).eq(letters(name)));
        own.map(|(_, value)| value.as_str())
    }

    /// `None` where the tool is not known. The built-in table comes first, so that a policy cannot blind it.
    pub fn entry(&self, taught: &TaughtTools) -> Option<ToolEntry> {
        let on_own_server = |server: &KnownServer, (name, tool): &Reading| {
            let is_named = server.names.iter().any(|glob| fits(glob, name));
            server.tools.iter().filter(|_| is_named).find(|known| self.fits_entry(known, tool))
        };
        let on_any_server = |server: &KnownServer, (_, tool): &Reading| {
            server.tools.iter().find(|known| known.on_any_server && self.fits_entry(known, tool))
        };
        let find = |on: &dyn Fn(&KnownServer, &Reading) -> Option<&'static KnownTool>| {
            let found = SERVERS.iter().flat_map(|server| self.readings.iter().filter_map(move |it| on(server, it)));
            // One reading may fit only a server's catch-all, and another the tool itself.
            found.min_by_key(|known| known.names == ["*"])
        };
        let own = || taught.iter().find(|(glob, _)| self.is_named_by(glob)).map(|(_, entry)| entry.clone());
        let read = |known: &KnownTool| ToolEntry::read(known.arguments, known.effects, known.runs).ok();
        match find(&on_own_server) {
            Some(known) if known.names != ["*"] => read(known),
            catch_all => own().or_else(|| read(find(&on_any_server).or(catch_all)?)),
        }
    }

    fn fits_entry(&self, known: &KnownTool, tool: &str) -> bool {
        let holds = |(argument, glob)| self.values(argument).any(|value| fits(glob, &value.to_lowercase()));
        known.names.iter().any(|glob| fits(glob, tool)) && known.when.split_once('=').is_none_or(holds)
    }
}

impl ToolEntry {
    /// The arguments that have a meaning, which leaves out a file's content.
    pub fn meant_text(&self, call: &McpCall) -> String {
        let in_command =
            self.runs.iter().flat_map(|word| word.split('{').skip(1)).filter_map(|it| it.split('}').next());
        let mut names: Vec<&str> = self.arguments.iter().map(|(name, _)| name.as_str()).chain(in_command).collect();
        names.dedup();
        names.into_iter().flat_map(|name| call.values(name)).collect::<Vec<_>>().join(" ")
    }

    /// From the keys as they are written, or else what is wrong with them.
    pub fn read(arguments: &str, effects: &str, runs: &str) -> Result<Self, String> {
        let argument = |written: &str| {
            let (name, role) = written.split_once('=').ok_or_else(|| format!("`{written}` must be `argument=role`"))?;
            match Role::from_word(role) {
                None if role == "branch" => Ok((name.to_owned(), ArgumentRole::Branch)),
                Some(role) if !role.is_command() && role != Role::Task => {
                    Ok((name.to_owned(), ArgumentRole::Word(role)))
                }
                _ => Err(format!("`{role}` is not a role that a tool's argument can have")),
            }
        };
        let effect = |word| DeclaredEffect::from_word(word).ok_or_else(|| format!("`{word}` is not an effect"));
        Ok(Self {
            arguments: arguments.split_whitespace().map(argument).collect::<Result<_, _>>()?,
            effects: effects.split_whitespace().map(effect).collect::<Result<_, _>>()?,
            runs: runs.split_whitespace().map(String::from).collect(),
        })
    }
}

fn fits(glob: &str, name: &str) -> bool {
    pattern::matches(&pattern::from_glob(glob), name)
}

#[test]
fn every_entry_can_be_read() {
    for server in SERVERS {
        for tool in server.tools {
            let entry = ToolEntry::read(tool.arguments, tool.effects, tool.runs);
            assert!(entry.is_ok_and(|entry| entry != ToolEntry::default()), "{:?}", tool.names);
        }
    }
}
