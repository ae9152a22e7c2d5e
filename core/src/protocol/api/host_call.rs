//! The calls that the module makes back to its host, in a binary form: reading git's state can take 100,000.
//!
//! A call is an [`Operation`], a name or path, and for a read an offset and a limit. Its answer is bytes or a
//! [`FileError`]. [`Remote`] is the module's end and [`serve`] the binary's; `node-pkg/src/host-call.js` is JavaScript's.

use crate::base::host::{Entry, FileError, FileKind, Host, Metadata, Timestamp};
use crate::base::text::scan;

/// What is asked. The comments give the form of the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// UTF-8.
    Variable,
    /// Five little-endian `i64`: kind, size, mode, and the times of modification and change in nanoseconds.
    /// A mode or time of change that the platform lacks is -1.
    Stat,
    /// UTF-8.
    ReadLink,
    /// The bytes.
    Read,
    /// For each entry, its kind as a digit, its name and a NUL.
    List,
    /// Each name and a NUL.
    VariableNames,
    /// The name is many paths, each with a NUL. For each, what `Stat` gives, or else the complement of an error's code
    /// in the place of its kind.
    StatEach,
}

// On the wire, each of these is its index.
const OPERATIONS: [Operation; 7] = [
    Operation::Variable,
    Operation::Stat,
    Operation::ReadLink,
    Operation::Read,
    Operation::List,
    Operation::VariableNames,
    Operation::StatEach,
];
const KINDS: [FileKind; 4] = [FileKind::File, FileKind::Directory, FileKind::Symlink, FileKind::Special];
const ERRORS: [FileError; 3] = [FileError::Missing, FileError::NotAFile, FileError::Unreadable];

const NANOSECONDS: i64 = 1_000_000_000;
const STAT_BYTES: usize = 5 * size_of::<i64>();

pub fn operation(code: u32) -> Option<Operation> {
    OPERATIONS.get(code as usize).copied()
}

/// A host tells the length of its answer, or the complement of an error's code, and then copies the answer in here.
pub fn room_for(outcome: i32) -> Result<Vec<u8>, FileError> {
    usize::try_from(outcome).map(|len| vec![0; len]).map_err(|_| error(!outcome.cast_unsigned()))
}

fn error(code: u32) -> FileError {
    ERRORS.get(code as usize).copied().unwrap_or(FileError::Unreadable)
}

#[inline]
pub fn serve(host: &dyn Host, asked: Operation, name: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
    match asked {
        Operation::Variable => host.var(name).map(String::into_bytes).ok_or(FileError::Missing),
        Operation::VariableNames => {
            Ok(host.variable_names().into_iter().map(|name| name + "\0").collect::<String>().into())
        }
        Operation::Stat => Ok(encode(Ok(host.stat(name)?)).to_vec()),
        Operation::StatEach => Ok(host.stat_each(name).into_iter().map(encode).collect::<Vec<_>>().into_flattened()),
        Operation::ReadLink => host.read_link(name).map(String::into_bytes),
        Operation::Read => host.read(name, offset, limit),
        Operation::List => {
            let mut bytes = Vec::new();
            for Entry { name, kind } in host.list(name)? {
                bytes.push(b'0' + kind as u8);
                bytes.extend_from_slice(name.as_bytes());
                bytes.push(0);
            }
            Ok(bytes)
        }
    }
}

#[inline]
fn encode(found: Result<Metadata, FileError>) -> [u8; STAT_BYTES] {
    let count = |time: Timestamp| time.seconds.saturating_mul(NANOSECONDS).saturating_add(time.nanoseconds.into());
    let fields = match found {
        Ok(Metadata { kind, size, mode, modified, changed }) => {
            [kind as i64, size.cast_signed(), mode.map_or(-1, i64::from), count(modified), changed.map_or(-1, count)]
        }
        Err(error) => [!(error as i64), 0, 0, 0, 0],
    };
    let mut bytes = [0; STAT_BYTES];
    bytes.copy_from_slice(fields.map(i64::to_le_bytes).as_flattened());
    bytes
}

fn decode(bytes: &[u8]) -> Result<Metadata, FileError> {
    let &[code, size, mode, modified, changed] = bytes.as_chunks().0 else { return Err(FileError::Unreadable) };
    let (code, changed) = (i64::from_le_bytes(code), i64::from_le_bytes(changed));
    let time = |count: i64| Timestamp {
        seconds: count.div_euclid(NANOSECONDS),
        nanoseconds: count.rem_euclid(NANOSECONDS) as u32,
    };
    Ok(Metadata {
        kind: kind(code.try_into().map_err(|_| error(!code as u32))?),
        size: u64::from_le_bytes(size),
        mode: i64::from_le_bytes(mode).try_into().ok(),
        modified: time(i64::from_le_bytes(modified)),
        changed: (changed != -1).then(|| time(changed)),
    })
}

/// A [`Host`] at the far end of a function that carries calls.
pub struct Remote<F>(pub F);

impl<F: Fn(Operation, &str, u64, usize) -> Result<Vec<u8>, FileError>> Remote<F> {
    fn text(&self, asked: Operation, name: &str) -> Result<String, FileError> {
        String::from_utf8(self.0(asked, name, 0, 0)?).map_err(|_| FileError::Unreadable)
    }
}

impl<F: Fn(Operation, &str, u64, usize) -> Result<Vec<u8>, FileError>> Host for Remote<F> {
    fn var(&self, name: &str) -> Option<String> {
        self.text(Operation::Variable, name).ok()
    }

    fn variable_names(&self) -> Vec<String> {
        self.text(Operation::VariableNames, "").unwrap_or_default().split_terminator('\0').map(String::from).collect()
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        decode(&self.0(Operation::Stat, path, 0, 0)?)
    }

    fn stat_each(&self, paths: &str) -> Vec<Result<Metadata, FileError>> {
        let answer = self.0(Operation::StatEach, paths, 0, 0).unwrap_or_default();
        answer.chunks(STAT_BYTES).map(decode).collect()
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        self.text(Operation::ReadLink, path)
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        self.0(Operation::Read, path, offset, limit)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        let entry = |record: &str| {
            let code = record.as_bytes().first()?.checked_sub(b'0')?;
            Some(Entry { name: record.get(1..)?.into(), kind: kind(code.into()) })
        };
        Ok(scan::pieces(&self.text(Operation::List, path)?, 0).filter_map(entry).collect())
    }
}

fn kind(code: usize) -> FileKind {
    KINDS.get(code).copied().unwrap_or(FileKind::Special)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::host::{MemoryHost, SystemHost};

    fn assert_unchanged(host: &dyn Host, paths: &[&str]) {
        let remote = Remote(|asked, name: &str, offset, limit| {
            serve(host, operation(asked as u32).unwrap(), name, offset, limit).map_err(|fault| error(fault as u32))
        });
        assert_eq!(remote.var("A"), host.var("A"));
        assert_eq!(remote.variable_names(), host.variable_names());
        let all = paths.join("\0") + "\0";
        let one_by_one: Vec<_> = paths.iter().map(|path| host.stat(path)).collect();
        assert_eq!(remote.stat_each(&all), one_by_one);
        // So many are shared out among threads.
        assert_eq!(remote.stat_each(&all.repeat(1501)), one_by_one.repeat(1501));
        for path in paths {
            assert_eq!(remote.stat(path), host.stat(path));
            assert_eq!(remote.read_link(path), host.read_link(path));
            assert_eq!(remote.read(path, 1, 3), host.read(path, 1, 3));
            assert_eq!(remote.list(path), host.list(path));
        }
    }

    #[test]
    fn answers_survive_the_wire() {
        let memory = MemoryHost::default().with_var("A", "é").with_file("/d/é", "content").with_symlink("/d/link", "é");
        assert_unchanged(&memory, &["/", "/d", "/d/é", "/d/link", "/missing"]);
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs");
        assert_unchanged(&SystemHost::default(), &[source, "/dev/null", "/missing"]);
    }
}
