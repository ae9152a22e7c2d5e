//! cmd text and batch files.
//!
//! `goto` is not followed: every line is judged, in the order written.

mod builtins;
mod expand;
mod flow;
mod state;

use crate::eval::process::{Outcome, Slot};
use crate::eval::programs::Interpreter;
use crate::parse::syntax::Shell;
pub use state::Cmd;

impl<'m> Interpreter<'m> for Cmd<'_, 'm> {
    fn language(&self) -> Shell {
        Shell::Cmd
    }

    fn interpret(&mut self, code: &str) -> Outcome {
        let given = |slot: Slot| {
            self.process.visible(slot).and_then(|binding| Some(binding.values.first()?.to_vec())).unwrap_or_default()
        };
        let arguments = [given("0".into()), given(Slot::Arguments)].concat();
        self.run_batch(&code.into(), 0, arguments);
        self.process.may_fail()
    }
}
