//! What PowerShell and cmd share: how they move between directories, and how they find a program.

pub mod builtins;
pub mod directories;
pub mod programs;
