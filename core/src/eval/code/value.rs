//! What is known of a value.

use std::cell::Cell;
use std::rc::Rc;

use super::flow::Truth;
use super::source::File;
use crate::base::text::{self, Hole};
use crate::parse::languages::scripting::tree::Function;

/// Where a value may have come from, one bit each. The higher bits stand for files and variables as they are read.
pub type Origins = u64;
pub const DOWNLOAD: Origins = 1;
pub const DECODING: Origins = 1 << 1;
pub const ENVIRONMENT: Origins = 1 << 2;
/// It may be a path object, whose methods touch files.
pub const PATH: Origins = 1 << 3;
pub const ARGUMENT: Origins = 1 << 4;
pub const FIXED_ORIGINS: usize = 5;

/// How many alternatives or items a value keeps.
pub const WIDEST: usize = 32;
const LONGEST_TEXT: usize = 8192;

#[derive(Clone, Default)]
pub struct Value {
    pub shape: Shape,
    pub origins: Origins,
}

#[derive(Clone, Default)]
pub enum Shape {
    /// Anything that has no way to reach the outside.
    #[default]
    Data,
    Number(Option<usize>),
    /// A truth value that is likely, or unlikely.
    Truth(Truth),
    Text(Rc<str>),
    Path(Rc<str>),
    Collection(Rc<Collection>),
    /// A dotted name that the program did not define.
    Global(Rc<str>),
    Environment,
    Function(Rc<Closure>),
    /// A module, a class or an instance.
    Object(ScopeId),
    /// By its place among the run's parsers.
    OptionParser(usize),
    /// No value at all: an item that a comprehension leaves out.
    Absent,
    /// One of these, none of which is itself an `Either`.
    Either(Rc<[Value]>),
}

pub type ScopeId = usize;

/// Where code runs.
#[derive(Clone)]
pub struct Frame {
    pub scope: ScopeId,
    pub file: Rc<File>,
    /// The object whose method it is.
    pub this: Option<ScopeId>,
}

pub struct Closure {
    pub function: Rc<Function>,
    pub frame: Frame,
}

pub type Item = (Option<String>, Value);

pub struct Collection {
    pub items: Vec<Item>,
    /// Its items are these in any number and order, as a directory's listing is.
    pub is_loose: bool,
    /// Something that has it by another name changed it, so it may hold anything.
    pub is_stale: Cell<bool>,
    pub depth: usize,
}

impl Value {
    pub fn data(origins: Origins) -> Self {
        Self { shape: Shape::Data, origins }
    }

    /// Null, false and zero.
    pub fn nothing() -> Self {
        Shape::Number(Some(0)).into()
    }

    pub fn number() -> Self {
        Shape::Number(None).into()
    }

    pub fn text(text: &str) -> Self {
        if text.len() > LONGEST_TEXT { Self::default() } else { Shape::Text(text.into()).into() }
    }

    pub fn path(path: &str) -> Self {
        if path.len() > LONGEST_TEXT { Self::default() } else { Shape::Path(path.into()).into() }.with(PATH)
    }

    pub fn global(name: &str) -> Self {
        Shape::Global(name.into()).into()
    }

    pub fn with(mut self, origins: Origins) -> Self {
        self.origins |= origins;
        self
    }

    pub fn options(&self) -> Vec<Self> {
        match &self.shape {
            Shape::Either(options) => options.iter().map(|option| option.clone().with(self.origins & !PATH)).collect(),
            Shape::Absent => Vec::new(),
            _ => vec![self.clone()],
        }
    }

    /// The texts that it may be.
    pub fn texts(&self) -> Vec<String> {
        let text = |value: &Self| match &value.shape {
            Shape::Text(text) | Shape::Path(text) => String::from(&**text),
            Shape::Number(Some(number)) => number.to_string(),
            Shape::Number(None) | Shape::Truth(_) => Hole::Name.char().into(),
            _ if value.origins & DOWNLOAD != 0 => Hole::Downloaded.char().into(),
            _ if value.origins & DECODING != 0 => Hole::Decoded.char().into(),
            _ => Hole::Unknown.char().into(),
        };
        self.options().iter().map(text).collect()
    }

    pub fn known(&self) -> Option<&str> {
        if let Shape::Text(text) = &self.shape { Some(&**text).filter(|text| text::is_known(text)) } else { None }
    }

    pub fn collection(&self) -> Option<&Collection> {
        if let Shape::Collection(collection) = &self.shape { Some(collection) } else { None }
    }

    /// The items of a collection whose length and order are known.
    pub fn exact(&self) -> Option<&[Item]> {
        self.collection().filter(|list| !list.is_loose && !list.is_stale.get()).map(|list| list.items.as_slice())
    }

    /// What any one of its items may be.
    pub fn items(&self) -> Vec<Self> {
        let mut items = Vec::new();
        for option in self.options() {
            items.extend(option.collection().iter().flat_map(|list| &list.items).map(|(_, item)| item.clone()));
            if option.collection().is_none_or(|list| list.is_stale.get()) {
                items.push(if let Shape::Number(_) = option.shape {
                    Self::number()
                } else {
                    Self::data(option.origins)
                });
            }
        }
        items
    }

    pub fn depth(&self) -> usize {
        match &self.shape {
            Shape::Collection(collection) => collection.depth,
            Shape::Either(options) => options.iter().map(Self::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    pub fn keys(&self) -> Vec<Self> {
        let items = self.collection().into_iter().flat_map(|map| &map.items);
        items.map(|(key, _)| key.as_deref().map_or_else(Self::default, Self::text)).collect()
    }

    /// What a map holds under this key.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.collection()?.items.iter().rev().find(|(key, _)| key.as_deref() == Some(name)).map(|(_, value)| value)
    }

    pub fn object(&self) -> Option<ScopeId> {
        if let Shape::Object(scope) = self.shape { Some(scope) } else { None }
    }

    /// Whether it stands for a directory's entries.
    pub fn has_wildcard(&self) -> bool {
        match &self.shape {
            Shape::Text(text) | Shape::Path(text) => text::has_wildcard(text),
            Shape::Either(options) => options.iter().any(Self::has_wildcard),
            _ => false,
        }
    }

    /// Whether it, or a part of it, came from the program's arguments.
    pub fn is_argument(&self) -> bool {
        self.origins & ARGUMENT != 0
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.shape, Shape::Absent)
    }

    pub fn is_data(&self) -> bool {
        matches!(self.shape, Shape::Data)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.shape, Shape::Number(_) | Shape::Truth(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.shape, Shape::Function(_))
    }

    pub fn is_global(&self) -> bool {
        matches!(self.shape, Shape::Global(_))
    }

    pub fn is_unset(&self) -> bool {
        matches!(&self.shape, Shape::Text(text) if text.chars().count() == 1 && Hole::Unset.is_in(text))
    }

    pub fn is_false(&self) -> bool {
        matches!(self.shape, Shape::Number(Some(0)))
    }

    pub fn has_same_shape(&self, other: &Self) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Data, Shape::Data) | (Shape::Environment, Shape::Environment) => true,
            (Shape::Number(left), Shape::Number(right)) => left == right,
            (Shape::Truth(left), Shape::Truth(right)) => left == right,
            (Shape::Object(left), Shape::Object(right)) | (Shape::OptionParser(left), Shape::OptionParser(right)) => {
                left == right
            }
            (Shape::Text(left), Shape::Text(right))
            | (Shape::Path(left), Shape::Path(right))
            | (Shape::Global(left), Shape::Global(right)) => left == right,
            (Shape::Collection(left), Shape::Collection(right)) => Rc::ptr_eq(left, right),
            (Shape::Function(left), Shape::Function(right)) => {
                Rc::ptr_eq(&left.function, &right.function)
                    && (left.frame.scope, left.frame.this) == (right.frame.scope, right.frame.this)
            }
            _ => false,
        }
    }
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shape, origins: 0 }
    }
}

pub fn origins<'v>(values: impl IntoIterator<Item = &'v Value>) -> Origins {
    values.into_iter().fold(0, |origins, value| origins | value.origins)
}

/// Each way to take one text from every part. Where there are too many, a part's texts become one hole.
pub fn combinations<'v>(parts: impl IntoIterator<Item = &'v Value>) -> Vec<Vec<String>> {
    let mut all = vec![Vec::new()];
    for part in parts {
        let mut texts = part.texts();
        if all.len() * texts.len() > WIDEST {
            texts = Value::data(part.origins).texts();
        }
        if let [text] = texts.as_slice() {
            for start in &mut all {
                start.push(text.clone());
            }
        } else {
            all = all
                .iter()
                .flat_map(|start| texts.iter().map(|text| [start, std::slice::from_ref(text)].concat()))
                .collect();
        }
    }
    all
}
