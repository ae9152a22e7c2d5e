//! Loops, and the jumps out of loops and functions.

use std::rc::Rc;

use super::Evaluator;
use super::flow::Outcome;
use super::scope::{Binding, Bindings, Mark, scalar};
use super::standing::{Dirs, union};
use super::streams::unknown_from;
use super::variables::{ARGUMENTS, is_name};
use crate::base::text::{self, Hole};
use crate::parse::syntax::{Node, Word};

/// A loop that is still changing things after this many passes has them widened for one last pass.
const PRECISE_PASSES: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Continue,
    Break,
    Return,
}

/// A place that a jump leads to, with the states that jumps brought there.
pub struct Exit {
    jump: Jump,
    mark: Mark,
    dirs: Option<Dirs>,
    changes: Vec<Bindings>,
}

impl Evaluator<'_> {
    pub(super) fn for_loop(&mut self, name: &str, words: &[Word], select: bool, body: &Node) -> Outcome {
        let lists = self.expand_words(words);
        let is_exact = lists.len() == 1 && !select;
        let items: Vec<String> = lists.into_iter().flat_map(|list| list.argv).collect();
        if items.is_empty() && self.frame.file.is_some() {
            return self.succeeds();
        }
        if items.is_empty() {
            return self.repeat_with(name, Hole::Name.char().into(), body);
        }
        let variable = Rc::<str>::from(name);
        self.catching(Jump::Break, |this| {
            let mut outcome = this.succeeds();
            for (index, item) in items.iter().enumerate() {
                let Some(dirs) = outcome.any() else { break };
                this.dirs = dirs;
                if this.is_spent() && index + 1 < items.len() {
                    return this.repeat_with(
                        name,
                        unknown_from(&items.get(index..).unwrap_or_default().concat()),
                        body,
                    );
                }
                outcome = if is_exact && text::is_known(item) {
                    this.assign(name, vec![scalar(item)]);
                    let outer = this.loop_variable.replace(variable.clone());
                    let outcome = this.catching(Jump::Continue, |this| this.run(body));
                    this.loop_variable = outer;
                    outcome
                } else {
                    this.repeat_with(name, item.clone(), body)
                };
            }
            outcome
        })
    }

    fn repeat_with(&mut self, name: &str, item: String, body: &Node) -> Outcome {
        let mark = self.scope.mark();
        self.assign(name, vec![scalar(&item)]);
        let earlier = self.scope.before(mark);
        let outcome = self.repeat(|this| {
            this.assign(name, vec![scalar(&item)]);
            this.run(body)
        });
        self.admit(earlier);
        outcome
    }

    pub(super) fn while_loop(&mut self, until: bool, condition: &Node, body: &Node) -> Outcome {
        self.repeat(|this| {
            let start = this.scope.mark();
            let tested = this.condition(condition);
            let tested = if until { tested.negated() } else { tested };
            if let Some(dirs) = tested.failed {
                this.dirs = dirs;
                // A `read` that ends the loop leaves its variables empty.
                let mark = this.scope.mark();
                for (name, _) in this.scope.before(start).iter().filter(|(name, _)| is_name(name)) {
                    let values = this.lookup(name).into_iter().flatten().chain([scalar("")]).collect();
                    this.assign(name, values);
                }
                this.jump(Jump::Break, 1);
                this.scope.undo(mark);
            }
            this.dirs = tested.ok.unwrap_or_else(|| this.dirs.clone());
            this.run(body)
        })
    }

    /// Runs `pass` any number of times, none included: until it changes nothing more.
    pub(super) fn repeat(&mut self, pass: impl Fn(&mut Self) -> Outcome) -> Outcome {
        self.uncertainly(|this| {
            this.catching(Jump::Break, |this| {
                for count in 0..=PRECISE_PASSES + 1 {
                    let (mark, dirs) = (this.scope.mark(), this.dirs.clone());
                    let outcome = this.catching(Jump::Continue, &pass);
                    this.admit(this.scope.before(mark));
                    this.dirs = union(Some(dirs.clone()), outcome.any()).unwrap_or_else(|| dirs.clone());
                    let changed = this.still_changing(mark);
                    let has_moved = this.dirs.len() > dirs.len();
                    if changed.is_empty() && !has_moved {
                        break;
                    }
                    if count >= PRECISE_PASSES || this.is_spent() {
                        this.widen(changed, has_moved);
                    }
                    if this.is_spent() {
                        break;
                    }
                }
                this.may_fail()
            })
        })
    }

    /// The names that may hold a value which they could not hold at the mark.
    fn still_changing(&self, mark: Mark) -> Vec<String> {
        let has_grown = |(name, old): &(String, Option<Binding>)| match (self.scope.get(name), old) {
            (Some(now), Some(old)) => !now.values.iter().all(|value| old.values.contains(value)),
            _ => true,
        };
        self.scope.before(mark).into_iter().filter(has_grown).map(|(name, _)| name).collect()
    }

    fn widen(&mut self, names: Vec<String>, has_moved: bool) {
        for name in names.iter().filter(|name| is_name(name) || *name == ARGUMENTS) {
            let mut values = self.lookup(name).unwrap_or_default();
            values.push(scalar(self.hole(Hole::Unknown, &format!("${name}"))));
            self.assign(name, values);
        }
        if has_moved {
            let unknown = self.dirs.moved_to(vec![Hole::Unknown.char().into()]);
            self.dirs = union(Some(self.dirs.clone()), Some(unknown)).unwrap_or_default();
        }
    }

    /// Runs code from which `jump` leads to its end, and merges the states of every way to get there.
    pub(super) fn catching(&mut self, jump: Jump, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (mark, first) = (self.scope.mark(), self.progress());
        self.exits.push(Exit { jump, mark, dirs: None, changes: Vec::new() });
        let outcome = run(self);
        let Some(Exit { dirs: Some(dirs), mut changes, .. }) = self.exits.pop() else { return outcome };
        if outcome.any().is_some() {
            changes.push(self.scope.since(mark));
        }
        if changes.len() > 1 {
            self.cast_doubt(first);
        }
        if self.is_spent() {
            self.admit(self.scope.before(mark));
        } else {
            self.scope.undo(mark);
            self.join(changes);
        }
        outcome.or(Outcome { ok: Some(dirs.clone()), failed: Some(dirs) })
    }

    /// Leaves by the `levels`th enclosing exit of this kind.
    pub(super) fn jump(&mut self, jump: Jump, levels: usize) -> Outcome {
        self.jumps += 1;
        let matching = self.exits.iter().enumerate().rev().filter(|(_, exit)| exit.jump == jump);
        let Some((index, mark)) = matching.take(levels.max(1)).last().map(|(index, exit)| (index, exit.mark)) else {
            return self.may_fail();
        };
        self.spend(self.scope.steps_since(mark));
        let changes = if self.is_spent() { Bindings::new() } else { self.scope.since(mark) };
        if let Some(exit) = self.exits.get_mut(index) {
            exit.dirs = union(exit.dirs.take(), Some(self.dirs.clone()));
            exit.changes.push(changes);
        }
        Outcome::default()
    }
}
