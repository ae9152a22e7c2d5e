//! Hides secrets in text that is about to be logged, shown or sent.
//!
//! A secret is known by its own look, or by what stands before it. Variables and substitutions are left as they
//! are: they hold no secret themselves, and a reader must still see what would run.

use super::address::Address;

knowledge!("masking");

const MASK: &str = "***";
const MAX_USER_NAME: usize = 256;

/// The text with each secret replaced by `***`.
pub fn mask(text: &str) -> String {
    mask_start(text, usize::MAX)
}

/// The start of that: at least `bytes` of it, where there are so many.
pub fn mask_start(text: &str, bytes: usize) -> String {
    let mut masked = String::with_capacity(text.len().min(bytes));
    let (mut rest, mut password_flag) = (text, None);
    while let Some(first) = rest.chars().next().filter(|_| masked.len() < bytes) {
        let length = rest.find(|character| !is_word(character)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length.max(first.len_utf8()));
        if matches!(first, ';' | '|' | '&') {
            password_flag = None;
        } else if let Some((flag, _)) = PASSWORD_FLAGS.iter().find(|(_, programs)| programs.contains(&word)) {
            password_flag = Some(*flag);
        }
        let secret = if length > 0 { secret_at(rest, word, after, password_flag) } else { None };
        rest = match secret.filter(|(secret, _)| !secret.is_empty()) {
            Some((secret, after)) => {
                masked.push_str(rest.get(..rest.len() - after.len() - secret.len()).unwrap_or_default());
                masked.push_str(MASK);
                after
            }
            None => {
                masked.push_str(word);
                after
            }
        };
    }
    masked
}

/// The text without the model's key, which may look like any other word.
pub(crate) fn hide(text: &str, key: Option<&str>) -> String {
    // A placeholder such as `x` is no secret, and hiding it would garble the text.
    key.filter(|key| key.len() >= 6).map_or_else(|| text.into(), |key| text.replace(key, MASK))
}

/// The secret that `word` is or announces, and the text after that secret. `text` is `word` and `after` together.
fn secret_at<'t>(text: &'t str, word: &'t str, after: &'t str, flag: Option<&str>) -> Option<(&'t str, &'t str)> {
    if is_token(word) {
        return Some((word, after));
    }
    if word == "PRIVATE" {
        let body = after.strip_prefix(" KEY-----").or(after.strip_prefix(" KEY BLOCK-----"))?;
        let is_body = |character: char| character.is_ascii_alphanumeric() || "+/=\\ \r\n".contains(character);
        return Some(until(body, |character| !is_body(character))).filter(|(body, _)| body.trim().len() > 16);
    }
    if let Some(address) = after.strip_prefix("://") {
        let (authority, _) = until(address, |character| character.is_whitespace() || "/'\"".contains(character));
        let (user, password) = Address::parse(authority).login?.split_once(':')?;
        return address.get(user.len() + 1..)?.split_at_checked(password.len()).filter(|_| is_literal(password));
    }
    if matches!(word, "-u" | "--user" | "--proxy-user") {
        let pair = after.strip_prefix([' ', '='])?;
        pair.chars().take(MAX_USER_NAME).take_while(|&character| character != ' ').find(|&it| it == ':')?;
        let (pair, after) = value(pair)?;
        return Some((pair.split_once(':')?.1, after)).filter(|(password, _)| password.parse::<u32>().is_err());
    }
    if let Some(attached) = flag.and_then(|flag| text.strip_prefix(flag)) {
        return value(Some(attached.trim_start_matches(' ')).filter(|secret| !secret.starts_with('-'))?);
    }
    if word.eq_ignore_ascii_case("bearer") {
        return value(after.strip_prefix(' ')?);
    }
    if word.eq_ignore_ascii_case("identified") {
        return value(strip_word(after.trim_start(), "by ")?);
    }
    named_value(word, after)
}

/// The value in `NAME=value`, `name: value`, `"name": "value"`, `--name value` or `PASSWORD 'value'`.
fn named_value<'t>(name: &str, after: &'t str) -> Option<(&'t str, &'t str)> {
    if !is_secret_name(name) {
        return None;
    }
    let assigned = after.trim_start_matches(['\\', '"', '\'', ']']).trim_start_matches(' ').strip_prefix(['=', ':']);
    let start = match assigned {
        // In a shell, `TOKEN= cmd` sets nothing.
        Some(start) if after.starts_with('=') => start,
        Some(start) => start.trim_start_matches(' '),
        None => {
            let is_setting = name.contains(['_', '-']) && !name.contains('.') || name.eq_ignore_ascii_case("password");
            let start = after.strip_prefix(' ').filter(|start| is_setting && !start.starts_with('-'))?;
            // Prose has spaces too: `reset password for bob`.
            let is_value = name.starts_with('-') || name.starts_with("aws_") || start.starts_with(['\'', '"']);
            is_value.then_some(start)?
        }
    };
    if name.eq_ignore_ascii_case("cookie") && after.starts_with(':') {
        return Some(until(start, |character| "'\"\n$`".contains(character)));
    }
    value(["bearer ", "basic ", "token "].iter().find_map(|scheme| strip_word(start, scheme)).unwrap_or(start))
}

/// One quoted or bare value, up to any substitution in it.
fn value(text: &str) -> Option<(&str, &str)> {
    let unescaped = text.strip_prefix('\\').unwrap_or(text);
    let start = unescaped.strip_prefix(['\'', '"']).unwrap_or(text);
    let ends = |character: char| match unescaped.chars().next() {
        Some(quote @ ('\'' | '"')) => character == quote || character == '\n',
        _ => character.is_whitespace() || "'\";&|<>()".contains(character),
    };
    let is_code = |at: usize| start.get(at..).is_some_and(|rest| rest.starts_with('`') || rest.starts_with("$("));
    if !is_literal(start) {
        return None;
    }
    let end = start.char_indices().find(|&(at, character)| ends(character) || is_code(at));
    let secret = start.get(..end.map_or(start.len(), |(at, _)| at))?;
    start.split_at_checked(secret.trim_end_matches('\\').len())
}

fn is_literal(value: &str) -> bool {
    let names_variable = |rest: &str| !rest.starts_with(|character: char| character.is_ascii_digit());
    !value.strip_prefix('$').is_some_and(names_variable)
}

fn is_secret_name(name: &str) -> bool {
    let name = name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '_');
    let ends_with = |ending: &str| {
        name.get(name.len().saturating_sub(ending.len())..).is_some_and(|end| end.eq_ignore_ascii_case(ending))
    };
    let last_word = name.rsplit(['_', '-', '.']).next().unwrap_or(name);
    !matches!(name, "PWD" | "OLDPWD" | "pwd")
        && (NAME_ENDINGS.iter().copied().any(ends_with)
            || NAME_WORDS.iter().copied().any(|word| last_word.eq_ignore_ascii_case(word))
            || ["SECRET_", "PASSWORD_", "TOKEN_"].iter().any(|part| name.contains(part) && !ends_with("_FILE")))
}

fn is_token(word: &str) -> bool {
    is_issued(word) || word.len() >= 24 && looks_random(word)
}

/// Whether a word starts as some service's tokens do.
pub fn is_issued(word: &str) -> bool {
    word.len() >= 16 && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) && !word.starts_with("npm_config")
}

/// Random text mixes the two cases evenly and spells few words, unlike a hash, a constant or a camel-case name.
fn looks_random(word: &str) -> bool {
    let percent = |count: usize| count * 100 / word.len();
    let spelt = |is_letter: fn(&u8) -> bool| -> usize {
        word.as_bytes().split(|byte| !is_letter(byte)).map(<[u8]>::len).filter(|&run| run >= 3).sum()
    };
    let is_common = |is_letter: fn(&u8) -> bool| percent(word.bytes().filter(is_letter).count()) >= 20;
    let (small, capital) = (u8::is_ascii_lowercase, u8::is_ascii_uppercase);
    let most_spelt = if word.contains(|character: char| character.is_ascii_digit()) { 55 } else { 35 };
    is_common(small) && is_common(capital) && percent(spelt(small) + spelt(capital)) <= most_spelt
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.+".contains(character)
}

fn until(text: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(ends).unwrap_or(text.len()))
}

fn strip_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::mask;

    /// Each secret stands between « and ».
    const CASES: &[&str] = &[
        "API_KEY=«abc123» DB_PASS='«two words»' PGPASSWORD=\"«p;w»\" deploy",
        "export SECRET_KEY_BASE=«0a1b»; TOKEN_FILE=/run/token app",
        "$env:GITHUB_TOKEN = '«abc»'",
        "acme --token «abc» --password=«d/e+f==» --api-key '«g»' --verbose",
        "curl -H 'Authorization: Bearer «abc.def»' -H \"X-Api-Key: «123»\" https://example.com",
        "curl -H 'Authorization: Basic «dXNlcg==»' -H 'Cookie: «a=1; b=2»' x",
        "curl -u dev:«hunter2» 'https://example.com/?a=1&access_token=«abc»&b=2'",
        r#"curl -d '{"password": "«a b»", "user": "dev"}' -d "{\"token\":\"«abc»\"}""#,
        "psql postgres://dev:«p@ss»@db.example.com:5432/app",
        "mysql -uroot -p«hunter2» app; mkdir -p build",
        "sshpass -p «hunter2» true && redis-cli -a «abc» ping",
        "psql -c \"ALTER USER dev PASSWORD '«x»'\"; mysql -e \"CREATE USER a IDENTIFIED BY '«y»'\"",
        "aws configure set aws_secret_access_key «abc/def»",
        "acme «ghp_0000000000000000» «AKIA0000000000000000» «q7Zx2LpW9aKd4RtY8bNc3VmE»",
        "echo '-----BEGIN RSA PRIVATE KEY-----«\nAAAAAAAAAAAAAAAAAAAA/+==\n»-----END RSA PRIVATE KEY-----' | acme",
        "TOKEN=\"«é»$(rm -rf x)\" HASH_SECRET='«$2b$10$abc»'",
        // Near misses.
        "TOKEN=$OTHER PASSWORD=\"$(pass show db)\" KEY= acme --token \"$TOKEN\" --password --force",
        "git commit -m 'reset password for the token cache' && git show 3f786850e387550fdab836ed7e6dc881de23001b",
        "docker run -u 1000:1000 -p 80:80 img; ssh git@example.com; curl https://example.com:8443/a@b",
        "go test -run TestGetOrCreateEntireSessionID && git diff 3f786850e387550fdab836ed7e6dc881de23001b..HEAD",
        "bypass=1 PWD=/srv cat src/components/UserProfileSettingsDialog.test.tsx",
    ];

    #[test]
    fn secrets_are_masked_and_all_else_is_kept() {
        for case in CASES {
            let parts = case.split(['«', '»']).enumerate();
            let expected: String = parts.map(|(index, part)| if index % 2 == 1 { "***" } else { part }).collect();
            assert_eq!(mask(&case.replace(['«', '»'], "")), expected);
        }
    }
}
