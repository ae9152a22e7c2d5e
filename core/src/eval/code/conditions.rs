//! Decides the conditions of a script, as far as its arguments and its own constants do.

use super::arguments::Arguments;
use super::flow::Truth;
use super::interpreter::Interpreter;
use super::value::{Shape, Value};
use crate::base::text::{self, Hole};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::{Comparison, Node, Operator};

impl Interpreter<'_> {
    /// A condition that itself has only this chance to be asked.
    pub fn condition_reached(&mut self, chance: Truth, node: &Node) -> Truth {
        // `else` is no condition, even in typed code.
        if matches!(node, Node::Otherwise) {
            return Truth::Always;
        }
        let mut truth = Truth::Unknown;
        self.with_chance(chance, |run| {
            truth = run.condition(node);
            Value::default()
        });
        truth
    }

    pub fn condition(&mut self, node: &Node) -> Truth {
        match node {
            Node::Not(inner) => self.deeper(|run| run.condition(inner).opposite()).unwrap_or(Truth::Unknown),
            Node::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let both = |run: &mut Self| match (operator, run.condition(left)) {
                    (Operator::And, Truth::Never) => Truth::Never,
                    (Operator::Or, Truth::Always) => Truth::Always,
                    (Operator::And, first) => first.min(run.condition_reached(first, right)),
                    (_, first) => first.max(run.condition_reached(first.opposite(), right)),
                };
                self.deeper(both).unwrap_or(Truth::Unknown)
            }
            _ => {
                let value = self.evaluate(node);
                self.escape(&value);
                self.truth(&value)
            }
        }
    }

    /// The value of `a and b` or `a or b`.
    pub fn logical(&mut self, operator: Operator, left: &Value, right: &Node) -> Value {
        let stops = if operator == Operator::Or { self.truth(left) } else { self.truth(left).opposite() };
        // A variable that is not set gives way to its default.
        let mut kept = left.options();
        kept.retain(|option| !option.is_unset());
        match stops {
            Truth::Always => left.clone(),
            Truth::Never => self.evaluate(right).with(left.origins),
            _ => {
                let mut arms = vec![self.idle(stops, Shape::Absent.into())];
                if !kept.is_empty() {
                    let kept = self.either(kept);
                    arms = vec![self.idle(stops, kept)];
                }
                arms.push(self.attempt(stops.opposite(), |run| run.evaluate(right)));
                self.merge(arms).with(left.origins)
            }
        }
    }

    pub fn truth(&self, value: &Value) -> Truth {
        if self.is_typed() {
            return Truth::Unknown;
        }
        let is_scalar_language = matches!(self.language, Language::JavaScript | Language::Ruby);
        Truth::common(value.options().iter().map(|option| match &option.shape {
            Shape::Number(Some(number)) => Truth::of(*number != 0),
            Shape::Truth(truth) => *truth,
            Shape::Text(_) if option.is_unset() => self.is_set(),
            Shape::Text(text) if text::has_opaque(text) && text.chars().all(text::is_hole) => Truth::Unknown,
            Shape::Text(text) => Truth::of(match self.language {
                Language::Ruby => true,
                Language::Perl => !matches!(&**text, "" | "0"),
                _ => !text.is_empty(),
            }),
            Shape::Collection(_) if is_scalar_language => Truth::Always,
            Shape::Collection(list) => match option.exact() {
                Some(items) => Truth::of(!items.is_empty()),
                None if list.items.iter().any(|(_, item)| item.has_wildcard()) => Truth::Mostly,
                None => Truth::Unknown,
            },
            Shape::Path(_) | Shape::Function(_) | Shape::Object(_) | Shape::OptionParser(_) => Truth::Always,
            _ => Truth::Unknown,
        }))
    }

    /// Whether a variable that we see no value for has one. The agent's shell may have more than we do.
    fn is_set(&self) -> Truth {
        if self.is_settled() && !self.state.has_loaded_dotenv { Truth::Never } else { Truth::Unknown }
    }

    /// A truth value, which in typed code is never known.
    pub fn decided(&self, truth: Truth) -> Value {
        match truth {
            _ if self.is_typed() => Value::number(),
            Truth::Never | Truth::Always => Shape::Number(Some(usize::from(truth == Truth::Always))).into(),
            Truth::Unknown => Value::number(),
            _ => Shape::Truth(truth).into(),
        }
    }

    pub fn compare(&mut self, comparison: Comparison, left: &Value, right: &Value) -> Value {
        self.blend([left, right]);
        if self.is_typed() {
            return Value::number();
        }
        let ordered = |small: &Value, large: &Value| match self.as_number(small).zip(self.as_number(large)) {
            Some((small, large)) => Truth::of(small < large),
            None => Truth::Unknown,
        };
        let (lefts, rights) = (left.options(), right.options());
        let pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)));
        let truth = Truth::common(pairs.map(|(left, right)| match comparison {
            Comparison::Equal => self.equal(left, right),
            Comparison::Less => ordered(left, right),
            Comparison::Greater => ordered(right, left),
            Comparison::In => self.contains(right, left),
            Comparison::Other => Truth::Unknown,
        }));
        self.spend(lefts.len() * rights.len());
        self.decided(truth)
    }

    fn as_number(&self, value: &Value) -> Option<usize> {
        match value.shape {
            Shape::Number(number) => number,
            Shape::Collection(_) if self.language == Language::Perl => count(value),
            _ => None,
        }
    }

    fn equal(&self, left: &Value, right: &Value) -> Truth {
        if let Some((left, right)) = self.as_number(left).zip(self.as_number(right)) {
            return Truth::of(left == right);
        }
        match (&left.shape, &right.shape) {
            (Shape::Object(left), Shape::Object(right)) => Truth::of(left == right),
            (Shape::Number(_), Shape::Number(_)) => Truth::Unknown,
            (Shape::Number(_), _) => self.equal(right, left),
            (_, Shape::Number(Some(0))) if left.is_unset() => self.is_set().opposite(),
            _ if left.is_unset() || right.is_unset() => self.is_set(),
            (Shape::Text(text), Shape::Number(Some(_))) => {
                let may_be_number = text.is_empty() || text::has_opaque(text) || text.parse::<f32>().is_ok();
                if may_be_number { Truth::Unknown } else { Truth::Never }
            }
            (Shape::Path(_) | Shape::Object(_) | Shape::Function(_), Shape::Number(Some(_))) => Truth::Never,
            (Shape::Collection(_), Shape::Number(Some(_))) if self.language != Language::Perl => Truth::Never,
            _ => test_texts(left, right, |left, right| match left == right {
                // Two spellings may name one place.
                false if left.contains("/.") || right.contains("/.") => Truth::Unknown,
                is_same => Truth::of(is_same),
            }),
        }
    }

    fn contains(&self, whole: &Value, part: &Value) -> Truth {
        let Some(items) = whole.exact() else {
            return test_texts(whole, part, |whole, part| Truth::of(whole.contains(part)));
        };
        let matches = |(key, item): &(Option<String>, Value)| match key {
            Some(key) => self.equal(&Value::text(key), part),
            None => self.equal(item, part),
        };
        items.iter().map(matches).max().unwrap_or(Truth::Never)
    }

    /// A library call that gives a count or a truth value, and so shows nothing of its arguments.
    pub fn test(&mut self, primitive: Primitive, arguments: &Arguments) -> Value {
        let (first, second) = (arguments.at(0), arguments.at(1));
        let has_end = |test: fn(&str, &str) -> bool| {
            let ends = if second.exact().is_some() { second.items() } else { vec![second.clone()] };
            let holds = |end| test_texts(&first, end, |text, end| Truth::of(test(text, end)));
            ends.iter().map(holds).max().unwrap_or(Truth::Unknown)
        };
        match primitive {
            _ if self.is_typed() => Value::number(),
            Primitive::Count => Shape::Number(count(&first)).into(),
            Primitive::IsEmpty => self.decided(count(&first).map_or(Truth::Unknown, |count| Truth::of(count == 0))),
            Primitive::Contains => self.compare(Comparison::In, &second, &first),
            Primitive::StartsWith => self.decided(has_end(|text, start| text.starts_with(start))),
            Primitive::EndsWith => self.decided(has_end(|text, end| text.ends_with(end))),
            Primitive::IsTrue => self.decided(self.truth(&first)),
            Primitive::IsOfKind => self.decided(Truth::Mostly),
            _ => Value::number(),
        }
    }
}

/// The length of a list. An argument that is a pattern or a hole may be any number of words.
fn count(list: &Value) -> Option<usize> {
    let items = list.exact()?;
    items.iter().all(|(_, item)| !item.is_argument() || item.known().is_some()).then_some(items.len())
}

/// Tests two texts where they are known. Few of a directory's entries pass any test against a known one.
fn test_texts(left: &Value, right: &Value, test: impl Fn(&str, &str) -> Truth) -> Truth {
    let (Shape::Text(left) | Shape::Path(left), Shape::Text(right) | Shape::Path(right)) = (&left.shape, &right.shape)
    else {
        return Truth::Unknown;
    };
    let is_entry = |text: &str| text::has_wildcard(text) && !Hole::Name.is_in(text);
    match (text::is_known(left), text::is_known(right)) {
        (true, true) => test(left, right),
        (true, false) if is_entry(right) => Truth::Seldom,
        (false, true) if is_entry(left) => Truth::Seldom,
        _ => Truth::Unknown,
    }
}
