//! Checks the data in `programs/` and `knowledge/`, and compiles it, so that nothing is parsed at start-up.

mod knowledge;
mod programs;

#[expect(dead_code, reason = "reading the table is left to the library")]
#[path = "../src/catalog/table/format/mod.rs"]
mod format;

#[expect(dead_code, reason = "the table needs only some of the searches")]
#[path = "../src/base"]
mod base {
    pub mod text {
        pub mod scan;
    }
}

#[path = "../src/parse/languages"]
mod parse {
    #[path = "language.rs"]
    pub mod languages;
}

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=programs");
    println!("cargo::rerun-if-changed=knowledge");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    programs::compile(&out)?;
    knowledge::compile(&out)
}

/// The TOML files at any depth under a directory, sorted.
fn toml_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(toml_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Fails the build, once every mistake has been reported.
fn report(path: &Path, error: &dyn std::fmt::Display) {
    for line in format!("core/{}: {error}", path.display()).lines() {
        println!("cargo::error={line}");
    }
}
