//! Loops, and the jumps out of loops and functions.

use std::rc::Rc;

use super::state::{Bourne, Exit, Jump};
use crate::base::text::{self, Hole};
use crate::eval::process::{Binding, Bindings, Mark, Outcome, Scopes, Slot, scalar, union};
use crate::parse::syntax::{Node, Part, Word};

/// A loop that is still changing things after this many passes has them widened for one last pass.
const PRECISE_PASSES: usize = 2;

impl Bourne<'_, '_> {
    pub(super) fn for_loop(
        &mut self,
        name: &str,
        further: &[String],
        words: &[Word],
        select: bool,
        body: &Node,
    ) -> Outcome {
        let lists = self.expand_words(words);
        let is_exact = lists.len() == 1 && !select;
        let items = self.deal_out(lists.into_iter().flat_map(|list| list.argv).collect(), further);
        if items.is_empty() && !self.process.frame.is_typed() {
            return self.process.succeeds();
        }
        if items.is_empty() {
            return self.repeat_with(name, Hole::Name.char().into(), body);
        }
        let variable = Rc::<str>::from(name);
        self.catching(Jump::Break, |this| {
            let mut outcome = this.process.succeeds();
            for (index, item) in items.iter().enumerate() {
                let Some(dirs) = outcome.any() else { break };
                this.process.dirs = dirs;
                if this.process.budget.is_spent() && index + 1 < items.len() {
                    return this.repeat_with(
                        name,
                        this.process.holes.one_of(items.get(index..).unwrap_or_default().to_vec()),
                        body,
                    );
                }
                outcome = if is_exact && text::is_known(item) {
                    this.process.assign(name, vec![scalar(item)]);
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

    pub(super) fn counting_loop(&mut self, header: &Word, body: &Node) -> Outcome {
        self.arithmetic(&header.parts);
        let text =
            |part: &Part| if let Part::Bare(text) | Part::Quoted(text) = part { text.clone() } else { "$".into() };
        let header: String = header.parts.iter().map(text).collect();
        let is_endless = header.split(';').nth(1).is_some_and(|condition| matches!(condition.trim(), "" | "1"));
        self.repeat(|this| if is_endless { this.run_endlessly(body) } else { this.run(body) })
    }

    fn repeat_with(&mut self, name: &str, item: String, body: &Node) -> Outcome {
        let mark = self.process.scope.mark();
        self.process.assign(name, vec![scalar(&item)]);
        let earlier = self.process.scope.before(mark);
        let outcome = self.repeat(|this| {
            this.process.assign(name, vec![scalar(&item)]);
            this.run(body)
        });
        self.process.admit(earlier);
        outcome
    }

    pub(super) fn while_loop(&mut self, until: bool, condition: &Node, body: &Node) -> Outcome {
        self.repeat(|this| {
            let start = this.process.scope.mark();
            let tested = this.condition(condition);
            let tested = if until { tested.negated() } else { tested };
            let is_endless = tested.failed.is_none();
            if let Some(dirs) = tested.failed {
                this.process.dirs = dirs;
                // A `read` that ends the loop leaves its variables empty.
                let mark = this.process.scope.mark();
                for (slot, _) in this.process.scope.before(start).iter().filter(|(slot, _)| slot.name().is_some()) {
                    let values = this.process.lookup(slot).into_iter().flatten().chain([scalar("")]).collect();
                    this.process.assign(slot, values);
                }
                this.jump(Jump::Break, 1);
                this.process.scope.undo(mark);
            }
            this.process.dirs = tested.ok.unwrap_or_else(|| this.process.dirs.clone());
            if is_endless { this.run_endlessly(body) } else { this.run(body) }
        })
    }

    /// Runs `pass` any number of times, none included: until it changes nothing more.
    pub(super) fn repeat(&mut self, pass: impl Fn(&mut Self) -> Outcome) -> Outcome {
        self.uncertainly(|this| {
            this.catching(Jump::Break, |this| {
                for count in 0..=PRECISE_PASSES + 1 {
                    let (mark, dirs) = (this.process.scope.mark(), this.process.dirs.clone());
                    let outcome = this.catching(Jump::Continue, &pass);
                    this.process.admit(this.process.scope.before(mark));
                    this.process.dirs = union(Some(dirs.clone()), outcome.any()).unwrap_or_else(|| dirs.clone());
                    let changed = this.still_changing(mark);
                    let has_moved = this.process.dirs.len() > dirs.len();
                    if changed.is_empty() && !has_moved {
                        break;
                    }
                    if count >= PRECISE_PASSES || this.process.budget.is_spent() {
                        this.widen(changed, has_moved);
                    }
                    if this.process.budget.is_spent() {
                        break;
                    }
                }
                this.process.may_fail()
            })
        })
    }

    /// The slots that may hold a value which they could not hold at the mark.
    fn still_changing(&self, mark: Mark) -> Vec<Slot> {
        let has_grown = |(slot, old): &(Slot, Option<Binding>)| match (self.process.scope.get(slot), old) {
            (Some(now), Some(old)) => !now.values.iter().all(|value| old.values.contains(value)),
            _ => true,
        };
        self.process.scope.before(mark).into_iter().filter(has_grown).map(|(slot, _)| slot).collect()
    }

    fn widen(&mut self, slots: Vec<Slot>, has_moved: bool) {
        for slot in &slots {
            let Some(name) = slot.name().or((*slot == Slot::Arguments).then_some("@")) else { continue };
            let mut values = self.process.lookup(slot).unwrap_or_default();
            values.push(scalar(self.process.holes.labelled(Hole::Unknown, &format!("${name}"))));
            self.process.assign(slot, values);
        }
        if has_moved {
            let unknown = self.process.dirs.moved_to(vec![Hole::Unknown.char().into()]);
            self.process.dirs = union(Some(self.process.dirs.clone()), Some(unknown)).unwrap_or_default();
        }
    }

    /// Runs code from which `jump` leads to its end, and merges the states of every way to get there.
    pub(super) fn catching(&mut self, jump: Jump, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (mark, first) = (self.process.scope.mark(), self.process.progress());
        self.pending.exits.push(Exit { jump, mark, dirs: None, changes: Vec::new() });
        let outcome = run(self);
        let Some(Exit { dirs: Some(dirs), mut changes, .. }) = self.pending.exits.pop() else { return outcome };
        if outcome.any().is_some() {
            changes.push(self.process.scope.since(mark));
        }
        if changes.len() > 1 {
            self.process.cast_doubt(first);
        }
        if self.process.budget.is_spent() {
            self.process.admit(self.process.scope.before(mark));
        } else {
            self.process.scope.undo(mark);
            self.process.join(changes);
        }
        outcome.or(Outcome { ok: Some(dirs.clone()), failed: Some(dirs) })
    }

    /// Leaves by the `levels`th enclosing exit of this kind.
    pub(super) fn jump(&mut self, jump: Jump, levels: usize) -> Outcome {
        self.jumps += 1;
        let matching = self.pending.exits.iter().enumerate().rev().filter(|(_, exit)| exit.jump == jump);
        let Some((index, mark)) = matching.take(levels.max(1)).last().map(|(index, exit)| (index, exit.mark)) else {
            return self.process.may_fail();
        };
        self.process.budget.spend(self.process.scope.steps_since(mark));
        let changes = if self.process.budget.is_spent() { Bindings::new() } else { self.process.scope.since(mark) };
        if let Some(exit) = self.pending.exits.get_mut(index) {
            exit.dirs = union(exit.dirs.take(), Some(self.process.dirs.clone()));
            exit.changes.push(changes);
        }
        Outcome::default()
    }
}
