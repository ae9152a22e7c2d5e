//! Programs that put files somewhere on this machine: `cp`, `install`, `mv`, `ln`, `dd` and `tar`.

use crate::catalog::table::{Argument, Output, Role};
use crate::eval::process::{Copying, Existing, Follow, Outcome, Outlet, Process, unknown_from, without_secrets};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply_printing;
use crate::eval::programs::roles::packing::packed_secret;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{CopyForm, Deleting, Reading, Sink, Target, Writing};
use crate::parse::syntax::Span;

/// Calls `each` with every source, the path that it lands at, and the span of the destination.
fn each_pair(process: &mut Process<'_>, call: &mut ProgramCall<'_>, each: impl Fn(&mut Process<'_>, &str, &str, Span)) {
    let mut sources = call.operands();
    let directory = call.invocation.values("-t").last().cloned();
    let into_directory = directory.is_some() || sources.len() != 2;
    let here = || Argument { role: Role::Text, value: ".".into(), word: 0, is_operand: true };
    let destination = directory.or_else(|| if sources.len() > 1 { sources.pop() } else { None }).unwrap_or_else(here);
    let replaces_link = call.invocation.name == "ln"
        && call.invocation.has("-n")
        && !process.is_directory(&process.target(&destination.value, Follow::No).path);
    let is_exact = replaces_link || call.invocation.has("--no-target-directory");
    for source in sources {
        process.recorder.blame(call.span(source.word));
        let to = if is_exact {
            destination.value.clone()
        } else {
            process.landing_as(&source.value, &destination.value, into_directory)
        };
        each(process, &source.value, &to, call.span(destination.word));
    }
}

pub fn copy(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    if call.invocation.name == "install" && call.invocation.has("-d") {
        return;
    }
    if call.invocation.has("--symbolic-link") {
        return link(process, call);
    }
    let recursive = call.invocation.has("--recursive|--archive");
    let keeps = call.invocation.has("--no-clobber") || call.invocation.value("--update") == Some("none");
    let how = Copying { recursive, existing: Existing::replaced_if(!keeps) };
    each_pair(process, call, |process, from, to, span| process.copy(from, to, how, span));
}

pub fn rename(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    each_pair(process, call, |process, from, to, span| process.rename(from, to, span));
}

pub fn link(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let (replaces, is_hard) = (call.invocation.has("-f"), !call.invocation.has("-s"));
    let from_here = is_hard || call.invocation.has("--relative");
    each_pair(process, call, |process, target, link, span| {
        // A hard link is the file itself under another name, with nothing to lead a later verdict back to it.
        let content = if is_hard { process.read_content(target) } else { String::new() };
        process.recorder.blame(span);
        process.reveal(&content, &Sink::File(process.absolute(link)));
        process.link(
            &if from_here { process.absolute(target) } else { target.into() },
            link,
            Existing::replaced_if(replaces),
        );
    });
}

pub fn dd(call: &mut ProgramCall<'_>) {
    let keeps = call.argv.iter().any(|word| word.contains("notrunc") || word.contains("append"));
    if call.argv.iter().skip(1).all(|word| ["if=", "of=", "bs=", "status="].iter().any(|key| word.starts_with(key))) {
        call.invocation.output = Output::Same;
    }
    for argument in &mut call.invocation.arguments {
        let (role, file) = match argument.value.split_once('=') {
            Some(("if", file)) => (Role::Read, file),
            Some(("of", file)) => (if keeps { Role::Edit } else { Role::Write }, file),
            _ => continue,
        };
        (argument.role, argument.value) = (role, file.into());
    }
}

pub fn tar(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    if let Some(dashed) = with_dashes(call.argv) {
        return call
            .respelled(runner.process.machine, &dashed)
            .map(|mut call| tar(runner, &mut call))
            .unwrap_or_default();
    }
    let invocation = &call.invocation;
    let archive = invocation.value("-f").unwrap_or("-").to_owned();
    let at_archive = invocation.values("-f").last().map_or(call.whole, |archive| call.span(archive.word));
    let (packs, dirs) = (invocation.has("-c|-r|-u|-A|--delete"), runner.process.dirs.clone());
    let directories: Vec<usize> = invocation.values("-C").map(|directory| directory.word).collect();
    let copy = packed_copy(runner.process, call, &archive);
    let mut content = if packs { String::new() } else { runner.process.read_content(&archive) };
    for argument in &invocation.arguments {
        runner.process.recorder.blame(call.span(argument.word));
        if directories.binary_search(&argument.word).is_ok() {
            runner.process.move_into(&argument.value);
        } else if argument.is_operand && packs {
            content += &runner.process.read_as(&argument.value, Reading::Tree);
            if let Some((archive, form)) = &copy {
                runner.process.record_copies(&argument.value, archive, form);
            }
            content += &packed_secret(runner.process, call, &argument.value);
            if invocation.has("--remove-files") {
                runner.process.delete(&argument.value, &Deleting::Tree);
            }
        }
    }
    if invocation.has("-x") && !invocation.has("-O|--to-command") {
        runner.process.recorder.blame(directories.last().map_or(call.whole, |&word| call.span(word)));
        let here = runner.process.write(".", Writing::Inside);
        let members: Vec<_> =
            invocation.operands().map(|member| runner.process.target(&member.value, Follow::No)).collect();
        for unpacked in if members.is_empty() { here } else { members } {
            runner.process.note_git_output(&unpacked, &content);
        }
        if invocation.has("-P") {
            runner.process.unknown("where an archive with absolute paths is unpacked");
        }
    }
    runner.process.dirs = dirs;
    runner.process.recorder.blame(at_archive);
    let content = unknown_from(&content);
    if packs {
        runner.process.write_content(
            &archive,
            if invocation.has("-c") { Writing::Replace } else { Writing::Edit },
            &content,
        );
    }
    // Unless it is told to, it prints only names.
    let printed = if invocation.has("-O") { content } else { without_secrets(&content) + "\n" };
    apply_printing(runner, call, Some(printed))
}

/// The archive that holds a copy of tar's operands afterwards, unless it picks among them in a way that is not followed.
fn packed_copy(process: &Process<'_>, call: &ProgramCall<'_>, archive: &str) -> Option<(Target, CopyForm)> {
    let invocation = &call.invocation;
    let picks = invocation.has("-X|-N|-g") || call.argv.iter().any(|word| word == "--no-recursion");
    if !invocation.has("-c|-r|-u") || picks || invocation.unlisted.is_some() {
        return None;
    }
    let archive = match process.streams.output() {
        _ if archive != "-" => process.target(archive, Follow::Yes),
        Outlet::Files(files) => files.first()?.clone(),
        _ => return None,
    };
    let except = invocation.values("--exclude").map(|pattern| pattern.value.clone()).collect();
    Some((archive, CopyForm { is_packed: true, except }))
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
