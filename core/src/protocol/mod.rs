//! Speaks to the outside: analysis, explanation, the agents' hooks, and the hosts' API.

pub mod agents;
pub mod analysis;
pub mod api;
pub mod explain;
