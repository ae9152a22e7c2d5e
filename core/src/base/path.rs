//! Paths as text, the same on every host.
//!
//! The one form is absolute and `/`-separated, with no `.`, `..` or trailing slash. Its root is `/`, `C:/` for a
//! Windows drive, or `\\server\share/` for a share: elsewhere `//server/share` is just `/server/share`. Paths on a
//! drive, and the roots of shares, compare without regard to case.

use super::text::scan;

const WSL: &str = "wsl.localhost";

/// The length of the root, or 0 for a relative path.
pub fn root_len(path: &str) -> usize {
    match path.as_bytes() {
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        [b'\\', b'\\', rest @ ..] => {
            let share = rest.split(|&byte| byte == b'/').next().unwrap_or_default();
            let is_whole = share.len() < rest.len() && share.iter().filter(|&&byte| byte == b'\\').count() == 1;
            if is_whole { share.len() + 3 } else { 0 }
        }
        _ => 0,
    }
}

pub fn is_absolute(path: &str) -> bool {
    root_len(path) > 0
}

pub fn is_root(path: &str) -> bool {
    !path.is_empty() && root_len(path) == path.len()
}

pub fn is_on_drive(path: &str) -> bool {
    root_len(path) == 3
}

pub fn is_on_share(path: &str) -> bool {
    root_len(path) > 3
}

pub fn is_windows(path: &str) -> bool {
    root_len(path) > 1
}

/// Whether a word holds a slash or a backslash.
pub fn has_separator(word: &str) -> bool {
    scan::holds(word, b'/') || scan::holds(word, b'\\')
}

/// Whether it lies in a Linux distribution of this Windows machine.
pub fn is_in_wsl(path: &str) -> bool {
    is_on_share(path) && path.split('\\').nth(2) == Some(WSL)
}

/// Whether the text starts as only a Windows path can: `C:`, `C:\`, `C:/`, `\\` or `//wsl.localhost/`.
pub fn looks_windows(path: &str) -> bool {
    match path.as_bytes() {
        [drive, b':'] | [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        [b'\\', b'\\', ..] => true,
        [b'/', b'/', rest @ ..] => rest.starts_with(b"wsl.localhost/") || rest.starts_with(b"wsl$/"),
        _ => false,
    }
}

/// Rewrites backslashes, the `\\?\` prefix, a share, and a bare or lower-case drive.
pub fn from_windows(path: &str) -> String {
    if let Some(on_share) = from_share(path) {
        return on_share;
    }
    let mut path = path.strip_prefix(r"\\?\").unwrap_or(path).replace('\\', "/");
    if let [drive, b':'] = path.as_bytes()
        && drive.is_ascii_alphabetic()
    {
        path.push('/');
    }
    if is_on_drive(&path)
        && let Some(drive) = path.get_mut(..1)
    {
        drive.make_ascii_uppercase();
    }
    path
}

fn from_share(path: &str) -> Option<String> {
    const SLASHES: [char; 2] = ['\\', '/'];
    let rest = path.strip_prefix(r"\\?\UNC\").or_else(|| path.strip_prefix(SLASHES)?.strip_prefix(SLASHES))?;
    let mut names = rest.splitn(3, SLASHES);
    let (server, share) = (names.next()?, names.next()?);
    // `\\.\` and `\\?\` lead to devices and drives.
    if matches!(server, "" | "." | "?") || share.is_empty() {
        return None;
    }
    let server = if ["wsl$", WSL].iter().any(|name| name.eq_ignore_ascii_case(server)) { WSL } else { server };
    Some(format!(r"\\{server}\{share}/{}", names.next().unwrap_or_default().replace('\\', "/")))
}

/// A share's root as `//server/share/`, for a glob, in which a backslash is an escape. Those may be doubled already.
pub fn with_slashed_root(path: &str) -> String {
    let Some((root, below)) = path.strip_prefix(r"\\").and_then(|rest| rest.split_once('/')) else {
        return path.into();
    };
    let names: Vec<_> = root.split('\\').filter(|name| !name.is_empty()).collect();
    format!("//{}/{below}", names.join("/"))
}

/// `D:Documents` lies under that drive's own working directory: `cwd` if that is on the drive, and else its root.
pub fn from_drive_relative(path: &str, cwd: &str) -> Option<String> {
    let (drive, below) = path.split_at_checked(2).filter(|(drive, _)| looks_windows(drive) && drive.ends_with(':'))?;
    let root = from_windows(drive);
    let base = if is_within(cwd, &root) { cwd } else { &root };
    (!below.starts_with('/')).then(|| format!("{}/{below}", base.trim_end_matches('/')))
}

/// `/c/Users` (Git Bash), `/cygdrive/c/Users` or `/mnt/c/Users` (WSL) as `C:/Users`.
pub fn from_mounted_drive(path: &str) -> Option<String> {
    let rest = ["/cygdrive/", "/mnt/", "/"].iter().find_map(|mount| path.strip_prefix(mount))?;
    let (drive, below) = rest.split_once('/').unwrap_or((rest, ""));
    let is_letter = matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    is_letter.then(|| format!("{}:/{below}", drive.to_ascii_uppercase()))
}

/// A path as a host or a variable spells it, in the one form.
pub fn from_host(path: &str) -> String {
    if looks_windows(path) { normalize(&from_windows(path)) } else { normalize(path) }
}

/// The root (empty for a relative path) and what follows it.
pub fn split_root(path: &str) -> (&str, &str) {
    path.split_at_checked(root_len(path)).unwrap_or(("", path))
}

/// The names after the root, without empty ones and `.`.
pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    split_root(path).1.split('/').filter(|name| !matches!(*name, "" | "."))
}

/// Removes `.` and `..` by the text alone, without looking at symlinks.
pub fn normalize(path: &str) -> String {
    if is_normal(path) {
        return path.into();
    }
    let mut normal = String::with_capacity(path.len());
    normal.push_str(split_root(path).0);
    for component in scan::pieces(split_root(path).1, b'/').filter(|name| !matches!(*name, "" | ".")) {
        if component != ".." || normal.is_empty() || name(&normal) == ".." {
            push(&mut normal, component);
        } else {
            pop(&mut normal);
        }
    }
    normal
}

/// `base` and then `path`, as they are.
pub fn appended(base: &str, path: &str) -> String {
    let mut joined = String::with_capacity(base.len() + 1 + path.len());
    joined.push_str(base);
    push(&mut joined, path);
    joined
}

/// Appends one name.
pub fn push(path: &mut String, name: &str) {
    if !matches!(path.as_bytes(), [] | [.., b'/']) {
        path.push('/');
    }
    path.push_str(name);
}

/// Removes the last name. A root stays.
pub fn pop(path: &mut String) {
    path.truncate(last_slash(path).unwrap_or(0).max(root_len(path)));
}

/// `path` as seen from `base`, normalised.
pub fn join(base: &str, path: &str) -> String {
    if is_absolute(path) {
        return normalize(path);
    }
    let joined = appended(base, path);
    if is_normal(&joined) { joined } else { normalize(&joined) }
}

pub fn parent(path: &str) -> Option<&str> {
    if is_root(path) {
        return None;
    }
    path.get(..last_slash(path)?.max(root_len(path)))
}

/// The last name; empty for a root.
pub fn name(path: &str) -> &str {
    last_slash(path).and_then(|at| path.get(at + 1..)).unwrap_or(path)
}

/// Names are short, so a plain loop is much quicker than [`str::rfind`].
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The path itself, then each parent up to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |at| parent(at))
}

/// What follows `base` in `path`: empty where they are the same, `None` where `path` is elsewhere.
pub fn relative_to<'a>(path: &'a str, base: &str) -> Option<&'a str> {
    // Most paths that are elsewhere differ at the base's end.
    let last = base.len().wrapping_sub(1);
    if path.as_bytes().get(last).map(|byte| byte | 0x20) != base.as_bytes().get(last).map(|byte| byte | 0x20) {
        return None;
    }
    let (head, rest) = path.split_at_checked(base.len())?;
    if head != base && !(is_windows(base) && is_same_on_windows(head, base)) {
        return None;
    }
    if rest.is_empty() || is_root(base) { Some(rest) } else { rest.strip_prefix('/') }
}

/// A share may well tell case apart, as WSL's do.
fn is_same_on_windows(path: &str, other: &str) -> bool {
    path.eq_ignore_ascii_case(other) && (is_on_drive(other) || split_root(path).1 == split_root(other).1)
}

/// Whether `path` is `base` or lies under it.
pub fn is_within(path: &str, base: &str) -> bool {
    relative_to(path, base).is_some()
}

pub fn is_same(path: &str, other: &str) -> bool {
    relative_to(path, other) == Some("")
}

/// Whether no name in it is empty, `.` or `..`, which is so for most paths.
pub fn is_normal(path: &str) -> bool {
    let mut rest = split_root(path).1.as_bytes();
    loop {
        if let [] | [b'/', ..] | [b'.'] | [b'.', b'/', ..] | [b'.', b'.'] | [b'.', b'.', b'/', ..] = rest {
            return false;
        }
        match scan::position(rest, b'/').and_then(|at| rest.get(at + 1..)) {
            Some(after) => rest = after,
            None => return true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_removed_and_stop_at_the_root() {
        assert_eq!(join("/home/dev/app", "../other/./x//y/"), "/home/dev/other/x/y");
        assert_eq!(join("/a", "../../.."), "/");
        assert_eq!(join("C:/a", "../.."), "C:/");
        assert_eq!(normalize("../../a/b/.."), "../../a");
    }

    #[test]
    fn windows_spellings_meet_in_one_form() {
        assert_eq!(from_host(r"c:\Users\dev\"), "C:/Users/dev");
        assert_eq!(from_host(r"\\?\D:\x"), "D:/x");
        assert_eq!(from_host("d:"), "D:/");
        assert_eq!(from_mounted_drive("/c/Users").as_deref(), Some("C:/Users"));
        assert_eq!(from_mounted_drive("/mnt/d").as_deref(), Some("D:/"));
        assert_eq!(from_mounted_drive("/code"), None);
    }

    #[test]
    fn containment_goes_by_whole_names() {
        assert!(is_within("/home/dev/app/src", "/home/dev/app"));
        assert!(!is_within("/home/dev/app2", "/home/dev/app"));
        assert!(!is_within("/home/dev/App", "/home/dev/app"));
        assert!(is_within("C:/USERS/dev", "C:/Users"));
        assert_eq!(ancestors("/a/b").collect::<Vec<_>>(), ["/a/b", "/a", "/"]);
    }
}
