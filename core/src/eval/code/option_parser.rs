//! Python's `argparse` and `optparse`: what a program declares, and what that makes of its arguments.

use std::collections::BTreeMap;

use super::arguments::Arguments;
use super::value::{Shape, Value};

/// The name under which optparse's operands are kept. No program can spell it.
pub const OPERANDS: &str = "the operands";

#[derive(Clone, Default)]
pub struct OptionParser {
    pub declared: Vec<Declared>,
    pub defaults: Vec<(String, Value)>,
    /// The parser of each subcommand, by its place among all parsers.
    pub subcommands: BTreeMap<String, usize>,
    /// The name under which the subcommand is kept.
    pub subcommand_name: Option<String>,
    /// optparse gives the operands apart from the options.
    pub gives_operands: bool,
}

#[derive(Clone)]
pub struct Declared {
    /// Empty for an operand.
    flags: Vec<String>,
    name: String,
    takes: Takes,
    default: Value,
    /// The function that is applied to its text.
    converter: Option<Value>,
    is_required: bool,
}

#[derive(Clone)]
enum Takes {
    /// No word, and then it has this value.
    Nothing(Value),
    One,
    AtMostOne,
    Many,
}

/// What a name is given.
pub enum Given {
    Value(Value),
    Words { words: Vec<String>, is_list: bool, converter: Option<Value> },
}

pub enum Refusal {
    /// The program prints its help or its usage, and ends.
    Ends,
    /// The words do not fit what we saw declared, but that may not be all.
    NotUnderstood,
}

impl Declared {
    /// From a call of `add_argument`.
    pub fn new(arguments: &Arguments) -> Option<Self> {
        let names: Vec<String> =
            arguments.positional().iter().map(|name| name.known().map(String::from)).collect::<Option<_>>()?;
        let text = |option| arguments.named(option).and_then(Value::known);
        let long = names.iter().find(|name| name.starts_with("--")).or(names.first())?;
        let name = text("dest").map_or_else(|| long.trim_start_matches('-').replace('-', "_"), String::from);
        let is_operand = !long.starts_with('-');
        let truth = |holds: bool| Value::from(Shape::Number(Some(usize::from(holds))));
        let takes = match (text("action"), arguments.named("action"), arguments.named("nargs")) {
            (Some("store_true"), ..) => Takes::Nothing(truth(true)),
            (Some("store_false"), ..) => Takes::Nothing(truth(false)),
            (Some("store_const"), ..) => Takes::Nothing(arguments.named("const")?.clone()),
            (Some("append" | "extend"), ..) => Takes::Many,
            (Some("store"), _, None) | (_, None, None) => Takes::One,
            (_, None, Some(_)) if text("nargs") == Some("?") => Takes::AtMostOne,
            (_, None, Some(_)) => Takes::Many,
            _ => Takes::Nothing(Value::default()),
        };
        let default =
            arguments.named("default").cloned().unwrap_or_else(|| truth(text("action") == Some("store_false")));
        let needs_word = is_operand
            && !matches!(text("nargs"), Some("?" | "*"))
            && arguments.named("nargs").is_none_or(|count| !count.is_data());
        Some(Self {
            flags: if is_operand { Vec::new() } else { names },
            name,
            takes,
            default,
            converter: arguments.named("type").filter(|converter| converter.known().is_none()).cloned(),
            is_required: needs_word
                || arguments.named("required").is_some_and(|required| matches!(required.shape, Shape::Number(Some(1)))),
        })
    }

    fn given(&self, words: &[&String]) -> Given {
        let words: Vec<String> = words.iter().map(|word| (*word).clone()).collect();
        match &self.takes {
            Takes::Nothing(value) => Given::Value(value.clone()),
            Takes::AtMostOne if words.is_empty() => Given::Value(Value::default()),
            takes => Given::Words { words, is_list: matches!(takes, Takes::Many), converter: self.converter.clone() },
        }
    }

    /// A default that is text is converted too.
    fn unmentioned(&self) -> Given {
        match self.default.known() {
            Some(text) => Given::Words { words: vec![text.into()], is_list: false, converter: self.converter.clone() },
            None => Given::Value(self.default.clone()),
        }
    }

    fn most_words(&self) -> usize {
        match self.takes {
            Takes::Nothing(_) => 0,
            Takes::One | Takes::AtMostOne => 1,
            Takes::Many => usize::MAX,
        }
    }
}

impl OptionParser {
    /// optparse's, which takes any operands.
    pub fn with_operands(none: Value) -> Self {
        let operands = Declared {
            flags: Vec::new(),
            name: OPERANDS.into(),
            takes: Takes::Many,
            default: none,
            converter: None,
            is_required: false,
        };
        Self { declared: vec![operands], gives_operands: true, ..Self::default() }
    }

    /// Adds to `found` what each name is given, and says which subcommand's parser takes the words that are left.
    pub fn parse<'w>(
        &self,
        mut words: &'w [String],
        found: &mut Vec<(String, Given)>,
    ) -> Result<Option<(usize, &'w [String])>, Refusal> {
        found.extend(self.declared.iter().rev().map(|declared| (declared.name.clone(), declared.unmentioned())));
        found.extend(self.defaults.iter().map(|(name, value)| (name.clone(), Given::Value(value.clone()))));
        found.extend(self.subcommand_name.clone().map(|name| (name, Given::Value(Value::nothing()))));
        let defaults = found.len();
        let mut operands = self.declared.iter().filter(|declared| declared.flags.is_empty());
        let mut next = None;
        while let Some((word, rest)) = words.split_first() {
            let (declared, attached, rest) = if word.starts_with('-') {
                let (flag, attached) =
                    word.split_once('=').map_or((word.as_str(), None), |(flag, value)| (flag, Some(value.to_owned())));
                (self.flag(flag)?, attached, rest)
            } else if let Some(&parser) = self.subcommands.get(word) {
                found.extend(self.subcommand_name.clone().map(|name| (name, Given::Value(Value::text(word)))));
                next = Some((parser, rest));
                break;
            } else {
                (operands.next().ok_or(Refusal::NotUnderstood)?, None, words)
            };
            let most = if attached.is_some() { 0 } else { declared.most_words() };
            let taken: Vec<&String> = rest.iter().take_while(|word| !word.starts_with('-')).take(most).collect();
            words = rest.get(taken.len()..).unwrap_or_default();
            found.push((declared.name.clone(), declared.given(&[taken, attached.iter().collect()].concat())));
        }
        let is_given = |declared: &Declared| found.iter().skip(defaults).any(|(name, _)| *name == declared.name);
        if self.declared.iter().any(|declared| declared.is_required && !is_given(declared)) {
            return Err(Refusal::Ends);
        }
        Ok(next)
    }

    fn flag(&self, flag: &str) -> Result<&Declared, Refusal> {
        let found = self.declared.iter().find(|declared| declared.flags.iter().any(|own| own == flag));
        found.ok_or(if matches!(flag, "-h" | "--help") { Refusal::Ends } else { Refusal::NotUnderstood })
    }
}
