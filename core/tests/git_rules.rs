//! Verdicts that depend on a state which the sample machine of `tests/cases` does not have.

use bashguard_core::host::Host;
use bashguard_core::internals::machine::{Additions, Location, Machine};
use bashguard_core::internals::{eval, rules};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell;

use crate::support::{self, APP};

/// The first objection as `rule: reason hint`, or nothing.
fn judge(host: &dyn Host, command: &str) -> String {
    let (location, additions) = (Location::find(host, &DefaultWorkspace, APP, None, None), Additions::default());
    let machine = Machine::new(host, &DefaultWorkspace, &location, &additions);
    let facts = eval::evaluate(&machine, command, Shell::Bash);
    let objections = rules::objections(&machine.with_worktrees(&facts.new_worktrees), &facts);
    objections.first().map(|found| format!("{}: {} {}", found.rule.id, found.reason, found.hint)).unwrap_or_default()
}

/// After `script` has really run, each command's objection holds the given text. With none, it passes.
#[track_caller]
fn after(script: &str, cases: &[(&str, &str)]) {
    let host = support::after(script);
    for (command, expected) in cases {
        let objection = judge(&host, command);
        assert!(objection.contains(expected) && objection.is_empty() == expected.is_empty(), "{command}\n{objection}");
    }
}

#[test]
fn a_denial_names_and_counts_what_is_lost() {
    after(
        "for file in README.md src/*.py; do echo 1 >> $file; done; touch src/new.py",
        &[
            ("git reset --hard", "uncommitted edits in README.md and 2 more files."),
            ("git restore src", "uncommitted edits in src/main.py and 1 more file."),
            ("git clean -fx", "the untracked src/new.py, and the secrets in .env."),
            ("rm -rf src", "src/main.py and 1 more file, and the untracked src/new.py"),
            ("rm -rf docs build", ""),
        ],
    );
}

#[test]
fn staged_work_is_lost_only_with_the_index() {
    after(
        "echo 1 >> src/util.py; echo 2 > src/new.py; git add src; rm README.md",
        &[
            ("git checkout -- .", ""),
            ("git checkout HEAD README.md", ""),
            ("git commit -m wip && git reset --hard", ""),
            ("git checkout HEAD -- src", "src/new.py and 1 more file"),
            ("git reset && git clean -f", "the untracked src/new.py"),
        ],
    );
}

#[test]
fn an_untracked_file_is_lost_to_a_commit_that_has_it() {
    let script = "echo 1 > plan.md; git add .; git commit -m a; git tag -a v1 -m a; git rm plan.md; git commit -m b; echo 2 > plan.md";
    after(
        script,
        &[
            ("git reset --hard HEAD~1", "the untracked plan.md"),
            ("git checkout v1 -- .", "the untracked plan.md"),
            ("git reset --hard main", ""),
            ("git checkout v1", ""),
        ],
    );
}

#[test]
fn a_branch_wins_over_a_directory_of_its_name() {
    after(
        "git branch docs; echo 1 >> docs/guide.md",
        &[("git checkout docs", ""), ("git checkout -- docs", "git-discard")],
    );
}

#[test]
fn clean_keeps_to_its_flags() {
    after(
        "mkdir drafts keys; touch drafts/a keys/id_rsa; echo keys >> .git/info/exclude; git init vendor/lib",
        &[
            ("git clean -f", ""),
            ("git clean -fd", "the untracked drafts/a."),
            ("git clean -fd vendor", ""),
            ("git clean -ffd vendor", "vendor/lib"),
            ("git clean -fdX -e '!.env'", "keys/id_rsa"),
            ("rm -rf drafts", ""),
        ],
    );
}

#[test]
fn worktrees_and_submodules_keep_their_own_work() {
    let script = "git clone ~/other lib; git submodule add https://example.com/lib lib; git commit -m lib
                  echo 1 >> lib/package.json; touch ../app-hotfix/idea";
    after(
        script,
        &[
            ("git worktree remove --force ../app-hotfix", "/home/dev/app-hotfix/idea"),
            ("git worktree remove -f app-hotfix", "/home/dev/app-hotfix/idea"),
            ("git worktree remove ../app-hotfix", ""),
            ("git reset --hard", ""),
            ("git reset --hard --recurse-submodules", "lib/package.json"),
            ("git submodule deinit -f --all", "lib/package.json"),
            ("git submodule update --force", "lib/package.json"),
            ("git submodule foreach git checkout .", "lib/package.json"),
            ("git submodule update --init", ""),
            ("git rm -f lib", "lib/package.json"),
            ("rm -rf lib", "lib/package.json"),
        ],
    );
}

#[test]
fn a_conflict_is_work_once_it_is_resolved() {
    let conflict = "echo 1 > README.md; git commit -am a; git switch main; echo 2 > README.md; git commit -am b; ! git merge feature";
    after(conflict, &[("git checkout --theirs README.md", ""), ("git reset --hard", "")]);
    after(&format!("{conflict}; echo 3 > README.md"), &[("git reset --hard", "README.md"), ("git merge --abort", "")]);
}

/// Leaves `main` and `feature` with different first lines in README.md, and `main` with a file of its own.
const DIVERGED: &str = "echo 1 > README.md; git commit -am a; git switch main; echo 2 > README.md; echo 3 > plan.md
                        git add .; git commit -m b; git switch feature";

#[test]
fn only_what_was_done_by_hand_is_lost_amid_a_merge() {
    for forget in ["", "rm .git/AUTO_MERGE; git rm -f plan.md"] {
        let conflict = format!("{DIVERGED}; ! git merge main\n{forget}");
        after(&conflict, &[("git reset --hard", ""), ("git merge --abort", "")]);
        after(
            &format!("{conflict}\necho by hand >> README.md"),
            &[
                ("git reset --hard", "README.md. Start the same command with `git diff HEAD > /tmp/unsaved.patch`"),
                ("git diff HEAD > /tmp/unsaved.patch && git reset --hard", ""),
                ("git checkout --ours README.md", ""),
            ],
        );
    }
    after(
        &format!("{DIVERGED}; ! git merge main; echo 1 >> docs/guide.md"),
        &[("git reset --hard", "`git merge --abort`"), ("git merge --abort", ""), ("git rebase --abort", "")],
    );
}

#[test]
fn leaving_a_rebase_takes_the_edits_to_other_files() {
    after(&format!("{DIVERGED}; ! git rebase main; echo 4 > README.md"), &[("git rebase --abort", "")]);
    after(
        &format!("{DIVERGED}; ! git rebase main; echo 1 >> docs/guide.md"),
        &[("git rebase --abort", "docs/guide.md"), ("git rebase --skip", "docs/guide.md"), ("git rebase --quit", "")],
    );
    after("echo 1 >> README.md; git add -u", &[("git reset --merge", "README.md"), ("git merge --abort", "")]);
}

#[test]
fn what_stands_in_the_way_of_a_tracked_file_is_lost() {
    after(
        "rm -r README.md docs; mkdir README.md; echo 1 > README.md/new; echo 2 > docs",
        &[
            ("git reset --hard", "the untracked README.md/new and 1 more file."),
            ("git restore docs", "the untracked docs."),
            ("git stash", "`git stash push -u -- README.md/new docs`"),
            ("git stash -u && git reset --hard", ""),
            ("git restore src", ""),
        ],
    );
    after(
        "mkdir plan; echo 1 | tee plan/a idea; git add .; git commit -m a; git rm -r plan idea; git commit -m b
         mkdir idea; touch plan idea/b",
        &[("git reset --hard HEAD~", "the untracked idea/b and 1 more file."), ("git reset --hard", "")],
    );
}

#[test]
fn an_edit_that_git_does_not_show_is_not_stashed() {
    after(
        "git update-index --assume-unchanged README.md; echo 1 >> README.md",
        &[("git stash && git reset --hard", "README.md")],
    );
}

#[test]
fn a_hint_names_what_it_takes_to_save_the_work() {
    after(
        "echo 1 >> src/main.py; touch 'docs/to do' docs/a docs/b docs/c; echo 2 >> ../app-hotfix/README.md",
        &[
            ("git checkout src/main.py", "`git stash push -- src/main.py`"),
            ("git clean -f 'docs/to do'", "`git stash push -u -- 'docs/to do'`"),
            ("rm -rf docs", "`git stash push -u -- docs`"),
            ("git worktree remove -f app-hotfix", "`git -C /home/dev/app-hotfix stash push -- README.md`"),
            ("git clean -fx .env", ".env. Ask the user"),
        ],
    );
}

#[test]
fn a_repository_is_deleted_only_once_its_commits_are_elsewhere() {
    let script = "mkdir -p third/party; cd third; git clone ~/other clean; git clone --depth 1 file://$HOME/other shallow
                  git clone ~/other party/ahead; git -C party/ahead commit --allow-empty -m a
                  git clone ~/other stashed; echo 1 >> stashed/package.json; git -C stashed stash
                  git init empty; git init --bare backup.git; git -C party/ahead push ../../backup.git HEAD:refs/heads/a";
    for ignore in ["", "echo third >> ../.git/info/exclude"] {
        after(
            &format!("{script}\n{ignore}"),
            &[
                ("rm -rf third/clean third/shallow third/empty", ""),
                ("rm -rf third/party/ahead", "delete-git-directory"),
                ("rm -rf third/party", "the repository /home/dev/app/third/party/ahead"),
                ("rm -rf third/p*", "delete-git-directory"),
                ("rm -rf third/stashed", "delete-git-directory"),
                ("rm -rf third/backup.git", "delete-git-directory"),
                ("rm -rf third/backup.git/objects", "delete-git-directory"),
                ("rm -rf third/backup.git/hooks", ""),
                ("cp -r third/party /tmp/kept && rm -rf third/party", ""),
                ("mv third/party/ahead third/lib", ""),
            ],
        );
    }
}

#[test]
fn the_record_of_a_worktree_is_history_while_the_worktree_lives() {
    let cases = ["rm -rf .git/worktrees", "rm -rf .git/worktrees/app-hotfix", "rm .git/worktrees/app-hotfix/index"];
    after("", &cases.map(|command| (command, "delete-git-directory")));
    after("", &[("rm -f .git/worktrees/app-hotfix/index.lock", "")]);
    after("rm -rf ../app-hotfix", &cases.map(|command| (command, "")));
}

#[test]
fn an_older_stash_is_unsaved_once_popped() {
    after(
        "echo 1 >> README.md; git stash",
        &[("git stash pop && git reset --hard", "the stash just popped"), ("git stash apply && git reset --hard", "")],
    );
}

#[test]
fn what_cannot_be_read_may_be_unsaved() {
    after("echo junk > .git/index", &[("git reset --hard", "git's index cannot be read"), ("git status", "")]);
    after(
        "rm -rf .git",
        &[
            ("git reset --hard", ""),
            ("git remote add origin https://example.com/a && git push", ""),
            ("git init && git clean -fd", "the untracked"),
            ("git init && git add . && git commit -m a && git clean -fd", ""),
        ],
    );
}

#[test]
fn settings_on_the_disk_are_followed() {
    let script =
        "git config --global alias.undo 'reset --hard'; git config alias.ship '!git push origin'; echo 1 >> README.md
                  git config alias.loop loop; git branch -u origin/main; git config push.default upstream";
    after(
        script,
        &[
            ("git undo", "git-discard"),
            ("git ship +main", "git-protected-branch"),
            ("git ship", ""),
            ("git loop", ""),
            ("git push --force-with-lease", "git-protected-branch"),
        ],
    );
    after("git branch -u origin/main", &[("git push --force-with-lease", "")]);
    after(
        "git config branch.feature.pushRemote upstream",
        &[("git push", "git.example.com/team/app"), ("git push origin", "")],
    );
}

#[test]
fn a_secret_is_not_swept_into_a_commit() {
    after(
        "touch .env.local",
        &[
            ("git add -A", ".env.local"),
            ("git add src", ""),
            ("git add -u", ""),
            ("echo '.env.*' >> .gitignore && git add .", ""),
        ],
    );
    after("git add -f .env", &[("git commit -m a", ".env"), ("git restore --staged .env && git commit -m a", "")]);
}
