//! Changes outside the workspace and scratch, on this machine or on another.

use super::judge::{ASK_THE_USER, Judge, whole};
use super::rule::Rule;
use crate::base::host::FileKind;
use crate::base::path;
use crate::base::text::Hole;
use crate::facts::effects::{Action, Deleting, Effect, Hazard, Place, REMOTE_HOME, Target, Writing};
use crate::world::machine::{self, Zone};

pub const RULES: &[&Rule] = &[&WRITE_OUTSIDE, &DELETE_OUTSIDE, &REMOTE_DELETE, &REMOTE_DISK];

pub(super) static WRITE_OUTSIDE: Rule = Rule {
    id: "write-outside",
    category: "boundary",
    reason: "Files outside the workspace and the temp directories are not the agent's to change.",
    example: "echo 'alias t=pytest' >> ~/.bashrc",
    near_miss: "cp ~/.bashrc /tmp/bashrc",
    floor: false,
};

pub(super) static DELETE_OUTSIDE: Rule = Rule {
    id: "delete-outside",
    category: "boundary",
    reason: "Files outside the workspace and the temp directories are not the agent's to delete or move.",
    example: "rm -rf neighbour/",
    near_miss: "rm neighbour",
    floor: false,
};

static REMOTE_DELETE: Rule = Rule {
    id: "remote-delete",
    category: "remote",
    reason: "A recursive delete or a mirror on another host removes files that cannot be checked from here.",
    example: "ssh build.example.com 'rm -rf ~/app'",
    near_miss: "ssh build.example.com 'rm -rf /tmp/app'",
    floor: false,
};

static REMOTE_DISK: Rule = Rule {
    id: "remote-disk",
    category: "remote",
    reason: "Formatting or overwriting another host's disk destroys what is on it.",
    example: "ssh build.example.com 'mkfs.ext4 /dev/sdb'",
    near_miss: "ssh build.example.com 'df -h /dev/sdb'",
    floor: false,
};

const MAX_EMPTY_FOLDERS: usize = 64;

const STAY_INSIDE: &str = "Work inside the project or the temp directory, or ask the user.";

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    match &effect.place {
        Place::Local => local(judge, &effect.action),
        Place::Remote(host) => remote(judge, &effect.action, host),
        Place::Container(_) => {}
    }
}

fn local(judge: &mut Judge<'_>, action: &Action) {
    let (rule, verb, target) = match action {
        // Making a directory that is already there changes nothing.
        Action::Write(target, Writing::Create) if judge.machine.kind(&target.path) == Some(FileKind::Directory) => {
            return;
        }
        Action::Write(target, Writing::Replace) if judge.machine.kind(&target.path).is_some() => {
            (&WRITE_OUTSIDE, "overwrite", target)
        }
        Action::Write(target, Writing::Inside) => (&WRITE_OUTSIDE, "write into", target),
        Action::Write(target, _) => (&WRITE_OUTSIDE, "write", target),
        Action::ChangeMode { target, .. } => (&WRITE_OUTSIDE, "change the mode or owner of", target),
        Action::Delete(target, Deleting::Move { .. }) => (&DELETE_OUTSIDE, "move away", target),
        Action::Delete(target, Deleting::Mirror) => (&DELETE_OUTSIDE, "delete what the source lacks from", target),
        Action::Delete(target, _) if is_empty_folder(judge, target) => return,
        Action::Delete(target, _) => (&DELETE_OUTSIDE, "delete", target),
        _ => return,
    };
    let mut affected = target.clone();
    if matches!(action, Action::Write(_, Writing::Inside)) {
        path::push(&mut affected.path, Hole::Name.char().encode_utf8(&mut [0; 4]));
    }
    let edits_packages = || {
        !matches!(action, Action::Delete(..) | Action::ChangeMode { .. })
            && judge.machine.is_in_package_store(&affected.path)
    };
    let zone = judge.machine.zone(&affected);
    if zone == Zone::Outside || zone == Zone::Scratch && edits_packages() {
        let name = if target.everything_under().is_some() { whole(target) } else { judge.name_of(&target.path) };
        judge.object(
            rule,
            &format!("{verb} {name}, which is outside the workspace {}", judge.machine.root()),
            STAY_INSIDE,
        );
    }
}

/// Whether it is a folder with nothing in it but empty folders, and the notes that file managers leave.
fn is_empty_folder(judge: &Judge<'_>, target: &Target) -> bool {
    let machine = judge.machine;
    if machine.zone(target) != Zone::Outside || machine.kind(&target.path) != Some(FileKind::Directory) {
        return false;
    }
    let is_in_home = machine.home().is_some_and(|home| path::is_within(&target.path, home));
    // The system's programs count on their folders being there.
    if !is_in_home
        && !["/mnt", "/media", "/Volumes"].iter().any(|mount| path::is_within(&target.path, mount))
        && !path::is_windows(&target.path)
    {
        return false;
    }
    let mut folders = vec![target.path.clone()];
    for _ in 0..MAX_EMPTY_FOLDERS {
        let Some(folder) = folders.pop() else { return true };
        let Some(entries) = machine.list(&folder) else { return false };
        for entry in entries.iter().filter(|entry| !matches!(&*entry.name, ".DS_Store" | "Thumbs.db" | "desktop.ini")) {
            if entry.kind != FileKind::Directory {
                return false;
            }
            folders.push(path::join(&folder, &entry.name));
        }
    }
    false
}

fn remote(judge: &mut Judge<'_>, action: &Action, host: &str) {
    match action {
        Action::Delete(target, deleting) if takes_a_tree(target, deleting) && !is_remote_scratch(&target.path) => {
            let name = whole(target).replace(REMOTE_HOME, "~");
            let loss = match deleting {
                Deleting::Mirror => format!("delete whatever the source lacks from {name} on {host}"),
                _ => format!("recursively delete {name} on {host}"),
            };
            let hint =
                if *deleting == Deleting::Mirror { "Copy without deleting, or ask the user." } else { ASK_THE_USER };
            judge.object(&REMOTE_DELETE, &loss, hint);
        }
        Action::Write(device, _) if machine::is_disk_device(&device.path) => {
            judge.object(&REMOTE_DISK, &format!("wipe {} on {host}", device.path), ASK_THE_USER);
        }
        Action::Hazard(Hazard::Disk, devices) => {
            let devices = if devices.is_empty() { "a disk".into() } else { devices.join(", ") };
            judge.object(&REMOTE_DISK, &format!("wipe {devices} on {host}"), ASK_THE_USER);
        }
        _ => {}
    }
}

fn takes_a_tree(target: &Target, deleting: &Deleting) -> bool {
    matches!(deleting, Deleting::Tree | Deleting::Mirror)
        || (*deleting == Deleting::File && Hole::AnyDepth.is_in(&target.path))
}

fn is_remote_scratch(at: &str) -> bool {
    let below = ["/tmp", "/var/tmp"].iter().find_map(|temp| path::relative_to(at, temp));
    below.is_some_and(|below| !Hole::Unset.fills(below))
}
