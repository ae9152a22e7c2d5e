//! Windows' own programs whose effects depend on more than their flags.

use crate::base::text::Hole;
use crate::catalog::table::DeclaredEffect;
use crate::eval::process::{Copying, Existing, Follow, Outcome, Process, Scopes, split_last, under, wildcards};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{CopyForm, Deleting, Reading, Writing};
use crate::parse::syntax::Shell;

/// The operands as paths.
fn paths(process: &Process<'_>, call: &ProgramCall<'_>) -> Vec<String> {
    // Bash has its own spelling of paths, such as `/c/Users`.
    let from_bash = matches!(process.frame.dialect(), Shell::Bash | Shell::Sh | Shell::Zsh);
    let path = |word: &str| if from_bash { wildcards(&word.replace('\\', "/")) } else { process.windows_glob(word) };
    call.invocation.operands().map(|operand| path(&operand.value)).collect()
}

pub fn robocopy(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    // Names after a switch are what `/xd` and `/xf` leave out.
    let leading = call.invocation.operands().zip(1..).take_while(|(operand, word)| operand.word == *word).count();
    let paths = paths(process, call);
    let Some([from, to, names @ ..]) = paths.get(..leading.max(2)) else { return };
    if call.invocation.has("/l") {
        process.read(from, Reading::Names);
        process.read(to, Reading::Names);
        return;
    }
    let is_deep = call.invocation.has("/s|/e|/mir");
    let sources: Vec<String> = names.iter().map(|name| under(from, name, is_deep)).collect();
    for source in if sources.is_empty() { std::slice::from_ref(from) } else { &sources } {
        let content = process.read_as(source, Reading::Tree);
        process.write_content(to, Writing::Inside, &content);
        let is_whole = is_deep && names.is_empty() && call.invocation.unlisted.is_none();
        if is_whole && !call.invocation.has("/xd|/xf|/xo|/mov|/move") {
            process.record_copies(source, &process.target(to, Follow::Yes), &CopyForm::default());
        }
        if call.invocation.has("/mov|/move") {
            process.delete(source, &Deleting::Move { to: process.target(to, Follow::Yes).path });
        }
    }
    if call.invocation.has("/mir|/purge") {
        process.recorder.blame(call.span(2));
        process.delete(to, &Deleting::Mirror);
    }
}

pub fn xcopy(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    if let [from, rest @ ..] = &paths(process, call)[..]
        && !call.invocation.has("/l")
    {
        let (to, is_deep) = (rest.first().map_or(".", String::as_str), call.invocation.has("/s|/e"));
        let is_tree = process.is_directory(&process.target(from, Follow::Yes).path);
        let to = if is_tree { to.into() } else { process.landing_as(from, to, call.invocation.has("/i")) };
        process.copy(from, &to, Copying { recursive: is_deep, existing: Existing::Replace }, call.whole);
    }
}

pub fn attrib(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let changes = call.argv.iter().skip(1).any(|word| word.len() == 2 && word.starts_with(['+', '-']));
    let mut paths = paths(process, call);
    paths.retain(|path| !path.starts_with('+'));
    if paths.is_empty() {
        paths.push(Hole::Star.char().into());
    }
    for path in paths {
        if changes {
            process.change_mode(&path, call.invocation.has("/s"))
        } else {
            drop(process.read(&path, Reading::Names))
        }
    }
}

pub fn forfiles(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let invocation = &call.invocation;
    let directory = runner.process.absolute(&runner.process.windows_path(invocation.value("/p").unwrap_or(".")));
    runner.process.read(&directory, Reading::Names);
    let mut name = wildcards(invocation.value("/m").unwrap_or("*"));
    if invocation.has("/d") {
        name = name.replace(Hole::Star.char(), &String::from(Hole::Name.char()));
    }
    let file = under(&directory, &name, invocation.has("/s"));
    if let Some(line) = invocation.value("/c") {
        let quoted = format!("\"{file}\"");
        let line = ["@path", "@file", "@relpath", "@PATH", "@FILE"]
            .iter()
            .fold(line.to_owned(), |line, name| line.replace(name, &quoted));
        runner.process.move_into(split_last(&under(&directory, &name, false)).0);
        runner.uncertainly(|runner| {
            runner.run_in_new_shell(line.strip_prefix("cmd /c ").unwrap_or(&line), Shell::Cmd, &[])
        });
    }
    apply(runner, call)
}

pub fn taskkill(call: &mut ProgramCall<'_>) {
    let invocation = &mut call.invocation;
    let names_all = invocation
        .values("/im")
        .any(|name| wildcards(name.value.trim_end_matches(".exe")).chars().eq([Hole::Star.char()]));
    let narrows = |filter: &str| {
        ["imagename eq", "pid eq", "windowtitle eq", "status eq not"].iter().any(|test| filter.starts_with(test))
    };
    let is_narrowed = invocation.values("/fi").any(|filter| narrows(&filter.value.to_ascii_lowercase()));
    if !is_narrowed && (names_all || (invocation.has("/fi") && !invocation.has("/im|/pid"))) {
        invocation.effects = vec![DeclaredEffect::KillAll];
    }
}
