//! Text that a shell's parser could not read.

use crate::eval::process::{Process, Scopes};
use crate::facts::effects::Limit;
use crate::parse::syntax::SyntaxError;

/// Whether the error refuses the whole input, so that nothing before it need be run.
pub fn is_refusal(process: &Process<'_>, error: &SyntaxError) -> bool {
    *error == SyntaxError::TooDeep && process.frame.is_typed()
}

/// Records the text from the error on as a command that cannot be seen.
pub fn report(process: &mut Process<'_>, error: &SyntaxError) {
    if is_refusal(process, error) {
        return process.budget.exceed(Limit::Nesting);
    }
    let (what, span) = match error {
        SyntaxError::Invalid { message, span } => {
            (format!("text with a syntax error ({message})"), process.frame.place_span(*span))
        }
        SyntaxError::TooDeep => ("a script that is nested too deeply".into(), process.recorder.cause()),
    };
    process.aside(|process| {
        process.begin_command(Vec::new(), span);
        process.unknown(&what);
    });
}
