//! The secrets in a folder that is archived or sent as a whole.

use super::globs::Globs;
use crate::base::text;
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::Secret;
use crate::world::secrets::Walk;

/// What stands for the nearest secret that goes along with the folders that a word names. It is empty where none does.
pub fn packed_secret(process: &mut Process<'_>, call: &ProgramCall<'_>, word: &str) -> String {
    let mut folders = process.targets(word, Follow::Yes);
    folders.retain(|folder| process.is_directory(&folder.path));
    if folders.is_empty() || call.invocation.has("--files-from") {
        return String::new();
    }
    let obeys_git = call.argv.iter().any(|word| word.ends_with(" .gitignore") || word.ends_with("-vcs-ignores"));
    let excluded = Globs::new(exclusions(process, call).iter().map(String::as_str));
    let included = Globs::new(call.invocation.values("--include").map(|glob| glob.value.as_str()));
    process.pay(call.argv.len() / 8 + 2 * (excluded.patterns().len() + included.patterns().len()));
    // zip takes only what is included. To the others, that is an exception to what is excluded.
    let takes_only_included = call.invocation.name == "zip" && !included.is_empty();
    let leaves_git = call.argv.iter().any(|word| word == "--exclude-vcs");
    for folder in folders {
        let (excluded, included) = (excluded.clone(), included.clone());
        let root = if text::is_known(word) { word } else { &folder.path };
        let Some(listing) = process.listing_under(root, Walk { obeys_git, ..Walk::EVERYTHING }) else { continue };
        let listing =
            listing.trying(excluded.patterns().len() + included.patterns().len()).named(move |found, printed| {
                let is_left_out =
                    takes_only_included || excluded.covers(printed) || leaves_git && printed.contains(".git/");
                !found.is_link && !found.is_skipped && (included.names(printed) || !is_left_out)
            });
        match process.secrets_listed(&listing).into_iter().next().map(|excerpt| excerpt.secret) {
            Some(Secret::File(file) | Secret::Held(file) | Secret::Unsought(file)) => {
                return process.holes.secret(Secret::Packed(file));
            }
            _ => continue,
        }
    }
    String::new()
}

fn exclusions(process: &mut Process<'_>, call: &ProgramCall<'_>) -> Vec<String> {
    let values = |flags| call.invocation.values(flags).map(|argument| argument.value.as_str());
    let mut globs: Vec<String> = values("--exclude|-x").map(String::from).collect();
    let is_rule = |rule: &&str| rule.starts_with("- ") || rule.starts_with("exclude ");
    globs.extend(values("--filter").filter(is_rule).filter_map(|rule| Some(rule.split_once(' ')?.1.into())));
    for list in values("--exclude-from") {
        let text = process.source_text(&process.target(list, Follow::Yes)).unwrap_or_default();
        globs.extend(text.lines().map(|line| line.trim().trim_start_matches("- ").into()));
    }
    // 7-Zip writes `-xr!NAME`.
    globs.extend(call.argv.iter().filter_map(|word| Some(word.strip_prefix("-x")?.split_once('!')?.1.into())));
    globs
}
