//! Which secrets get through a filter.
//!
//! Where their lines can be seen, the filter is tried on them. Otherwise it must be harmless whatever they hold.

use crate::base::text::Hole;
use crate::base::text::line::Line;
use crate::catalog::table::Role;
use crate::catalog::variables;
use crate::eval::process::{Excerpt, Origin, Process, Trust, taints};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::lines::{Filter, Grep};
use crate::facts::effects::Secret;
use crate::world::machine::Machine;
use crate::world::secrets::environment_lines;

const STEPS_TO_COMPILE: usize = 64;

/// Whether a search prints each file's name before its lines.
pub fn names_files(call: &ProgramCall<'_>) -> bool {
    let has_several = call.with_role(Role::Read).nth(1).is_some() || call.first(Role::ReadTree).is_some();
    (has_several || call.invocation.has("-H")) && !call.invocation.has("--no-filename")
}

/// What stands for a filter's output: unknown text, and a line for each secret that gets through.
pub fn sift(process: &mut Process<'_>, filter: &Filter, names_files: bool, content: &str) -> String {
    let mut printed = String::new();
    for line in content.lines() {
        let is_alone = line.trim_end_matches(Hole::Perhaps.char()).chars().count() == 1;
        for hole in taints(line).chars() {
            let left = match excerpt_of(process, hole) {
                // Among other text, its lines no longer start and end where they did.
                Some(excerpt) if !is_alone => through(process, filter, names_files, unseen(excerpt.secret)),
                Some(excerpt) => through(process, filter, names_files, excerpt),
                None => Some(hole.into()),
            };
            printed.extend(left.map(|left| left + "\n"));
        }
    }
    if printed.is_empty() { format!("{}\n", Hole::Unknown.char()) } else { printed }
}

fn excerpt_of(process: &Process<'_>, hole: char) -> Option<Excerpt> {
    match process.holes.origin(hole)? {
        Origin::Excerpt(excerpt) => Some(excerpt),
        Origin::Secret(Secret::Environment) => {
            Some(Excerpt { lines: environment_lines(process.machine).into(), ..unseen(Secret::Environment) })
        }
        Origin::Secret(secret @ (Secret::File(_) | Secret::Held(_) | Secret::Printed(_))) => Some(unseen(secret)),
        _ => None,
    }
}

fn unseen(secret: Secret) -> Excerpt {
    Excerpt { secret, name: String::new(), lines: Vec::new().into(), trust: Trust::Partial }
}

/// The hole for what is left of a secret, if anything is.
fn through(process: &mut Process<'_>, filter: &Filter, names_files: bool, excerpt: Excerpt) -> Option<String> {
    let (machine, trust) = (process.machine, excerpt.trust);
    let whole = |process: &Process<'_>| Some(process.holes.secret(excerpt.secret.clone()));
    if !process.lookout.afford(STEPS_TO_COMPILE) || !process.lookout.afford_lines(&excerpt.lines) {
        return whole(process);
    }
    let lines = match filter {
        Filter::Grep(grep) if trust == Trust::Incidental && grep.has_unset() => {
            grep.with_unset_empty().run(&excerpt.lines)
        }
        _ => filter.run(machine, &excerpt.lines),
    };
    let Some(mut lines) = lines else {
        let was_met_by_chance = trust == Trust::Incidental || matches!(excerpt.secret, Secret::Unsought(_));
        return if was_met_by_chance && matches!(filter, Filter::Grep(_)) { None } else { whole(process) };
    };
    let is_trusted = match trust {
        Trust::Incidental | Trust::Whole => true,
        Trust::UnlessAimed => !lines.is_empty() || !is_aimed(machine, filter),
        Trust::UnlessEmpty => !lines.is_empty() || is_always_harmless(machine, filter),
        Trust::Partial => is_always_harmless(machine, filter),
    };
    if names_files && !excerpt.name.is_empty() {
        lines = lines.into_iter().map(|line| Line::join(&[Line::plain(&excerpt.name), line], ":")).collect();
    }
    let trust = if is_trusted { Trust::Whole } else { Trust::Partial };
    let left = Excerpt { secret: excerpt.secret, name: String::new(), lines: lines.into(), trust };
    (!is_trusted || left.shows_secret()).then(|| process.holes.excerpt(left))
}

/// Two settings of which nothing is known.
fn any_settings() -> [Line; 2] {
    ["QJZ_XKV=vkx=zjq", "ZQ_XJ=xj 7 zq"].map(|line| Line::new(line, line.find('=').map(|sign| sign + 1..line.len())))
}

/// Whether it asks for a secret by name, or for everything.
fn is_aimed(machine: &Machine<'_>, filter: &Filter) -> bool {
    let is_telling = |word: &str| {
        let ends_so = |ending: &&str| word.trim_end_matches('S').ends_with(ending) && ending.len() > 4;
        let lists = [variables::SECRET_WORDS, variables::DOUBTFUL_WORDS, &["DATABASE"]];
        lists.iter().any(|list| list.contains(&word) || list.iter().any(ends_so))
    };
    let written = filter.written().join(" ").to_ascii_uppercase();
    written.split(|character: char| !character.is_ascii_alphabetic()).any(is_telling)
        || filter.run(machine, &any_settings()).is_none_or(|lines| lines.iter().any(Line::shows_secret))
}

/// Whether it shows no secret in any `NAME=value` lines: it keeps only the names, or picks only plain settings.
fn is_always_harmless(machine: &Machine<'_>, filter: &Filter) -> bool {
    match filter {
        Filter::Grep(grep) if grep.is_inverted || grep.has_context() || grep.patterns.written.is_empty() => false,
        Filter::Grep(Grep { patterns, only_matches, .. }) => patterns.written.iter().all(|pattern| {
            *only_matches && matches_only_names(pattern)
                || pattern.split('|').all(|name| is_plain_setting(machine, name))
        }),
        _ => {
            let settings = any_settings();
            let keeps_each = |lines: &Vec<Line>| lines.len() == settings.len();
            filter.run(machine, &settings).filter(keeps_each).is_some_and(|lines| !lines.iter().any(Line::shows_secret))
        }
    }
}

/// A pattern that can match no further than a name and its `=`.
fn matches_only_names(pattern: &str) -> bool {
    let name = pattern.trim_end_matches('=').replace("[^=]", "").replace("[^#=]", "").replace("\\w", "");
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "^_[]-*+()|".contains(c)) && !name.contains("[^");
    is_plain && (pattern.starts_with('^') || pattern.ends_with('='))
}

/// Whether a part of a pattern names only what holds no secret: `^PATH=`, `NEXT_PUBLIC`.
fn is_plain_setting(machine: &Machine<'_>, pattern: &str) -> bool {
    let pattern = pattern.to_ascii_uppercase();
    let name = pattern.trim_end_matches(".*").trim_matches(|character| "^$=\\()_".contains(character));
    let is_known = name.rsplit('_').next().is_some_and(|last| variables::PLAIN_WORDS.contains(&last));
    (is_known || machine.is_public_variable(&format!("{name}_")))
        && !machine.is_secret_variable(name)
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}
