//! Programs that run a command in a container or on a platform's machine.

use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::roles::Call;
use crate::table::{Conduct, Role};

/// Capabilities with which a container can leave its confines.
const ESCAPING_CAPABILITIES: [&str; 4] = ["ALL", "SYS_ADMIN", "SYS_MODULE", "SYS_RAWIO"];

/// `docker run` and its kin.
pub fn run(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let escapes = |name: &str| ESCAPING_CAPABILITIES.contains(&name.to_ascii_uppercase().trim_start_matches("CAP_"));
    if call.invocation.values("--cap-add").any(|added| added.value.split(',').any(escapes)) {
        call.invocation.effects = vec![Conduct::PrivilegedContainer];
    }
    let image = call.with_role(Role::Container).next().map(|image| image.word);
    let entrypoint = call.invocation.value("--entrypoint").filter(|program| !program.is_empty()).map(String::from);
    if let Some((image, entrypoint)) = image.zip(entrypoint) {
        // The words after the image are the entrypoint's arguments, so it takes the image's place.
        call.invocation.arguments.retain(|argument| argument.role != Role::Command);
        call.add(Role::Command, &entrypoint, image);
    }
    shell.apply(call)
}

/// `heroku run` and its kin, which run their command in the app's container whether or not they name the app.
pub fn hosted(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let app = call.invocation.value("--app|--task").unwrap_or(call.invocation.name).to_owned();
    call.add(Role::Container, &app, 0);
    shell.apply(call)
}
