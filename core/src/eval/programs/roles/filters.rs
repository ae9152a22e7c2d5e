//! What the common text filters leave of a secret, or of a list of paths.

use crate::base::text::{self, Hole, pattern};
use crate::catalog::table::{Output, Role};
use crate::catalog::variables::PLAIN_WORDS;
use crate::eval::process::{Follow, Process, perhaps};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::Secret;
use crate::world::machine::is_secret_variable;

/// What a filter prints, where that is less than its entry says.
pub fn output(process: &Process<'_>, call: &ProgramCall<'_>, content: &str) -> Option<String> {
    if matches!(call.invocation.output, Output::Summary | Output::Paths) {
        return None;
    }
    if text::is_known(content) {
        return wrapped_lines(call, content);
    }
    let invocation = &call.invocation;
    let searches = matches!(invocation.name, "grep" | "egrep" | "fgrep" | "rg");
    if Hole::Secret.is_in(content) {
        let secrets = process.holes.secrets_in(content);
        let has_names = secrets.iter().all(|secret| matches!(secret, Secret::Environment | Secret::File(_)));
        let is_harmless = has_names && (keeps_only_names(call) || (searches && picks_plain_variables(call)));
        return is_harmless.then(|| format!("{}\n", Hole::Unknown.char()));
    }
    if !text::has_wildcard(content) {
        return None;
    }
    match invocation.name {
        "tr" if invocation.operands().all(|set| matches!(set.value.as_str(), "\\n" | "\\0" | "\n" | " ")) => {
            Some(content.into())
        }
        // Leaving some out still leaves nearly everything.
        _ if searches && invocation.has("-v") => Some(perhaps(content)),
        _ if searches || matches!(invocation.name, "head" | "tail") => {
            let narrow = |line: &str| {
                let directory = line.trim_end_matches(Hole::Perhaps.char()).strip_suffix(Hole::Star.char());
                match directory.filter(|directory| directory.is_empty() || directory.ends_with('/')) {
                    Some(directory) => format!("{directory}{}\n", Hole::Name.char()),
                    None => {
                        let wanted = if searches && !invocation.has("-i") { patterns(call) } else { Vec::new() };
                        narrowed(process, line, &wanted).unwrap_or_else(|| format!("{line}\n"))
                    }
                }
            };
            Some(perhaps(&content.lines().map(narrow).collect::<String>()))
        }
        _ => None,
    }
}

/// What `sed 's/^/rm /'` and its like make of a few known lines, which may be about to be run.
fn wrapped_lines(call: &ProgramCall<'_>, content: &str) -> Option<String> {
    let [_, script] = call.argv else { return None };
    if call.invocation.name != "sed" || content.len() > 1024 || script.len() > 256 || script.contains(['\\', '\n']) {
        return None;
    }
    let rest = script.strip_prefix('s')?;
    let (before, after) = match *rest.split(rest.chars().next()?).collect::<Vec<_>>() {
        ["", "^", added, ""] if !added.contains('&') => (added, ""),
        ["", "$", added, ""] if !added.contains('&') => ("", added),
        ["", ".*" | "^.*$", around, ""] => around.split_once('&').filter(|(_, after)| !after.contains('&'))?,
        _ => return None,
    };
    Some(content.split_terminator('\n').map(|line| format!("{before}{line}{after}\n")).collect())
}

/// Some of the files that a search was given, or that lie under its directories.
pub fn paths_found(process: &Process<'_>, call: &ProgramCall<'_>) -> String {
    let searched = call.invocation.operands().filter(|operand| operand.role != Role::Text);
    let found = |root: &str| match process.target(root, Follow::Yes).path {
        at if process.exists(&at) && !process.is_directory(&at) => format!("{root}\n"),
        _ => format!("{}/{}/{}\n", root.trim_end_matches('/'), Hole::AnyDepth.char(), Hole::Name.char()),
    };
    perhaps(&searched.map(|root| found(&root.value)).collect::<String>())
}

/// A recursive search that does not skip hidden or ignored files prints the lines of a `.env` that it matches.
pub fn secrets_found(process: &mut Process<'_>, call: &ProgramCall<'_>, directory: &str) -> Option<String> {
    let invocation = &call.invocation;
    if !matches!(invocation.name, "grep" | "rg") || !text::is_known(directory) {
        return None;
    }
    let lower = |text: &str| if invocation.has("-i") { text.to_lowercase() } else { text.into() };
    let is_found = |line: &str| {
        let mut wanted = patterns(call).into_iter().flat_map(|pattern| pattern.split('|'));
        wanted.any(|word| {
            word == "."
                || (!word.is_empty()
                    && lower(line).contains(&lower(word.trim_end_matches('\\').trim_start_matches('^'))))
        })
    };
    [".env", ".env.local"].iter().find_map(|name| {
        if !searches_ignored_file(call, name) {
            return None;
        }
        let file = process.target(&format!("{directory}/{name}"), Follow::Yes);
        let content = process.exists(&file.path).then(|| process.source_text(&file).ok()).flatten()?;
        let mut settings = content.lines().filter(|line| {
            !line.starts_with('#')
                && line
                    .split_once('=')
                    .is_some_and(|(name, value)| Hole::Secret.is_in(&process.environment_value(name, value)))
        });
        (settings.any(is_found) && process.machine.is_secret(&file))
            .then(|| process.holes.secret(Secret::File(file.path)) + "\n")
    })
}

/// Whether `grep -r` or `rg` opens a hidden, ignored file of this name.
fn searches_ignored_file(call: &ProgramCall<'_>, name: &str) -> bool {
    let invocation = &call.invocation;
    let globs = |flags| invocation.values(flags).map(|glob| glob.value.as_str());
    let names_it = |glob: &str| pattern::matches(&pattern::from_glob(glob.trim_start_matches("**/")), name);
    let (included, excluded): (Vec<&str>, Vec<&str>) = match invocation.name {
        "grep" => (globs("--include").collect(), globs("--exclude").collect()),
        _ => globs("--glob|--iglob").partition(|glob| !glob.starts_with('!')),
    };
    let skips_nothing = || {
        let is_bundle = |word: &&String| word.starts_with('-') && !word.starts_with("--");
        let unrestricted: usize = call.argv.iter().filter(is_bundle).map(|word| word.matches('u').count()).sum();
        let ignores_nothing = invocation.has("-u") || call.argv.iter().any(|word| word.starts_with("--no-ignore"));
        ignores_nothing && (unrestricted > 1 || invocation.has("--hidden")) && !invocation.has("--type")
    };
    !excluded.iter().any(|glob| names_it(glob.trim_start_matches('!')))
        && if included.is_empty() {
            invocation.name == "grep" || skips_nothing()
        } else {
            included.into_iter().any(names_it)
        }
}

fn patterns<'c>(call: &'c ProgramCall<'_>) -> Vec<&'c str> {
    let given: Vec<&str> = call.invocation.values("-e").map(|pattern| pattern.value.as_str()).collect();
    let first = call.invocation.operands().next().map(|pattern| pattern.value.as_str());
    if given.is_empty() { first.into_iter().collect() } else { given }
}

/// Whether only what stands before the `=` of each `NAME=value` is printed.
fn keeps_only_names(call: &ProgramCall<'_>) -> bool {
    let invocation = &call.invocation;
    let source = || {
        invocation
            .arguments
            .iter()
            .find(|argument| matches!(argument.role, Role::Source(_)))
            .map(|it| it.value.replace(' ', ""))
    };
    match invocation.name {
        "cut" => {
            invocation.value("-d") == Some("=")
                && invocation.value("-f") == Some("1")
                && !invocation.has("--complement")
        }
        "sed" => source().is_some_and(|script| hides_values(&script)),
        "grep" | "egrep" | "rg" => {
            invocation.has("-o") && patterns(call).iter().all(|pattern| is_name_pattern(pattern))
        }
        _ => {
            let uses_first_only = |program: &str| {
                program.contains("print$1") && program.matches('$').count() == program.matches("$1").count()
            };
            invocation.value("-F") == Some("=") && source().is_some_and(|program| uses_first_only(&program))
        }
    }
}

/// `s/=.*/=***/` and its like.
fn hides_values(script: &str) -> bool {
    let mut characters = script.chars();
    let (Some('s'), Some(delimiter)) = (characters.next(), characters.next()) else { return false };
    let mut parts = characters.as_str().split(delimiter);
    let (Some(matched), Some(with)) = (parts.next(), parts.next()) else { return false };
    let endings = ["=.*", "=.+", "=.\\+", "=..*", "=).*", "=\\).*", "=).+"];
    let name = endings.iter().find_map(|value| matched.trim_end_matches('$').strip_suffix(value));
    // A name spelled out leaves the other lines as they are.
    let is_every_line = |name: &str| matches!(name, "" | "(" | "\\(") || name.contains(['*', '+']);
    name.is_some_and(is_every_line) && !with.contains('&') && !with.contains("\\2")
}

/// A pattern that can match no further than a name and its `=`.
fn is_name_pattern(pattern: &str) -> bool {
    let name = pattern.trim_end_matches('=').replace("[^=]", "").replace("[^#=]", "").replace("\\w", "");
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "^_[]-*+()|".contains(c)) && !name.contains("[^");
    is_plain && (pattern.starts_with('^') || pattern.ends_with('='))
}

/// Whether a search of settings names only those that hold no secret: `env | grep '^PATH='`.
fn picks_plain_variables(call: &ProgramCall<'_>) -> bool {
    let is_plain = |name: &str| {
        let name = name.to_ascii_uppercase();
        let bare = name.trim_matches(|c| "^$=\\()_".contains(c));
        let is_known = bare.rsplit('_').next().is_some_and(|last| PLAIN_WORDS.contains(&last));
        is_known && !is_secret_variable(bare) && bare.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let patterns = patterns(call);
    !call.invocation.has("-v|-A|-B|-C|-f")
        && !patterns.is_empty()
        && patterns.iter().all(|pattern| pattern.split('|').all(is_plain))
}

/// What a search for `wanted` leaves of a line that stands for all of a list of files.
fn narrowed(process: &Process<'_>, line: &str, wanted: &[&str]) -> Option<String> {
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
