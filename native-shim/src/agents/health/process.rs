//! Talks to another program, which may never answer.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(20);

/// All that a program prints for `input`.
pub fn output(command: &mut Command, input: &str) -> io::Result<String> {
    talk(command, input, None)
}

/// The first line that `is_answer` accepts, from a server that stops when its input closes.
pub fn answer(command: &mut Command, input: &str, is_answer: fn(&str) -> bool) -> io::Result<String> {
    talk(command, input, Some(is_answer))
}

fn talk(command: &mut Command, input: &str, is_answer: Option<fn(&str) -> bool>) -> io::Result<String> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (stdin, stdout) = (child.stdin.take(), child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // A program that leaves without reading is judged by what it printed.
    let _open = stdin.filter(|mut stdin| stdin.write_all(input.as_bytes()).is_ok() && is_answer.is_some());

    let (deadline, mut printed) = (Instant::now() + PATIENCE, String::new());
    let outcome = loop {
        match lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(line) if is_answer.is_some_and(|is_answer| is_answer(&line)) => break Ok(line),
            Ok(line) if Instant::now() < deadline => printed += &line,
            Err(RecvTimeoutError::Disconnected) => break Ok(printed),
            _ => break Err(io::Error::new(io::ErrorKind::TimedOut, "it did not answer")),
        }
    };
    // It may well have ended by itself.
    let _ = child.kill();
    child.wait()?;
    outcome
}
