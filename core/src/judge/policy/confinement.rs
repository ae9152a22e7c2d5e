//! `confined`: nothing outside the workspace is read or written.

use crate::base::path;
use crate::facts::effects::{Action, Command, Facts, Place, Purpose, Target};
use crate::parse::syntax::Span;
use crate::world::machine::{Machine, Zone};

/// The first command that would reach outside, the word that does, and a sentence that says so.
pub fn escape_from_workspace(machine: &Machine<'_>, facts: &Facts) -> Option<(usize, Span, String)> {
    facts.commands.iter().enumerate().find_map(|(index, command)| {
        let is_outside = |target: &Target| !matches!(machine.zone(target), Zone::Workspace | Zone::HarmlessDevice);
        let mut local = command.effects.iter().filter(|effect| effect.place == Place::Local);
        let named = local.find_map(|effect| {
            let (verb, target) = match &effect.action {
                Action::Read(target, _) => ("read", target.clone()),
                Action::Write(target, _) | Action::ChangeMode { target, .. } => ("write", target.clone()),
                Action::Delete(target, _) => ("delete", target.clone()),
                Action::Git(operation) => ("change", directory(machine, &operation.site.directory)),
                _ => return None,
            };
            is_outside(&target).then_some((effect.span, verb, target))
        });
        let (span, verb, target) = named.or_else(|| {
            let cwd = works_in_cwd(command).then(|| directory(machine, &command.cwd)).filter(is_outside)?;
            Some((command.span, "work in", cwd))
        })?;
        let lies = if machine.zone(&target) == Zone::Unknown { "may lie" } else { "is" };
        let path = facts.labels.show(&target.path);
        Some((index, span, format!("This would {verb} {path}, which {lies} outside the workspace.")))
    })
}

/// Programs such as `git log` read where they run without naming a path. The way back must stay open.
fn works_in_cwd(command: &Command) -> bool {
    command.place == Place::Local && !command.program().is_empty() && command.purpose != Some(Purpose::ChangeDirectory)
}

pub(super) fn directory(machine: &Machine<'_>, at: &str) -> Target {
    let path = if path::is_absolute(at) { machine.real(at) } else { at.into() };
    Target { path, named: at.into(), ..Target::default() }
}
