//! bashguard's own policy, config and key, as the module reports them.

use bashguard_core::api::{
    ConfigReport, KeyStatus, PolicyReport, Scope, ShowConfig, ShowKey, ShowPolicy, ShowStore, StoreStatus,
};
use bashguard_core::guard::{Source, Verdict};
use indicatif::HumanBytes;

use super::Diagnosis;
use crate::Result;
use crate::engine::{self, Engine};

/// The hook's timeout where the config cannot say.
pub const DEFAULT_TIMEOUT_S: u64 = 15;

pub fn hook_timeout_s(engine: &mut Engine) -> Result<u64> {
    let report: ConfigReport = engine.ask(&engine::here(), ShowConfig {})?;
    Ok(report.config.map_err(|mistake| mistake.to_string())?.integrations.claude.timeout_s)
}

pub fn require_sound_policy(engine: &mut Engine, scope: &Scope) -> Result<()> {
    let report: PolicyReport = engine.ask(scope, ShowPolicy {})?;
    report.mistakes.first().map_or(Ok(()), |mistake| Err(mistake.to_string().into()))
}

pub fn examine(engine: &mut Engine) -> Result<Vec<Diagnosis>> {
    let here = engine::here();
    let broken = |mistake: String| Diagnosis::fault(mistake, "correct it: until then every call is denied");

    let policy: PolicyReport = engine.ask(&here, ShowPolicy {})?;
    let mut findings: Vec<_> = policy.mistakes.iter().map(|mistake| broken(mistake.to_string())).collect();
    if findings.is_empty() {
        let files: Vec<_> = policy.sources.iter().filter(|source| source.exists).map(|source| &*source.path).collect();
        let files = if files.is_empty() { "the built-in rules alone".into() } else { files.join(", ") };
        findings.push(Diagnosis::ok(format!("policy: {files}")));
    }
    findings.extend(policy.ignored.iter().map(|ignored| {
        let text = format!("{}:{}: `{}` is ignored: {}", ignored.path, ignored.line, ignored.what, ignored.why);
        Diagnosis::warning(text, "remove it, or move it to a policy file that may set it")
    }));

    let ConfigReport { path, exists, disabled, config } = engine.ask(&here, ShowConfig {})?;
    if disabled {
        findings.push(Diagnosis::fault("BASHGUARD_DISABLE switches the guard off", "unset it"));
    }
    match config {
        Err(mistake) => findings.push(broken(mistake.to_string())),
        Ok(_) => {
            findings.push(Diagnosis::ok(format!(
                "config: {}",
                path.filter(|_| exists).as_deref().unwrap_or("the defaults")
            )));
            findings.extend(provider(engine, &here)?);
        }
    }
    findings.push(match engine.ask(&here, ShowStore {}) {
        Ok(status) => store(status),
        Err(error) => {
            Diagnosis::fault(error.to_string(), "set HOME: until then a call that would destroy work is stopped")
        }
    });
    Ok(findings)
}

fn store(status: StoreStatus) -> Diagnosis {
    let StoreStatus { directory, entries, bytes, max_bytes, max_days, .. } = status;
    let (bytes, max_bytes, noun) =
        (HumanBytes(bytes), HumanBytes(max_bytes), if entries == 1 { "entry" } else { "entries" });
    match status.fault {
        Some(fault) => Diagnosis::fault(
            format!("{directory}: {fault}"),
            "mend that: until then a call that would destroy work is stopped",
        ),
        None if status.keeps_copies => Diagnosis::ok(format!(
            "copies: {entries} {noun}, {bytes} of {max_bytes}, kept for {max_days} days in {directory}"
        )),
        None => Diagnosis::warning(
            format!("copies are off, so nothing can be undone; {directory} holds {bytes}"),
            "remove `enabled = false` from `[copies]` in the config",
        ),
    }
}

/// The key and, where `scope` is online, how the provider answered one question.
pub fn provider(engine: &mut Engine, scope: &Scope) -> Result<Vec<Diagnosis>> {
    let (key, answer): (KeyStatus, Option<Verdict>) = engine.ask(scope, ShowKey { file: None })?;
    let stored = match (key.problem, key.source) {
        (Some(problem), _) => Diagnosis::fault(problem.to_string(), "do that, or run `bashguard auth set --force`"),
        (None, Some(source)) => Diagnosis::ok(format!("key: {source}")),
        (None, None) if !key.needed => Diagnosis::ok(format!("key: {} needs none", key.endpoint)),
        (None, None) if key.required => Diagnosis::fault(
            "a key is required, so all that is not proven read-only is denied",
            "run `bashguard auth set`",
        ),
        (None, None) => Diagnosis::ok("key: none, so no model is asked and nothing leaves this machine"),
    };
    let answered = answer.map(|answer| match answer.source {
        Source::Fallback => {
            Diagnosis::fault(format!("{}: {}", key.endpoint, answer.reason), "check the endpoint and the key")
        }
        _ => Diagnosis::ok(format!("{} answered `{}` for `git status`", key.endpoint, answer.decision.as_str())),
    });
    Ok([stored].into_iter().chain(answered).collect())
}
