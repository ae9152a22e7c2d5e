//! The decision log: one JSON object a line.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use bashguard_core::api::LogEntry;

/// One write in append mode, so that lines from concurrent hooks never mix.
pub fn append(entry: &LogEntry) -> io::Result<()> {
    let now = SystemTime::now();
    let time = humantime::format_rfc3339_millis(now);
    let line = format!("{{\"time\":\"{time}\",{}\n", entry.record.trim_start_matches('{'));
    let mut options = OpenOptions::new();
    options.append(true).create(true);
    // Opening a FIFO would wait for a reader.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let path = Path::new(&entry.file);
    let rotated = if entry.is_full { set_aside(entry, now) } else { Ok(()) };
    let file = options.open(path).or_else(|_| {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        options.open(path)
    });
    file?.write_all(line.as_bytes()).and(rotated)
}

fn set_aside(entry: &LogEntry, now: SystemTime) -> io::Result<()> {
    let milliseconds = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
    // Under one name, the second of two hooks could replace the full file with the first one's new line.
    let name = format!("{}.{milliseconds:013}-{}", entry.file, std::process::id());
    match fs::rename(&entry.file, name).and_then(|()| entry.expired.iter().try_for_each(fs::remove_file)) {
        // Another hook was quicker.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        done => done,
    }
}
