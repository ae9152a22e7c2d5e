//! `docker compose config`, which prints a project with its env files and variables filled in.

use crate::base::path;
use crate::base::text::line::Line;
use crate::catalog::containers::COMPOSE_FILES;
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::Target;
use crate::world::secrets::document_lines;

pub fn config(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let invocation = &call.invocation;
    if invocation.has("--quiet|--services|--volumes|--images|--profiles|--networks|--hash|--variables") {
        return None;
    }
    let locate = |process: &Process<'_>, word: &str| process.target(word, Follow::Yes).path;
    let mut files: Vec<String> = invocation.values("--file").map(|file| locate(process, &file.value)).collect();
    let given = invocation.value("--project-directory").map(|directory| locate(process, directory));
    if files.is_empty() {
        let start = given.as_deref().unwrap_or(process.cwd());
        let in_directory = |directory| {
            let all = COMPOSE_FILES.iter().map(|name| path::join(directory, name));
            Some(all.filter(|file| process.exists(file)).collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        files = path::ancestors(start).find_map(in_directory)?;
    }
    let project = given.or_else(|| path::parent(files.first()?).map(String::from))?;
    let env_file = invocation.value("--env-file").map_or(path::join(&project, ".env"), |file| locate(process, file));
    let variables = settings(process, &env_file);

    let (mut printed, mut source) = (Vec::new(), None);
    for file in &files {
        let text = process.source_text(&Target::at(file)).unwrap_or_default();
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            let is_secret = !invocation.has("--no-interpolate")
                && variables_in(line).any(|name| is_secret_value(process, &variables, name));
            printed.push(Line::new(line, is_secret.then(|| line.find([':', '=']).unwrap_or(0)..line.len())));
            source = source.or(is_secret.then(|| env_file.clone()));
        }
        for listed in env_files(&text).into_iter().filter(|_| !invocation.has("--no-env-resolution")) {
            let listed = path::join(&project, listed);
            let lines = settings(process, &listed);
            source = source.or(lines.iter().any(Line::shows_secret).then_some(listed));
            printed.extend(lines.into_iter().filter(|line| !line.bytes().starts_with(b"#")));
        }
    }
    process.printed_from(&source?, printed.into())
}

fn settings(process: &mut Process<'_>, file: &str) -> Vec<Line> {
    let secrecy = process.machine.secrecy(&Target::at(file));
    let lines = secrecy.map(|secrecy| process.excerpt(file, secrecy).lines.to_vec()).unwrap_or_default();
    process.pay(lines.len());
    lines
}

/// The environment comes before the env file.
fn is_secret_value(process: &Process<'_>, settings: &[Line], name: &str) -> bool {
    let sets_it = |line: &&Line| line.bytes().strip_prefix(name.as_bytes()).is_some_and(|rest| rest.starts_with(b"="));
    match process.machine.host.var(name) {
        Some(value) => document_lines(process.machine, &format!("{name}={value}")).iter().any(Line::shows_secret),
        None => settings.iter().filter(sets_it).any(Line::shows_secret),
    }
}

/// Those that a line refers to, as `$NAME` or `${NAME}`, or passes on by naming it alone.
fn variables_in(line: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let referred = line.split("$$").flat_map(|part| part.split('$').skip(1));
    let referred = referred.filter_map(move |after| after.trim_start_matches('{').split(|it| !is_in_name(it)).next());
    let alone = line.trim().trim_start_matches("- ").trim_end_matches(':');
    let is_passed_on = alone.chars().all(|character| is_in_name(character) && !character.is_ascii_lowercase());
    referred.chain(is_passed_on.then_some(alone)).filter(|name| !name.is_empty())
}

/// The paths under each `env_file`, in any of its forms.
fn env_files(text: &str) -> Vec<&str> {
    let (mut files, mut is_in_list) = (Vec::new(), false);
    for line in text.lines().map(|line| line.split(" #").next().unwrap_or(line).trim()) {
        let listed = match line.strip_prefix("env_file:") {
            Some(rest) => rest,
            None if is_in_list && (line.starts_with("- ") || line.starts_with("path:")) => {
                line.trim_start_matches("- ")
            }
            None => {
                is_in_list &= line.is_empty() || ["#", "required:", "format:"].iter().any(|it| line.starts_with(it));
                continue;
            }
        };
        is_in_list = true;
        let paths = listed.trim_start_matches("path:").split(',').map(|it| it.trim_matches([' ', '[', ']', '"', '\'']));
        files.extend(paths.filter(|file| !file.is_empty()));
    }
    files
}
