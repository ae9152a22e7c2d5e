//! Programs whose subcommands do not all stand where the table looks for them.

use crate::catalog::table::{DeclaredEffect, Role};
use crate::eval::process::{Outcome, Process};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::runner::Runner;

/// `rake`, `gradle` and their kin, where every operand may be one more task: `rake db:migrate db:drop`.
pub fn each(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let programs = &process.machine.additions.programs;
    let program = call.invocation.name.to_owned();
    for operand in call.operands().into_iter().filter(|operand| operand.role == Role::Text) {
        if let Some((name, value)) = operand.value.split_once('=') {
            if name.ends_with("_ENV") || name.ends_with("DATABASE_URL") {
                call.add(Role::Database, value, operand.word);
            }
        } else if !operand.value.contains(['/', '.']) {
            let effects = programs.invocation(&[program.clone(), operand.value]).map(|task| task.effects);
            for effect in effects.into_iter().flatten() {
                if !call.invocation.effects.contains(&effect) {
                    call.invocation.effects.push(effect);
                }
            }
        }
    }
    if call.invocation.has("--dry-run") {
        call.invocation.effects = vec![DeclaredEffect::Change];
    }
}

/// `terragrunt run -- destroy`: the subcommand goes on after `--`.
pub fn past_dashes(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let first_operand = call.invocation.operands().next().map(|operand| operand.word);
    let dashes = first_operand.and_then(|word| word.checked_sub(1));
    let Some(dashes) = dashes.filter(|word| call.argv.get(*word).is_some_and(|word| word == "--")) else {
        return apply(runner, call);
    };
    let (argv, spans) = (without(call.argv, dashes), without(call.spans, dashes));
    let machine = runner.process.machine;
    match machine.additions.programs.invocation(&argv) {
        Some(invocation) => {
            apply(runner, &mut ProgramCall { argv: &argv, spans: &spans, whole: call.whole, invocation })
        }
        None => apply(runner, call),
    }
}

fn without<T: Clone>(words: &[T], index: usize) -> Vec<T> {
    words.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, word)| word.clone()).collect()
}
