//! What every other layer stands on: text with holes, paths, the host, and masking.

pub mod host;
pub mod mask;
pub mod path;
pub mod text;
