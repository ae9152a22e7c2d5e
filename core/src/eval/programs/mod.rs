//! What a program's words do to a process.
//!
//! [`lookup`] finds a program's entry in the [table](crate::catalog::table), and [`roles`] turns that into effects.
//! The few programs that roles cannot describe have one of the [`handlers`]. Shell text is run through the
//! [`Interpreter`] trait, so nothing here knows any one shell.

mod call;
mod cautions;
mod destinations;
mod disguises;
mod handlers;
mod interpreter;
mod lines;
mod lookup;
mod packages;
mod project_files;
mod roles;
mod runner;
mod scripts;

pub use call::ProgramCall;
pub use destinations::note as note_destinations;
pub use disguises::mark_wrapped;
pub use handlers::conditions::{Equality, test_words};
pub use handlers::run_entry;
pub use handlers::shells::{set_options, switch_named_option};
pub use handlers::values::program_paths;
pub use handlers::windows_shells::start_cmd;
pub use interpreter::Interpreter;
pub use lines::{Dialect, Grep, Patterns};
pub use lookup::find_and_run;
pub use roles::apply;
pub use roles::searches::{RIPGREP, Reach, matches_in};
pub use runner::{Launcher, Runner};
