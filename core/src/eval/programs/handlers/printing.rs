//! `echo` and `printf`, whose output is often a script, a path or a secret.

use crate::base::text::{self, Hole};
use crate::eval::process::{Outcome, Process, scalar, unknown_from};
use crate::eval::programs::call::ProgramCall;
use crate::facts::cautions::Concern;
use crate::parse::syntax::Shell;

pub fn echo(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Outcome {
    let words = call.tail(1).0;
    let is_flag = |word: &&String| {
        word.strip_prefix('-').is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "neE".contains(c)))
    };
    let (flags, words) = words.split_at(words.iter().take_while(is_flag).count());
    let has = |letter: char| flags.iter().any(|flag| flag.contains(letter));
    let mut line = words.join(" ");
    if has('e') || (matches!(process.frame.dialect(), Shell::Sh | Shell::Zsh) && !has('E')) {
        line = unescape(&line);
    }
    line.extend((!has('n')).then_some('\n'));
    print(process, call, &line)
}

pub fn printf(process: &mut Process<'_>, call: &mut ProgramCall<'_>) -> Outcome {
    let (variable, words) = match call.tail(1).0 {
        [flag, name, words @ ..] if flag == "-v" => (Some(name), words),
        words => (None, words),
    };
    let [template, arguments @ ..] = words.strip_prefix(&["--".to_owned()]).unwrap_or(words) else {
        return process.may_fail();
    };
    weigh_format(process, template, arguments, variable.is_some());
    let is_affordable = template.len().saturating_mul(arguments.len()) / 32 < process.budget.left() + 64;
    let printed = if is_affordable { format(template, arguments) } else { unknown_from(&words.concat()) };
    process.budget.spend(printed.len() / 32);
    match variable {
        Some(name) => {
            process.weigh_name(name);
            process.assign(name, vec![scalar(printed)]);
            process.succeeds()
        }
        None => print(process, call, &printed),
    }
}

/// `-vNAME` and `%n` set a variable, and zsh takes the value for a number as arithmetic.
fn weigh_format(process: &mut Process<'_>, template: &str, arguments: &[String], is_after_flag: bool) {
    let conversions = || template.split('%').skip(1).filter_map(|rest| rest.chars().find(char::is_ascii_alphabetic));
    let is_hidden = text::has_opaque(template) && !arguments.is_empty();
    if is_hidden || (template.starts_with("-v") && !is_after_flag) || conversions().any(|letter| letter == 'n') {
        process.caution(Concern::Evaluation);
    } else if process.frame.dialect() == Shell::Zsh
        && (template.contains('*') || conversions().any(|it| !"sbq".contains(it)))
    {
        arguments.iter().for_each(|argument| process.weigh_arithmetic(argument));
    }
}

fn print(process: &mut Process<'_>, call: &ProgramCall<'_>, output: &str) -> Outcome {
    if let Some(word) = call.argv.iter().position(|word| Hole::Secret.is_in(word)) {
        process.recorder.blame(call.span(word));
    }
    process.emit(output);
    process.succeeds()
}

fn format(template: &str, mut arguments: &[String]) -> String {
    let mut output = String::new();
    loop {
        let (left, mut rest) = (arguments.len(), template);
        while let Some((plain, after)) = rest.split_once('%') {
            output.push_str(&unescape(plain));
            let mut characters = after.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.*".contains(c)).chars();
            let modifiers = after.get(..after.len() - characters.as_str().len()).unwrap_or_default();
            let conversion = characters.next();
            rest = characters.as_str();
            if conversion == Some('%') {
                output.push('%');
                continue;
            }
            let (taken, others) = arguments.split_at((1 + modifiers.matches('*').count()).min(arguments.len()));
            let argument = taken.last().map_or("", String::as_str);
            arguments = others;
            match conversion {
                Some('s') if modifiers.is_empty() => output.push_str(argument),
                Some('b') => output.push_str(&unescape(argument)),
                Some('q') => output.push_str(&text::quote(argument)),
                Some('s' | 'c') => output.push_str(&unknown_from(argument)),
                _ => output.push(Hole::Name.char()),
            }
        }
        output.push_str(&unescape(rest));
        if arguments.is_empty() || arguments.len() == left {
            return output;
        }
    }
}

fn unescape(escaped: &str) -> String {
    let mut plain = String::with_capacity(escaped.len());
    let mut characters = escaped.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        if character != '\\' {
            plain.push(character);
            continue;
        }
        let (radix, digits, most) = match rest.strip_prefix('x') {
            Some(digits) => (16, digits, 2),
            None => (8, rest, if rest.starts_with('0') { 4 } else { 3 }),
        };
        let (code, after) =
            digits.split_at(digits.bytes().take(most).take_while(|&digit| char::from(digit).is_digit(radix)).count());
        if let Ok(byte) = u8::from_str_radix(code, radix) {
            plain.push(char::from(byte));
            characters = after.chars();
            continue;
        }
        match characters.next() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some('e' | 'E') => plain.push('\x1b'),
            Some('\\') | None => plain.push('\\'),
            Some('a' | 'b' | 'c' | 'f' | 'v' | 'u' | 'U') => plain.push(Hole::Unknown.char()),
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}
