//! Shells, here and on another host.

use crate::base::address::host_of;
use crate::catalog::table::Role;
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::nested::shell_named;
use crate::eval::roles::Call;
use crate::facts::effects::{Place, Reading};
use crate::parse::syntax::Shell;

pub fn shell(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let dialect = call.argv.first().and_then(|name| shell_named(name));
    if dialect.is_none() {
        shell.unknown("code for a shell whose language is only partly read");
    }
    let dialect = dialect.unwrap_or(Shell::Bash);
    let mut words = call.tail(1).0;
    while let [flag, _, after @ ..] = words
        && matches!(flag.as_str(), "--rcfile" | "--init-file")
    {
        shell.unknown("a shell's start-up file");
        words = after;
    }
    shell.new_shell(&[], |shell| {
        let (operands, _) = shell.set_options(words);
        let flags = words.get(..words.len() - operands.len()).unwrap_or_default();
        let has = |letter: char| {
            flags.iter().any(|flag| flag.starts_with('-') && !flag.starts_with("--") && flag.contains(letter))
        };
        let has_long = |name: &str| flags.iter().any(|flag| flag == name);
        shell.cause = call.span(call.argv.len() - operands.len());
        match operands {
            _ if has_long("--version") || has_long("--help") => shell.may_fail(),
            [file, ..] if has('n') && !has('c') => {
                shell.read(file, Reading::Content);
                shell.may_fail()
            }
            _ if has('n') => shell.may_fail(),
            [code, arguments @ ..] if has('c') || has_long("--command") => {
                shell.set_arguments(arguments);
                shell.run_text(code, dialect)
            }
            [file, ..] if !has('s') => {
                shell.set_arguments(operands);
                shell.run_file(file, dialect).unwrap_or_default()
            }
            arguments => {
                shell.cause = call.whole;
                shell.set_arguments(&[&["sh".to_owned()], arguments].concat());
                shell.run_file("-", dialect).unwrap_or_default()
            }
        }
    })
}

pub fn ssh(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    match host_last(shell, call).as_ref().and_then(|argv| call.respelled(shell.machine, argv)) {
        Some(mut call) => connect(shell, &mut call),
        None => connect(shell, call),
    }
}

/// ssh goes on reading flags after the host. This moves the host behind them.
fn host_last(shell: &Evaluator<'_>, call: &Call<'_>) -> Option<Vec<String>> {
    let host = call
        .with_role(Role::Remote)
        .next()
        .filter(|_| call.first(Role::Shell).is_some_and(|it| it.starts_with('-')))?;
    let mut argv = [call.argv.get(..host.word)?, call.tail(host.word + 1).0].concat();
    let command = call.respelled(shell.machine, &argv)?.with_role(Role::Remote).next().map(|first| first.word);
    argv.insert(command.unwrap_or(argv.len()), host.value.clone());
    Some(argv)
}

fn connect(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    for (key, code) in call.invocation.values("-o").filter_map(|option| option.value.split_once(['=', ' '])) {
        if ["proxycommand", "localcommand", "knownhostscommand"].contains(&key.to_ascii_lowercase().as_str()) {
            shell.run_in_new_shell(code, Shell::Sh, &[]);
        }
    }
    let outcome = shell.apply(call);
    let reads_commands =
        call.first(Role::Shell).is_none() && shell.streams.input.is_some() && !call.invocation.has("-N|-G|-O|-W");
    if let Some(host) = call.first(Role::Remote).filter(|_| reads_commands) {
        let place = Place::Remote(host_of(host).unwrap_or_else(|| host.into()));
        shell.elsewhere(place, Vec::new(), |shell| shell.run_file("-", Shell::Bash).unwrap_or_default());
    }
    outcome
}
