//! The built-in commands of cmd that the table describes.

use super::programs::{names_path, unlike_switch};
use crate::base::text::Hole;
use crate::catalog::table::Role;
use crate::eval::process::{Copying, Existing, Follow, Process, split_last, under};
use crate::eval::programs::{ProgramCall, Runner, apply};
use crate::facts::effects::{Deleting, Reading};

/// Runs a built-in command that the table describes.
pub fn run_cmd_builtin(runner: &mut Runner<'_, '_>, name: &str, arguments: impl Iterator<Item = String>) {
    let argv: Vec<String> = [format!("cmd:{name}")].into_iter().chain(arguments.map(unlike_switch)).collect();
    let Some(mut invocation) = runner.process.machine.additions.programs.invocation(&argv) else { return };
    invocation.prefix = vec![name.into()];
    runner.process.recorder.name_builtin(name);
    for argument in invocation.arguments.iter_mut().filter(|argument| argument.is_operand || names_path(argument.role))
    {
        argument.value = runner.process.windows_glob(&argument.value);
    }
    let mut call = ProgramCall { argv: &argv, spans: &[], whole: runner.process.recorder.cause(), invocation };
    let paths: Vec<String> = call.invocation.operands().map(|operand| operand.value.clone()).collect();
    match (call.invocation.name, &paths[..]) {
        ("cmd:del", _) => paths.iter().for_each(|path| del(runner.process, path, call.invocation.has("/s"))),
        ("cmd:copy", [from]) => copy_joined(runner.process, from, "."),
        ("cmd:copy", [sources @ .., to]) => sources.iter().for_each(|from| copy_joined(runner.process, from, to)),
        ("cmd:move", [from]) => {
            runner.process.rename(from, &runner.process.landing_as(from, ".", true), runner.process.recorder.cause())
        }
        ("cmd:move", [sources @ .., to]) => {
            sources.iter().for_each(|from| {
                runner.process.rename(from, &runner.process.landing(from, to), runner.process.recorder.cause())
            });
        }
        ("cmd:ren", [from, name]) => {
            runner.process.rename(from, &under(split_last(from).0, name, false), runner.process.recorder.cause())
        }
        ("cmd:mklink", [link, target]) => runner.process.link(target, link, Existing::Keep),
        ("cmd:dir", _) if call.invocation.has("/b") => {
            let listed = call.first(Role::List).unwrap_or(".");
            runner.process.read(listed, Reading::Names);
            let is_deep = call.invocation.has("/s");
            let (directory, name) = runner.process.listed(listed);
            runner
                .process
                .emit(&(if is_deep { under(&runner.process.absolute(directory), &name, true) } else { name } + "\n"));
        }
        _ => drop(apply(runner, &mut call)),
    }
}

/// A directory stands for the files in it, and `/s` looks for the name at every depth.
fn del(process: &mut Process<'_>, path: &str, is_deep: bool) {
    let is_named_file =
        !is_deep && !process.is_directory(&process.target(path, Follow::Yes).path) && !path.ends_with('/');
    let (directory, name) = process.listed(path);
    match name.chars().eq([Hole::Star.char()]) {
        _ if is_named_file => process.delete(path, &Deleting::File),
        true if is_deep => process.delete(&under(directory, &name, false), &Deleting::Tree),
        _ => process.delete(&under(directory, &name, is_deep), &Deleting::File),
    }
}

/// `copy a+b c` joins its sources.
fn copy_joined(process: &mut Process<'_>, sources: &str, to: &str) {
    for from in sources.split('+').filter(|from| !from.is_empty()) {
        process.copy(from, &process.landing(from, to), Copying::FILE, process.recorder.cause());
    }
}
