//! Every integration test of the crate, in one binary so that it is linked once.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

pub mod support;

#[cfg(unix)]
mod against_bash;
#[cfg(unix)]
mod against_powershell;
mod cases;
mod disks;
mod documented;
mod endless_tree;
mod evaluation;
mod git_effort;
mod git_rules;
mod git_state;
mod given_directories;
#[cfg(unix)]
mod history;
mod imports;
mod limits;
mod losses;
mod policy;
mod programs;
mod properties;
mod robustness;
mod rules;
mod scripts;
mod secret_files;
mod windows;
