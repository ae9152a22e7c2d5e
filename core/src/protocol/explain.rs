//! A verdict with its working: the commands found, the values worked out, and the effects.

use serde::{Deserialize, Serialize};

use crate::base::host::{FileKind, name};
use crate::base::text;
use crate::facts::describe;
use crate::facts::effects::{Class, Command, Facts};
use crate::judge::guard::{Judgement, Verdict};
use crate::loss::{AtRisk, Threat};
use crate::parse::syntax::Span;

/// Spans are byte offsets into the command's UTF-8.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Explanation {
    pub verdict: Verdict,
    /// The word that the deciding rule points at.
    pub cause: Option<[usize; 2]>,
    /// Variables in the order of their assignment. One that may hold several values stands once for each.
    pub values: Vec<ExplainedValue>,
    pub commands: Vec<ExplainedCommand>,
    /// What a hook would copy before the call ran, where there is anything. For a denial, that is what is at stake.
    pub copies: Option<ExplainedCopies>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExplainedCopies {
    pub files: Vec<ExplainedFile>,
    /// Branches and stashes, in words.
    pub refs: Vec<String>,
    /// Something would be left out.
    pub partial: bool,
    /// Why a hook would stop the call for want of a copy, if it would.
    pub shortfall: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExplainedFile {
    pub path: String,
    pub threat: Threat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExplainedValue {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExplainedCommand {
    /// The program and its arguments as they were worked out, quoted for a shell.
    pub text: String,
    /// The programs that were peeled off it, outermost first.
    pub wrappers: Vec<String>,
    pub class: Class,
    pub unrecognised: bool,
    /// How many commands enclose it.
    pub depth: usize,
    /// The script or recipe file that it stands in.
    pub file: Option<String>,
    pub span: [usize; 2],
    pub effects: Vec<ExplainedEffect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExplainedEffect {
    /// "deletes /home/dev/other recursively".
    pub text: String,
    pub class: Class,
    pub span: [usize; 2],
}

impl Explanation {
    pub fn new(judgement: &Judgement) -> Self {
        let facts = &judgement.facts;
        let value = |(name, value): &(String, String)| ExplainedValue {
            name: facts.labels.show(name),
            value: facts.labels.show(value),
        };
        let mut values: Vec<ExplainedValue> = facts.assignments.iter().map(value).collect();
        values.dedup();
        Self {
            verdict: judgement.verdict.clone(),
            cause: judgement.cause.map(|cause| offsets(cause.span)),
            values,
            commands: facts.distinct_commands().iter().filter_map(|runs| ExplainedCommand::new(facts, runs)).collect(),
            copies: judgement.at_risk.as_ref().and_then(ExplainedCopies::new),
        }
    }
}

impl ExplainedCopies {
    fn new(at_risk: &AtRisk) -> Option<Self> {
        let files = at_risk.files.iter().filter(|file| file.found.kind != FileKind::Directory);
        (!at_risk.is_empty() || at_risk.shortfall.is_some()).then(|| Self {
            files: files.map(|file| ExplainedFile { path: name::shown(&file.path), threat: file.threat }).collect(),
            refs: at_risk.refs.iter().map(|lost| lost.name.as_kept().to_string()).collect(),
            partial: at_risk.is_partial,
            shortfall: at_risk.shortfall.as_ref().map(ToString::to_string),
        })
    }
}

impl ExplainedCommand {
    fn new(facts: &Facts, runs: &[&Command]) -> Option<Self> {
        let command = runs.first()?;
        let show = |word: &String| facts.labels.show(&text::quote(word));
        let wrappers = command.starts.split_last().map_or(&[][..], |(_, outer)| outer);
        let mut seen = std::collections::BTreeSet::new();
        let effects = runs.iter().flat_map(|run| &run.effects).map(|effect| ExplainedEffect {
            text: describe::effect(effect, &facts.labels),
            class: effect.action.class(),
            span: offsets(effect.span),
        });
        let destinations = runs.iter().flat_map(|run| &run.destinations).map(|destination| ExplainedEffect {
            text: format!("uses {}", destination.describe(&facts.labels)),
            class: Class::SafeRead,
            span: offsets(command.span),
        });
        let effects = effects.chain(destinations);
        Some(Self {
            text: command.program().iter().map(show).collect::<Vec<_>>().join(" "),
            wrappers: wrappers.iter().filter_map(|&start| command.argv.get(start)).map(show).collect(),
            class: runs.iter().map(|run| run.class()).max()?,
            unrecognised: command.unrecognised.is_some(),
            depth: std::iter::successors(command.parent, |&parent| facts.commands.get(parent)?.parent).count(),
            file: command.file.as_ref().map(|file| facts.labels.show(file)),
            span: offsets(command.span),
            effects: effects.filter(|effect| seen.insert(effect.text.clone())).collect(),
        })
    }
}

fn offsets(span: Span) -> [usize; 2] {
    [span.start, span.end]
}
