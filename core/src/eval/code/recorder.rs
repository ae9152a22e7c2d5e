//! The effects that were found, and the files and variables whose content values may hold.

use std::collections::BTreeSet;

use super::value::{ENVIRONMENT, FIXED_ORIGINS, Origins};
use crate::parse::languages::CodeEffect;

#[derive(Default)]
pub struct Recorder {
    effects: Vec<CodeEffect>,
    /// The effects since the working directory last changed.
    done: BTreeSet<CodeEffect>,
    /// For each bit of [`Origins`], the effect that showing it is.
    origins: Vec<CodeEffect>,
}

impl Recorder {
    pub fn record(&mut self, effect: CodeEffect) {
        if matches!(effect, CodeEffect::ChangeDirectory(_)) {
            self.done.clear();
        }
        if self.done.insert(effect.clone()) {
            self.effects.push(effect);
        }
    }

    pub fn has_changed_directory(&self) -> bool {
        self.effects.iter().rev().take(64).any(|effect| matches!(effect, CodeEffect::ChangeDirectory(_)))
    }

    /// The origin of a value that, once it is shown, has this effect.
    pub fn origin(&mut self, effect: CodeEffect) -> Origins {
        let at = self.origins.iter().position(|known| *known == effect).unwrap_or(self.origins.len());
        if at + FIXED_ORIGINS >= Origins::BITS as usize {
            self.record(effect);
            return 0;
        }
        if at == self.origins.len() {
            self.origins.push(effect);
        }
        1 << (at + FIXED_ORIGINS)
    }

    /// A value with these origins reaches the output.
    pub fn show(&mut self, origins: Origins) {
        if origins & ENVIRONMENT != 0 {
            self.record(CodeEffect::ShowEnvironment);
        }
        for effect in self.effects_of(origins) {
            self.reveal(effect);
        }
    }

    /// It is handed to a host or a program. A variable is there to be sent, as a token is. A file's content is not.
    pub fn send(&mut self, origins: Origins) {
        for effect in self.effects_of(origins) {
            if matches!(effect, CodeEffect::Read(_)) {
                self.reveal(effect);
            }
        }
    }

    fn effects_of(&self, origins: Origins) -> Vec<CodeEffect> {
        let is_among_them = |(at, _): &(usize, _)| (origins >> (at + FIXED_ORIGINS)) & 1 != 0;
        self.origins.iter().enumerate().filter(is_among_them).map(|(_, effect)| effect.clone()).collect()
    }

    /// A file that was loaded is now read, where it was opened.
    fn reveal(&mut self, effect: CodeEffect) {
        let is_loaded = |earlier: &&mut CodeEffect| match (&**earlier, &effect) {
            (CodeEffect::Load(loaded), CodeEffect::Read(read)) => loaded == read,
            _ => false,
        };
        if !self.done.contains(&effect)
            && let Some(loaded) = self.effects.iter_mut().rev().take(256).find(is_loaded)
        {
            self.done.insert(effect.clone());
            *loaded = effect;
        } else {
            self.record(effect);
        }
    }

    pub fn finish(self) -> Vec<CodeEffect> {
        self.effects
    }
}
