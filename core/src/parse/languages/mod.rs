//! Programs that live inside arguments: sed, awk, SQL, inline Python and their like.
//!
//! Each reader is a pure function from source text to the [`Deed`]s that running it may do. Source and results may
//! hold holes (see [`crate::base::text`]). A reader says [`Deed::Unknown`] for whatever it does not fully understand.

mod awk;
mod cursor;
mod destruction;
mod jq;
mod language;
mod redis;
mod scripting;
mod sed;
mod sql;
pub mod tasks;
#[cfg(test)]
mod testing;

pub use destruction::{Destruction, Records, RedisLoss};
pub use language::Language;

use crate::base::text::{self, Hole, is_among};

/// What a program can find out about the place where it runs.
pub struct Surroundings<'a> {
    pub cwd: &'a str,
    /// The arguments after the code.
    pub arguments: &'a [String],
    /// An environment variable's value, which is a hole where it is not known.
    pub variable: &'a dyn Fn(&str) -> String,
}

/// One thing that a program may do. Paths are as the program gives them: maybe relative, with no `~` left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    /// Reads a file whose content may reach the output.
    Read(String),
    /// Reads a file and surely does not show it.
    Load(String),
    /// Looks at names and metadata only.
    List(String),
    Write(String),
    Append(String),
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

impl Deed {
    fn unknown(what: &str) -> Self {
        Self::Unknown(what.into())
    }
}

/// What running `source` may do, in order. Only the first thing that was not understood is named, and it comes last.
pub fn deeds(language: Language, source: &str, surroundings: &Surroundings<'_>) -> Vec<Deed> {
    let mut deeds = match language {
        Language::Sed => sed::deeds(source),
        Language::Awk => awk::deeds(source, surroundings),
        Language::Jq => jq::deeds(source),
        Language::Sql => sql::deeds(source),
        Language::Redis => redis::deeds(source),
        _ => scripting::deeds(language, source, surroundings),
    };
    // Hidden text can close the string that it stands in. That gains nothing in jq, which cannot write or run.
    if language != Language::Jq && text::has_opaque(source) {
        deeds.insert(0, Deed::unknown("code with a part that cannot be seen"));
    }
    let unknown = deeds.iter().find(|deed| matches!(deed, Deed::Unknown(_))).cloned();
    deeds.retain(|deed| !matches!(deed, Deed::Unknown(_)));
    deeds.dedup();
    deeds.extend(unknown);
    deeds
}

fn hidden() -> String {
    Hole::Unknown.char().into()
}
