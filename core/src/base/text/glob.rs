//! A policy's globs, against text that may be only partly known.

use crate::base::text::{self, Hole, pattern};

/// A glob whose `*` crosses `/`.
#[derive(Clone, Debug)]
pub struct TextGlob {
    steps: Vec<GlobStep>,
}

#[derive(Clone, Debug)]
enum GlobStep {
    Plain(char),
    /// `?` or a set, as a pattern.
    One(String),
    Run,
    /// The slash of `/**/`, which lets the two steps after it be skipped.
    SlashBeforeDepth,
}

/// What matching makes of the holes in a text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holes {
    /// Each stands for whatever makes the glob match.
    Filled,
    Kept,
}

impl TextGlob {
    pub fn new(glob: &str) -> Self {
        let any_depth = format!("/{0}{0}/", Hole::Star.char());
        let wanted = pattern::from_glob(glob);
        let (mut steps, mut rest) = (Vec::new(), wanted.as_str());
        while let Some(first) = rest.chars().next() {
            let set_end = || rest.char_indices().skip(2).find(|&(_, character)| character == ']').map(|(at, _)| at + 1);
            let length = if Hole::of(first) == Some(Hole::Set) { set_end() } else { None };
            let (read, after) = rest.split_at(length.unwrap_or(first.len_utf8()));
            match Hole::of(first) {
                None if rest.starts_with(&any_depth) => steps.push(GlobStep::SlashBeforeDepth),
                None => steps.push(GlobStep::Plain(first)),
                Some(Hole::Star) if matches!(steps.last(), Some(GlobStep::Run)) => {}
                Some(Hole::Star) => steps.push(GlobStep::Run),
                Some(_) => steps.push(GlobStep::One(read.into())),
            }
            rest = after;
        }
        Self { steps }
    }

    /// Whether it matches for some value of the text's holes.
    pub fn may_match(&self, text: &str) -> bool {
        self.positions(text, Holes::Filled).last() == Some(&true)
    }

    /// Whether it matches for every value of them.
    pub fn surely_matches(&self, text: &str) -> bool {
        !text::has_opaque(text) && self.matches(text)
    }

    /// Whether it matches the text as it stands, where only a `*` takes a hole.
    pub fn matches(&self, text: &str) -> bool {
        self.positions(text, Holes::Kept).last() == Some(&true)
    }

    /// Whether it may match some text that starts so.
    pub fn may_start_with(&self, text: &str) -> bool {
        self.positions(text, Holes::Filled).contains(&true)
    }

    /// For each count of steps, whether that many can stand for the text.
    fn positions(&self, text: &str, holes: Holes) -> Vec<bool> {
        let mut reached: Vec<bool> = (0..=self.steps.len()).map(|count| count == 0).collect();
        self.spread(&mut reached, |_| false);
        let mut characters = text.chars();
        while let Some(character) = characters.next() {
            let hole = Hole::of(character);
            if hole == Some(Hole::Set) {
                characters = characters.as_str().split_once(']').map_or("", |(_, after)| after).chars();
            }
            match hole {
                Some(Hole::Perhaps) => {}
                // It stands for no directory too, so the slash after it may be missing.
                Some(Hole::AnyDepth) if holes == Holes::Filled => {
                    characters = characters.as_str().strip_prefix('/').unwrap_or(characters.as_str()).chars();
                    self.spread(&mut reached, |_| true);
                }
                Some(hole) if holes == Holes::Filled => {
                    self.spread(&mut reached, |step| hole.is_opaque() || !step.takes_only_slash())
                }
                _ => self.advance(&mut reached, character),
            }
        }
        reached
    }

    fn advance(&self, reached: &mut [bool], character: char) {
        let (mut arrives, mut skips) = (false, [false; 3]);
        for (here, step) in reached.iter_mut().zip(self.steps.iter().map(Some).chain([None])) {
            let (stays, leaves) = match step.filter(|_| *here) {
                Some(GlobStep::Run) => (true, false),
                Some(step) => (false, step.takes(character)),
                None => (false, false),
            };
            *here = arrives || stays || skips[0];
            skips = [skips[1], skips[2], leaves && matches!(step, Some(GlobStep::SlashBeforeDepth))];
            arrives = leaves || (*here && matches!(step, Some(GlobStep::Run)));
        }
    }

    /// Moves on over empty runs, and over the steps that a hole could fill.
    fn spread(&self, reached: &mut [bool], fills: impl Fn(&GlobStep) -> bool) {
        let mut arrives = false;
        for (here, step) in reached.iter_mut().zip(self.steps.iter().map(Some).chain([None])) {
            *here |= arrives;
            arrives = *here && step.is_some_and(|step| matches!(step, GlobStep::Run) || fills(step));
        }
    }
}

impl GlobStep {
    fn takes(&self, character: char) -> bool {
        match self {
            Self::Plain(wanted) => *wanted == character,
            Self::One(set) => !text::is_hole(character) && pattern::matches(set, character.encode_utf8(&mut [0; 4])),
            Self::Run => true,
            Self::SlashBeforeDepth => character == '/',
        }
    }

    fn takes_only_slash(&self) -> bool {
        matches!(self, Self::Plain('/') | Self::SlashBeforeDepth)
    }
}

/// A glob that matches this text alone.
pub fn escape(plain: &str) -> String {
    plain.replace('\\', r"\\").replace('[', r"\[").replace('*', r"\*").replace('?', r"\?")
}
