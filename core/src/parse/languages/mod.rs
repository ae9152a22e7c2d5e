//! Programs that live inside arguments: sed, awk, SQL, inline Python and their like.
//!
//! Each reader is a pure function from source text to the [`CodeEffect`]s that running it may do. Source and results may
//! hold holes (see [`crate::base::text`]). A reader says [`CodeEffect::Unknown`] for whatever
//! it does not fully understand.
//! The general languages are only parsed here, and `eval::code` runs them.

pub mod awk;
pub mod cursor;
mod destruction;
mod effect;
pub mod jq;
mod language;
pub mod redis;
pub mod scripting;
pub mod sed;
pub mod sql;
pub mod tasks;
#[cfg(test)]
pub mod testing;

pub use destruction::{Destruction, Records, RedisLoss};
pub use effect::{CodeEffect, Surroundings};
pub use language::Language;

use crate::base::text::{Hole, is_among};

/// Text that cannot be seen.
pub fn hidden() -> String {
    Hole::Unknown.char().into()
}
