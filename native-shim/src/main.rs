//! The `bashguard` binary: the command line and the agents' hook, over the embedded module.

// Rust's own start-up reads /proc/self/maps, which a hook call can do without. glibc still hands over the arguments.
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod agents;
mod atomic;
mod commands;
mod engine;
mod model;
mod package;
mod progress;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use bashguard_core::api::Agent;

/// An error is a message for the user, and ends the program with [`FAILED`].
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What the program exits with.
type Code = u8;

/// A usage or configuration error. With text on the standard error, it also blocks the call in every agent.
const FAILED: Code = 2;

#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
#[unsafe(no_mangle)]
extern "C" fn main() -> std::ffi::c_int {
    // SAFETY: no handler is installed. A write to a closed pipe now fails instead of killing the process.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    std::process::exit(run().into())
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    run().into()
}

fn run() -> Code {
    // Most agents take a crash for no objection.
    std::panic::set_hook(Box::new(|panic| {
        terminal::warn(panic);
        std::process::exit(FAILED.into());
    }));
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let outcome = match hook_call(&arguments) {
        Some(agent) => commands::hook::answer(agent),
        None => commands::run(),
    };
    outcome.unwrap_or_else(|error| {
        terminal::warn(error);
        FAILED
    })
}

/// Spots a hook call, so that it need not pay for the argument parser.
fn hook_call(arguments: &[OsString]) -> Option<Agent> {
    match arguments {
        // Claude Code before 2.1.139 drops a hook's arguments.
        [] if !io::stdin().is_terminal() => Some(Agent::Claude),
        [check, flag] if check == "check" && flag == "--claude-hook" => Some(Agent::Claude),
        [hook, agent] if hook == "hook" => Agent::from_id(agent.to_str()?),
        _ => None,
    }
}
