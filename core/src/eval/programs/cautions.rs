//! Notes what is not known to be harmless in a program's place and words, beyond what its roles say.

use super::packages::Package;
use crate::base::path;
use crate::base::text::{self, pattern, scan};
use crate::catalog::approval::{
    CONFIDING, HARMLESS_GIT_SETTINGS, IDLE_PROGRAMS, LOCAL_FIRST_RUNNERS, STEERING_FLAGS, TAKES_VARIABLES, for_program,
    is_listed,
};
use crate::catalog::table::{DeclaredEffect, Invocation, Role};
use crate::eval::process::{Export, Follow, Process, is_name, scalar};
use crate::facts::cautions::Concern;
use crate::world::machine::{self, Zone};

/// For a file outside the system's directories that is judged by the entry of its name.
pub fn weigh_place(process: &mut Process<'_>, word: &str, is_projects_kind: bool) {
    let target = process.target(word, Follow::No);
    let search_path = process.machine.host.var("PATH").unwrap_or_default();
    let is_on_path = search_path.split(':').any(|directory| path::parent(&target.named) == Some(directory));
    if is_projects_kind && process.machine.zone(&target) == Zone::Workspace {
        process.caution(Concern::OwnProgram(target.named));
    } else if !is_on_path {
        process.caution(Concern::Namesake(target.named));
    }
}

pub fn weigh_words(process: &mut Process<'_>, argv: &[String], call: &Invocation<'_>) {
    let flags = for_program(STEERING_FLAGS, call.name).unwrap_or_default();
    if let Some(flag) = scan::pieces(flags, b'|').find(|flag| call.has(flag)) {
        process.caution(Concern::Steering(flag.into()));
    }
    if is_confiding(call) {
        process.caution(Concern::Confiding(call.prefix.join(" ")));
    }
    if call.name == "git" {
        weigh_git_settings(process, argv, call);
    }
    let takes_variables = scan::is_one_of(call.name, TAKES_VARIABLES);
    if takes_variables {
        for (name, value) in call.operands().filter_map(|operand| operand.value.split_once('=')) {
            let name = name.trim_end_matches([':', '+', '?']);
            process.weigh_variable(if is_name(name) { name } else { "a variable" }, &[scalar(value)], Export::Yes);
        }
    }
    let has_role = |role| call.arguments.iter().any(|argument| argument.role == role);
    if takes_variables || has_role(Role::Task) || call.effects.contains(&DeclaredEffect::Build) {
        weigh_build_inputs(process, call);
    }
    for package in call.arguments.iter().filter(|argument| argument.role == Role::PackageCommand) {
        if !is_own_package(process, call, &package.value) {
            process.caution(Concern::Fetched(package.value.clone()));
        }
    }
}

fn is_confiding(call: &Invocation<'_>) -> bool {
    let Some(starts) = for_program(CONFIDING, call.name) else { return false };
    let operands = call.operands().map(|operand| &operand.value);
    let words: String =
        call.prefix.iter().skip(1).chain(operands).take(8).flat_map(|word| [word.as_str(), " "]).collect();
    starts.iter().any(|start| *start == "*" || pattern::matches(&pattern::from_glob(&format!("{start} *")), &words))
}

fn weigh_git_settings(process: &mut Process<'_>, argv: &[String], call: &Invocation<'_>) {
    // Several verbs have a `-c` of their own.
    let verb = call.prefix.get(1).and_then(|verb| argv.iter().position(|word| word == verb)).unwrap_or(usize::MAX);
    for given in call.values("-c").filter(|given| given.word < verb) {
        let (key, value) = given.value.split_once('=').unwrap_or((&given.value, ""));
        let key = key.to_ascii_lowercase();
        let is_pager = key == "core.pager" || key.starts_with("pager.");
        let is_off = is_pager && (matches!(value, "" | "false") || IDLE_PROGRAMS.contains(&value));
        if !is_off && !is_listed(HARMLESS_GIT_SETTINGS, &key) {
            process.caution(Concern::Steering(format!("-c {key}")));
        }
    }
}

/// A build runs its tests, plugins, settings and compilers, so none of its words may name a path that is not the project's.
fn weigh_build_inputs(process: &mut Process<'_>, call: &Invocation<'_>) {
    let inputs = call.arguments.iter().filter(|argument| matches!(argument.role, Role::Text | Role::Load | Role::Task));
    let mut pieces = inputs.flat_map(|argument| argument.value.split(['=', ',', ' ', '"', '\'']));
    let is_foreign = |piece: &&str| {
        if !path::is_absolute(piece) && !piece.split('/').any(|name| name == "..") {
            return false;
        }
        let target = process.target(piece, Follow::Yes);
        let is_near = matches!(process.machine.zone(&target), Zone::Workspace | Zone::HarmlessDevice);
        !is_near && !machine::is_system_program(&target.named)
    };
    if let Some(piece) = pieces.find(is_foreign) {
        process.caution(Concern::Steering(piece.into()));
    }
}

/// Whether a runner would take the package from the project, and fetch nothing.
fn is_own_package(process: &mut Process<'_>, call: &Invocation<'_>, package: &str) -> bool {
    let runner = call.prefix.first().map_or("", |runner| runner.trim_end_matches(".cmd"));
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_./".contains(character);
    let name = package.strip_prefix('@').unwrap_or(package);
    let is_name = text::is_known(name) && name.chars().all(is_plain) && !name.contains("..");
    let is_path = name.contains('/') && !package.starts_with('@');
    if !LOCAL_FIRST_RUNNERS.contains(&runner) || !is_name || is_path || call.has("--package|--prefix|--ignore-existing")
    {
        return false;
    }
    if call.has("--no|--no-install") {
        return true;
    }
    let installed =
        if name == package { format!("node_modules/.bin/{name}") } else { format!("node_modules/{package}") };
    let start = process.target(".", Follow::Yes).path;
    let mut directories = path::ancestors(&start).take_while(|directory| process.machine.root_of(directory).is_some());
    directories.any(|directory| process.exists(&path::join(directory, &installed)))
        || Package::nearest(process).is_some_and(|own| own.dependencies().any(|dependency| dependency == package))
}
