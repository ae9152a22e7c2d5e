//! Programs whose subcommands do not all stand where the table looks for them.

use crate::catalog::table::{Conduct, Role};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::roles::Call;

/// `rake`, `gradle` and their kin, where every operand may be one more task: `rake db:migrate db:drop`.
pub fn each(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let programs = &shell.machine.additions.programs;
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
        call.invocation.effects = vec![Conduct::Change];
    }
    shell.apply(call)
}

/// `terragrunt run -- destroy` and `npm exec prisma -- migrate`: the subcommand goes on after `--`.
pub fn past_dashes(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    if let Some(package) = call.invocation.arguments.iter_mut().find(|argument| argument.role == Role::PackageCommand) {
        package.word += usize::from(call.argv.get(package.word + 1).is_some_and(|word| word == "--"));
        return shell.apply(call);
    }
    let first_operand = call.invocation.operands().next().map(|operand| operand.word);
    let dashes = first_operand.and_then(|word| word.checked_sub(1));
    let Some(dashes) = dashes.filter(|word| call.argv.get(*word).is_some_and(|word| word == "--")) else {
        return shell.apply(call);
    };
    let (argv, spans) = (without(call.argv, dashes), without(call.spans, dashes));
    let machine = shell.machine;
    match machine.additions.programs.invocation(&argv) {
        Some(invocation) => shell.apply(&mut Call { argv: &argv, spans: &spans, whole: call.whole, invocation }),
        None => shell.apply(call),
    }
}

fn without<T: Clone>(words: &[T], index: usize) -> Vec<T> {
    words.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, word)| word.clone()).collect()
}
