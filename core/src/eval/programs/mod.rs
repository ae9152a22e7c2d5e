//! Handlers for the programs whose effects roles cannot describe. An entry names one with `handler`.
//!
//! A handler usually settles what the roles left open and then calls [`Evaluator::apply`] for the rest.

mod batch;
mod buckets;
mod conditions;
mod containers;
mod copying;
mod environment;
pub mod filters;
mod finding;
mod forge;
pub mod git;
mod globbing;
mod interpreters;
mod plans;
mod printing;
mod remote;
mod requests;
mod shells;
mod signals;
mod subcommands;
mod tasks;
mod transfer;
mod values;

use super::Evaluator;
use super::flow::Outcome;
use super::roles::Call;

pub type Handler = fn(&mut Evaluator<'_>, &mut Call<'_>) -> Outcome;

pub fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "ansible" => remote::ansible,
        "apply-plan" => plans::apply,
        "awk" => interpreters::awk,
        "bucket-remove" => buckets::remove,
        "bucket-transfer" => buckets::transfer,
        "container-run" => containers::run,
        "copy" => copying::copy,
        "curl" => transfer::curl,
        "dd" => copying::dd,
        "each-task" => subcommands::each,
        "echo" => printing::echo,
        "env" => environment::env,
        "fd" => finding::fd,
        "find" => finding::find,
        "forge-api" => forge::api,
        "forge-checkout" => forge::checkout,
        "hosted-run" => containers::hosted,
        "http-client" => requests::client,
        "git" => git::git,
        "git-verb" => git::verb,
        "just" => tasks::just,
        "kill" => signals::kill,
        "lftp" => remote::lftp,
        "link" => copying::link,
        "ls" => values::ls,
        "make" => tasks::make,
        "mktemp" => values::mktemp,
        "move" => copying::rename,
        "node" => interpreters::node,
        "opaque" => interpreters::opaque,
        "osascript" => interpreters::osascript,
        "parallel" => batch::parallel,
        "past-dashes" => subcommands::past_dashes,
        "patch" => git::patch,
        "path" => values::path,
        "perl" => interpreters::perl,
        "php" => interpreters::php,
        "plan" => plans::plan,
        "printenv" => environment::printenv,
        "printf" => printing::printf,
        "processes" => signals::list,
        "python" => interpreters::python,
        "redis" => interpreters::redis,
        "remove-globs" => globbing::remove,
        "ruby" => interpreters::ruby,
        "sed" => interpreters::sed,
        "shell" => shells::shell,
        "ssh" => shells::ssh,
        "sync" => transfer::sync,
        "tar" => copying::tar,
        "test" => conditions::test,
        "vim" => interpreters::vim,
        "wget" => transfer::wget,
        "which" => values::which,
        "xargs" => batch::xargs,
        "yq" => interpreters::yq,
        _ => return super::windows::handler(name),
    })
}
