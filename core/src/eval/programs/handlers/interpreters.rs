//! Interpreters and filters whose options add to the program that they run.

use crate::base::text::{self, Hole};
use crate::catalog::table::{Argument, DeclaredEffect, Role};
use crate::eval::process::{Outcome, Process};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::roles::sources::run_source;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{Action, Hazard};
use crate::parse::languages::Language;
use crate::parse::syntax::Shell;

pub fn sed(call: &mut ProgramCall<'_>) {
    // BSD's `-i` takes the backup suffix as a word of its own. To GNU that word would be a script that makes no sense.
    let first = call.invocation.operands().next().filter(|first| first.word > 1);
    let follows_flag =
        |word: usize| call.argv.get(word - 1).is_some_and(|flag| flag.starts_with('-') && flag.ends_with('i'));
    let suffix = first.filter(|first| follows_flag(first.word)).filter(|first| {
        first.value.is_empty() || (first.value.starts_with('.') && first.role == Role::Source(Language::Sed))
    });
    if let Some(suffix) = suffix.cloned() {
        call.invocation.arguments.retain(|argument| argument.word != suffix.word);
        if let Some(script) = call.invocation.arguments.iter_mut().find(|argument| argument.is_operand) {
            script.role = suffix.role;
        }
    }
    join_sources(call, Language::Sed, |source| source);
}

pub fn awk(call: &mut ProgramCall<'_>) {
    let mut assignments: Vec<String> = call.invocation.values("-v").map(|argument| argument.value.clone()).collect();
    for argument in &mut call.invocation.arguments {
        let is_name = |name: &str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if matches!(argument.role, Role::Read | Role::Edit)
            && argument.value.split_once('=').is_some_and(|(name, _)| is_name(name))
        {
            argument.role = Role::Text;
            assignments.push(argument.value.clone());
        }
    }
    // A value is data, so one that is hidden must not make the program look so. Its variable stays unknown.
    let statement = |(name, value): (&str, &str)| match text::has_opaque(value) || value.contains(['"', '\\', '\n']) {
        true => format!("BEGIN {{ {name} = $0 }}\n"),
        false => format!("BEGIN {{ {name} = \"{value}\" }}\n"),
    };
    let prelude: String =
        assignments.iter().filter_map(|assignment| assignment.split_once('=')).map(statement).collect();
    join_sources(call, Language::Awk, |source| prelude + &source);
}

/// yq's verb is optional, and so is its expression.
pub fn yq(call: &mut ProgramCall<'_>) {
    let file = if call.invocation.has("-i") { Role::Edit } else { Role::Read };
    let mut operands = call.invocation.arguments.iter_mut().filter(|argument| argument.is_operand).peekable();
    if let Some(verb) = operands.next_if(|first| matches!(first.value.as_str(), "e" | "eval" | "ea" | "eval-all")) {
        let role = std::mem::replace(&mut verb.role, Role::Text);
        if let Some(expression) = operands.peek_mut() {
            expression.role = role;
        }
    }
    if let (Some(only), None) = (operands.next(), operands.next()) {
        let is_expression =
            (only.value.starts_with('.') && !only.value.contains('/')) || only.value.contains([' ', '(', '|', '[']);
        let has_ending = [".yml", ".yaml", ".json", ".env"].iter().any(|ending| only.value.ends_with(ending));
        if (!is_expression && only.value.contains(['.', '/']))
            || (has_ending && !only.value.contains(' ') && only.value.matches('.').count() == 1)
        {
            only.role = file;
        }
    }
}

/// `python -m NAME` runs a module, which may only share its name with one of the system's harmless programs.
pub fn python(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    if run_own_module(process, call) {
        return;
    }
    if matches!(call.invocation.value("-m"), Some("test" | "tests" | "tree" | "file" | "stat" | "date" | "sort")) {
        call.invocation.arguments.retain(|argument| argument.role != Role::Command);
        call.invocation.effects = vec![DeclaredEffect::Change];
    }
}

/// `uv run` and its like take a Python file, or with `-m` a module, where they take a command.
pub fn python_runner(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    if call.invocation.has("-m") && run_own_module(process, call) {
        return;
    }
    let command = call.invocation.arguments.iter_mut().find(|argument| argument.role == Role::Command);
    // A framework's own script has an entry.
    let has_entry = |word: usize| {
        call.argv.get(word..).is_some_and(|words| process.machine.additions.programs.invocation(words).is_some())
    };
    if let Some(file) = command.filter(|command| command.value.ends_with(".py") && !has_entry(command.word)) {
        file.role = Role::SourceFile(Language::Python);
    }
}

/// Where the call's command is a module of the project, makes its file the call's script.
fn run_own_module(process: &Process<'_>, call: &mut ProgramCall<'_>) -> bool {
    let Some(module) = call.invocation.arguments.iter_mut().find(|argument| argument.role == Role::Command) else {
        return false;
    };
    let stem = module.value.replace('.', "/");
    // What lies in `src` is found only once it is installed, and so does not hide a program that we know.
    let is_known = process.machine.additions.programs.invocation(std::slice::from_ref(&module.value)).is_some();
    let roots = if is_known { &[""][..] } else { &["", "src/"] };
    let mut files = roots.iter().flat_map(|root| [format!("{root}{stem}/__main__.py"), format!("{root}{stem}.py")]);
    let Some(file) = files.find(|file| process.exists(&process.absolute(file))) else { return false };
    *module = Argument { role: Role::SourceFile(Language::Python), value: file, word: module.word, is_operand: false };
    true
}

pub fn node(call: &mut ProgramCall<'_>) {
    if call.invocation.has("--print") {
        let escape = |source: String| source.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        join_sources(call, Language::JavaScript, |source| format!("console.log(eval(\"{}\"))", escape(source)));
    }
}

pub fn ruby(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let prelude: String =
        call.invocation.values("-r").map(|library| format!("require '{}'\n", library.value)).collect();
    run_with_prelude(runner, call, Language::Ruby, prelude)
}

pub fn perl(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let import = |module: &str| match module.split_once('=') {
        Some((module, names)) => format!("use {module} qw({names});\n"),
        None => format!("use {};\n", module.trim_start_matches('-')),
    };
    let prelude: String = call.invocation.values("-M").map(|module| import(&module.value)).collect();
    run_with_prelude(runner, call, Language::Perl, prelude)
}

/// After a `--` with no script before it, the words are the arguments of a program that comes on standard input.
pub fn php(call: &mut ProgramCall<'_>) {
    let follows_dashes = |word: usize| call.argv.get(word.saturating_sub(1)).is_some_and(|before| before == "--");
    let first = call.invocation.arguments.iter_mut().find(|argument| argument.is_operand);
    if let Some(first) = first.filter(|first| first.role == Role::Script && follows_dashes(first.word)) {
        first.role = Role::Text;
        call.invocation.effects = vec![DeclaredEffect::Stdin(Language::Php)];
    }
}

/// An interpreter whose code we cannot read, though we may know where it came from.
pub fn opaque(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let inline: String = call.invocation.values("-e").map(|code| code.value.as_str()).collect();
    if call.invocation.effects.contains(&DeclaredEffect::Unknown) {
        let code = if inline.is_empty() { process.input() } else { inline };
        process.check_provenance(&code);
    }
}

pub fn osascript(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    opaque(runner.process, call);
    let outcome = apply(runner, call);
    for line in call.invocation.values("-e").flat_map(|script| script.value.lines()) {
        let Some((_, rest)) = line.split_once("do shell script \"") else { continue };
        if rest.contains("with administrator privileges") {
            runner.process.record(Action::Hazard(Hazard::Privilege, Vec::new()));
        }
        let command = rest.rsplit_once('"').map_or(rest, |(command, _)| command);
        runner.run_in_new_shell(&command.replace("\\\"", "\""), Shell::Sh, &[]);
    }
    outcome
}

/// Of the editor's own commands, only `:!` is followed.
pub fn vim(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    for command in call.invocation.values("-c|--cmd") {
        let command = command.value.trim_start_matches([':', ' ']).trim_start_matches("silent ");
        if let Some(code) = command.strip_prefix('!') {
            runner.run_in_new_shell(code, Shell::Sh, &[]);
        }
    }
    apply(runner, call)
}

fn run_with_prelude(
    runner: &mut Runner<'_, '_>,
    call: &mut ProgramCall<'_>,
    language: Language,
    prelude: String,
) -> Outcome {
    if call.first(Role::Source(language)).is_none() && !prelude.is_empty() {
        run_source(runner, call, language, &prelude);
    }
    join_sources(call, language, |source| prelude + &source);
    apply(runner, call)
}

/// Makes one program of the lines that several `-e` give.
fn join_sources(call: &mut ProgramCall<'_>, language: Language, complete: impl FnOnce(String) -> String) {
    let role = Role::Source(language);
    let lines: Vec<&str> = call.with_role(role).map(|line| line.value.as_str()).collect();
    let mut source = Some(complete(lines.join("\n")));
    call.invocation
        .arguments
        .retain_mut(|argument| argument.role != role || source.take().map(|source| argument.value = source).is_some());
}

/// `redis-cli`. A list of all its keys is a wildcard, so that deleting them is seen to empty the database.
pub fn redis(_: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let invocation = &call.invocation;
    let lists_all = (invocation.has("--scan") && invocation.value("--pattern").is_none_or(|keys| keys == "*"))
        || invocation.operands().any(|command| command.value.eq_ignore_ascii_case("keys *"));
    lists_all.then(|| format!("{}\n", Hole::Star.char()))
}
