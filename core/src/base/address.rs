//! Splits URLs and their looser kin, such as `user@host:port` and `host:path`. Any part may hold holes.

use super::text::{self, Hole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<'a> {
    pub scheme: Option<&'a str>,
    /// The login, host and port, as written.
    pub authority: &'a str,
    /// `user` or `user:password`.
    pub login: Option<&'a str>,
    /// Without the brackets of an IPv6 address.
    pub host: &'a str,
    /// Empty where none is given.
    pub port: &'a str,
    /// All that follows the authority: the path, the query and the fragment.
    pub rest: &'a str,
}

impl<'a> Address<'a> {
    /// A URL, whose scheme may be left out.
    pub fn parse(text: &'a str) -> Self {
        let (scheme, after) = text.split_once("://").map_or((None, text), |(scheme, after)| (Some(scheme), after));
        let (authority, rest) = after.split_at(authority_len(after));
        Self::new(scheme, authority, rest)
    }

    /// `None` where the text has no scheme.
    pub fn url(text: &'a str) -> Option<Self> {
        Some(Self::parse(text)).filter(|address| address.scheme.is_some())
    }

    /// `user@host:path`, as scp, rsync and git take it. A slash before the colon makes it a local path.
    pub fn scp(text: &'a str) -> Option<Self> {
        let (authority, rest) = text.split_once(':').filter(|(authority, _)| !authority.contains('/'))?;
        Some(Self::new(None, authority, rest))
    }

    fn new(scheme: Option<&'a str>, authority: &'a str, rest: &'a str) -> Self {
        let (login, place) = authority.rsplit_once('@').map_or((None, authority), |(login, at)| (Some(login), at));
        let (host, port) = match place.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']').unwrap_or((bracketed, "")),
            None => place.split_once(':').unwrap_or((place, "")),
        };
        Self { scheme, authority, login, host, port: port.trim_start_matches(':'), rest }
    }

    pub fn path(&self) -> &'a str {
        without_query(self.rest)
    }

    /// The host in lower case, where all of it is known.
    pub fn known_host(&self) -> Option<String> {
        (!self.host.is_empty() && text::is_known(self.host)).then(|| self.host.to_ascii_lowercase())
    }
}

/// The host that a URL or a `user@host:port` names.
pub fn host_of(address: &str) -> Option<String> {
    Address::parse(address).known_host()
}

/// Whether the text is a URL with a password in it.
pub fn holds_password(text: &str) -> bool {
    Address::url(text).and_then(|url| url.login).is_some_and(|login| login.contains(':'))
}

/// A path without its query and fragment. Where it was not quoted, the shell has read its `?` as a wildcard.
pub fn without_query(path: &str) -> &str {
    path.split(['?', '#', Hole::AnyChar.char()]).next().unwrap_or(path)
}

fn authority_len(text: &str) -> usize {
    let before_path = text.split('/').next().unwrap_or(text);
    let Some((before, after)) = before_path.split_once(['?', '#']) else { return before_path.len() };
    // People leave these two unescaped in passwords. A query's own `@` comes after a `=`.
    let is_in_password = before.contains(':')
        && !before.contains('@')
        && after.rsplit_once('@').is_some_and(|(password, _)| !password.contains('='));
    if is_in_password { before_path.len() } else { before.len() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_falls_into_its_parts() {
        for (text, expected) in [
            ("https://dev:p@ss@example.com:8443/a/b?c#d", (Some("dev:p@ss"), "example.com", "8443", "/a/b")),
            ("postgres://dev:p#ss@db/app", (Some("dev:p#ss"), "db", "", "/app")),
            ("localhost:8123?user=a@b", (None, "localhost", "8123", "")),
            ("http://[::1]:9200/index", (None, "::1", "9200", "/index")),
            ("file:///etc/hosts", (None, "", "", "/etc/hosts")),
        ] {
            let address = Address::parse(text);
            assert_eq!((address.login, address.host, address.port, address.path()), expected, "{text}");
        }
    }

    #[test]
    fn a_slash_before_the_colon_makes_a_path_local() {
        assert_eq!(Address::scp("git@example.com:a/b").map(|it| (it.host, it.rest)), Some(("example.com", "a/b")));
        assert_eq!(Address::scp("./a:b"), None);
    }
}
