//! JavaScript's packages: finding those of a monorepo, and running their scripts.

mod package;
mod workspace;

pub use package::{Package, read_json};
pub use workspace::Monorepo;
