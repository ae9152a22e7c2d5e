//! Programs that put files somewhere on this machine: `cp`, `install`, `mv`, `ln`, `dd` and `tar`.

use crate::catalog::table::{Argument, Role};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::paths::Follow;
use crate::eval::roles::Call;
use crate::eval::streams::unknown_from;
use crate::facts::effects::{Deleting, Reading, Sink, Writing};
use crate::parse::syntax::Span;

/// Calls `each` with every source, the path that it lands at, and the span of the destination.
fn each_pair<'m>(
    shell: &mut Evaluator<'m>,
    call: &mut Call<'_>,
    each: impl Fn(&mut Evaluator<'m>, &str, &str, Span),
) -> Outcome {
    let mut sources = call.operands();
    let directory = call.invocation.values("-t").last().cloned();
    let into_directory = directory.is_some() || sources.len() != 2;
    let here = || Argument { role: Role::Text, value: ".".into(), word: 0, is_operand: true };
    let destination = directory.or_else(|| if sources.len() > 1 { sources.pop() } else { None }).unwrap_or_else(here);
    let replaces_link = call.invocation.name == "ln"
        && call.invocation.has("-n")
        && !shell.is_directory(&shell.target(&destination.value, Follow::No).path);
    let is_exact = replaces_link || call.invocation.has("--no-target-directory");
    for source in sources {
        shell.cause = call.span(source.word);
        let to = if is_exact {
            destination.value.clone()
        } else {
            shell.landing(&source.value, &destination.value, into_directory)
        };
        each(shell, &source.value, &to, call.span(destination.word));
    }
    shell.apply(call)
}

pub fn copy(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    if call.invocation.name == "install" && call.invocation.has("-d") {
        return shell.apply(call);
    }
    if call.invocation.has("--symbolic-link") {
        return link(shell, call);
    }
    let recursive = call.invocation.has("--recursive|--archive");
    let keeps = call.invocation.has("--no-clobber") || call.invocation.value("--update") == Some("none");
    each_pair(shell, call, |shell, from, to, span| shell.copy(from, to, recursive, keeps, span))
}

pub fn rename(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    each_pair(shell, call, Evaluator::rename)
}

pub fn link(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let (replaces, is_hard) = (call.invocation.has("-f"), !call.invocation.has("-s"));
    let from_here = is_hard || call.invocation.has("--relative");
    each_pair(shell, call, |shell, target, link, span| {
        // A hard link is the file itself under another name, with nothing to lead a later verdict back to it.
        let content = if is_hard { shell.read_content(target) } else { String::new() };
        shell.cause = span;
        shell.reveal(&content, &Sink::File(shell.absolute(link)));
        shell.link(&if from_here { shell.absolute(target) } else { target.into() }, link, replaces);
    })
}

pub fn dd(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let keeps = call.argv.iter().any(|word| word.contains("notrunc") || word.contains("append"));
    for argument in &mut call.invocation.arguments {
        let (role, file) = match argument.value.split_once('=') {
            Some(("if", file)) => (Role::Read, file),
            Some(("of", file)) => (if keeps { Role::Edit } else { Role::Write }, file),
            _ => continue,
        };
        (argument.role, argument.value) = (role, file.into());
    }
    shell.apply(call)
}

pub fn tar(shell: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    if let Some(dashed) = with_dashes(call.argv) {
        return call.respelled(shell.machine, &dashed).map(|mut call| tar(shell, &mut call)).unwrap_or_default();
    }
    let invocation = &call.invocation;
    let archive = invocation.value("-f").unwrap_or("-").to_owned();
    let at_archive = invocation.values("-f").last().map_or(call.whole, |archive| call.span(archive.word));
    let (packs, dirs) = (invocation.has("-c|-r|-u|-A|--delete"), shell.dirs.clone());
    let directories: Vec<usize> = invocation.values("-C").map(|directory| directory.word).collect();
    let mut content = if packs { String::new() } else { shell.read_content(&archive) };
    for argument in &invocation.arguments {
        shell.cause = call.span(argument.word);
        if directories.binary_search(&argument.word).is_ok() {
            shell.move_into(&argument.value);
        } else if argument.is_operand && packs {
            content += &shell.read_as(&argument.value, Reading::Tree);
            if invocation.has("--remove-files") {
                shell.delete(&argument.value, &Deleting::Tree);
            }
        }
    }
    if invocation.has("-x") && !invocation.has("-O|--to-command") {
        shell.cause = directories.last().map_or(call.whole, |&word| call.span(word));
        let here = shell.write(".", Writing::Inside);
        let members: Vec<_> = invocation.operands().map(|member| shell.target(&member.value, Follow::No)).collect();
        for unpacked in if members.is_empty() { here } else { members } {
            shell.note_git_output(&unpacked, &content);
        }
        if invocation.has("-P") {
            shell.unknown("where an archive with absolute paths is unpacked");
        }
    }
    (shell.dirs, shell.cause) = (dirs, at_archive);
    let content = unknown_from(&content);
    if packs {
        shell.write_content(&archive, if invocation.has("-c") { Writing::Replace } else { Writing::Edit }, &content);
    }
    let printed = invocation.has("-O").then_some(content);
    shell.apply_printing(call, printed)
}

/// `tar czf out in` as `tar -c -z -f out in`.
fn with_dashes(argv: &[String]) -> Option<Vec<String>> {
    let [program, letters, rest @ ..] = argv else { return None };
    if letters.is_empty() || letters.len() > 32 || !letters.chars().all(|letter| letter.is_ascii_alphabetic()) {
        return None;
    }
    let (mut dashed, mut rest) = (vec![program.clone()], rest.iter().cloned());
    for letter in letters.chars() {
        dashed.push(format!("-{letter}"));
        dashed.extend("bCfFgHIKLNTVX".contains(letter).then(|| rest.next()).flatten());
    }
    dashed.extend(rest);
    Some(dashed)
}
