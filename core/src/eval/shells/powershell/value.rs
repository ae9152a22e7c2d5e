//! What an expression may evaluate to.

use std::rc::Rc;

use crate::base::text::{self, Hole};
use crate::eval::process::{MAX_ALTERNATIVES, Source, perhaps, unknown_from};
use crate::parse::syntax::powershell::Block;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(i64),
    /// Also any object that we know nothing of, as a hole.
    Text(String),
    /// A file or directory by its absolute path. With wildcards, it stands for each that matches.
    Item(String),
    /// Holds no list.
    List(Vec<Value>),
    /// One of these.
    Either(Vec<Value>),
    /// A hash table or a custom object. Keys are in lower case.
    Table(Vec<(String, Value)>),
    Code(Code),
    /// A .NET type, or an object of it, by the type's name.
    Object(String),
}

/// A script block, with where it was written.
#[derive(Clone)]
pub struct Code {
    pub block: Rc<Block>,
    pub source: Source,
}

impl From<Hole> for Value {
    fn from(hole: Hole) -> Self {
        Self::Text(hole.char().into())
    }
}

impl Value {
    /// What a statement with these results evaluates to.
    pub fn of(results: Vec<Self>) -> Self {
        let mut results: Vec<Self> = results.into_iter().flat_map(Self::elements).collect();
        if results.len() > 1 { Self::List(results) } else { results.pop().unwrap_or_default() }
    }

    pub fn either(mut values: Vec<Self>) -> Self {
        if values.len() > 1 { Self::Either(values) } else { values.pop().unwrap_or_default() }
    }

    pub fn one_of(texts: Vec<String>) -> Self {
        Self::either(texts.into_iter().map(Self::Text).collect())
    }

    /// A program's output.
    pub fn lines(output: &str) -> Self {
        Self::of(output.lines().map(|line| Self::Text(line.into())).collect())
    }

    /// What it sends down a pipeline.
    pub fn elements(self) -> Vec<Self> {
        match self {
            Self::Null => Vec::new(),
            Self::List(elements) => elements,
            one => vec![one],
        }
    }

    /// The same where `$null` is a value too, as it is in an array or from a variable.
    pub fn piped(self) -> Vec<Self> {
        if matches!(self, Self::Null) { vec![self] } else { self.elements() }
    }

    /// Each list of words that it may give a program.
    pub fn word_lists(&self) -> Vec<Vec<String>> {
        match self {
            Self::Either(values) => values.iter().flat_map(Self::word_lists).collect(),
            other => vec![other.words()],
        }
    }

    /// Every single thing that it may hold.
    pub fn each(&self) -> Vec<&Self> {
        match self {
            Self::Null => Vec::new(),
            Self::List(values) | Self::Either(values) => values.iter().flat_map(Self::each).collect(),
            one => vec![one],
        }
    }

    /// Applies `change` to every single thing that it may hold.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::List(values) => Self::of(values.iter().map(|value| value.map(change)).collect()),
            Self::Either(values) => Self::Either(values.iter().map(|value| value.map(change)).collect()),
            one => change(one),
        }
    }

    /// The texts that it may turn into, with `separator` between the elements of a list.
    pub fn joined(&self, separator: &str) -> Vec<String> {
        match self {
            Self::Null => vec![String::new()],
            Self::Bool(truth) => vec![if *truth { "True" } else { "False" }.into()],
            Self::Number(number) => vec![number.to_string()],
            Self::Text(text) | Self::Item(text) => vec![text.clone()],
            Self::List(values) => concatenate(values.iter().map(Self::texts), separator),
            Self::Either(values) => at_most_a_few(values.iter().flat_map(|value| value.joined(separator)).collect()),
            Self::Table(entries) => {
                vec![unknown_from(&entries.iter().map(|(_, value)| value.shown()).collect::<String>())]
            }
            Self::Code(_) | Self::Object(_) => vec![unknown_from("")],
        }
    }

    pub fn texts(&self) -> Vec<String> {
        self.joined(" ")
    }

    /// Its one text, or unknown text where it may have several.
    pub fn text(&self) -> String {
        <[String; 1]>::try_from(self.texts()).map_or_else(|several| unknown_from(&several.concat()), |[only]| only)
    }

    /// The text of every single thing that it may hold.
    pub fn words(&self) -> Vec<String> {
        self.each().into_iter().map(Self::text).collect()
    }

    /// As it is printed, a line for each element.
    pub fn shown(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::List(values) => values.iter().map(Self::shown).collect(),
            Self::Either(values) => perhaps(&values.iter().map(Self::shown).collect::<String>()),
            one => one.text() + "\n",
        }
    }

    /// `$null` as an operator on text takes it.
    pub fn or_empty(self) -> Self {
        match self {
            Self::Null => Self::Text(String::new()),
            Self::Either(values) => Self::Either(values.into_iter().map(Self::or_empty).collect()),
            other => other,
        }
    }

    /// An element that a filter may have dropped.
    pub fn doubted(&self) -> Self {
        match self {
            Self::Text(text) if text::is_known(text) => Self::Text(format!("{text}{}", Hole::Perhaps.char())),
            other => other.clone(),
        }
    }

    /// Something unknown that was made from it.
    pub fn derived(&self) -> Self {
        Self::Text(unknown_from(&self.shown()))
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Null => Some(false),
            Self::Bool(truth) => Some(*truth),
            Self::Number(number) => Some(*number != 0),
            Self::Text(text) if text::is_known(text) => Some(!text.is_empty()),
            _ => None,
        }
    }

    /// What a copy costs, and how deep it goes.
    pub fn measure(&self) -> (usize, usize) {
        let sum = |(size, depth): (usize, usize), value: &Self| {
            let (more, deeper) = value.measure();
            (size + more + 1, depth.max(deeper + 1))
        };
        match self {
            Self::Text(text) | Self::Item(text) => (text.len() / 32, 0),
            Self::List(values) | Self::Either(values) => values.iter().fold((0, 0), sum),
            Self::Table(entries) => entries.iter().map(|(_, value)| value).fold((0, 0), sum),
            _ => (0, 0),
        }
    }
}

/// Every way to join one choice from each piece.
pub fn concatenate(pieces: impl IntoIterator<Item = Vec<String>>, separator: &str) -> Vec<String> {
    let mut joined = vec![String::new()];
    let mut choosing = 0;
    for (index, choices) in pieces.into_iter().enumerate() {
        let separator = if index == 0 { "" } else { separator };
        choosing += usize::from(choices.len() > 1);
        if choices.len() > 1 && choosing <= 4 {
            let ways =
                joined.iter().flat_map(|start| choices.iter().map(move |choice| [start, separator, choice].concat()));
            joined = at_most_a_few(ways.collect());
        } else {
            let next = if let [only] = &choices[..] { only.clone() } else { unknown_from(&choices.concat()) };
            joined.iter_mut().for_each(|start| start.extend([separator, &next]));
        }
    }
    joined
}

fn at_most_a_few(mut texts: Vec<String>) -> Vec<String> {
    if texts.len() > MAX_ALTERNATIVES {
        let rest = texts.split_off(MAX_ALTERNATIVES - 1).concat();
        texts.push(unknown_from(&rest));
    }
    texts
}
