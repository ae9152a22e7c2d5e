use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;

use bashguard_core::api::{Agent, Hook, HookReply, MAX_PAYLOAD_BYTES, Oversized, Scope};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::agents::log;
use crate::engine::{self, Engine};
use crate::terminal::warn;
use crate::{Code, Result};

/// Answer an agent's hook payload on the standard input
#[derive(clap::Args)]
pub struct Arguments {
    /// The agent that is calling
    #[arg(value_parser = PossibleValuesParser::new(Agent::ALL.map(Agent::id)).try_map(named))]
    agent: Agent,
}

fn named(id: String) -> std::result::Result<Agent, &'static str> {
    Agent::from_id(&id).ok_or("no such agent")
}

pub fn run(arguments: Arguments) -> Result<Code> {
    answer(arguments.agent)
}

pub fn answer(agent: Agent) -> Result<Code> {
    answer_in(&Scope { online: true, ..engine::here() }, agent)
}

pub fn answer_in(scope: &Scope, agent: Agent) -> Result<Code> {
    let reply = reply(&Scope { save: true, ..scope.clone() }, agent)
        .unwrap_or_else(|error| HookReply { stdout: agent.failure(&error.to_string()), ..HookReply::default() });
    let mut stdout = io::stdout();
    stdout.write_all(reply.stdout.as_bytes()).and_then(|()| stdout.flush())?;
    if let Some(Err(error)) = reply.log.as_ref().map(log::append) {
        warn(format_args!("the decision log cannot be written: {error}"));
    }
    Ok(0)
}

fn reply(scope: &Scope, agent: Agent) -> Result<HookReply> {
    let mut payload = Vec::with_capacity(8 << 10);
    io::stdin().take(MAX_PAYLOAD_BYTES as u64 + 1).read_to_end(&mut payload)?;
    // The process ends next, which frees it all faster.
    let (mut engine, payload) = (ManuallyDrop::new(Engine::new()?), ManuallyDrop::new(payload));
    if payload.len() > MAX_PAYLOAD_BYTES {
        return engine.ask(scope, Oversized { agent });
    }
    engine.ask_with_body(scope, Hook { agent }, &payload)
}
