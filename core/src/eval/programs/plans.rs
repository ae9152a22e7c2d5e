//! Terraform's saved plans: applying one does what it was made to do.

use crate::catalog::table::Conduct;
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::paths::Follow;
use crate::eval::roles::Call;

pub fn plan(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let destroys = call.invocation.has("-destroy") && call.invocation.value("-destroy") != Some("false");
    if let Some(file) = call.invocation.value("-out").filter(|_| destroys) {
        shell.disk.destroying_plans.insert(locate(shell, call, file));
    }
    shell.apply(call)
}

pub fn apply(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    if call.invocation.operands().any(|file| shell.disk.destroying_plans.contains(&locate(shell, call, &file.value))) {
        call.invocation.effects.push(Conduct::DestroyResource);
    }
    shell.apply(call)
}

fn locate(shell: &Evaluator<'_>, call: &Call<'_>, file: &str) -> String {
    let directory = call.invocation.value("-chdir").filter(|_| !file.starts_with('/'));
    shell.target(&directory.map_or(file.into(), |directory| format!("{directory}/{file}")), Follow::Yes).path
}
