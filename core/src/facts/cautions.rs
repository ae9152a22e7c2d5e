//! What is no effect, and yet is not known to be harmless. No rule objects to it, but it is never approved.

use crate::base::text::Labels;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caution {
    pub about: Concern,
    /// The command that it belongs to. An assignment or an expansion belongs to the next, which there may not be.
    pub command: usize,
    /// The command that runs the script or recipe file in which it stands.
    pub run_by: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Concern {
    /// A variable that programs or the shell would act on.
    Variable(String),
    /// The shell would evaluate text, as in a subscript or a prompt, and so run any substitution in it.
    Evaluation,
    /// A flag, setting or path that chooses code which is not followed.
    Steering(String),
    /// A file that only shares its name with a program of the table.
    Namesake(String),
    /// A program that is installed in the project, and so is the project's own code.
    OwnProgram(String),
    /// A package that is fetched and run.
    Fetched(String),
    /// A secret file is read, though it may not be shown.
    SecretRead(String),
    /// This command's output often holds secrets.
    Confiding(String),
}

impl Concern {
    /// What the call does, to follow "It".
    pub fn describe(&self, labels: &Labels) -> String {
        labels.show(&match self {
            Self::Variable(name) => format!("sets `{name}`, which is not known to be harmless"),
            Self::Evaluation => "has the shell evaluate text that could run a command".into(),
            Self::Steering(word) => format!("gives `{word}`, which may choose code or files that are not followed"),
            Self::Namesake(file) => format!("runs {file}, which need not be the program of that name"),
            Self::OwnProgram(file) => format!("runs the project's own {file}"),
            Self::Fetched(package) => format!("may fetch and run `{package}`, which is not the project's own"),
            Self::SecretRead(file) => format!("reads {file}, which is a secret"),
            Self::Confiding(words) => format!("runs `{words}`, whose output often holds secrets"),
        })
    }
}
