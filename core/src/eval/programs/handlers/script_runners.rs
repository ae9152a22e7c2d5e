//! Programs that run several scripts or commands at a go, and tasks that a tool's own file lists.

use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::catalog::table::{DeclaredEffect, Role};
use crate::catalog::tasks::LISTS;
use crate::eval::process::{Outcome, Process, Scopes};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::packages::Package;
use crate::eval::programs::roles::apply;
use crate::eval::programs::roles::tasks::{nearest_file_above, record_task};
use crate::eval::programs::runner::Runner;
use crate::facts::effects::Action;
use crate::parse::languages::tasks::json::{self, Json};
use crate::parse::languages::tasks::named;
use crate::parse::syntax::Shell;

/// `npm-run-all`, `run-s` and `run-p`. An operand is a pattern for scripts, and then their arguments.
pub fn run_all(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let outcome = apply(runner, call);
    let package = Package::nearest(runner.process);
    let dashes = call.argv.iter().position(|word| word == "--").unwrap_or(call.argv.len());
    let given = call.tail(dashes + 1).0;
    for operand in call.invocation.operands().filter(|operand| operand.word < dashes) {
        let mut words = operand.value.split_whitespace();
        let wanted = words.next().unwrap_or_default();
        let arguments: Vec<String> = words.filter(|word| *word != "--").flat_map(|word| filled(word, given)).collect();
        let names = package.iter().flat_map(Package::script_names).filter(|name| fits_by_parts(wanted, name));
        let names: Vec<&str> = names.filter(|_| !text::has_opaque(wanted)).collect();
        if names.is_empty() {
            record_task(runner.process, wanted);
        }
        for (package, name) in package.iter().flat_map(|package| names.iter().map(move |name| (package, name))) {
            record_task(runner.process, name);
            runner.because_of(call.span(operand.word), |runner| package.run_script(runner, name, &arguments));
        }
    }
    outcome
}

/// `{1}` and `{@}` stand for the words after `--`.
fn filled(word: &str, given: &[String]) -> Vec<String> {
    let Some(inside) = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else { return vec![word.into()] };
    match inside.parse::<usize>() {
        Ok(position) => given.get(position.wrapping_sub(1)).cloned().into_iter().collect(),
        Err(_) if inside == "@" || inside == "*" => given.to_vec(),
        Err(_) => vec![Hole::Unknown.char().into()],
    }
}

/// In a pattern for scripts, `*` stops at a colon and `**` does not.
fn fits_by_parts(wanted: &str, name: &str) -> bool {
    let star = Hole::Star.char().to_string();
    let glob = pattern::from_glob(&wanted.replace(&star, "*"));
    let has_same_parts = wanted.matches(':').count() == name.matches(':').count();
    // Braces and groups are not worked out.
    let glob = glob
        .split_once(['{', '('])
        .map_or(glob.clone(), |(before, _)| before.trim_end_matches(['!', '@', '+']).to_owned() + &star);
    (has_same_parts || glob.contains(&star.repeat(2))) && pattern::matches(&glob, name)
}

/// `concurrently`, where `npm:watch-*` stands for `npm run` of each such script.
pub fn concurrently(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let outcome = apply(runner, call);
    for operand in call.invocation.operands() {
        runner.because_of(call.span(operand.word), |runner| {
            for code in spelled_out(runner.process, &operand.value) {
                runner.run_in_new_shell(&code, Shell::Sh, &[]);
            }
        });
    }
    outcome
}

fn spelled_out(process: &mut Process<'_>, command: &str) -> Vec<String> {
    let (start, rest) = match command.split_once(':') {
        Some((tool @ ("npm" | "yarn" | "pnpm" | "bun"), rest)) => (format!("{tool} run"), rest),
        Some(("node", rest)) => ("node --run".into(), rest),
        Some(("deno", rest)) => ("deno task".into(), rest),
        _ => match command.split_once(" run ").filter(|(tool, _)| text::is_among(tool, "npm yarn pnpm bun")) {
            Some((tool, rest)) => (format!("{tool} run"), rest),
            None => return vec![command.into()],
        },
    };
    let (wanted, arguments) = rest.split_once(' ').unwrap_or((rest, ""));
    let wanted = wanted.replace(Hole::Star.char(), "*");
    if !wanted.contains('*') {
        return vec![format!("{start} {rest}")];
    }
    // `lint:*(!fix)` leaves out the names that hold `fix`.
    let (wanted, left_out) = wanted.split_once("(!").unwrap_or((&wanted, ""));
    let is_left_out =
        |name: &str| left_out.trim_end_matches(')').split('|').any(|it| !it.is_empty() && name.contains(it));
    let (glob, package) = (pattern::from_glob(wanted), Package::nearest(process));
    let names = package
        .iter()
        .flat_map(Package::script_names)
        .filter(|name| pattern::matches(&glob, name) && !is_left_out(name));
    names.map(|name| format!("{start} {} {arguments}", text::quote(&text::sanitize(name)))).collect()
}

/// `run-parts`, which runs each file of a directory.
pub fn run_parts(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    if let Some(directory) = call.first(Role::List).filter(|_| call.declares(DeclaredEffect::Unknown)) {
        runner.spawn(&[format!("{directory}/{}", Hole::Star.char())]);
    }
    apply(runner, call)
}

/// `deno task`, `devbox run` and `mise run`: the first operand names a task in the tool's own file.
pub fn listed_task(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let list = LISTS.iter().find(|list| list.program == call.invocation.name);
    // `mise TASK` is short for `mise run TASK`, so the other subcommands come here too.
    let runs_task = matches!(call.invocation.verb[..], [] | ["run" | "task"]) && !call.invocation.has("--dry-run");
    let task = call.invocation.operands().next().filter(|_| runs_task).cloned();
    let Some((list, task)) = list.zip(task) else { return apply(runner, call) };
    apply(runner, call);
    let file = nearest_file_above(runner.process, list.files);
    let settings =
        file.as_ref().and_then(|(file, source)| settings_in(runner.process, file, source)).unwrap_or_default();
    let (words, spans) = call.tail(task.word);
    // mise runs several tasks that have `:::` between them.
    for words in words.split(|word| word == ":::") {
        let Some((name, arguments)) = words.split_first() else { continue };
        let arguments: Vec<String> = arguments.iter().filter(|word| *word != "--").cloned().collect();
        match file
            .as_ref()
            .zip(named::recipe(json::at(&settings, list.keys), name, &arguments).filter(|_| text::is_known(name)))
        {
            Some(((file, _), recipe)) => {
                record_task(runner.process, name);
                if let Some(what) = &recipe.unknown {
                    runner.process.unknown(what);
                }
                runner.keeping_dirs(|runner| {
                    runner.process.move_into(project_of(file));
                    for code in &recipe.scripts {
                        runner.new_shell(Shell::Sh, &[], |started| started.run_code(code, Some(file)));
                    }
                });
            }
            // Devbox hands the first word to a shell as it is, and quotes the others.
            None if list.runs_other_words && name.contains(' ') => {
                let code = arguments.iter().fold(name.clone(), |code, word| code + " " + &text::quote(word));
                runner.run_in_new_shell(&code, Shell::Sh, &[]);
            }
            None if list.runs_other_words => _ = runner.execute(words, spans),
            None => {
                run_unlisted(runner, list.task_directories, name, &arguments);
                record_task(runner.process, name);
                // A file of tasks may bring in others.
                if file.is_some() {
                    runner.process.record(Action::Change);
                }
            }
        }
    }
    runner.process.may_fail()
}

/// A task that is a file of its own, or for Deno a script of `package.json`.
fn run_unlisted(runner: &mut Runner<'_, '_>, directories: &[&str], name: &str, arguments: &[String]) {
    let files: Vec<String> =
        directories.iter().map(|directory| format!("{directory}/{}", name.replace(':', "/"))).collect();
    if let Some((file, _)) = nearest_file_above(runner.process, &files.iter().map(String::as_str).collect::<Vec<_>>()) {
        runner.spawn(&[&[file], arguments].concat());
    } else if let Some(package) = Package::nearest(runner.process).filter(|_| directories.is_empty()) {
        package.run_script(runner, name, arguments);
    }
}

fn settings_in(process: &mut Process<'_>, file: &str, source: &str) -> Option<Json> {
    let settings = if file.ends_with(".toml") { toml::from_str(source).ok() } else { json::read(source) };
    if settings.is_none() {
        process.unknown(&format!("the tasks in {file} (it has a syntax error)"));
    }
    settings
}

/// The directory whose tasks a file holds.
fn project_of(file: &str) -> &str {
    let directory = path::parent(file).unwrap_or(file);
    directory.strip_suffix("/.config").unwrap_or(directory)
}
