//! Programs that move files over the network: `curl`, `wget`, `rsync` and `scp`.

use super::requests;
use crate::base::address::{Address, host_of};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::table::{Argument, DeclaredEffect, Output, Role};
use crate::eval::process::{Follow, Outcome, Process, Scopes, unknown_from};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::roles::apply;
use crate::eval::programs::roles::packing::packed_secret;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{Action, CopyForm, Deleting, Place, Reading, Writing};

const CURL_DATA: &str = "-d|--data-binary|--data-ascii|--data-urlencode|--json|-F|--data-raw|--form-string";

fn added(role: Role, value: &str, beside: &Argument) -> Argument {
    Argument { role, value: value.into(), word: beside.word, is_operand: false }
}

/// The file that a download is saved as by default.
fn saved_as(directory: Option<&str>, url: &str) -> String {
    let name = Address::parse(url).path().rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("index.html");
    let name = if text::has_opaque(name) { Hole::Name.char().into() } else { name.to_owned() };
    format!("{}/{name}", directory.unwrap_or("."))
}

/// Marks a request that may change something where it arrives.
fn set_method(process: &Process<'_>, call: &mut ProgramCall<'_>, flag: &str, body_flags: &str, sends: bool) {
    let method = call.invocation.value(flag).unwrap_or(if sends { "POST" } else { "GET" }).to_ascii_uppercase();
    if !matches!(method.as_str(), "GET" | "HEAD" | "OPTIONS") {
        call.invocation.effects.push(DeclaredEffect::Network);
        let parts: Vec<&str> = call.invocation.values(body_flags).map(|data| data.value.as_str()).collect();
        requests::add_destruction(process, call, &method, &parts.join("&"));
    }
}

pub fn curl(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let invocation = &call.invocation;
    let host = call.first(Role::Connect).and_then(host_of).unwrap_or_default();
    let mut extra = Vec::new();
    for data in invocation.values(CURL_DATA) {
        runner.process.recorder.blame(call.span(data.word));
        runner.process.send_out(&data.value, &host);
        let field = data.value.split_once('=').map_or(data.value.as_str(), |(_, value)| value);
        let file =
            data.value.strip_prefix('@').or_else(|| field.strip_prefix(['@', '<']).filter(|_| invocation.has("-F")));
        extra.extend(file.and_then(|file| file.split(';').next()).map(|file| added(Role::Upload, file, data)));
    }
    let directory = invocation.value("--output-dir").map(String::from);
    for url in call.with_role(Role::Connect) {
        if url.is_operand && invocation.has("-O|--remote-name-all") {
            extra.push(added(Role::Write, &saved_as(directory.as_deref(), &url.value), url));
        }
        extra.extend(url.value.strip_prefix("file://").map(|file| added(Role::Read, file, url)));
    }
    let outputs: Vec<usize> = invocation.values("-o").map(|output| output.word).collect();
    let sends = (invocation.has(CURL_DATA) && !invocation.has("-G")) || invocation.has("-T");
    for output in call.invocation.arguments.iter_mut().filter(|argument| outputs.binary_search(&argument.word).is_ok())
    {
        if let Some(directory) = &directory {
            output.value = format!("{directory}/{}", output.value);
        }
    }
    if extra.iter().any(|argument| argument.role == Role::Read) {
        call.invocation.output = Output::Unknown;
    }
    call.invocation.arguments.extend(extra);
    set_method(runner.process, call, "-X", CURL_DATA, sends);
    // It sends only what it is told to, so a secret on its input is a header or a setting.
    let reads_input = call.with_role(Role::Upload).any(|upload| upload.value == "-");
    let input = runner.process.streams.shared_input().filter(|_| reads_input);
    runner.with_input(input.as_deref(), |runner| apply(runner, call))
}

pub fn wget(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let invocation = &call.invocation;
    let directory = invocation.value("-P");
    let mut extra = Vec::new();
    for url in call.with_role(Role::Connect).filter(|_| !invocation.has("-O|--spider")) {
        extra.push(match invocation.has("-r|-m|-p") {
            true => added(Role::WriteInto, directory.unwrap_or("."), url),
            false => added(Role::Write, &saved_as(directory, &url.value), url),
        });
    }
    extra.extend(invocation.values("-i").map(|list| added(Role::WriteInto, directory.unwrap_or("."), list)));
    let host = call.first(Role::Connect).and_then(host_of).unwrap_or_default();
    invocation.values("--post-data|--body-data").for_each(|data| process.send_out(&data.value, &host));
    let sends = invocation.has("--post-data|--post-file");
    call.invocation.arguments.extend(extra);
    set_method(process, call, "--method", "--post-data|--body-data", sends);
}

/// The host and the path of `host:path` or `scp://host/path`.
fn remote(word: &str) -> Option<(String, &str)> {
    let address = Address::url(word).or_else(|| Address::scp(word).filter(|_| !path::looks_windows(word)))?;
    let file = address.rest.trim_start_matches(':');
    let file = file.strip_prefix("~/").unwrap_or(if file == "~" { "" } else { file });
    Some((address.known_host().unwrap_or_else(|| address.authority.into()), if file.is_empty() { "./" } else { file }))
}

/// The options by which rsync passes over files, other than `--exclude`.
const RSYNC_PICKS: &str = "--include|--filter|--exclude-from|--include-from|--files-from|--max-size|--min-size|-C|\
    --existing|--ignore-existing|--update|--size-only|--append|--remove-source-files";

/// The copy that `rsync` or `scp` makes, unless it picks files in a way that is not followed.
fn copied_by_sync(call: &ProgramCall<'_>) -> Option<CopyForm> {
    let invocation = &call.invocation;
    let picks = invocation.unlisted.is_some() || (invocation.name == "rsync" && invocation.has(RSYNC_PICKS));
    let except = invocation.values("--exclude").map(|pattern| pattern.value.clone()).collect();
    (!picks).then_some(CopyForm { is_packed: false, except })
}

/// `rsync` and `scp`.
pub fn sync(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let mut sources = call.operands();
    let destination = if sources.len() > 1 { sources.pop() } else { None };
    for operand in call.invocation.operands() {
        if let Some((host, _)) = remote(&operand.value) {
            process.recorder.blame(call.span(operand.word));
            process.record(Action::Connect { host: Some(host), read_only: false });
        }
    }
    let Some(destination) = destination.filter(|_| !call.invocation.has("--dry-run|--list-only")) else {
        return;
    };
    let is_rsync = call.invocation.name == "rsync";
    let mirrors = call.argv.iter().any(|word| word.starts_with("--del") && !word.starts_with("--delay"));
    let at_destination = call.span(destination.word);
    for source in &sources {
        process.recorder.blame(call.span(source.word));
        let from = remote(&source.value);
        let file = from.as_ref().map_or(source.value.as_str(), |(_, file)| file);
        // To rsync, `dir/` means what is in it, and `dir` the directory itself.
        let is_contents = is_rsync && (file.ends_with('/') || path::name(file) == ".");
        let is_tree =
            is_contents || mirrors || (from.is_none() && process.is_directory(&process.target(file, Follow::Yes).path));
        let content = if from.is_some() {
            Hole::Downloaded.char().into()
        } else {
            unknown_from(&process.read_as(file, Reading::Tree))
        };
        let put = |process: &mut Process<'_>, to: &str, content: &str| {
            let to = if is_contents {
                to.to_owned()
            } else {
                process.landing_as(file, to, (is_rsync && is_tree) || sources.len() > 1)
            };
            process.recorder.blame(at_destination);
            if mirrors {
                process.delete(&format!("{to}/"), &Deleting::Mirror);
            }
            process.write_content(&to, if is_tree { Writing::Inside } else { Writing::Replace }, content);
            process.target(&to, Follow::Yes)
        };
        let mut copy;
        if let Some((host, to)) = remote(&destination.value) {
            let packed = if from.is_none() { packed_secret(process, call, file) } else { String::new() };
            process.send_out(&(content + &packed), &host);
            copy = process.elsewhere(Place::Remote(host.clone()), Vec::new(), |process| put(process, to, ""));
            // It is no path of this machine.
            copy.path = format!("{host}:{}", copy.path);
        } else {
            copy = put(process, &destination.value, &content);
        }
        let is_whole = !is_tree || call.invocation.has("-a|-r");
        if let Some(form) = copied_by_sync(call).filter(|_| from.is_none() && is_whole) {
            process.record_copies(file, &copy, &form);
        }
        if from.is_none() && call.invocation.has("--remove-source-files") {
            let to = process.absolute(&destination.value);
            process.delete(file, &Deleting::Move { to });
        }
    }
}
