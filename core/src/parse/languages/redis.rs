//! Redis commands, one to a line.

use super::{CodeEffect, Destruction, RedisLoss};
use crate::base::text::Hole;

knowledge!("languages/redis");

pub fn effects(source: &str) -> Vec<CodeEffect> {
    source.lines().filter_map(|line| command(&line.to_ascii_lowercase().replace(['"', '\''], " "))).collect()
}

fn command(line: &str) -> Option<CodeEffect> {
    // A leading number repeats the command.
    let mut words = line.split_whitespace().skip_while(|word| word.parse::<u32>().is_ok());
    let destroy = |loss| Some(CodeEffect::DestroyData(Destruction::Redis(loss)));
    match (words.next()?, words.next().unwrap_or_default()) {
        ("flushall", _) => destroy(RedisLoss::AllDatabases),
        ("flushdb", _) => destroy(RedisLoss::OneDatabase),
        ("del" | "unlink", keys) if keys.chars().eq([Hole::Star.char()]) => destroy(RedisLoss::OneDatabase),
        ("cluster", "reset" | "flushslots") => destroy(RedisLoss::ClusterNode),
        ("shutdown", "nosave") => destroy(RedisLoss::Unsaved),
        ("replicaof" | "slaveof", host) if host != "no" => destroy(RedisLoss::Replaced),
        ("eval", _) if line.contains("flushall") || line.contains("flushdb") => destroy(RedisLoss::ScriptedFlush),
        ("eval" | "evalsha" | "fcall", _) => Some(CodeEffect::unknown("a Redis script")),
        (name, _) if READS.contains(&name) => None,
        (group, subcommand) if GROUPS.contains(&group) && READING_SUBCOMMANDS.contains(&subcommand) => None,
        _ => Some(CodeEffect::ChangeData),
    }
}
