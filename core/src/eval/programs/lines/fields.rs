//! Runs `cut`, and the awk programs that only pick lines and print their fields.

use super::MAX_LINE_BYTES;
use super::matcher::{Dialect, Patterns};
use crate::base::text::line::Line;
use crate::parse::languages::awk::{self, Piece, Test};

pub struct Cut {
    pub delimiter: u8,
    /// As written: `1,3-`.
    pub fields: String,
    /// `-s`
    pub skips_undivided: bool,
}

impl Cut {
    pub fn run(&self, lines: &[Line]) -> Option<Vec<Line>> {
        let bound = |written: &str, open| if written.is_empty() { Some(open) } else { written.parse().ok() };
        let range = |written: &str| {
            let (first, last) = written.split_once('-').unwrap_or((written, written));
            Some(bound(first, 1)?..=bound(last, usize::MAX)?)
        };
        let wanted = self.fields.split(',').take(64).map(range).collect::<Option<Vec<_>>>()?;
        let cut = |line: &Line| {
            let fields = line.split(|byte| *byte == self.delimiter);
            if fields.len() == 1 {
                return (!self.skips_undivided).then(|| line.clone());
            }
            let kept = fields.into_iter().zip(1..).filter(|(_, number)| wanted.iter().any(|it| it.contains(number)));
            Some(Line::join(&kept.map(|(field, _)| field).collect::<Vec<_>>(), &char::from(self.delimiter).to_string()))
        };
        Some(lines.iter().filter_map(cut).collect())
    }
}

pub struct Awk {
    pub program: String,
    /// `-F`
    pub separator: Option<String>,
}

impl Awk {
    pub fn run(&self, lines: &[Line]) -> Option<Vec<Line>> {
        let program = awk::plain_program(&self.program)?;
        let separator = match program.separator.as_deref().or(self.separator.as_deref()).map(str::as_bytes) {
            None | Some(b" ") => None,
            Some(&[separator]) => Some(separator),
            Some(_) => return None,
        };
        let records: Vec<Record<'_>> = lines.iter().map(|line| Record::new(line, separator)).collect();
        let mut printed = vec![Vec::new(); lines.len()];
        for rule in &program.rules {
            let holds = passes(&rule.test, &records)?;
            for ((record, printed), _) in records.iter().zip(&mut printed).zip(holds).filter(|(_, holds)| *holds) {
                printed.push(record.print(&rule.prints)?);
            }
        }
        Some(printed.concat())
    }
}

struct Record<'l> {
    line: &'l Line,
    fields: Vec<Line>,
}

impl<'l> Record<'l> {
    fn new(line: &'l Line, separator: Option<u8>) -> Self {
        let mut fields = line.split(|byte| separator.map_or(matches!(byte, b' ' | b'\t'), |it| it == *byte));
        fields.retain(|field| !field.bytes().is_empty() || separator.is_some() && !line.bytes().is_empty());
        Self { line, fields }
    }

    fn field(&self, number: usize) -> Line {
        number.checked_sub(1).map_or(Some(self.line), |index| self.fields.get(index)).cloned().unwrap_or_default()
    }

    fn print(&self, pieces: &[Piece]) -> Option<Line> {
        let mut line = Line::default();
        for piece in pieces {
            line.push(&match piece {
                Piece::Text(text) => Line::plain(text),
                Piece::Field(number) => self.field(*number),
                Piece::LastField => self.field(self.fields.len()),
                Piece::Length(number) => Line::plain(&self.field(*number).bytes().len().to_string()),
            });
            if line.bytes().len() > MAX_LINE_BYTES.max(self.line.bytes().len()) {
                return None;
            }
        }
        Some(line)
    }
}

/// For each record, whether the test holds.
fn passes(test: &Test<'_>, records: &[Record<'_>]) -> Option<Vec<bool>> {
    let both = |one, other, join: fn(bool, bool) -> bool| {
        Some(passes(one, records)?.into_iter().zip(passes(other, records)?).map(|(a, b)| join(a, b)).collect())
    };
    Some(match test {
        Test::Always => vec![true; records.len()],
        Test::HasFields(least) => records.iter().map(|record| record.fields.len() >= *least).collect(),
        Test::Equals(number, text) => records.iter().map(|it| it.field(*number).bytes() == text.as_bytes()).collect(),
        Test::Matches(number, regex) => {
            let regex = Patterns::one(regex, Dialect::Extended).compile()?;
            records.iter().map(|record| regex.is_match(record.field(*number).bytes())).collect()
        }
        Test::Not(test) => passes(test, records)?.into_iter().map(|holds| !holds).collect(),
        Test::And(one, other) => both(one, other, |a, b| a && b)?,
        Test::Or(one, other) => both(one, other, |a, b| a || b)?,
    })
}
