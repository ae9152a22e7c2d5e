//! What a filter leaves of a list of paths.

use crate::base::text::Hole;
use crate::eval::process::{Follow, Process, perhaps};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::lines::Grep;

pub fn narrow(process: &mut Process<'_>, call: &ProgramCall<'_>, content: &str) -> Option<String> {
    let invocation = &call.invocation;
    let grep = Grep::of(invocation).filter(|_| matches!(invocation.name, "grep" | "rg"));
    if invocation.name == "tr" {
        let only_joins = invocation.operands().all(|set| matches!(set.value.as_str(), "\\n" | "\\0" | "\n" | " "));
        return only_joins.then(|| content.into());
    }
    if grep.is_none() && !matches!(invocation.name, "head" | "tail") {
        return None;
    }
    let mut printed = String::new();
    for line in content.lines() {
        let left = narrowed(process, line, grep.as_ref()).unwrap_or_else(|| format!("{line}\n"));
        let listing = process.listings.get(&process.target(line, Follow::Yes).path).cloned();
        if let Some((listing, grep)) = listing.zip(grep.clone()) {
            let listing = listing.named(move |_, printed| grep.picks(printed.as_bytes()) != Some(false));
            left.lines().for_each(|word| process.note_listing(word, listing.clone()));
        }
        printed += &left;
    }
    Some(perhaps(&printed))
}

fn narrowed(process: &Process<'_>, line: &str, grep: Option<&Grep>) -> Option<String> {
    // Leaving some out still leaves nearly everything.
    if grep.is_some_and(|grep| grep.is_inverted) {
        return None;
    }
    let directory = line.trim_end_matches(Hole::Perhaps.char()).strip_suffix(Hole::Star.char());
    match directory.filter(|directory| directory.is_empty() || directory.ends_with('/')) {
        Some(directory) => Some(format!("{directory}{}\n", Hole::Name.char())),
        None => {
            let wanted = grep.filter(|grep| !grep.patterns.ignores_case).map(|grep| grep.patterns.written.iter());
            of_git_list(process, line, &wanted.into_iter().flatten().map(String::as_str).collect::<Vec<_>>())
        }
    }
}

/// What a search for `wanted` leaves of a line that stands for all of a list of files.
fn of_git_list(process: &Process<'_>, line: &str, wanted: &[&str]) -> Option<String> {
    let (any_depth, any_name) = (Hole::AnyDepth.char(), Hole::Name.char());
    let listed = process.holes.listed_file();
    let directory = line.trim_end_matches(Hole::Perhaps.char()).strip_suffix(&format!("{any_depth}/{listed}"))?;
    let [wanted] = wanted else { return None };
    let literal = wanted.trim_start_matches('^').trim_end_matches('$').replace("\\.", ".");
    if !literal.chars().all(|character| character.is_alphanumeric() || "._-/".contains(character)) {
        return None;
    }
    let start = if wanted.starts_with('^') { String::new() } else { format!("{directory}{any_depth}/{any_name}") };
    Some(match (wanted.ends_with('$'), literal.ends_with('/')) {
        (true, _) => format!("{start}{literal}\n"),
        (_, true) => format!("{start}{literal}{any_depth}/{listed}\n"),
        _ => format!("{start}{literal}{any_name}\n"),
    })
}
