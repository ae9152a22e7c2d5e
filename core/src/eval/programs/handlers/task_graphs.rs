//! Turborepo and Nx, which run a task in many packages, each after the tasks that it needs.

use std::collections::BTreeSet;

use super::package_managers::{filters, find_monorepo};
use crate::base::hash::HashSet;
use crate::base::order;
use crate::base::{path, text};
use crate::eval::process::{Outcome, Process, Scopes};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::packages::{Monorepo, Package, read_json};
use crate::eval::programs::roles::apply;
use crate::eval::programs::roles::tasks::record_task;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::Action;
use crate::parse::languages::tasks::json::{self, Json};
use crate::parse::languages::tasks::nx::{Executor, NxTarget};
use crate::parse::syntax::Shell;

/// A task in one package of a monorepo.
type PackageTask = (usize, String);

/// The tasks, after all that they need. `needs` speaks as Turborepo does: `task`, `^task` or `package#task`.
fn with_needs(
    process: &mut Process<'_>,
    monorepo: &Monorepo,
    wanted: Vec<PackageTask>,
    mut needs: impl FnMut(&mut Process<'_>, &Package, &str) -> Vec<String>,
) -> Vec<PackageTask> {
    let dependencies = monorepo.dependencies();
    let mut seen: HashSet<PackageTask> = wanted.iter().cloned().collect();
    let (mut tasks, mut next) = (wanted, 0);
    while let Some((index, task)) = tasks.get(next).cloned()
        && let Some(package) = monorepo.packages.get(index)
    {
        next += 1;
        for need in needs(process, package, &task) {
            let needed = match need.strip_prefix('^') {
                Some(task) => dependencies.get(&index).into_iter().flatten().map(|used| (*used, task.into())).collect(),
                None => in_packages(monorepo, &need, &order::tree([index])),
            };
            process.budget.spend(1 + needed.len() / 8);
            tasks.extend(needed.into_iter().filter(|task| seen.insert(task.clone())));
        }
        if process.budget.is_spent() {
            process.unknown("all that so many tasks need");
            break;
        }
    }
    tasks.reverse();
    tasks
}

/// `task` in each of the `usual` packages, or `package#task` in that one.
fn in_packages(monorepo: &Monorepo, task: &str, usual: &BTreeSet<usize>) -> Vec<PackageTask> {
    match task.split_once('#') {
        Some((package, task)) => monorepo.select(&[package.into()]).iter().map(|at| (*at, task.into())).collect(),
        None => usual.iter().map(|at| (*at, task.into())).collect(),
    }
}

/// The operands before `--`, and the words after it.
fn operands_and_arguments<'c>(call: &'c ProgramCall<'_>) -> (Vec<String>, &'c [String]) {
    let dashes = call.argv.iter().position(|word| word == "--").unwrap_or(call.argv.len());
    let operands = call.invocation.operands().filter(|operand| operand.word < dashes);
    (operands.map(|operand| operand.value.clone()).collect(), call.tail(dashes + 1).0)
}

pub fn turbo(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    if !matches!(call.invocation.verb[..], [] | ["run"]) {
        return apply(runner, call);
    }
    let monorepo = find_monorepo(runner, call);
    let outcome = apply(runner, call);
    let (names, arguments) = operands_and_arguments(call);
    for name in &names {
        record_task(runner.process, name.rsplit('#').next().unwrap_or_default());
    }
    if call.invocation.has("--dry-run") {
        return outcome;
    }
    let filters = filters(call, "--filter");
    let is_in_member = filters.is_empty() && monorepo.current() != Monorepo::ROOT;
    let mut chosen: BTreeSet<usize> =
        if is_in_member { order::tree([monorepo.current()]) } else { monorepo.select(&filters) };
    if chosen.is_empty() && monorepo.has_members() {
        runner.process.record(Action::Change);
    }
    if monorepo.has_members() {
        chosen.remove(&Monorepo::ROOT);
    }
    let shared = turbo_tasks(runner.process, &monorepo.root);
    let mut wanted: Vec<PackageTask> = names.iter().flat_map(|name| in_packages(&monorepo, name, &chosen)).collect();
    // The root's script takes part only where it is listed as a task.
    let is_root_task = |name: &&String| !is_in_member && shared.get(format!("//#{name}")).is_some();
    wanted.extend(names.iter().filter(is_root_task).map(|name| (Monorepo::ROOT, name.clone())));
    let needs = |process: &mut Process<'_>, package: &Package, task: &str| {
        let is_root = package.directory == monorepo.root;
        let own = if is_root { Json::Null } else { turbo_tasks(process, &package.directory) };
        let qualified = format!("{}#{task}", if is_root { "//" } else { package.name() });
        let entries = [json::at(&own, &[task]), shared.get(qualified).unwrap_or(json::at(&shared, &[task]))];
        let lists = entries.into_iter().flat_map(|entry| [json::at(entry, &["dependsOn"]), json::at(entry, &["with"])]);
        lists.flat_map(json::strings).filter(|_| !call.invocation.has("--only")).collect()
    };
    for (index, task) in with_needs(runner.process, &monorepo, wanted, needs) {
        if let Some(package) = monorepo.packages.get(index) {
            package.run_script(runner, &task, if names.contains(&task) { arguments } else { &[] });
        }
    }
    outcome
}

/// The tasks of a directory's `turbo.json`. Turborepo 1 called them the pipeline.
fn turbo_tasks(process: &mut Process<'_>, directory: &str) -> Json {
    let settings =
        ["turbo.json", "turbo.jsonc"].iter().find_map(|name| read_json(process, &path::join(directory, name)));
    let settings = settings.unwrap_or_default();
    settings.get("tasks").or(settings.get("pipeline")).cloned().unwrap_or_default()
}

/// What `nx` is asked to run.
struct NxRequest {
    targets: Vec<String>,
    /// Filters. Without any, the project that the command runs in, or else all.
    projects: Vec<String>,
    configuration: Option<String>,
}

impl NxRequest {
    fn read(call: &ProgramCall<'_>) -> Option<Self> {
        let (operands, _) = operands_and_arguments(call);
        let listed = |flag: &str| nx_list(call, flag);
        let mut configuration = call.invocation.value("--configuration").map(String::from);
        let (targets, mut projects) = match (&call.invocation.verb[..], &operands[..]) {
            (["affected"], _) => (listed("--target"), listed("--projects")),
            (["run"] | [], [first, rest @ ..])
                if call.invocation.verb == ["run"] || (rest.is_empty() && first.contains(':')) =>
            {
                match first.split_once(':') {
                    // A target's own name may hold a colon, so the last piece is tried both ways.
                    Some((project, target)) => {
                        let split = target.rsplit_once(':');
                        configuration = split.map(|(_, last)| last.to_owned()).or(configuration);
                        (
                            [Some(target), split.map(|(first, _)| first)]
                                .into_iter()
                                .flatten()
                                .map(String::from)
                                .collect(),
                            vec![project.into()],
                        )
                    }
                    None => (vec![first.clone()], listed("--projects")),
                }
            }
            ([], [target, rest @ ..]) => {
                (vec![target.clone()], rest.iter().take(1).cloned().chain(listed("--projects")).collect())
            }
            _ => return None,
        };
        projects.extend(listed("--exclude").iter().map(|name| format!("!{name}")));
        Some(Self { targets, projects, configuration })
    }
}

/// A flag's values, which commas may part, and the operands that follow them: `-t lint test`.
fn nx_list(call: &ProgramCall<'_>, flag: &str) -> Vec<String> {
    let mut items = Vec::new();
    for value in call.invocation.values(flag) {
        let further = call.invocation.operands().filter(|operand| operand.word > value.word).zip(value.word + 1..);
        let further = further.take_while(|(operand, word)| operand.word == *word).map(|(operand, _)| operand);
        items.extend([value].into_iter().chain(further).flat_map(|item| item.value.split(',')).map(String::from));
    }
    items
}

pub fn nx(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let outcome = apply(runner, call);
    let Some(request) = NxRequest::read(call) else { return outcome };
    let mut monorepo = Monorepo::find(runner.process, &[]);
    monorepo.add_projects(runner.process);
    let settings = read_json(runner.process, &path::join(&monorepo.root, "nx.json")).unwrap_or_default();
    let takes_current =
        request.projects.is_empty() && call.invocation.verb != ["affected"] && monorepo.current() != Monorepo::ROOT;
    let mut chosen = if takes_current { order::tree([monorepo.current()]) } else { monorepo.select(&request.projects) };
    let is_project = |root: &Package| !root.project.is_null() || root.manifest.get("nx").is_some();
    if request.projects.is_empty() && !takes_current && monorepo.packages.first().is_some_and(is_project) {
        chosen.insert(Monorepo::ROOT);
    }
    let plan = NxPlan { monorepo: &monorepo, settings: &settings, configuration: request.configuration.as_deref() };
    let wanted = request.targets.iter().flat_map(|target| in_packages(&monorepo, target, &chosen)).collect();
    let mut was_read = false;
    for (index, name) in
        with_needs(runner.process, &monorepo, wanted, |_, package, name| plan.target(package, name).needs())
    {
        if let Some(package) = monorepo.packages.get(index) {
            was_read |= plan.run(runner, package, &name) && request.targets.contains(&name);
        }
    }
    for target in &request.targets {
        record_task(runner.process, target);
    }
    // Plugins make up targets that no file lists.
    let has_plugins = !json::items(json::at(&settings, &["plugins"])).is_empty();
    if request.targets.is_empty() || (!was_read && (has_plugins || monorepo.has_members())) {
        runner.process.record(Action::Change);
    }
    outcome
}

struct NxPlan<'p> {
    monorepo: &'p Monorepo,
    settings: &'p Json,
    configuration: Option<&'p str>,
}

impl<'p> NxPlan<'p> {
    fn own(package: &'p Package, name: &str) -> &'p Json {
        let in_project = package.project.get("targets").and_then(|targets| targets.get(name));
        in_project.unwrap_or(json::at(&package.manifest, &["nx", "targets", name]))
    }

    fn target(&self, package: &'p Package, name: &str) -> NxTarget<'p> {
        NxTarget::new(Self::own(package, name), self.settings, name, self.configuration)
    }

    /// Says whether the project has such a target.
    fn run(&self, runner: &mut Runner<'_, '_>, package: &'p Package, name: &str) -> bool {
        let root = &self.monorepo.root;
        let project_root = path::relative_to(&package.directory, root).filter(|at| !at.is_empty()).unwrap_or(".");
        let is_listed = !Self::own(package, name).is_null();
        match self.target(package, name).executor(package.name(), project_root).filter(|_| is_listed) {
            Some(Executor::Commands { commands, directory }) => {
                let file = path::join(&package.directory, "project.json");
                let directory = if text::has_opaque(&directory) { directory } else { path::join(root, &directory) };
                runner.keeping_dirs(|runner| {
                    runner.process.move_into(&directory);
                    for code in &commands {
                        runner.new_shell(Shell::Sh, &[], |started| started.run_code(code, Some(&file)));
                    }
                });
            }
            Some(Executor::Script(script)) => package.run_script(runner, &script, &[]),
            Some(Executor::Usual) => record_task(runner.process, name),
            Some(Executor::Other) => runner.process.record(Action::Change),
            None if package.scripts_for(name).is_empty() => return false,
            None => package.run_script(runner, name, &[]),
        }
        true
    }
}
