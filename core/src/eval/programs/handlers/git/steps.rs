//! Turns each verb into the steps that it takes.

use super::output::revert_piped_patch;
use super::remotes::push_request;
use super::repository::Git;
use super::work_tree::hard_reset;
use crate::facts::effects::Action;
use crate::world::git::{Clean, Integration, Overwrite, PushRequest, Reach, Step, UpdateKind};

/// The number in `stash@{2}` or `2`.
fn stash_entry(word: Option<&str>) -> usize {
    let digits = word.unwrap_or_default().trim_matches(|character: char| !character.is_ascii_digit());
    digits.parse().unwrap_or(0)
}

fn integration(verb: &str) -> Integration {
    match verb {
        "merge" => Integration::Merge,
        "rebase" => Integration::Rebase,
        "am" => Integration::Patches,
        _ => Integration::Picks,
    }
}

fn is_stash(name: &str) -> bool {
    name.trim_start_matches("refs/").split('@').next() == Some("stash")
}

/// Whether an expiry date leaves no time to notice a mistake.
fn is_soon(date: &str) -> bool {
    !["never", "false", "day", "week", "month", "year"].iter().any(|long| date.contains(long)) || date.starts_with('0')
}

impl Git<'_, '_> {
    /// `changes` is whether the table says that the call changes the repository.
    pub(super) fn steps(&mut self, changes: bool) {
        let operands = || self.line.operands.clone();
        let step = match self.line.words().as_slice() {
            ["config", ..] => return self.configure(changes),
            ["init"] => {
                return self.make_repository(
                    self.line.operand(0).unwrap_or("."),
                    None,
                    self.line.value("--initial-branch"),
                );
            }
            ["clone"] => return self.clone_repository(),
            ["submodule", "foreach"] => return self.for_each_submodule(),
            ["symbolic-ref"] if self.line.operands.len() > 1 => {
                self.note_switch(self.line.operand(1).unwrap_or_default().trim_start_matches("refs/heads/"));
                Step::Other
            }
            ["hash-object"] if self.line.has("-w") => return self.add_named_secrets(&self.line.operands),
            _ if !changes => return,

            ["add" | "stage"] => return self.add(),
            ["update-index"] if self.line.has("--add") => return self.add(),
            ["commit"] => return self.commit(),
            ["reset"] => return self.reset(),
            ["checkout"] => return self.checkout(),
            ["switch"] => return self.switch(self.line.value("--create|--force-create|--orphan")),
            ["restore"] => return self.restore_files(),
            ["rm"] => return self.remove_files(),
            ["mv"] => return self.move_files(),
            ["clean"] => self.clean(),
            ["apply"] if !self.line.has("--cached") => {
                if self.line.has("--reverse") {
                    let how = Overwrite { index: self.line.has("--index"), ..Overwrite::default() };
                    revert_piped_patch(self.process, self.line.call.argv, how);
                }
                // A patch changes files that cannot be named.
                self.process.record(Action::Change);
                Step::Other
            }
            ["read-tree"] if self.line.has("--reset") && self.line.has("-u") => {
                hard_reset(self.line, self.line.operand(0))
            }
            ["checkout-index"] if self.line.has("--force") && !self.line.has("--prefix|--temp") => {
                Step::Overwrite(Overwrite { paths: self.pathspecs(0), ..Overwrite::default() })
            }
            ["submodule", "deinit"] if self.line.has("--force") => Step::RemoveSubmodules { paths: operands() },
            ["submodule", "update"] if self.line.has("--force") => Step::ResetSubmodules { paths: operands() },
            ["worktree", action] => return self.change_worktree(action),

            ["stash"] | ["stash", "push" | "save"] => self.stash(),
            ["stash", action @ ("pop" | "apply" | "drop" | "branch")] => {
                let branch = self.line.operand(0).filter(|_| *action == "branch");
                if let Some(branch) = branch {
                    self.note_switch(branch);
                }
                let entry = stash_entry(self.line.operand(usize::from(branch.is_some())));
                Step::Unstash { entry, applies: *action != "drop", drops: *action != "apply" }
            }
            ["stash", "clear"] => Step::ClearStash,

            ["branch"] => self.change_branches(),
            ["update-ref"] => self.update_ref(),
            ["reflog", "delete"] if self.line.operand(0).is_some_and(is_stash) => {
                Step::Unstash { entry: stash_entry(self.line.operand(0)), applies: false, drops: true }
            }
            ["reflog", "expire"]
                if !self.line.call.invocation.values("--expire|--expire-unreachable").any(|it| is_soon(&it.value)) =>
            {
                self.collect_garbage()
            }
            ["reflog", _] => Step::ExpireReflog,
            ["gc" | "maintenance"] => self.collect_garbage(),
            [verb @ ("merge" | "rebase" | "cherry-pick" | "revert" | "am")] if self.line.has("--abort|--skip") => {
                self.record_step(Step::Abort(integration(verb)));
                Step::Advance
            }
            ["rebase"] => {
                if let Some(branch) =
                    self.line.operand(usize::from(!self.line.has("--root"))).filter(|name| *name != "HEAD")
                {
                    self.note_switch(branch);
                }
                Step::Advance
            }
            ["merge" | "pull" | "cherry-pick" | "revert" | "am" | "squash"] => Step::Advance,
            ["lfs", "migrate", _] if self.line.has("--no-rewrite") => Step::Advance,
            ["filter-branch" | "filter-repo" | "obliterate"] | ["lfs", "migrate", _] => Step::RewriteHistory,

            ["push" | "send-pack"] => return self.push(push_request(self.line)),
            ["subtree" | "lfs", "push"] => {
                let (remote, refspecs) = (self.line.operand(0).map(String::from), self.line.operands_from(1));
                return self.push(PushRequest { remote, refspecs, ..PushRequest::default() });
            }
            ["remote", action] => return self.change_remote(action),

            [extra] => return self.extra(extra),
            _ => Step::Other,
        };
        self.record_step(step);
    }

    /// The verbs of git-extras.
    fn extra(&mut self, verb: &str) {
        let clean = |ignored| Step::Clean(Clean { directories: true, ignored, unignored: true, ..Clean::default() });
        let steps = match verb {
            "clear" => vec![hard_reset(self.line, None), clean(true)],
            "sync" if self.line.has("--force") => vec![hard_reset(self.line, None), clean(!self.line.has("--soft"))],
            "clear-soft" => vec![hard_reset(self.line, None), clean(false)],
            "undo" if self.line.has("--hard") => vec![hard_reset(self.line, None)],
            "reset-file" => {
                let paths = self.line.operands.iter().take(1).cloned().collect();
                vec![Step::Overwrite(Overwrite { paths, index: true, ..Overwrite::default() })]
            }
            "delete-submodule" => vec![Step::RemoveSubmodules { paths: self.line.operands.clone() }],
            "delete-branch" => {
                let refspecs = self.line.operands.clone();
                self.push(PushRequest { refspecs, kind: UpdateKind::Delete, ..PushRequest::default() });
                vec![Step::DeleteBranches { names: self.line.operands.clone(), force: true }]
            }
            _ => vec![Step::Other],
        };
        for step in steps {
            self.record_step(step);
        }
    }

    fn stash(&mut self) -> Step {
        let reaches =
            [("--all", Reach::Ignored), ("--include-untracked", Reach::Untracked), ("--staged", Reach::Staged)];
        let reach = reaches.iter().find(|(flag, _)| self.line.has(flag)).map_or(Reach::Tracked, |&(_, reach)| reach);
        match self.line.words().last() {
            _ if self.line.has("--patch") => Step::Other,
            Some(&"save") => Step::Stash { paths: Vec::new(), reach },
            _ => Step::Stash { paths: self.pathspecs(0), reach },
        }
    }

    fn change_branches(&mut self) -> Step {
        if self.line.has("--delete|-D") {
            return Step::DeleteBranches {
                names: self.line.operands.clone(),
                force: self.line.has("-D|--force") && !self.line.has("--remotes"),
            };
        }
        let moves = self.line.has("--move|-M");
        if let (true, [name]) = (moves, self.line.operands.as_slice()) {
            self.note_switch(name);
        }
        Step::SetBranches(self.line.operands.iter().take(if moves { 2 } else { 1 }).cloned().collect())
    }

    fn update_ref(&mut self) -> Step {
        let input = if self.line.has("--stdin") { self.process.input() } else { String::new() };
        let mut deleted: Vec<&str> =
            input.lines().filter_map(|line| line.strip_prefix("delete ")?.split(' ').next()).collect();
        deleted.extend(self.line.operand(0).filter(|_| self.line.has("-d")));
        let branches =
            |refs: &[&str]| refs.iter().filter_map(|name| name.strip_prefix("refs/heads/")).map(String::from).collect();
        match self.line.operand(0) {
            _ if deleted.iter().any(|name| is_stash(name)) => Step::ClearStash,
            _ if !deleted.is_empty() => Step::DeleteBranches { names: branches(&deleted), force: true },
            Some("HEAD") => Step::Advance,
            name => Step::SetBranches(branches(name.as_slice())),
        }
    }

    /// Packing loses nothing, unless the call's own settings make it expire the reflog.
    fn collect_garbage(&self) -> Step {
        let expires =
            |(key, date): &(String, String)| key.starts_with("gc.") && key.contains(".reflogexpire") && is_soon(date);
        if self.line.settings.iter().any(expires) { Step::ExpireReflog } else { Step::Other }
    }
}
