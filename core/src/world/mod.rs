//! What is really there: the state of git, and the places of the machine.

pub mod documents;
pub mod effort;
pub mod git;
pub mod machine;
pub mod secrets;
pub mod store;
