//! Programs whose output is a path that can be worked out.

use crate::base::path;
use crate::base::text::{self, Hole};
use crate::eval::process::{Follow, Made, Outcome, Process, perhaps, unknown_from};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply_printing;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{Action, Writing};
use crate::world::secrets::Walk;

/// `pwd`, `dirname`, `basename`, `realpath` and `readlink`.
pub fn path(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let invocation = &call.invocation;
    let mut operands: Vec<&str> = invocation.operands().map(|operand| operand.value.as_str()).collect();
    let mut suffix = invocation.value("--suffix");
    if invocation.name == "basename" && !invocation.has("-a|-s") && operands.len() == 2 {
        suffix = operands.pop();
    }
    let work_out = |word: &str| match invocation.name {
        "pwd" if !invocation.has("-P") => runner.process.cwd().to_owned(),
        "dirname" => directory_of(word),
        "basename" => name_of(word, suffix.unwrap_or_default()),
        "readlink" if !invocation.has("-f|-e|-m") => unknown_from(word),
        _ if invocation.has("--relative-to|--relative-base") => unknown_from(word),
        _ if invocation.has("--no-symlinks") => runner.process.target(word, Follow::No).named,
        _ => runner.process.target(word, Follow::Yes).path,
    };
    let printed = operands.iter().map(|word| work_out(word) + "\n").collect();
    apply_printing(runner, call, Some(printed));
    runner.process.status(matches!(call.invocation.name, "pwd" | "dirname" | "basename").then_some(true))
}

fn directory_of(word: &str) -> String {
    match word.trim_end_matches('/').rsplit_once('/') {
        _ if text::has_opaque(path::name(word)) => unknown_from(word),
        None if word.starts_with('/') => "/".into(),
        None => ".".into(),
        Some((directory, _)) if directory.trim_end_matches('/').is_empty() => "/".into(),
        Some((directory, _)) => directory.trim_end_matches('/').into(),
    }
}

fn name_of(word: &str, suffix: &str) -> String {
    match path::name(word.trim_end_matches('/')) {
        "" => word.chars().take(1).collect(),
        name if Hole::Secret.is_in(name) => unknown_from(name),
        name if text::has_opaque(name) => Hole::Name.char().into(),
        name => name.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(name).into(),
    }
}

pub fn mktemp(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let invocation = &call.invocation;
    let template = invocation.operands().next().map(|template| template.value.as_str());
    let in_temp = template.is_none() || invocation.has("-t|-p|--tmpdir");
    let temp = || runner.process.lookup("TMPDIR").map_or_else(|| "/tmp".into(), |_| runner.process.variable("TMPDIR"));
    let directory = invocation.value("-p|--tmpdir").map(String::from).or_else(|| in_temp.then(temp));
    let template = template.unwrap_or("tmp.XXX");
    let (stem, ending) = template.rsplit_once("XXX").unwrap_or((template, ""));
    // Each call makes another name, which a label tells apart.
    let random = runner.process.holes.labelled(Hole::Fresh, &format!("mktemp {}", runner.process.recorder.index()));
    let name =
        format!("{}{random}{ending}{}", stem.trim_end_matches('X'), invocation.value("--suffix").unwrap_or_default());
    let made =
        directory.map_or_else(|| name.clone(), |directory| format!("{}/{name}", directory.trim_end_matches('/')));
    if !invocation.has("-u|--help|--version") {
        let target = runner.process.target(&made, Follow::No);
        runner.process.disk.put(
            &target.path,
            if invocation.has("-d") { Made::Entry } else { Made::File(String::new()) },
            true,
        );
        runner.process.record(Action::Write(target, Writing::Create));
    }
    apply_printing(runner, call, Some(made + "\n"));
    runner.process.succeeds()
}

pub fn which(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let names: Vec<String> = call.operands().into_iter().map(|name| name.value).collect();
    Some(program_paths(process, &names))
}

pub fn ls(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Option<String> {
    let invocation = &call.invocation;
    let is_plain = process.streams.is_captured() && !invocation.has("-l|-R|-s|-i|-g|-o|-n|-m");
    let listed = |word: &str| {
        let is_entry = invocation.has("-d")
            || text::has_wildcard(word)
            || !process.is_directory(&process.target(word, Follow::Yes).path);
        if is_entry { perhaps(&format!("{word}\n")) } else { format!("{}\n", Hole::Star.char()) }
    };
    let printed = is_plain.then(|| invocation.operands().map(|operand| listed(&operand.value)).collect())?;
    let lists_here = invocation.operands().all(|operand| operand.value == ".") && invocation.has("-a|-A");
    if let Some(listing) = process.listing_under("", Walk { depth: 1, ..Walk::EVERYTHING }).filter(|_| lists_here) {
        process.note_listing(&Hole::Star.char().to_string(), listing);
    }
    Some(printed)
}

/// Where the search path leads for each program, a line each. One that we do not find may be there all the same.
pub fn program_paths(process: &Process<'_>, names: &[String]) -> String {
    let search = if process.streams.is_captured() { process.variable("PATH") } else { String::new() };
    let find = |name: &String| {
        let mut candidates = search
            .split(':')
            .take(64)
            .filter(|directory| path::is_absolute(directory))
            .map(|directory| path::join(directory, name));
        candidates.find(|file| process.exists(file)).unwrap_or_else(|| path::join("/usr/bin", name))
    };
    names.iter().take(8).map(|name| perhaps(&find(name)) + "\n").collect()
}
