//! The user's settings: the config file, the variables that override it, and the model's key.

use serde::{Deserialize, Serialize};

/// A mistake in a config or policy file. It is for the user's eyes, never an agent's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake {
    /// The file, or else the variable.
    pub file: String,
    /// From 1, or 0 where the mistake has no place.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
}

impl std::fmt::Display for Mistake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            0 => write!(f, "{}: {}", self.file, self.message),
            line => write!(f, "{}:{line}:{}: {}", self.file, self.column, self.message),
        }
    }
}

impl std::error::Error for Mistake {}
