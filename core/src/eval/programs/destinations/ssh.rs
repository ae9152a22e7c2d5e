//! The hosts that ssh and its kin reach beside the one that is written: behind an alias, on the way, and by a tunnel.

use super::words::GivenWords;
use super::{files, hosts};
use crate::base::address::Address;
use crate::base::text::{self, pattern};
use crate::catalog::destinations::Pointer;
use crate::catalog::table::Role;
use crate::eval::process::Process;
use crate::facts::destinations::{Destination, DestinationKind};

pub fn note(process: &mut Process<'_>, pointer: &Pointer, words: &GivenWords<'_>) {
    let mut written: Vec<String> = written_hosts(words).into_iter().flat_map(|host| process.readings(host)).collect();
    // rsync has other meanings for these letters.
    let flag = |flag| if words.invocation.name == "rsync" { Vec::new() } else { words.values(flag) };
    let options = flag("-o").into_iter().filter_map(|option| option.split_once(['=', ' ']));
    let options = options.filter(|(key, _)| is_host_key(key)).map(|(_, value)| value);
    let tunnels = flag("-L").into_iter().filter_map(|tunnel| tunnel.rsplit(':').nth(1));
    let others: Vec<&str> = flag("-J").into_iter().chain(flag("-W")).chain(options).chain(tunnels).collect();
    for other in &others {
        hosts::note_each(process, other, Destination::implied);
    }
    written.extend(others.iter().map(|other| other.to_string()));
    let settings = flag("-F").pop().map_or_else(|| format!("{}/{}", process.real_home(), pointer.file), String::from);
    for alias in written.iter().map(|word| Address::parse(word).host).filter(|host| text::is_known(host)) {
        for host in files::look_up(process, &settings, alias, |text| behind_alias(text, alias)) {
            process.point_at(Destination::implied(DestinationKind::Host, &host));
        }
    }
}

fn written_hosts<'a>(words: &'a GivenWords<'_>) -> Vec<&'a str> {
    let hosts = words.invocation.arguments.iter().filter_map(|argument| match argument.role {
        Role::Remote | Role::Connect => Some(argument.value.as_str()),
        _ if argument.is_operand && argument.role != Role::Shell => {
            Address::url(&argument.value).or(Address::scp(&argument.value)).map(|address| address.authority)
        }
        _ => None,
    });
    hosts.collect()
}

fn is_host_key(key: &str) -> bool {
    key.eq_ignore_ascii_case("hostname") || key.eq_ignore_ascii_case("proxyjump")
}

/// The `HostName` and `ProxyJump` that the settings give an alias. For each key, the first value counts.
fn behind_alias(settings: &str, alias: &str) -> Vec<String> {
    let matches = |glob: &str| pattern::matches(&pattern::from_glob(glob), alias);
    let (mut applies, mut seen, mut hosts) = (true, Vec::new(), Vec::new());
    for line in settings.lines() {
        let Some((key, value)) = line.trim().split_once(['=', ' ', '\t']) else { continue };
        let (key, value) = (key.to_ascii_lowercase(), value.trim_start_matches(['=', ' ', '\t']).trim_matches('"'));
        if key == "host" {
            let mut globs = value.split_whitespace();
            applies = globs.clone().any(matches) && !globs.any(|glob| glob.strip_prefix('!').is_some_and(matches));
        } else if key == "match" {
            applies = false;
        } else if applies && is_host_key(&key) && !seen.contains(&key) {
            let named = value.split(',').filter(|host| *host != "none");
            hosts.extend(named.map(|host| Address::parse(host).host.replace("%h", alias)));
            seen.push(key);
        }
    }
    hosts
}
