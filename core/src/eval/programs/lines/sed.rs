//! Runs the sed scripts that treat each line by itself.

use super::MAX_LINE_BYTES;
use super::matcher::{Dialect, Patterns};
use crate::base::pattern::{Groups, Pattern};
use crate::base::text::line::Line;
use crate::parse::languages::sed::{self, Command};

pub struct Sed {
    pub script: String,
    pub dialect: Dialect,
    /// `-n`
    pub is_quiet: bool,
}

impl Sed {
    pub fn run(&self, lines: &[Line]) -> Option<Vec<Line>> {
        let mut held: Vec<Option<Line>> = lines.iter().cloned().map(Some).collect();
        let mut printed = vec![Vec::new(); lines.len()];
        for step in sed::steps(&self.script)? {
            let address = match step.address {
                Some(pattern) => Some(self.compile(pattern)?),
                None => None,
            };
            let is_addressed =
                |line: &Line| address.as_ref().is_none_or(|it| it.is_match(line.bytes())) != step.is_negated;
            let addressed =
                held.iter_mut().zip(&mut printed).filter(|(line, _)| line.as_ref().is_some_and(is_addressed));
            match step.command {
                Command::Print => addressed.for_each(|(line, printed)| printed.extend(line.clone())),
                Command::Delete => addressed.for_each(|(line, _)| *line = None),
                Command::Substitute { pattern, replacement, is_global, prints } => {
                    let regex = self.compile(pattern)?;
                    for (line, printed) in
                        addressed.filter(|(line, _)| line.iter().any(|it| regex.is_match(it.bytes())))
                    {
                        *line = Some(substitute(
                            line.as_ref()?,
                            &regex,
                            replacement,
                            if is_global { usize::MAX } else { 1 },
                        )?);
                        printed.extend(line.clone().filter(|_| prints));
                    }
                }
            }
        }
        let with_last =
            |(line, printed): (Option<Line>, Vec<Line>)| printed.into_iter().chain(line.filter(|_| !self.is_quiet));
        Some(held.into_iter().zip(printed).flat_map(with_last).collect())
    }

    fn compile(&self, pattern: sed::Pattern<'_>) -> Option<Pattern> {
        Patterns { ignores_case: pattern.ignores_case, ..Patterns::one(pattern.regex, self.dialect) }.compile()
    }
}

fn substitute(line: &Line, regex: &Pattern, replacement: &str, most: usize) -> Option<Line> {
    let (mut result, mut copied) = (Line::default(), 0);
    for found in regex.matches(line.bytes(), most) {
        let whole = found.get(0)?;
        result.push(&line.part(copied..whole.start));
        replace(&mut result, line, &found, replacement)?;
        copied = whole.end;
    }
    result.push(&line.part(copied..line.bytes().len()));
    Some(result)
}

fn replace(result: &mut Line, line: &Line, found: &Groups, replacement: &str) -> Option<()> {
    let group = |number: usize| found.get(number).map(|group| line.part(group)).unwrap_or_default();
    let plain = |character: char| Line::plain(character.encode_utf8(&mut [0; 4]));
    let mut characters = replacement.chars();
    while let Some(character) = characters.next() {
        result.push(&match character {
            '&' => group(0),
            '\\' => match characters.next()? {
                digit @ '0'..='9' => group(digit.to_digit(10)? as usize),
                // GNU and BSD differ on `\n`, `\U` and the rest.
                letter if letter.is_ascii_alphabetic() => return None,
                other => plain(other),
            },
            other => plain(other),
        });
        if result.bytes().len() > line.bytes().len() + MAX_LINE_BYTES {
            return None;
        }
    }
    (result.bytes().len() <= MAX_LINE_BYTES.max(line.bytes().len())).then_some(())
}
