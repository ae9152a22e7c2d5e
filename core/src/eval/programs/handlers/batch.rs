//! `xargs` and `parallel`, which make commands from their input.

use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::table::Role;
use crate::eval::process::{MAX_ALTERNATIVES, Outcome, Process, Scopes, unknown_from};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply_printing;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::Action;
use crate::parse::syntax::Shell;

pub fn xargs(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let invocation = &call.invocation;
    let input = items_text(runner.process, call);
    let placeholder =
        invocation.value("-I|-i|-J").or_else(|| invocation.has("-i").then_some("{}")).filter(|it| !it.is_empty());
    let items = match placeholder {
        _ if invocation.has("-0|-d") => Items::Lines,
        Some(_) => Items::QuotedLines,
        None => Items::QuotedWords,
    };
    let mut items = split(&input, items);
    if let Some(delimiter) = invocation.value("-d").filter(|delimiter| delimiter.len() == 1) {
        items = items.iter().flat_map(|item| item.split(delimiter)).map(String::from).collect();
    }
    let command = call.with_role(Role::Command).next().map(|command| command.word);
    let words = command.map_or_else(|| vec!["echo".to_owned()], |word| call.tail(word).0.to_vec());
    let size = invocation
        .value("-n|-L")
        .map_or(Some(usize::MAX), |size| size.parse().ok())
        .filter(|&size| size > 0)
        .unwrap_or(1);
    let commands: Vec<Vec<String>> = match placeholder {
        _ if items.is_empty() => vec![words],
        Some(placeholder) => affordable(runner.process, items, &words)
            .iter()
            .map(|item| words.iter().map(|word| word.replace(placeholder, item)).collect())
            .collect(),
        None if size >= items.len() => vec![[words, items].concat()],
        None => affordable(runner.process, items, &words).chunks(size).map(|items| [&words, items].concat()).collect(),
    };
    if invocation.unlisted.is_some() {
        runner.process.record(Action::Change);
    }
    for argv in commands {
        runner.with_input(None, |runner| runner.spawn(&argv));
    }
    runner.process.may_fail()
}

pub fn parallel(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let first = call.with_role(Role::Command).next().map_or(call.argv.len(), |command| command.word);
    let is_marker = |word: &String| word.starts_with(":::");
    let words = call.tail(first).0;
    let (template, sources) = words.split_at(words.iter().position(is_marker).unwrap_or(words.len()));
    let mut items =
        if sources.is_empty() { split(&items_text(runner.process, call), Items::Lines) } else { Vec::new() };
    let mut from_files = false;
    for word in sources {
        match is_marker(word) {
            true => from_files = word.starts_with("::::"),
            false if from_files => items.push(unknown_from(&runner.process.read_content(word))),
            false => items.push(word.clone()),
        }
    }
    if call.invocation.unlisted.is_some() || sources.iter().filter(|word| is_marker(word)).count() > 1 {
        runner.process.unknown("how `parallel` puts its commands together");
    }
    let quoted = |word: &String| if call.invocation.has("-q") { text::quote(word).into_owned() } else { word.clone() };
    let template = template.iter().map(quoted).collect::<Vec<_>>().join(" ");
    for item in affordable(runner.process, items, words).into_iter().filter(|_| !call.invocation.has("--dry-run")) {
        let code = if template.is_empty() {
            item
        } else {
            fill(&template, call.invocation.value("-I").unwrap_or("{}"), &item)
        };
        runner.with_input(None, |runner| runner.run_in_new_shell(&code, Shell::Bash, &[]));
    }
    call.invocation.arguments.retain(|argument| argument.role != Role::Command);
    apply_printing(runner, call, Some(String::new()))
}

/// The marks that GNU parallel and fd replace, each with what it makes of an item.
pub fn placeholders<'p>(whole: &'p str, item: &str) -> [(&'p str, String); 6] {
    let stem = |file: &str| {
        file.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(file, |(stem, _)| stem).to_owned()
    };
    let directory = item.rsplit_once('/').map_or(".", |(directory, _)| directory);
    let name = path::name(item);
    [
        (whole, item.into()),
        ("{1}", item.into()),
        ("{.}", stem(item)),
        ("{/}", name.into()),
        ("{//}", directory.into()),
        ("{/.}", stem(name)),
    ]
}

fn fill(template: &str, whole: &str, item: &str) -> String {
    let marks = placeholders(whole, item);
    if !marks.iter().any(|(mark, _)| template.contains(mark)) {
        return format!("{template} {}", text::quote(item));
    }
    marks.iter().fold(template.to_owned(), |filled, (mark, value)| filled.replace(mark, &text::quote(value)))
}

fn items_text(process: &mut Process<'_>, call: &ProgramCall<'_>) -> String {
    let input = process.read_content(call.invocation.value("-a").unwrap_or("-"));
    process.with_file_text(&input).map_or(input, |(_, text)| text)
}

/// How input falls into items.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Items {
    Lines,
    QuotedLines,
    QuotedWords,
}

fn split(input: &str, items: Items) -> Vec<String> {
    let (by_line, has_quotes) = (items != Items::QuotedWords, items != Items::Lines);
    let pieces = input.split(|c: char| c == '\n' || c == '\0' || (!by_line && c.is_whitespace()));
    let is_doubtful = Hole::Perhaps.is_in(input) || (has_quotes && input.contains(['"', '\'', '\\']));
    let item = |piece: &str| {
        let piece = if has_quotes { piece.trim_start().replace(['"', '\''], "") } else { piece.into() };
        if is_doubtful && text::is_known(&piece) { format!("{piece}{}", Hole::Perhaps.char()) } else { piece }
    };
    pieces.filter(|piece| !piece.trim().is_empty()).map(item).collect()
}

/// The items, or one unknown in their place where a command for each would cost too much.
fn affordable(process: &mut Process<'_>, items: Vec<String>, words: &[String]) -> Vec<String> {
    let size: usize = words.iter().map(|word| word.len() + 32).sum();
    let longest = items.iter().map(String::len).max().unwrap_or(0);
    let cost = items.len().saturating_mul(size.saturating_mul(1 + longest / 32)) / 32;
    if cost > process.budget.left() + MAX_ALTERNATIVES {
        return vec![process.holes.one_of(items)];
    }
    process.budget.spend(cost);
    items
}
