//! The ways to ask git whether there is unsaved work, so that a step which runs only if there is none can pass.

use std::rc::Rc;

use super::repository::Git;
use crate::base::text;
use crate::eval::process::{Origin, Outlet};
use crate::facts::effects::Premise;
use crate::world::git::{Check, Reach};

/// Options that hide no difference. With any other, such as `-w`, a quiet answer proves nothing.
const DIFF_OPTIONS: &str = "--quiet --exit-code --cached --staged --name-only --name-status --stat --shortstat \
    --numstat --no-ext-diff --no-color --";
const STATUS_OPTIONS: &str = "--porcelain --porcelain=v1 --porcelain=v2 --porcelain=1 --porcelain=2 -s --short -z \
    -u -uno -uall -unormal --untracked-files --untracked-files=no --untracked-files=all --untracked-files=normal --";

impl Git<'_, '_> {
    /// `git diff --quiet` succeeds only where it finds nothing.
    pub(super) fn checked_by_status(&mut self) -> Option<Premise> {
        (self.line.verb != "status" && self.line.has("--quiet|--exit-code")).then(|| self.check())?.map(Premise::Clean)
    }

    /// Stands for a list of changes, which a later test may find empty.
    pub(super) fn checked_by_output(&mut self) -> Option<String> {
        let is_listed = self.line.verb == "status" && matches!(self.process.streams.output(), Outlet::Pipe(_));
        let check = is_listed.then(|| self.check())??;
        Some(
            self.process.holes.unique(Origin::Changes(check), &format!("$({})", self.line.call.argv.join(" ")))? + "\n",
        )
    }

    fn check(&mut self) -> Option<Rc<Check>> {
        let verb = self.line.words().first().copied()?;
        let mut options =
            self.line.call.argv.iter().skip_while(|word| *word != verb).filter(|word| word.starts_with('-'));
        let known = if verb == "status" { STATUS_OPTIONS } else { DIFF_OPTIONS };
        if !options.all(|word| text::is_among(word, known))
            || !self.line.call.argv.iter().all(|word| text::is_known(word))
            || !text::is_known(&self.line.site.directory)
        {
            return None;
        }
        let (revisions, paths) = match verb {
            "status" => (Vec::new(), self.line.operands.clone()),
            _ => self.revisions_and_paths(0),
        };
        let reach = match (verb, revisions.as_slice()) {
            ("status", _) => {
                let given = self.line.value("-u");
                let stored = || self.config().get("status.showuntrackedfiles").map(String::from);
                let shown = given.or_else(stored);
                let shows = shown.is_none_or(|shown| matches!(shown.as_str(), "" | "all" | "normal"));
                Some(if shows { Reach::Untracked } else { Reach::Tracked })
            }
            ("diff" | "diff-index", [head]) if head == "HEAD" => {
                Some(if self.line.has("--cached") { Reach::Staged } else { Reach::Tracked })
            }
            ("diff" | "diff-files", []) => self.line.has("--cached").then_some(Reach::Staged),
            _ => return None,
        };
        Some(Rc::new(Check { command: self.process.recorder.index(), site: self.line.site.clone(), paths, reach }))
    }
}
