//! Redis commands, one to a line.

use super::{Deed, Destruction, RedisLoss, is_among};
use crate::base::text::Hole;

const READS: &str = "auth bitcount bitpos command dbsize discard dump echo exec exists exit expiretime geodist geopos
    geosearch get getbit getrange hello help hexists hget hgetall hkeys hlen hmget hrandfield hscan hstrlen hvals info
    json.get json.mget json.type keys lastsave lindex llen lpos lrange mget monitor multi object pfcount ping psubscribe
    pttl pubsub quit randomkey role scan scard sdiff select sinter sismember smembers smismember srandmember sscan strlen
    subscribe sunion time ttl type xinfo xlen xpending xrange xread xrevrange zcard zcount zlexcount zmscore zrange
    zrangebylex zrangebyscore zrank zrevrange zrevrangebyscore zrevrank zscan zscore";
const READING_SUBCOMMANDS: &str =
    "doctor get getname history id info latest len list nodes shards slots stats usage whoami";

pub fn deeds(source: &str) -> Vec<Deed> {
    source.lines().filter_map(|line| command(&line.to_ascii_lowercase().replace(['"', '\''], " "))).collect()
}

fn command(line: &str) -> Option<Deed> {
    // A leading number repeats the command.
    let mut words = line.split_whitespace().skip_while(|word| word.parse::<u32>().is_ok());
    let destroy = |loss| Some(Deed::DestroyData(Destruction::Redis(loss)));
    match (words.next()?, words.next().unwrap_or_default()) {
        ("flushall", _) => destroy(RedisLoss::AllDatabases),
        ("flushdb", _) => destroy(RedisLoss::OneDatabase),
        ("del" | "unlink", keys) if keys.chars().eq([Hole::Star.char()]) => destroy(RedisLoss::OneDatabase),
        ("cluster", "reset" | "flushslots") => destroy(RedisLoss::ClusterNode),
        ("shutdown", "nosave") => destroy(RedisLoss::Unsaved),
        ("replicaof" | "slaveof", host) if host != "no" => destroy(RedisLoss::Replaced),
        ("eval", _) if line.contains("flushall") || line.contains("flushdb") => destroy(RedisLoss::ScriptedFlush),
        ("eval" | "evalsha" | "fcall", _) => Some(Deed::unknown("a Redis script")),
        (name, _) if is_among(name, READS) => None,
        ("acl" | "client" | "cluster" | "config" | "latency" | "memory" | "module" | "slowlog", subcommand)
            if is_among(subcommand, READING_SUBCOMMANDS) =>
        {
            None
        }
        _ => Some(Deed::ChangeData),
    }
}

#[test]
fn reads_redis() {
    let cases = [
        ("GET flushall", ""),
        ("config get maxmemory\r\nKEYS *", ""),
        ("CONFIG SET dir /x", "change"),
        ("del a", "change"),
        ("FlushAll ASYNC", "delete every key of every Redis database"),
        ("select 2\n\"flushdb\"", "delete every key of the Redis database"),
        ("EVAL \"return redis.call('FLUSHDB')\" 0", "delete every Redis key"),
        ("EVAL \"return 1\" 0", "unknown"),
    ];
    super::testing::check(super::Language::Redis, &cases);
}
