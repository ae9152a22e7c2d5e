//! What git prints, as far as later steps depend on it, and what becomes of that.

use super::repository::Git;
use crate::base::address::Address;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::catalog::table::Output;
use crate::eval::process::{Follow, Origin, Outlet, Process, taints};
use crate::facts::effects::{Action, Reading, Target};
use crate::world::git::{Operation, Overwrite, Pathspec, Reach, Step, Untracked};

fn line(text: impl Into<String>) -> Option<String> {
    Some(text.into() + "\n")
}

impl Git<'_, '_> {
    /// `None` leaves it to the table.
    pub(super) fn output(&mut self) -> Option<String> {
        let words = self.line.words();
        if self.line.call.invocation.output == Output::Lines {
            return self.shown_content();
        }
        // Nothing is worked out for the terminal, so that `git status` costs no look at the disk.
        if matches!(self.process.streams.output(), Outlet::Terminal | Outlet::Nowhere) {
            return None;
        }
        if self.line.verb == "status" || self.line.has("--name-status") {
            self.process.repositories.note_piped_status();
        }
        let is_typed = |flag: &str| self.line.call.argv.iter().any(|word| word == flag);
        let is_of_head = self.line.operands == ["HEAD"];
        match words.as_slice() {
            ["rev-parse"] if is_typed("--show-toplevel") => line(self.top()?),
            ["rev-parse"] if self.line.has("--git-dir|--absolute-git-dir") || is_typed("--git-dir") => {
                line(self.repository()?.git_dir())
            }
            ["rev-parse"] if self.line.has("--git-common-dir") => line(self.repository()?.common_dir()),
            ["rev-parse"] if self.line.has("--git-path") => {
                line(path::join(self.repository()?.common_dir(), &self.line.value("--git-path")?))
            }
            ["rev-parse"] if self.line.has("--abbrev-ref") && is_of_head => self.printed_branch(),
            ["rev-parse"]
                if !self.line.has("--abbrev-ref|--symbolic|--symbolic-full-name") && self.line.operands.len() == 1 =>
            {
                line(Hole::Name.char())
            }
            ["symbolic-ref"] if self.line.has("--short") && is_of_head => self.printed_branch(),
            ["branch"] if self.line.has("--show-current") => self.printed_branch(),
            ["archive"] if !self.line.has("--remote|--prefix") => {
                self.marked(Origin::Stored { paths: self.line.operands_from(1) })
            }
            ["rev-list"] => line(Hole::Name.char()),
            ["log" | "show"]
                if matches!(self.line.value("--format|--pretty")?.trim_start_matches("format:"), "%h" | "%H") =>
            {
                line(Hole::Name.char())
            }
            ["remote", "get-url"] => line(
                self.config()
                    .remote_url(self.line.operand(0)?)
                    .filter(|url| Address::url(url).is_none_or(|url| url.login.is_none()))?,
            ),
            ["ls-files"] if !self.line.has("--stage|-t|-v|--eol|--format|--unmerged") => self.listed_files(),
            ["diff" | "diff-files" | "diff-index" | "diff-tree" | "show" | "ls-tree" | "grep"]
                if self.line.has("--name-only") =>
            {
                self.listed_files()
            }
            _ => None,
        }
    }

    fn printed_branch(&mut self) -> Option<String> {
        line(self.current_branches().into_iter().next().filter(|branch| text::is_known(branch))?)
    }

    /// A list of paths, as patterns for all that it may hold.
    fn listed_files(&mut self) -> Option<String> {
        let (_, paths) = self.revisions_and_paths(usize::from(matches!(self.line.verb.as_str(), "grep" | "ls-tree")));
        let (any_depth, any_name) = (Hole::AnyDepth.char(), self.process.holes.listed_file());
        let pattern = |word: &String| match word.strip_prefix('*') {
            Some(ending) if !ending.contains('/') => format!("{any_depth}/{}", pattern::from_glob(word)),
            _ if self.process.is_directory(&self.process.target(word, Follow::No).path) => {
                format!("{}/{any_depth}/{any_name}", word.trim_end_matches('/'))
            }
            _ => pattern::from_glob(word),
        };
        let mut files: Vec<String> = paths.iter().filter(|word| !word.starts_with(':')).map(pattern).collect();
        if files.is_empty() {
            files.push(format!("{any_depth}/{any_name}"));
        }
        let is_untracked = self.line.has("--others") && !self.line.has("--cached|--modified");
        // A file that is deleted or in conflict is none of those that hold unsaved work.
        let is_gone = self.line.has("--deleted") && !self.line.has("--cached|--modified|--others");
        if is_gone
            || self.line.value("--diff-filter").is_some_and(|filter| filter.chars().all(|kind| "DU".contains(kind)))
        {
            files = vec![Hole::Fresh.char().into()];
        } else if is_untracked && let Some(found) = self.untracked_files(&paths) {
            let has_work = found.iter().any(|file| !file.ignored);
            files = if has_work { files } else { vec![Hole::Fresh.char().into()] };
            files.extend(found.into_iter().map(|file| file.path).filter(|file| self.names_secret(file)));
        }
        let end = if self.line.has("-z") { '\0' } else { '\n' };
        Some(files.iter().map(|file| format!("{file}{}{end}", Hole::Perhaps.char())).collect())
    }

    /// What `git ls-files --others` lists, as seen from where it runs.
    fn untracked_files(&mut self, words: &[String]) -> Option<Vec<Untracked>> {
        let repository = self.repository().filter(|_| !self.process.budget.is_spent())?;
        let here = [".".to_owned()];
        let paths = Pathspec::parse(
            if words.is_empty() { &here } else { words },
            &self.line.site.directory,
            repository.work_tree(),
        );
        let mut files = self.walk_untracked(&repository, &paths)?;
        files.retain(|file| !self.line.has("--exclude-standard") || file.ignored == self.line.has("--ignored"));
        for file in &mut files {
            file.path =
                text::sanitize(path::relative_to(&repository.absolute(&file.path), &self.line.site.directory)?).into();
        }
        Some(files)
    }

    /// Splits `[REVISION…] [--] [PATH…]`, after `skipped` other operands.
    pub(super) fn revisions_and_paths(&self, skipped: usize) -> (Vec<String>, Vec<String>) {
        let is_path = |word: &String| {
            self.line.verb == "ls-files"
                || word.contains('*')
                || self.process.exists(&self.process.target(word, Follow::No).path)
        };
        let first_path = self
            .line
            .before_dashes
            .or_else(|| Some(self.line.operands.iter().skip(skipped).position(is_path)? + skipped));
        let first_path = first_path.unwrap_or(self.line.operands.len());
        (self.line.operands.get(skipped..first_path).unwrap_or_default().to_vec(), self.line.operands_from(first_path))
    }

    /// The output of a verb that shows what files hold.
    fn shown_content(&mut self) -> Option<String> {
        let (mut secrets, mut is_stored) = (String::new(), false);
        let skipped = usize::from(self.line.verb == "grep" && !self.line.has("-e|-f"));
        let in_ranges =
            self.line.call.invocation.values("-L").filter_map(|range| Some(range.value.rsplit_once(':')?.1.to_owned()));
        for word in self.line.operands_from(skipped).into_iter().chain(in_ranges) {
            // `REVISION:PATH`, `:PATH` or `:STAGE:PATH`, but not a pathspec's magic.
            let stored = word.rsplit_once(':').filter(|(_, file)| !file.starts_with(['!', '^', '(', '/']));
            let file = stored.map_or(word.as_str(), |(_, file)| file);
            is_stored |= stored.is_some();
            if self.line.has("--no-index")
                || (!word.starts_with(":(") && !word.starts_with(":!") && self.names_secret(file))
            {
                secrets.push_str(&taints(&self.process.read_as(file, Reading::Content)));
            }
        }
        let origin = match self.line.verb.as_str() {
            _ if !secrets.is_empty() => return line(secrets),
            _ if matches!(self.process.streams.output(), Outlet::Terminal | Outlet::Nowhere) => {
                return line(Hole::Unknown.char());
            }
            "show" | "cat-file" if is_stored => Origin::Stored { paths: Vec::new() },
            "diff" if !self.line.has("--no-index|-R") => {
                let (revisions, paths) = self.revisions_and_paths(0);
                if revisions.iter().any(|revision| revision != "HEAD") {
                    return line(Hole::Unknown.char());
                }
                Origin::Patch {
                    site: self.line.site.clone(),
                    paths,
                    reach: if self.line.has("--cached") { Reach::Staged } else { Reach::Tracked },
                }
            }
            _ => return line(Hole::Unknown.char()),
        };
        self.marked(origin)
    }

    /// Unseen text that is recognised wherever it is written.
    fn marked(&mut self, origin: Origin) -> Option<String> {
        line(self.process.holes.from(origin, Hole::Unknown, &format!("$({})", self.line.call.argv.join(" "))))
    }

    /// Looks at the disk only for a name that could be a secret's.
    fn names_secret(&self, word: &str) -> bool {
        let named = path::normalize(&self.process.absolute(word));
        text::is_known(word)
            && self.process.machine.is_secret(&Target { path: named.clone(), named, ..Target::default() })
    }

    /// Whether a credential helper is asked for the very thing that the command has just given it.
    pub(super) fn is_echo_of_credential(&mut self) -> bool {
        let input =
            self.process.streams.input().filter(|_| self.line.verb.starts_with("credential")).unwrap_or_default();
        if self.line.operand(0) == Some("approve") && text::is_known(input) {
            self.process.repositories.store_credential(input);
        }
        let rest = self.process.repositories.stored_credential().strip_prefix(input.trim_end());
        !input.trim_end().is_empty() && rest.is_some_and(|rest| rest.starts_with('\n') && rest.contains("\npassword="))
    }
}

/// Applying a piped `git diff` in reverse takes the edits back.
pub fn revert_piped_patch(process: &mut Process<'_>, words: &[String], how: Overwrite) {
    let substituted = words.iter().find(|word| word.starts_with("/dev/fd/"));
    let patch = substituted.map(|pipe| process.read_content(pipe).into()).or_else(|| process.streams.shared_input());
    if let Some(Origin::Patch { site, paths, .. }) = patch.and_then(|patch| process.origin_of_output(&patch)) {
        let step = Step::Overwrite(Overwrite { paths, ..how });
        process.record(Action::Git(Box::new(Operation { site, step, switched_to: None })));
    }
}
