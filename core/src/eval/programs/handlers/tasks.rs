//! Task runners: `package.json` scripts, Makefiles and justfiles.

use crate::base::{path, text};
use crate::catalog::table::DeclaredEffect;
use crate::eval::process::Outcome;
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::roles::tasks::{is_build, nearest_file};
use crate::eval::programs::runner::Runner;
use crate::parse::languages::Surroundings;
use crate::parse::languages::tasks::{self, Recipe};
use crate::parse::syntax::Shell;
use crate::world::effort::Cost;

const STARTING_A_SHELL: Cost = Cost::Following(24);

/// Lets a call count as a build where its tasks are named like one.
fn mark_build(call: &mut ProgramCall<'_>, are_builds: bool) {
    if are_builds && call.invocation.unlisted.is_none() && call.invocation.effects == [DeclaredEffect::Change] {
        call.invocation.effects = vec![DeclaredEffect::Build];
    }
}

pub fn make(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let words = call.operands().into_iter().map(|operand| operand.value).filter(|word| word.parse::<u32>().is_err());
    let (settings, goals): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('='));
    let overrides: Vec<(String, String)> = settings
        .iter()
        .filter_map(|word| word.split_once('='))
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    mark_build(call, settings.is_empty() && goals.iter().all(|goal| is_build(goal)));
    apply(runner, call);
    if !call.invocation.has("-n|-q|-v|-h") {
        let given = call.invocation.value("-f").map(|file| [file]);
        let file = match given {
            Some(["-" | "/dev/stdin"]) => {
                let source = runner.process.input();
                runner.process.check_provenance(&source);
                if text::has_opaque(&source) {
                    runner.process.unknown("a Makefile that is piped in");
                }
                Some(("/dev/stdin".into(), source))
            }
            _ => nearest_file(
                runner.process,
                given.as_ref().map_or(&["GNUmakefile", "makefile", "Makefile"], |file| file),
                false,
            ),
        };
        run_recipe(runner, file, |source, surroundings| tasks::make_recipe(source, &goals, &overrides, surroundings));
    }
    runner.process.may_fail()
}

pub fn just(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let arguments: Vec<String> = call.operands().into_iter().map(|operand| operand.value).collect();
    if call.invocation.effects.contains(&DeclaredEffect::Inspect) {
        return apply(runner, call);
    }
    mark_build(call, !arguments.is_empty() && arguments.iter().all(|recipe| is_build(recipe)));
    apply(runner, call);
    let given = call.invocation.value("-f").map(|file| [file]);
    let file = nearest_file(
        runner.process,
        given.as_ref().map_or(&["justfile", "Justfile", ".justfile"], |file| file),
        given.is_none(),
    );
    if let Some(directory) =
        file.as_ref().and_then(|(file, _)| path::parent(file)).filter(|_| !call.invocation.has("-d"))
    {
        runner.process.dirs = runner.process.dirs.moved_to(vec![directory.into()]);
    }
    run_recipe(runner, file, |source, surroundings| tasks::just_recipe(source, &arguments, surroundings));
    runner.process.may_fail()
}

fn run_recipe(
    runner: &mut Runner<'_, '_>,
    file: Option<(String, String)>,
    read: impl FnOnce(&str, &Surroundings<'_>) -> Recipe,
) {
    let Some((file, source)) = file.filter(|(file, source)| runner.process.affords_code(file, source)) else { return };
    let recipe = read(
        &source,
        &Surroundings { cwd: runner.process.cwd(), arguments: &[], variable: &|name| runner.process.variable(name) },
    );
    runner.process.machine.effort.note(Cost::Code(recipe.expanded_bytes));
    if let Some(what) = recipe.past_limit {
        runner.process.unfollowed(&what);
    }
    if let Some(what) = recipe.unknown {
        runner.process.unknown(&what);
    }
    for script in recipe.scripts {
        if runner.process.machine.effort.spend(STARTING_A_SHELL).is_err() {
            return runner.process.unfollowed(&format!("all of {file}"));
        }
        runner.new_shell(Shell::Sh, &[], |started| started.run_code(&script, Some(&file)));
    }
}
