//! A variable as a program would find it: in its environment, or in an env file that it or a wrapper loads.

use super::files;
use crate::base::path;
use crate::base::text::Hole;
use crate::catalog::destinations::ENV_LOADERS;
use crate::eval::process::{Export, Process};

/// The values that a variable may have. An empty one counts as not set.
#[derive(Default)]
pub struct Possible {
    pub values: Vec<String>,
    /// It is surely one of them.
    pub is_set: bool,
}

/// `env_files` are those that the program itself reads.
pub fn look_up(process: &mut Process<'_>, name: &str, env_files: &[&str]) -> Possible {
    let mut found = in_environment(process, name);
    // Loaders differ on whether they replace what is set already.
    let loaded = loaded_files(process);
    let from_loader: Vec<String> = loaded.iter().flat_map(|file| in_env_file(process, file, name)).collect();
    found.is_set |= !from_loader.is_empty();
    found.values.extend(from_loader);
    for file in env_files.iter().filter(|_| !found.is_set).collect::<Vec<_>>() {
        let values = in_env_file(process, file, name);
        found.is_set |= !values.is_empty();
        found.values.extend(values);
    }
    found
}

pub fn in_environment(process: &Process<'_>, name: &str) -> Possible {
    let Some(values) = process.lookup(name).filter(|_| !name.is_empty()) else { return Possible::default() };
    let readings = values.iter().flat_map(|value| process.readings(value.first().map_or("", String::as_str)));
    let (values, empty): (Vec<String>, Vec<String>) = readings.partition(|value| !value.is_empty());
    // An env file's `export` is not kept, so a variable that is not exported may or may not reach the program.
    let is_exported = process.visible(name).is_none_or(|binding| binding.export == Export::Yes);
    Possible { is_set: empty.is_empty() && (is_exported || process.machine.host.var(name).is_some()), values }
}

/// The env files that the current command's wrappers load: `dotenv -e .env.prod -- …`, `uv run --env-file .env …`.
fn loaded_files(process: &Process<'_>) -> Vec<String> {
    let Some(command) = process.recorder.command() else { return Vec::new() };
    let wrappers = command.argv.get(..command.starts.last().copied().unwrap_or(0)).unwrap_or_default();
    let is_env_file = |file: &&str| path::name(file).starts_with(".env") || file.ends_with(".env");
    let named = wrappers.iter().filter_map(|word| word.rsplit('=').next()).filter(is_env_file);
    let mut files: Vec<String> = named.take(8).map(String::from).collect();
    if files.is_empty() && wrappers.iter().any(|word| ENV_LOADERS.contains(&path::name(word))) {
        files.push(".env".into());
    }
    files
}

fn in_env_file(process: &mut Process<'_>, file: &str, name: &str) -> Vec<String> {
    let lines = files::look_up(process, file, name, |text| {
        let settings = text.lines().filter_map(|line| line.trim().trim_start_matches("export ").split_once('='));
        settings
            .filter(|(key, _)| key.trim() == name)
            .map(|(_, value)| value.to_owned())
            .next_back()
            .into_iter()
            .collect()
    });
    let value =
        |written: &String| if Hole::Unknown.is_in(written) { written.clone() } else { process.setting(name, written) };
    lines.iter().map(value).filter(|value| !value.is_empty()).collect()
}
