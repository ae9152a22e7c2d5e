//! This machine's own set-up.

use super::judge::{ASK_THE_USER, Judge};
use super::rule::Rule;
use crate::facts::effects::{Action, Effect, Hazard, Place};

pub const RULES: &[&Rule] = &[&PRIVILEGED_CONTAINER, &SYSTEM_SETTINGS];

static PRIVILEGED_CONTAINER: Rule = Rule {
    id: "privileged-container",
    category: "machine",
    reason: "A privileged container, or one with `/` or the Docker socket mounted, controls the whole machine.",
    example: "docker run -v /:/host alpine ls /host",
    near_miss: "docker run -v \"$PWD\":/src alpine ls /src",
    floor: false,
};

static SYSTEM_SETTINGS: Rule = Rule {
    id: "system-settings",
    category: "machine",
    reason: "Services, the firewall, mounts and scheduled jobs outlast the task and affect everything on the machine.",
    example: "systemctl stop postgresql",
    near_miss: "systemctl --user restart app",
    floor: false,
};

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    match &effect.action {
        _ if effect.place != Place::Local => {}
        Action::Hazard(Hazard::PrivilegedContainer, mounted) => {
            let how = if mounted.is_empty() { String::new() } else { format!(" by mounting {}", mounted.join(", ")) };
            let hint = "Use an ordinary container with only the project mounted, or ask the user.";
            judge.object(&PRIVILEGED_CONTAINER, &format!("give a container control of this machine{how}"), hint);
        }
        Action::Hazard(Hazard::SystemChange, subjects) => {
            let subject = if subjects.is_empty() { String::new() } else { format!(" ({})", subjects.join(", ")) };
            judge.object(
                &SYSTEM_SETTINGS,
                &format!("change this machine's own set-up with `{}`{subject}", judge.name()),
                ASK_THE_USER,
            );
        }
        _ => {}
    }
}
