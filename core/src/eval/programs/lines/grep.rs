//! Picks lines as grep and its kin do.

use std::cell::OnceCell;

use super::matcher::{Dialect, Extent, Patterns};
use crate::base::pattern::Pattern;
use crate::base::text::Hole;
use crate::base::text::line::Line;
use crate::catalog::table::{Invocation, Role};

#[derive(Clone)]
pub struct Grep {
    pub patterns: Patterns,
    pub is_inverted: bool,
    /// It prints each match, rather than the line.
    pub only_matches: bool,
    /// How many lines it prints around a match.
    before: usize,
    after: usize,
    numbers_lines: bool,
    compiled: OnceCell<Option<Pattern>>,
}

impl Grep {
    pub fn new(patterns: Patterns, context: usize) -> Self {
        let (before, after, compiled) = (context, context, OnceCell::new());
        Self { patterns, is_inverted: false, only_matches: false, before, after, numbers_lines: false, compiled }
    }

    /// `None` where the program is no search.
    pub fn of(invocation: &Invocation<'_>) -> Option<Self> {
        match invocation.name {
            "grep" | "rgrep" | "zgrep" | "rg" | "rga" | "ag" | "ack" => Some(Self::from_unix(invocation)),
            "git" if invocation.verb == ["grep"] => Some(Self::from_unix(invocation)),
            "Select-String" => Some(Self::from_powershell(invocation)),
            "findstr" | "win:find" => Some(Self::from_windows(invocation)),
            _ => None,
        }
    }

    fn from_unix(invocation: &Invocation<'_>) -> Self {
        let typed = invocation.prefix.first().map_or("", String::as_str);
        let is_posix = invocation.name.ends_with("grep") || invocation.name == "git";
        let dialect = match () {
            () if invocation.has("-F|--literal") || typed.ends_with("fgrep") => Dialect::Fixed,
            () if !is_posix || invocation.has("-P") || typed.starts_with("pcre") => Dialect::Perl,
            () if invocation.has("-E") || typed.ends_with("egrep") || typed.starts_with("ug") => Dialect::Extended,
            () => Dialect::Basic,
        };
        let mut written = if invocation.has("--file") { Vec::new() } else { given_or_first(invocation, "-e") };
        if dialect != Dialect::Fixed {
            // The engine has no back-references, and any text stands in for one.
            let widen = |pattern: &mut String| {
                (1..=9).for_each(|group| *pattern = pattern.replace(&format!(r"\{group}"), ".*"))
            };
            written.iter_mut().filter(|pattern| pattern.contains('(')).for_each(widen);
        }
        let is_smart = invocation.has("--smart-case") || invocation.name == "ag" && !invocation.has("--case-sensitive");
        let is_lower = || !written.iter().any(|pattern| pattern.contains(char::is_uppercase));
        let ignores_case = invocation.has("-i|-y") || is_smart && is_lower();
        let extent = match () {
            () if invocation.has("--line-regexp") => Extent::Line,
            () if invocation.has("-w") => Extent::Word,
            () => Extent::Any,
        };
        let takes_whole_files = invocation.has("--null-data|--multiline|--passthru|-NUM");
        let lines = |flags| invocation.value(flags).map_or(0, |count| count.parse().unwrap_or(usize::MAX));
        Self {
            is_inverted: invocation.has("-v"),
            only_matches: invocation.has("-o"),
            before: if takes_whole_files { usize::MAX } else { lines("-B|-C") },
            after: if takes_whole_files { usize::MAX } else { lines("-A|-C") },
            numbers_lines: invocation.has("--line-number"),
            ..Self::new(Patterns { written, dialect, ignores_case, extent }, 0)
        }
    }

    fn from_powershell(invocation: &Invocation<'_>) -> Self {
        let patterns = Patterns {
            // PowerShell's binding leaves the patterns, and no other text, among the arguments.
            written: invocation
                .arguments
                .iter()
                .filter(|it| it.role == Role::Text)
                .map(|it| it.value.clone())
                .collect(),
            dialect: if invocation.has("-SimpleMatch") { Dialect::Fixed } else { Dialect::Perl },
            ignores_case: !invocation.has("-CaseSensitive"),
            extent: Extent::Any,
        };
        let context = if invocation.has("-Context") { usize::MAX } else { 0 };
        Self { is_inverted: invocation.has("-NotMatch"), ..Self::new(patterns, context) }
    }

    fn from_windows(invocation: &Invocation<'_>) -> Self {
        let is_literal = invocation.name != "findstr" || invocation.has("/c|/l") && !invocation.has("/r");
        let mut written = if invocation.has("/g") { Vec::new() } else { given_or_first(invocation, "/c") };
        if invocation.name == "findstr" && !invocation.has("/c") {
            written = written.iter().flat_map(|words| words.split_whitespace()).map(String::from).collect();
        }
        let dialect = if is_literal { Dialect::Fixed } else { Dialect::Basic };
        let patterns = Patterns { written, dialect, ignores_case: invocation.has("/i"), extent: Extent::Any };
        Self { is_inverted: invocation.has("/v"), ..Self::new(patterns, 0) }
    }

    pub fn has_unset(&self) -> bool {
        self.patterns.written.iter().any(|pattern| Hole::Unset.is_in(pattern))
    }

    /// The same search, where the variables that nothing has set are empty.
    pub fn with_unset_empty(&self) -> Self {
        let mut emptied = Self { compiled: OnceCell::new(), ..self.clone() };
        for pattern in &mut emptied.patterns.written {
            pattern.retain(|character| Hole::of(character) != Some(Hole::Unset));
        }
        emptied
    }

    pub fn has_context(&self) -> bool {
        self.before > 0 || self.after > 0
    }

    fn regex(&self) -> Option<&Pattern> {
        self.compiled.get_or_init(|| self.patterns.compile()).as_ref()
    }

    /// `None` where the patterns cannot be followed.
    pub fn picks(&self, line: &[u8]) -> Option<bool> {
        Some(self.regex()?.is_match(line) != self.is_inverted)
    }

    pub fn run(&self, lines: &[Line]) -> Option<Vec<Line>> {
        let regex = self.regex()?;
        let is_picked = |line: &Line| self.picks(line.bytes()) == Some(true);
        let picked: Vec<usize> =
            lines.iter().enumerate().filter(|(_, line)| is_picked(line)).map(|(at, _)| at).collect();
        let mut printed = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let nearest = picked.get(picked.partition_point(|&at| at.saturating_add(self.after) < index));
            if nearest.is_none_or(|&at| at > index.saturating_add(self.before)) {
                continue;
            }
            let parts = match self.only_matches && !self.is_inverted && is_picked(line) {
                true => {
                    let found = regex.matches(line.bytes(), usize::MAX);
                    found
                        .iter()
                        .filter_map(|it| it.get(0))
                        .filter(|it| !it.is_empty())
                        .map(|it| line.part(it))
                        .collect()
                }
                false => vec![line.clone()],
            };
            let numbered = |part| Line::join(&[Line::plain(&(index + 1).to_string()), part], ":");
            printed.extend(parts.into_iter().map(|part| if self.numbers_lines { numbered(part) } else { part }));
        }
        Some(printed)
    }
}

fn given_or_first(invocation: &Invocation<'_>, flag: &str) -> Vec<String> {
    let given: Vec<String> = invocation.values(flag).map(|pattern| pattern.value.clone()).collect();
    if given.is_empty() {
        invocation.operands().take(1).filter(|it| it.role == Role::Text).map(|pattern| pattern.value.clone()).collect()
    } else {
        given
    }
}
