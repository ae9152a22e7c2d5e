//! Windows' own programs whose effects depend on more than their flags.

use super::super::Evaluator;
use super::super::flow::Outcome;
use super::super::paths::Follow;
use super::super::roles::Call;
use super::{split_last, under, wildcards};
use crate::base::text::Hole;
use crate::catalog::table::Conduct;
use crate::facts::effects::{Deleting, Reading, Writing};
use crate::parse::syntax::Shell;

/// The operands as paths.
fn paths(shell: &Evaluator<'_>, call: &Call<'_>) -> Vec<String> {
    // Bash has its own spelling of paths, such as `/c/Users`.
    let from_bash = matches!(shell.frame.dialect, Shell::Bash | Shell::Sh);
    let path = |word: &str| if from_bash { wildcards(&word.replace('\\', "/")) } else { shell.windows_glob(word) };
    call.invocation.operands().map(|operand| path(&operand.value)).collect()
}

pub fn robocopy(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    // Names after a switch are what `/xd` and `/xf` leave out.
    let leading = call.invocation.operands().zip(1..).take_while(|(operand, word)| operand.word == *word).count();
    let paths = paths(shell, call);
    let Some([from, to, names @ ..]) = paths.get(..leading.max(2)) else { return shell.apply(call) };
    if call.invocation.has("/l") {
        [from, to].into_iter().for_each(|directory| drop(shell.read(directory, Reading::Names)));
        return shell.apply(call);
    }
    let is_deep = call.invocation.has("/s|/e|/mir");
    let sources: Vec<String> = names.iter().map(|name| under(from, name, is_deep)).collect();
    for source in if sources.is_empty() { std::slice::from_ref(from) } else { &sources } {
        let content = shell.read_as(source, Reading::Tree);
        shell.write_content(to, Writing::Inside, &content);
        if call.invocation.has("/mov|/move") {
            shell.delete(source, &Deleting::Move { to: shell.target(to, Follow::Yes).path });
        }
    }
    if call.invocation.has("/mir|/purge") {
        shell.cause = call.span(2);
        shell.delete(to, &Deleting::Mirror);
    }
    shell.apply(call)
}

pub fn xcopy(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    if let [from, rest @ ..] = &paths(shell, call)[..]
        && !call.invocation.has("/l")
    {
        let (to, is_deep) = (rest.first().map_or(".", String::as_str), call.invocation.has("/s|/e"));
        let is_tree = shell.is_directory(&shell.target(from, Follow::Yes).path);
        let to = if is_tree { to.into() } else { shell.landing(from, to, call.invocation.has("/i")) };
        shell.copy(from, &to, is_deep, false, call.whole);
    }
    shell.apply(call)
}

pub fn attrib(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let changes = call.argv.iter().skip(1).any(|word| word.len() == 2 && word.starts_with(['+', '-']));
    let mut paths = paths(shell, call);
    paths.retain(|path| !path.starts_with('+'));
    if paths.is_empty() {
        paths.push(Hole::Star.char().into());
    }
    for path in paths {
        if changes {
            shell.change_mode(&path, call.invocation.has("/s"))
        } else {
            drop(shell.read(&path, Reading::Names))
        }
    }
    shell.apply(call)
}

pub fn forfiles(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let invocation = &call.invocation;
    let directory = shell.absolute(&shell.windows_path(invocation.value("/p").unwrap_or(".")));
    shell.read(&directory, Reading::Names);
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
        shell.move_into(split_last(&under(&directory, &name, false)).0);
        shell.uncertainly(|this| this.run_in_new_shell(line.strip_prefix("cmd /c ").unwrap_or(&line), Shell::Cmd, &[]));
    }
    shell.apply(call)
}

pub fn taskkill(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let invocation = &mut call.invocation;
    let names_all = invocation
        .values("/im")
        .any(|name| wildcards(name.value.trim_end_matches(".exe")).chars().eq([Hole::Star.char()]));
    let narrows = |filter: &str| {
        ["imagename eq", "pid eq", "windowtitle eq", "status eq not"].iter().any(|test| filter.starts_with(test))
    };
    let is_narrowed = invocation.values("/fi").any(|filter| narrows(&filter.value.to_ascii_lowercase()));
    if !is_narrowed && (names_all || invocation.has("/fi") && !invocation.has("/im|/pid")) {
        invocation.effects = vec![Conduct::KillAll];
    }
    shell.apply(call)
}
