//! Which directories a monorepo's files name as its packages, and which packages a filter picks.

use super::json::{self, Json};

/// From `package.json`, where Yarn also takes a table.
pub fn of_manifest(manifest: &Json) -> Option<Vec<String>> {
    let listed = manifest.get("workspaces")?;
    Some(json::strings(listed.get("packages").unwrap_or(listed)))
}

pub fn of_rush(settings: &Json) -> Vec<String> {
    let projects = json::items(json::at(settings, &["projects"]));
    projects.iter().filter_map(|project| json::string(project.get("projectFolder")?)).collect()
}

/// The `packages` of `pnpm-workspace.yaml`, as a block or in brackets.
pub fn of_pnpm(yaml: &str) -> Vec<String> {
    let lines = yaml.lines().map(|line| line.split(" #").next().unwrap_or_default());
    let mut lines = lines.filter(|line| !line.trim_start().starts_with('#') && !line.trim().is_empty());
    let after_key = |line: &'_ str| {
        let (key, rest) = line.split_once(':')?;
        (key.trim_end().trim_matches(['"', '\'']) == "packages").then(|| rest.trim().to_owned())
    };
    let Some(first) = lines.find_map(after_key) else { return Vec::new() };
    let block: Vec<&str> = lines.take_while(|line| line.starts_with([' ', '\t', '-', ']'])).map(str::trim).collect();
    let unquoted = |item: &str| item.trim().trim_matches(['"', '\'']).to_owned();
    match (first + &block.concat()).strip_prefix('[') {
        Some(list) => list.trim_end_matches(']').split(',').map(unquoted).filter(|item| !item.is_empty()).collect(),
        None => block.iter().filter_map(|line| line.strip_prefix('-')).map(unquoted).collect(),
    }
}

/// One filter, in the notation of pnpm and Turborepo. The other tools' filters are its simplest form.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Selector<'s> {
    /// `!name`.
    pub excludes: bool,
    /// `...name`.
    pub with_dependents: bool,
    /// `name...`.
    pub with_dependencies: bool,
    /// `[origin/main]`: only those that changed, which may be any.
    pub is_partial: bool,
    /// A pattern for a name or a directory. Where it is empty, every package fits.
    pub pattern: &'s str,
    /// `./apps/*` or `{apps/*}`.
    pub is_directory: bool,
}

impl<'s> Selector<'s> {
    pub fn read(typed: &'s str) -> Self {
        let included = typed.trim_start_matches('!');
        let start = included.strip_prefix("...");
        let rest = start.unwrap_or(included);
        let end = rest.strip_suffix("...");
        let rest = end.unwrap_or(rest).trim_matches('^');
        let changed = rest.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let rest = changed.map_or(rest, |(before, _)| before.trim_end_matches("..."));
        let in_braces = rest.strip_suffix('}').and_then(|rest| rest.strip_prefix('{')).filter(|it| !it.contains(','));
        Self {
            excludes: included.len() < typed.len(),
            with_dependents: start.is_some(),
            with_dependencies: end.is_some(),
            is_partial: changed.is_some(),
            pattern: in_braces.unwrap_or(rest),
            is_directory: in_braces.is_some() || rest.starts_with(['.', '/']),
        }
    }
}
