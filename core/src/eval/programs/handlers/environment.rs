//! `env` and `printenv`.

use crate::base::text;
use crate::catalog::table::Role;
use crate::eval::process::{Export, Outcome, Process, Scopes, Value};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply_printing;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::Secret;
use crate::parse::syntax::Shell;

pub fn env(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    if let Some(dash) = call.with_role(Role::Command).find(|first| first.value == "-") {
        let argv =
            [call.argv.get(..dash.word).unwrap_or_default(), &["-i".into()], call.tail(dash.word + 1).0].concat();
        let Some(mut call) = call.respelled(runner.process.machine, &argv) else { return runner.process.may_fail() };
        return runner.deeper(|runner| env(runner, &mut call));
    }
    let is_emptied = call.invocation.has("-i");
    runner.in_child(|runner| {
        if is_emptied {
            runner.process.scope.empty_environment();
        }
        for name in call.invocation.values("-u") {
            runner.process.bind(&name.value, vec![Value::default()], Export::Yes);
        }
        if let Some(split) = call.invocation.values("-S").next() {
            let after = call.tail(split.word + 1).0.iter().map(|word| text::quote(word));
            let code = [split.value.as_str().into()].into_iter().chain(after).collect::<Vec<_>>().join(" ");
            return runner.run_in_new_shell(&code, Shell::Sh, &[]);
        }
        let dumps = call.first(Role::Command).is_none() && !is_emptied && !call.invocation.has("--help|--version");
        let printed = dumps.then(|| runner.process.holes.secret(Secret::Environment) + "\n");
        apply_printing(runner, call, printed)
    });

    runner.process.may_fail()
}

pub fn printenv(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let values: String = call.invocation.operands().map(|name| process.variable(&name.value) + "\n").collect();
    let dumps = values.is_empty() && !call.invocation.has("--help|--version");
    Some(if dumps { process.holes.secret(Secret::Environment) + "\n" } else { values })
}
