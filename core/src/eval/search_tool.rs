//! An agent's own search tool: ripgrep, told to open hidden files too.

use super::process::Process;
use super::programs::{Dialect, Grep, Patterns, RIPGREP, Reach, matches_in};
use crate::base::path;
use crate::base::text::{self, pattern};
use crate::facts::effects::Reading;
use crate::world::secrets::Walk;

/// What a search tool looks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchPattern {
    pub pattern: String,
    pub is_literal: bool,
    pub ignores_case: bool,
    /// How many lines it shows on each side of a match.
    pub context: usize,
    /// One of ripgrep's types.
    pub file_type: Option<String>,
    pub ignores_nothing: bool,
}

/// With no pattern, it shows the whole of each file.
pub fn search(process: &mut Process<'_>, top: &str, glob: Option<&str>, wanted: Option<&SearchPattern>) {
    let glob = text::sanitize(glob.unwrap_or_default());
    // It is a list, but the commas in `*.{js,ts}` do not divide it.
    let pieces = glob.split_whitespace().flat_map(|word| word.split(move |mark| mark == ',' && !word.contains('{')));
    let globs: Vec<&str> = pieces.filter(|glob| !glob.is_empty()).collect();

    let mut content = process.read_as(top, Reading::Tree);
    for glob in globs.iter().filter(|glob| !glob.starts_with('!')) {
        let files = format!("{top}/{}", pattern::from_glob(path::name(glob)));
        match wanted {
            Some(_) => drop(process.read(&files, Reading::Content)),
            None => content += &process.read_content(&files),
        }
    }
    let ignores_nothing = wanted.is_some_and(|wanted| wanted.ignores_nothing);
    let walk = if ignores_nothing { Walk::EVERYTHING } else { Walk { skips_hidden: false, ..RIPGREP } };
    let reach = Reach::new(walk).with_globs(globs.iter().copied(), wanted.is_some());
    if let Some(reach) = reach.with_types(wanted.and_then(|wanted| wanted.file_type.as_deref()).into_iter()) {
        content += &reach.content(process, top);
    }
    if let Some(SearchPattern { pattern, is_literal, ignores_case, context, .. }) = wanted {
        let dialect = if *is_literal { Dialect::Fixed } else { Dialect::Perl };
        let patterns = Patterns { ignores_case: *ignores_case, ..Patterns::one(&text::sanitize(pattern), dialect) };
        content = matches_in(process, Grep::new(patterns, *context), &content);
    }
    process.emit(&content);
}
