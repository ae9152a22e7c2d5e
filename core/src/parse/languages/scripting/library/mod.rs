//! What the standard libraries' names do.
//!
//! A table lists names under what they do. A word that ends in `:` sets the owner of the names after it: a module, or
//! `any:` for a method of ordinary data, or `Path:` for a method of a path, which is then its first argument. `*` stands
//! for every name directly in the owner that is not listed before.

pub mod drivers;
mod javascript;
mod others;
mod perl;
mod python;
mod ruby;

use crate::parse::languages::{Language, is_among};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Does {
    /// A module that is harmless to load.
    Module,
    /// Not a function, but plain data.
    Constant,
    /// The arguments, after this many other words.
    Arguments(usize),
    Environment,
    Separator,

    /// Computes something from its arguments.
    Compute,
    /// Computes a number or a truth value, which shows nothing of them.
    Summarize,
    /// Gives its first argument, or the same items.
    Keep,
    /// Calls a function with each item.
    Each,
    /// Gives `(index, item)` pairs.
    Enumerate,
    /// Gives an item, or a default.
    Get,
    /// Gives a map's keys.
    Keys,
    /// Gives a map's `(key, value)` pairs.
    Pairs,
    /// Adds its arguments to a collection.
    Add,
    /// Changes a collection in another way.
    Mutate,
    Format,
    JoinText,
    Split,
    Decode,
    Print,
    Variable,
    SetVariable,

    MakePath,
    JoinPath,
    /// Joins paths, where an absolute one starts anew.
    ResolvePath,
    Parent,
    BaseName,
    /// The path with another last name.
    Sibling,
    ExpandUser,
    ExpandVariables,
    Home,
    WorkingDirectory,
    TempDirectory,
    TempFile,

    Open,
    Read,
    ReadArguments,
    LoadDotenv,
    Inspect,
    /// Gives the names in a directory.
    Names,
    /// Gives the paths in a directory.
    Children,
    Walk,
    Glob,
    /// Finds a pattern under a path; at any depth.
    GlobIn(bool),
    Write,
    Append,
    MakeDirectory,
    /// Unpacks an archive into the directory that is its second argument.
    Unpack,
    /// Recursively only where an option says so.
    Delete,
    DeleteTree,
    Copy,
    Move,
    Link,
    /// A link whose own path comes first.
    LinkTo,
    ChangeMode,
    ChangeDirectory,

    /// Runs one string in a shell, and several words without.
    Shell,
    /// Uses a shell only where an option says so.
    Spawn,
    /// Becomes the program, with the words in its second argument.
    Replace,
    Evaluate,
    Import,
    Connect,
    /// Opens a database that this client program could open too.
    Database(&'static str),
    /// Gives SQL to the database that was opened last.
    Query,
    /// Makes a module's functions callable by their own names.
    Include,
    /// Stands before a `*` to keep a name out of it.
    Unknown,
}

type Table = &'static [(Does, &'static str)];

/// What the dotted `name` does.
pub fn find(language: Language, name: &str) -> Option<Does> {
    let table = match language {
        Language::Python => python::TABLE,
        Language::Ruby => ruby::TABLE,
        Language::Perl => perl::TABLE,
        Language::Php => others::PHP,
        Language::Lua => others::LUA,
        Language::R => others::R,
        Language::Julia => others::JULIA,
        Language::Elixir => others::ELIXIR,
        _ => javascript::TABLE,
    };
    let (owner, name) = name.rsplit_once('.').unwrap_or(("", name));
    // A Python module also holds the modules that it imported.
    let is_public = !name.starts_with('_') && !is_among(name, "os sys io codecs enum subprocess warnings main test");
    let lists = |names: &str| {
        let mut current = "";
        names.split_ascii_whitespace().any(|word| match word.strip_suffix(':') {
            Some(next) => {
                current = next;
                false
            }
            None => current == owner && (word == name || word == "*" && is_public),
        })
    };
    table.iter().find(|(_, names)| (names.contains(name) || names.contains('*')) && lists(names)).map(|(does, _)| *does)
}
