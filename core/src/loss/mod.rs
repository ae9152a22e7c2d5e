//! What a call's effects would destroy. Every question of the kind "is this work saved?" is answered here.
//!
//! The answer is a [`Loss`]: paths, the state of each in git, and whether the list is complete. The rules decide what
//! it means, and put it into words. There are two ways to ask:
//!
//! - [`Losses`] follows the command, so that an earlier stash, commit or copy counts.
//! - [`Scan`] lists what is on the disk now, file by file.
//!
//! [`AtRisk`] uses both to say what must be copied before a call runs.

mod at_risk;
mod dropped;
mod losses;
mod lost;
mod nested;
mod rebuildable;
mod scan;
mod survey;
mod timeline;
mod unsaved;

pub use at_risk::{AtRisk, Caps, Endangered, Shortfall, Threat};
pub use losses::Losses;
pub use lost::{Gap, Loss, LostFile, LostRef, RefName, State};
pub use scan::{Extent, Scan};
