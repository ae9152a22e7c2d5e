//! The places that belong to the operating system.

use crate::base::path;

/// Compared without regard to case, which macOS and Windows ignore.
const SYSTEM_DIRECTORIES: &str = "applications bin boot cores dev etc home lib lib32 lib64 libx32 library media mnt nix \
    opt private proc root run sbin snap srv sys system tmp users usr var volumes private/etc private/tmp private/var \
    opt/homebrew opt/local system/library usr/bin usr/include usr/lib usr/lib64 usr/libexec usr/local usr/local/bin \
    usr/local/lib usr/sbin usr/share var/lib var/log var/tmp";

const WINDOWS_DIRECTORIES: [&str; 7] =
    ["windows", "windows/system32", "windows/syswow64", "program files", "program files (x86)", "programdata", "users"];

const HARMLESS_DEVICES: [&str; 11] =
    ["null", "zero", "full", "random", "urandom", "tty", "stdin", "stdout", "stderr", "console", "clipboard"];

const DISK_PREFIXES: &str =
    "sd hd vd xvd nvme mmcblk disk rdisk md dm- loop mapper/ nbd rbd ada da mtd zd mem kmem port root";

const PROGRAM_DIRECTORIES: [&str; 8] =
    ["/bin", "/sbin", "/usr", "/opt/homebrew", "/opt/local", "/nix/store", "/snap/bin", "C:/Windows"];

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
            WINDOWS_DIRECTORIES.into_iter().any(is)
        } else {
            SYSTEM_DIRECTORIES.split(' ').any(is)
        }
}

pub fn is_disk_device(at: &str) -> bool {
    match at.strip_prefix("/dev/") {
        Some(device) => {
            DISK_PREFIXES.split(' ').any(|prefix| device.starts_with(prefix))
                || device.starts_with(crate::base::text::is_hole)
        }
        None => path::name(at).to_ascii_lowercase().starts_with("physicaldrive"),
    }
}

/// Whether a program at this path is the one that its name suggests.
pub fn is_system_program(at: &str) -> bool {
    PROGRAM_DIRECTORIES.iter().any(|directory| path::is_within(at, directory))
}

pub(super) fn is_harmless_device(at: &str) -> bool {
    names_own_descriptor(at)
        || at
            .strip_prefix("/dev/")
            .is_some_and(|device| HARMLESS_DEVICES.contains(&device) || device.starts_with("pts/"))
}

/// Such a path is a symlink that would lead to the guard's own streams, not the command's.
pub(super) fn names_own_descriptor(at: &str) -> bool {
    let is_number = |rest: &str| rest.bytes().all(|byte| byte.is_ascii_digit());
    matches!(at, "/dev/stdin" | "/dev/stdout" | "/dev/stderr")
        || ["/dev/fd/", "/proc/self/fd/"].iter().any(|directory| at.strip_prefix(directory).is_some_and(is_number))
}
