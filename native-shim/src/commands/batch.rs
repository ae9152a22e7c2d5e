//! `--batch`: one JSON line out for each line in, from one instance of the module.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

use bashguard_core::api::{MAX_PAYLOAD_BYTES, Scope, to_text};
use bashguard_core::syntax::Shell;
use serde::{Deserialize, Serialize};

use super::options::absolute;
use crate::engine::Engine;
use crate::terminal::{json_line, warn};
use crate::{Code, FAILED, Result};

#[derive(Deserialize)]
struct Row {
    command: String,
    cwd: Option<PathBuf>,
    root: Option<PathBuf>,
    shell: Option<Shell>,
}

/// A line that cannot be answered gets `{"error": …}` in its place, and makes the run fail once it has finished.
pub fn run<T: Serialize>(
    scope: &Scope,
    shell: Shell,
    answer: impl Fn(&mut Engine, &Scope, String, Shell) -> Result<T>,
) -> Result<Code> {
    let mut engine = Engine::new()?;
    let mut answer_line = |line: &[u8]| -> Result<String> {
        if line.len() > MAX_PAYLOAD_BYTES {
            return Err("it is over the limit of 64 MiB".into());
        }
        let row: Row = serde_json::from_str(to_text(line).trim_end())
            .map_err(|error| error.to_string().replace(" at line 1 column", " at column"))?;
        let scope = Scope {
            cwd: row.cwd.as_deref().map_or_else(|| Ok(scope.cwd.clone()), absolute)?,
            root: row.root.as_deref().map(absolute).transpose()?.or_else(|| scope.root.clone()),
            ..scope.clone()
        };
        Ok(json_line(&answer(&mut engine, &scope, row.command, row.shell.unwrap_or(shell))?)?)
    };

    let (mut input, mut output) = (BufReader::new(io::stdin()), BufWriter::new(io::stdout()));
    let (mut line, mut code) = (Vec::new(), 0);
    for number in 1_u64.. {
        line.clear();
        if input.by_ref().take(MAX_PAYLOAD_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if line.len() > MAX_PAYLOAD_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let mut written = Ok(());
        if !line.trim_ascii().is_empty() {
            let json = answer_line(&line).or_else(|error| {
                let error = format!("line {number}: {error}");
                warn(&error);
                code = FAILED;
                json_line(&serde_json::json!({ "error": error }))
            })?;
            written = writeln!(output, "{json}");
        }
        // A caller may be waiting for this answer before it sends the rest of the next line.
        if !input.buffer().contains(&b'\n') {
            written = written.and_then(|()| output.flush());
        }
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(code)
}
