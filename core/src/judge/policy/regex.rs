//! A rule's regex, compiled only when a command could match it.

use std::cell::OnceCell;

use super::literals;
use crate::base::pattern::{Pattern, PatternOptions};

const MAX_CHARACTERS: usize = 512;
const MAX_COMPILED_BYTES: usize = 10 << 20;

pub struct Regex {
    pub written: String,
    /// What most commands are ruled out by, with no second reading of the regex.
    needle: String,
    /// Without Unicode classes it compiles many times faster, and means the same on ASCII text.
    ascii: OnceCell<Option<Box<Pattern>>>,
    unicode: OnceCell<Option<Box<Pattern>>>,
}

impl Regex {
    pub fn new(written: &str) -> Result<Self, String> {
        if written.len() > MAX_CHARACTERS && written.chars().count() > MAX_CHARACTERS {
            return Err(format!("the regex is longer than {MAX_CHARACTERS} characters; split it into several rules"));
        }
        let (needle, (ascii, unicode)) = (literals::needle(written), Default::default());
        let regex = Self { written: written.into(), needle: needle.unwrap_or_default().into(), ascii, unicode };
        if needle.is_none() && regex.ascii().is_none() {
            compile(written, Classes::Unicode).map_err(|error| explain(&error))?;
        }
        Ok(regex)
    }

    /// `folded` is from [`literals::fold`].
    pub fn could_match(&self, folded: &str) -> bool {
        folded.contains(&self.needle) && literals::could_match(&self.written, folded) != Some(false)
    }

    /// `None` where the regex turns out too large to compile.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        let unicode = || self.unicode.get_or_init(|| compile(&self.written, Classes::Unicode).ok()).as_deref();
        let compiled = text.is_ascii().then(|| self.ascii()).flatten().or_else(unicode)?;
        Some(compiled.is_match(text.as_bytes()))
    }

    fn ascii(&self) -> Option<&Pattern> {
        self.ascii
            .get_or_init(|| compile(&self.written, Classes::Ascii).ok().filter(|_| self.written.is_ascii()))
            .as_deref()
    }
}

/// What `\w`, `\b` and letter case go by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Classes {
    Ascii,
    Unicode,
}

fn compile(written: &str, classes: Classes) -> Result<Box<Pattern>, String> {
    let options = PatternOptions {
        is_unicode: classes == Classes::Unicode,
        ignores_case: false,
        max_compiled_bytes: MAX_COMPILED_BYTES,
    };
    Pattern::new(&from_python(written), options).map(Box::new)
}

/// Respells what Python's `re` reads differently, since policies written for it must keep their meaning.
fn from_python(written: &str) -> String {
    let mut regex = String::with_capacity(written.len());
    let (mut rest, mut in_set) = (written, false);
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest.find(end).map(|at| at + end.len());
        let is_count = |inside: &str| inside.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
        let count = through("}").filter(|&end| end > 2 && rest.get(1..end - 1).is_some_and(is_count));
        let (length, respelt) = match (rest.as_bytes(), in_set) {
            ([b'\\', b'Z', ..], false) => (2, Some(r"\z")),
            ([b'\\', b'<', ..], _) => (2, Some("<")),
            ([b'\\', b'>', ..], _) => (2, Some(">")),
            ([b'\\', b'x' | b'p' | b'P', b'{', ..], _) => (through("}").unwrap_or(3), None),
            ([b'\\', ..], _) => (rest.chars().take(2).map(char::len_utf8).sum(), None),
            ([b'(', b'?', b'#', ..], false) => (through(")").unwrap_or(rest.len()), Some("")),
            ([b'(', b'?', b'a', b')', ..], false) => (4, Some("(?-u)")),
            ([b'{', b',', ..], false) if count.is_some() => (1, Some("{0")),
            ([b'{', ..], false) if count.is_none() => (1, Some(r"\{")),
            ([b'[', b'^', b']', ..], false) => (3, None),
            ([b'[', b']', ..], false) => (2, None),
            ([b'[', b':', ..], true) if rest.contains(":]") => (through(":]").unwrap_or(2), None),
            ([b'[', ..], true) => (1, Some(r"\[")),
            ([b'&', ..], true) => (1, Some(r"\&")),
            ([b'~', ..], true) => (1, Some(r"\~")),
            _ => (first.len_utf8(), None),
        };
        let (read, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        regex.push_str(respelt.unwrap_or(read));
        in_set = if in_set { first != ']' } else { first == '[' };
        rest = after;
    }
    regex
}

fn explain(error: &str) -> String {
    let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
    if cause.contains("look-around") {
        "look-around is not supported in a regex; for `a(?!b)`, put an allow rule for `ab` before the rule for `a`, \
         and for `a(?=b)`, write `ab`"
            .into()
    } else if cause.contains("backreferences") {
        "backreferences are not supported in a regex; spell out the alternatives, as in `aa|bb`".into()
    } else {
        format!("invalid regex: {cause}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(regex: &str, text: &str) -> bool {
        let regex = Regex::new(regex).unwrap();
        regex.could_match(&literals::fold(text)) && regex.is_match(text).unwrap()
    }

    #[test]
    fn regexes_mean_what_they_do_in_python() {
        for (regex, hit, miss) in [
            (r"(?i)\bpsql\b.*\bprod", "PSQL -h Prod", "psql -h nonprod"),
            (r"\>\s*/etc", "echo > /etc/x", "cat /etc/x"),
            (r"-exec rm {} ", "find -exec rm {} +", "find -exec rm x +"),
            (r"\${HOME}", "rm ${HOME}", "rm $HOME"),
            (r"^a{,2}b\Z", "aab", "aaab"),
            (r"[[&&]x", "&x", "ax"),
            (r"(?#why)(?P<verb>drop)[[:space:]]", "drop x", "dropx"),
            (r"(?i)café\b", "CAFÉ x", "cafés"),
            (r"^\w+$", "naïve", "a b"),
            (r"(?i)kill", "\u{212A}ill", "pill"),
        ] {
            assert!(matches(regex, hit) && !matches(regex, miss), "{regex}");
        }
    }

    #[test]
    fn a_regex_is_ruled_out_by_any_literal_that_it_needs() {
        let ruled_out = |regex, text| literals::could_match(regex, text) == Some(false);
        assert!(ruled_out(r"(?i)\bkubectl\s+(delete|drain)\b", "kubectl get pods"));
        assert!(ruled_out(r"^git push( -f)?.*[a-z0-9_-]{2,8}", "git pull"));
        assert!(!ruled_out(r"colou?r|x", "color"));
    }

    #[test]
    fn ruling_out_agrees_with_the_real_engine() {
        let pieces: Vec<_> = r"a b ab K - é . \. \b \w \s \< \q ( ( ) ) (?: (?i) (?= | | * + ? {2} {1,} {2,1} { } [ ] [ab] [^a-c] [b-a] ^ $ & \"
            .split(' ')
            .collect();
        let letters = ["a", "b", "ab", "k", "K", "\u{212A}", "-", ".", " ", "é", "<", "]", "}"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut ruled_out = 0;
        for _ in 0..6000 {
            let regex: String = (0..random.usize(1..7)).map(|_| *random.choice(&pieces).unwrap()).collect();
            if literals::could_match(&regex, "").is_none() {
                continue;
            }
            let compiled =
                compile(&regex, Classes::Unicode).unwrap_or_else(|error| panic!("{regex} passed as valid: {error}"));
            for _ in 0..20 {
                let text: String = (0..random.usize(0..6)).map(|_| random.choice(letters).unwrap()).collect();
                if !Regex::new(&regex).unwrap().could_match(&literals::fold(&text)) {
                    assert!(!compiled.is_match(text.as_bytes()), "{regex} was ruled out for {text}");
                    ruled_out += 1;
                }
            }
        }
        assert!(ruled_out > 1000);
    }
}
