//! The facts about a command, in the shape that `analyze` reports.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::mask::mask;
use crate::base::order;
use crate::base::text::{self, Labels};
use crate::facts::describe;
use crate::facts::destinations::DestinationKind;
use crate::facts::effects::{Action, Class, Command, Facts, Place};
use crate::judge::config::Mistake;
use crate::judge::guard::{Call, Context, Guard};
use crate::judge::rules::Objection;

/// The most objections that are spelled out.
const MAX_REASONS: usize = 50;

const RUNS_OTHERS: &str = "runs commands that do more than read";

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Analysis {
    /// The worst of its commands.
    pub class: Class,
    /// We cannot see all of what runs.
    pub unknown: bool,
    /// The programs that the table lacks, in order.
    pub unrecognised: Vec<String>,
    /// Why a rule of the floor objects. It is reported even where an exception lifts that rule.
    pub hard_deny: Option<String>,
    pub needs_network: bool,
    /// It installs software outside the workspace.
    pub installs: bool,
    pub reasons: Vec<String>,
    pub summary: String,
    /// In the order of evaluation.
    pub commands: Vec<CommandAnalysis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CommandAnalysis {
    pub argv: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub class: Class,
    pub reason: String,
    /// Some word is not fully known, or is a glob.
    pub dynamic: bool,
    /// `argv` with wrappers peeled.
    pub program: Vec<String>,
    /// What a saved rule would name: the program and its first subcommand.
    pub prefix: Vec<String>,
    pub unrecognised: bool,
    /// Absolute paths on this machine. A glob is followed by the files that it matches.
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub deletes: Vec<String>,
    pub network: bool,
    /// The hosts that it would reach, where it names any. A program's own default service is not among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub hosts: Option<Vec<String>>,
    /// The kube context, cloud profile, workspace and the like that it would use, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub contexts: Option<Vec<String>>,
    pub installs: bool,
    /// Start and end, as byte offsets into the command's UTF-8.
    pub span: [usize; 2],
    /// The directories that it may run in.
    pub cwd: Vec<String>,
}

impl Analysis {
    /// Fails on a malformed config or policy.
    pub fn of(guard: &mut Guard, context: &Context<'_>, call: Call<'_>) -> Result<Self, Mistake> {
        let (facts, objections) = guard.examine(context, call)?;
        Ok(Self::new(&facts, &objections))
    }

    pub fn new(facts: &Facts, objections: &[Objection]) -> Self {
        let suspect = suspect_commands(facts);
        let analyse = |runs: &Vec<&Command>| {
            let mut analysis = CommandAnalysis::new(runs, &facts.labels);
            let why = runs.iter().find_map(|run| suspect.get(position(facts, run)?)?.as_ref());
            if let Some(why) = why.filter(|_| analysis.class == Class::SafeRead) {
                (analysis.class, analysis.reason) = (Class::Mutating, why.clone());
            }
            analysis
        };
        let commands: Vec<CommandAnalysis> = facts.distinct_commands().iter().map(analyse).collect();
        let unrecognised = distinct(
            facts.commands.iter().filter_map(|command| Some(facts.labels.show(command.unrecognised.as_ref()?))),
        );
        let unknowns =
            facts.commands.iter().flat_map(Command::actions).filter(|action| matches!(action, Action::Unknown(_)));
        let unknowns: Vec<String> =
            unknowns.take(MAX_REASONS).map(|action| describe::action(action, &facts.labels)).collect();
        let refusal = facts.exceeded.map(describe::limit);
        let stops = refusal
            .iter()
            .cloned()
            .chain(objections.iter().take(MAX_REASONS).map(|objection| objection.reason.clone()));
        let notable =
            commands.iter().filter(|command| command.class > Class::SafeRead && command.reason != RUNS_OTHERS);
        let notable = notable.take(MAX_REASONS);
        let remarks = notable.map(|command| match command.prefix.as_slice() {
            [] => command.reason.clone(),
            prefix => format!("`{}` {}", prefix.join(" "), command.reason),
        });
        let strays = facts.cautions.iter().filter(|caution| caution.command >= facts.commands.len()).take(MAX_REASONS);
        let strays = strays.map(|caution| caution.about.describe(&facts.labels));
        let unknown = refusal.is_some() || !unknowns.is_empty();
        let reasons = distinct(stops.chain(unknowns).chain(remarks).chain(strays));
        let is_proven = !unknown && objections.is_empty() && facts.cautions.is_empty();
        let least = if is_proven { Class::SafeRead } else { Class::Mutating };
        let class = commands.iter().map(|command| command.class).fold(least, Class::max);
        let headline = reasons.first().map_or("only reads", String::as_str);
        Self {
            class,
            unknown,
            unrecognised,
            hard_deny: objections
                .iter()
                .find(|objection| objection.rule.floor)
                .map(|objection| objection.reason.clone())
                .or(refusal),
            needs_network: commands.iter().any(|command| command.network),
            installs: commands.iter().any(|command| command.installs),
            summary: format!("{}: {}", class.name(), describe::one_line(headline, 200)),
            reasons,
            commands,
        }
    }
}

impl CommandAnalysis {
    fn new(runs: &[&Command], labels: &Labels) -> Self {
        let Some(command) = runs.first() else { return Self::default() };
        let show = |words: &[String]| words.iter().map(|word| labels.show(word)).collect();
        let effects = || runs.iter().flat_map(|run| &run.effects);
        let paths = |pick: fn(&Action) -> Option<&str>| {
            let local = effects().filter(|effect| effect.place == Place::Local);
            distinct(local.filter_map(|effect| pick(&effect.action)).map(|at| labels.show(at)))
        };
        let destinations = |is_kind: fn(DestinationKind) -> bool| {
            let all = runs.iter().flat_map(|run| run.all_destinations()).filter(|it| is_kind(it.kind));
            Some(distinct(all.map(|it| mask(&labels.show(&it.name))))).filter(|names| !names.is_empty())
        };
        Self {
            hosts: destinations(|kind| kind == DestinationKind::Host),
            contexts: destinations(DestinationKind::is_context),
            argv: show(&command.argv),
            env: order::tree(command.env.iter().map(|(name, value)| (labels.show(name), labels.show(value)))),
            class: runs.iter().map(|run| run.class()).max().unwrap_or_default(),
            reason: describe::command(command, labels),
            dynamic: !command.argv.iter().all(|word| text::is_known(word)),
            program: show(command.program()),
            prefix: show(command.prefix.get(..2).unwrap_or(&command.prefix)),
            unrecognised: command.unrecognised.is_some(),
            reads: paths(|action| if let Action::Read(target, _) = action { Some(&target.path) } else { None }),
            writes: paths(|action| match action {
                Action::Write(target, _) | Action::ChangeMode { target, .. } => Some(&target.path),
                _ => None,
            }),
            deletes: paths(|action| if let Action::Delete(target, _) = action { Some(&target.path) } else { None }),
            network: effects().any(|effect| matches!(effect.action, Action::Connect { .. })),
            installs: effects().any(|effect| effect.action == Action::Install && effect.place == Place::Local),
            span: [command.span.start, command.span.end],
            cwd: distinct(runs.iter().map(|run| labels.show(&run.cwd))),
        }
    }
}

/// The commands whose own effects do not tell all, and why: a caller would approve one that is called `safe-read`.
fn suspect_commands(facts: &Facts) -> Vec<Option<String>> {
    let mut reasons: Vec<Option<String>> = vec![None; facts.commands.len()];
    for caution in &facts.cautions {
        if let Some(reason) = reasons.get_mut(caution.command) {
            reason.get_or_insert_with(|| caution.about.describe(&facts.labels));
        }
    }
    for (index, command) in facts.commands.iter().enumerate().rev() {
        let does_more = command.class() > Class::SafeRead || reasons.get(index).is_some_and(Option::is_some);
        if let Some(reason) = command.parent.filter(|_| does_more).and_then(|parent| reasons.get_mut(parent)) {
            reason.get_or_insert_with(|| RUNS_OTHERS.into());
        }
    }
    reasons
}

/// Where one of the facts' own commands stands among them. Their addresses rise in that order.
fn position(facts: &Facts, command: &Command) -> Option<usize> {
    facts.commands.binary_search_by_key(&std::ptr::from_ref(command), std::ptr::from_ref).ok()
}

/// Each text once, in the order first met.
pub(crate) fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect()
}
