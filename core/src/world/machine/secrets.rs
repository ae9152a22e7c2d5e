//! Which files and variables hold secrets. They are known by name, whether they exist or not.

use super::zones::starts_with_glob;
use super::{Machine, Zone};
use crate::base::path;
use crate::base::text::{self, pattern};
use crate::facts::effects::Target;

const NAMES: &str = ".env .netrc _netrc .pgpass .git-credentials .pypirc .vault-token .my.cnf .htpasswd .dev.vars \
    .dockercfg .s3cfg .boto .credentials.json credentials.json client_secret.json service-account.json \
    service_account.json serviceaccount.json application_default_credentials.json credentials.tfrc.json secrets.json \
    secrets.yaml secrets.yml secrets.toml .secrets id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk";

const EXTENSIONS: [&str; 8] = ["key", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "keytab"];

/// Words that mark a `.pem` file as public.
const PUBLIC_PEM: [&str; 9] = ["cert", "crt", "chain", "pub", "csr", "ca.", "ca-", "bundle", "dhparam"];

const TEMPLATES: [&str; 8] = ["example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"];

const STAGES: &str = "local dev development test staging prod production";

/// Under the home directory: files, and directories of which everything is secret.
const IN_HOME: &str = ".aws/credentials .aws/sso/cache .aws/cli/cache .azure/accessTokens.json .azure/msal_token_cache.* \
    .bashguard/credentials .cargo/credentials* .codex/auth.json .composer/auth.json .config/composer/auth.json \
    .config/doctl/config.yaml .config/gcloud/access_tokens.db .config/gcloud/credentials.db \
    .config/gcloud/legacy_credentials .config/gh/hosts.yml .config/git/credentials .config/glab-cli/config.yml \
    .config/hub .config/op .config/rclone/rclone.conf .config/sops/age .docker/config.json .fly/config.yml \
    .gem/credentials .gemini/oauth_creds.json .gnupg/private-keys-v1.d .gnupg/secring.gpg .kube/config \
    .local/share/keyrings .local/share/opencode/auth.json .npmrc .password-store .pulumi/credentials.json \
    .config/containers/auth.json .config/github-copilot .config/helm/registry/config.json .config/netlify/config.json \
    .config/stripe/config.toml .databrickscfg .kaggle/kaggle.json .local/share/com.vercel.cli/auth.json .mylogin.cnf \
    .oci/sessions .wrangler/config .config/.wrangler/config .terraformrc .cache/huggingface/token Library/Keychains";

/// Directories in the home directory that exist to hold credentials.
const KEY_DIRECTORIES: [&str; 8] =
    [".ssh", ".aws", ".gnupg", ".kube", ".docker", ".azure", ".config/gcloud", ".config/gh"];

const PUBLIC_IN_SSH: [&str; 6] = ["config", "known_hosts", "authorized_keys", "allowed_signers", "rc", "agent"];

const SYSTEM_FILES: [&str; 5] =
    ["/etc/shadow", "/etc/gshadow", "/etc/ssh/ssh_host_*_key", "/etc/ssl/private/*", "/run/secrets/*"];

const SECRET_WORDS: [&str; 10] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "PASS", "APIKEY", "CREDENTIALS", "PAT", "PGPASSWORD"];

/// A variable that ends in one of these is about a secret, and is not one.
const ABOUT_WORDS: &str =
    "FILE PATH DIR NAME URL URI ID TYPE COUNT LIMIT LENGTH LEN TTL EXPIRY ENV VAR HEADER ARN STORE ENDPOINT SET";

/// `…_KEY` is a secret unless one of these says what kind of key it is.
const PLAIN_KEYS: &str =
    "PUBLIC PUB PUBLISHABLE CACHE SORT PRIMARY FOREIGN PARTITION PROJECT ISSUE OBJECT S3 IDEMPOTENCY";

impl Machine<'_> {
    pub fn is_secret(&self, target: &Target) -> bool {
        if let Some(answer) = self.workspace.is_secret(&target.path) {
            return answer;
        }
        let is_named = |at: &str| self.is_secret_path(at) || self.is_named_by(&self.additions.secrets, at);
        let by_name = is_named(&target.path) || target.named != target.path && is_named(&target.named);
        by_name && self.zone(target) != Zone::Scratch
    }

    /// Whether reading everything under this directory reads credentials: `~/.ssh`, or home itself.
    pub fn holds_credentials(&self, target: &Target) -> bool {
        let Some(home) = self.home() else { return false };
        let in_home = path::relative_to(&target.path, home);
        in_home.is_some_and(|rest| KEY_DIRECTORIES.contains(&rest))
    }

    fn is_secret_path(&self, at: &str) -> bool {
        let name = path::name(at).to_ascii_lowercase();
        if is_template(&name) || name.ends_with(".pub") {
            return false;
        }
        if is_secret_name(&name) || at.starts_with('/') && SYSTEM_FILES.iter().any(|file| starts_with_glob(at, file)) {
            return true;
        }
        // The test for a dot spares most paths the look-up of the home directory.
        let in_home =
            (at.contains("/.") || at.contains("/Library/")).then(|| path::relative_to(at, self.home()?)).flatten();
        in_home.is_some_and(|rest| match rest.strip_prefix(".ssh/") {
            Some(file) => !PUBLIC_IN_SSH.iter().any(|public| file.starts_with(public)),
            None => IN_HOME.split(' ').any(|secret| starts_with_glob(rest, secret)),
        })
    }
}

fn is_secret_name(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_source = matches!(extension, "md" | "ts" | "js" | "mjs" | "cjs" | "py" | "rb" | "go" | "rs");
    // A pattern counts where it spells enough of a secret's name to be aimed at it.
    let is_aimed = text::has_wildcard(name) && text::known_prefix(name).len() >= 3;
    text::is_among(name, NAMES)
        || is_aimed && NAMES.split(' ').any(|known| !known.ends_with("json") && pattern::matches(name, known))
        || name.strip_prefix(".env.").is_some_and(|ending| !is_source && !is_aimed_at_template(ending))
        || extension == "env" && ["prod", "secret", "staging"].iter().any(|word| stem.contains(word))
        || EXTENSIONS.contains(&extension) && !stem.is_empty() && !stem.contains("pub")
        || extension == "pem"
            && (stem.contains("key") && !stem.contains("pub") || !PUBLIC_PEM.iter().any(|word| name.contains(word)))
}

/// Whether a pattern for what follows `.env.` fits a template, and none of the usual secret files.
fn is_aimed_at_template(ending: &str) -> bool {
    let fits = |name: &str| pattern::matches(ending, name);
    TEMPLATES.into_iter().any(fits) && !STAGES.split(' ').any(fits)
}

/// `.env.example` and its kin.
pub fn is_template(name: &str) -> bool {
    name.split(['.', '-', '_']).skip(1).any(|word| TEMPLATES.iter().any(|template| template.eq_ignore_ascii_case(word)))
}

pub fn is_secret_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<&str> = name.split('_').collect();
    let has = |list: &str| words.iter().any(|word| text::is_among(word, list));
    match words.as_slice() {
        ["GOOGLE", "APPLICATION", "CREDENTIALS"] | ["PASS"] => false,
        [_, .., "KEY"] => !has(PLAIN_KEYS),
        ["MYSQL" | "DB", "PWD"] => true,
        [.., last] if text::is_among(last, ABOUT_WORDS) => false,
        _ => {
            words.iter().any(|word| SECRET_WORDS.contains(word))
                || name.contains("API_KEY")
                || name.contains("PRIVATE_KEY")
        }
    }
}

/// Whether the value is a URL with a password in it.
pub fn value_holds_password(value: &str) -> bool {
    let authority = value.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    authority.and_then(|authority| authority.rsplit_once('@')).is_some_and(|(user, _)| user.contains(':'))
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
