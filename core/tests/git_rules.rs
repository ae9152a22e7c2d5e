//! Verdicts that depend on a state which the sample machine of `tests/cases` does not have.

use bashguard_core::host::Host;
use bashguard_core::internals::machine::{Additions, Location, Machine};
use bashguard_core::internals::{eval, rules};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell;

use crate::support::{self, APP};

/// The first objection as `rule: reason`, or nothing.
fn judge(host: &dyn Host, command: &str) -> String {
    let (location, additions) = (Location::find(host, &DefaultWorkspace, APP, None, None), Additions::default());
    let machine = Machine::new(host, &DefaultWorkspace, &location, &additions);
    let facts = eval::evaluate(&machine, command, Shell::Bash);
    let objections = rules::objections(&machine.with_worktrees(&facts.new_worktrees), &facts);
    objections.first().map(|found| format!("{}: {}", found.rule.id, found.reason)).unwrap_or_default()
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
