//! `env` and `printenv`.

use crate::base::text;
use crate::catalog::table::Role;
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::roles::Call;
use crate::eval::scope::Value;
use crate::facts::effects::Secret;
use crate::parse::syntax::Shell;

pub fn env(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    if let Some(dash) = call.with_role(Role::Command).find(|first| first.value == "-") {
        let argv =
            [call.argv.get(..dash.word).unwrap_or_default(), &["-i".into()], call.tail(dash.word + 1).0].concat();
        let Some(mut call) = call.respelled(shell.machine, &argv) else { return shell.may_fail() };
        return shell.deeper(|shell| env(shell, &mut call));
    }
    let is_emptied = call.invocation.has("-i");
    let outer = shell.frame.environment_from;
    if is_emptied {
        shell.frame.environment_from = shell.frame.shell + 1;
    }
    shell.new_shell(&[], |shell| {
        for name in call.invocation.values("-u") {
            shell.bind(&name.value, vec![Value::default()], true);
        }
        if let Some(split) = call.invocation.values("-S").next() {
            let after = call.tail(split.word + 1).0.iter().map(|word| text::quote(word));
            let code = [split.value.as_str().into()].into_iter().chain(after).collect::<Vec<_>>().join(" ");
            return shell.run_text(&code, Shell::Sh);
        }
        let dumps = call.first(Role::Command).is_none() && !is_emptied && !call.invocation.has("--help|--version");
        let printed = dumps.then(|| shell.secret(Secret::Environment) + "\n");
        shell.apply_printing(call, printed)
    });
    shell.frame.environment_from = outer;
    shell.may_fail()
}

pub fn printenv(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let values: String = call.invocation.operands().map(|name| shell.variable(&name.value) + "\n").collect();
    let dumps = values.is_empty() && !call.invocation.has("--help|--version");
    shell.apply_printing(call, Some(if dumps { shell.secret(Secret::Environment) + "\n" } else { values }))
}
