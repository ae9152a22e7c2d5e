//! The store of stops and copies, as far as it is only read. [`crate::history`] writes it.
//!
//! It lies below the evaluator for the same reason as git's state: `bashguard undo` is judged by what it would restore.

mod comparison;
mod digest;
mod format;
mod reader;
mod selection;

pub use comparison::{Comparison, Difference};
pub use digest::Digest;
pub use format::{
    Content, Event, Firmness, Ground, HistoryEntry, Kept, KeptFile, KeptRef, KeptRefName, Occasion, Spot, Stamp, Stop,
    VERSION,
};
pub use reader::{Shelf, Store, StoreFault, Viewpoint};
pub use selection::{Placement, SQLITE_LOGS, Selection, Wanted};
