//! The parts of a word that run code: command and process substitutions, and arithmetic.

use super::{Fields, Mode, finish};
use crate::base::text::Hole;
use crate::eval::process::{Scopes, is_name, scalar, unknown_from};
use crate::eval::shells::bourne::state::Bourne;
use crate::parse::syntax::{Node, Part, Script};

impl Bourne<'_, '_> {
    /// What a command substitution prints, without its final newlines.
    pub(super) fn substitute(&mut self, script: &Script) -> String {
        let first = self.process.recorder.commands().len();
        let run = |this: &mut Self| match script.body.as_slice() {
            // `$(< file)`.
            [Node::Simple(only)] if only.words.is_empty() && only.assignments.is_empty() => this.copy_input(only),
            _ => this.run_script(script),
        };
        let (output, outcome) = self.capture(|this| this.deeper(|this| this.subshell(run)));
        self.substitution_may_fail |= outcome.failed.is_some();
        let output = output.trim_end_matches('\n');
        if !output.contains(Hole::Unknown.char()) && !output.contains(Hole::Name.char()) {
            return output.into();
        }
        let words = self.process.recorder.commands().get(first).map_or(&[][..], |command| &command.argv);
        let label = format!(
            "$({})",
            words.first().map_or("…".into(), |program| program.chars().take(40).collect::<String>()
                + if words.len() > 1 { " …" } else { "" })
        );
        [Hole::Unknown, Hole::Name].iter().fold(output.into(), |output: String, hole| {
            output.replace(hole.char(), &self.process.holes.labelled(*hole, &label))
        })
    }

    /// Runs a process substitution, and gives the name of the pipe.
    pub(super) fn process_file(&mut self, is_output: bool, body: &Script) -> String {
        let file = self.process.pipes.next_name();
        let run = |this: &mut Self| this.deeper(|this| this.subshell(|this| this.run_script(body)));
        if is_output {
            let input = unknown_from(self.process.streams.input().unwrap_or_default());
            self.with_input(Some(&input), run);
        } else {
            let (content, _) = self.capture(run);
            self.process.disk.put_file(&file, content);
        }
        file
    }

    /// Arithmetic is not worked out, beyond a lone number. The variables that it may set become some number.
    pub(in crate::eval::shells::bourne) fn arithmetic(&mut self, parts: &[Part]) -> String {
        let mut fields = vec![Fields::default()];
        parts.iter().for_each(|part| self.add_part(&mut fields, part, Mode::Text, true));
        let choices = finish(fields).concat();
        choices.iter().for_each(|choice| self.process.weigh_arithmetic(choice));
        let expression = choices.concat();
        self.count_with(&expression);
        expression
            .trim()
            .parse::<u32>()
            .map_or_else(|_| self.process.holes.labelled(Hole::Name, "$((…))"), |number| number.to_string())
    }

    pub(in crate::eval::shells::bourne) fn count_with(&mut self, expression: &str) {
        if expression.contains('=') || expression.contains("++") || expression.contains("--") {
            let names = expression.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
            for name in names.filter(|name| is_name(name)) {
                self.process.assign(name, vec![scalar(self.process.holes.labelled(Hole::Name, &format!("${name}")))]);
            }
        }
    }
}
