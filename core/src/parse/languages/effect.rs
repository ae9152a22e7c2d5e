//! What a reader is given besides the source, and what it gives back.

use super::destruction::Destruction;

/// What a program can find out about the place where it runs.
pub struct Surroundings<'a> {
    pub cwd: &'a str,
    /// The arguments after the code.
    pub arguments: &'a [String],
    /// An environment variable's value, which is a hole where it is not known.
    pub variable: &'a dyn Fn(&str) -> String,
}

/// An effect as code states it. Its paths are not resolved yet: they may be relative, but have no `~` left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CodeEffect {
    /// Reads a file whose content may reach the output.
    Read(String),
    /// Reads a file and surely does not show it.
    Load(String),
    /// Looks at names and metadata only.
    List(String),
    Write(String),
    Append(String),
    /// Changes a file in place.
    Edit(String),
    /// Writes files in this directory.
    WriteInto(String),
    MakeDirectory(String),
    Delete {
        path: String,
        recursive: bool,
    },
    Copy {
        from: String,
        to: String,
    },
    Move {
        from: String,
        to: String,
    },
    Link {
        target: String,
        link: String,
    },
    ChangeMode(String),
    ChangeDirectory(String),
    /// Runs shell text.
    Shell(String),
    /// Runs a program without a shell.
    Spawn(Vec<String>),
    /// Runs this text as code of its own language. Where it was downloaded or decoded, its holes say so.
    Evaluate(String),
    /// A URL or a host.
    Connect(String),
    /// The value of this environment variable may reach the output.
    ShowVariable(String),
    ShowEnvironment,
    /// Changes stored data in an ordinary way: `INSERT`, `SET`, a `DELETE` with a condition.
    ChangeData,
    /// Destroys stored data wholesale.
    DestroyData(Destruction),
    /// The same, in a database that the program itself names: by its URL, host, name or file.
    DestroyDataIn(Destruction, Vec<String>),
    /// What was not understood, as a noun phrase: "a call to `requests.post`".
    Unknown(String),
}

impl CodeEffect {
    pub fn unknown(what: &str) -> Self {
        Self::Unknown(what.into())
    }
}
