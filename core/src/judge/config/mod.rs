//! The user's settings: the config file, the variables that override it, and the model's key.

pub(crate) mod document;
mod key;
mod source;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub(crate) use key::Key;
pub use key::is_well_formed_key;
pub use source::Mistake;
pub(crate) use source::{Cache, Source, is_switched_on, locate, variable};

use crate::base::address::Address;
use crate::base::host::Host;
use crate::base::path;
use crate::world::machine::Location;
use document::{Node, Shape, optional};

const CLOCKED_ENDPOINT: &str = "https://clocked.rezolve.ai/clocked/fill";

const MILLISECONDS: Shape = Shape::Number { least: 1, most: 3_600_000 };
const SECONDS: Shape = Shape::Number { least: 1, most: 3600 };
const PROVIDER: Shape = Shape::Table(&[
    optional("kind", Shape::Choice(&["clocked", "openai"]), "`openai` is any chat-completions server."),
    optional("endpoint", Shape::Text, "The URL that is posted to."),
    optional("model", Shape::Text, "The model's name, for `openai`."),
    optional("api_key_env", Shape::Text, "The variable that holds the key."),
    optional("api_key_file", Shape::Text, "The file that holds the key."),
    optional("needs_key", Shape::Flag, "False for an `openai` server that is asked without a key."),
    optional("timeout_ms", MILLISECONDS, "How long the whole exchange may take."),
    optional("consult", Shape::Choice(&["uncertain", "all"]), "Which commands the model is asked about."),
]);
const SWITCHES: Shape = Shape::Table(&[
    optional("fail_mode", Shape::Choice(&["closed", "open"]), "Whether a failure denies or allows."),
    optional("denylist", Shape::Flag, "Whether the built-in rules above the floor apply."),
    optional("allowlist", Shape::Flag, "Whether what is proven read-only passes at once."),
]);
const INTEGRATIONS: Shape = Shape::Table(&[
    optional("claude", Shape::Table(&[optional("timeout_s", SECONDS, "The hook's timeout.")]), "Claude Code."),
    optional("opencode", Shape::Table(&[optional("timeout_ms", MILLISECONDS, "The plugin's timeout.")]), "OpenCode."),
]);
const FORMAT: Shape = Shape::Table(&[
    optional("provider", PROVIDER, "The optional model layer."),
    optional("policy", SWITCHES, "Which layers decide."),
    optional("integrations", INTEGRATIONS, "Settings for each agent."),
    optional("log", Shape::Table(&[optional("file", Shape::Text, "Where to append.")]), "The decision log."),
]);

/// The settings in effect, in the shape of the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    pub provider: Provider,
    pub policy: Switches,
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
        let mut config = match path.map(|path| Source::look_for(host, path)).transpose()?.flatten() {
            Some(source) => Self::clone(&*cache.parsed(source, Self::parse)?),
            None => Self::read(Node(None)),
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

    fn parse(source: &Rc<Source>) -> Result<Self, Mistake> {
        let document = document::parse(source, &FORMAT)?;
        let (root, provider) = (Node(Some(&document)), Node(Some(&document)).get("provider"));
        let config = Self::read(root);
        let wrong = |node: Node<'_>, message: &str| source.mistake(node.at().unwrap_or(0), message);
        check_endpoint(&config.provider.endpoint).map_err(|message| wrong(provider.get("endpoint"), message))?;
        for file in [provider.get("api_key_file"), root.get("log").get("file")] {
            let is_anchored = |text: &str| text.starts_with(['~', '/']) || path::looks_windows(text);
            if !file.text().is_none_or(is_anchored) {
                return Err(wrong(file, "this path must be absolute, or start with `~`"));
            }
        }
        match config.provider.kind {
            ProviderKind::OpenAi if config.provider.model.is_none() => {
                Err(wrong(provider.get("kind"), "an `openai` provider needs a `model`"))
            }
            ProviderKind::Clocked if !config.provider.needs_key => {
                Err(wrong(provider.get("needs_key"), "only an `openai` provider can do without a key"))
            }
            _ => Ok(config),
        }
    }

    /// The document's values, and the defaults for those that it lacks.
    fn read(root: Node<'_>) -> Self {
        let (provider, policy, agents) = (root.get("provider"), root.get("policy"), root.get("integrations"));
        Self {
            provider: Provider {
                kind: provider.get("kind").choice().unwrap_or(ProviderKind::Clocked),
                endpoint: provider.get("endpoint").text().unwrap_or(CLOCKED_ENDPOINT).trim().into(),
                model: provider.get("model").string(),
                api_key_env: provider.get("api_key_env").text().unwrap_or("CLOCKED_API_KEY").into(),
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
            integrations: Integrations {
                claude: Claude { timeout_s: agents.get("claude").get("timeout_s").number().unwrap_or(15) },
                opencode: OpenCode { timeout_ms: agents.get("opencode").get("timeout_ms").number().unwrap_or(15_000) },
            },
            log: Log { file: root.get("log").get("file").string() },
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
    FORMAT.schema()
}
