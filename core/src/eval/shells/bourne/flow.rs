//! Control flow: sequences, `&&` and `||`, branches, pipelines and subshells.
//!
//! Each step yields the directories that the shell may be in if it succeeded, and if it failed. That is how
//! `cd x && rm -rf *` differs from `cd x; rm -rf *`. Variables are merged where paths meet.

use super::state::Bourne;
use crate::base::text::{self, Hole, pattern};
use crate::eval::process::{Bindings, Depth, Dirs, Outcome, Scopes, ShellOption, scalar, union};
use crate::eval::programs::{Equality, test_words};
use crate::eval::shells::errors;
use crate::parse::syntax::{CaseArm, Connector, Node, Script, Span, Word};

/// The branches of an `if` or a `case`, as they are tried.
#[derive(Default)]
struct Branches {
    outcome: Outcome,
    changes: Vec<Bindings>,
    /// The paths of an `if` that go around the next branch.
    around: Option<Dirs>,
}

impl Bourne<'_, '_> {
    pub(super) fn run_script(&mut self, script: &Script) -> Outcome {
        let Some(error) = &script.error else { return self.sequence(&script.body) };
        let is_refused = errors::is_refusal(self.process, error);
        let outcome = if is_refused { Outcome::default() } else { self.sequence(&script.body) };
        errors::report(self.process, error);
        outcome.or(self.process.may_fail())
    }

    pub(super) fn run(&mut self, node: &Node) -> Outcome {
        self.process.budget.spend(1);
        match node {
            _ if self.process.is_cut_short() => self.process.may_fail(),
            Node::Simple(simple) => self.simple(simple),
            Node::Sequence(_)
            | Node::AndOr { .. }
            | Node::Pipeline { .. }
            | Node::Background(_)
            | Node::Redirected { .. } => {
                self.descend(Depth::JOINT, self.process.may_fail(), |this| this.compound(node))
            }
            compound => self.deeper(|this| this.compound(compound)),
        }
    }

    fn compound(&mut self, node: &Node) -> Outcome {
        match node {
            Node::Simple(simple) => self.simple(simple),
            Node::Sequence(nodes) => self.sequence(nodes),
            Node::AndOr { first, rest } => self.and_or(first, rest),
            Node::Pipeline { negated, stages } => self.pipeline(*negated, stages),
            Node::Background(body) => self.background(body),
            Node::Subshell(body) => self.subshell(|this| this.run(body)),
            Node::If { branches, otherwise } => self.if_chain(branches, otherwise.as_deref()),
            Node::Case { subject, arms } => self.case(subject, arms),
            Node::While { until, condition, body } => self.while_loop(*until, condition, body),
            Node::For { name, further, words, select, body } => self.for_loop(name, further, words, *select, body),
            Node::Always { body, cleanup } => self.always(body, cleanup),
            Node::CountingFor { header, body } => self.counting_loop(header, body),
            Node::Function { name, body } => self.define_function(name, body),
            Node::Test { words, span } => self.double_brackets(words, *span),
            Node::Arithmetic(word) => {
                let number = self.arithmetic(&word.parts).parse::<u32>().ok();
                self.process.status(number.map(|number| number != 0))
            }
            Node::Redirected { body, redirects } => self.redirected_block(body, redirects),
        }
    }

    pub(super) fn sequence(&mut self, nodes: &[Node]) -> Outcome {
        let mut outcome = self.process.succeeds();
        let mut stops_on_failure = false;
        for (index, node) in nodes.iter().enumerate() {
            let next = if stops_on_failure { outcome.ok.clone() } else { outcome.any() };
            let Some(dirs) = next else {
                self.unreachable(|this| {
                    for node in nodes.iter().skip(index) {
                        if let Some(dirs) = this.run(node).any() {
                            this.process.dirs = dirs;
                        }
                    }
                });
                return Outcome::default();
            };
            self.process.dirs = dirs;
            outcome = self.run(node);
            let is_exempt = matches!(node, Node::AndOr { .. } | Node::Pipeline { negated: true, .. });
            stops_on_failure = !is_exempt && self.testing == 0 && self.process.is_on(ShellOption::ExitOnError);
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
                    self.process.dirs = skips.unwrap_or_else(|| self.process.dirs.clone());
                    self.unreachable(|this| this.condition(node));
                    continue;
                };
                if skips.is_some() && doubt.is_none() {
                    doubt = Some(self.process.begin_doubt());
                }
                self.process.dirs = dirs;
                let mark = self.process.scope.mark();
                let bypassed = self.process.begin_bypassed(skips.as_ref());
                let step = self.condition(node);
                self.process.end_bypassed(&bypassed);
                if step.is_dead() && skips.is_some() {
                    self.process.scope.undo(mark);
                } else if skips.is_some() {
                    earlier.extend(self.process.scope.before(mark));
                }
                outcome = orient(orient(step).or(Outcome { ok: None, failed: skips }));
            }
            self.process.admit(earlier);
            if let Some(doubt) = doubt {
                self.process.end_doubt(doubt);
            }
        }
        outcome
    }

    fn pipeline(&mut self, negated: bool, stages: &[Node]) -> Outcome {
        let outcome = match stages {
            [only] => self.condition(only),
            _ => {
                let input = self.process.streams.shared_input();
                let mut end = Some(self.process.dirs.clone());
                self.concurrently(|this| {
                    for (index, stage) in stages.iter().enumerate() {
                        if index + 1 < stages.len() {
                            let (output, _) = this.capture(|this| this.subshell(|this| this.run(stage)));
                            this.process.streams.set_input(Some(output.into()));
                        } else if this.is_zsh() {
                            // zsh runs the last stage itself, so `a | read b` sets `b`.
                            end = this.run(stage).any().or(end.take());
                        } else {
                            this.subshell(|this| this.run(stage));
                        }
                    }
                });
                self.process.streams.set_input(input);
                Outcome { ok: end.clone(), failed: end }
            }
        };
        if negated { outcome.negated() } else { outcome }
    }

    fn if_chain(&mut self, chain: &[(Node, Node)], otherwise: Option<&Node>) -> Outcome {
        let mut branches = Branches::default();
        let mut remaining = Some(self.process.dirs.clone());
        let mut doubt = None;
        let (mut earlier, mut taken) = (Bindings::new(), None);
        for (condition, body) in chain {
            let Some(dirs) = remaining.take() else {
                self.unreachable(|this| (this.condition(condition), this.run(body)));
                continue;
            };
            self.process.dirs = dirs;
            let mark = self.process.scope.mark();
            let tested = self.condition(condition);
            if doubt.is_some() {
                earlier.extend(self.process.scope.before(mark));
            } else if tested.ok.is_some() && tested.failed.is_some() {
                doubt = Some(self.process.begin_doubt());
            }
            branches.around = union(taken.clone(), tested.failed.clone());
            taken = union(taken, tested.ok.clone());
            self.branch(&mut branches, tested.ok, doubt.is_some(), Some(body));
            remaining = tested.failed;
        }
        branches.around = taken;
        self.branch(&mut branches, remaining, doubt.is_some(), otherwise);
        self.process.admit(earlier);
        if let Some(doubt) = doubt {
            self.process.end_doubt(doubt);
        }
        self.process.join(branches.changes);
        branches.outcome
    }

    fn case(&mut self, subject: &Word, arms: &[CaseArm]) -> Outcome {
        let subjects = self.expand_text(subject);
        let subject = subjects.first().filter(|only| subjects.len() == 1 && text::is_known(only) && only.len() < 1024);
        let dirs = self.process.dirs.clone();
        let mut branches = Branches::default();
        let (mut is_settled, mut is_doubtful) = (false, subject.is_none());
        // Where an arm that falls through leaves the shell.
        let mut falls_in: Option<Dirs> = None;
        for arm in arms {
            self.process.dirs = dirs.clone();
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
                self.process.dirs = dirs;
                let mark = self.process.scope.mark();
                let outcome = self.uncertainly(|this| this.run(&arm.body));
                falls_in = union(falls_in, outcome.any());
                branches.outcome = branches.outcome.or(outcome);
                self.process.admit(self.process.scope.before(mark));
            } else {
                self.branch(&mut branches, enters, is_doubtful, Some(&arm.body));
                is_settled |= matches == Some(true);
            }
        }
        self.branch(&mut branches, (!is_settled).then_some(dirs), is_doubtful, None);
        self.process.join(branches.changes);
        branches.outcome
    }

    /// Tries one branch from the shared state, and leaves that state as it was.
    fn branch(&mut self, branches: &mut Branches, enters: Option<Dirs>, is_doubtful: bool, body: Option<&Node>) {
        let around = branches.around.take();
        let run = |this: &mut Self| match body {
            Some(body) => {
                let bypassed = this.process.begin_bypassed(around.as_ref());
                let outcome = this.run(body);
                this.process.end_bypassed(&bypassed);
                outcome
            }
            None => this.process.succeeds(),
        };
        let Some(dirs) = enters else { return self.unreachable(run) };
        self.process.dirs = dirs;
        let mark = self.process.scope.mark();
        let outcome = if is_doubtful { self.uncertainly(run) } else { run(self) };
        if !outcome.is_dead() {
            branches.changes.push(self.process.scope.since(mark));
        }
        self.process.scope.undo(mark);
        branches.outcome = std::mem::take(&mut branches.outcome).or(outcome);
    }

    /// Runs with a copy of the shell's state.
    pub(super) fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (pending, jumps) = (std::mem::take(&mut self.pending), self.jumps);
        let outcome = self.forked(|this| {
            let outcome = run(this);
            this.run_traps(&outcome);
            outcome
        });
        self.pending = pending;
        let surely_succeeds = outcome.ok.is_some()
            && outcome.failed.is_none()
            && self.jumps == jumps
            && !self.process.is_on(ShellOption::ExitOnError);
        self.process.status(surely_succeeds.then_some(true))
    }

    /// Code that cannot run is still judged where it was typed, in case we are wrong about that. In a script it is
    /// not, or every `./tasks.sh build` would answer for its `clean` branch.
    fn unreachable<T>(&mut self, run: impl FnOnce(&mut Self) -> T) {
        if self.process.frame.is_typed() {
            let jumps = self.jumps;
            self.uncertainly(|this| {
                this.subshell(|this| {
                    // A loop's body is not judged for the very item that it skips.
                    if let Some(name) = this.loop_variable.clone() {
                        this.process.assign(&*name, vec![scalar(Hole::Name.char())]);
                    }
                    run(this);
                    Outcome::default()
                })
            });
            self.jumps = jumps;
        }
    }

    pub(super) fn double_brackets(&mut self, words: &[Word], span: Span) -> Outcome {
        let mut operands = Vec::new();
        self.apart(self.process.frame.place_span(span), |this| {
            for word in words {
                let is_pattern = operands.last().is_some_and(|last| last == "==" || last == "=" || last == "!=");
                let values = if is_pattern { this.expand_pattern(word) } else { this.expand_text(word) };
                operands
                    .push(<[String; 1]>::try_from(values).map_or_else(|_| Hole::Unknown.char().into(), |[only]| only));
            }
        });
        if operands.iter().any(|operand| operand == "=~") {
            self.process.assign("BASH_REMATCH", vec![scalar(Hole::Unknown.char())]);
        }
        test_words(self.process, &operands, Equality::Pattern)
    }
}
