//! Everything that is settled before a call is looked at: where it is, the policy and the config.

use super::{Context, Guard, Judgement, consent};
use crate::base::host::{Entry, FileError, Host, Metadata};
use crate::base::mask::{hide, mask};
use crate::base::text::printable;
use crate::judge::config::{ApiKey, Config, CopyLimits, FailMode, Log, Mistake, is_switched_on, locate, variable};
use crate::judge::policy::{Policy, PolicyScope, layers};
use crate::world::machine::{Additions, KnownShares, Location, Machine};

/// These could loosen the guard, so an immutable policy at the system path hides them.
const LOCKED_VARIABLES: [&str; 5] =
    ["BASHGUARD_CONFIG", "BASHGUARD_ENDPOINT", "BASHGUARD_API_KEY_ENV", "BASHGUARD_API_KEY_FILE", "BASHGUARD_ROOT"];

/// Where an org's `[log]` names no file.
const USUAL_LOG: &str = "~/.bashguard/decisions.jsonl";

pub(super) struct Settings {
    pub location: Location,
    pub policy: Policy,
    pub config_path: Option<String>,
    pub config: Result<Config, Mistake>,
    /// A hidden variable that would have sent the model's requests elsewhere.
    pub diverted_by: Option<&'static str>,
}

/// What the history needs to know of the settings.
#[derive(Clone, Debug)]
pub struct Bearings {
    /// With symlinks resolved.
    pub root: String,
    pub home: Option<String>,
    pub copies: CopyLimits,
    pub person_may_allow: bool,
    /// The user's own policy file, where that may loosen anything.
    pub user_policy: Option<String>,
}

impl Guard {
    /// Runs `work` on the machine. A mistake in the settings stops nothing here, so that `undo` works regardless.
    pub(crate) fn survey<T>(&mut self, context: &Context<'_>, work: impl FnOnce(&Machine<'_>, &Bearings) -> T) -> T {
        let settings = self.settings(context);
        settings.with_machine(context, |machine| work(machine, &settings.bearings(machine)))
    }

    pub(super) fn settings(&mut self, context: &Context<'_>) -> Settings {
        let system = layers::system(context.host, &mut self.policies, context.cwd);
        let is_locked = system.flags().immutable;
        let host: &dyn Host = if is_locked { &Locked(context.host) } else { context.host };
        let location = Location::find(host, context.workspace, context.cwd, context.root, context.project);
        let policy = Policy { layers: layers::discover(host, &mut self.policies, system, &location, context.policy) };
        let config_path = Config::path(host, &location);
        let mut config = Config::load(host, &location, config_path.as_deref(), &mut self.configs);
        if let Ok(config) = &mut config {
            apply_locks(config, &policy, &location);
        }
        let diverted_by =
            LOCKED_VARIABLES.into_iter().take(2).find(|name| is_locked && variable(context.host, name).is_some());
        Settings { location, policy, config_path, config, diverted_by }
    }

    /// The settings, where no file has a mistake.
    pub(super) fn sound_settings(&mut self, context: &Context<'_>) -> Result<Settings, Mistake> {
        let settings = self.settings(context);
        let mistake = settings.config.as_ref().err().or(settings.policy.mistakes().next()).cloned();
        mistake.map_or(Ok(settings), Err)
    }
}

/// Overrules the user's config where the org's policy says so.
fn apply_locks(config: &mut Config, policy: &Policy, location: &Location) {
    let flags = policy.flags();
    if flags.immutable {
        config.policy.denylist = true;
        config.policy.fail_mode = FailMode::Closed;
    }
    if flags.require_copies {
        config.copies = config.copies.required();
    }
    if let Some(log) = policy.log() {
        let written = log.file.as_deref().unwrap_or(USUAL_LOG);
        config.log = Log { file: locate(written, &location.cwd, location.home.as_deref()), ..*log };
    }
}

impl Settings {
    pub fn is_disabled(&self, host: &dyn Host) -> bool {
        !self.policy.flags().disable_escape_hatch && is_switched_on(host, "BASHGUARD_DISABLE")
    }

    pub fn bearings(&self, machine: &Machine<'_>) -> Bearings {
        let is_own = |scope| matches!(scope, PolicyScope::User | PolicyScope::Explicit);
        let own = self.policy.layers.iter().find(|layer| is_own(layer.scope) && layer.restriction.is_none());
        Bearings {
            root: machine.root().into(),
            home: self.location.home.clone(),
            copies: self.config.as_ref().map_or_else(|_| CopyLimits::boundless(), |config| config.copies),
            person_may_allow: self.policy.flags().user_may_allow,
            user_policy: own.map(|layer| layer.path.clone()),
        }
    }

    pub fn requires_key(&self, host: &dyn Host) -> bool {
        self.policy.flags().require_key || is_switched_on(host, "BASHGUARD_REQUIRE_KEY")
    }

    pub fn with_machine<T>(&self, context: &Context<'_>, work: impl FnOnce(&Machine<'_>) -> T) -> T {
        let none = Additions::default();
        let mut additions =
            self.policy.additions(&Machine::new(context.host, context.workspace, &self.location, &none));
        additions.guard_files.extend(self.config_path.clone());
        if !self.policy.flags().immutable {
            additions.roots.extend_from_slice(context.roots);
        }
        if !context.consent.is_empty() && self.policy.flags().user_may_allow {
            additions.roots.extend(consent::roots(context.consent));
        }
        if let Ok(Config { provider, log, .. }) = &self.config {
            additions.guard_files.extend(provider.api_key_file.iter().chain(&log.file).cloned());
            additions.key_file.clone_from(&provider.api_key_file);
        }
        let Location { cwd, root, home } = &self.location;
        let known = [cwd, root].into_iter().chain(home).chain(&additions.roots).map(String::as_str);
        let shares = self.location.is_windows().then(|| KnownShares { host: context.host, known: known.collect() });
        let host = shares.as_ref().map_or(context.host, |shares| shares as &dyn Host);
        work(&Machine::new(host, context.workspace, &self.location, &additions))
    }

    /// The lines for `BASHGUARD_DEBUG`.
    pub fn trace(&self, host: &dyn Host, judgement: &Judgement) -> Vec<String> {
        let Judgement { verdict, facts, objections, question, .. } = judgement;
        let mut lines = vec![format!("cwd {}, root {}", self.location.cwd, self.location.root)];
        for layer in &self.policy.layers {
            let state = if layer.exists() { "exists" } else { "missing" };
            lines.push(format!("{} policy {} ({state})", layer.scope.as_str(), layer.path));
        }
        let words = facts.commands.iter().map(|command| facts.labels.show(&command.argv.join(" ")));
        lines.extend(words.map(|words| format!("command: {words}")));
        lines.extend(objections.iter().map(|objection| format!("{}: {}", objection.rule.id, objection.reason)));
        lines.push(format!("local verdict: {} ({})", verdict.decision.as_str(), verdict.source.as_str()));
        lines.extend(question.as_ref().map(|question| format!("asking {}", question.request.url)));
        let key = self.config.as_ref().ok().and_then(|config| ApiKey::stored(host, &config.provider).ok()?);
        let key = key.as_ref().map(|key| key.secret.as_str());
        lines.iter().map(|line| format!("debug: {}", printable::line(&hide(&mask(line), key)))).collect()
    }
}

/// A host without the [`LOCKED_VARIABLES`].
struct Locked<'a>(&'a dyn Host);

impl Host for Locked<'_> {
    fn var(&self, name: &str) -> Option<String> {
        self.0.var(name).filter(|_| !LOCKED_VARIABLES.contains(&name))
    }

    fn variable_names(&self) -> Vec<String> {
        self.0.variable_names()
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        self.0.stat(path)
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        self.0.read_link(path)
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        self.0.read(path, offset, limit)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        self.0.list(path)
    }
}
