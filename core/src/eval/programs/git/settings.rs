//! Git's settings: those that name a program, aliases, and `git config`.

use std::rc::Rc;

use super::Git;
use crate::base::text::{self, Hole, pattern};
use crate::catalog::git::{OPENING_SETTINGS, PROGRAM_SETTINGS, PROGRAM_VARIABLES};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::roles::Call;
use crate::eval::standing::Dirs;
use crate::eval::variables::INJECTED;
use crate::facts::effects::{Action, Reading, Writing};
use crate::parse::syntax::Shell;
use crate::world::git::{Config, Step};

/// Verbs of the table that are not git's own, so that an alias of the same name usually stands in their place.
const ADDED_VERBS: [&str; 2] = ["clear", "delete-branch"];

/// `GIT_CONFIG_COUNT` is followed this far.
const MAX_VARIABLE_SETTINGS: usize = 16;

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

impl Evaluator<'_> {
    /// The settings of `-c`, `--config-env` and the variables that the command sets.
    pub(super) fn settings_given(&self, call: &Call<'_>) -> Vec<(String, String)> {
        let count = self.visible("GIT_CONFIG_COUNT").and_then(|_| self.variable("GIT_CONFIG_COUNT").parse().ok());
        let mut settings: Vec<(String, String)> = (0..count.unwrap_or(0).min(MAX_VARIABLE_SETTINGS))
            .map(|n| (self.variable(&format!("GIT_CONFIG_KEY_{n}")), self.variable(&format!("GIT_CONFIG_VALUE_{n}"))))
            .collect();
        if self.visible(INJECTED).is_some() {
            let set = PROGRAM_VARIABLES.iter().filter(|(name, _)| self.visible(name).is_some());
            settings.extend(set.map(|(name, key)| ((*key).into(), self.variable(name))));
        }
        // Several verbs have a `-c` of their own.
        let verb = call.invocation.prefix.get(1).filter(|verb| *verb != "clone");
        let end = verb.and_then(|verb| call.argv.iter().position(|word| word == verb)).unwrap_or(usize::MAX);
        for given in call.invocation.values("-c").filter(|given| given.word < end) {
            let (key, value) = given.value.split_once('=').unwrap_or((&given.value, "true"));
            settings.push((key.into(), value.into()));
        }
        let named = call.invocation.values("--config-env").filter_map(|given| given.value.rsplit_once('='));
        settings.extend(named.map(|(key, variable)| (key.into(), self.variable(variable))));
        settings.into_iter().map(|(key, value)| (Config::key(&key), value)).collect()
    }

    pub(super) fn run_configured_programs(&mut self, git: &Git<'_>) {
        if git.value("--exec-path").is_some() {
            self.unknown("the programs that `git --exec-path` points at");
        }
        for (key, value) in &git.settings {
            let is_helper = matches_any(&["credential*.helper"], key) && value.starts_with(['!', '/']);
            if !text::is_known(key) || matches_any(OPENING_SETTINGS, key) {
                self.unknown("what git runs with its settings changed");
            } else if is_helper || matches_any(PROGRAM_SETTINGS, key) {
                let input = Hole::Unknown.char().to_string();
                self.with_input(Some(&input), |this| {
                    this.run_in_new_shell(value.trim_start_matches('!'), Shell::Sh, &[])
                });
            } else if key == "core.hookspath" && value != "/dev/null" {
                self.record(Action::Change);
            }
        }
    }

    /// Runs what an alias stands for. `dirs` is where git was started.
    pub(super) fn run_git_alias(&mut self, git: &Git<'_>, dirs: &Dirs) -> Option<Outcome> {
        let word = match git.words().first() {
            None => git.call.invocation.operands().next()?.word,
            Some(verb) if ADDED_VERBS.contains(&git.verb.as_str()) => {
                git.call.argv.iter().position(|word| word == verb)?
            }
            Some(_) => return None,
        };
        let (before, from_name) = git.call.argv.split_at_checked(word)?;
        let (name, after) = from_name.split_first()?;
        let alias = self.git_config(git).alias(name)?.to_owned();
        self.spend(alias.len());
        Some(self.unless_running(format!("git {name}"), |this| match alias.strip_prefix('!') {
            Some(code) => {
                this.git_top(&git.site).inspect(|top| this.move_into(top));
                let code = if after.is_empty() { code.into() } else { format!("{code} \"$@\"") };
                this.run_in_new_shell(&code, Shell::Sh, from_name)
            }
            None => {
                this.dirs = dirs.clone();
                this.spawn(&[before, &split_alias(&alias), after].concat())
            }
        }))
    }

    /// `git config`. `changes` is whether its flags or verb say that it writes.
    pub(super) fn configure(&mut self, git: &Git<'_>, changes: bool) {
        let action = git.words().get(1).copied().unwrap_or_default();
        let reads =
            !action.is_empty() || git.has("--get|--get-all|--get-regexp|--get-urlmatch|--get-color|--get-colorbool|-l");
        if !changes && (reads || git.operands.len() < 2) {
            if let Some(file) = git.value("--file") {
                let content = self.read_as(&file, Reading::Content);
                self.emit_unknown(&content);
            }
            return;
        }
        let key = Config::key(git.operand(0).unwrap_or_default());
        let is_removal = action == "unset" || git.has("--unset|--unset-all");
        if let Some(value) = git.operand(1).filter(|_| !is_removal) {
            self.set_git_setting(git, &key, Some(value), git.has("--add|--append"));
        } else {
            self.set_git_setting(git, &key, None, false);
        }
        let global = || {
            self.git_variable("GIT_CONFIG_GLOBAL").unwrap_or_else(|| format!("{}/.gitconfig", self.variable("HOME")))
        };
        let file = git.value("--file").or_else(|| git.has("--global").then(global));
        match file.or_else(|| git.has("--system").then(|| "/etc/gitconfig".into())) {
            Some(file) => _ = self.write(&file, Writing::Edit),
            None => self.record_step(git, Step::Configure { key }),
        }
    }

    pub(super) fn set_git_setting(&mut self, git: &Git<'_>, key: &str, value: Option<&str>, adds: bool) {
        self.git.settings_changed += 1;
        if self.git.settings_changed > MAX_CHANGED_SETTINGS {
            return self.unknown("what git does after so many changes to its settings");
        }
        let config = Rc::make_mut(self.stored_config(&git.site));
        if !adds {
            config.remove(key);
        }
        value.inspect(|value| config.add(key, value));
    }
}
