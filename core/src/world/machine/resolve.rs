//! Follows `..` and symlinks as the kernel would, and spells each name as the disk does.

use super::Machine;
use crate::base::host::FileKind;
use crate::base::text::scan;
use crate::base::{path, text};

/// No system opens a longer path, so one is never looked up.
pub const MAX_PATH_BYTES: usize = 4096;
const MAX_LINKS: usize = 40;

/// What an earlier step of the same command has put at a path.
pub enum Planned<'a> {
    Nothing,
    Link(&'a str),
    NoLink,
}

pub struct Resolved {
    pub path: String,
    /// It was inside the workspace when it took a `..` or a symlink.
    pub turned_inside: bool,
}

impl Machine<'_> {
    /// The real location of an absolute path.
    pub fn real(&self, absolute: &str) -> String {
        self.walk("", absolute, true, &|_| Planned::Nothing, &mut |_| {})
    }

    /// The same, where `planned` knows better than the disk. A name with a hole is taken as it stands.
    /// `plain` is a directory whose own path is known to hold no link, or else empty.
    pub fn resolve<'p>(
        &self,
        plain: &str,
        absolute: &str,
        follow_last: bool,
        planned: &dyn Fn(&str) -> Planned<'p>,
    ) -> Resolved {
        let mut turned_inside = false;
        let path = self.walk(plain, absolute, follow_last, planned, &mut |at| {
            turned_inside = turned_inside || self.roots().iter().any(|root| path::is_within(at, root));
        });
        Resolved { path, turned_inside }
    }

    fn walk<'p>(
        &self,
        plain: &str,
        absolute: &str,
        follow_last: bool,
        planned: &dyn Fn(&str) -> Planned<'p>,
        on_turn: &mut dyn FnMut(&str),
    ) -> String {
        if let Some(answer) = self.workspace.resolve(absolute) {
            return path::from_host(&answer);
        }
        if absolute.len() > MAX_PATH_BYTES || super::system::names_own_descriptor(absolute) {
            return path::normalize(absolute);
        }
        let mut real = String::with_capacity(absolute.len());
        let below_plain =
            path::relative_to(absolute, plain).filter(|_| !plain.is_empty() && absolute.starts_with(plain));
        let (start, rest) = below_plain.map_or_else(|| path::split_root(absolute), |below| (plain, below));
        real.push_str(start);
        let mut rest = std::borrow::Cow::Borrowed(rest);
        // Nothing can exist under a missing name, so the disk is not asked while `real` is longer than this.
        let mut missing_from = usize::MAX;
        for _ in 0..MAX_LINKS {
            let mut names = scan::pieces(&rest, b'/').filter(|name| !matches!(*name, "" | ".")).peekable();
            let link = loop {
                let Some(name) = names.next() else { return real };
                if name == ".." {
                    on_turn(&real);
                    path::pop(&mut real);
                    continue;
                }
                if real.len() < missing_from {
                    missing_from = usize::MAX;
                }
                path::push(&mut real, name);
                if missing_from == usize::MAX
                    && let Some(spelled) = self.spelling(&real)
                {
                    path::pop(&mut real);
                    path::push(&mut real, &spelled);
                }
                if names.peek().is_none() && !follow_last {
                    return real;
                }
                match planned(&real) {
                    Planned::Link(target) => break target.to_owned(),
                    Planned::Nothing if missing_from == usize::MAX => {
                        match text::is_known(name).then(|| self.kind(&real)).flatten() {
                            Some(FileKind::Symlink) => match self.host.read_link(&real) {
                                Ok(target) => break text::sanitize(&target).into_owned(),
                                Err(_) => missing_from = real.len(),
                            },
                            Some(_) => {}
                            None => missing_from = real.len(),
                        }
                    }
                    _ => {}
                }
            };
            path::pop(&mut real);
            on_turn(&real);
            let link =
                if path::is_windows(&real) && !path::is_in_wsl(&real) { path::from_windows(&link) } else { link };
            let (root, below) = path::split_root(&link);
            if root == "/" && path::is_in_wsl(&real) {
                real.truncate(path::root_len(&real));
            } else if !root.is_empty() {
                real = root.into();
            }
            rest = names.fold(below.to_owned(), |joined, name| joined + "/" + name).into();
        }
        path::join(&real, &rest)
    }
}
