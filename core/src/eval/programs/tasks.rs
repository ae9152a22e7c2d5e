//! Task runners: `package.json` scripts, Makefiles and justfiles.

use crate::base::path;
use crate::base::text;
use crate::catalog::table::{Argument, Conduct};
use crate::catalog::tasks::{BUILD_WORDS, OTHER_WORDS};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::paths::Follow;
use crate::eval::roles::Call;
use crate::facts::effects::{Action, Target};
use crate::parse::languages::Surroundings;
use crate::parse::languages::tasks::{self, Recipe};
use crate::parse::syntax::Shell;

fn is_build(task: &str) -> bool {
    let has_any = |list: &[&str]| task.split([':', '-', '_']).any(|word| list.contains(&word));
    has_any(BUILD_WORDS) && !has_any(OTHER_WORDS)
}

/// Lets a call count as a build where its tasks are named like one.
fn mark_build(call: &mut Call<'_>, are_builds: bool) {
    if are_builds && call.invocation.unlisted.is_none() && call.invocation.effects == [Conduct::Change] {
        call.invocation.effects = vec![Conduct::Build];
    }
}

pub fn make(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let words = call.operands().into_iter().map(|operand| operand.value).filter(|word| word.parse::<u32>().is_err());
    let (settings, goals): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('='));
    let overrides: Vec<(String, String)> = settings
        .iter()
        .filter_map(|word| word.split_once('='))
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    mark_build(call, settings.is_empty() && goals.iter().all(|goal| is_build(goal)));
    shell.apply(call);
    if !call.invocation.has("-n|-q|-v|-h") {
        let given = call.invocation.value("-f").map(|file| [file]);
        let file = match given {
            Some(["-" | "/dev/stdin"]) => {
                let source = shell.input();
                shell.check_provenance(&source);
                if text::has_opaque(&source) {
                    shell.unknown("a Makefile that is piped in");
                }
                Some(("/dev/stdin".into(), source))
            }
            _ => {
                shell.nearest_file(given.as_ref().map_or(&["GNUmakefile", "makefile", "Makefile"], |file| file), false)
            }
        };
        shell.run_recipe(file, |source, surroundings| tasks::make_recipe(source, &goals, &overrides, surroundings));
    }
    shell.may_fail()
}

pub fn just(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let arguments: Vec<String> = call.operands().into_iter().map(|operand| operand.value).collect();
    if call.invocation.effects.contains(&Conduct::Inspect) {
        return shell.apply(call);
    }
    mark_build(call, !arguments.is_empty() && arguments.iter().all(|recipe| is_build(recipe)));
    shell.apply(call);
    let given = call.invocation.value("-f").map(|file| [file]);
    let file =
        shell.nearest_file(given.as_ref().map_or(&["justfile", "Justfile", ".justfile"], |file| file), given.is_none());
    if let Some(directory) =
        file.as_ref().and_then(|(file, _)| path::parent(file)).filter(|_| !call.invocation.has("-d"))
    {
        shell.dirs = shell.dirs.moved_to(vec![directory.into()]);
    }
    shell.run_recipe(file, |source, surroundings| tasks::just_recipe(source, &arguments, surroundings));
    shell.may_fail()
}

impl Evaluator<'_> {
    /// The path and text of the first of these files in the working directory, or also above it.
    fn nearest_file(&mut self, names: &[&str], searches_upward: bool) -> Option<(String, String)> {
        let start = self.target(".", Follow::Yes).path;
        let directories = path::ancestors(&start).take(if searches_upward { 32 } else { 1 });
        let file = directories
            .flat_map(|directory| names.iter().map(move |name| path::join(directory, name)))
            .find(|file| self.exists(file))?;
        let source = self.source_text(&Target { path: file.clone(), ..Target::default() });
        let source = source.inspect_err(|why| self.unknown(&format!("the tasks in {file} ({why})"))).ok()?;
        self.check_provenance(&source);
        Some((file, source))
    }

    fn run_recipe(&mut self, file: Option<(String, String)>, read: impl FnOnce(&str, &Surroundings<'_>) -> Recipe) {
        let Some((file, source)) = file else { return };
        let recipe =
            read(&source, &Surroundings { cwd: self.cwd(), arguments: &[], variable: &|name| self.variable(name) });
        if let Some(what) = recipe.unknown {
            self.unknown(&what);
        }
        for script in recipe.scripts {
            self.new_shell(&[], |this| this.run_code(&script, Shell::Sh, Some(&file)));
        }
    }

    /// Runs a script of the nearest `package.json`, with its `pre` and `post` scripts.
    pub(in crate::eval) fn run_package_script(&mut self, call: &Call<'_>, task: &Argument) -> Option<()> {
        if !text::is_known(&task.value) {
            self.unknown("a script whose name is computed");
        }
        let (words, spans) = call.tail(if task.word == 0 { call.argv.len() } else { task.word });
        // These pick other packages, whose scripts are their own.
        let is_elsewhere = call.invocation.has("--filter|--workspace|--workspaces|--recursive");
        let package = if is_elsewhere { None } else { self.nearest_file(&["package.json"], true) };
        let manifest: Option<serde_json::Value> =
            package.as_ref().and_then(|(_, source)| serde_json::from_str(source).ok());
        let script =
            |name: &str| Some(text::sanitize(manifest.as_ref()?.get("scripts")?.get(name)?.as_str()?).into_owned());
        let found = package.as_ref().zip(script(&task.value));
        // Where there is no such script, every runner but npm runs a program of that name.
        let may_be_program = found.is_none() && call.invocation.name != "npm" && !is_build(&task.value);
        if may_be_program
            && self
                .machine
                .additions
                .programs
                .invocation(words)
                .is_some_and(|it| !it.verb.is_empty() || words.len() > 1)
        {
            self.execute(words, spans);
        }
        self.record(if is_build(&task.value) { Action::Build } else { Action::Change });
        let ((file, _), main) = found?;
        let arguments = words.iter().skip(1).filter(|word| *word != "--").map(|word| format!(" {}", text::quote(word)));
        let main = arguments.fold(main, |line, word| line + &word);
        self.dirs = self.dirs.moved_to(vec![path::parent(file)?.into()]);
        for code in [script(&format!("pre{}", task.value)), Some(main), script(&format!("post{}", task.value))]
            .into_iter()
            .flatten()
        {
            self.new_shell(&[], |this| this.run_code(&code, Shell::Sh, Some(file)));
        }
        Some(())
    }
}
