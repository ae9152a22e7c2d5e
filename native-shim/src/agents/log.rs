//! The decision log: one JSON object a line.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use bashguard_core::agents::LogEntry;

/// One write in append mode, so that lines from concurrent hooks never mix.
pub fn append(entry: &LogEntry) -> io::Result<()> {
    let time = humantime::format_rfc3339_millis(SystemTime::now());
    let line = format!("{{\"time\":\"{time}\",{}\n", entry.record.trim_start_matches('{'));
    let mut options = OpenOptions::new();
    options.append(true).create(true);
    // Opening a FIFO would wait for a reader.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let path = Path::new(&entry.file);
    let file = options.open(path).or_else(|_| {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        options.open(path)
    });
    file?.write_all(line.as_bytes())
}
