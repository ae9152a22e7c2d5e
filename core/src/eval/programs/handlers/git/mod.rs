//! `git`: finds the repository that a call works on, and says what the call does to it.

mod checks;
mod command_line;
mod output;
mod remotes;
mod repository;
mod secrets;
mod settings;
mod steps;
mod work_tree;

use crate::base::text::{self, Hole};
use crate::catalog::table::{DeclaredEffect, Role};
use crate::eval::process::{Follow, Outcome, Process};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::{apply_printing, change_directories};
use crate::eval::programs::runner::Runner;
use crate::world::git::{Overwrite, Site};
use command_line::CommandLine;
use repository::Git;

/// `git-reset` is `git reset`, and BFG is a history filter by another name.
pub fn verb(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let verb = call.invocation.prefix.first().and_then(|name| name.strip_prefix("git-")).unwrap_or("filter-repo");
    runner.spawn(&[&["git".into(), verb.trim_end_matches(".exe").into()], call.tail(1).0].concat())
}

/// `patch`, which may be given git's own diff.
pub fn patch(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    if call.invocation.has("--reverse") && !call.invocation.has("--dry-run") {
        output::revert_piped_patch(process, call.argv, Overwrite::default());
    }
}

/// The verbs that git's own parser of options reads. It prints their usage wherever `--help` stands as an option.
const PARSED_BY_GIT: [&str; 10] =
    ["branch", "checkout", "clean", "push", "rebase", "reset", "restore", "rm", "stash", "switch"];

fn asks_for_help(call: &ProgramCall<'_>) -> bool {
    let invocation = &call.invocation;
    let Some(word) = call.argv.iter().position(|word| word == "--help") else { return false };
    // After an option that we do not know, it may be that option's value.
    let is_option =
        invocation.arguments.iter().all(|it| it.word != word) && invocation.unlisted.is_none_or(|it| it >= word);
    is_option && invocation.prefix.get(1).is_some_and(|verb| PARSED_BY_GIT.contains(&verb.as_str()))
}

pub fn git(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let (process, launcher) = (&mut *runner.process, runner.launcher);
    let started_in = process.dirs.clone();
    change_directories(process, call);
    let directories = process.dirs.first().filter(|directory| text::has_wildcard(directory)).cloned();
    let changes = call.invocation.effects.contains(&DeclaredEffect::WriteHere) && !asks_for_help(call);
    call.invocation.arguments.retain(|argument| argument.role != Role::Chdir);
    call.invocation.effects.retain(|declared| *declared != DeclaredEffect::WriteHere);

    let line = CommandLine::read(process, call);
    let mut git = Git { process, launcher, line: &line };
    if let Some(outcome) = git.run_alias(&started_in) {
        return outcome;
    }
    git.run_configured_programs();
    let is_connected = git.connect();
    let printed = git.printed_secrets().or_else(|| git.output()).or_else(|| git.checked_by_output());
    let premise = git.checked_by_status();
    // `for d in */` stands for each directory that it matches.
    let matched = directories.map(|glob| git.process.targets(&glob, Follow::Yes)).unwrap_or_default();
    for target in matched.into_iter().skip(1) {
        let line = CommandLine { site: Site { directory: target.path, ..line.site.clone() }, ..line.clone() };
        Git { process: git.process, launcher, line: &line }.steps(changes);
    }
    git.steps(changes);
    let echo = git.is_echo_of_credential().then(|| Hole::Unknown.char().into());

    if is_connected {
        call.invocation.effects.retain(|declared| !matches!(declared, DeclaredEffect::Query | DeclaredEffect::Network));
    }
    let mut outcome = apply_printing(runner, call, printed.or(echo));
    if let Some(premise) = premise {
        outcome.ok = outcome.ok.map(|dirs| dirs.with(premise));
    }
    outcome
}
