//! A rule, and its objection to a command.

use crate::parse::syntax::Span;
use crate::world::store::Spot;

/// One entry of the registry. Policies name rules by id, so an id stays valid for good.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "BuiltInRule"))]
pub struct Rule {
    pub id: &'static str,
    pub category: &'static str,
    /// What it stops and why, in a sentence.
    pub reason: &'static str,
    /// Fires on the sample machine: a project at `~/app` with an edit in `src/main.py` and an untracked `notes.txt`.
    pub example: &'static str,
    /// Looks alike, and passes there.
    pub near_miss: &'static str,
    /// Only an exception that names it lifts it.
    pub floor: bool,
}

/// A rule's objection to one command. Its text holds no holes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    pub rule: &'static Rule,
    /// An index into [`crate::facts::effects::Facts::commands`].
    pub command: usize,
    /// The word that caused it.
    pub span: Span,
    /// What would be lost, as a sentence.
    pub reason: String,
    /// A safer way, or else to ask the user, as a sentence. A command in it stands in backticks, and passes.
    pub hint: String,
    /// Each place that it is about. `None` stands for a one-way act.
    pub spots: Vec<Option<Spot>>,
}
