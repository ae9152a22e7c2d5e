//! What a task would run, and the steps that make and just share.

/// How deep prerequisites, variables and expressions are followed.
pub const DEEPEST: usize = 256;
/// How much text all expansions together may make.
const BUDGET: usize = 4 << 20;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// Each runs in a shell of its own, prerequisites first.
    pub scripts: Vec<String>,
    /// The first thing that could not be followed, as a noun phrase.
    pub unknown: Option<String>,
    /// The same, where a limit was the cause.
    pub past_limit: Option<String>,
    /// How much text its expansions have made.
    pub expanded_bytes: usize,
}

impl Recipe {
    pub(super) fn cannot_follow(&mut self, what: &str) {
        self.unknown.get_or_insert_with(|| what.into());
    }

    pub(super) fn stop_at_limit(&mut self, what: &str) {
        self.cannot_follow(what);
        self.past_limit.get_or_insert_with(|| what.into());
    }

    /// Counts an expansion, and says whether it is within the budget. `kind` is the kind of file.
    pub(super) fn affords(&mut self, length: usize, kind: &str) -> bool {
        self.expanded_bytes = self.expanded_bytes.saturating_add(length + 1).min(BUDGET);
        if self.expanded_bytes == BUDGET && self.past_limit.is_none() {
            self.stop_at_limit(&format!("all that a {kind} expands to"));
        }
        self.expanded_bytes < BUDGET
    }

    pub(super) fn run(&mut self, script: String) {
        if !script.trim().is_empty() && self.scripts.last() != Some(&script) {
            self.scripts.push(script);
        }
    }

    /// Adds a command whose output the task file uses, and gives the text that stands for that output.
    pub(super) fn substitute(&mut self, command: &str) -> String {
        self.run(command.into());
        format!("$({}{command})", if command.starts_with('(') { " " } else { "" })
    }

    #[cfg(test)]
    pub(super) fn describe(mut self) -> String {
        self.scripts.extend(self.unknown.map(|_| "unknown".into()));
        crate::base::text::Labels::default().show(&self.scripts.join(" ⏎ "))
    }
}

pub fn is_shell(program: &str) -> bool {
    program
        .split_whitespace()
        .any(|word| crate::parse::languages::is_among(crate::base::path::name(word), "sh bash dash zsh ksh"))
}

/// Splits after each line that does not end in a backslash.
pub fn logical_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in crate::base::text::encoding::without_mark(text).lines() {
        match lines.last_mut() {
            Some(last) if last.ends_with('\\') => last.extend(["\n", line]),
            _ => lines.push(line.into()),
        }
    }
    lines
}

/// The script, after an `export` of each of the variables that it names.
pub fn with_exports(script: &str, exports: &[(String, String)]) -> String {
    let used = exports
        .iter()
        .filter(|(name, _)| script.contains(&format!("${name}")) || script.contains(&format!("${{{name}")));
    let export = |(name, value): &(String, String)| format!("export {name}=\"{}\"; ", value.replace('"', "\\\""));
    used.map(export).chain([script.into()]).collect()
}
