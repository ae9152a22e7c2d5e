//! The host of a database, cache or queue client.

use super::variables;
use super::words::GivenWords;
use crate::base::address::Address;
use crate::base::text::{self, Hole};
use crate::catalog::destinations::{FILE_SCHEMES, HOST_KEYS, Pointer};
use crate::catalog::table::Role;
use crate::eval::process::Process;
use crate::facts::destinations::{Destination, DestinationKind};

pub fn note(process: &mut Process<'_>, pointer: &Pointer, words: &GivenWords<'_>) {
    let operand = words.invocation.operands().next().filter(|_| pointer.takes_operand);
    let mut named: Vec<&str> = pointer.flags.iter().flat_map(|flag| words.values(flag)).collect();
    named.extend(operand.map(|operand| operand.value.as_str()));
    for value in &named {
        note_each(process, value, Destination::new);
    }
    if !named.is_empty() {
        return;
    }
    let databases = words.invocation.arguments.iter().filter(|argument| argument.role == Role::Database);
    let readings: Vec<String> = databases.flat_map(|database| process.readings(&database.value)).collect();
    if pointer.takes_urls {
        for operand in words.invocation.operands().filter(|operand| operand.role == Role::Text) {
            note_connection_string(process, &operand.value);
        }
        // `psql "$URL"`, and mongosh's `host/database`.
        let may_be_address =
            |word: &&String| word.starts_with(is_opaque) || (word.contains('/') && !word.contains('='));
        for word in readings.iter().filter(may_be_address) {
            note_each(process, word, Destination::new);
        }
    }
    if readings.iter().any(|word| in_connection_string(word).is_some_and(|it| !it.is_empty())) {
        return;
    }
    for name in pointer.variables {
        for value in variables::look_up(process, name, pointer.env_files).values {
            note_each(process, &value, Destination::new);
        }
    }
}

/// Notes the hosts in a word that may be a URL or a connection string, and is otherwise a database's name.
pub fn note_connection_string(process: &mut Process<'_>, word: &str) {
    for reading in process.readings(word) {
        for host in in_connection_string(&reading).unwrap_or_default() {
            process.point_at(Destination::new(DestinationKind::Host, host));
        }
    }
}

/// Notes the hosts in a word that is such a string, or else a list of `host:port`.
pub fn note_each(process: &mut Process<'_>, word: &str, destination: fn(DestinationKind, &str) -> Destination) {
    for reading in process.readings(word) {
        for host in in_connection_string(&reading).unwrap_or_else(|| in_list(&reading)) {
            process.point_at(destination(DestinationKind::Host, host));
        }
    }
}

fn is_opaque(character: char) -> bool {
    Hole::of(character).is_some_and(Hole::is_opaque)
}

/// `None` where the text is no connection string.
fn in_connection_string(text: &str) -> Option<Vec<&str>> {
    let Some(url) = Address::url(text) else {
        // Go's `user:password@tcp(host)/db`, Oracle's `user/password@host/service`, and `key=value` pairs.
        let after_login =
            text.rsplit_once('@').map(|(_, rest)| rest.trim_start_matches("tcp(").trim_start_matches('/'));
        let pairs = text.contains('=').then(|| in_pairs(text)).filter(|hosts| !hosts.is_empty());
        return pairs
            .or_else(|| Some(in_list(after_login?.split([')', '/']).next()?)))
            .or(text.contains('=').then(Vec::new));
    };
    let scheme = url.scheme.unwrap_or_default().trim_start_matches("jdbc:").split('+').next().unwrap_or_default();
    if FILE_SCHEMES.contains(&scheme) {
        return Some(Vec::new());
    }
    let listed = url.authority.rsplit('@').next().and_then(|hosts| hosts.split(';').next()).unwrap_or_default();
    let query = url.rest.split_once(['?', Hole::AnyChar.char()]).map_or("", |(_, query)| query);
    Some([in_list(listed), in_pairs(query)].concat())
}

fn in_pairs(text: &str) -> Vec<&str> {
    let separators: &[char] = if text.contains([';', '&']) { &[';', '&'] } else { &[' '] };
    let pairs = text.split(separators).filter_map(|pair| pair.split_once('='));
    let hosts = pairs.filter(|(key, _)| HOST_KEYS.contains(&key.trim().to_ascii_lowercase().as_str()));
    hosts.flat_map(|(_, value)| in_list(value.trim().trim_matches('\''))).collect()
}

/// `a:1,b:2`, SQL Server's `tcp:host\instance,port`, or MongoDB's `set/a,b`. A socket's path is no host.
fn in_list(text: &str) -> Vec<&str> {
    if text.starts_with(['/', '.']) || text.starts_with("file:") {
        return Vec::new();
    }
    let text = text.trim_start_matches("tcp:");
    let is_set = |(name, hosts): &(&str, &str)| !name.contains(['.', ':']) && hosts.contains(['.', ':', ',']);
    let text =
        text.split_once('/').filter(is_set).filter(|(name, _)| text::is_known(name)).map_or(text, |(_, hosts)| hosts);
    let hosts =
        text.split(',').filter_map(|item| item.trim().split('\\').next()).map(|item| match item.matches(':').count() {
            2.. if !item.contains(['[', '/']) => item,
            _ => Address::parse(item).host,
        });
    hosts.filter(|host| !host.bytes().all(|byte| byte.is_ascii_digit())).collect()
}
