//! `%NAME%` and `%1`, which go into a line as it is read, and `%i` and `!NAME!`, which go in as a command runs.

use super::state::Cmd;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::eval::process::{Origin, split_last, unknown_from};

const MAX_NAME: usize = 128;

/// Copies `line`, letting `replace` take over at each of `marks`. It is given the mark and what follows, and returns
/// the replacement and what is then left.
fn substitute<'l>(
    line: &'l str,
    marks: &[char],
    mut replace: impl FnMut(char, &'l str) -> Option<(String, &'l str)>,
) -> String {
    let (mut expanded, mut rest) = (String::with_capacity(line.len()), line.chars());
    while let Some(character) = rest.next() {
        match marks.contains(&character).then(|| replace(character, rest.as_str())).flatten() {
            Some((value, after)) => {
                expanded.push_str(&value);
                rest = after.chars();
            }
            None => expanded.push(character),
        }
    }
    expanded
}

/// The `NAME` or `NAME:edit` before the closing mark, and what follows that.
fn enclosed(text: &str, mark: char) -> Option<(&str, Option<&str>, &str)> {
    let end = text.char_indices().take(MAX_NAME).find(|(_, character)| *character == mark)?.0;
    let (inside, after) = (text.get(..end)?, text.get(end + 1..)?);
    let (name, edit) = inside.split_once(':').map_or((inside, None), |(name, edit)| (name, Some(edit)));
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name
            .trim_end_matches("(x86)")
            .trim_end_matches("(X86)")
            .chars()
            .all(|next| next.is_alphanumeric() || next == '_');
    is_name.then_some((name, edit, after))
}

impl Cmd<'_, '_> {
    pub(super) fn expand_percents(&mut self, line: &str) -> String {
        substitute(line, &['%'], |_, rest| {
            if !self.batch.arguments.is_empty() {
                if let Some(after) = rest.strip_prefix('%') {
                    return Some(("%".into(), after));
                }
                if let Some(after) = rest.strip_prefix('*') {
                    return Some((self.process.budget.afford(&self.batch.arguments.get(1..)?.join(" ")), after));
                }
                let argument = |digit: char| {
                    Some(self.batch.arguments.get(digit.to_digit(10)? as usize).cloned().unwrap_or_default())
                };
                if let Some((value, after)) = self.modified(rest, argument) {
                    return Some((self.process.budget.afford(&value), after));
                }
            }
            let (name, edit, after) = enclosed(rest, '%')?;
            Some((self.variable(name, edit), after))
        })
    }

    /// `call` reads its line once more. A typed `%NAME%` that was not set the first time is still there for it.
    pub(super) fn expand_again(&mut self, line: &str) -> String {
        let mut restored = String::new();
        for character in line.chars() {
            match self.process.holes.origin(character) {
                Some(Origin::Unset(name)) if self.batch.arguments.is_empty() => restored += &format!("%{name}%"),
                _ => restored.push(character),
            }
        }
        self.expand_percents(&restored)
    }

    pub(super) fn expand_late(&mut self, text: &str) -> String {
        substitute(text, &['%', '!'], |mark, rest| {
            if mark == '%' {
                let variables = self.batch.loop_variables.iter().rev();
                let item = |wanted| variables.clone().find(|(name, _)| *name == wanted).map(|(_, item)| item.clone());
                let (value, after) = self.modified(rest.strip_prefix('%').unwrap_or(rest), item)?;
                return Some((self.process.budget.afford(&value), after));
            }
            let (name, edit, after) = enclosed(rest, '!')?;
            self.process.windows_variable(name)?;
            Some((self.variable(name, edit), after))
        })
    }

    pub(super) fn variable(&mut self, name: &str, edit: Option<&str>) -> String {
        let value = match (name.to_ascii_uppercase().as_str(), self.process.windows_variable(name).as_deref()) {
            (_, Some([only])) => self.process.budget.afford(only),
            (_, Some(several)) => unknown_from(&several.concat()),
            ("CD", None) => self.process.cwd().into(),
            ("DATE" | "TIME" | "ERRORLEVEL", None) => self.process.holes.labelled(Hole::Name, &format!("%{name}%")),
            (_, None) => self.process.unset(name),
        };
        match edit.map(|edit| edit.split_once('=')) {
            None => value,
            Some(Some((old, new))) if text::is_known(&value) && !old.starts_with('*') && new.len() <= old.len() + 8 => {
                value.replace(old, new)
            }
            Some(_) if text::holes(&value).eq([Hole::Name]) => value,
            Some(_) => unknown_from(&value),
        }
    }

    /// A one-character variable with its modifiers, such as the `~dp0` of `%~dp0`.
    fn modified<'l>(&self, text: &'l str, value_of: impl Fn(char) -> Option<String>) -> Option<(String, &'l str)> {
        let Some(rest) = text.strip_prefix('~') else {
            let mut characters = text.chars();
            return Some((value_of(characters.next()?)?, characters.as_str()));
        };
        let most = rest.bytes().take(10).take_while(|letter| b"fdpnxsatz".contains(letter)).count();
        // The variable's own letter may also be a modifier.
        (0..=most).rev().find_map(|length| {
            let (modifiers, named) = rest.split_at_checked(length)?;
            let mut characters = named.chars();
            let value = value_of(characters.next()?)?;
            Some((self.path_parts(value.trim_matches('"'), modifiers), characters.as_str()))
        })
    }

    fn path_parts(&self, value: &str, modifiers: &str) -> String {
        if modifiers.is_empty() || value.is_empty() {
            return value.into();
        }
        if modifiers.contains(['a', 't', 'z']) {
            return Hole::Name.char().into();
        }
        let full = path::normalize(&self.process.absolute(&self.process.windows_path(value)));
        let (directory, name) = split_last(&full);
        let (drive, directory) = directory.split_at(if path::is_on_drive(directory) { 2 } else { 0 });
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let directory = format!("{}\\", directory.trim_end_matches('/'));
        let parts = [('d', drive), ('p', &directory), ('n', stem), ('x', ending)];
        if modifiers.contains(['d', 'p', 'n', 'x']) {
            parts.into_iter().filter(|(letter, _)| modifiers.contains(*letter)).map(|(_, part)| part).collect()
        } else {
            full
        }
    }
}
