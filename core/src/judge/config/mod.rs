//! The user's settings: the config file, the variables that override it, and the model's key.

pub(crate) mod document;
pub(crate) mod formats;
mod key;
mod nearest;
mod shape;
mod source;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub(crate) use key::ApiKey;
pub use key::is_well_formed_key;
pub(crate) use nearest::nearest;
pub use source::Mistake;
pub(crate) use source::{Cache, SettingsText, is_switched_on, locate, variable};

use crate::base::address::Address;
use crate::base::host::Host;
use crate::loss::Caps;
use crate::world::machine::Location;
use document::{Misfit, Setting};
use formats::FileFormat;

const CLOCKED_ENDPOINT: &str = "https://clocked.rezolve.ai/clocked/fill";
const CLOCKED_KEY_VARIABLE: &str = "CLOCKED_API_KEY";
const OTHER_KEY_VARIABLE: &str = "BASHGUARD_API_KEY";

/// The settings in effect, in the shape of the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    pub provider: Provider,
    pub policy: Switches,
    pub copies: CopyLimits,
    pub integrations: Integrations,
    pub log: Log,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provider {
    pub kind: ProviderKind,
    pub endpoint: String,
    pub model: Option<String>,
    pub api_key_env: String,
    /// `None` where it would lie in the home directory, and there is none.
    pub api_key_file: Option<String>,
    pub needs_key: bool,
    pub timeout_ms: u64,
    pub consult: Consult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProviderKind {
    Clocked,
    OpenAi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Consult {
    /// What is unknown or unrecognised.
    Uncertain,
    /// Everything not proven read-only.
    All,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Switches {
    pub fail_mode: FailMode,
    pub denylist: bool,
    pub allowlist: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailMode {
    Closed,
    Open,
}

/// A megabyte here is 2^20 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CopyLimits {
    pub enabled: bool,
    pub max_days: u64,
    pub max_megabytes: u64,
    pub max_files_per_call: u64,
    pub max_megabytes_per_call: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Integrations {
    pub claude: Claude,
    pub opencode: OpenCode,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claude {
    pub timeout_s: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenCode {
    pub timeout_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Log {
    pub file: Option<String>,
    pub max_megabytes: u64,
}

impl CopyLimits {
    /// For when the config cannot be read. Nothing may then be evicted, since the user's limits may be the higher.
    pub(crate) fn boundless() -> Self {
        Self { max_days: u64::MAX, max_megabytes: u64::MAX, ..Self::read(Setting(None)) }
    }

    pub(crate) fn caps(&self) -> Caps {
        let bytes = |megabytes: u64| megabytes.saturating_mul(1 << 20);
        Caps {
            files: self.max_files_per_call.try_into().unwrap_or(usize::MAX),
            bytes: bytes(self.max_megabytes_per_call.min(self.max_megabytes)),
            precaution_bytes: bytes(self.max_megabytes) / 16,
        }
    }

    fn read(table: Setting<'_>) -> Self {
        Self {
            enabled: table.get("enabled").flag().unwrap_or(true),
            max_days: table.get("max_days").number().unwrap_or(14),
            max_megabytes: table.get("max_megabytes").number().unwrap_or(2048),
            max_files_per_call: table.get("max_files_per_call").number().unwrap_or(20_000),
            max_megabytes_per_call: table.get("max_megabytes_per_call").number().unwrap_or(512),
        }
    }

    /// Turned on, and with no limit below its default, since a tiny store would keep nothing.
    pub(crate) fn required(self) -> Self {
        let least = Self::read(Setting(None));
        Self {
            enabled: true,
            max_days: self.max_days.max(least.max_days),
            max_megabytes: self.max_megabytes.max(least.max_megabytes),
            max_files_per_call: self.max_files_per_call.max(least.max_files_per_call),
            max_megabytes_per_call: self.max_megabytes_per_call.max(least.max_megabytes_per_call),
        }
    }
}

impl Log {
    pub(crate) fn read(table: Setting<'_>) -> Self {
        Self { file: table.get("file").string(), max_megabytes: table.get("max_megabytes").number().unwrap_or(10) }
    }
}

impl Config {
    /// Where the file is, or would be.
    pub(crate) fn path(host: &dyn Host, location: &Location) -> Option<String> {
        let written = variable(host, "BASHGUARD_CONFIG");
        locate(written.as_deref().unwrap_or("~/.bashguard/config.toml"), &location.cwd, location.home.as_deref())
    }

    /// The file at `path`, where there is one, with the variables laid over it.
    pub(crate) fn load(
        host: &dyn Host,
        location: &Location,
        path: Option<&str>,
        cache: &mut Cache<Self>,
    ) -> Result<Self, Mistake> {
        let mut config = match path.map(|path| SettingsText::read(host, path)).transpose()?.flatten() {
            Some(source) => Self::clone(&*cache.parsed(source, Self::parse)?),
            None => Self::read(Setting(None)),
        };
        let Self { provider, policy, log, .. } = &mut config;
        if let Some(endpoint) = variable(host, "BASHGUARD_ENDPOINT") {
            check_endpoint(&endpoint).map_err(|message| Mistake::new("BASHGUARD_ENDPOINT", message))?;
            provider.endpoint = endpoint;
        }
        if provider.kind == ProviderKind::OpenAi && provider.endpoint == CLOCKED_ENDPOINT {
            return Err(Mistake::new(path.unwrap_or_default(), "an `openai` provider needs an `endpoint`"));
        }
        if let Some(name) = variable(host, "BASHGUARD_API_KEY_ENV") {
            provider.api_key_env = name;
        }
        // Clocked's key goes to nobody else, even where a file that began as the template still names it.
        if provider.kind != ProviderKind::Clocked && provider.api_key_env.eq_ignore_ascii_case(CLOCKED_KEY_VARIABLE) {
            provider.api_key_env = OTHER_KEY_VARIABLE.into();
        }
        if let Some(mode) = variable(host, "BASHGUARD_FAIL_MODE") {
            let wrong = || Mistake::new("BASHGUARD_FAIL_MODE", format!("it must be `closed` or `open`, not `{mode}`"));
            policy.fail_mode = document::variant(&mode).ok_or_else(wrong)?;
        }
        for (name, file) in [("BASHGUARD_API_KEY_FILE", &mut provider.api_key_file), ("BASHGUARD_LOG", &mut log.file)] {
            let written = variable(host, name).or(file.take());
            *file = written.and_then(|written| locate(&written, &location.cwd, location.home.as_deref()));
        }
        Ok(config)
    }

    fn parse(source: &Rc<SettingsText>) -> Result<Self, Mistake> {
        let document = document::parse(source, FileFormat::Config)?;
        let root = Setting(Some(&document));
        let config = Self::read(root);
        config.check(root).map_err(|misfit| source.mistake(misfit.at, misfit.message))?;
        Ok(config)
    }

    /// What the format alone does not show.
    fn check(&self, root: Setting<'_>) -> Result<(), Misfit> {
        let provider = root.get("provider");
        check_endpoint(&self.provider.endpoint).map_err(|message| provider.get("endpoint").misfit(message))?;
        provider.get("api_key_file").require_anchored_path()?;
        root.get("log").get("file").require_anchored_path()?;
        match self.provider.kind {
            ProviderKind::OpenAi if self.provider.model.is_none() => {
                Err(provider.get("kind").misfit("an `openai` provider needs a `model`"))
            }
            ProviderKind::Clocked if !self.provider.needs_key => {
                Err(provider.get("needs_key").misfit("only an `openai` provider can do without a key"))
            }
            _ => Ok(()),
        }
    }

    /// The document's values, and the defaults for those that it lacks.
    fn read(root: Setting<'_>) -> Self {
        let (provider, policy, agents) = (root.get("provider"), root.get("policy"), root.get("integrations"));
        Self {
            provider: Provider {
                kind: provider.get("kind").choice().unwrap_or(ProviderKind::Clocked),
                endpoint: provider.get("endpoint").text().unwrap_or(CLOCKED_ENDPOINT).trim().into(),
                model: provider.get("model").string(),
                api_key_env: provider.get("api_key_env").text().unwrap_or(CLOCKED_KEY_VARIABLE).into(),
                api_key_file: Some(provider.get("api_key_file").text().unwrap_or("~/.bashguard/credentials").into()),
                needs_key: provider.get("needs_key").flag().unwrap_or(true),
                timeout_ms: provider.get("timeout_ms").number().unwrap_or(4000),
                consult: provider.get("consult").choice().unwrap_or(Consult::Uncertain),
            },
            policy: Switches {
                fail_mode: policy.get("fail_mode").choice().unwrap_or(FailMode::Closed),
                denylist: policy.get("denylist").flag().unwrap_or(true),
                allowlist: policy.get("allowlist").flag().unwrap_or(true),
            },
            copies: CopyLimits::read(root.get("copies")),
            integrations: Integrations {
                claude: Claude { timeout_s: agents.get("claude").get("timeout_s").number().unwrap_or(15) },
                opencode: OpenCode { timeout_ms: agents.get("opencode").get("timeout_ms").number().unwrap_or(15_000) },
            },
            log: Log::read(root.get("log")),
        }
    }
}

fn check_endpoint(url: &str) -> Result<(), &'static str> {
    match Address::url(url).filter(|url| matches!(url.scheme, Some("https" | "http")) && !url.authority.is_empty()) {
        None => Err("the endpoint must be a URL that starts with `https://` or `http://`"),
        Some(url) if url.login.is_some() => Err("the endpoint must not hold a user name or password"),
        Some(_) => Ok(()),
    }
}

/// The JSON Schema of the config file.
pub fn schema() -> serde_json::Value {
    FileFormat::Config.shape().schema()
}
