//! What a variable holds.

use std::any::Any;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

/// How many values a word or a variable may be one of.
pub const MAX_ALTERNATIVES: usize = 32;

/// Something that only its own shell understands, such as a function. Each is equal to itself alone.
#[derive(Clone)]
pub struct Handle(Rc<dyn Any>);

impl Handle {
    pub fn new<T: Any>(held: Rc<T>) -> Self {
        Self(held)
    }

    fn address(&self) -> *const () {
        Rc::as_ptr(&self.0).cast()
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Handle {}

impl PartialOrd for Handle {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Handle {
    fn cmp(&self, other: &Self) -> Ordering {
        self.address().cmp(&other.address())
    }
}

/// It reads as its elements: a scalar has one, an array any number, and the others none.
#[derive(Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Empty,
    Elements(Rc<Vec<String>>),
    Held(Handle),
}

pub fn scalar(text: impl Into<String>) -> Value {
    Value::new(vec![text.into()])
}

impl Value {
    pub fn new(elements: Vec<String>) -> Self {
        if elements.is_empty() { Self::Empty } else { Self::Elements(Rc::new(elements)) }
    }

    pub fn holding<T: Any>(held: Rc<T>) -> Self {
        Self::Held(Handle::new(held))
    }

    pub fn held<T: Any>(&self) -> Option<Rc<T>> {
        if let Self::Held(Handle(held)) = self { held.clone().downcast().ok() } else { None }
    }
}

impl Deref for Value {
    type Target = [String];

    fn deref(&self) -> &[String] {
        if let Self::Elements(elements) = self { elements } else { &[] }
    }
}
