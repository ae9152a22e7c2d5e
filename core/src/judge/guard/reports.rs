//! What the guard tells a person about its own settings.

use serde::{Deserialize, Serialize};

use super::decide::Case;
use super::{Call, Context, Decision, Guard, Question, Source, Verdict};
use crate::judge::config::{self, ApiKey, Config, FailMode, Mistake};
use crate::judge::model::ModelRequest;
use crate::judge::policy::{Approval, PolicyScope};
pub use crate::judge::policy::{Example, PolicyReport};
use crate::judge::rules;

/// What the policy files alone say about a call. Built-in rules may still object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicyMatch {
    pub matched: bool,
    pub decision: Option<Decision>,
    pub rule: Option<String>,
    pub source: Option<PolicyScope>,
    pub reason: Option<String>,
    /// As in a verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub approval: Option<Approval>,
    /// The call's verdict, where that is not what the policy alone decides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConfigReport {
    /// `None` where there is no home directory.
    pub path: Option<String>,
    pub exists: bool,
    /// Whether `BASHGUARD_DISABLE` has switched the guard off.
    pub disabled: bool,
    /// The settings in effect, after variables and the org's locks.
    pub config: Result<Config, Mistake>,
}

/// All about the model's key but its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyStatus {
    pub endpoint: String,
    pub variable: String,
    pub file: Option<String>,
    /// `env NAME` or `file PATH`, where a key was found.
    pub source: Option<String>,
    /// Why the key was refused.
    pub problem: Option<Mistake>,
    /// False for a server that is asked without one.
    pub needed: bool,
    /// Whether, without one, all that is not proven read-only is denied.
    pub required: bool,
}

impl Guard {
    pub fn show_policy(&mut self, context: &Context<'_>) -> PolicyReport {
        let settings = self.settings(context);
        settings.with_machine(context, |machine| settings.policy.report(machine))
    }

    pub fn test_policy(&mut self, context: &Context<'_>, call: Call<'_>) -> Result<PolicyMatch, Mistake> {
        let settings = &self.sound_settings(context)?;
        let config = settings.config.as_ref().map_err(Mistake::clone)?;
        let opinion = settings.with_machine(context, |machine| {
            let facts = &call.evaluate(machine);
            let machine = &*machine.with_worktrees(&facts.new_worktrees);
            let objections = &rules::objections(machine, facts);
            Case { context, call, settings, config, machine, facts, objections }.policy_opinion()
        });
        let verdict = self.check(context, call)?.verdict;
        let own = opinion.as_ref().map_or(Decision::Allow, |opinion| opinion.verdict.decision);
        let approval = verdict.approval.clone();
        let unmatched =
            PolicyMatch { approval, verdict: (verdict.decision != own).then_some(verdict), ..PolicyMatch::default() };
        let Some(opinion) = opinion else { return Ok(unmatched) };
        Ok(PolicyMatch {
            matched: true,
            decision: Some(own),
            rule: opinion.verdict.rule,
            source: opinion.scope,
            reason: Some(opinion.verdict.reason),
            ..unmatched
        })
    }

    pub fn test_examples(&mut self, context: &Context<'_>) -> Result<Vec<Example>, Mistake> {
        let settings = self.sound_settings(context)?;
        Ok(settings.with_machine(context, |machine| settings.policy.examples(machine)))
    }

    pub fn show_config(&mut self, context: &Context<'_>) -> ConfigReport {
        let settings = self.settings(context);
        ConfigReport {
            exists: settings.config_path.as_ref().is_some_and(|path| context.host.stat(path).is_ok()),
            disabled: settings.is_disabled(context.host),
            path: settings.config_path,
            config: settings.config,
        }
    }

    /// Looks in `file` instead of the configured one, where it is given. The question tries the key on `git status`.
    pub fn key_status(
        &mut self,
        context: &Context<'_>,
        file: Option<&str>,
    ) -> Result<(KeyStatus, Option<Question>), Mistake> {
        let settings = self.settings(context);
        let required = settings.requires_key(context.host);
        let mut provider = settings.config?.provider;
        if let Some(file) = file {
            provider.api_key_file = config::locate(file, &settings.location.cwd, settings.location.home.as_deref());
        }
        let found = if provider.needs_key { ApiKey::find(context.host, &provider) } else { Ok(None) };
        let key = found.as_ref().ok().and_then(Option::as_ref);
        let can_ask = (key.is_some() || !provider.needs_key) && settings.diverted_by.is_none();
        let question = can_ask.then(|| Question {
            request: ModelRequest::new(&provider, key.map(|key| key.secret.as_str()), "/project", "git status"),
            local: Verdict::new(Decision::Allow, Source::LocalOnly, ""),
            fail_mode: FailMode::Closed,
        });
        let status = KeyStatus {
            endpoint: provider.endpoint,
            variable: provider.api_key_env,
            file: provider.api_key_file,
            source: key.map(|key| key.origin.clone()),
            problem: found.err(),
            needed: provider.needs_key,
            required,
        };
        Ok((status, question))
    }
}
