//! Values that are made of other values.
//!
//! A function or a global may never vanish into plain data: wherever we lose track of one it *escapes*, and counts as
//! called with arguments that we do not know. That holds for typed code, which may be proven harmless. A script never is.

use std::cell::Cell;

use super::interpreter::Interpreter;
use super::value::{self, Collection, Item, PATH, Shape, Value, WIDEST, origins};

const DEEPEST_COLLECTION: usize = 6;

impl Interpreter<'_> {
    pub fn for_options(&mut self, value: &Value, mut act: impl FnMut(&mut Self, &Value) -> Value) -> Value {
        let results = value.options().iter().map(|option| act(self, option)).collect();
        self.either(results)
    }

    pub fn either(&mut self, values: Vec<Value>) -> Value {
        let mut options: Vec<Value> = Vec::new();
        for option in values.iter().flat_map(Value::options) {
            self.spend(1);
            if let Some(same) = options.iter_mut().find(|other| other.has_same_shape(&option)) {
                same.origins |= option.origins;
            } else if options.len() < WIDEST {
                options.push(option);
            } else {
                return self.blend(&values);
            }
        }
        let shape =
            if options.len() > 1 { Shape::Either(options.into()) } else { options.pop().unwrap_or_default().shape };
        Value { shape, origins: origins(&values) }
    }

    /// The value that a branch leaves. In a settled script, a value that is not sure says nothing.
    pub fn one_of(&mut self, values: Vec<Value>) -> Value {
        let may_be_absent = values.iter().any(Value::is_absent);
        let merged = self.either(values);
        let is_open = may_be_absent || matches!(merged.shape, Shape::Either(_));
        if is_open && self.is_settled() { Value::data(merged.origins) } else { merged }
    }

    pub fn collect(&mut self, items: Vec<Item>, is_loose: bool) -> Value {
        self.spend(items.len());
        let values = || items.iter().map(|(_, value)| value);
        let depth = values().map(Value::depth).max().unwrap_or(0) + 1;
        let mixed = self.blend(values());
        if items.len() > 2 * WIDEST || depth > DEEPEST_COLLECTION {
            return mixed;
        }
        let collection = Collection { items, is_loose, is_stale: Cell::new(false), depth };
        Value { shape: Shape::Collection(collection.into()), origins: mixed.origins }
    }

    pub fn list(&mut self, items: Vec<Value>) -> Value {
        self.collect(items.into_iter().map(|item| (None, item)).collect(), false)
    }

    pub fn loose(&mut self, items: Vec<Value>) -> Value {
        self.collect(items.into_iter().map(|item| (None, item)).collect(), true)
    }

    /// Plain data made from the values.
    pub fn blend<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        let mut origins = 0;
        for value in values {
            self.escape(value);
            origins |= value.origins;
        }
        Value::data(origins)
    }

    /// A value made from the parts' texts.
    pub fn build(&mut self, parts: &[Value], make: impl Fn(&[String]) -> Value) -> Value {
        let origins = self.blend(parts).origins & !PATH;
        // A script that has run long may still end in a loss, so its plain paths are still worked out.
        let is_plain = !self.is_typed() && parts.iter().all(|part| !matches!(part.shape, Shape::Either(_)));
        if self.steps == 0 && !is_plain {
            return Value::data(origins | PATH);
        }
        let combinations = value::combinations(parts);
        self.spend(combinations.iter().flatten().map(|text| text.len() / 64).sum());
        self.either(combinations.iter().map(|texts| make(texts)).collect()).with(origins)
    }

    pub fn escape(&mut self, value: &Value) {
        match &value.shape {
            _ if !self.is_typed() => {}
            Shape::Function(_) | Shape::Global(_) => _ = self.call_back(value, Value::default()),
            Shape::Either(options) => _ = self.blend(options.iter()),
            _ => {}
        }
    }
}
