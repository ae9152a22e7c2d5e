//! The text of files that are about to be run.

use super::Process;
use super::state::control::Routine;
use super::state::disk::Made;
use super::state::holes::Origin;
use crate::base::text;
use crate::facts::effects::Target;
use crate::world::effort::Cost;
use crate::world::machine::Machine;

/// The longest file from which lines are picked out.
const MAX_SIFTED_BYTES: u64 = 256 << 20;
const BLOCK_BYTES: usize = 1 << 20;
const TOO_LONG: &str = "it is too long to follow";

enum Unread {
    /// No limit is the cause.
    Because(String),
    TooLong,
}

impl Process<'_> {
    /// The file whose content some text is, where that was only passed along so far.
    pub fn passed_file(&self, passed: &str) -> Option<String> {
        if let Origin::File(file) = self.holes.origin_of(passed.trim())? { Some(file) } else { None }
    }

    /// That file and its text, because it is about to be run.
    pub fn with_file_text(&mut self, passed: &str) -> Option<(String, String)> {
        let file = self.passed_file(passed)?;
        let text = self.source_text(&Target { path: file.clone(), ..Target::default() }).ok()?;
        Some((file, text))
    }

    /// The text of a script or task file, or why it cannot be had.
    pub fn source_text(&mut self, target: &Target) -> Result<String, String> {
        self.text_of(&target.path).map_err(|unread| self.explain(unread, &target.path))
    }

    /// The same for a file that does not run yet, so that it does no harm to miss it.
    pub fn text_if_readable(&mut self, target: &Target) -> Option<String> {
        self.text_of(&target.path).ok()
    }

    /// The lines of a file on the disk that `keeps` picks, where the whole may be far too long to follow.
    pub fn sifted_text(&mut self, file: &str, keeps: impl FnMut(&[u8]) -> bool) -> Result<String, String> {
        self.sift(file, keeps).map_err(|unread| self.explain(unread, file))
    }

    fn explain(&mut self, unread: Unread, file: &str) -> String {
        match unread {
            Unread::Because(why) => why,
            Unread::TooLong => {
                self.unfollowed(&format!("all of {file}"));
                TOO_LONG.into()
            }
        }
    }

    fn text_of(&mut self, file: &str) -> Result<String, Unread> {
        if let Some(Made::File(content)) = self.disk.get(file) {
            return Ok(self.budget.afford(content));
        }
        let room = self.admit_file(file)?;
        let bytes = self.read_block(file, 0, room + 1)?;
        let mut text = text::decode(&bytes).replace("\r\n", "\n");
        if bytes.len() > room {
            // A self-extracting installer is a script with an archive behind it.
            let payload = text.find('\0').ok_or(Unread::TooLong)?;
            text.truncate(text.get(..payload).and_then(|script| script.rfind('\n')).unwrap_or(0));
        }
        self.budget.take_in_file(file, text.len());
        Ok(text)
    }

    fn sift(&mut self, file: &str, mut keeps: impl FnMut(&[u8]) -> bool) -> Result<String, Unread> {
        let room = self.admit_file(file)?;
        let (mut kept, mut unfinished, mut offset) = (Vec::new(), Vec::new(), 0);
        loop {
            let block = self.read_block(file, offset, BLOCK_BYTES)?;
            offset += block.len() as u64;
            let mut lines = 0;
            for piece in block.split_inclusive(|&byte| byte == b'\n') {
                lines += 1;
                unfinished.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    if keeps(&unfinished) {
                        kept.extend_from_slice(&unfinished);
                    }
                    unfinished.clear();
                }
            }
            self.machine.effort.note(Cost::Following(lines / 4));
            if offset > MAX_SIFTED_BYTES || kept.len() > room || unfinished.len() > 32 * BLOCK_BYTES {
                return Err(Unread::TooLong);
            }
            if block.len() < BLOCK_BYTES {
                break;
            }
        }
        if keeps(&unfinished) {
            kept.extend(unfinished);
        }
        if kept.len() > room {
            return Err(Unread::TooLong);
        }
        self.budget.take_in_file(file, kept.len());
        Ok(text::decode(&kept).replace("\r\n", "\n"))
    }

    /// How much of a file on the disk may be followed.
    fn admit_file(&mut self, file: &str) -> Result<usize, Unread> {
        if !self.place.is_local() || !text::is_known(file) {
            return Err(Unread::Because("it cannot be seen from here".into()));
        }
        if !self.budget.admits(|| Routine::File(file.into())) {
            return Err(Unread::Because("it is read too often to follow".into()));
        }
        Ok(self.budget.room_for_file(file))
    }

    fn read_block(&self, file: &str, offset: u64, most: usize) -> Result<Vec<u8>, Unread> {
        let Machine { host, effort, .. } = self.machine;
        if !effort.has_room_for_code() {
            return Err(Unread::TooLong);
        }
        let bytes = host.read(file, offset, most).map_err(|error| Unread::Because(error.to_string()))?;
        effort.note(Cost::ReadCode(bytes.len()));
        Ok(bytes)
    }
}
