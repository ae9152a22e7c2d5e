//! Whether a value has the look of a credential, whatever it is called.

use std::ops::Range;

use super::address::Address;
use super::mask;

const LOCAL_HOSTS: [&str; 4] = ["localhost", "127.0.0.1", "::1", "host.docker.internal"];

/// Whether text holds what a service would really accept: a token, a private key, or a password for another machine.
pub fn looks_real(text: &str) -> bool {
    let is_elsewhere = |url: &Address<'_>| url.host.contains('.') && !LOCAL_HOSTS.contains(&url.host);
    text.contains("PRIVATE KEY-----")
        || looks_generated(text)
        || urls(text).any(|(_, url)| has_secret_login(&url) && is_elsewhere(&url))
}

/// Whether some part of the text was made by a machine rather than spelt by a person.
pub fn looks_generated(text: &str) -> bool {
    let is_uuid = |word: &str| word.len() == 36 && word.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
    let mut words = text.split(|character: char| !character.is_ascii_alphanumeric() && !"-_.".contains(character));
    words.any(|word| is_token(word) || is_uuid(word) || word.split(['-', '_', '.']).any(is_jumble))
}

/// Whether a word is a token by its look alone. `sk-learn-compatible-models` only starts as one does.
pub fn is_token(word: &str) -> bool {
    mask::is_issued(word) && word.split(['-', '_', '.']).any(|run| run.len() >= 16 || is_jumble(run))
}

/// Letters and digits that change kind more often than those of words and names do.
fn is_jumble(run: &str) -> bool {
    let changes_kind = |pair: &&[u8]| match pair {
        [one, next] => {
            one.is_ascii_digit() != next.is_ascii_digit() || one.is_ascii_lowercase() && next.is_ascii_uppercase()
        }
        _ => false,
    };
    let changes = run.as_bytes().windows(2).filter(changes_kind).count();
    let is_number = run.bytes().all(|byte| byte.is_ascii_digit());
    run.len() >= 32 || run.len() >= 16 && is_number || run.len() >= 10 && changes >= 4 && changes * 4 >= run.len()
}

/// The part of the text that holds its URLs' passwords, or the tokens that stand for their users.
pub fn login_in_url(text: &str) -> Option<Range<usize>> {
    let secret = |(start, url): (usize, Address<'_>)| {
        let login = url.login?;
        let user = login.split_once(':').filter(|(user, _)| !looks_generated(user));
        Some(start + user.map_or(0, |(user, _)| user.len() + 1)..start + login.len())
    };
    urls(text).filter(|(_, url)| has_secret_login(url)).filter_map(secret).reduce(|first, last| first.start..last.end)
}

fn has_secret_login(url: &Address<'_>) -> bool {
    url.login.is_some_and(|login| match login.split_once(':') {
        Some((user, password)) => is_literal(password) || looks_generated(user),
        None => looks_generated(login),
    })
}

/// Each URL, with the offset of its authority.
fn urls(text: &str) -> impl Iterator<Item = (usize, Address<'_>)> {
    text.match_indices("://").filter_map(|(at, separator)| {
        let start = at + separator.len();
        let authority = text.get(start..)?.split(|it: char| it.is_whitespace() || "/\"'".contains(it)).next()?;
        Some((start, Address::parse(authority)))
    })
}

/// Whether a value is given outright, rather than left empty, left to be filled in, or fetched from elsewhere.
pub fn is_literal(value: &str) -> bool {
    let refers =
        ["$", "<", "{", "[", "%", "`", "***", "op://", "var.", "local.", "data.", "env(", "ENC[", "encrypted:"];
    let is_hash = value.starts_with("$2") || value.starts_with("$argon");
    !value.is_empty()
        && (is_hash || !refers.iter().any(|start| value.starts_with(start)))
        && !["null", "true", "false", "none"].iter().any(|word| word.eq_ignore_ascii_case(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_values_are_told_from_spelt_ones() {
        for value in [
            "k8Hq2LmZ0pXv7RtY4bNw",
            "3f786850e387550f",
            "ghp_0000000000000000",
            "https://hooks.example.com/T0a1B2c3D4e5",
        ] {
            assert!(looks_generated(value), "{value}");
        }
        for value in
            ["http://localhost:3001/api/v2", "us-east-1", "myVeryLongCamelCaseName", "postgresql15db", "86400000"]
        {
            assert!(!looks_generated(value), "{value}");
        }
    }

    #[test]
    fn a_password_is_real_only_for_another_machine() {
        assert!(looks_real("postgres://app:hunter2@db.example.com/app"));
        assert!(!looks_real("postgres://app:app@localhost/app postgres://app:app@db/app"));
        assert_eq!(login_in_url("url = https://dev:x@example.com"), Some(18..19));
        assert_eq!(login_in_url("ssh://git@example.com https://dev:${TOKEN}@example.com"), None);
    }
}
