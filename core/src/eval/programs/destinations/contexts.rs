//! The kube context, cloud profile, workspace or the like that a program would use.

use super::words::GivenWords;
use super::{files, variables};
use crate::base::text::Hole;
use crate::catalog::destinations::{POINTERS, Pointer};
use crate::catalog::table::Role;
use crate::eval::process::{Process, Switched};
use crate::facts::destinations::{Destination, DestinationKind};

/// Notes the context, and gives the names that it may have. `previous` is what the pointer before this one gave.
pub fn note(process: &mut Process<'_>, pointer: &Pointer, words: &GivenWords<'_>, previous: &[String]) -> Vec<String> {
    let found = find(process, pointer, words, previous);
    for destination in &found {
        point_at(process, destination.clone());
    }
    found.into_iter().map(|destination| destination.name).collect()
}

/// Where the command switches to a context, notes that it points there, and not at the one that it leaves.
pub fn switch(process: &mut Process<'_>, words: &GivenWords<'_>) -> bool {
    let program = words.invocation.prefix.first().map_or("", |name| name.strip_suffix(".exe").unwrap_or(name));
    let is_own = |spelling: &&&str| spelling.bytes().next() == program.bytes().next() && spelling.starts_with(program);
    for pointer in POINTERS {
        for switch in pointer.switches {
            let mut spellings = switch.words.iter().filter(is_own);
            let Some(operands) = spellings.find_map(|spelling| words.after(spelling)) else { continue };
            // After a flag that the entry lacks, its value cannot be told from the name.
            let count = if words.invocation.unlisted.is_some() { usize::MAX } else { 1 };
            let given = match words.value(switch.flags) {
                Some(value) => vec![value],
                None => operands.into_iter().take(count).collect(),
            };
            let last_used = || vec![process.holes.labelled(Hole::Unknown, "that was used before")];
            let names: Vec<String> =
                given.iter().flat_map(|&name| if name == "-" { last_used() } else { process.readings(name) }).collect();
            for name in &names {
                point_at(process, Destination::new(pointer.kind, name));
            }
            if !switch.is_passing && !names.is_empty() {
                let (place, command) = (place_of_choice(process, pointer, words), process.recorder.index());
                process.choices.switch(pointer.kind, place, Switched { command, names });
            }
            // `gcloud container clusters get-credentials` also uses a project.
            return POINTERS
                .iter()
                .any(|own| own.kind == pointer.kind && own.programs.contains(&words.invocation.name));
        }
    }
    false
}

pub fn point_at_each(process: &mut Process<'_>, kind: DestinationKind, word: &str) {
    for name in process.readings(word) {
        point_at(process, Destination::new(kind, &name));
    }
}

/// EKS and GKE put the cluster's own name last: `arn:aws:eks:…:cluster/NAME`, `gke_PROJECT_ZONE_NAME`.
fn point_at(process: &mut Process<'_>, destination: Destination) {
    let cluster = match &destination.name {
        _ if destination.kind != DestinationKind::KubeContext => None,
        name if name.starts_with("arn:") => name.rsplit('/').next(),
        name if name.starts_with("gke_") => name.rsplit('_').next(),
        _ => None,
    };
    let short = cluster.map(|name| Destination::implied(destination.kind, name));
    for destination in [destination].into_iter().chain(short) {
        process.point_at(destination);
    }
}

fn find(process: &mut Process<'_>, pointer: &Pointer, words: &GivenWords<'_>, previous: &[String]) -> Vec<Destination> {
    let named = |names: &[String]| names.iter().map(|name| Destination::new(pointer.kind, name)).collect::<Vec<_>>();
    if let Some(value) = words.value(pointer.flags).filter(|value| !value.is_empty()) {
        return named(&process.readings(value));
    }
    let mut found = Vec::new();
    for name in pointer.variables {
        let possible = variables::look_up(process, name, pointer.env_files);
        found.extend(named(&possible.values));
        if possible.is_set {
            return found;
        }
    }
    let is_given = |name: &&str| !words.values(name).is_empty() || variables::in_environment(process, name).is_set;
    if pointer.displaced_by.iter().any(is_given) {
        return found;
    }
    let (switches, is_incomplete) = process.choices.switches(pointer.kind, place_of_choice(process, pointer, words));
    for switched in switches {
        found.extend(named(&switched.names));
        if process.recorder.has_surely_run(switched.command) {
            return found;
        }
    }
    if is_incomplete {
        found.push(Destination::new(pointer.kind, &Hole::Unknown.char().to_string()));
    }
    for files in settings_files(process, pointer, words, previous) {
        let mut chosen =
            files.iter().map(|file| files::look_up(process, file, pointer.key, |text| files::chosen(pointer, text)));
        let names = chosen.find(|names| !names.is_empty()).unwrap_or_default();
        match names.split_first() {
            Some((name, others)) if name != pointer.default => {
                found.push(Destination::new(pointer.kind, name));
                found.extend(others.iter().map(|other| Destination::implied(pointer.kind, other)));
            }
            _ if pointer.default.is_empty() => {}
            _ => found.push(Destination::implied(pointer.kind, pointer.default)),
        }
    }
    found
}

/// What a switch holds for: the working directory, or the kubeconfig in use.
fn place_of_choice(process: &Process<'_>, pointer: &Pointer, words: &GivenWords<'_>) -> String {
    if pointer.is_per_directory {
        return working_directory(process, words);
    }
    let by_variable = || variables::in_environment(process, pointer.file_variable).values.concat();
    words.value(&[pointer.file_flag]).map_or_else(by_variable, String::from)
}

fn working_directory(process: &Process<'_>, words: &GivenWords<'_>) -> String {
    let moved = words.invocation.arguments.iter().rfind(|argument| argument.role == Role::Chdir);
    process.absolute(moved.map_or(".", |directory| &directory.value))
}

/// Each list of files that may be in use. In one list, the first file that makes a choice counts.
fn settings_files(
    process: &Process<'_>,
    pointer: &Pointer,
    words: &GivenWords<'_>,
    previous: &[String],
) -> Vec<Vec<String>> {
    if pointer.file.is_empty() {
        return vec![Vec::new()];
    }
    if let Some(file) = words.value(&[pointer.file_flag]) {
        return vec![process.readings(file)];
    }
    let is_windows = process.machine.location.is_windows();
    let listed = variables::in_environment(process, pointer.file_variable);
    let split = |list: &String| {
        list.split(if is_windows { ';' } else { ':' }).filter(|it| !it.is_empty()).map(String::from).collect()
    };
    let mut lists: Vec<Vec<String>> = listed.values.iter().map(split).collect();
    if listed.is_set {
        return lists;
    }
    let moved = variables::in_environment(process, pointer.directory_variable);
    let mut directories = moved.values;
    if !moved.is_set {
        let base = if pointer.is_per_directory { working_directory(process, words) } else { process.real_home() };
        let is_moved_on_windows = is_windows && !pointer.windows_directory.is_empty();
        directories.push(format!(
            "{base}/{}",
            if is_moved_on_windows { pointer.windows_directory } else { pointer.directory }
        ));
    }
    for directory in &directories {
        match pointer.file.strip_suffix('*') {
            Some(start) => lists.extend(previous.iter().map(|name| vec![format!("{directory}/{start}{name}")])),
            None => lists.push(vec![format!("{directory}/{}", pointer.file)]),
        }
    }
    lists
}
