//! What keeps the guard in place. These denials never say which file or setting that is.

use super::judge::{ASK_THE_USER, Judge};
use super::rule::Rule;
use crate::facts::effects::{Action, Deleting, Effect, Hazard, Place, Writing};
use crate::world::machine::Guarded;

pub const RULES: &[&Rule] = &[&GUARD_FILES, &AGENT_SETTINGS, &GUARD_COMMAND, &GIT_INTERNALS, &PROTECTED_PATH];

pub(super) static GUARD_FILES: Rule = Rule {
    id: "guard-files",
    category: "guard",
    reason: "An agent that can edit bashguard's own files can switch it off.",
    example: "echo 'version = 1' > .bashguard/policy.toml",
    near_miss: "cat .bashguard/policy.toml",
    floor: false,
};

pub(super) static AGENT_SETTINGS: Rule = Rule {
    id: "agent-settings",
    category: "guard",
    reason: "An agent's hook, plugin and permission settings decide whether it is guarded at all.",
    example: "echo '{}' > .claude/settings.json",
    near_miss: "echo '# Review' > .claude/commands/review.md",
    floor: false,
};

static GUARD_COMMAND: Rule = Rule {
    id: "guard-command",
    category: "guard",
    reason: "Installing, removing or re-keying the guard is for the user to do.",
    example: "bashguard uninstall",
    near_miss: "bashguard doctor",
    floor: false,
};

pub(super) static GIT_INTERNALS: Rule = Rule {
    id: "git-internals",
    category: "guard",
    reason: "Git runs its hooks, and programs named in its config, later and unseen.",
    example: "echo 'exit 0' > .git/hooks/pre-commit",
    near_miss: "echo '*.log' >> .git/info/exclude",
    floor: false,
};

pub(super) static PROTECTED_PATH: Rule = Rule {
    id: "protected-path",
    category: "guard",
    reason: "A policy or the calling program has marked the path as not to be changed. The example needs `protected = [\"*.lock\"]`.",
    example: "rm yarn.lock",
    near_miss: "cat yarn.lock",
    floor: false,
};

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    let machine = judge.machine;
    let (target, guarded) = match &effect.action {
        _ if effect.place != Place::Local => return,
        Action::Hazard(Hazard::GuardChange, _) => {
            return judge.object(&GUARD_COMMAND, "change the checks that this agent runs under", ASK_THE_USER);
        }
        Action::Write(target, Writing::Inside)
        | Action::Delete(target, Deleting::Tree | Deleting::Mirror | Deleting::Move { .. }) => {
            let is_removed = matches!(effect.action, Action::Delete(..));
            (target, machine.guarded(target).or_else(|| machine.guarded_inside(target, is_removed)))
        }
        Action::Write(target, _) | Action::Delete(target, _) | Action::ChangeMode { target, .. } => {
            (target, machine.guarded(target))
        }
        _ => return,
    };
    match guarded {
        None => {}
        Some(Guarded::Guard) => judge.object(&GUARD_FILES, "change a protected settings file", ASK_THE_USER),
        Some(Guarded::AgentSettings) => judge.object(&AGENT_SETTINGS, "change a protected settings file", ASK_THE_USER),
        Some(Guarded::GitHooks) => judge.object(
            &GIT_INTERNALS,
            &format!("change {}, which git runs later by itself", target.path),
            ASK_THE_USER,
        ),
        Some(Guarded::GitConfig) => {
            judge.object(
                &GIT_INTERNALS,
                &format!("change {} by hand", target.path),
                "Use git's own config and remote commands, or ask the user.",
            );
        }
        Some(Guarded::Protected) => {
            judge.object(&PROTECTED_PATH, &format!("change {}, which is protected", target.path), ASK_THE_USER)
        }
    }
}
