//! Tries a `find` expression on one file, to see whether it may be printed or acted on.

use crate::base::path;
use crate::base::text::{self, pattern};

const MAX_GROUPS: usize = 32;

/// How a part of the expression may come out. Where it is not reached, it comes out neither way.
#[derive(Clone, Copy, Default)]
struct Chances {
    holds: bool,
    fails: bool,
}

const EITHER: Chances = Chances { holds: true, fails: true };

struct Trial<'t> {
    words: &'t [String],
    at: usize,
    path: &'t str,
    /// As `-type` spells it.
    kind: char,
    takes_value: fn(&str) -> bool,
    /// The index of each action that may be reached.
    reached: Vec<usize>,
    is_unsure: bool,
    is_pruned: bool,
}

pub struct Expression {
    pub words: Vec<String>,
    /// Whether a test that is not tried here is followed by a value.
    pub takes_value: fn(&str) -> bool,
}

impl Expression {
    /// Whether the action at this index may be reached for a file, or with `None`, whether it may be printed.
    pub fn may_reach(&self, action: Option<usize>, printed: &str, below: &str, is_link: bool) -> bool {
        let depth = below.matches('/').count();
        let mut directories = std::iter::successors(path::parent(printed), |at| path::parent(at)).take(depth);
        let least = self.words.iter().skip_while(|word| *word != "-mindepth").nth(1).and_then(|it| it.parse().ok());
        if depth + 1 < least.unwrap_or(0) || directories.any(|directory| self.trial(directory, 'd').0.is_pruned) {
            return false;
        }
        let (trial, chances) = self.trial(printed, if is_link { 'l' } else { 'f' });
        let prints = |word: &String| word.starts_with("-print");
        match action {
            Some(action) => trial.reached.contains(&action),
            None if self.words.iter().any(prints) => {
                trial.reached.iter().filter_map(|at| self.words.get(*at)).any(prints)
            }
            None => chances.holds,
        }
    }

    fn trial<'t>(&'t self, path: &'t str, kind: char) -> (Trial<'t>, Chances) {
        let Self { words, takes_value } = self;
        let (reached, takes_value) = (Vec::new(), *takes_value);
        let mut trial = Trial { words, at: 0, path, kind, takes_value, reached, is_unsure: false, is_pruned: false };
        let chances = trial.alternatives(true, 0);
        (trial, chances)
    }
}

impl<'t> Trial<'t> {
    fn peek(&self) -> Option<&'t str> {
        self.words.get(self.at).map(String::as_str)
    }

    fn next(&mut self) -> &'t str {
        let word = self.peek().unwrap_or_default();
        self.at += 1;
        word
    }

    fn alternatives(&mut self, is_reached: bool, groups: usize) -> Chances {
        let mut chances = self.conjunction(is_reached, groups);
        while matches!(self.peek(), Some("-o" | "-or" | ",")) {
            let goes_on = self.next() == "," && is_reached || chances.fails;
            let next = self.conjunction(goes_on, groups);
            chances = Chances { holds: chances.holds || next.holds, fails: next.fails };
        }
        chances
    }

    fn conjunction(&mut self, is_reached: bool, groups: usize) -> Chances {
        let mut chances = Chances { holds: is_reached, fails: false };
        while !matches!(self.peek(), None | Some("-o" | "-or" | "," | ")")) {
            let mut is_negated = false;
            while matches!(self.peek(), Some("!" | "-not")) {
                (is_negated, self.at) = (!is_negated, self.at + 1);
            }
            let Chances { holds, fails } = self.primary(chances.holds, groups);
            let (holds, fails) = if is_negated { (fails, holds) } else { (holds, fails) };
            chances = Chances { holds: chances.holds && holds, fails: chances.fails || chances.holds && fails };
        }
        chances
    }

    fn primary(&mut self, is_reached: bool, groups: usize) -> Chances {
        let surely = |holds: bool| Chances { holds, fails: !holds };
        let (index, word) = (self.at, self.next());
        let chances = match word {
            "(" if groups < MAX_GROUPS => {
                let inside = self.alternatives(is_reached, groups + 1);
                self.at += 1;
                return inside;
            }
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                let subject = if matches!(word, "-name" | "-iname") { path::name(self.path) } else { self.path };
                let fold = |text: &str| if word.starts_with("-i") { text.to_lowercase() } else { text.into() };
                let glob = self.next();
                let matches = pattern::matches(&pattern::from_glob(&fold(glob)), &fold(subject));
                // A name that cannot be seen is not taken for a secret's.
                surely(matches && !text::has_opaque(glob))
            }
            "-type" => surely(self.next().contains(self.kind)),
            "-false" | "-empty" => surely(false),
            "-prune" => {
                self.is_pruned |= is_reached && !self.is_unsure;
                surely(true)
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let mut last = "";
                while self.peek().is_some_and(|word| word != ";" && !(word == "+" && last == "{}")) {
                    last = self.next();
                }
                self.at += 1;
                self.reached.extend(is_reached.then_some(index));
                EITHER
            }
            "-print" | "-print0" => {
                self.reached.extend(is_reached.then_some(index));
                surely(true)
            }
            "-maxdepth" | "-mindepth" | "-regextype" => {
                self.at += 1;
                surely(true)
            }
            "-a" | "-and" | "-true" | "-depth" | "-follow" | "-xdev" | "-mount" | "-readable" => surely(true),
            _ => {
                self.at += usize::from((self.takes_value)(word));
                EITHER
            }
        };
        self.is_unsure |= is_reached && chances.holds && chances.fails;
        chances
    }
}
