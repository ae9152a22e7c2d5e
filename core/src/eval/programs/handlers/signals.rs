//! `kill`, `pkill` and `killall`: tells ending some processes from ending all of them.

use crate::base::text::Hole;
use crate::catalog::table::{DeclaredEffect, Output};
use crate::eval::process::Process;
use crate::eval::programs::call::ProgramCall;

const EVERY_PROCESS: &str = "$(every process)";

/// `ps` and `pgrep`, which may print the ids of all processes, or of all the user's, and nothing else.
pub fn list(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let (invocation, operands) = (&call.invocation, call.operands());
    let lists_all = match invocation.name {
        "ps" => {
            let mut columns = invocation.values("-o|--format").map(|column| column.value.trim_end_matches('='));
            let is_wide = invocation.has("-e|-A|-x|-u|-U|--user") || operands.iter().any(|word| word.value == "ax");
            is_wide
                && columns.next() == Some("pid")
                && columns.next().is_none()
                && invocation.output != Output::Environment
        }
        _ => operands.is_empty() && invocation.has("-u|-U") && !invocation.has("-P|-t|-g|-s|-n|-o|-c|-F"),
    };
    lists_all.then(|| process.holes.labelled(Hole::Name, EVERY_PROCESS) + "\n")
}

pub fn kill(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let words = call.tail(1).0;
    let ends_all = if call.invocation.name == "kill" {
        let targets = match words {
            [flag, _, targets @ ..] if flag == "-s" || flag == "-n" => targets,
            [signal, targets @ ..] if signal.starts_with('-') => targets,
            targets => targets,
        };
        let everyone = process.holes.labelled(Hole::Name, EVERY_PROCESS);
        targets.iter().any(|target| target == "-1" || target == "1" || *target == everyone)
    } else {
        let matches_all = |pattern: &str| pattern.chars().all(|character| ".*+^$".contains(character));
        match call.operands().as_slice() {
            [] => call.invocation.has("-u|-U") && !call.invocation.has("-P|-t|-g"),
            patterns => patterns.iter().any(|pattern| matches_all(&pattern.value)),
        }
    };
    call.invocation.effects = vec![match words.first().map(String::as_str) {
        Some("-0" | "-l" | "-L" | "--list" | "--help" | "--version") => DeclaredEffect::Inspect,
        _ if ends_all => DeclaredEffect::KillAll,
        _ => DeclaredEffect::Discard,
    }];
}
