//! The ways to ask git whether there is unsaved work, so that a step which runs only if there is none can pass.

use std::rc::Rc;

use super::Git;
use crate::base::text::{self, Hole};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::streams::Outlet;
use crate::facts::effects::Premise;
use crate::world::git::{Check, Reach};

/// Options that hide no difference. With any other, such as `-w`, a quiet answer proves nothing.
const DIFF_OPTIONS: &str = "--quiet --exit-code --cached --staged --name-only --name-status --stat --shortstat \
    --numstat --no-ext-diff --no-color --";
const STATUS_OPTIONS: &str = "--porcelain --porcelain=v1 --porcelain=v2 --porcelain=1 --porcelain=2 -s --short -z \
    -u -uno -uall -unormal --untracked-files --untracked-files=no --untracked-files=all --untracked-files=normal --";

impl Evaluator<'_> {
    /// `git diff --quiet` succeeds only where it finds nothing.
    pub(super) fn checked_by_status(&mut self, git: &Git<'_>) -> Option<Premise> {
        (git.verb != "status" && git.has("--quiet|--exit-code")).then(|| self.check(git))?.map(Premise::Clean)
    }

    /// Stands for a list of changes, which a later test may find empty.
    pub(super) fn checked_by_output(&mut self, git: &Git<'_>) -> Option<String> {
        let is_listed = git.verb == "status" && matches!(self.streams.output, Outlet::Buffer(_));
        let check = is_listed.then(|| self.check(git))??;
        let label = self.labels.borrow_mut().add(&format!("$({})", git.call.argv.join(" ")))?;
        let hole = Hole::Unknown.labelled(label);
        self.git.listings.insert(hole, check);
        Some(format!("{hole}\n"))
    }

    /// The outcome of testing whether `word` is empty, where it is such a list.
    pub(in crate::eval) fn test_no_changes(&self, word: &str) -> Option<Outcome> {
        let check = self.git.listings.get(&word.parse().ok()?)?.clone();
        Some(Outcome { ok: Some(self.dirs.with(Premise::Clean(check))), failed: Some(self.dirs.clone()) })
    }

    fn check(&mut self, git: &Git<'_>) -> Option<Rc<Check>> {
        let verb = git.words().first().copied()?;
        let mut options = git.call.argv.iter().skip_while(|word| *word != verb).filter(|word| word.starts_with('-'));
        let known = if verb == "status" { STATUS_OPTIONS } else { DIFF_OPTIONS };
        if !options.all(|word| text::is_among(word, known))
            || !git.call.argv.iter().all(|word| text::is_known(word))
            || !text::is_known(&git.site.directory)
        {
            return None;
        }
        let (revisions, paths) = match verb {
            "status" => (Vec::new(), git.operands.clone()),
            _ => self.revisions_and_paths(git, 0),
        };
        let reach = match (verb, revisions.as_slice()) {
            ("status", _) => {
                let stored = || self.git_config(git).get("status.showuntrackedfiles").map(String::from);
                let shown = git.value("-u").or_else(stored);
                let shows = shown.is_none_or(|shown| matches!(shown.as_str(), "" | "all" | "normal"));
                Some(if shows { Reach::Untracked } else { Reach::Tracked })
            }
            ("diff" | "diff-index", [head]) if head == "HEAD" => {
                Some(if git.has("--cached") { Reach::Staged } else { Reach::Tracked })
            }
            ("diff" | "diff-files", []) => git.has("--cached").then_some(Reach::Staged),
            _ => return None,
        };
        Some(Rc::new(Check { command: self.current, site: git.site.clone(), paths, reach }))
    }
}
