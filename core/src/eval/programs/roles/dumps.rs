//! Dumps of databases, which are far longer than any script, and nearly all rows.

use crate::eval::process::Process;

/// A shorter file is read whole.
const LONG_BYTES: u64 = 1 << 20;

/// The statements of a long file of SQL without most of its rows, if `content` is that of such a file.
pub fn statements(process: &mut Process<'_>, content: &str) -> Option<String> {
    let (machine, file) = (process.machine, process.passed_file(content)?);
    if process.disk.get(&file).is_some() || machine.host.stat(&file).ok()?.size <= LONG_BYTES {
        return None;
    }
    let mut rows = Rows::default();
    Some(process.sifted_text(&file, |line| !rows.skips(line.trim_ascii())).unwrap_or_else(|_| content.into()))
}

#[derive(Default)]
struct Rows {
    /// Between `COPY … FROM stdin;` and `\.`.
    is_copying: bool,
    has_inserted: bool,
}

impl Rows {
    /// Whether a line only adds rows. The first `INSERT` stays, to show that data is changed.
    fn skips(&mut self, line: &[u8]) -> bool {
        let is =
            |part: Option<&[u8]>, words: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(words.as_bytes()));
        let starts = |words: &str| is(line.get(..words.len()), words);
        let ends = |words: &str| is(line.len().checked_sub(words.len()).and_then(|at| line.get(at..)), words);
        if self.is_copying {
            self.is_copying = line != br"\.";
            return true;
        }
        self.is_copying = starts("copy ") && ends(" from stdin;");
        if starts("insert ") && (ends(");") || ends(") on conflict do nothing;")) {
            return std::mem::replace(&mut self.has_inserted, true);
        }
        starts("(") && ends("),")
    }
}
