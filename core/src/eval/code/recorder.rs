//! The effects that were found, and the files and variables whose content values may hold.

use std::collections::BTreeSet;

use super::value::{ENVIRONMENT, FIXED_ORIGINS, Origins};
use crate::parse::languages::CodeEffect;

#[derive(Default)]
pub struct Recorder {
    effects: Vec<CodeEffect>,
    /// The effects since the working directory last changed.
    done: BTreeSet<CodeEffect>,
    /// For each bit of [`Origins`], the effect that showing it is. One without an effect only marks values.
    origins: Vec<Option<CodeEffect>>,
    may_have_removed: bool,
}

impl Recorder {
    pub fn record(&mut self, effect: CodeEffect) {
        if matches!(effect, CodeEffect::ChangeDirectory(_)) {
            self.done.clear();
        }
        self.may_have_removed |= matches!(
            effect,
            CodeEffect::Delete { .. } | CodeEffect::Move { .. } | CodeEffect::Shell(_) | CodeEffect::Spawn(_)
        );
        if self.done.insert(effect.clone()) {
            self.effects.push(effect);
        }
    }

    pub fn has_changed_directory(&self) -> bool {
        self.effects.iter().rev().take(64).any(|effect| matches!(effect, CodeEffect::ChangeDirectory(_)))
    }

    /// Whether a file that was there at the start may be gone.
    pub fn may_have_removed(&self) -> bool {
        self.may_have_removed
    }

    /// The origin of a value that, once it is shown, has this effect, or else a new mark. It is 0 once none is left.
    pub fn origin(&mut self, effect: Option<&CodeEffect>) -> Origins {
        let known = self.origins.iter().position(|known| effect.is_some() && known.as_ref() == effect);
        let at = known.unwrap_or(self.origins.len());
        if at + FIXED_ORIGINS >= Origins::BITS as usize {
            return 0;
        }
        if known.is_none() {
            self.origins.push(effect.cloned());
        }
        1 << (at + FIXED_ORIGINS)
    }

    pub fn effects_of_showing(&self, origins: Origins) -> Vec<CodeEffect> {
        let is_among_them = |(at, _): &(usize, _)| (origins >> (at + FIXED_ORIGINS)) & 1 != 0;
        let effects = self.origins.iter().enumerate().filter(is_among_them).filter_map(|(_, effect)| effect.clone());
        (origins & ENVIRONMENT != 0).then_some(CodeEffect::ShowEnvironment).into_iter().chain(effects).collect()
    }

    /// A file that was loaded is now read, where it was opened.
    pub fn reveal(&mut self, effect: CodeEffect) {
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
