//! Programs that run a command in a container or on a platform's machine.

use crate::base::path;
use crate::catalog::containers::{ESCAPING_CAPABILITIES, RAW_DEVICES};
use crate::catalog::table::{DeclaredEffect, Role};
use crate::eval::process::{Outcome, Process};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{Action, Deleting, Hazard, Place};

/// `docker run` and its kin.
pub fn run(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let escapes = |name: &str| ESCAPING_CAPABILITIES.contains(&name.to_ascii_uppercase().trim_start_matches("CAP_"));
    let is_raw = |device: &str| RAW_DEVICES.iter().any(|start| device.starts_with(start));
    if call.invocation.values("--cap-add").any(|added| added.value.split(',').any(escapes))
        || call.invocation.values("--device").any(|device| is_raw(&device.value))
    {
        call.invocation.effects = vec![DeclaredEffect::PrivilegedContainer];
    }
    let image = call.with_role(Role::Container).next().map(|image| image.word);
    let entrypoint = call.invocation.value("--entrypoint").filter(|program| !program.is_empty()).map(String::from);
    if let Some((image, entrypoint)) = image.zip(entrypoint) {
        // The words after the image are the entrypoint's arguments, so it takes the image's place.
        call.invocation.arguments.retain(|argument| argument.role != Role::Command);
        call.add(Role::Command, &entrypoint, image);
    }
    let first = runner.process.recorder.index();
    let outcome = apply(runner, call);
    for mount in call.with_role(Role::Mount) {
        let mut parts = mount.value.split(':');
        let (Some(volume), Some(inside)) = (parts.next(), parts.next()) else { continue };
        let is_named = volume.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
        if is_named && is_emptied(runner.process, first, &path::normalize(inside)) {
            runner.process.recorder.blame(call.span(mount.word));
            runner.process.record(Action::Hazard(Hazard::RemoveVolume, vec![volume.into()]));
        }
    }
    outcome
}

/// Whether a command from `first` on deletes all that is in this directory of a container.
fn is_emptied(process: &Process<'_>, first: usize, directory: &str) -> bool {
    let mut effects = process.recorder.commands().iter().skip(first).flat_map(|command| &command.effects);
    effects.any(|effect| match (&effect.place, &effect.action) {
        (Place::Container(_), Action::Delete(target, Deleting::Tree)) => {
            path::is_within(directory, target.everything_under().unwrap_or(&target.path))
        }
        _ => false,
    })
}

/// `heroku run` and its kin, which run their command in the app's container whether or not they name the app.
pub fn hosted(call: &mut ProgramCall<'_>) {
    let app = call.invocation.value("--app|--task").unwrap_or(call.invocation.name).to_owned();
    call.add(Role::Container, &app, 0);
}
