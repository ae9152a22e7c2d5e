//! The surroundings of the readers' tests.

use super::Surroundings;
use crate::base::text::Hole;

/// In `/app`, with the arguments `one two`, and only `HOME` set.
pub fn with_surroundings<T>(run: impl FnOnce(&Surroundings<'_>) -> T) -> T {
    let variable = |name: &str| if name == "HOME" { "/home/me".into() } else { Hole::Unset.char().into() };
    run(&Surroundings { cwd: "/app", arguments: &["one".into(), "two".into()], variable: &variable })
}
