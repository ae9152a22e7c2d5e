//! Where code comes from, which decides how much of it counts.

use crate::base::host::FileKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is part of the command. Every part of it counts, in case we are wrong about what runs.
    Typed,
    /// A file that is new or edited. Whatever its arguments may reach counts.
    Draft,
    /// A file that is committed and unchanged, installed or built. Only what its arguments surely reach counts.
    Settled,
}

#[derive(Clone, Debug)]
pub struct File {
    /// Absolute, where the code has a file at all.
    pub path: Option<String>,
    pub standing: Standing,
}

pub struct Source {
    pub file: File,
    pub text: String,
}

impl Source {
    pub fn typed(text: &str) -> Self {
        Self { file: File { path: None, standing: Standing::Typed }, text: text.into() }
    }
}

/// The files that a program may import or look for. Paths are absolute.
pub trait Files {
    fn kind(&self, path: &str) -> Option<FileKind>;

    fn source(&self, path: &str) -> Option<Source>;

    /// Is told how many steps it took to follow the program.
    fn note_steps(&self, _steps: usize) {}
}
