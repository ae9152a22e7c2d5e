//! Git's settings: those that name a program, aliases, and `git config`.

use std::rc::Rc;

use super::command_line::git_variable;
use super::repository::Git;
use crate::base::text::{self, Hole, pattern};
use crate::catalog::git::{OPENING_SETTINGS, PROGRAM_SETTINGS};
use crate::eval::process::{Dirs, Outcome, Routine, Scopes};
use crate::facts::effects::{Action, Reading, Writing};
use crate::parse::syntax::Shell;
use crate::world::git::{Config, Step};

/// Verbs of the table that are not git's own, so that an alias of the same name usually stands in their place.
const ADDED_VERBS: [&str; 2] = ["clear", "delete-branch"];

/// So many changes to settings are followed in one command.
const MAX_CHANGED_SETTINGS: usize = 256;

fn matches_any(globs: &[&str], key: &str) -> bool {
    globs.iter().any(|glob| pattern::matches(&pattern::from_glob(glob), key))
}

/// Splits an alias into words as git does: by spaces and quotes, with nothing expanded.
fn split_alias(alias: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = alias.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            (' ' | '\t' | '\n', None) => words.extend(word.take()),
            ('"' | '\'', None) => (quote, _) = (Some(character), word.get_or_insert_default()),
            _ if quote == Some(character) => quote = None,
            ('\\', None | Some('"')) => word.get_or_insert_default().extend(characters.next()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}

impl Git<'_, '_> {
    pub(super) fn run_configured_programs(&mut self) {
        if self.line.value("--exec-path").is_some() {
            self.process.unknown("the programs that `git --exec-path` points at");
        }
        for (key, value) in &self.line.settings {
            let is_helper = matches_any(&["credential*.helper"], key) && value.starts_with(['!', '/']);
            if !text::is_known(key) || matches_any(OPENING_SETTINGS, key) {
                self.process.unknown("what git runs with its settings changed");
            } else if is_helper || matches_any(PROGRAM_SETTINGS, key) {
                let input = Hole::Unknown.char().to_string();
                self.with_input(Some(&input), |this| {
                    this.runner().run_in_new_shell(value.trim_start_matches('!'), Shell::Sh, &[])
                });
            } else if key == "core.hookspath" && value != "/dev/null" {
                self.process.record(Action::Change);
            }
        }
    }

    /// Runs what an alias stands for. `dirs` is where git was started.
    pub(super) fn run_alias(&mut self, dirs: &Dirs) -> Option<Outcome> {
        let word = match self.line.words().first() {
            None => self.line.call.invocation.operands().next()?.word,
            Some(verb) if ADDED_VERBS.contains(&self.line.verb.as_str()) => {
                self.line.call.argv.iter().position(|word| word == verb)?
            }
            Some(_) => return None,
        };
        let (before, from_name) = self.line.call.argv.split_at_checked(word)?;
        let (name, after) = from_name.split_first()?;
        let alias = self.config().alias(name)?.to_owned();
        self.process.budget.spend(alias.len());
        Some(self.unless_running(Routine::Named(name.clone()), |this| match alias.strip_prefix('!') {
            Some(code) => {
                if let Some(top) = this.top() {
                    this.process.move_into(&top);
                }
                let code = if after.is_empty() { code.into() } else { format!("{code} \"$@\"") };
                this.runner().run_in_new_shell(&code, Shell::Sh, from_name)
            }
            None => {
                this.process.dirs = dirs.clone();
                this.runner().spawn(&[before, &split_alias(&alias), after].concat())
            }
        }))
    }

    /// `git config`. `changes` is whether its flags or verb say that it writes.
    pub(super) fn configure(&mut self, changes: bool) {
        let action = self.line.words().get(1).copied().unwrap_or_default();
        let reads = !action.is_empty()
            || self.line.has("--get|--get-all|--get-regexp|--get-urlmatch|--get-color|--get-colorbool|-l");
        if !changes && (reads || self.line.operands.len() < 2) {
            if let Some(file) = self.line.value("--file") {
                let content = self.process.read_as(&file, Reading::Content);
                self.process.emit_unknown(&content);
            }
            return;
        }
        let key = Config::key(self.line.operand(0).unwrap_or_default());
        let is_removal = action == "unset" || self.line.has("--unset|--unset-all");
        if let Some(value) = self.line.operand(1).filter(|_| !is_removal) {
            self.set_setting(&key, Some(value), self.line.has("--add|--append"));
        } else {
            self.set_setting(&key, None, false);
        }
        let global = || {
            git_variable(self.process, "GIT_CONFIG_GLOBAL")
                .unwrap_or_else(|| format!("{}/.gitconfig", self.process.variable("HOME")))
        };
        let file = self.line.value("--file").or_else(|| self.line.has("--global").then(global));
        match file.or_else(|| self.line.has("--system").then(|| "/etc/gitconfig".into())) {
            Some(file) => _ = self.process.write(&file, Writing::Edit),
            None => self.record_step(Step::Configure { key }),
        }
    }

    pub(super) fn set_setting(&mut self, key: &str, value: Option<&str>, adds: bool) {
        if self.process.repositories.count_setting() > MAX_CHANGED_SETTINGS {
            return self.process.unknown("what git does after so many changes to its settings");
        }
        let config = Rc::make_mut(self.stored_config());
        if !adds {
            config.remove(key);
        }
        if let Some(value) = value {
            config.add(key, value);
        }
    }
}
