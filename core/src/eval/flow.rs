//! Control flow: sequences, `&&` and `||`, branches, pipelines and subshells.
//!
//! Each step yields the directories that the shell may be in if it succeeded, and if it failed. That is how
//! `cd x && rm -rf *` differs from `cd x; rm -rf *`. Variables are merged where paths meet.

use super::Evaluator;
use super::scope::{Bindings, scalar};
use super::standing::{Dirs, union};
use crate::base::text::{self, Hole, pattern};
use crate::parse::syntax::{CaseArm, Connector, Node, Word};

/// With neither, the step never ends normally: it exits, returns or breaks.
#[derive(Clone, Default)]
pub struct Outcome {
    pub ok: Option<Dirs>,
    pub failed: Option<Dirs>,
}

impl Outcome {
    pub fn any(&self) -> Option<Dirs> {
        union(self.ok.clone(), self.failed.clone())
    }

    pub fn or(self, other: Self) -> Self {
        Self { ok: union(self.ok, other.ok), failed: union(self.failed, other.failed) }
    }

    pub fn negated(self) -> Self {
        Self { ok: self.failed, failed: self.ok }
    }

    fn is_dead(&self) -> bool {
        self.ok.is_none() && self.failed.is_none()
    }
}

/// The branches of an `if` or a `case`, as they are tried.
#[derive(Default)]
struct Branches {
    outcome: Outcome,
    changes: Vec<Bindings>,
}

impl Evaluator<'_> {
    pub(super) fn succeeds(&self) -> Outcome {
        Outcome { ok: Some(self.dirs.clone()), failed: None }
    }

    pub(super) fn may_fail(&self) -> Outcome {
        Outcome { ok: Some(self.dirs.clone()), failed: Some(self.dirs.clone()) }
    }

    pub(super) fn status(&self, success: Option<bool>) -> Outcome {
        match success {
            Some(true) => self.succeeds(),
            Some(false) => self.succeeds().negated(),
            None => self.may_fail(),
        }
    }

    pub(super) fn run(&mut self, node: &Node) -> Outcome {
        self.spend(1);
        match node {
            Node::Simple(simple) => self.simple(simple),
            Node::Sequence(_)
            | Node::AndOr { .. }
            | Node::Pipeline { .. }
            | Node::Background(_)
            | Node::Redirected { .. } => self.joint(self.may_fail(), |this| this.compound(node)),
            compound => self.deeper(|this| this.compound(compound)),
        }
    }

    fn compound(&mut self, node: &Node) -> Outcome {
        match node {
            Node::Simple(simple) => self.simple(simple),
            Node::Sequence(nodes) => self.sequence(nodes),
            Node::AndOr { first, rest } => self.and_or(first, rest),
            Node::Pipeline { negated, stages } => self.pipeline(*negated, stages),
            Node::Background(body) => {
                self.concurrent += 1;
                let start = self.progress();
                self.subshell(|this| this.run(body));
                self.cast_doubt(start);
                self.concurrent -= 1;
                self.succeeds()
            }
            Node::Subshell(body) => self.subshell(|this| this.run(body)),
            Node::If { branches, otherwise } => self.if_chain(branches, otherwise.as_deref()),
            Node::Case { subject, arms } => self.case(subject, arms),
            Node::While { until, condition, body } => self.while_loop(*until, condition, body),
            Node::For { name, words, select, body } => self.for_loop(name, words, *select, body),
            Node::CountingFor { header, body } => {
                self.arithmetic(&header.parts);
                self.repeat(|this| this.run(body))
            }
            Node::Function { name, body } => self.define_function(name, body),
            Node::Test { words, span } => self.double_brackets(words, *span),
            Node::Arithmetic(word) => {
                self.arithmetic(&word.parts);
                self.may_fail()
            }
            Node::Redirected { body, redirects } => self.redirected_block(body, redirects),
        }
    }

    pub(super) fn sequence(&mut self, nodes: &[Node]) -> Outcome {
        let mut outcome = self.succeeds();
        let mut stops_on_failure = false;
        for (index, node) in nodes.iter().enumerate() {
            let next = if stops_on_failure { outcome.ok.clone() } else { outcome.any() };
            let Some(dirs) = next else {
                self.unreachable(|this| {
                    for node in nodes.iter().skip(index) {
                        if let Some(dirs) = this.run(node).any() {
                            this.dirs = dirs;
                        }
                    }
                });
                return Outcome::default();
            };
            self.dirs = dirs;
            outcome = self.run(node);
            let is_exempt = matches!(node, Node::AndOr { .. } | Node::Pipeline { negated: true, .. });
            stops_on_failure = !is_exempt && self.testing == 0 && self.is_on("-e");
        }
        outcome
    }

    /// Runs a step whose status is tested, so that `set -e` does not apply to it.
    pub(super) fn condition(&mut self, node: &Node) -> Outcome {
        self.testing += 1;
        let outcome = self.run(node);
        self.testing -= 1;
        outcome
    }

    fn and_or(&mut self, first: &Node, rest: &[(Connector, Node)]) -> Outcome {
        let mut outcome = self.condition(first);
        // Within a run of one connector each step has all before it behind it. Paths meet where the run ends.
        for run in rest.chunk_by(|(one, _), (other, _)| one == other) {
            let mut earlier = Bindings::new();
            let mut doubt = None;
            for (connector, node) in run {
                let orient = |outcome: Outcome| if *connector == Connector::And { outcome } else { outcome.negated() };
                let Outcome { ok: enters, failed: skips } = orient(outcome.clone());
                let Some(dirs) = enters else {
                    self.dirs = skips.unwrap_or_else(|| self.dirs.clone());
                    self.unreachable(|this| this.condition(node));
                    continue;
                };
                if skips.is_some() && doubt.is_none() {
                    doubt = Some(self.begin_doubt());
                }
                self.dirs = dirs;
                let mark = self.scope.mark();
                let step = self.condition(node);
                if step.is_dead() && skips.is_some() {
                    self.scope.undo(mark);
                } else if skips.is_some() {
                    earlier.extend(self.scope.before(mark));
                }
                outcome = orient(orient(step).or(Outcome { ok: None, failed: skips }));
            }
            self.admit(earlier);
            if let Some(doubt) = doubt {
                self.end_doubt(doubt);
            }
        }
        outcome
    }

    fn pipeline(&mut self, negated: bool, stages: &[Node]) -> Outcome {
        let outcome = match stages {
            [only] => self.condition(only),
            _ => {
                let input = self.streams.input.clone();
                self.concurrent += 1;
                for (index, stage) in stages.iter().enumerate() {
                    if index + 1 < stages.len() {
                        let (output, _) = self.capture(|this| this.subshell(|this| this.run(stage)));
                        self.streams.input = Some(output.into());
                    } else {
                        self.subshell(|this| this.run(stage));
                    }
                }
                self.concurrent -= 1;
                self.streams.input = input;
                self.may_fail()
            }
        };
        if negated { outcome.negated() } else { outcome }
    }

    fn if_chain(&mut self, chain: &[(Node, Node)], otherwise: Option<&Node>) -> Outcome {
        let mut branches = Branches::default();
        let mut remaining = Some(self.dirs.clone());
        let mut doubt = None;
        let mut earlier = Bindings::new();
        for (condition, body) in chain {
            let Some(dirs) = remaining.take() else {
                self.unreachable(|this| (this.condition(condition), this.run(body)));
                continue;
            };
            self.dirs = dirs;
            let mark = self.scope.mark();
            let tested = self.condition(condition);
            if doubt.is_some() {
                earlier.extend(self.scope.before(mark));
            } else if tested.ok.is_some() && tested.failed.is_some() {
                doubt = Some(self.begin_doubt());
            }
            self.branch(&mut branches, tested.ok, doubt.is_some(), Some(body));
            remaining = tested.failed;
        }
        self.branch(&mut branches, remaining, doubt.is_some(), otherwise);
        self.admit(earlier);
        if let Some(doubt) = doubt {
            self.end_doubt(doubt);
        }
        self.join(branches.changes);
        branches.outcome
    }

    fn case(&mut self, subject: &Word, arms: &[CaseArm]) -> Outcome {
        let subjects = self.expand_text(subject);
        let subject = subjects.first().filter(|only| subjects.len() == 1 && text::is_known(only) && only.len() < 1024);
        let dirs = self.dirs.clone();
        let mut branches = Branches::default();
        let (mut is_settled, mut is_doubtful) = (false, subject.is_none());
        // Where an arm that falls through leaves the shell.
        let mut falls_in: Option<Dirs> = None;
        for arm in arms {
            self.dirs = dirs.clone();
            let patterns: Vec<String> = arm.patterns.iter().flat_map(|word| self.expand_pattern(word)).collect();
            let is_plain = patterns.len() == arm.patterns.len()
                && patterns.iter().all(|pattern| text::holes(pattern).all(Hole::is_wildcard) && !pattern.contains('('));
            let matches = match subject {
                Some(subject) if is_plain => Some(patterns.iter().any(|wanted| pattern::matches(wanted, subject))),
                _ => patterns.iter().any(|wanted| wanted.chars().eq([Hole::Star.char()])).then_some(true),
            };
            let enters = union(falls_in.clone(), (!is_settled && matches != Some(false)).then(|| dirs.clone()));
            is_doubtful |= enters.is_some() && (matches.is_none() || arm.falls_through);
            if let Some(dirs) = enters.clone().filter(|_| arm.falls_through) {
                self.dirs = dirs;
                let mark = self.scope.mark();
                let outcome = self.uncertainly(|this| this.run(&arm.body));
                falls_in = union(falls_in, outcome.any());
                branches.outcome = branches.outcome.or(outcome);
                self.admit(self.scope.before(mark));
            } else {
                self.branch(&mut branches, enters, is_doubtful, Some(&arm.body));
                is_settled |= matches == Some(true);
            }
        }
        self.branch(&mut branches, (!is_settled).then_some(dirs), is_doubtful, None);
        self.join(branches.changes);
        branches.outcome
    }

    /// Tries one branch from the shared state, and leaves that state as it was.
    fn branch(&mut self, branches: &mut Branches, enters: Option<Dirs>, is_doubtful: bool, body: Option<&Node>) {
        let run = |this: &mut Self| match body {
            Some(body) => this.run(body),
            None => this.succeeds(),
        };
        let Some(dirs) = enters else { return self.unreachable(run) };
        self.dirs = dirs;
        let mark = self.scope.mark();
        let outcome = if is_doubtful { self.uncertainly(run) } else { run(self) };
        if !outcome.is_dead() {
            branches.changes.push(self.scope.since(mark));
        }
        self.scope.undo(mark);
        branches.outcome = std::mem::take(&mut branches.outcome).or(outcome);
    }

    /// Runs with a copy of the shell's state.
    pub(super) fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (mark, dirs, streams) = (self.scope.mark(), self.dirs.clone(), self.streams.clone());
        let (exits, traps) = (std::mem::take(&mut self.exits), std::mem::take(&mut self.traps));
        let (locals, jumps) = (std::mem::take(&mut self.locals), self.jumps);
        let outcome = run(self);
        self.dirs = outcome.any().unwrap_or_else(|| self.dirs.clone());
        self.run_traps();
        self.scope.undo(mark);
        (self.dirs, self.streams, self.exits, self.traps, self.locals) = (dirs, streams, exits, traps, locals);
        let surely_succeeds =
            outcome.ok.is_some() && outcome.failed.is_none() && self.jumps == jumps && !self.is_on("-e");
        self.status(surely_succeeds.then_some(true))
    }

    /// Code that cannot run is still judged where it was typed, in case we are wrong about that. In a script it is
    /// not, or every `./tasks.sh build` would answer for its `clean` branch.
    fn unreachable<T>(&mut self, run: impl FnOnce(&mut Self) -> T) {
        if self.frame.file.is_none() {
            let jumps = self.jumps;
            self.uncertainly(|this| {
                this.subshell(|this| {
                    // A loop's body is not judged for the very item that it skips.
                    if let Some(name) = this.loop_variable.clone() {
                        this.assign(&name, vec![scalar(Hole::Name.char())]);
                    }
                    run(this);
                    Outcome::default()
                })
            });
            self.jumps = jumps;
        }
    }
}
