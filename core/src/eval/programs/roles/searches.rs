//! Which files a recursive search opens, by each program's own rules.

use std::cell::LazyCell;

use super::globs::Globs;
use super::sifting::sift;
use crate::base::text::{self, Hole};
use crate::catalog::secrets;
use crate::catalog::table::{Invocation, Role};
use crate::eval::process::{Excerpt, Follow, Listing, Process, perhaps};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::lines::{Filter, Grep};
use crate::facts::effects::Secret;
use crate::world::secrets::{Found, Walk};

pub const RIPGREP: Walk =
    Walk { skips_hidden: true, obeys_git: true, ignore_files: &[".ignore", ".rgignore"], ..Walk::EVERYTHING };

#[derive(Clone)]
pub struct Reach {
    walk: Walk,
    /// With none, every file is wanted.
    included: Globs,
    excluded: Globs,
    excluded_directories: Globs,
    /// A file that a glob asks for is opened even if it is hidden or ignored.
    glob_overrides: bool,
    /// So is every other file.
    opens_skipped: bool,
    follows_links: bool,
}

impl Reach {
    pub fn new(walk: Walk) -> Self {
        let none = Globs::default;
        let (included, excluded, excluded_directories) = (none(), none(), none());
        Self {
            walk,
            included,
            excluded,
            excluded_directories,
            glob_overrides: false,
            opens_skipped: false,
            follows_links: false,
        }
    }

    /// Globs as ripgrep takes them, where `!` leaves out.
    pub fn with_globs<'g>(self, globs: impl Iterator<Item = &'g str>, overrides: bool) -> Self {
        let (excluded, included): (Vec<&str>, Vec<&str>) = globs.partition(|glob| glob.starts_with('!'));
        let excluded = Globs::new(excluded.iter().map(|glob| glob.trim_start_matches('!')));
        let (included, excluded_directories) = (Globs::new(included), excluded.clone());
        Self { included, excluded, excluded_directories, glob_overrides: overrides, ..self }
    }

    /// Only files of ripgrep's types. `None` where those hold no secrets.
    pub fn with_types<'t>(self, types: impl Iterator<Item = &'t str>) -> Option<Self> {
        let types: Vec<&str> = types.collect();
        if types.is_empty() || types.contains(&"all") || !self.included.is_empty() {
            return Some(self);
        }
        let wanted = secrets::SEARCH_TYPES.iter().filter(|(name, _)| types.contains(name));
        let included = Globs::new(wanted.flat_map(|(_, globs)| globs.iter().copied()));
        (!included.is_empty()).then_some(Self { included, glob_overrides: false, ..self })
    }

    /// `None` where the program is no search, or opens no file that could be secret.
    pub fn of(call: &ProgramCall<'_>) -> Option<Self> {
        let invocation = &call.invocation;
        let globs = |flags| Globs::new(values(invocation, flags));
        let depth = |flags, more| invocation.value(flags).and_then(|it| it.parse::<usize>().ok()?.checked_add(more));
        let is_typed = |words: &[&str]| call.argv.iter().any(|word| words.contains(&word.as_str()));
        match invocation.name {
            "grep" | "rgrep" | "zgrep" => Some(Self {
                included: globs("--include"),
                excluded: globs("--exclude"),
                excluded_directories: globs("--exclude-dir"),
                follows_links: invocation.has("-R"),
                ..Self::new(Walk::EVERYTHING)
            }),
            "rg" | "rga" => {
                let is_bundle = |word: &&String| word.starts_with('-') && !word.starts_with("--");
                let repeated: usize = call.argv.iter().filter(is_bundle).map(|word| word.matches('u').count()).sum();
                let ignores_nothing = invocation.has("-u") || is_typed(&["--no-ignore"]);
                let walk = Walk {
                    depth: depth("--max-depth", 0).unwrap_or(usize::MAX),
                    skips_hidden: !(invocation.has("--hidden") || (invocation.has("-u") && repeated > 1)),
                    obeys_git: !ignores_nothing && !is_typed(&["--no-ignore-vcs"]),
                    ignore_files: if ignores_nothing || is_typed(&["--no-ignore-dot"]) {
                        &[]
                    } else {
                        RIPGREP.ignore_files
                    },
                };
                let reach = Self { follows_links: invocation.has("--follow"), ..Self::new(walk) };
                reach.with_globs(values(invocation, "--glob|--iglob"), true).with_types(values(invocation, "--type"))
            }
            "ag" | "ack" if invocation.has("--python|--js|--ts|--go|--rust|--java|--ruby|--perl|--cpp|--html") => None,
            "ag" => {
                let takes_all = invocation.has("--unrestricted");
                let walk = Walk {
                    depth: depth("--depth", 1).unwrap_or(usize::MAX),
                    skips_hidden: !takes_all && !invocation.has("--hidden"),
                    obeys_git: !takes_all && !invocation.has("-U|-a"),
                    ignore_files: if takes_all { &[] } else { &[".ignore"] },
                };
                let excluded = globs("--ignore|--ignore-dir");
                Some(Self { excluded_directories: excluded.clone(), excluded, ..Self::new(walk) })
            }
            "ack" => Self { excluded_directories: globs("--ignore-dir"), ..Self::new(Walk::EVERYTHING) }
                .with_types(values(invocation, "--type")),
            _ => None,
        }
    }

    /// Whether a file that the program is given by name is searched. Only grep applies its globs to those.
    pub fn opens_named(&self, file: &str) -> bool {
        self.walk != Walk::EVERYTHING || self.glob_overrides || !text::is_known(file) || self.wants(file)
    }

    /// How many globs it tries on each file.
    pub fn globs(&self) -> usize {
        [&self.included, &self.excluded, &self.excluded_directories].iter().map(|it| it.patterns().len()).sum()
    }

    fn wants(&self, file: &str) -> bool {
        (self.included.is_empty() || self.included.names(file)) && !self.excluded.names(file)
    }

    fn opens(&self, found: &Found) -> bool {
        let is_asked_for = self.glob_overrides && !self.included.is_empty();
        let directory = found.below.rsplit_once('/').map(|(directory, _)| directory);
        self.wants(&found.below)
            && (!found.is_skipped || is_asked_for || self.opens_skipped)
            && (!found.is_link || self.follows_links)
            && !directory.is_some_and(|directory| self.excluded_directories.covers(directory))
    }

    pub fn listing(&self, process: &Process<'_>, root: &str) -> Option<Listing> {
        let globs = self.included.patterns();
        if !globs.is_empty() && !globs.iter().any(|glob| process.machine.may_name_secret(glob)) {
            return None;
        }
        let reach = self.clone();
        Some(process.listing_under(root, self.walk)?.trying(self.globs()).named(move |found, _| reach.opens(found)))
    }

    /// What stands for the secret files that are opened under the directories that a word names.
    pub fn content(&self, process: &mut Process<'_>, word: &str) -> String {
        let mut roots = vec![word.to_owned()];
        if text::has_wildcard(word) {
            roots = process.targets(word, Follow::Yes).into_iter().skip(1).map(|target| target.path).collect();
        }
        roots.retain(|root| process.is_directory(&process.target(root, Follow::Yes).path));
        let listings: Vec<Listing> = roots.iter().filter_map(|root| self.listing(process, root)).collect();
        listings.iter().filter_map(|listing| process.listed_content(listing)).collect()
    }

    /// The same for the files under the working directory that git tracks. Those may be ignored, if they were added by
    /// force, but an ignored directory is not worth a walk.
    pub fn tracked_content(self, process: &mut Process<'_>) -> String {
        let reach = Self { walk: Walk { obeys_git: true, ..self.walk }, opens_skipped: true, ..self };
        let excerpts = reach.listing(process, ".").map(|listing| process.secrets_listed(&listing)).unwrap_or_default();
        let is_tracked = |excerpt: &Excerpt| match &excerpt.secret {
            Secret::File(file) | Secret::Held(file) => process.machine.is_tracked(file),
            _ => true,
        };
        excerpts.into_iter().filter(is_tracked).map(|excerpt| process.holes.excerpt(excerpt) + "\n").collect()
    }
}

fn values<'i>(invocation: &'i Invocation<'_>, flags: &str) -> impl Iterator<Item = &'i str> + use<'i> {
    invocation.values(flags).map(|argument| argument.value.as_str())
}

/// What a search prints of this content.
pub fn matches_in(process: &mut Process<'_>, grep: Grep, content: &str) -> String {
    sift(process, &Filter::Grep(grep), true, content)
}

/// Some of the files that a search was given, or that lie under its directories.
pub fn paths_found(process: &mut Process<'_>, call: &ProgramCall<'_>) -> String {
    let (mut printed, reach) = (String::new(), LazyCell::new(|| Reach::of(call)));
    for root in call.invocation.operands().filter(|operand| operand.role != Role::Text) {
        let at = process.target(&root.value, Follow::Yes).path;
        if process.exists(&at) && !process.is_directory(&at) {
            printed += &format!("{}\n", root.value);
            continue;
        }
        let found = format!("{}/{}/{}", root.value.trim_end_matches('/'), Hole::AnyDepth.char(), Hole::Name.char());
        let listing = match process.listings.get(&at) {
            _ if !process.streams.is_captured() => None,
            Some(given) => Some(given.clone()),
            None => reach.as_ref().and_then(|reach| reach.listing(process, &root.value)),
        };
        if let Some(listing) = listing {
            process.pay(call.argv.len() / 4);
            if process.is_cut_short() {
                break;
            }
            process.note_listing(&found, with_matches(listing, &call.invocation));
        }
        printed += &(found + "\n");
    }
    perhaps(&printed)
}

fn with_matches(listing: Listing, invocation: &Invocation<'_>) -> Listing {
    let wants_match = !invocation.has("--files-without-match|--files-without-matches");
    match Grep::of(invocation).filter(|_| !invocation.has("--files")) {
        Some(grep) => {
            listing.holding(move |lines| grep.run(lines).is_some_and(|found| found.is_empty() != wants_match))
        }
        None => listing,
    }
}
