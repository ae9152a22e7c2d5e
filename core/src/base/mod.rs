//! What every other layer stands on: text with holes, paths, addresses, the host, and masking.

pub mod address;
pub mod credential;
pub mod hash;
pub mod host;
pub mod mask;
pub mod order;
pub mod path;
pub mod pattern;
pub mod text;
