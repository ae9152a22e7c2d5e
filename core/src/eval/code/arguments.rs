//! What a call is given.

use super::flow::Truth;
use super::value::{Item, Shape, Value, origins};
use crate::base::text::is_among;

#[derive(Clone, Default)]
pub struct Arguments {
    pub items: Vec<Item>,
    /// A spread hid their number and places.
    pub is_loose: bool,
    /// The chance that a library calls the functions among them.
    pub callbacks: Truth,
}

impl Arguments {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        Self { items: values.into_iter().map(|value| (None, value)).collect(), ..Self::default() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Value> {
        self.items.iter().map(|(_, value)| value)
    }

    /// Those that have no name and are not callbacks.
    pub fn positional(&self) -> Vec<Value> {
        let plain =
            self.items.iter().filter(|(key, value)| key.is_none() && !matches!(value.shape, Shape::Function(_)));
        plain.map(|(_, value)| value.clone()).collect()
    }

    /// The argument in this place, or under one of Python's names for it.
    pub fn get(&self, at: usize) -> Option<Value> {
        let names = [
            "file path name filename src top pathname args cmd command url key dotenv_path",
            "dst mode target default",
        ];
        let named = || {
            self.items
                .iter()
                .find(|(key, _)| key.as_ref().zip(names.get(at)).is_some_and(|(key, names)| is_among(key, names)))
        };
        match self.is_loose {
            true if at > 0 || self.items.len() > 1 => Some(Value::data(origins(self.all()))),
            _ => self.positional().into_iter().nth(at).or_else(|| named().map(|(_, value)| value.clone())),
        }
    }

    pub fn named(&self, name: &str) -> Option<&Value> {
        self.items.iter().find(|(key, _)| key.as_deref() == Some(name)).map(|(_, value)| value)
    }

    pub fn at(&self, at: usize) -> Value {
        self.get(at).unwrap_or_default()
    }

    /// A named argument, or a key of a map of options, unless it is false.
    pub fn option(&self, names: &str) -> Option<Value> {
        let maps = self.items.iter().filter(|(key, _)| key.is_none()).filter_map(|(_, value)| value.collection());
        let mut items = self.items.iter().chain(maps.flat_map(|map| &map.items));
        let found = items.find(|(key, _)| key.as_ref().is_some_and(|key| is_among(key, names)));
        found.map(|(_, value)| value.clone()).filter(|value| !value.is_false())
    }

    pub fn after(&self, first: &Value) -> Self {
        Self {
            items: [&[(None, first.clone())], self.items.as_slice()].concat(),
            is_loose: false,
            callbacks: self.callbacks,
        }
    }
}
