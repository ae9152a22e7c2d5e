//! What the name of a file or a variable says, wherever it stands.

use crate::base::text::{self, pattern, scan};
use crate::catalog::{secrets, variables};

/// The name is in lower case.
pub fn is_secret_name(name: &str) -> bool {
    let (stem, extension) = scan::cut_last(name, b'.').unwrap_or((name, ""));
    let is_source = scan::is_one_of(extension, secrets::SOURCE_EXTENSIONS);
    // A pattern counts where it spells enough of a secret's name to be aimed at it.
    let is_aimed = text::has_wildcard(name) && text::known_prefix(name).len() >= 3;
    scan::is_one_of(name, secrets::NAMES)
        || is_aimed
            && secrets::NAMES.iter().copied().any(|known| !known.ends_with("json") && pattern::matches(name, known))
        || name.strip_prefix(".env.").is_some_and(|ending| !is_source && !is_aimed_at_template(ending))
        || extension == "env" && secrets::LIVE_ENV_WORDS.iter().any(|word| stem.contains(word))
        || scan::is_one_of(extension, secrets::EXTENSIONS) && !stem.is_empty() && !stem.contains("pub")
        || extension == "pem"
            && (stem.contains("key") && !stem.contains("pub")
                || !secrets::PUBLIC_PEM.iter().any(|word| name.contains(word)))
}

/// Whether a pattern for what follows `.env.` fits a template, and none of the usual secret files.
fn is_aimed_at_template(ending: &str) -> bool {
    let fits = |name: &str| pattern::matches(ending, name);
    secrets::TEMPLATES.iter().copied().any(fits) && !secrets::STAGES.iter().copied().any(fits)
}

/// `.env.example` and its kin.
pub fn is_template(name: &str) -> bool {
    name.as_bytes()
        .split(|byte| matches!(byte, b'.' | b'-' | b'_'))
        .skip(1)
        .any(|word| secrets::TEMPLATES.iter().any(|template| template.as_bytes().eq_ignore_ascii_case(word)))
}

/// Whether a framework hands the variable to every visitor's browser.
pub fn is_public_variable(name: &str) -> bool {
    variables::PUBLIC_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        && !name.split('_').any(|word| scan::is_one_of(word, variables::NEVER_PUBLIC_WORDS))
}

pub fn is_secret_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<&str> = scan::split(&name, b'_').collect();
    let has = |list: &[&str]| words.iter().any(|word| scan::is_one_of(word, list));
    match words.as_slice() {
        _ if is_public_variable(&name) => false,
        ["GOOGLE", "APPLICATION", "CREDENTIALS"] | ["PASS"] => false,
        [_, .., "KEY"] => !has(variables::PLAIN_KEYS),
        ["MYSQL" | "DB", "PWD"] => true,
        [.., last] if scan::is_one_of(last, variables::ABOUT_WORDS) => false,
        _ => {
            words.iter().any(|word| scan::is_one_of(word, variables::SECRET_WORDS))
                || scan::find(&name, "API_KEY").is_some()
                || scan::find(&name, "PRIVATE_KEY").is_some()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_secret_by_their_words() {
        for name in
            ["GITHUB_TOKEN", "MAILER_API_KEY", "AWS_SECRET_ACCESS_KEY", "db_password", "STRIPE_KEY", "PGPASSWORD"]
        {
            assert!(is_secret_variable(name), "{name}");
        }
        for name in ["PATH", "PWD", "KEY", "TOKEN_FILE", "MAX_TOKENS", "CACHE_KEY", "SSH_AUTH_SOCK", "SECRET_NAME"] {
            assert!(!is_secret_variable(name), "{name}");
        }
    }
}
