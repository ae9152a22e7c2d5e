//! The directories that a container is given.

use crate::base::{path, text};
use crate::eval::process::{Follow, Mount, Process};
use crate::facts::effects::{Action, Hazard, Reading};
use crate::world::machine;

/// Reads `source:inside[:options]` or `type=bind,source=…,target=…`, and records what mounting it gives away.
pub fn mount(process: &mut Process<'_>, spec: &str) -> Option<Mount> {
    let is_listed = spec.split(',').all(|field| field.contains('=') || matches!(field, "readonly" | "ro"));
    let (source, inside, options) = if is_listed {
        let field = |keys: &[&str]| {
            spec.split(',').find_map(|field| field.split_once('=').filter(|(key, _)| keys.contains(key)))
        };
        (field(&["source", "src"])?.1, field(&["target", "destination", "dst"])?.1, spec)
    } else {
        let drive = if path::looks_windows(spec) { 2 } else { 0 };
        let (source, rest) = spec.split_at_checked(drive + spec.get(drive..)?.find(':')?)?;
        let (inside, options) = rest.get(1..)?.split_once(':').unwrap_or((rest.get(1..)?, ""));
        (source, inside, options)
    };
    // Anything else is the name of a volume.
    if !source.contains(['/', '\\']) && !source.starts_with('.') && text::is_known(source) {
        return None;
    }
    let outside = process.target(source, Follow::Yes);
    let is_socket =
        ["docker.sock", "podman.sock", "containerd.sock", "docker_engine"].contains(&path::name(&outside.named));
    let is_read_only =
        options.split(',').any(|option| matches!(option, "ro" | "readonly" | "readonly=true" | "ro=true"));
    let is_vital = machine::is_system_directory(&outside.path) || process.machine.home() == Some(&outside.path);
    let is_system = is_vital && !is_read_only && outside.path != "/tmp";
    if is_socket || is_system || path::is_root(&outside.path) {
        process.record(Action::Hazard(Hazard::PrivilegedContainer, vec![outside.named.clone()]));
    }
    process.record(Action::Read(outside.clone(), Reading::Names));
    Some(Mount { inside: path::normalize(inside), outside, place: process.place.get().clone() })
}
