//! Stops, copies and yeses: the numbered entries of one history, and what is done with them.
//!
//! This is the only part of core that changes anything, and it does so through a [`crate::base::host::Disk`].
//! [`gate`] stands between a verdict and the call. The store's format and its reader are in [`crate::world::store`].

mod always;
mod copier;
pub mod gate;
mod hunks;
mod keep;
mod ledger;
mod refs;
pub mod report;
mod restore;
mod status;
mod tidy;
mod writer;
mod yeses;

pub use always::Amendment;
pub use keep::{Provenance, Receipt};
pub use restore::restore;
pub use status::StoreStatus;
pub use tidy::{clear, recover};
pub use writer::Writer;
pub use yeses::{Grant, Refusal, Yes, Yeses};
