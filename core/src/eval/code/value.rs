//! What is known of a value.

use std::cell::Cell;
use std::rc::Rc;

use crate::base::text::Hole;
use crate::parse::languages::scripting::tree::Function;

/// Where a value may have come from, one bit each. The higher bits stand for files and variables as they are read.
pub type Origins = u64;
pub const DOWNLOAD: Origins = 1;
pub const DECODING: Origins = 1 << 1;
pub const ENVIRONMENT: Origins = 1 << 2;
/// It may be a path object, whose methods touch files.
pub const PATH: Origins = 1 << 3;
pub const FIXED_ORIGINS: usize = 4;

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
    Text(Rc<str>),
    Path(Rc<str>),
    Collection(Rc<Collection>),
    /// A dotted name that the program did not define.
    Global(Rc<str>),
    Environment,
    Function(Rc<Function>),
    /// One of these, none of which is itself an `Either`.
    Either(Rc<[Value]>),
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
            _ => vec![self.clone()],
        }
    }

    /// The texts that it may be.
    pub fn texts(&self) -> Vec<String> {
        let text = |value: &Self| match &value.shape {
            Shape::Text(text) | Shape::Path(text) => String::from(&**text),
            Shape::Number(Some(number)) => number.to_string(),
            Shape::Number(None) => Hole::Name.char().into(),
            _ if value.origins & DOWNLOAD != 0 => Hole::Downloaded.char().into(),
            _ if value.origins & DECODING != 0 => Hole::Decoded.char().into(),
            _ => Hole::Unknown.char().into(),
        };
        self.options().iter().map(text).collect()
    }

    pub fn known(&self) -> Option<&str> {
        if let Shape::Text(text) = &self.shape {
            Some(&**text).filter(|text| crate::base::text::is_known(text))
        } else {
            None
        }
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
            (Shape::Text(left), Shape::Text(right))
            | (Shape::Path(left), Shape::Path(right))
            | (Shape::Global(left), Shape::Global(right)) => left == right,
            (Shape::Collection(left), Shape::Collection(right)) => Rc::ptr_eq(left, right),
            (Shape::Function(left), Shape::Function(right)) => Rc::ptr_eq(left, right),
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
