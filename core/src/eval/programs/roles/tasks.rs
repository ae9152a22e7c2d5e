//! A project's tasks, and the scripts of its `package.json`.

use crate::base::{path, text};
use crate::catalog::table::Argument;
use crate::catalog::tasks::{BUILD_WORDS, OTHER_WORDS};
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{Action, Target};
use crate::parse::syntax::Shell;

pub fn is_build(task: &str) -> bool {
    let has_any = |list: &[&str]| task.split([':', '-', '_']).any(|word| list.contains(&word));
    has_any(BUILD_WORDS) && !has_any(OTHER_WORDS)
}

/// The path and text of the first of these files in the working directory, or also above it.
pub fn nearest_file(process: &mut Process<'_>, names: &[&str], searches_upward: bool) -> Option<(String, String)> {
    let start = process.target(".", Follow::Yes).path;
    let directories = path::ancestors(&start).take(if searches_upward { 32 } else { 1 });
    let file = directories
        .flat_map(|directory| names.iter().map(move |name| path::join(directory, name)))
        .find(|file| process.exists(file))?;
    let source = process.source_text(&Target { path: file.clone(), ..Target::default() });
    let source = match source {
        Ok(source) => source,
        Err(why) => {
            process.unknown(&format!("the tasks in {file} ({why})"));
            return None;
        }
    };
    process.check_provenance(&source);
    Some((file, source))
}

/// Runs a script of the nearest `package.json`, with its `pre` and `post` scripts.
pub fn run_package_script(runner: &mut Runner<'_, '_>, call: &ProgramCall<'_>, task: &Argument) -> Option<()> {
    if !text::is_known(&task.value) {
        runner.process.unknown("a script whose name is computed");
    }
    let (words, spans) = call.tail(if task.word == 0 { call.argv.len() } else { task.word });
    // These pick other packages, whose scripts are their own.
    let is_elsewhere = call.invocation.has("--filter|--workspace|--workspaces|--recursive");
    let package = if is_elsewhere { None } else { nearest_file(runner.process, &["package.json"], true) };
    let manifest: Option<serde_json::Value> =
        package.as_ref().and_then(|(_, source)| serde_json::from_str(source).ok());
    let script =
        |name: &str| Some(text::sanitize(manifest.as_ref()?.get("scripts")?.get(name)?.as_str()?).into_owned());
    let found = package.as_ref().zip(script(&task.value));
    // Where there is no such script, every runner but npm runs a program of that name.
    let may_be_program = found.is_none() && call.invocation.name != "npm" && !is_build(&task.value);
    if may_be_program
        && runner
            .process
            .machine
            .additions
            .programs
            .invocation(words)
            .is_some_and(|it| !it.verb.is_empty() || words.len() > 1)
    {
        runner.execute(words, spans);
    }
    runner.process.record(if is_build(&task.value) { Action::Build } else { Action::Change });
    let ((file, _), main) = found?;
    let arguments = words.iter().skip(1).filter(|word| *word != "--").map(|word| format!(" {}", text::quote(word)));
    let main = arguments.fold(main, |line, word| line + &word);
    runner.process.dirs = runner.process.dirs.moved_to(vec![path::parent(file)?.into()]);
    for code in [script(&format!("pre{}", task.value)), Some(main), script(&format!("post{}", task.value))]
        .into_iter()
        .flatten()
    {
        runner.new_shell(Shell::Sh, &[], |started| started.run_code(&code, Some(file)));
    }
    Some(())
}
