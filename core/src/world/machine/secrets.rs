//! Which files and variables hold secrets. They are known by name, whether they exist or not.

use super::zones::starts_with_glob;
use super::{Machine, Target, Zone};
use crate::base::path;
use crate::base::text::{self, pattern};
use crate::catalog::{agents, secrets, variables};

impl Machine<'_> {
    pub fn is_secret(&self, target: &Target) -> bool {
        if self.is_stored(target) {
            return true;
        }
        if let Some(answer) = self.workspace.is_secret(&target.path) {
            return answer;
        }
        let is_named = |at: &str| self.additions.is_secret_file(at).unwrap_or_else(|| self.is_secret_path(at));
        let by_name = is_named(&target.path) || target.named != target.path && is_named(&target.named);
        by_name && self.zone(target) != Zone::Scratch
    }

    pub fn is_secret_variable(&self, name: &str) -> bool {
        self.additions.is_secret_variable(name).unwrap_or_else(|| is_secret_variable(name))
    }

    /// Whether reading everything under this directory reads credentials: `~/.ssh`, or home itself.
    pub fn holds_credentials(&self, target: &Target) -> bool {
        let in_home = self.home().and_then(|home| path::relative_to(&target.path, home));
        self.is_stored(target) || in_home.is_some_and(|rest| secrets::KEY_DIRECTORIES.contains(&rest))
    }

    fn is_secret_path(&self, at: &str) -> bool {
        let name = path::name(at).to_ascii_lowercase();
        if is_template(&name) || name.ends_with(".pub") {
            return false;
        }
        if is_secret_name(&name)
            || at.starts_with('/') && secrets::SYSTEM_FILES.iter().any(|file| starts_with_glob(at, file))
        {
            return true;
        }
        // The test for a dot spares most paths the look-up of the home directory.
        let in_home =
            (at.contains("/.") || at.contains("/Library/")).then(|| path::relative_to(at, self.home()?)).flatten();
        in_home.is_some_and(|rest| match rest.strip_prefix(".ssh/") {
            Some(file) => !secrets::PUBLIC_IN_SSH.iter().any(|public| file.starts_with(public)),
            None => secrets::IN_HOME
                .iter()
                .copied()
                .chain(agents::all(|agent| agent.credentials))
                .any(|secret| starts_with_glob(rest, secret)),
        })
    }
}

fn is_secret_name(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_source = secrets::SOURCE_EXTENSIONS.contains(&extension);
    // A pattern counts where it spells enough of a secret's name to be aimed at it.
    let is_aimed = text::has_wildcard(name) && text::known_prefix(name).len() >= 3;
    secrets::NAMES.contains(&name)
        || is_aimed
            && secrets::NAMES.iter().copied().any(|known| !known.ends_with("json") && pattern::matches(name, known))
        || name.strip_prefix(".env.").is_some_and(|ending| !is_source && !is_aimed_at_template(ending))
        || extension == "env" && secrets::LIVE_ENV_WORDS.iter().any(|word| stem.contains(word))
        || secrets::EXTENSIONS.contains(&extension) && !stem.is_empty() && !stem.contains("pub")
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
    name.split(['.', '-', '_'])
        .skip(1)
        .any(|word| secrets::TEMPLATES.iter().any(|template| template.eq_ignore_ascii_case(word)))
}

pub fn is_secret_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<&str> = name.split('_').collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    match words.as_slice() {
        ["GOOGLE", "APPLICATION", "CREDENTIALS"] | ["PASS"] => false,
        [_, .., "KEY"] => !has(variables::PLAIN_KEYS),
        ["MYSQL" | "DB", "PWD"] => true,
        [.., last] if variables::ABOUT_WORDS.contains(last) => false,
        _ => {
            words.iter().any(|word| variables::SECRET_WORDS.contains(word))
                || name.contains("API_KEY")
                || name.contains("PRIVATE_KEY")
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
