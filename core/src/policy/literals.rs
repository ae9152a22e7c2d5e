//! Rules out a regex without compiling it. Compiling one costs about as much as the rest of a verdict.
//!
//! This reads the everyday part of the syntax, all of it surely valid, and asks whether the literal runs that any
//! match needs occur in the text. A regex that goes beyond that part is left to the real parser.

const MAX_DEPTH: usize = 16;
const MAX_COUNT: u32 = 64;

/// The text as [`could_match`] wants it: small letters for all that `(?i)` takes for ASCII letters.
pub fn fold(text: &str) -> String {
    let mut folded = text.to_ascii_lowercase();
    if !folded.is_ascii() {
        folded = folded.replace('\u{17F}', "s").replace('\u{212A}', "k");
    }
    folded
}

/// `None` where the regex is not of the everyday kind.
pub fn could_match(regex: &str, folded: &str) -> Option<bool> {
    let mut reader = Reader { rest: regex.as_bytes(), folded, run: String::new() };
    let possible = reader.alternatives(0)?;
    reader.rest.is_empty().then_some(possible)
}

struct Reader<'a> {
    rest: &'a [u8],
    folded: &'a str,
    /// The literal characters just read.
    run: String,
}

enum Atom {
    Literal(u8),
    /// Whether it could match.
    Other(bool),
}

impl Reader<'_> {
    fn alternatives(&mut self, depth: usize) -> Option<bool> {
        let mut possible = self.sequence(depth)?;
        while self.eat(b"|") {
            possible |= self.sequence(depth)?;
        }
        Some(possible)
    }

    fn sequence(&mut self, depth: usize) -> Option<bool> {
        let mut possible = true;
        while !matches!(self.rest.first(), None | Some(b'|' | b')')) {
            if self.rest.starts_with(b"(") {
                possible = self.end_run(possible);
                if [b"(?i)", b"(?s)", b"(?m)"].iter().any(|flag| self.eat(flag)) {
                    continue;
                }
            }
            match (self.atom(depth)?, self.repetition()?) {
                (Atom::Literal(_), None) if !possible || self.folded.is_empty() => possible = false,
                (Atom::Literal(byte), None) => self.run.push(byte.to_ascii_lowercase().into()),
                (Atom::Other(false), None | Some(1..)) => possible = self.end_run(false),
                _ => possible = self.end_run(possible),
            }
        }
        Some(self.end_run(possible))
    }

    fn end_run(&mut self, possible: bool) -> bool {
        let possible = possible && (self.run.is_empty() || self.folded.contains(&self.run));
        self.run.clear();
        possible
    }

    fn atom(&mut self, depth: usize) -> Option<Atom> {
        Some(match self.next()? {
            b'(' if depth < MAX_DEPTH => {
                self.eat(b"?:");
                let possible = self.alternatives(depth + 1)?;
                self.eat(b")").then_some(Atom::Other(possible))?
            }
            b'[' => self.set()?,
            b'\\' => match self.next()? {
                b'b' | b'B' | b'A' => Atom::Other(true),
                escaped => Self::escape(escaped)?,
            },
            b'.' | b'^' | b'$' | 0x80.. => Atom::Other(true),
            b'(' | b'*' | b'+' | b'?' | b'{' => return None,
            plain => Atom::Literal(plain),
        })
    }

    fn escape(escaped: u8) -> Option<Atom> {
        match escaped {
            b'd' | b'D' | b's' | b'S' | b'w' | b'W' | b'n' | b'r' | b't' => Some(Atom::Other(true)),
            _ => (escaped.is_ascii_punctuation() || escaped == b' ').then_some(Atom::Literal(escaped)),
        }
    }

    fn set(&mut self) -> Option<Atom> {
        self.eat(b"^");
        loop {
            match *self.rest {
                [low, b'-', high, ..] if low.is_ascii_alphanumeric() && high.is_ascii_alphanumeric() && low <= high => {
                    self.rest = self.rest.get(3..)?;
                }
                [b'\\', escaped, ..] if Self::escape(escaped).is_some() => self.rest = self.rest.get(2..)?,
                [b'-', b']', ..] => self.rest = self.rest.get(1..)?,
                [plain, ..] if plain.is_ascii() && !br"-[]\".contains(&plain) => self.rest = self.rest.get(1..)?,
                _ => return None,
            }
            if self.eat(b"]") {
                return Some(Atom::Other(true));
            }
        }
    }

    /// The least number of times that the last atom must match, where it is repeated.
    fn repetition(&mut self) -> Option<Option<u32>> {
        if !matches!(self.rest.first(), Some(b'*' | b'?' | b'+' | b'{')) {
            return Some(None);
        }
        let least = match self.next()? {
            b'{' => {
                let least = self.count()?;
                if self.eat(b",") && !self.rest.starts_with(b"}") {
                    self.count().filter(|&most| most >= least)?;
                }
                self.eat(b"}").then_some(least)?
            }
            sign => u32::from(sign == b'+'),
        };
        self.eat(b"?");
        Some(Some(least))
    }

    fn count(&mut self) -> Option<u32> {
        let (digits, rest) = self.rest.split_at(self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        self.rest = rest;
        str::from_utf8(digits).ok()?.parse().ok().filter(|&count| count <= MAX_COUNT)
    }

    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn eat<const N: usize>(&mut self, wanted: &[u8; N]) -> bool {
        let after = self.rest.split_first_chunk().filter(|(start, _)| *start == wanted);
        after.map(|(_, rest)| self.rest = rest).is_some()
    }
}
