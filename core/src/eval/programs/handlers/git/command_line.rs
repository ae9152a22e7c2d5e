//! Reads git's words: the repository that they name, the verb, its settings and its operands.

use crate::base::text;
use crate::catalog::git::PROGRAM_VARIABLES;
use crate::eval::process::{Follow, Process, Slot};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::{Action, Reading};
use crate::world::git::{Config, Site};

/// `GIT_CONFIG_COUNT` is followed this far.
const MAX_VARIABLE_SETTINGS: usize = 16;

/// The words of one call of git.
#[derive(Clone)]
pub struct CommandLine<'g> {
    pub call: &'g ProgramCall<'g>,
    pub site: Site,
    /// As the table spells it first: `stash pop`.
    pub verb: String,
    /// Those of `-c`.
    pub settings: Vec<(String, String)>,
    pub operands: Vec<String>,
    /// How many operands stand before `--`, where there is one.
    pub before_dashes: Option<usize>,
}

impl<'g> CommandLine<'g> {
    pub fn has(&self, flag: &str) -> bool {
        self.call.invocation.has(flag)
    }

    pub fn value(&self, flag: &str) -> Option<String> {
        self.call.invocation.value(flag).map(String::from)
    }

    pub fn operand(&self, index: usize) -> Option<&str> {
        self.operands.get(index).map(String::as_str)
    }

    pub fn operands_from(&self, index: usize) -> Vec<String> {
        self.operands.get(index..).unwrap_or_default().to_vec()
    }

    /// The verb as it was typed, where the table has several in one entry.
    pub fn words(&self) -> Vec<&str> {
        self.call.invocation.prefix.iter().skip(1).map(String::as_str).collect()
    }

    pub fn read(process: &mut Process<'_>, call: &'g ProgramCall<'g>) -> Self {
        let invocation = &call.invocation;
        let path_of = |flag: &str, variable: &str| {
            let given = invocation.value(flag).map(String::from).or_else(|| git_variable(process, variable))?;
            Some(process.target(&given, Follow::Yes))
        };
        let here = process.target(".", Follow::Yes);
        let (git_dir, work_tree) = (path_of("--git-dir", "GIT_DIR"), path_of("--work-tree", "GIT_WORK_TREE"));
        for named in git_dir.iter().chain(&work_tree) {
            process.record(Action::Read(named.clone(), Reading::Names));
        }
        let is_made = git_dir.is_none() && work_tree.is_none() && process.repositories.made_at(&here.path).is_some();
        let site = Site {
            climbed: here.climbed || git_dir.iter().chain(&work_tree).any(|target| target.climbed),
            fresh: here.fresh,
            initialised: process.repositories.initialised_at(&here.path),
            is_new: is_made || !process.place.is_local(),
            directory: here.path.clone(),
            git_dir: git_dir.map(|target| target.path),
            work_tree: work_tree.map(|target| target.path),
        };
        let dashes = call.argv.iter().position(|word| word == "--");
        let operands = invocation.operands().map(|operand| operand.value.replace(text::Hole::Perhaps.char(), ""));
        Self {
            call,
            site,
            verb: invocation.verb.join(" "),
            settings: settings_given(process, call),
            operands: operands.collect(),
            before_dashes: dashes.map(|dashes| invocation.operands().filter(|operand| operand.word < dashes).count()),
        }
    }
}

/// A variable that the command, or the environment, hands to git.
pub fn git_variable(process: &Process<'_>, name: &str) -> Option<String> {
    process.lookup(name).map(|_| process.variable(name)).filter(|value| !value.is_empty())
}

/// The settings of `-c`, `--config-env` and the variables that the command sets.
fn settings_given(process: &Process<'_>, call: &ProgramCall<'_>) -> Vec<(String, String)> {
    let count = process.visible("GIT_CONFIG_COUNT").and_then(|_| process.variable("GIT_CONFIG_COUNT").parse().ok());
    let mut settings: Vec<(String, String)> = (0..count.unwrap_or(0).min(MAX_VARIABLE_SETTINGS))
        .map(|n| (process.variable(&format!("GIT_CONFIG_KEY_{n}")), process.variable(&format!("GIT_CONFIG_VALUE_{n}"))))
        .collect();
    if process.visible(Slot::Injected).is_some() {
        let set = PROGRAM_VARIABLES.iter().filter(|(name, _)| process.visible(*name).is_some());
        settings.extend(set.map(|(name, key)| ((*key).into(), process.variable(name))));
    }
    // Several verbs have a `-c` of their own.
    let verb = call.invocation.prefix.get(1).filter(|verb| *verb != "clone");
    let end = verb.and_then(|verb| call.argv.iter().position(|word| word == verb)).unwrap_or(usize::MAX);
    for given in call.invocation.values("-c").filter(|given| given.word < end) {
        let (key, value) = given.value.split_once('=').unwrap_or((&given.value, "true"));
        settings.push((key.into(), value.into()));
    }
    let named = call.invocation.values("--config-env").filter_map(|given| given.value.rsplit_once('='));
    settings.extend(named.map(|(key, variable)| (key.into(), process.variable(variable))));
    settings.into_iter().map(|(key, value)| (Config::key(&key), value)).collect()
}
