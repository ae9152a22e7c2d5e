use std::io::{self, IsTerminal};

use anstyle::AnsiColor;
use bashguard_core::api::{ClearHistory, History, ListedEntry, ListedFile, ShowStore, StoreStatus, Today};
use indicatif::HumanBytes;

use super::entries::{self, counted, relative};
use crate::engine::{self, Engine};
use crate::terminal::{BOLD, DIM, confirm, printable, say, say_json};
use crate::{Code, Result};

/// List this project's stops and copies, newest first, or show one
#[derive(clap::Args)]
pub struct Arguments {
    /// The entry to show: a stop's rule and reason, or a copy's files with a diff against today
    #[arg(conflicts_with_all = ["since", "all"])]
    number: Option<u64>,
    /// List only what is newer than a length of time such as 7d or 2h, or a date in UTC
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// List the entries of every project
    #[arg(long)]
    all: bool,
    /// Print JSON: an array of entries, or the one entry
    #[arg(long)]
    json: bool,
    /// Delete every project's copies, stops and yeses
    #[arg(long, conflicts_with_all = ["number", "since", "json"])]
    clear: bool,
}

pub fn run(Arguments { number, since, all, json, clear }: Arguments) -> Result<Code> {
    let (mut engine, here) = (Engine::new()?, engine::here());
    if clear {
        return empty_store(&mut engine);
    }
    let is_narrowed = since.is_some();
    let entries: Vec<ListedEntry> = engine.ask(&here, History { number, since, all })?;
    match (entries.first(), number) {
        (Some(entry), Some(_)) if json => say_json(entry)?,
        (Some(entry), Some(_)) => show(entry)?,
        _ if json => say_json(&entries)?,
        (Some(_), None) => list(&entries, all)?,
        (None, _) => {
            let (place, time) =
                (if all { "" } else { " in this project" }, if is_narrowed { " in that time" } else { "" });
            say(format_args!("Nothing has been stopped or copied{place}{time}."))?;
        }
    }
    Ok(0)
}

fn empty_store(engine: &mut Engine) -> Result<Code> {
    let StoreStatus { directory, entries, bytes, exists, .. } = engine.ask(&engine::here(), ShowStore {})?;
    if !exists {
        say("The store is empty.")?;
        return Ok(0);
    }
    let (entries, directory) = (counted(entries, "entry", "entries"), printable(directory));
    if !confirm(format_args!("Delete {entries} of all projects ({}) for good?", HumanBytes(bytes)))? {
        return Ok(1);
    }
    let count: u64 = engine.ask(&engine::here(), ClearHistory {})?;
    say(format_args!("Deleted {} from {directory}.", counted(count, "entry", "entries")))?;
    Ok(0)
}

fn list(entries: &[ListedEntry], with_projects: bool) -> io::Result<()> {
    let rows: Vec<[String; 4]> = entries
        .iter()
        .map(|entry| {
            let agent = printable(entry.agent.as_deref().unwrap_or("-"));
            [entry.number.to_string(), entries::age(&entry.time), agent, entries::outcome(entry)]
        })
        .collect();
    let [numbers, ages, agents, outcomes] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for (entry, [number, age, agent, outcome]) in entries.iter().zip(&rows) {
        let project =
            if with_projects { format!("{DIM}{}{DIM:#}  ", printable(&entry.project)) } else { String::new() };
        let call = entries::short_call(entry);
        say(format_args!(
            "{BOLD}{number:>numbers$}{BOLD:#}  {age:<ages$}  {agent:<agents$}  {outcome:<outcomes$}  {project}{call}"
        ))?;
    }
    Ok(())
}

fn show(entry: &ListedEntry) -> io::Result<()> {
    let ListedEntry { number, project, .. } = entry;
    say(format_args!("{BOLD}Entry {number}: {}{BOLD:#}", entries::outcome(entry)))?;
    say(format_args!("When:     {} ({})", entries::moment(&entry.time), entries::age(&entry.time)))?;
    say(format_args!("Project:  {}", printable(project)))?;
    if let Some(agent) = &entry.agent {
        say(format_args!("Agent:    {}", printable(agent)))?;
    }
    say(format_args!("Call:     {}", entry.call.lines().map(printable).collect::<Vec<_>>().join("\n          ")))?;
    if let Some(stop) = &entry.stop {
        say(format_args!("Rule:     {}\nReason:   {}", printable(&stop.rule), printable(&stop.reason)))?;
        // An agent may read the history, and is never told how to loosen the guard.
        if io::stdout().is_terminal() && !stop.locked {
            let rules: String = stop.floor.iter().map(|rule| format!(" --rule {}", printable(rule))).collect();
            say(format_args!("\nTo let it through, run `bashguard allow {number}{rules}`."))?;
        }
    }
    let Some(copy) = &entry.copy else { return Ok(()) };
    if copy.partial {
        say("Partial:  Some files did not fit, or could not be read.")?;
    }
    say("")?;
    copy.refs.iter().try_for_each(|name| say(format_args!("kept     {}", printable(name))))?;
    let files = copy.files.as_deref().unwrap_or_default();
    let (same, different): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.today == Today::Same);
    same.into_iter().chain(different.iter().copied()).try_for_each(|file| show_file(file, project))?;
    if !different.is_empty() || !copy.refs.is_empty() {
        say(format_args!("\nTo restore it, run `bashguard undo {number}`."))?;
    }
    Ok(())
}

fn show_file(file: &ListedFile, project: &str) -> io::Result<()> {
    let today = match file.today {
        Today::Same => "same",
        Today::Missing => "missing",
        Today::Changed => "changed",
    };
    let note = file.note.as_ref().map(|note| format!(" ({})", printable(note))).unwrap_or_default();
    say(format_args!("{today:<8} {}{note}", relative(&file.path, project)))?;
    for line in file.diff.iter().flat_map(|diff| diff.lines()) {
        let style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            _ => DIM,
        };
        say(format_args!("  {style}{}{style:#}", printable(line.replace('\t', "    "))))?;
    }
    Ok(())
}
