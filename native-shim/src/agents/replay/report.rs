//! A replay's outcome, for a person.

use std::io;

use anstyle::{AnsiColor, Style};

use super::tally::{Approvals, Groups, Tally};
use crate::agents::places::title;
use crate::terminal::{printable, say};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const CALL_WIDTH: usize = 110;

pub fn print(tally: &Tally, whole_calls: bool) -> io::Result<()> {
    if tally.files == 0 {
        return say("No history of Claude Code, OpenCode, Codex or Gemini CLI was found.");
    }
    let agents: Vec<_> = tally.agents.iter().map(|(agent, calls)| format!("{} {calls}", title(*agent))).collect();
    let agents = if agents.is_empty() { String::new() } else { format!(" ({})", agents.join(", ")) };
    say(format_args!(
        "Replayed {} from {}{agents}.",
        counted(tally.calls, "call"),
        counted(tally.files as u64, "file")
    ))?;
    for (count, what) in [(tally.broken_lines, "broken line"), (tally.unreadable_files, "unreadable file")] {
        if count > 0 {
            say(format_args!("Skipped {}.", counted(count, what)))?;
        }
    }
    say("Nothing was run. Each call is judged against today's files and git state, which may differ from then.")?;

    say(format_args!("\n{BOLD}Would have stopped {}{BOLD:#}", share(tally.stopped.count(), tally.calls)))?;
    groups(&tally.stopped, whole_calls)?;

    let Approvals { commands, read_only, build } = tally.approve;
    say(format_args!("\n{BOLD}Prompts that `approve` would have saved, at most{BOLD:#}"))?;
    if commands == 0 {
        say("  None: of these agents, only Claude Code lets a hook skip its prompt.")?;
    } else {
        say(format_args!("  approve = \"read-only\"  {}", share(read_only, commands)))?;
        say(format_args!("  approve = \"build\"      {}", share(build, commands)))?;
    }

    if let Some(changed) = &tally.changed {
        say(format_args!(
            "\n{BOLD}Verdicts that the policy would change: {}{BOLD:#}",
            share(changed.count(), tally.calls)
        ))?;
        groups(changed, whole_calls)?;
    }
    Ok(())
}

fn groups(Groups(groups): &Groups, whole_calls: bool) -> io::Result<()> {
    for group in groups {
        let colour = match group.decision {
            "deny" => AnsiColor::Red,
            "ask" => AnsiColor::Yellow,
            _ => AnsiColor::Green,
        };
        let (colour, was) = (colour.on_default(), group.was.map(|was| format!("{was} -> ")).unwrap_or_default());
        let (count, rule, decision) = (group.count, printable(&group.rule), group.decision);
        say(format_args!("\n{count:>6}  {BOLD}{rule}{BOLD:#}  {was}{colour}{decision}{colour:#}"))?;
        for example in &group.examples {
            let mut call = printable(&example.call);
            if let Some((cut, _)) = call.char_indices().nth(CALL_WIDTH).filter(|_| !whole_calls) {
                call.replace_range(cut.., "…");
            }
            let (reason, cwd) = (printable(&example.reason), printable(&example.cwd));
            let when = example.time.as_ref().map(|time| format!("{time} ")).unwrap_or_default();
            say(format_args!("        {call}\n          {DIM}{when}in {cwd}: {reason}{DIM:#}"))?;
        }
    }
    Ok(())
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn share(part: u64, whole: u64) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}
