//! What a call would do, as effects, and how those are described to a person.

pub mod cautions;
pub mod describe;
pub mod destinations;
pub mod effects;
pub mod notation;
