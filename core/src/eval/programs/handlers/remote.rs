//! `ansible` and `lftp`, whose arguments say what to do on another host in a language of their own.

use crate::base::address::host_of;
use crate::base::text;
use crate::catalog::table::Role;
use crate::eval::process::{Process, Scopes};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::{Deleting, Place};

fn unquoted(word: &str) -> &str {
    word.trim_matches(['\'', '"'])
}

/// The `file` module deletes a whole tree when it is to be absent.
pub fn ansible(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let module = call.invocation.value("-m").and_then(|module| module.rsplit('.').next());
    let settings = call.invocation.value("-a").unwrap_or_default();
    let setting = |keys: &str| {
        let mut all = settings.split_whitespace().filter_map(|setting| setting.split_once('='));
        all.find(|(key, _)| text::is_among(key, keys)).map(|(_, value)| unquoted(value))
    };
    let deletes = module == Some("file") && setting("state") == Some("absent") && !call.invocation.has("--check");
    if let Some(target) = setting("path dest name").filter(|_| deletes) {
        delete_on(process, call.first(Role::Remote), target, &Deleting::Tree);
    }
}

/// Only the commands that delete in bulk are read. The table leaves the rest unknown.
pub fn lftp(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let script = call.invocation.value("-c|-e").map(String::from).or(process.streams.input().map(String::from));
    let mut host = call.first(Role::Connect);
    let mut directory = ".";
    for command in script.iter().flat_map(|script| script.split([';', '\n', '&'])) {
        let (options, words): (Vec<&str>, Vec<&str>) =
            command.split_whitespace().map(unquoted).partition(|word| word.starts_with('-'));
        let has = |letter: char, names: &str| {
            options.iter().any(|it| text::is_among(it, names) || (!it.starts_with("--") && it.contains(letter)))
        };
        let mut delete = |target: &str, deleting: &Deleting| {
            let target = if target.starts_with('/') { target.into() } else { format!("{directory}/{target}") };
            delete_on(process, host, &target, deleting);
        };
        let is_dry = options.iter().any(|option| text::is_among(option, "--dry-run --just-print"));
        match *words.as_slice() {
            ["open", .., site] => host = Some(site),
            ["cd", to] => directory = to,
            ["rm", ref targets @ ..] if has('r', "") => targets.iter().for_each(|it| delete(it, &Deleting::Tree)),
            ["mirror", .., target] if has('R', "--reverse") && has('e', "--delete --delete-first") && !is_dry => {
                delete(&format!("{target}/"), &Deleting::Mirror);
            }
            _ => {}
        }
    }
}

fn delete_on(process: &mut Process<'_>, host: Option<&str>, target: &str, deleting: &Deleting) {
    let host = host.unwrap_or_default();
    process.elsewhere(Place::Remote(host_of(host).unwrap_or_else(|| host.into())), Vec::new(), |process| {
        process.delete(target, deleting)
    });
}
