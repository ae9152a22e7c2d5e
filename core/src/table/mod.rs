//! What each program does with its arguments, as data.

/// Programs that a policy teaches, on top of the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Table {}
