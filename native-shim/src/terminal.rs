//! Output that is safe to show and safe to cut off.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::Style;
use bashguard_core::api::printable;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Text with its control characters escaped, so that a command cannot restyle or rewrite the screen.
pub fn printable(text: impl Display) -> String {
    printable::line(&text.to_string())
}

/// A message on the standard error.
pub fn warn(message: impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "bashguard: {}", lines.join("\n"));
}

/// Prints a line, styled only on a terminal. A reader that has gone is no error, so the exit code still tells.
pub fn say(text: impl Display) -> io::Result<()> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Whether a person is there to answer a question.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Asks, where that can be done. Elsewhere, as in a script or an agent's own `!` prompt, it goes ahead.
pub fn confirm(question: impl Display) -> io::Result<bool> {
    if !can_ask() {
        return Ok(true);
    }
    write!(io::stdout(), "{question} [y/N] ").and_then(|()| io::stdout().flush())?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let is_yes = matches!(answer.trim().to_lowercase().as_str(), "y" | "yes");
    if !is_yes {
        say("Nothing was changed.")?;
    }
    Ok(is_yes)
}

/// Prints a value as one line of JSON.
pub fn say_json(value: &impl serde::Serialize) -> io::Result<()> {
    say(json_line(value)?)
}

/// JSON may hold DEL, the C1 controls and marks of direction as they are, but a terminal acts on them.
pub fn json_line(value: &impl serde::Serialize) -> io::Result<String> {
    let mut line = String::new();
    for character in serde_json::to_string(value)?.chars() {
        if printable::is_unprintable(character) {
            line.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            line.push(character);
        }
    }
    Ok(line)
}
