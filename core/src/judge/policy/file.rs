//! One policy file, parsed and checked. Its scope decides later which parts of it count.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Deserialize;

use super::anchor::Anchor;
use super::rule::{PolicyRule, built_in, globs};
use super::workspace::{WorkspaceList, WorkspaceLists};
use super::{Approve, Flags, Softened, Uncertain, written};
use crate::base::order;
use crate::catalog::mcp::ToolEntry;
use crate::catalog::table::{Entry, Table};
use crate::judge::config::document::{self, Misfit, Setting};
use crate::judge::config::formats::FileFormat;
use crate::judge::config::{Log, Mistake, SettingsText};
use crate::world::machine::Machine;

pub struct PolicyFile {
    pub source: Rc<SettingsText>,
    pub flags: Option<Placed<Flags>>,
    pub log: Option<Placed<Log>>,
    pub rules: Vec<PolicyRule>,
    pub builtin: Vec<Placed<(&'static str, Softened)>>,
    /// Each `[[project]]`, and then `[workspace]`.
    pub workspaces: Vec<WorkspaceLists>,
    pub programs: Option<Placed<TaughtPrograms>>,
    /// Each by a glob for its name.
    pub tools: Vec<Placed<(String, ToolEntry)>>,
    pub uncertain: Option<Placed<Uncertain>>,
    pub confined: Option<Placed<bool>>,
    pub approve: Option<Placed<Approve>>,
}

/// A value, and its offset in the file.
pub struct Placed<T> {
    pub at: usize,
    pub value: T,
}

pub struct TaughtPrograms {
    pub entries: BTreeMap<String, Entry>,
    /// The offset of each entry, by its name.
    pub offsets: BTreeMap<String, usize>,
    pub table: Table,
}

impl PolicyFile {
    pub fn parse(source: &Rc<SettingsText>) -> Result<Self, Mistake> {
        let document = document::parse(source, FileFormat::Policy)?;
        Self::read(source, Setting(Some(&document))).map_err(|misfit| source.mistake(misfit.at, misfit.message))
    }

    fn read(source: &Rc<SettingsText>, root: Setting<'_>) -> Result<Self, Misfit> {
        let (mode, log) = (root.get("mode"), root.get("log"));
        let mut workspaces = Vec::new();
        for project in root.get("project").items() {
            workspaces.push(WorkspaceLists::read(project, globs(project.get("path"), written::paths)?)?);
        }
        workspaces.push(WorkspaceLists::read(root.get("workspace"), Vec::new())?);
        log.get("file").require_anchored_path()?;
        Ok(Self {
            source: Rc::clone(source),
            flags: placed(root.get("policy"), flags),
            log: placed(log, |log| Some(Log::read(log))),
            rules: rules(root.get("rule"))?,
            builtin: root.get("builtin").entries().map(softened).collect::<Result<_, _>>()?,
            workspaces,
            programs: programs(root.get("programs"))?,
            tools: tools(root.get("tools"))?,
            uncertain: placed(mode.get("uncertain"), Setting::choice),
            confined: placed(mode.get("confined"), Setting::flag),
            approve: placed(mode.get("approve"), Setting::choice),
        })
    }

    /// The lists that apply in the machine's project.
    pub(super) fn workspace_lists(&self, anchor: Anchor<'_>, machine: &Machine<'_>) -> Vec<&WorkspaceList> {
        self.workspaces.iter().filter(|it| it.apply_on(machine, anchor)).flat_map(|it| &it.lists).collect()
    }

    /// A table that only an org may have, and its offset.
    pub fn org_table(&self) -> Option<(&'static str, usize)> {
        let flags = self.flags.as_ref().map(|flags| ("[policy]", flags.at));
        flags.or(self.log.as_ref().map(|log| ("[log]", log.at)))
    }
}

fn placed<'d, T>(setting: Setting<'d>, read: impl FnOnce(Setting<'d>) -> Option<T>) -> Option<Placed<T>> {
    Some(Placed { at: setting.at()?, value: read(setting)? })
}

fn flags(table: Setting<'_>) -> Option<Flags> {
    table.entries().next()?;
    let immutable = table.get("immutable").flag().unwrap_or(false);
    Some(Flags {
        immutable,
        disable_escape_hatch: table.get("disable_escape_hatch").flag().unwrap_or(immutable),
        require_key: table.get("require_key").flag().unwrap_or(false),
        require_copies: table.get("require_copies").flag().unwrap_or(immutable),
        user_may_allow: table.get("user_may_allow").flag().unwrap_or(!immutable),
    })
}

fn rules(tables: Setting<'_>) -> Result<Vec<PolicyRule>, Misfit> {
    let mut ids = BTreeSet::new();
    let mut rules = Vec::with_capacity(tables.items().count());
    for table in tables.items() {
        let rule = PolicyRule::read(table)?;
        if !ids.insert(table.get("id").text().map(str::trim)) {
            return Err(table.get("id").misfit(format!("another rule has the id `{}`", rule.id)));
        }
        rules.push(rule);
    }
    Ok(rules)
}

fn softened((id, at, setting): (&str, usize, Setting<'_>)) -> Result<Placed<(&'static str, Softened)>, Misfit> {
    let rule = built_in(id, at).map_err(|unknown| match FileFormat::Policy.where_belongs(id) {
        Some(elsewhere) => Misfit::new(at, elsewhere),
        None => unknown,
    })?;
    if rule.floor {
        let advice = "to lift it for one command, name it in an allow rule's `lifts`";
        return Err(Misfit::new(at, format!("`{id}` is part of the floor, and cannot be softened; {advice}")));
    }
    Ok(Placed { at, value: (rule.id, setting.choice().unwrap_or(Softened::Ask)) })
}

fn tools(tables: Setting<'_>) -> Result<Vec<Placed<(String, ToolEntry)>>, Misfit> {
    let mut tools = Vec::new();
    for (name, at, table) in tables.entries() {
        let text = |key| table.get(key).text().unwrap_or_default();
        let wrong = |cause| Misfit::new(at, cause);
        let entry = ToolEntry::read(text("arguments"), text("effects"), text("runs")).map_err(wrong)?;
        let globs = written::tools(name).map_err(wrong)?;
        tools.extend(globs.into_iter().map(|glob| Placed { at, value: (glob, entry.clone()) }));
    }
    // The first that fits counts, so their order must be the file's.
    order::sort_by_key(&mut tools, |tool| tool.at);
    Ok(tools)
}

fn programs(table: Setting<'_>) -> Result<Option<Placed<TaughtPrograms>>, Misfit> {
    let Some(value) = table.0 else { return Ok(None) };
    let entries = BTreeMap::deserialize(toml::de::ValueDeserializer::from(value.clone()))
        .map_err(|error| Misfit::new(error.span().map_or(0, |span| span.start), error.message()))?;
    let compiled = Table::new(&entries).map_err(|error| {
        let (mut level, mut deepest) = (table, table);
        for name in &error.path {
            if level.get(name).at().is_some() {
                deepest = level.get(name);
            }
            level = level.get(name).get("sub");
        }
        deepest.misfit(error.to_string())
    })?;
    let offsets = order::tree(table.entries().map(|(name, at, _)| (name.to_owned(), at)));
    Ok(Some(Placed { at: value.span().start, value: TaughtPrograms { entries, offsets, table: compiled } }))
}
