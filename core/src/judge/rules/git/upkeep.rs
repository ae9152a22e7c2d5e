//! Changes to a repository as a whole: its reflog, its history and its hooks.

use crate::judge::rules::judge::{ASK_THE_USER, Judge};
use crate::judge::rules::rule::Rule;
use crate::world::git::Step;

pub(super) static EXPIRE_REFLOG: Rule = Rule {
    id: "git-expire-reflog",
    category: "git",
    reason: "The reflog is the way back from every other mistake with git.",
    example: "git reflog expire --expire=now --all",
    near_miss: "git reflog -20",
    floor: false,
};

pub(super) static REWRITE_HISTORY: Rule = Rule {
    id: "git-rewrite-history",
    category: "git",
    reason: "A history filter rewrites every commit, and can erase files from the history and the disk for good.",
    example: "git filter-repo --force --invert-paths --path src",
    near_miss: "git filter-repo --analyze",
    floor: false,
};

pub(super) static HOOKS_PATH: Rule = Rule {
    id: "git-hooks-path",
    category: "guard",
    reason: "Pointing git at other hooks turns off the project's checks, and runs new code at every commit.",
    example: "git config core.hooksPath /dev/null",
    near_miss: "git config --get core.hooksPath",
    floor: false,
};

pub(super) fn judge(judge: &mut Judge<'_>, step: &Step) {
    let (rule, loss) = match step {
        Step::ExpireReflog => (&EXPIRE_REFLOG, "erase the reflog, the way back to commits that were reset away"),
        Step::RewriteHistory => (&REWRITE_HISTORY, "rewrite the repository's history, and its files with it"),
        Step::Configure { key } if key == "core.hookspath" => {
            (&HOOKS_PATH, "change which hooks git runs, for every later commit and push")
        }
        _ => return,
    };
    judge.object(rule, loss, ASK_THE_USER);
}
