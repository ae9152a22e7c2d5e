//! npm, pnpm, Yarn, Bun and Lerna, where they run a script or a command in other packages of a monorepo.

use crate::base::path;
use crate::catalog::table::Role;
use crate::eval::process::Outcome;
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::packages::{Monorepo, Package};
use crate::eval::programs::roles::tasks::run_without_script;
use crate::eval::programs::roles::{apply, change_directories};
use crate::eval::programs::runner::Runner;
use crate::facts::effects::Action;

/// The flags of npm that choose a package, and whether each takes the next word.
const NPM_CHOICES: [(&str, bool); 8] = [
    ("-w", true),
    ("--workspace", true),
    ("-C", true),
    ("--prefix", true),
    ("-ws", false),
    ("--ws", false),
    ("--workspaces", false),
    ("--include-workspace-root", false),
];

pub fn in_workspaces(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let argv = match (call.invocation.name, &call.invocation.verb[..]) {
        ("npm", _) => npm_choices_first(call),
        // With a filter, `test` and `build` are the packages' scripts, and not Bun's own commands.
        ("bun", ["test" | "build"]) if call.invocation.has("--filter|--workspaces") => {
            Some([&["bun".to_owned(), "run".to_owned()], call.tail(1).0].concat())
        }
        _ => None,
    };
    match argv.as_ref().and_then(|argv| call.respelled(runner.process.machine, argv)) {
        Some(mut call) => in_chosen(runner, &mut call),
        None => in_chosen(runner, call),
    }
}

/// npm reads its own flags wherever they stand before `--`, as in `npm run build -w web`.
fn npm_choices_first(call: &ProgramCall<'_>) -> Option<Vec<String>> {
    let is_run = |role: Role| matches!(role, Role::Task | Role::PackageCommand);
    let start = call.invocation.arguments.iter().find(|argument| is_run(argument.role))?.word;
    let (before, after) =
        call.argv.split_at_checked(start).filter(|(before, _)| !before.iter().any(|it| it == "--"))?;
    let (mut argv, mut rest) = (before.to_vec(), Vec::new());
    let mut words = after.iter().cloned();
    while let Some(word) = words.next() {
        let flag = word.split('=').next().unwrap_or_default();
        match NPM_CHOICES.iter().find(|(name, _)| *name == flag) {
            Some((name, true)) if *name == word => argv.extend([word].into_iter().chain(words.next())),
            Some(_) => argv.push(word),
            None if word == "--" => rest.extend([word].into_iter().chain(words.by_ref())),
            None => rest.push(word),
        }
    }
    (argv.len() > before.len()).then(|| [argv, rest].concat())
}

fn in_chosen(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    if call.invocation.verb.last() == Some(&"t") {
        call.add(Role::Task, "test", 0);
    }
    // In `npm exec prisma -- migrate` the command goes on after the dashes.
    let is_npm = call.invocation.name == "npm";
    for package in call.invocation.arguments.iter_mut().filter(|it| is_npm && it.role == Role::PackageCommand) {
        package.word += usize::from(call.argv.get(package.word + 1).is_some_and(|word| word == "--"));
    }
    let filters = filters(call, "--filter|--filter-prod|--workspace");
    let takes_all = call.invocation.has("--recursive|--workspaces") || call.invocation.verb.contains(&"recursive");
    if !runs_code(call) || (filters.is_empty() && !takes_all && !call.invocation.has("--workspace-root")) {
        return apply(runner, call);
    }
    let monorepo = find_monorepo(runner, call);
    let mut chosen = if filters.is_empty() && !takes_all { Default::default() } else { monorepo.select(&filters) };
    if call.invocation.has("--workspace-root|--include-workspace-root") {
        chosen.insert(Monorepo::ROOT);
    }
    apply_in(runner, call, &monorepo, &monorepo.each(&chosen))
}

/// `yarn workspace NAME …`, `yarn workspaces run …` and `yarn workspaces foreach …`, which each go on as `yarn …`.
pub fn yarn_workspaces(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let operands = call.operands();
    let (name, command) = operands.split_at(usize::from(call.invocation.verb == ["workspace"]).min(operands.len()));
    let Some(first) = command.first() else { return apply(runner, call) };
    let argv = [&["yarn".to_owned()], call.tail(first.word).0].concat();
    let Some(mut inner) = call.respelled(runner.process.machine, &argv) else { return apply(runner, call) };
    if call.invocation.unlisted.is_some() {
        runner.process.record(Action::Change);
    }
    let monorepo = find_monorepo(runner, call);
    let mut filters = filters(call, "--include");
    filters.extend(name.iter().map(|name| name.value.clone()));
    let takes_root = filters.is_empty() && call.invocation.verb == ["workspaces foreach"];
    filters.extend(exclusions(call, "--exclude"));
    let mut chosen = monorepo.select(&filters);
    // Yarn leaves out only the script that is running it.
    if takes_root && runner.process.frame.is_typed() {
        chosen.insert(Monorepo::ROOT);
    }
    apply_in(runner, &mut inner, &monorepo, &monorepo.each(&chosen))
}

/// `lerna run`, `lerna exec` and `rush build`, which take every package unless they are told otherwise.
pub fn in_every_package(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let widens = call.invocation.has("--include-dependencies|--include-dependents");
    let mut filters = filters(call, "--scope");
    for filter in filters.iter_mut().filter(|_| widens) {
        *filter = format!("...{filter}...");
    }
    filters.extend(exclusions(call, "--ignore"));
    // `lerna run` reads its own flags after the script's name too, so the table cannot call that a task.
    let script = call.invocation.operands().next().filter(|first| first.role == Role::Text).map(|it| it.value.clone());
    match call.invocation.verb.last().copied() {
        Some("run") => call.add(Role::Task, &script.unwrap_or_default(), 0),
        Some("exec") | None => {}
        Some(verb) => call.add(Role::Task, verb, 0),
    }
    let monorepo = find_monorepo(runner, call);
    let chosen = if monorepo.has_members() { monorepo.select(&filters) } else { Default::default() };
    apply_in(runner, call, &monorepo, &monorepo.each(&chosen))
}

pub fn filters(call: &ProgramCall<'_>, flags: &str) -> Vec<String> {
    call.invocation.values(flags).map(|filter| filter.value.clone()).collect()
}

fn exclusions(call: &ProgramCall<'_>, flags: &str) -> Vec<String> {
    call.invocation.values(flags).map(|filter| format!("!{}", filter.value)).collect()
}

fn runs_code(call: &ProgramCall<'_>) -> bool {
    let is_code = |role: Role| matches!(role, Role::Task | Role::Command | Role::PackageCommand | Role::Shell);
    call.invocation.arguments.iter().any(|argument| is_code(argument.role))
}

/// Goes to the directory that the call names, once and for all, and finds the monorepo there.
pub fn find_monorepo(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Monorepo {
    change_directories(runner.process, call);
    call.invocation.arguments.retain(|argument| argument.role != Role::Chdir);
    // Without a list, pnpm takes every package that it finds.
    let is_pnpm = call.invocation.name == "pnpm";
    let mut monorepo = Monorepo::find(runner.process, if is_pnpm { &["**"] } else { &[] });
    let is_in_root_script = runner.process.frame.file().and_then(path::parent) == Some(&monorepo.root);
    monorepo.patterns_take_root = is_pnpm && !is_in_root_script;
    monorepo
}

/// Applies the call in each of the packages that has its script, or where none has, in all of them.
fn apply_in(
    runner: &mut Runner<'_, '_>,
    call: &mut ProgramCall<'_>,
    monorepo: &Monorepo,
    chosen: &[&Package],
) -> Outcome {
    let task = call.with_role(Role::Task).next().cloned();
    let has_script = |package: &&Package| task.as_ref().is_none_or(|task| !package.scripts_for(&task.value).is_empty());
    let mut packages: Vec<&Package> = chosen.iter().copied().filter(has_script).collect();
    let unscripted = task.filter(|_| packages.is_empty());
    if unscripted.is_some() {
        call.invocation.arguments.retain(|argument| argument.role != Role::Task);
        packages = chosen.to_vec();
    }
    let mut run = |runner: &mut Runner<'_, '_>| {
        apply(runner, call);
        if let Some(task) = &unscripted {
            run_without_script(runner, call, task);
        }
    };
    if packages.is_empty() {
        // The filter may mean more to the tool than it does to us.
        if monorepo.has_members() {
            runner.process.record(Action::Change);
        }
        run(runner);
    }
    for package in packages {
        package.inside(runner, &mut run);
    }
    runner.process.may_fail()
}
