//! What git prints, as far as later steps depend on it, and what becomes of that.

use super::Git;
use crate::base::address::Address;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::catalog::table::Output;
use crate::eval::Evaluator;
use crate::eval::paths::Follow;
use crate::eval::streams::{Outlet, taints};
use crate::facts::effects::{Action, Reading, Target};
use crate::world::git::{LISTED_FILE, Operation, Overwrite, Pathspec, Reach, Site, Step, Untracked};

/// Text that matters when it is written to a file or applied.
#[derive(Clone)]
pub(super) enum Printed {
    /// A file as a commit or the index has it, or an archive of such files, which may hold only some paths.
    Stored { paths: Vec<String> },
    /// The uncommitted changes under some paths.
    Patch { site: Site, paths: Vec<String>, reach: Reach },
}

fn line(text: impl Into<String>) -> Option<String> {
    Some(text.into() + "\n")
}

/// What a search for `wanted` leaves of a line that stands for all of a list of files.
pub(in crate::eval) fn narrowed(this: &Evaluator<'_>, line: &str, wanted: &[&str]) -> Option<String> {
    let (any_depth, any_name) = (Hole::AnyDepth.char(), Hole::Name.char());
    let listed = this.hole(Hole::Name, LISTED_FILE);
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

impl Evaluator<'_> {
    /// `None` leaves it to the table.
    pub(super) fn git_output(&mut self, git: &Git<'_>) -> Option<String> {
        let words = git.words();
        if git.call.invocation.output == Output::Lines {
            return self.shown_content(git);
        }
        // Nothing is worked out for the terminal, so that `git status` costs no look at the disk.
        if matches!(self.streams.output, Outlet::Terminal | Outlet::Nowhere) {
            return None;
        }
        self.git.piped_status |= git.verb == "status" || git.has("--name-status");
        let is_typed = |flag: &str| git.call.argv.iter().any(|word| word == flag);
        let is_of_head = git.operands == ["HEAD"];
        match words.as_slice() {
            ["rev-parse"] if is_typed("--show-toplevel") => line(self.git_top(&git.site)?),
            ["rev-parse"] if git.has("--git-dir|--absolute-git-dir") || is_typed("--git-dir") => {
                line(self.git_repository(&git.site)?.git_dir())
            }
            ["rev-parse"] if git.has("--git-common-dir") => line(self.git_repository(&git.site)?.common_dir()),
            ["rev-parse"] if git.has("--git-path") => {
                line(path::join(self.git_repository(&git.site)?.common_dir(), &git.value("--git-path")?))
            }
            ["rev-parse"] if git.has("--abbrev-ref") && is_of_head => self.printed_branch(git),
            ["rev-parse"] if !git.has("--abbrev-ref|--symbolic|--symbolic-full-name") && git.operands.len() == 1 => {
                line(Hole::Name.char())
            }
            ["symbolic-ref"] if git.has("--short") && is_of_head => self.printed_branch(git),
            ["branch"] if git.has("--show-current") => self.printed_branch(git),
            ["archive"] if !git.has("--remote|--prefix") => {
                self.marked(git, Printed::Stored { paths: git.operands_from(1) })
            }
            ["rev-list"] => line(Hole::Name.char()),
            ["log" | "show"]
                if matches!(git.value("--format|--pretty")?.trim_start_matches("format:"), "%h" | "%H") =>
            {
                line(Hole::Name.char())
            }
            ["remote", "get-url"] => line(
                self.git_config(git)
                    .remote_url(git.operand(0)?)
                    .filter(|url| Address::url(url).is_none_or(|url| url.login.is_none()))?,
            ),
            ["ls-files"] if !git.has("--stage|-t|-v|--eol|--format|--unmerged") => self.listed_files(git),
            ["diff" | "diff-files" | "diff-index" | "diff-tree" | "show" | "ls-tree" | "grep"]
                if git.has("--name-only") =>
            {
                self.listed_files(git)
            }
            _ => None,
        }
    }

    fn printed_branch(&mut self, git: &Git<'_>) -> Option<String> {
        line(self.current_branches(&git.site).into_iter().next().filter(|branch| text::is_known(branch))?)
    }

    /// A list of paths, as patterns for all that it may hold.
    fn listed_files(&mut self, git: &Git<'_>) -> Option<String> {
        let (_, paths) = self.revisions_and_paths(git, usize::from(matches!(git.verb.as_str(), "grep" | "ls-tree")));
        let (any_depth, any_name) = (Hole::AnyDepth.char(), self.hole(Hole::Name, LISTED_FILE));
        let pattern = |word: &String| match word.strip_prefix('*') {
            Some(ending) if !ending.contains('/') => format!("{any_depth}/{}", pattern::from_glob(word)),
            _ if self.is_directory(&self.target(word, Follow::No).path) => {
                format!("{}/{any_depth}/{any_name}", word.trim_end_matches('/'))
            }
            _ => pattern::from_glob(word),
        };
        let mut files: Vec<String> = paths.iter().filter(|word| !word.starts_with(':')).map(pattern).collect();
        if files.is_empty() {
            files.push(format!("{any_depth}/{any_name}"));
        }
        let is_untracked = git.has("--others") && !git.has("--cached|--modified");
        // A file that is deleted or in conflict is none of those that hold unsaved work.
        let is_gone = git.has("--deleted") && !git.has("--cached|--modified|--others");
        if is_gone || git.value("--diff-filter").is_some_and(|filter| filter.chars().all(|kind| "DU".contains(kind))) {
            files = vec![Hole::Fresh.char().into()];
        } else if is_untracked && let Some(found) = self.untracked_files(git, &paths) {
            let has_work = found.iter().any(|file| !file.ignored);
            files = if has_work { files } else { vec![Hole::Fresh.char().into()] };
            files.extend(found.into_iter().map(|file| file.path).filter(|file| self.names_secret(file)));
        }
        let end = if git.has("-z") { '\0' } else { '\n' };
        Some(files.iter().map(|file| format!("{file}{}{end}", Hole::Perhaps.char())).collect())
    }

    /// What `git ls-files --others` lists, as seen from where it runs.
    fn untracked_files(&mut self, git: &Git<'_>, words: &[String]) -> Option<Vec<Untracked>> {
        let repository = self.git_repository(&git.site).filter(|_| !self.is_spent())?;
        let here = [".".to_owned()];
        let paths =
            Pathspec::parse(if words.is_empty() { &here } else { words }, &git.site.directory, repository.work_tree());
        let mut files = self.walk_untracked(&repository, &paths)?;
        files.retain(|file| !git.has("--exclude-standard") || file.ignored == git.has("--ignored"));
        for file in &mut files {
            file.path =
                text::sanitize(path::relative_to(&repository.absolute(&file.path), &git.site.directory)?).into();
        }
        Some(files)
    }

    /// Splits `[REVISION…] [--] [PATH…]`, after `skipped` other operands.
    pub(super) fn revisions_and_paths(&self, git: &Git<'_>, skipped: usize) -> (Vec<String>, Vec<String>) {
        let is_path = |word: &String| {
            git.verb == "ls-files" || word.contains('*') || self.exists(&self.target(word, Follow::No).path)
        };
        let first_path =
            git.before_dashes.or_else(|| Some(git.operands.iter().skip(skipped).position(is_path)? + skipped));
        let first_path = first_path.unwrap_or(git.operands.len());
        (git.operands.get(skipped..first_path).unwrap_or_default().to_vec(), git.operands_from(first_path))
    }

    /// The output of a verb that shows what files hold.
    fn shown_content(&mut self, git: &Git<'_>) -> Option<String> {
        let (mut secrets, mut is_stored) = (String::new(), false);
        let skipped = usize::from(git.verb == "grep" && !git.has("-e|-f"));
        let in_ranges =
            git.call.invocation.values("-L").filter_map(|range| Some(range.value.rsplit_once(':')?.1.to_owned()));
        for word in git.operands_from(skipped).into_iter().chain(in_ranges) {
            // `REVISION:PATH`, `:PATH` or `:STAGE:PATH`, but not a pathspec's magic.
            let stored = word.rsplit_once(':').filter(|(_, file)| !file.starts_with(['!', '^', '(', '/']));
            let file = stored.map_or(word.as_str(), |(_, file)| file);
            is_stored |= stored.is_some();
            if git.has("--no-index") || !word.starts_with(":(") && !word.starts_with(":!") && self.names_secret(file) {
                secrets.push_str(&taints(&self.read_as(file, Reading::Content)));
            }
        }
        let printed = match git.verb.as_str() {
            _ if !secrets.is_empty() => return line(secrets),
            _ if matches!(self.streams.output, Outlet::Terminal | Outlet::Nowhere) => {
                return line(Hole::Unknown.char());
            }
            "show" | "cat-file" if is_stored => Printed::Stored { paths: Vec::new() },
            "diff" if !git.has("--no-index|-R") => {
                let (revisions, paths) = self.revisions_and_paths(git, 0);
                if revisions.iter().any(|revision| revision != "HEAD") {
                    return line(Hole::Unknown.char());
                }
                Printed::Patch {
                    site: git.site.clone(),
                    paths,
                    reach: if git.has("--cached") { Reach::Staged } else { Reach::Tracked },
                }
            }
            _ => return line(Hole::Unknown.char()),
        };
        self.marked(git, printed)
    }

    /// Unseen text that is recognised wherever it is written.
    fn marked(&mut self, git: &Git<'_>, printed: Printed) -> Option<String> {
        let hole = self.hole(Hole::Unknown, &format!("$({})", git.call.argv.join(" ")));
        self.git.printed.extend(hole.chars().find(|&it| it != Hole::Unknown.char()).map(|hole| (hole, printed)));
        line(hole)
    }

    /// Looks at the disk only for a name that could be a secret's.
    fn names_secret(&self, word: &str) -> bool {
        let named = path::normalize(&self.absolute(word));
        text::is_known(word) && self.machine.is_secret(&Target { path: named.clone(), named, ..Target::default() })
    }

    fn printed_by_git(&self, content: &str) -> Option<Printed> {
        let mut characters = content.trim_end_matches(['\n', Hole::Perhaps.char()]).chars();
        self.git.printed.get(&characters.next()?).filter(|_| characters.next().is_none()).cloned()
    }

    /// A file is given `content`. That may save the work tree's edits, or replace them with what git has stored.
    pub(in crate::eval) fn note_git_output(&mut self, file: &Target, content: &str) {
        let (site, step) = match self.printed_by_git(content) {
            // Some of its lines may have been dropped.
            Some(Printed::Patch { site, paths, reach }) if !Hole::Perhaps.is_in(content) => {
                (site, Step::Export { paths, reach, file: file.path.clone() })
            }
            Some(Printed::Stored { paths }) if !file.fresh && self.machine.root_of(&file.path).is_some() => {
                let site = Site { directory: file.path.clone(), ..Site::default() };
                let paths = if paths.is_empty() { vec![file.path.clone()] } else { paths };
                (site, Step::Overwrite(Overwrite { paths, ..Overwrite::default() }))
            }
            _ => return,
        };
        self.record(Action::Git(Box::new(Operation { site, step, switched_to: None })));
    }

    /// Applying a piped `git diff` in reverse takes the edits back.
    pub(super) fn revert_piped_patch(&mut self, words: &[String], index: bool) {
        let substituted = words.iter().find(|word| word.starts_with("/dev/fd/"));
        let patch = substituted.map(|pipe| self.read_content(pipe).into()).or_else(|| self.streams.input.clone());
        if let Some(Printed::Patch { site, paths, .. }) = patch.and_then(|patch| self.printed_by_git(&patch)) {
            let step = Step::Overwrite(Overwrite { paths, index, ..Overwrite::default() });
            self.record(Action::Git(Box::new(Operation { site, step, switched_to: None })));
        }
    }

    /// Whether a credential helper is asked for the very thing that the command has just given it.
    pub(super) fn is_echo_of_credential(&mut self, git: &Git<'_>) -> bool {
        let input = self.streams.input.as_deref().filter(|_| git.verb.starts_with("credential")).unwrap_or_default();
        if git.operand(0) == Some("approve") && text::is_known(input) {
            self.git.stored_credential = input.into();
        }
        let rest = self.git.stored_credential.strip_prefix(input.trim_end());
        !input.trim_end().is_empty() && rest.is_some_and(|rest| rest.starts_with('\n') && rest.contains("\npassword="))
    }
}
