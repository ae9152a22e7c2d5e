//! Checks `programs/*.toml` and compiles them into the table that `src/catalog/table` embeds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::format::{self, entry::Entry};
use crate::{report, toml_files};

pub fn compile(out: &Path) -> io::Result<()> {
    let mut files: Vec<(PathBuf, BTreeMap<String, Entry>)> = Vec::new();
    for path in toml_files(Path::new("programs"))? {
        match toml::from_str(&fs::read_to_string(&path)?) {
            Ok(programs) => files.push((path, programs)),
            Err(error) => report(&path, &error),
        }
    }
    let programs = files.iter().flat_map(|(_, programs)| programs).map(|(name, entry)| (name.as_str(), entry));
    match format::compile::compile(&programs.collect::<Vec<_>>(), None) {
        Ok(table) => {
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
