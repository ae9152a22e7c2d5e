//! Rules out a regex without compiling it. Compiling one costs about as much as the rest of a verdict.
//!
//! This reads the everyday part of the syntax, all of it surely valid, and asks whether the literal runs that any
//! match needs occur in the text. A regex that goes beyond that part is left to the real parser.
//!
//! regex-syntax could do the same, but every hook call reads the policy anew. Its parser and literal extractor
//! would add about a seventh to that call. `tests/bench/policy.bench.js` measures what regex rules cost.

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
    read(regex, folded).map(|(possible, _)| possible)
}

/// A piece of an everyday regex that the folded text of every match holds. It may be empty.
pub fn needle(regex: &str) -> Option<&str> {
    let (_, Piece { length, after }) = read(regex, "")?;
    regex.get(regex.len() - after - length..regex.len() - after)
}

fn read(regex: &str, folded: &str) -> Option<(bool, Piece)> {
    let mut reader = RegexReader { rest: regex.as_bytes(), folded, run: String::new(), longest: Piece::default() };
    let possible = reader.alternatives(0)?;
    reader.rest.is_empty().then_some((possible, reader.longest))
}

/// Some bytes of the regex, and how many follow them.
#[derive(Default)]
struct Piece {
    length: usize,
    after: usize,
}

struct RegexReader<'a> {
    rest: &'a [u8],
    folded: &'a str,
    /// The literal characters just read.
    run: String,
    /// The longest run outside any group that stands in the regex just as in folded text.
    longest: Piece,
}

enum Atom {
    Literal(u8),
    /// Whether it could match.
    Other(bool),
}

impl RegexReader<'_> {
    fn alternatives(&mut self, depth: usize) -> Option<bool> {
        let mut possible = self.sequence(depth)?;
        while self.eat(b"|") {
            possible |= self.sequence(depth)?;
            if depth == 0 {
                self.longest = Piece::default();
            }
        }
        Some(possible)
    }

    fn sequence(&mut self, depth: usize) -> Option<bool> {
        let (mut possible, mut length) = (true, 0);
        while !matches!(self.rest.first(), None | Some(b'|' | b')')) {
            if self.rest.starts_with(b"(") {
                (possible, length) = (self.end_run(possible), 0);
                if self.eat(b"(?i)") || self.eat(b"(?s)") || self.eat(b"(?m)") {
                    continue;
                }
            }
            let is_plain = self.rest.first().is_some_and(|byte| !matches!(byte, b'\\' | b'A'..=b'Z'));
            let item = (self.atom(depth)?, self.repetition()?);
            length = if is_plain && depth == 0 && matches!(item, (Atom::Literal(_), None)) { length + 1 } else { 0 };
            if length > self.longest.length {
                self.longest = Piece { length, after: self.rest.len() };
            }
            match item {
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
        let Some(rest) = self.rest.strip_prefix(wanted) else { return false };
        self.rest = rest;
        true
    }
}

#[test]
fn the_needle_is_in_every_match() {
    let cases = [
        (r"(?i)\bpsql\b.*\btenant7", "tenant7"),
        ("abcd?", "abc"),
        ("ab(cdef)?", "ab"),
        ("long|x", ""),
        (r"aBc\.de", "de"),
    ];
    for (regex, expected) in cases {
        assert_eq!(needle(regex), Some(expected), "{regex}");
    }
}
