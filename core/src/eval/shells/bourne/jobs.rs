//! Background jobs, and loops that start them without end.

use std::ops::Range;

use super::state::{Bourne, Job};
use crate::eval::process::{Outcome, Scopes};
use crate::facts::effects::{Action, Command, Hazard};
use crate::parse::syntax::Node;

/// Commands that return at once, and so hold no loop back.
const INSTANT: [&str; 13] =
    [":", "[", "cd", "date", "disown", "echo", "export", "false", "let", "local", "printf", "test", "true"];

impl Bourne<'_, '_> {
    pub(super) fn background(&mut self, body: &Node) -> Outcome {
        let (start, first) = (self.process.progress(), self.process.recorder.commands().len());
        let inner_jobs = self.jobs.len();
        self.concurrently(|this| this.subshell(|this| this.run(body)));
        self.process.cast_doubt(start);
        self.jobs.truncate(inner_jobs);
        let commands = first..self.process.recorder.commands().len();
        self.jobs.push(Job { commands, doubts: self.process.control.doubts() });
        self.process.succeeds()
    }

    /// Runs the body of a loop whose condition always holds. If nothing ends the loop or holds it back, the jobs that it
    /// starts pile up.
    pub(super) fn run_endlessly(&mut self, body: &Node) -> Outcome {
        let (first, earlier_jobs, jumps) = (self.process.recorder.commands().len(), self.jobs.len(), self.jumps);
        let outcome = self.run(body);
        let jobs = self.jobs.get(earlier_jobs..).unwrap_or_default();
        let commands = |range: Range<usize>| self.process.recorder.commands().get(range).unwrap_or_default();
        let lasts = |job: &&Job| !commands(job.commands.clone()).iter().all(|command| self.is_instant(command));
        let sure_job = jobs.iter().filter(|job| job.doubts == self.process.control.doubts()).find(lasts);
        let Some(job) = sure_job.filter(|_| self.jumps == jumps) else { return outcome };

        let starts = [first].into_iter().chain(jobs.iter().map(|job| job.commands.end));
        let ends = jobs.iter().map(|job| job.commands.start).chain([self.process.recorder.commands().len()]);
        let mut foreground = starts.zip(ends).flat_map(|(start, end)| commands(start..end));
        if foreground.all(|command| self.is_instant(command)) {
            let span = commands(job.commands.clone()).first().map(|command| command.span).unwrap_or_default();
            self.apart(span, |this| this.process.record(Action::Hazard(Hazard::ForkBomb, Vec::new())));
        }
        outcome
    }

    /// A function's own commands are listed after the call.
    fn is_instant(&self, command: &Command) -> bool {
        let name = command.prefix.first();
        name.is_none_or(|name| INSTANT.contains(&name.as_str()) || !self.functions_named(name).is_empty())
    }
}
