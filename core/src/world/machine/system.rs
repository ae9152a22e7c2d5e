//! The places that belong to the operating system.

use crate::base::path;
use crate::catalog::places;

/// A filesystem or drive root, a directory of the system's own, or somebody's home.
pub fn is_system_directory(at: &str) -> bool {
    if let Some(on_drive) = path::from_mounted_drive(at) {
        return is_system_directory(&on_drive);
    }
    let below = path::split_root(at).1;
    let is = |known: &str| known.eq_ignore_ascii_case(below);
    let is_home = below.split_once('/').is_some_and(|(homes, user)| {
        !user.contains('/') && ["home", "users"].iter().any(|known| known.eq_ignore_ascii_case(homes))
    });
    path::is_root(at)
        || path::is_absolute(at) && is_home
        || if path::is_on_drive(at) {
            places::WINDOWS_DIRECTORIES.iter().copied().any(is)
        } else {
            (!path::is_on_share(at) || path::is_in_wsl(at)) && places::SYSTEM_DIRECTORIES.iter().copied().any(is)
        }
}

pub fn is_disk_device(at: &str) -> bool {
    match at.strip_prefix("/dev/") {
        Some(device) => {
            places::DISK_PREFIXES.iter().copied().any(|prefix| device.starts_with(prefix))
                || device.starts_with(crate::base::text::is_hole)
        }
        None => path::name(at).to_ascii_lowercase().starts_with("physicaldrive"),
    }
}

/// Whether a program at this path is the one that its name suggests.
pub fn is_system_program(at: &str) -> bool {
    places::PROGRAM_DIRECTORIES.iter().any(|directory| path::is_within(at, directory))
}

pub(super) fn is_harmless_device(at: &str) -> bool {
    names_own_descriptor(at)
        || at
            .strip_prefix("/dev/")
            .is_some_and(|device| places::HARMLESS_DEVICES.contains(&device) || device.starts_with("pts/"))
}

/// Such a path is a symlink that would lead to the guard's own streams, not the command's.
pub(super) fn names_own_descriptor(at: &str) -> bool {
    let is_number = |rest: &str| rest.bytes().all(|byte| byte.is_ascii_digit());
    if !matches!(at.as_bytes(), [b'/', b'd' | b'p', ..]) {
        return false;
    }
    matches!(at, "/dev/stdin" | "/dev/stdout" | "/dev/stderr")
        || ["/dev/fd/", "/proc/self/fd/"].iter().any(|directory| at.strip_prefix(directory).is_some_and(is_number))
}
