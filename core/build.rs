//! Checks `programs/*.toml` and compiles them into the table that `src/catalog/table` embeds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use format::entry::Entry;

#[expect(dead_code, reason = "reading the table is left to the library")]
#[path = "src/catalog/table/format/mod.rs"]
mod format;

#[path = "src/parse/languages"]
mod parse {
    #[path = "language.rs"]
    pub mod languages;
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=programs");
    let mut paths = fs::read_dir("programs")?.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();

    let mut files: Vec<(PathBuf, BTreeMap<String, Entry>)> = Vec::new();
    for path in paths {
        match toml::from_str(&fs::read_to_string(&path)?) {
            Ok(programs) => files.push((path, programs)),
            Err(error) => report(&path, &error),
        }
    }
    let programs = files.iter().flat_map(|(_, programs)| programs).map(|(name, entry)| (name.as_str(), entry));
    match format::compile::compile(&programs.collect::<Vec<_>>(), None) {
        Ok(table) => {
            let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
            fs::write(out.join("programs.txt"), table.text)?;
            fs::write(out.join("programs.index"), table.index)?;
        }
        Err(errors) => {
            for error in errors {
                let holders = files.iter().filter(|(_, all)| error.path.first().is_some_and(|it| all.contains_key(it)));
                holders.for_each(|(path, _)| report(path, &error));
            }
        }
    }
    Ok(())
}

/// Fails the build, once every mistake has been reported.
fn report(path: &Path, error: &dyn std::fmt::Display) {
    for line in format!("core/{}: {error}", path.display()).lines() {
        println!("cargo::error={line}");
    }
}
