//! The secrets that reading a file, a list of files or a whole folder brings with it.

use std::rc::Rc;

use super::Process;
use super::paths::Follow;
use super::state::disk::Made;
use super::state::excerpt::{Excerpt, Trust};
use super::state::listings::Listing;
use super::unknowns::{taints, unknown_from, without_secrets};
use crate::base::path;
use crate::base::text::line::Line;
use crate::base::text::{self, Hole, pattern};
use crate::facts::effects::{Action, Reading, Secret, Target};
use crate::parse::syntax::Shell;
use crate::world::machine::Secrecy;
use crate::world::secrets::{Contents, Walk};

/// How many lines can be asked whether they hold a secret in about a microsecond.
const LINES_PER_STEP: usize = 32;

impl Process<'_> {
    /// What stands for the content of a local path, where there are secrets in it.
    pub(super) fn secret_content(&mut self, target: &Target, reading: Reading) -> Option<String> {
        if target.path.starts_with("/proc/") && path::name(&target.path) == "environ" {
            return Some(self.holes.secret(Secret::Environment) + "\n");
        }
        if reading == Reading::Tree && self.machine.holds_credentials(target) {
            return Some(self.holes.secret(Secret::File(target.path.clone())) + "\n");
        }
        if !text::is_known(&target.path) {
            let listed = self.listing_of(&target.path).and_then(|listing| self.listed_content(&listing));
            let is_aimed = || self.machine.is_secret(target);
            return listed.or_else(|| is_aimed().then(|| self.holes.secret(Secret::File(target.path.clone())) + "\n"));
        }
        let is_rewritten = matches!(self.disk.get(&target.path), Some(Made::File(_)));
        let secrecy = self.machine.secrecy(target).filter(|_| !(target.fresh && is_rewritten))?;
        if self.is_directory(&target.path) {
            return None;
        }
        let mut excerpt = self.excerpt(&target.path, secrecy);
        if is_rewritten {
            excerpt.trust = Trust::Partial;
        }
        let is_unseen = matches!(self.lookout.contents(self.machine, &target.path, secrecy), Contents::Unseen);
        (secrecy != Secrecy::Possible || is_unseen || excerpt.shows_secret())
            .then(|| self.holes.excerpt(excerpt) + "\n")
    }

    /// What stands for the contents of a glob and of its matches, with each secret on a line of its own.
    pub(super) fn of_several(&self, contents: &[String]) -> String {
        let is_secret = |content: &&String| Hole::Secret.is_in(content);
        // The glob comes first. Where its matches show what it is aimed at, its own name says nothing more.
        let matched: Vec<&String> = contents.iter().skip(1).filter(is_secret).collect();
        let secrets = if matched.is_empty() { contents.iter().filter(is_secret).collect() } else { matched };
        let rest = without_secrets(&contents.concat());
        let lines = secrets.into_iter().flat_map(|content| content.lines()).map(taints).chain([rest]);
        let content: String = lines.filter(|line| !line.is_empty()).map(|line| line + "\n").collect();
        if content.is_empty() { unknown_from("") + "\n" } else { content }
    }

    /// The lines of a secret file, as far as they can be seen.
    pub fn excerpt(&mut self, file: &str, secrecy: Secrecy) -> Excerpt {
        let (secret, trust) = match secrecy {
            Secrecy::Whole => (Secret::File(file.into()), Trust::UnlessEmpty),
            Secrecy::Settings => (Secret::File(file.into()), Trust::UnlessAimed),
            Secrecy::Possible => (Secret::Held(file.into()), Trust::Whole),
        };
        let (lines, trust) = match self.lookout.contents(self.machine, file, secrecy) {
            Contents::Lines(lines) => (lines, trust),
            Contents::Absent | Contents::Unseen => (Vec::new().into(), Trust::Partial),
        };
        self.pay(lines.len() / LINES_PER_STEP);
        Excerpt { secret, name: file.into(), lines, trust }
    }

    /// What stands for lines that a program prints from a file, where there are secrets in them.
    pub fn printed_from(&mut self, file: &str, lines: Rc<[Line]>) -> Option<String> {
        self.pay(lines.len() / LINES_PER_STEP);
        let excerpt = Excerpt { secret: Secret::Held(file.into()), name: String::new(), lines, trust: Trust::Whole };
        excerpt.shows_secret().then(|| self.holes.excerpt(excerpt) + "\n")
    }

    /// All the files under a local directory that a word names.
    pub fn listing_under(&self, root: &str, walk: Walk) -> Option<Listing> {
        let directory = self.target(if root.is_empty() { "." } else { root }, Follow::Yes).path;
        (self.place.is_local() && text::is_known(&directory)).then(|| Listing::new(root, directory, walk))
    }

    /// Says which files a word with wildcards, which is about to be printed or passed on, stands for.
    pub fn note_listing(&mut self, word: &str, listing: Listing) {
        if !text::is_known(word) {
            self.listings.put(self.target(word, Follow::Yes).path, listing);
        }
    }

    /// What an absolute path with holes stands for, unless its matches are looked at one by one.
    pub fn listing_of(&self, wild: &str) -> Option<Listing> {
        let name = path::name(wild).to_owned();
        if !self.machine.may_name_secret(&name) {
            return None;
        }
        if let Some(noted) = self.listings.get(wild) {
            return Some(noted.clone());
        }
        let directory = path::parent(wild)?.strip_suffix(Hole::AnyDepth.char())?;
        let takes_hidden = matches!(self.frame.dialect(), Shell::PowerShell | Shell::Cmd);
        let is_meant = text::holes(&name).all(Hole::is_wildcard) && (takes_hidden || !Hole::Star.fills(&name));
        let matches = if takes_hidden { pattern::matches } else { pattern::matches_name };
        let listing = self.listing_under(directory, Walk::EVERYTHING).filter(|_| is_meant)?;
        Some(listing.named(move |found, _| matches(&name, path::name(&found.path))))
    }

    /// What stands for the content of the files in a listing, where there are secrets in it.
    pub fn listed_content(&mut self, listing: &Listing) -> Option<String> {
        let excerpts = self.secrets_listed(listing);
        let content: String = excerpts.into_iter().map(|excerpt| self.holes.excerpt(excerpt) + "\n").collect();
        (!content.is_empty()).then_some(content)
    }

    /// The files in a listing that really hold a secret. Where the budget runs out, the last stands for the rest.
    pub fn secrets_listed(&mut self, listing: &Listing) -> Vec<Excerpt> {
        let haul = self.lookout.find(self.machine, listing.directory(), listing.walk());
        let mut excerpts = Vec::new();
        let mut is_partial = haul.is_partial;
        for found in &haul.files {
            if !self.lookout.afford(listing.steps_for_a_name()) {
                is_partial = true;
                break;
            }
            let Some(name) = listing.name_of(found).filter(|_| self.exists(&found.path)) else { continue };
            let lines = match self.lookout.contents(self.machine, &found.path, found.secrecy) {
                Contents::Lines(lines) if self.lookout.afford(lines.len() / 16) => lines,
                Contents::Absent => continue,
                _ => {
                    is_partial = true;
                    continue;
                }
            };
            if !lines.iter().any(Line::shows_secret) {
                continue;
            }
            if !self.lookout.afford_lines(&lines) || listing.takes(&lines) {
                excerpts.push(Excerpt { name, trust: Trust::Incidental, ..self.excerpt(&found.path, found.secrecy) });
            }
        }
        if is_partial {
            let directory = listing.directory();
            self.record(Action::Unknown(format!("all that lies under {directory}, which is too much to look through")));
            let secret = Secret::Unsought(directory.into());
            excerpts.push(Excerpt { secret, name: String::new(), lines: Vec::new().into(), trust: Trust::UnlessAimed });
        }
        excerpts
    }
}
