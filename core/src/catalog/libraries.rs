//! What the names in each language's library stand for. The lists are in `core/knowledge/languages`.

use crate::base::text::scan;
use crate::parse::languages::Language;

/// The operations that the interpreter of `eval::code` knows. Each name in a library stands for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// Not a function, but plain data.
    Constant,
    /// The list of the arguments.
    Arguments,
    /// The same, after one word for the program.
    ProgramAndArguments,
    Environment,
    Separator,
    /// The file that the name stands in, its directory, and its URL.
    OwnPath,
    OwnDirectory,
    OwnUrl,
    /// The file that was started, and its directory.
    ProgramPath,
    ProgramDirectory,
    /// The program that runs it.
    OwnInterpreter,
    /// Python's `__name__`.
    ModuleName,
    /// Whether this file is the one that was started.
    IsProgram,
    /// Node's `require.main`.
    MainModule,

    /// Computes something from its arguments.
    Compute,
    /// Computes a number or a truth value, which shows nothing of them.
    Summarize,
    /// These are such numbers and truth values, which a script's conditions are decided by.
    Count,
    IsEmpty,
    Contains,
    StartsWith,
    EndsWith,
    IsTrue,
    /// Whether a directory's entry is a file, or a directory.
    IsOfKind,
    /// Gives a function that does what the one that it is given does.
    Wrap,
    /// Gives the items from one place up to another.
    Slice,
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
    Values,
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
    /// Ends the program.
    Exit,
    /// The same, and prints its arguments.
    Abort,
    /// Prints them, and fails in a way that can be caught.
    Raise,
    NewOptionParser,
    Variable,
    SetVariable,

    MakePath,
    JoinPath,
    /// Joins paths, where an absolute one starts anew.
    ResolvePath,
    Parent,
    Ancestors,
    BaseName,
    /// A URL, from a reference and a base.
    Url,
    PathOfUrl,
    UrlOfPath,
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
    Exists,
    /// Whether a path exists and is of some kind.
    IsThere,
    /// Gives the names in a directory.
    Names,
    /// Gives the paths in a directory.
    Children,
    Walk,
    Glob,
    /// Finds a pattern under a path.
    GlobIn,
    /// The same, at any depth.
    GlobInTree,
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
    /// Imports a file by its path from this one.
    ImportRelative,
    /// Gives Node's `require`.
    MakeRequire,
    Connect,
    OpenSqlite,
    OpenPostgres,
    /// Gives SQL to the database that was opened last.
    Query,
    /// Makes a module's functions callable by their own names.
    Include,
    /// Stands before a `*` to keep a name out of it.
    Unknown,
}

pub struct Library {
    /// Those that are harmless to load.
    modules: &'static [&'static str],
    /// The first that lists a name decides.
    entries: &'static [Entry],
}

/// Names that stand for one primitive.
struct Entry {
    primitive: Primitive,
    /// Names that need no owner.
    globals: &'static [&'static str],
    /// By module or class. `*` stands for every public name directly in it.
    members: &'static [(&'static str, &'static [&'static str])],
    /// Methods of ordinary data, which is then their first argument.
    methods: &'static [&'static str],
    /// The same for a path.
    path_methods: &'static [&'static str],
}

impl Entry {
    const EMPTY: Self =
        Self { primitive: Primitive::Unknown, globals: &[], members: &[], methods: &[], path_methods: &[] };
}

macro_rules! libraries {
    ($($module:ident from $file:literal,)*) => {
        $(mod $module {
            use super::{Entry, Library, Primitive};
            knowledge!($file);
        })*
    };
}

libraries! {
    elixir from "languages/elixir",
    javascript from "languages/javascript",
    julia from "languages/julia",
    lua from "languages/lua",
    perl from "languages/perl",
    php from "languages/php",
    python from "languages/python",
    r from "languages/r",
    ruby from "languages/ruby",
}

pub mod callbacks {
    knowledge!("languages/callbacks");
}

pub mod scripts {
    use crate::base::path;
    use crate::parse::languages::Language;

    knowledge!("languages/scripts");

    pub struct ScriptKind {
        language: Language,
        programs: &'static [&'static str],
        endings: &'static [&'static str],
    }

    impl ScriptKind {
        const EMPTY: Self = Self { language: Language::Python, programs: &[], endings: &[] };
    }

    /// Whether files of this language are read when they are run.
    pub fn is_read(language: Language) -> bool {
        KINDS.iter().any(|kind| kind.language == language)
    }

    /// The language of a file with this name and this start, if it is one of those.
    pub fn language_of(name: &str, start: &str) -> Option<Language> {
        let line = start.strip_prefix("#!").and_then(|rest| rest.lines().next());
        let unversioned = |word| path::name(word).trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
        let is_of = |kind: &&ScriptKind| match line {
            Some(line) => line.split_whitespace().any(|word| kind.programs.contains(&unversioned(word))),
            None => kind.endings.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending)),
        };
        KINDS.iter().find(is_of).map(|kind| kind.language)
    }
}

pub mod drivers {
    knowledge!("languages/drivers");
}

pub mod mongo {
    knowledge!("languages/mongo");
}

/// A Python module also holds the modules that it imported, which its `*` does not stand for.
const IMPORTED: [&str; 9] = ["os", "sys", "io", "codecs", "enum", "subprocess", "warnings", "main", "test"];

impl Library {
    const EMPTY: Self = Self { modules: &[], entries: &[] };

    pub fn of(language: Language) -> &'static Self {
        match language {
            Language::Python => &python::LIBRARY,
            Language::JavaScript | Language::Mongo => &javascript::LIBRARY,
            Language::Ruby => &ruby::LIBRARY,
            Language::Perl => &perl::LIBRARY,
            Language::Php => &php::LIBRARY,
            Language::Lua => &lua::LIBRARY,
            Language::R => &r::LIBRARY,
            Language::Julia => &julia::LIBRARY,
            Language::Elixir => &elixir::LIBRARY,
            Language::Sed | Language::Awk | Language::Jq | Language::Sql | Language::Redis => &Self::EMPTY,
        }
    }

    pub fn is_harmless_module(&self, name: &str) -> bool {
        self.modules.contains(&name)
    }

    /// What a name, which may be dotted, stands for.
    pub fn global(&self, name: &str) -> Option<Primitive> {
        let Some((owner, name)) = scan::cut_last(name, b'.') else {
            return self.find(|entry| scan::is_one_of(name, entry.globals));
        };
        let is_public = !name.starts_with('_') && !IMPORTED.contains(&name);
        let has_name = |names: &[&str]| names.contains(&name) || (is_public && names.contains(&"*"));
        self.find(|entry| entry.members.iter().any(|(listed, names)| *listed == owner && has_name(names)))
    }

    pub fn method(&self, name: &str) -> Option<Primitive> {
        self.find(|entry| scan::is_one_of(name, entry.methods))
    }

    pub fn path_method(&self, name: &str) -> Option<Primitive> {
        self.find(|entry| entry.path_methods.contains(&name))
    }

    fn find(&self, lists: impl Fn(&Entry) -> bool) -> Option<Primitive> {
        self.entries.iter().find(|entry| lists(entry)).map(|entry| entry.primitive)
    }
}

#[test]
fn no_name_is_hidden_by_an_earlier_entry() {
    use Language::{Elixir, JavaScript, Julia, Lua, Perl, Php, Python, R, Ruby};
    for library in [Elixir, JavaScript, Julia, Lua, Perl, Php, Python, R, Ruby].map(Library::of) {
        for entry in library.entries {
            let members =
                entry.members.iter().flat_map(|(owner, names)| names.iter().map(move |name| format!("{owner}.{name}")));
            for name in members.chain(entry.globals.iter().map(|name| name.to_string())) {
                assert_eq!(library.global(&name), Some(entry.primitive), "{name}");
            }
            for name in entry.methods {
                assert_eq!(library.method(name), Some(entry.primitive), "{name}");
            }
            for name in entry.path_methods {
                assert_eq!(library.path_method(name), Some(entry.primitive), "{name}");
            }
        }
    }
}
