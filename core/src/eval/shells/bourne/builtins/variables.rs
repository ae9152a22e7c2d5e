//! The built-ins that set variables and options.

use super::{has, options};
use crate::base::text::{self, Hole};
use crate::eval::process::{
    Export, MAX_ALTERNATIVES, Outcome, ShellOption, Slot, Value, is_name, perhaps, scalar, unknown_from,
    without_secrets,
};
use crate::eval::programs::set_options;
use crate::eval::shells::bourne::expand::without_first;
use crate::eval::shells::bourne::state::Bourne;
use crate::facts::cautions::Concern;
use crate::facts::effects::Secret;
use crate::parse::syntax::Span;

pub fn declare(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let name = argv.first().map_or("", String::as_str);
    let (flags, operands) = options(argv, "");
    if operands.is_empty() && name != "local" && !has(&flags, "fF") {
        shell.process.emit_unknown(&shell.process.holes.secret(Secret::Environment));
    }
    for operand in operands {
        let (variable, value) =
            operand.split_once('=').map_or((operand.as_str(), None), |(variable, value)| (variable, Some(value)));
        let (variable, appends) = variable.strip_suffix('+').map_or((variable, false), |variable| (variable, true));
        // References and numbers evaluate what they are given later, and an array's text is expanded again.
        let may_be_array = |value: &str| value.starts_with('(') || (has(&flags, "aA") && text::has_opaque(value));
        if (has(&flags, "niEFT") && name != "export") || value.is_some_and(may_be_array) {
            shell.process.caution(Concern::Evaluation);
        }
        shell.process.weigh_name(variable);
        if has(&flags, "f") {
            let slot = Slot::Function(variable.into());
            let export = if name == "export" { Export::Yes } else { Export::No };
            shell.process.bind(&slot, shell.process.lookup(&slot).unwrap_or_else(|| vec![Value::Empty]), export);
        } else if !is_name(variable) {
            shell.process.note_unseen_settings();
        } else if has(&flags, "p") && name != "export" {
            shell.process.emit_unknown(&shell.process.variable(variable));
        } else {
            let is_local = !matches!(name, "export" | "readonly") && !has(&flags, "g") && shell.make_local(variable);
            let values = match value {
                // A reference, a number or another letter case: not what was written.
                Some(value) if has(&flags, "nilu") && name != "export" => vec![scalar(unknown_from(value))],
                Some(value) if appends => {
                    vec![scalar(shell.process.budget.afford(&shell.process.variable(variable)) + value)]
                }
                Some(value) => vec![scalar(value)],
                None if is_local => vec![Value::Empty],
                None => shell.process.lookup(variable).unwrap_or_else(|| vec![scalar(shell.process.unset(variable))]),
            };
            shell.process.note_assignment(variable, &values);
            if name == "export" || has(&flags, "x") {
                shell.process.bind(variable, values, if has(&flags, "n") { Export::No } else { Export::Yes });
            } else {
                shell.process.assign(variable, values);
            }
        }
    }
    shell.process.check_injection();
    shell.process.succeeds()
}

pub fn unset(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "");
    for name in names {
        shell.process.weigh_name(name);
        let function = Slot::Function(name.clone());
        if has(&flags, "f") || (shell.process.visible(&function).is_some() && shell.process.visible(name).is_none()) {
            shell.process.scope.set(function, None);
        } else if is_name(name) {
            shell.process.bind(name, vec![Value::Empty], Export::No);
        } else if let Some((array, _)) = name.split_once(['[', Hole::Set.char()]) {
            let values = shell.process.lookup(array).unwrap_or_else(|| vec![Value::Empty]);
            let marked = |value: &Value| {
                Value::new(shell.process.budget.afford_all(value).iter().map(|element| perhaps(element)).collect())
            };
            let values = values.iter().map(marked).collect();
            shell.process.assign(array, values);
        }
    }
    shell.process.succeeds()
}

pub fn set(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let words = argv.get(1..).unwrap_or_default();
    if words.is_empty() {
        shell.process.emit_unknown(&shell.process.holes.secret(Secret::Environment));
    }
    // With `-k`, an assignment anywhere among a command's words sets a variable for it.
    let mut flags = words.iter().take_while(|word| *word != "--");
    if flags.any(|word| word == "keyword" || (word.starts_with('-') && word.contains(['k', 'A']))) {
        shell.process.caution(Concern::Steering(argv.join(" ")));
    }
    let (operands, has_dashes) = set_options(shell.process, words, shell.dialect);
    if has_dashes || !operands.is_empty() {
        shell.process.assign(Slot::Arguments, vec![Value::new(operands.to_vec())]);
    }
    shell.process.succeeds()
}

pub fn shopt(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "");
    if names.iter().any(|name| name == "dotglob") {
        shell.process.switch_option(ShellOption::DotGlob, !has(&flags, "u"));
    }
    shell.process.may_fail()
}

pub fn shift(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    argv.iter().skip(1).for_each(|count| shell.process.weigh_arithmetic(count));
    let count = argv.get(1).map_or(Some(1), |count| count.parse::<usize>().ok());
    let mut shifted = Vec::new();
    for arguments in shell.process.lookup(Slot::Arguments).unwrap_or_else(|| vec![Value::Empty]) {
        shifted.push(match count {
            Some(count) if count > arguments.len() => arguments,
            Some(count) => Value::new(without_first(&shell.process.budget.afford_all(&arguments), count, false)),
            None => scalar(Hole::Unknown.char()),
        });
    }
    shell.process.assign(Slot::Arguments, shifted);
    shell.process.may_fail()
}

pub fn read(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "adinNptu");
    names.iter().for_each(|name| shell.process.weigh_name(name));
    let value_of = |wanted: char| flags.iter().find(|(letter, _)| *letter == wanted).map(|(_, value)| *value);
    let input = match value_of('u') {
        Some(descriptor) => shell.process.read_content(&format!("/dev/fd/{descriptor}")),
        None => shell.process.input(),
    };
    let mut lines: Vec<String> =
        input.split_terminator(['\n', '\0']).take(MAX_ALTERNATIVES).map(String::from).collect();
    let splittings = shell.separators();
    if lines.len() >= MAX_ALTERNATIVES {
        let line = |line: &str| line.trim().to_owned();
        lines = vec![shell.process.holes.one_of(input.split_terminator(['\n', '\0']).map(line).collect())];
    } else if splittings.len() > 1 || has(&flags, "nN") || value_of('d').is_some_and(|delimiter| !delimiter.is_empty())
    {
        lines = vec![unknown_from(&input)];
    }
    let separators = splittings.concat();
    let is_separator = |character: char| separators.contains(character);
    let is_blank = |character: char| character.is_whitespace() && is_separator(character);
    // Which line this call gets, if any, depends on what was read before it.
    let doubted =
        |field: &str| if text::is_known(field) { format!("{field}{}", Hole::Perhaps.char()) } else { field.into() };
    if let Some(array) = value_of('a').or(names.first().map(String::as_str).filter(|_| has(&flags, "A"))) {
        let fields = |line: &String| {
            Value::new(line.split(is_separator).filter(|field| !field.is_empty()).map(doubted).collect())
        };
        shell.process.assign(array, lines.iter().map(fields).chain(lines.is_empty().then(Value::default)).collect());
        return shell.process.may_fail();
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
        shell.process.assign(name, if values.is_empty() { vec![scalar("")] } else { values });
    }
    shell.process.may_fail()
}

pub fn map_lines(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let (flags, names) = options(argv, "dnOsuCc");
    if has(&flags, "C") {
        shell.process.unknown("the callback of `mapfile`");
    }
    let lines = shell.process.input().lines().map(String::from).collect();
    shell.process.assign(names.first().map_or("MAPFILE", String::as_str), vec![Value::new(lines)]);
    shell.process.may_fail()
}

pub fn get_options(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    let arguments = shell.process.lookup(Slot::Arguments).unwrap_or_default();
    let may_be_flag = |word: &String| word.starts_with('-') || !text::is_known(word);
    argv.iter().skip(2).take(1).for_each(|name| shell.process.weigh_name(name));
    shell.process.assign("OPTIND", vec![scalar("1")]);
    if argv.len() <= 3 && !arguments.iter().any(|value| value.first().is_some_and(may_be_flag)) {
        return shell.process.status(Some(false));
    }
    for (name, hole) in
        [(argv.get(2).map_or("", String::as_str), Hole::Name), ("OPTIND", Hole::Name), ("OPTARG", Hole::Unknown)]
    {
        shell.process.assign(name, vec![scalar(hole.char())]);
    }
    shell.process.may_fail()
}

pub fn count(shell: &mut Bourne<'_, '_>, argv: &[String], _: &[Span]) -> Outcome {
    for expression in argv.iter().skip(1) {
        shell.process.weigh_arithmetic(expression);
        shell.count_with(expression);
    }
    shell.process.may_fail()
}

impl Bourne<'_, '_> {
    /// Has a variable restored when the running function returns. Outside a function there is nothing to do.
    fn make_local(&mut self, name: &str) -> bool {
        let outer = self.process.scope.get(&name.into()).cloned();
        let doubts = self.process.control.doubts();
        let Some(locals) = self.pending.locals.last_mut() else { return false };
        let saved = if doubts > locals.doubts { &mut locals.doubtful } else { &mut locals.sure };
        saved.push((name.into(), outer));
        true
    }
}
