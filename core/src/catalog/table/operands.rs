//! Gives each operand its role.

use super::format::grammar::Slot;
use super::format::vocabulary::Role;
use super::invocation::Argument;
use crate::base::text::scan::pieces;

/// An entry's `operands`.
#[derive(Clone, Debug, Default)]
pub struct Slots<'t> {
    slots: Vec<Slot<'t>>,
    /// The first slot whose word, and all after it, belong to something else that is run.
    handover: Option<usize>,
}

/// The operands met so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub all: usize,
    pub assignments: usize,
}

impl<'t> Slots<'t> {
    pub fn parse(operands: &'t str) -> Self {
        let slots: Vec<_> = pieces(operands, b' ').filter_map(Slot::parse).collect();
        let handover = slots.iter().position(|slot| match slot.role {
            Role::Command | Role::PackageCommand | Role::Task => true,
            Role::Script | Role::SourceFile(_) => !slot.repeated,
            Role::Shell => slot.repeated,
            _ => false,
        });
        Self { slots, handover }
    }

    /// The role of this next operand, if it is the one at which the program stops reading its own arguments.
    pub fn hands_over_at(&self, word: &str, tally: Tally, after_dashes: bool) -> Option<Role> {
        let (before, [handover, ..]) = self.slots.split_at(self.handover?) else { return None };
        let takes_assignments = before.iter().any(|slot| slot.role == Role::Env);
        let given = tally.all - if takes_assignments { tally.assignments } else { 0 };
        let plain = || before.iter().filter(|slot| slot.role != Role::Env);
        let is_full = !plain().any(|slot| slot.repeated) && given >= plain().count();
        let is_satisfied = after_dashes && given >= plain().filter(|slot| slot.required).count();
        ((is_full || is_satisfied) && !(takes_assignments && word.contains('='))).then_some(handover.role)
    }

    /// Sets the roles of the operands among `arguments`, of which the one at `handover` starts what is run.
    pub fn assign(&self, arguments: &mut Vec<Argument>, handover: Option<usize>) {
        let (own_slots, other_slots) = self.slots.split_at(self.handover.unwrap_or(self.slots.len()));
        let handover = handover.unwrap_or(arguments.len()).min(arguments.len());
        let (own, others) = arguments.split_at_mut(handover);
        let mut assumed = fill(own_slots, own);
        assumed.append(&mut fill(other_slots, others));
        self.join_repeated(arguments);
        arguments.append(&mut assumed);
    }

    /// Makes one argument of the words of repeated shell or source text.
    fn join_repeated(&self, arguments: &mut Vec<Argument>) {
        let is_text = |slot: &&Slot<'_>| slot.repeated && matches!(slot.role, Role::Shell | Role::Source(_));
        let Some(slot) = self.slots.iter().find(is_text) else { return };
        let is_part = |argument: &Argument| argument.is_operand && argument.role == slot.role;
        let parts: Vec<_> = arguments.iter().filter(|part| is_part(part)).map(|part| part.value.as_str()).collect();
        let mut joined = Some(parts.join(" "));
        arguments.retain_mut(|argument| !is_part(argument) || joined.take().map(|all| argument.value = all).is_some());
    }
}

/// Deals operands out from the left, holding back enough for later slots that need one. Gives the assumed operands.
fn fill(slots: &[Slot<'_>], arguments: &mut [Argument]) -> Vec<Argument> {
    let mut left = arguments.iter().filter(|argument| argument.is_operand).count();
    let mut needed = slots.iter().filter(|slot| slot.required).count();
    let mut operands = arguments.iter_mut().filter(|argument| argument.is_operand).peekable();
    let mut assumed = Vec::new();
    for slot in slots {
        needed -= usize::from(slot.required);
        let most = if slot.repeated { usize::MAX } else { 1 };
        let share = left.saturating_sub(needed).clamp(usize::from(slot.required), most);
        let mut taken = 0;
        while taken < share
            && let Some(operand) = operands.next_if(|operand| slot.role != Role::Env || operand.value.contains('='))
        {
            operand.role = slot.role;
            taken += 1;
        }
        left -= taken;
        if let (0, Some(value)) = (taken, slot.assumed) {
            assumed.push(Argument { role: slot.role, value: value.into(), word: 0, is_operand: true });
        }
    }
    assumed
}
