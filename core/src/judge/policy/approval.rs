//! The proof behind `approve`: what stands between a call and running it with no prompt.
//!
//! Whatever is not listed here as safe is a doubt. `approving` weighs the doubts against the policy.

use super::Approve;
use super::confinement::directory;
use crate::base::text;
use crate::catalog::approval::LOG_ENDINGS;
use crate::facts::cautions::Concern;
use crate::facts::effects::{Action, Command, Effect, Facts, Place, Target, Writing};
use crate::world::machine::{Machine, Zone};

/// A reason why a command is not proven to only read in the workspace.
pub struct Doubt<'a> {
    /// An index into [`Facts::commands`].
    pub command: usize,
    /// `None` where it is about the command as a whole.
    pub effect: Option<&'a Effect>,
    /// Where it is about no effect, but about a variable, an expansion, a word or the program's place.
    pub concern: Option<&'a Concern>,
    pub verdict: Unproven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unproven {
    /// Only this level approves it.
    Below(Approve),
    /// No level does. The text follows what the effect does, or else the command's name: ", which is a secret".
    Never(&'static str),
}

/// Every doubt about a call: those about its commands, in order, and then its cautions. It presumes that no rule objects.
pub fn doubts<'a>(machine: &Machine<'_>, facts: &'a Facts) -> Vec<Doubt<'a>> {
    let mut in_build: Vec<bool> = Vec::with_capacity(facts.commands.len());
    let mut doubts = Vec::new();
    for (index, command) in facts.commands.iter().enumerate() {
        // A build's own recipe is part of the build.
        let in_recipe = command.file.is_some() && command.parent.is_some_and(|at| in_build.get(at) == Some(&true));
        let builds = in_recipe || command.actions().any(|action| *action == Action::Build);
        in_build.push(builds);
        let proof = CommandProof { machine, command, builds, in_recipe };
        if let Err(verdict) = proof.of_command() {
            doubts.push(Doubt { command: index, effect: None, concern: None, verdict });
        }
        for effect in &command.effects {
            if let Err(verdict) = proof.of_effect(effect) {
                doubts.push(Doubt { command: index, effect: Some(effect), concern: None, verdict });
            }
        }
    }
    for caution in &facts.cautions {
        let in_recipe = caution.run_by.is_some_and(|at| in_build.get(at) == Some(&true));
        let verdict = match caution.about {
            Concern::SecretRead(_) | Concern::Confiding(_) | Concern::Fetched(_) => Unproven::Never(""),
            Concern::OwnProgram(_) => Unproven::Below(Approve::Build),
            _ if in_recipe => Unproven::Below(Approve::Build),
            _ => Unproven::Never(""),
        };
        doubts.push(Doubt { command: caution.command, effect: None, concern: Some(&caution.about), verdict });
    }
    doubts
}

struct CommandProof<'a> {
    machine: &'a Machine<'a>,
    command: &'a Command,
    builds: bool,
    in_recipe: bool,
}

const NEEDS_BUILD: Result<(), Unproven> = Err(Unproven::Below(Approve::Build));

impl CommandProof<'_> {
    fn of_command(&self) -> Result<(), Unproven> {
        if self.command.unrecognised.is_some() {
            Err(Unproven::Never(" is not a program that bashguard knows"))
        } else if self.command.place != Place::Local {
            Err(Unproven::Never(" does not run on this machine"))
        } else if self.require_near(&directory(self.machine, &self.command.cwd)).is_err() {
            Err(Unproven::Never(" may run outside the workspace"))
        } else if self.builds
            && !self.in_recipe
            && self.machine.zone(&directory(self.machine, &self.command.cwd)) != Zone::Workspace
        {
            Err(Unproven::Never(" builds in scratch, whose code is not the project's own"))
        } else {
            Ok(())
        }
    }

    fn of_effect(&self, effect: &Effect) -> Result<(), Unproven> {
        match &effect.action {
            // Its read and its write are weighed by themselves.
            Action::Copy { .. } => Ok(()),
            _ if effect.place != Place::Local => Err(Unproven::Never("")),
            Action::Read(target, _) => self.require_near(target),
            Action::Write(target, _) if self.machine.zone(target) == Zone::HarmlessDevice => Ok(()),
            Action::Build => NEEDS_BUILD,
            Action::Connect { read_only: true, .. } if self.has_hidden_words() => {
                Err(Unproven::Never(", with text that cannot be seen and could carry anything out"))
            }
            Action::Connect { read_only: true, .. } => NEEDS_BUILD,
            Action::Write(target, how) if self.builds => self.require_output(target, *how).and(NEEDS_BUILD),
            Action::Write(target, _) if self.is_log(target) => NEEDS_BUILD,
            Action::Delete(target, _) if self.in_recipe => self.require_near(target).and(NEEDS_BUILD),
            Action::Change if self.in_recipe => NEEDS_BUILD,
            _ => Err(Unproven::Never("")),
        }
    }

    /// A new file in scratch for a command's output, as in `go test | tee /tmp/test.log`.
    fn is_log(&self, target: &Target) -> bool {
        LOG_ENDINGS.iter().any(|ending| target.path.ends_with(ending))
            && !text::has_opaque(&target.path)
            && self.machine.zone(target) == Zone::Scratch
            && self.machine.host.stat(&target.path).is_err()
    }

    fn has_hidden_words(&self) -> bool {
        self.command.argv.iter().any(|word| text::has_opaque(word))
    }

    /// A build may write its own output, but `make > src/main.py` is not a usual build.
    fn require_output(&self, target: &Target, how: Writing) -> Result<(), Unproven> {
        self.require_near(target)?;
        let holds_work =
            || self.machine.zone(target) == Zone::Workspace && self.machine.host.stat(&target.path).is_ok();
        if !self.in_recipe && how == Writing::Replace && holds_work() {
            return Err(Unproven::Never(", which is there already"));
        }
        Ok(())
    }

    /// Surely in the workspace or in scratch, and no secret.
    fn require_near(&self, target: &Target) -> Result<(), Unproven> {
        if text::has_opaque(&target.path) {
            Err(Unproven::Never(", which is not fully known"))
        } else if !matches!(self.machine.zone(target), Zone::Workspace | Zone::Scratch | Zone::HarmlessDevice) {
            Err(Unproven::Never(", which is outside the workspace"))
        } else if self.machine.is_secret(target) {
            Err(Unproven::Never(", which is a secret"))
        } else {
            Ok(())
        }
    }
}
