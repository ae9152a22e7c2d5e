use std::ffi::OsString;
use std::io;

use bashguard_core::api::{Today, Undo, UndoReport, name};

use super::entries::{self, counted, relative};
use crate::engine::{self, Engine};
use crate::terminal::{BOLD, can_ask, confirm, printable, say, say_json, warn};
use crate::{Code, Result};

/// Restore the latest copy that differs from what is on the disk
///
/// It first keeps whatever it replaces, and deletes nothing. On a terminal it shows the files and asks. It exits 1
/// where something could not be restored, or where there is no copy at all.
#[derive(clap::Args)]
pub struct Arguments {
    /// An entry's number, files or directories to restore, or both. Write a file named 41 as ./41
    #[arg(value_name = "NUMBER|PATH")]
    wanted: Vec<OsString>,
    /// Only list what would be restored
    #[arg(long)]
    dry_run: bool,
    /// Put the files in this directory, and leave the project as it is
    #[arg(long, value_name = "DIR")]
    to: Option<OsString>,
    /// Print the outcome as JSON, and ask nothing
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { wanted, dry_run, to, json }: Arguments) -> Result<Code> {
    let spelt = |word: &OsString| name::from_bytes(word.as_encoded_bytes()).into_owned();
    let mut paths: Vec<String> = wanted.iter().map(spelt).collect();
    let number = paths.first().and_then(|first| first.parse().ok());
    paths.drain(..usize::from(number.is_some()));
    let mut request = Undo { number, paths, to: to.as_ref().map(spelt), dry_run };
    let (mut engine, here) = (Engine::new()?, engine::here());

    if can_ask() && !dry_run && !json {
        let plan: UndoReport = engine.ask(&here, Undo { dry_run: true, ..request.clone() })?;
        if has_work(&plan) {
            list(&plan)?;
            if !confirm(format_args!("Restore {}?", amount(&plan)))? {
                return Ok(1);
            }
            // An agent may have made a newer copy while the person read.
            if let [entry] = plan.entries.as_slice() {
                request.number = Some(entry.number);
            }
            let report: UndoReport = engine.ask(&here, request)?;
            return conclude(&report, dry_run);
        }
    }
    let report: UndoReport = engine.ask(&here, request)?;
    if json {
        say_json(&report)?;
        return Ok(code(&report));
    }
    if has_work(&report) {
        list(&report)?;
    }
    conclude(&report, dry_run)
}

fn has_work(report: &UndoReport) -> bool {
    !report.restored.is_empty() || !report.refs.is_empty()
}

fn code(report: &UndoReport) -> Code {
    Code::from(!report.failures.is_empty() || report.entries.is_empty())
}

fn list(report: &UndoReport) -> io::Result<()> {
    for entry in &report.entries {
        let (number, age, call) = (entry.number, entries::age(&entry.time), entries::short_call(entry));
        say(format_args!("From {BOLD}copy {number}{BOLD:#}, taken {age} before: {call}"))?;
    }
    let project = report.entries.first().map_or("", |entry| &entry.project);
    for file in &report.restored {
        let note = if file.today == Today::Changed { " (replaces today's)" } else { "" };
        say(format_args!("  {}{note}", relative(&file.path, project)))?;
    }
    report.refs.iter().try_for_each(|name| say(format_args!("  {}", printable(name))))
}

fn amount(report: &UndoReport) -> String {
    let files = report.restored.iter().filter(|file| !file.path.ends_with('/')).count() as u64;
    match (files, report.refs.len() as u64) {
        (0, 0) => counted(report.restored.len() as u64, "folder", "folders"),
        (files, 0) => counted(files, "file", "files"),
        (0, refs) => counted(refs, "commit", "commits"),
        (files, refs) => format!("{} and {}", counted(files, "file", "files"), counted(refs, "commit", "commits")),
    }
}

fn conclude(report: &UndoReport, dry_run: bool) -> Result<Code> {
    report.failures.iter().for_each(warn);
    if has_work(report) {
        say(format_args!("{} {}.", if dry_run { "Would restore" } else { "Restored" }, amount(report)))?;
    } else if report.failures.is_empty() && report.entries.is_empty() {
        warn("this project has no copies; `bashguard history --all` lists those of the others");
    } else if report.failures.is_empty() {
        say("Nothing to restore: what was kept is the same as what is on the disk.")?;
    }
    if let Some(number) = report.replaced {
        say(format_args!("What it replaced is kept, and `bashguard undo {number}` brings that back."))?;
    }
    Ok(code(report))
}
