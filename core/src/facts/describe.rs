//! Effects in a person's words.

use crate::base::text::Labels;
use crate::facts::effects::{
    Action, Command, Deleting, Effect, Hazard, Limit, MAX_COMMAND_BYTES, Place, Reading, Secret, Sink, Writing,
};
use crate::parse::syntax::MAX_NESTING;

/// Text cut to `most` characters, with its line breaks and control characters made visible.
pub fn one_line(text: &str, most: usize) -> String {
    let mut line = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == most => return line + "…",
            control if control.is_control() => line.extend(control.escape_default()),
            plain => line.push(plain),
        }
    }
    line
}

pub fn limit(limit: Limit) -> String {
    match limit {
        Limit::CommandSize => format!("the command is longer than the limit of {} MiB", MAX_COMMAND_BYTES >> 20),
        Limit::Work => "the command stands for too many commands".into(),
        Limit::Nesting => format!("the command nests deeper than the limit of {MAX_NESTING}"),
    }
}

/// The most that a command does, as a phrase: "deletes /tmp/x".
pub fn command(command: &Command, labels: &Labels) -> String {
    // A copy's read and write say more.
    let effects = command.effects.iter().filter(|effect| !matches!(effect.action, Action::Copy { .. }));
    let worst = effects.rev().max_by_key(|effect| effect.action.class());
    match (worst, &command.unrecognised) {
        (Some(worst), _) if worst.action.class() >= command.class() => effect(worst, labels),
        (_, Some(_)) => "is not a program that bashguard knows".into(),
        _ => "changes nothing".into(),
    }
}

pub fn effect(effect: &Effect, labels: &Labels) -> String {
    let what = action(&effect.action, labels);
    match &effect.place {
        Place::Local => what,
        Place::Container(name) => format!("{what} in the container {}", labels.show(name)),
        Place::Remote(host) => format!("{} on {}", what.replace(" /~", " ~"), labels.show(host)),
    }
}

pub fn action(action: &Action, labels: &Labels) -> String {
    labels.show(&match action {
        Action::Read(target, Reading::Names) => format!("looks at {}", target.path),
        Action::Read(target, _) => format!("reads {}", target.path),
        Action::Write(target, Writing::Replace) => format!("writes {}", target.path),
        Action::Write(target, Writing::Edit | Writing::Amend | Writing::Append) => format!("edits {}", target.path),
        Action::Write(target, Writing::Create | Writing::FromTemplate) => format!("creates {}", target.path),
        Action::Write(target, Writing::Inside) => format!("writes inside {}", target.path),
        Action::Delete(target, Deleting::File) => format!("deletes {}", target.path),
        Action::Delete(target, Deleting::Tree) => format!("deletes {} recursively", target.path),
        Action::Delete(target, Deleting::Mirror) => format!("deletes what its source lacks from {}", target.path),
        Action::Delete(target, Deleting::Move { to }) => format!("moves {} to {to}", target.path),
        Action::Copy { from, to, .. } => format!("copies {} to {}", from.path, to.path),
        Action::ChangeMode { target, .. } => format!("changes the mode or owner of {}", target.path),
        Action::Reveal(kept, Sink::Shown) => format!("prints {}", secret(kept)),
        Action::Reveal(kept, Sink::File(file)) => format!("copies {} to {file}", secret(kept)),
        Action::Reveal(kept, Sink::Network(_)) => format!("sends {} over the network", secret(kept)),
        Action::Reveal(kept, Sink::Repository) => format!("puts {} into git", secret(kept)),
        Action::Connect { host, read_only } => {
            format!(
                "{} {}",
                if *read_only { "queries" } else { "connects to" },
                host.as_deref().unwrap_or("the network")
            )
        }
        Action::Install => "installs or removes software outside the workspace".into(),
        Action::Restore => "restores files from the store of copies".into(),
        Action::Build => "builds or tests the project".into(),
        Action::Change => "may change something".into(),
        Action::Hazard(kind, subjects) if subjects.is_empty() => hazard(*kind).into(),
        Action::Hazard(kind, subjects) => format!("{} ({})", hazard(*kind), subjects.join(", ")),
        Action::DestroyData { what, .. } => format!("would {what}"),
        Action::Git(operation) if operation.is_destructive() => "may discard work or history in git".into(),
        Action::Git(_) => "changes a git repository".into(),
        Action::Unknown(what) => format!("cannot see {what}"),
    })
}

pub fn secret(secret: &Secret) -> String {
    match secret {
        Secret::File(file) | Secret::Held(file) | Secret::Packed(file) => format!("the secrets in {file}"),
        Secret::Unsought(directory) => format!("any secrets under {directory}, which is too large to look through"),
        Secret::Printed(command) => format!("the secrets that `{command}` puts out"),
        Secret::Variable(name) => format!("the secret in ${name}"),
        Secret::Credential(command) => format!("the stored credential from `{command}`"),
        Secret::Environment => "the whole environment, with any tokens in it".into(),
    }
}

fn hazard(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::Privilege => "runs as another user",
        Hazard::Power => "halts or restarts the machine",
        Hazard::KillAll => "ends every process",
        Hazard::ForkBomb => "starts processes without end",
        Hazard::Disk => "formats or wipes a disk",
        Hazard::RunDownloaded => "runs downloaded text as code",
        Hazard::RunDecoded => "runs decoded text as code",
        Hazard::RemoveVolume => "removes volumes",
        Hazard::Publish => "makes a repository public",
        Hazard::DestroyResource => "destroys hosted resources",
        Hazard::PrivilegedContainer => "gives a container control of the machine",
        Hazard::SystemChange => "changes the system's settings",
        Hazard::GuardChange => "changes what guards the agent",
        Hazard::Unfollowed => "is too much to follow",
        Hazard::DiscardEdits => "discards changes that are not committed",
        Hazard::Discard => "discards something that can be made again",
    }
}
