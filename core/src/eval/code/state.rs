//! What a run remembers, apart from its variables and its effects.

use std::rc::Rc;

use super::option_parser::OptionParser;
use super::value::{Closure, Origins, ScopeId, Value};
use crate::base::hash::{HashMap, HashSet};
use crate::parse::languages::scripting::tree::Function;

#[derive(Default)]
pub struct State {
    /// Modules all of whose names were imported.
    pub opened: Vec<Rc<str>>,
    /// The functions of typed code, which count even if nothing calls them.
    pub defined: Vec<Rc<Closure>>,
    /// It holds each function, so that no other takes its address.
    pub called: HashMap<*const Function, Rc<Function>>,
    pub running: Vec<*const Function>,
    pub returned: Vec<Value>,
    pub depth: usize,
    /// The `module` of the JavaScript file that was started.
    pub main_module: Option<ScopeId>,
    /// Python's packages, each with its name and its directory.
    pub packages: HashMap<ScopeId, (String, String)>,
    pub imported_bytes: usize,
    pub option_parsers: Vec<OptionParser>,
    /// The functions that a decorator made subcommands of, by name.
    pub commands: Vec<(String, Value)>,
    /// The methods that are read like fields.
    pub properties: HashSet<*const Function>,
    /// The subcommands are gathered in a group, so even an only one has to be named.
    pub has_group: bool,
    pub has_changed_environment: bool,
    pub has_loaded_dotenv: bool,
    /// A script went to a directory that is not known, so its relative paths say nothing.
    pub has_lost_directory: bool,
    /// The database that was opened or used last.
    pub connection: Connection,
    /// Each one that was opened, with the origin that marks the values which lead to it.
    pub connections: Vec<(Origins, Connection)>,
}

#[derive(Clone, Default)]
pub struct Connection {
    /// The client program that could open it too, and its name.
    pub client: Option<(&'static str, Value)>,
    /// For any other driver: the call that opened it, and what names it.
    pub driver: Option<(String, Vec<String>)>,
    /// The files that it may be, for SQLite and its like.
    pub files: Vec<String>,
}
