//! Turns each verb into the steps that it takes.

use super::Git;
use super::remotes::push_request;
use crate::eval::Evaluator;
use crate::world::git::{Clean, Overwrite, PushRequest, Reach, Step, UpdateKind};

/// The number in `stash@{2}` or `2`.
fn stash_entry(word: Option<&str>) -> usize {
    let digits = word.unwrap_or_default().trim_matches(|character: char| !character.is_ascii_digit());
    digits.parse().unwrap_or(0)
}

fn is_stash(name: &str) -> bool {
    name.trim_start_matches("refs/").split('@').next() == Some("stash")
}

/// Whether an expiry date leaves no time to notice a mistake.
fn is_soon(date: &str) -> bool {
    !["never", "false", "day", "week", "month", "year"].iter().any(|long| date.contains(long)) || date.starts_with('0')
}

impl Evaluator<'_> {
    /// `changes` is whether the table says that the call changes the repository.
    pub(super) fn git_steps(&mut self, git: &Git<'_>, changes: bool) {
        let operands = || git.operands.clone();
        let step = match git.words().as_slice() {
            ["config", ..] => return self.configure(git, changes),
            ["init"] => {
                return self.make_repository(git.operand(0).unwrap_or("."), None, git.value("--initial-branch"));
            }
            ["clone"] => return self.clone_repository(git),
            ["submodule", "foreach"] => return self.for_each_submodule(git),
            ["symbolic-ref"] if git.operands.len() > 1 => {
                self.note_switch(&git.site, git.operand(1).unwrap_or_default().trim_start_matches("refs/heads/"));
                Step::Other
            }
            ["hash-object"] if git.has("-w") => return self.add_named_secrets(&git.operands),
            _ if !changes => return,

            ["add" | "stage"] => return self.add(git),
            ["update-index"] if git.has("--add") => return self.add(git),
            ["commit"] => return self.commit(git),
            ["reset"] => return self.reset(git),
            ["checkout"] => return self.checkout(git),
            ["switch"] => return self.switch(git, git.value("--create|--force-create|--orphan")),
            ["restore"] => return self.restore_files(git),
            ["rm"] => return self.remove_files(git),
            ["mv"] => return self.move_files(git),
            ["clean"] => self.clean(git),
            ["apply"] if git.has("--reverse") && !git.has("--cached") => {
                self.revert_piped_patch(git.call.argv, git.has("--index"));
                Step::Other
            }
            ["read-tree"] if git.has("--reset") && git.has("-u") => hard_reset(git, git.operand(0)),
            ["checkout-index"] if git.has("--force") && !git.has("--prefix|--temp") => {
                Step::Overwrite(Overwrite { paths: self.pathspecs(git, 0), ..Overwrite::default() })
            }
            ["submodule", "deinit"] if git.has("--force") => Step::RemoveSubmodules { paths: operands() },
            ["submodule", "update"] if git.has("--force") => Step::ResetSubmodules { paths: operands() },
            ["worktree", action] => return self.change_worktree(git, action),

            ["stash"] | ["stash", "push" | "save"] => self.stash(git),
            ["stash", action @ ("pop" | "apply" | "drop" | "branch")] => {
                let branch = git.operand(0).filter(|_| *action == "branch");
                branch.inspect(|branch| self.note_switch(&git.site, branch));
                let entry = stash_entry(git.operand(usize::from(branch.is_some())));
                Step::Unstash { entry, applies: *action != "drop", drops: *action != "apply" }
            }
            ["stash", "clear"] => Step::ClearStash,

            ["branch"] => self.change_branches(git),
            ["update-ref"] => self.update_ref(git),
            ["reflog", "delete"] if git.operand(0).is_some_and(is_stash) => {
                Step::Unstash { entry: stash_entry(git.operand(0)), applies: false, drops: true }
            }
            ["reflog", "expire"]
                if !git.call.invocation.values("--expire|--expire-unreachable").any(|it| is_soon(&it.value)) =>
            {
                self.collect_garbage(git)
            }
            ["reflog", _] => Step::ExpireReflog,
            ["gc" | "maintenance"] => self.collect_garbage(git),
            ["rebase"] => {
                if let Some(branch) = git.operand(usize::from(!git.has("--root"))).filter(|name| *name != "HEAD") {
                    self.note_switch(&git.site, branch);
                }
                Step::Advance
            }
            ["merge" | "pull" | "cherry-pick" | "revert" | "am" | "squash"] => Step::Advance,
            ["lfs", "migrate", _] if git.has("--no-rewrite") => Step::Advance,
            ["filter-branch" | "filter-repo" | "obliterate"] | ["lfs", "migrate", _] => Step::RewriteHistory,

            ["push" | "send-pack"] => return self.push(git, push_request(git)),
            ["subtree" | "lfs", "push"] => {
                let (remote, refspecs) = (git.operand(0).map(String::from), git.operands_from(1));
                return self.push(git, PushRequest { remote, refspecs, ..PushRequest::default() });
            }
            ["remote", action] => return self.change_remote(git, action),

            [extra] => return self.extra(git, extra),
            _ => Step::Other,
        };
        self.record_step(git, step);
    }

    /// The verbs of git-extras.
    fn extra(&mut self, git: &Git<'_>, verb: &str) {
        let clean = |ignored| Step::Clean(Clean { directories: true, ignored, unignored: true, ..Clean::default() });
        let steps = match verb {
            "clear" => vec![hard_reset(git, None), clean(true)],
            "sync" if git.has("--force") => vec![hard_reset(git, None), clean(!git.has("--soft"))],
            "clear-soft" => vec![hard_reset(git, None), clean(false)],
            "undo" if git.has("--hard") => vec![hard_reset(git, None)],
            "reset-file" => {
                let paths = git.operands.iter().take(1).cloned().collect();
                vec![Step::Overwrite(Overwrite { paths, index: true, ..Overwrite::default() })]
            }
            "delete-submodule" => vec![Step::RemoveSubmodules { paths: git.operands.clone() }],
            "delete-branch" => {
                let refspecs = git.operands.clone();
                self.push(git, PushRequest { refspecs, kind: UpdateKind::Delete, ..PushRequest::default() });
                vec![Step::DeleteBranches { names: git.operands.clone(), force: true }]
            }
            _ => vec![Step::Other],
        };
        steps.into_iter().for_each(|step| self.record_step(git, step));
    }

    fn stash(&mut self, git: &Git<'_>) -> Step {
        let reaches =
            [("--all", Reach::Ignored), ("--include-untracked", Reach::Untracked), ("--staged", Reach::Staged)];
        let reach = reaches.iter().find(|(flag, _)| git.has(flag)).map_or(Reach::Tracked, |&(_, reach)| reach);
        match git.words().last() {
            _ if git.has("--patch") => Step::Other,
            Some(&"save") => Step::Stash { paths: Vec::new(), reach },
            _ => Step::Stash { paths: self.pathspecs(git, 0), reach },
        }
    }

    fn change_branches(&mut self, git: &Git<'_>) -> Step {
        if git.has("--delete|-D") {
            return Step::DeleteBranches {
                names: git.operands.clone(),
                force: git.has("-D|--force") && !git.has("--remotes"),
            };
        }
        let moves = git.has("--move|-M");
        if let (true, [name]) = (moves, git.operands.as_slice()) {
            self.note_switch(&git.site, name);
        }
        Step::SetBranches(git.operands.iter().take(if moves { 2 } else { 1 }).cloned().collect())
    }

    fn update_ref(&mut self, git: &Git<'_>) -> Step {
        let input = if git.has("--stdin") { self.input() } else { String::new() };
        let mut deleted: Vec<&str> =
            input.lines().filter_map(|line| line.strip_prefix("delete ")?.split(' ').next()).collect();
        deleted.extend(git.operand(0).filter(|_| git.has("-d")));
        let branches =
            |refs: &[&str]| refs.iter().filter_map(|name| name.strip_prefix("refs/heads/")).map(String::from).collect();
        match git.operand(0) {
            _ if deleted.iter().any(|name| is_stash(name)) => Step::ClearStash,
            _ if !deleted.is_empty() => Step::DeleteBranches { names: branches(&deleted), force: true },
            Some("HEAD") => Step::Advance,
            name => Step::SetBranches(branches(name.as_slice())),
        }
    }

    /// Packing loses nothing, unless the call's own settings make it expire the reflog.
    fn collect_garbage(&self, git: &Git<'_>) -> Step {
        let expires =
            |(key, date): &(String, String)| key.starts_with("gc.") && key.contains(".reflogexpire") && is_soon(date);
        if git.settings.iter().any(expires) { Step::ExpireReflog } else { Step::Other }
    }
}

/// Overwrites the whole index and work tree.
pub(super) fn hard_reset(git: &Git<'_>, source: Option<&str>) -> Step {
    let (source, submodules) = (source.map(String::from), git.has("--recurse-submodules"));
    Step::Overwrite(Overwrite { paths: Vec::new(), source, index: true, submodules })
}
