//! `kill`, `pkill` and `killall`: tells ending some processes from ending all of them.

use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::roles::Call;
use crate::table::Conduct;

pub fn kill(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let words = call.tail(1).0;
    let ends_all = if call.invocation.name == "kill" {
        let targets = match words {
            [flag, _, targets @ ..] if flag == "-s" || flag == "-n" => targets,
            [signal, targets @ ..] if signal.starts_with('-') => targets,
            targets => targets,
        };
        targets.iter().any(|target| target == "-1" || target == "1")
    } else {
        let matches_all = |pattern: &str| pattern.chars().all(|character| ".*+^$".contains(character));
        match call.operands().as_slice() {
            [] => call.invocation.has("-u|-U") && !call.invocation.has("-P|-t|-g"),
            patterns => patterns.iter().any(|pattern| matches_all(&pattern.value)),
        }
    };
    call.invocation.effects = vec![match words.first().map(String::as_str) {
        Some("-0" | "-l" | "-L" | "--list" | "--help" | "--version") => Conduct::Inspect,
        _ if ends_all => Conduct::KillAll,
        _ => Conduct::Discard,
    }];
    shell.apply(call)
}
