//! The built-ins that set variables and options.

use std::rc::Rc;

use super::{has, options};
use crate::base::text::{self, Hole};
use crate::eval::expand::without_first;
use crate::eval::flow::Outcome;
use crate::eval::functions::function_slot;
use crate::eval::scope::{Value, scalar};
use crate::eval::simple::without_secrets;
use crate::eval::streams::{perhaps, unknown_from};
use crate::eval::variables::{ARGUMENTS, UNSEEN_SETTINGS, is_name};
use crate::eval::{Evaluator, MAX_ALTERNATIVES};
use crate::facts::effects::Secret;
use crate::parse::syntax::Span;

/// The options that change what a command does, by letter and by name.
const OPTIONS: [(char, &str); 5] =
    [('x', "xtrace"), ('e', "errexit"), ('u', "nounset"), ('f', "noglob"), ('a', "allexport")];

pub fn declare(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let name = argv.first().map_or("", String::as_str);
    let (flags, operands) = options(argv, "");
    if operands.is_empty() && name != "local" && !has(&flags, "fF") {
        shell.emit_unknown(&shell.secret(Secret::Environment));
    }
    for operand in operands {
        let (variable, value) =
            operand.split_once('=').map_or((operand.as_str(), None), |(variable, value)| (variable, Some(value)));
        let (variable, appends) = variable.strip_suffix('+').map_or((variable, false), |variable| (variable, true));
        if has(&flags, "f") {
            let slot = function_slot(variable);
            shell.bind(&slot, shell.lookup(&slot).unwrap_or_else(|| vec![Value::default()]), name == "export");
        } else if !is_name(variable) {
            shell.bind(UNSEEN_SETTINGS, vec![scalar("")], true);
        } else if has(&flags, "p") && name != "export" {
            shell.emit_unknown(&shell.variable(variable));
        } else {
            let is_local = !matches!(name, "export" | "readonly") && !has(&flags, "g") && shell.make_local(variable);
            let values = match value {
                // A reference, a number or another letter case: not what was written.
                Some(value) if has(&flags, "nilu") && name != "export" => vec![scalar(unknown_from(value))],
                Some(value) if appends => vec![scalar(shell.afford(&shell.variable(variable)) + value)],
                Some(value) => vec![scalar(value)],
                None if is_local => vec![Value::default()],
                None => shell.lookup(variable).unwrap_or_else(|| vec![scalar(shell.unset(variable))]),
            };
            shell.note_assignment(variable, &values);
            if name == "export" || has(&flags, "x") {
                shell.bind(variable, values, !has(&flags, "n"));
            } else {
                shell.assign(variable, values);
            }
        }
    }
    shell.check_injection();
    shell.succeeds()
}

pub fn unset(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "");
    for name in names {
        let function = function_slot(name);
        if has(&flags, "f") || shell.visible(&function).is_some() && shell.visible(name).is_none() {
            shell.scope.set(&function, None);
        } else if is_name(name) {
            shell.bind(name, vec![Value::default()], false);
        } else if let Some((array, _)) = name.split_once(['[', Hole::Set.char()]) {
            let values = shell.lookup(array).unwrap_or_else(|| vec![Value::default()]);
            let marked =
                |value: &Value| Rc::new(shell.afford_all(value).iter().map(|element| perhaps(element)).collect());
            let values = values.iter().map(marked).collect();
            shell.assign(array, values);
        }
    }
    shell.succeeds()
}

pub fn set(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let words = argv.get(1..).unwrap_or_default();
    if words.is_empty() {
        shell.emit_unknown(&shell.secret(Secret::Environment));
    }
    let (operands, has_dashes) = shell.set_options(words);
    if has_dashes || !operands.is_empty() {
        shell.assign(ARGUMENTS, vec![Rc::new(operands.to_vec())]);
    }
    shell.succeeds()
}

pub fn shopt(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "");
    if names.iter().any(|name| matches!(name.as_str(), "dotglob" | "globdots")) {
        shell.assign("dotglob", vec![if has(&flags, "u") { Value::default() } else { scalar("") }]);
    }
    shell.may_fail()
}

pub fn shift(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let count = argv.get(1).map_or(Some(1), |count| count.parse::<usize>().ok());
    let mut shifted = Vec::new();
    for arguments in shell.lookup(ARGUMENTS).unwrap_or_else(|| vec![Value::default()]) {
        shifted.push(match count {
            Some(count) if count > arguments.len() => arguments,
            Some(count) => Rc::new(without_first(&shell.afford_all(&arguments), count, false)),
            None => scalar(Hole::Unknown.char()),
        });
    }
    shell.assign(ARGUMENTS, shifted);
    shell.may_fail()
}

pub fn read(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "adinNptu");
    let value_of = |wanted: char| flags.iter().find(|(letter, _)| *letter == wanted).map(|(_, value)| *value);
    let input = match value_of('u') {
        Some(descriptor) => shell.read_content(&format!("/dev/fd/{descriptor}")),
        None => shell.input(),
    };
    let mut lines: Vec<String> =
        input.split_terminator(['\n', '\0']).take(MAX_ALTERNATIVES).map(String::from).collect();
    let splittings = shell.separators();
    if lines.len() >= MAX_ALTERNATIVES
        || splittings.len() > 1
        || has(&flags, "nN")
        || value_of('d').is_some_and(|delimiter| !delimiter.is_empty())
    {
        lines = vec![unknown_from(&input)];
    }
    let separators = splittings.concat();
    let is_separator = |character: char| separators.contains(character);
    let is_blank = |character: char| character.is_whitespace() && is_separator(character);
    // Which line this call gets, if any, depends on what was read before it.
    let doubted =
        |field: &str| if text::is_known(field) { format!("{field}{}", Hole::Perhaps.char()) } else { field.into() };
    if let Some(array) = value_of('a') {
        let fields =
            |line: &String| Rc::new(line.split(is_separator).filter(|field| !field.is_empty()).map(doubted).collect());
        shell.assign(array, lines.iter().map(fields).chain(lines.is_empty().then(Value::default)).collect());
        return shell.may_fail();
    }
    let reply = ["REPLY".to_owned()];
    let names = if names.is_empty() { &reply } else { names };
    let mut rests: Vec<&str> = lines.iter().map(|line| line.trim_matches(is_blank)).collect();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| is_name(name)) {
        let take = |rest: &mut &str| {
            if text::has_opaque(rest) && names.len() > 1 {
                // What stands before the `=` of a setting is only its name.
                if index == 0 && separators == "=" {
                    return scalar(unknown_from(&without_secrets(rest)));
                }
                return scalar(unknown_from(rest));
            }
            let (field, after) =
                rest.split_once(is_separator).filter(|_| index + 1 < names.len()).unwrap_or((rest, ""));
            *rest = after.trim_start_matches(is_blank);
            scalar(doubted(field))
        };
        let values: Vec<Value> = rests.iter_mut().map(take).collect();
        shell.assign(name, if values.is_empty() { vec![scalar("")] } else { values });
    }
    shell.may_fail()
}

pub fn map_lines(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "dnOsuCc");
    if has(&flags, "C") {
        shell.unknown("the callback of `mapfile`");
    }
    let lines = shell.input().lines().map(String::from).collect();
    shell.assign(names.first().map_or("MAPFILE", String::as_str), vec![Rc::new(lines)]);
    shell.may_fail()
}

pub fn get_options(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    let arguments = shell.lookup(ARGUMENTS).unwrap_or_default();
    let may_be_flag = |word: &String| word.starts_with('-') || !text::is_known(word);
    shell.assign("OPTIND", vec![scalar("1")]);
    if argv.len() <= 3 && !arguments.iter().any(|value| value.first().is_some_and(may_be_flag)) {
        return shell.status(Some(false));
    }
    for (name, hole) in
        [(argv.get(2).map_or("", String::as_str), Hole::Name), ("OPTIND", Hole::Name), ("OPTARG", Hole::Unknown)]
    {
        shell.assign(name, vec![scalar(hole.char())]);
    }
    shell.may_fail()
}

pub fn count(shell: &mut Evaluator<'_>, argv: &[String], _: &[Span]) -> Outcome {
    argv.iter().skip(1).for_each(|expression| shell.count_with(expression));
    shell.may_fail()
}

impl Evaluator<'_> {
    /// Takes the options off the words of `set` or of a shell. Also says whether a `--` ended them.
    pub(in crate::eval) fn set_options<'w>(&mut self, mut words: &'w [String]) -> (&'w [String], bool) {
        while let [word, after @ ..] = words
            && let Some(letters) = word.strip_prefix(['-', '+'])
        {
            words = after;
            if letters == "-" {
                return (words, true);
            }
            let letters = if letters.starts_with('-') { "" } else { letters };
            let mut long = "";
            if let (true, [name, after @ ..]) = (letters.contains(['o', 'O']), words) {
                (long, words) = (name, after);
            }
            for (letter, _) in OPTIONS.iter().filter(|(letter, name)| letters.contains(*letter) || long == *name) {
                self.assign(
                    &format!("-{letter}"),
                    vec![if word.starts_with('-') { scalar("") } else { Value::default() }],
                );
            }
        }
        (words, false)
    }

    /// Has a variable restored when the running function returns. Outside a function there is nothing to do.
    fn make_local(&mut self, name: &str) -> bool {
        let outer = self.scope.get(name).cloned();
        let Some(locals) = self.locals.last_mut() else { return false };
        let saved = if self.doubts > locals.doubts { &mut locals.doubtful } else { &mut locals.sure };
        saved.push((name.into(), outer));
        true
    }
}
