//! What any running code has, whatever its language: variables, directories, streams, files, and a budget.
//!
//! Each part of that is a small type in [`state`]. The modules beside it are the operations that take several parts,
//! such as opening a path. Nothing here knows a syntax tree or a program.

mod cautions;
mod commands;
mod globs;
mod hidden;
mod moving;
mod output;
mod paths;
mod reading;
mod scopes;
mod secrets;
mod state;
mod texts;
mod unknowns;
mod unsaved;
mod variables;
mod walking;
mod windows;
mod work;
mod writing;

use crate::facts::effects::Facts;
use crate::parse::syntax::{Shell, Span};
use crate::world::machine::Machine;
use crate::world::secrets::Lookout;
pub use moving::{Copying, Existing};
pub use paths::Follow;
pub use scopes::{HasProcess, Scopes};
pub use state::budget::{Budget, Depth};
use state::choices::Choices;
pub use state::choices::Switched;
use state::control::Control;
pub use state::control::Routine;
pub use state::dirs::{Dirs, Outcome, union};
use state::disk::Disk;
pub use state::disk::Made;
pub use state::excerpt::{Excerpt, Trust};
pub use state::frame::{Frame, Source};
use state::holes::Holes;
pub use state::holes::Origin;
pub use state::listings::Listing;
use state::listings::Listings;
pub use state::recorder::Position;
use state::recorder::Recorder;
use state::repositories::GitNotes;
use state::scope::Scope;
pub use state::scope::{Binding, Bindings, Export, Mark, ShellOption, Slot, is_name};
pub use state::streams::Outlet;
use state::streams::{Pipes, Streams};
pub use state::value::{Handle, MAX_ALTERNATIVES, Value, scalar};
pub use state::whereabouts::Mount;
use state::whereabouts::Whereabouts;
pub use unknowns::{perhaps, taints, unknown_from, without_secrets};
pub use walking::Descent;
pub use windows::{split_last, under, wildcards};

pub struct Process<'m> {
    pub machine: &'m Machine<'m>,
    pub budget: Budget,
    pub recorder: Recorder,
    pub holes: Holes,
    pub frame: Frame<'m>,
    pub control: Control,
    pub place: Whereabouts,
    pub scope: Scope,
    pub dirs: Dirs,
    pub streams: Streams,
    pub pipes: Pipes,
    pub disk: Disk,
    pub listings: Listings,
    pub lookout: Lookout,
    pub repositories: GitNotes,
    pub choices: Choices,
}

impl<'m> Process<'m> {
    /// A process that is about to run `text`, on the machine as it is.
    pub fn new(machine: &'m Machine<'m>, text: &'m str, dialect: Shell) -> Self {
        Self {
            machine,
            budget: Budget::for_text(text),
            recorder: Recorder::new(Span { start: 0, end: text.len() }),
            holes: Holes::default(),
            frame: Frame::new(text, dialect),
            control: Control::default(),
            place: Whereabouts::default(),
            scope: Scope::default(),
            dirs: Dirs::new(machine.location.cwd.clone()),
            streams: Streams::default(),
            pipes: Pipes::default(),
            disk: Disk::default(),
            listings: Listings::default(),
            lookout: Lookout::default(),
            repositories: GitNotes::default(),
            choices: Choices::default(),
        }
    }

    pub fn finish(self) -> Facts {
        let listed_file = self.holes.listed_file_if_made();
        Facts {
            listed_file,
            labels: self.holes.into_labels(),
            exceeded: self.budget.exceeded(),
            ..self.recorder.into_facts()
        }
    }
}
