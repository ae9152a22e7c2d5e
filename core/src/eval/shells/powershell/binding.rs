//! Gives a cmdlet's arguments to its parameters, by its entry in the table.
//!
//! The table reads words, and an argument may be a list, a script block or text that starts with a dash. So each
//! such value is shown to the table as `#` and its index.

use super::value::Value;
use crate::catalog::table::{self, Invocation, Role, Table};
use crate::parse::syntax::Span;

/// The common parameters that take a value. Each is also known by its initials, and by a start of six letters or more.
const COMMON: [(&str, &str); 10] = [
    ("erroraction", "ea"),
    ("warningaction", "wa"),
    ("informationaction", "infa"),
    ("progressaction", "proga"),
    ("errorvariable", "ev"),
    ("warningvariable", "wv"),
    ("informationvariable", "iv"),
    ("outvariable", "ov"),
    ("pipelinevariable", "pv"),
    ("outbuffer", "ob"),
];

#[derive(Clone)]
pub struct Argument {
    /// With its dash.
    pub name: Option<String>,
    /// For a named one, only what follows a colon.
    pub value: Option<Value>,
    pub span: Span,
}

impl Argument {
    pub fn positional(value: Value, span: Span) -> Self {
        Self { name: None, value: Some(value), span }
    }
}

#[derive(Clone)]
pub struct Bound<'t> {
    pub invocation: Invocation<'t>,
    /// What the table was shown, and where each word was typed.
    pub words: Vec<String>,
    pub spans: Vec<Span>,
    values: Vec<Value>,
    operands_taken: usize,
    /// What is piped in, if anything is.
    pub input: Option<Value>,
    /// The common parameters that were given, by their full names.
    pub common: Vec<(&'static str, Value)>,
}

impl<'t> Bound<'t> {
    /// `None` where `key` is not in the table.
    pub fn new(table: &'t Table, key: &str, span: Span, arguments: &[Argument], input: Option<Value>) -> Option<Self> {
        let (mut words, mut spans, mut values, mut common) = (vec![key.to_owned()], vec![span], Vec::new(), Vec::new());
        let mut arguments = arguments.iter().peekable();
        while let Some(Argument { name, value, span }) = arguments.next() {
            let typed = name.as_deref().unwrap_or_default().trim_start_matches('-').to_ascii_lowercase();
            let is = |full: &str, short: &str, least: usize| {
                typed == short || (typed.len() >= least && full.starts_with(&typed))
            };
            if let Some((full, _)) = COMMON.iter().find(|(full, short)| is(full, short, 6)) {
                let value = value.clone().or_else(|| arguments.next_if(|next| next.name.is_none())?.value.clone());
                common.push((*full, value.unwrap_or_default()));
            } else if is("whatif", "wi", 2) || typed == "?" {
                common.push(("whatif", value.clone().unwrap_or(Value::Bool(true))));
            } else if !(is("confirm", "cf", 4) || is("verbose", "vb", 5) || is("debug", "db", 3)) {
                let word = value.as_ref().map(|value| match value {
                    Value::Bool(truth) if name.is_some() => truth.to_string(),
                    Value::Text(text)
                        if text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric) =>
                    {
                        text.clone()
                    }
                    other => {
                        values.push(other.clone());
                        format!("#{}", values.len() - 1)
                    }
                });
                words.push(name.iter().cloned().chain(word).collect::<Vec<_>>().join(":"));
                spans.push(*span);
            }
        }
        let invocation = table.invocation(&words)?;
        Some(Self { invocation, words, spans, values, operands_taken: 0, input, common })
    }

    /// The value that a word stands for.
    pub fn value(&self, word: &str) -> Value {
        let stored = word.strip_prefix('#').and_then(|index| self.values.get(index.parse::<usize>().ok()?));
        stored.cloned().unwrap_or_else(|| Value::Text(word.into()))
    }

    pub fn has(&self, parameter: &str) -> bool {
        self.invocation.has(parameter)
    }

    pub fn common(&self, parameter: &str) -> Option<&Value> {
        self.common.iter().find(|(name, _)| *name == parameter).map(|(_, value)| value)
    }

    pub fn named(&self, parameter: &str) -> Option<Value> {
        self.invocation.value(parameter).map(|word| self.value(word))
    }

    /// A parameter by name, or else the next positional argument. Ask in the order of the positions.
    pub fn take(&mut self, parameter: &str) -> Option<Value> {
        self.named(parameter).or_else(|| {
            let operand = self.invocation.operands().filter(|operand| operand.word > 0).nth(self.operands_taken)?;
            self.operands_taken += 1;
            Some(self.value(&operand.value))
        })
    }

    /// The positional arguments that are left.
    pub fn rest(&self) -> Vec<Value> {
        let operands = self.invocation.operands().filter(|operand| operand.word > 0).skip(self.operands_taken);
        operands.map(|operand| self.value(&operand.value)).collect()
    }

    /// Makes what is piped in an argument.
    pub fn give_input(&mut self, role: Role) {
        let value = format!("#{}", self.values.len());
        self.values.push(self.input.take().unwrap_or_default());
        self.invocation.arguments.insert(0, table::Argument { role, value, word: self.words.len(), is_operand: false });
    }

    /// What is piped in, or given in its place.
    pub fn objects(&mut self) -> Value {
        self.input.take().or_else(|| self.named("-InputObject")).unwrap_or_default()
    }
}
