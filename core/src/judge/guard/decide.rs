//! From facts to a verdict. Every layer may object, and the strictest objection stands; among equals, the first.

use super::consent;
use super::settings::Settings;
use super::{
    ASK_THE_USER, Call, Caller, Cause, Context, Decision, Judgement, Question, SEE_DOCTOR, Source, Verdict, fallback,
};
use crate::facts::effects::{Action, Class, Command, Facts, Limit};
use crate::judge::config::{ApiKey, Config, Consult, FailMode};
use crate::judge::model::ModelRequest;
use crate::judge::policy::{self, Approval, CalledTool, Hit, PolicyScope, Ruling, Softened, Subject, Uncertain};
use crate::judge::rules::Objection;
use crate::parse::syntax::Span;
use crate::world::machine::Machine;
use crate::world::store::{Firmness, Ground};

/// One yes opens no more places than a person would read.
const MAX_PLACES: usize = 16;

/// One call, and all that is known about it.
pub(super) struct Case<'a> {
    pub context: &'a Context<'a>,
    pub call: Call<'a>,
    pub settings: &'a Settings,
    pub config: &'a Config,
    pub machine: &'a Machine<'a>,
    pub facts: &'a Facts,
    pub objections: &'a [Objection],
}

/// What one layer says.
pub(super) struct Opinion {
    pub verdict: Verdict,
    cause: Option<Cause>,
    /// The policy file behind it.
    pub scope: Option<PolicyScope>,
}

impl Case<'_> {
    /// The judgement, without its facts and objections.
    pub fn decide(&self) -> Judgement {
        if let Some(limit) = self.facts.exceeded {
            return self.refuse(past_limit(limit));
        }
        let subject = self.subject();
        let Some(ruling) = self.settings.policy.rule_on(&subject) else { return self.refuse(too_long_for_policy()) };
        let standing = self.standing(&ruling);
        let (by_rule, confinement, uncertainty) =
            (self.rule_objection(&ruling), self.confinement(), self.uncertainty(&ruling));
        let grounds = self.grounds(&standing, [&by_rule, &confinement, &uncertainty]);
        let objection = strictest([by_rule, built_in(&standing), confinement, uncertainty]);
        let allowed = ruling.allowed();
        let only_reads =
            self.objections.is_empty() && self.facts.commands.iter().all(|it| it.class() == Class::SafeRead);
        let is_settled = allowed.is_some() || (only_reads && self.config.policy.allowlist);
        let mut judgement =
            match objection.or(allowed.or(self.exception(&ruling)).map(|hit| self.opinion(&ruling, hit))) {
                Some(Opinion { verdict, cause, .. }) => Judgement { cause, ..verdict.into() },
                None if is_settled => Verdict::new(Decision::Allow, Source::Allowlist, "It only reads.").into(),
                None => Verdict::new(Decision::Allow, Source::LocalOnly, "No rule objects.").into(),
            };
        judgement.grounds = grounds;
        if !matches!(self.call, Call::Files(_)) && self.settings.policy.approves() {
            judgement.verdict.approval = Some(match judgement.verdict.decision {
                Decision::Allow => self.settings.policy.approval(&ruling, self.objections),
                Decision::Ask | Decision::Deny => Approval::stopped(),
            });
        }
        if !is_settled && judgement.verdict.decision != Decision::Deny {
            self.involve_model(&ruling, &mut judgement);
        }
        judgement
    }

    /// The call was not judged, so it may hold anything that the floor or an org's policy would stop.
    fn refuse(&self, verdict: Verdict) -> Judgement {
        let has_org = self.settings.policy.layers.iter().any(|layer| layer.scope == PolicyScope::Org && layer.exists());
        let firmness = if has_org { Firmness::Locked } else { Firmness::Floor };
        let ground = self.ground(verdict.rule.as_deref().unwrap_or_default(), firmness);
        Judgement { grounds: vec![Ground { is_by_rule: false, ..ground }], ..verdict.into() }
    }

    fn subject(&self) -> Subject<'_> {
        let tool = match (self.call, self.context.tool) {
            (Call::Mcp(call), _) => CalledTool::Mcp(call),
            (_, Some(name)) => CalledTool::Own(name),
            (_, None) => CalledTool::None,
        };
        Subject::new(self.machine, self.facts, self.call.text(), tool)
    }

    /// What the policy files alone say, if anything.
    pub fn policy_opinion(&self) -> Option<Opinion> {
        let subject = self.subject();
        let Some(ruling) = self.settings.policy.rule_on(&subject) else {
            return Some(Opinion { verdict: too_long_for_policy(), cause: None, scope: None });
        };
        strictest([self.rule_objection(&ruling), self.confinement(), self.uncertainty(&ruling)]).or_else(|| {
            ruling.allowed().or(self.exception(&ruling)).or(ruling.approved()).map(|hit| self.opinion(&ruling, hit))
        })
    }

    /// The first rule that lifts a built-in one by its id.
    fn exception<'r>(&self, ruling: &Ruling<'r>) -> Option<Hit<'r>> {
        self.objections.iter().find_map(|objection| ruling.exception_to(objection))
    }

    fn rule_objection(&self, ruling: &Ruling<'_>) -> Option<Opinion> {
        ruling.stop.map(|hit| self.opinion(ruling, hit))
    }

    fn opinion(&self, ruling: &Ruling<'_>, hit: Hit<'_>) -> Opinion {
        let Hit { rule, layer, command, .. } = hit;
        let decision = rule.action.decision();
        let hint = rule.hint.clone().or((decision == Decision::Deny).then(|| ASK_THE_USER.into()));
        let whole = Span { start: 0, end: self.call.text().len() };
        let span = command.and_then(|index| self.facts.commands.get(index)).map_or(whole, |command| command.span);
        Opinion {
            verdict: Verdict { hint, ..Verdict::new(decision, Source::Policy, ruling.reason(hit)).with_rule(&rule.id) },
            cause: Some(Cause { command, span }),
            scope: Some(layer.scope),
        }
    }

    /// The built-in objections that neither a policy nor a person has lifted.
    fn standing(&self, ruling: &Ruling<'_>) -> Vec<(&Objection, Decision)> {
        let weigh = |objection: &Objection| match self.settings.policy.softened(objection.rule.id) {
            _ if ruling.lifting(objection).is_some() => None,
            _ if objection.rule.floor => Some(Decision::Deny),
            _ if !self.config.policy.denylist => None,
            _ if consent::covers(self.context.consent, objection) && self.settings.policy.flags().user_may_allow => {
                None
            }
            Some(Softened::Off) => None,
            Some(Softened::Ask) => Some(Decision::Ask),
            None => Some(Decision::Deny),
        };
        self.objections.iter().filter_map(|objection| Some((objection, weigh(objection)?))).collect()
    }

    fn grounds(&self, standing: &[(&Objection, Decision)], of_policy: [&Option<Opinion>; 3]) -> Vec<Ground> {
        let mut grounds = Vec::new();
        for Opinion { verdict, scope, .. } in of_policy.into_iter().flatten() {
            let is_orgs_own = *scope == Some(PolicyScope::Org) && verdict.decision == Decision::Deny;
            let firmness = if is_orgs_own { Firmness::Locked } else { Firmness::Ordinary };
            grounds.push(self.ground(verdict.rule.as_deref().unwrap_or_default(), firmness));
        }
        for (objection, _) in standing {
            let firmness = if objection.rule.floor { Firmness::Floor } else { Firmness::Ordinary };
            for spot in &objection.spots {
                let place = spot.clone().filter(|_| grounds.len() < MAX_PLACES);
                let ground = Ground { place, ..self.ground(objection.rule.id, firmness) };
                if !grounds.contains(&ground) {
                    grounds.push(ground);
                }
            }
        }
        grounds
    }

    fn ground(&self, rule: &str, firmness: Firmness) -> Ground {
        let firmness = if self.settings.policy.flags().user_may_allow { firmness } else { Firmness::Locked };
        Ground { rule: rule.into(), firmness, is_by_rule: true, place: None }
    }

    fn confinement(&self) -> Option<Opinion> {
        let scope = self.settings.policy.scope_of(|file| file.confined.as_ref().is_some_and(|it| it.value))?;
        let (command, span, reason) = policy::escape_from_workspace(self.machine, self.facts)?;
        let verdict = Verdict::new(Decision::Deny, Source::Policy, reason).with_rule("confined");
        let verdict = verdict.with_hint("Keep to the workspace, for temporary files too, or ask the user.");
        Some(Opinion { verdict, cause: Some(Cause { command: Some(command), span }), scope: Some(scope) })
    }

    fn uncertainty(&self, ruling: &Ruling<'_>) -> Option<Opinion> {
        let setting = self.settings.policy.mode().uncertain;
        let decision = match setting {
            Uncertain::Pass => return None,
            Uncertain::Ask => Decision::Ask,
            Uncertain::Deny => Decision::Deny,
        };
        let (index, command) = self.uncertain_command(ruling)?;
        let hidden = command.effects.iter().find_map(|effect| match &effect.action {
            Action::Unknown(what) => Some((format!("bashguard cannot see {what}."), effect.span)),
            _ => None,
        });
        let (reason, span) = hidden.unwrap_or_else(|| {
            let program = command.unrecognised.as_deref().unwrap_or_default();
            (format!("bashguard does not know what `{program}` does."), command.span)
        });
        let verdict = Verdict::new(decision, Source::Policy, self.facts.labels.show(&reason)).with_rule("uncertain");
        Some(Opinion {
            verdict: verdict.with_hint("Write it out with well-known programs, or ask the user."),
            cause: Some(Cause { command: Some(index), span }),
            scope: self.settings.policy.scope_of(|file| file.uncertain.as_ref().is_some_and(|it| it.value == setting)),
        })
    }

    /// The first that is unknown, or unrecognised and not covered by a rule.
    fn uncertain_command(&self, ruling: &Ruling<'_>) -> Option<(usize, &Command)> {
        self.facts.commands.iter().enumerate().find(|(index, command)| {
            let is_named = ruling.allows(*index).is_some() || ruling.approves(*index);
            command.is_unknown() || (command.unrecognised.is_some() && !is_named)
        })
    }

    /// Adds the question for the model, where there is one. The key is looked up only where it matters.
    fn involve_model(&self, ruling: &Ruling<'_>, judgement: &mut Judgement) {
        let (provider, fail_mode) = (&self.config.provider, self.config.policy.fail_mode);
        let is_wanted = self.context.online
            && matches!(self.call, Call::Command(..))
            && (provider.consult == Consult::All || self.uncertain_command(ruling).is_some());
        let is_required = self.settings.requires_key(self.context.host);
        if !is_wanted && !is_required {
            return;
        }
        let key = if provider.needs_key { ApiKey::find(self.context.host, provider) } else { Ok(None) };
        let failure = match (key, self.settings.diverted_by) {
            (Err(mistake), _) => {
                judgement.notes.push(mistake.to_string());
                let fail_mode = if is_required { FailMode::Closed } else { fail_mode };
                fallback(fail_mode, "The model's key cannot be used as it is set up.".into())
            }
            (Ok(None), _) if provider.needs_key && is_required => {
                let reason = "This is not proven read-only, and the model that must judge it has no key.";
                Verdict::new(Decision::Deny, Source::Fallback, reason).with_hint(SEE_DOCTOR)
            }
            (Ok(key), _) if !is_wanted || (provider.needs_key && key.is_none()) => return,
            // The user meant the command for another server, so it must not go to this one either.
            (Ok(_), Some(variable)) => {
                judgement.notes.push(format!("{variable} is set, which the org's immutable policy does not allow"));
                fallback(fail_mode, "The model could not be asked.".into())
            }
            (Ok(key), None) => {
                let secret = key.as_ref().map(|key| key.secret.as_str());
                let request = ModelRequest::new(provider, secret, &self.settings.location.cwd, self.call.text());
                let request = ModelRequest { timeout_ms: self.model_timeout_ms(), ..request };
                judgement.question = Some(Question { request, local: judgement.verdict.clone(), fail_mode });
                return;
            }
        };
        if failure.decision >= judgement.verdict.decision {
            (judgement.verdict, judgement.cause) = (failure.replacing(&judgement.verdict), None);
        }
    }

    fn model_timeout_ms(&self) -> u64 {
        let Config { provider, integrations, .. } = self.config;
        provider.timeout_ms.min(match self.context.caller {
            Caller::Direct => u64::MAX,
            // Most agents run the call when a hook times out, so there must be time left to deny it.
            Caller::Hook => integrations.claude.timeout_s * 900,
            Caller::OpenCodePlugin => integrations.opencode.timeout_ms,
        })
    }
}

/// Of the objections that stand, one of the floor, else the first of the strictest.
fn built_in(standing: &[(&Objection, Decision)]) -> Option<Opinion> {
    let &(objection, decision) =
        standing.iter().rev().max_by_key(|(objection, decision)| (objection.rule.floor, *decision))?;
    let verdict = Verdict::new(decision, Source::Denylist, &objection.reason).with_rule(objection.rule.id);
    let cause = Cause { command: Some(objection.command), span: objection.span };
    Some(Opinion { verdict: verdict.with_hint(&objection.hint), cause: Some(cause), scope: None })
}

fn strictest<const N: usize>(opinions: [Option<Opinion>; N]) -> Option<Opinion> {
    opinions.into_iter().flatten().rev().max_by_key(|opinion| opinion.verdict.decision)
}

fn past_limit(limit: Limit) -> Verdict {
    let (id, reason) = match limit {
        Limit::CommandSize => ("limit-size", "The command is over the limit of 1 MiB, so it cannot be judged."),
        Limit::Work => ("limit-size", "With the values that it may have, the command stands for too many to judge."),
        Limit::Nesting => ("limit-nesting", "The command nests past the limit of 100 levels, so it cannot be judged."),
    };
    refusal(id, reason)
}

fn too_long_for_policy() -> Verdict {
    refusal("limit-size", "The command and what it runs are too long to try every rule on, so it cannot be judged.")
}

fn refusal(id: &str, reason: &str) -> Verdict {
    Verdict::new(Decision::Deny, Source::Denylist, reason).with_rule(id).with_hint("Split it into smaller commands.")
}
