//! The programs whose effects roles cannot describe. An entry in the table names one with `handler`.
//!
//! A handler's [`Kind`] says how much it is given, and most only settle what the roles left open.

mod batch;
mod buckets;
mod compose;
pub mod conditions;
mod containers;
mod copying;
mod environment;
mod find_trial;
mod finding;
mod forge;
mod git;
mod globbing;
mod interpreters;
mod own;
mod package_managers;
mod packing;
mod plans;
mod printing;
mod remote;
mod requests;
mod reverting;
mod script_runners;
mod servers;
pub mod shells;
mod signals;
mod state;
mod subcommands;
mod task_graphs;
mod tasks;
mod transfer;
pub mod values;
mod windows;
pub mod windows_shells;

use super::call::ProgramCall;
use super::roles::apply_printing;
use super::runner::Runner;
use crate::catalog::table::Handler;
use crate::eval::process::{Outcome, Process};

enum Kind {
    /// Changes what the call's words mean. The entry is then applied.
    Rewrites(fn(&mut ProgramCall<'_>)),
    /// May also look at files and record effects. The entry is then applied.
    Prepares(fn(&mut Process<'_>, &mut ProgramCall<'_>)),
    /// Works out what the call prints, where it can. The entry is then applied.
    Prints(fn(&mut Process<'_>, &mut ProgramCall<'_>) -> Option<String>),
    /// Does all that the call does, which runs no other code.
    Replaces(fn(&mut Process<'_>, &mut ProgramCall<'_>) -> Outcome),
    /// Runs other code, and applies the entry itself where that is needed.
    Runs(fn(&mut Runner<'_, '_>, &mut ProgramCall<'_>) -> Outcome),
}

/// Does what a program's entry says, through its handler where it names one.
pub fn run_entry(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let mut printed = None;
    match call.invocation.handler.map(kind) {
        None => {}
        Some(Kind::Rewrites(rewrite)) => rewrite(call),
        Some(Kind::Prepares(prepare)) => prepare(runner.process, call),
        Some(Kind::Prints(print)) => printed = print(runner.process, call),
        Some(Kind::Replaces(replace)) => return replace(runner.process, call),
        Some(Kind::Runs(run)) => {
            let outcome = run(runner, call);
            return runner.process.noting_failure(outcome);
        }
    }
    let outcome = apply_printing(runner, call, printed);
    runner.process.noting_failure(outcome)
}

fn kind(handler: Handler) -> Kind {
    use Kind::{Prepares, Prints, Replaces, Rewrites, Runs};
    match handler {
        Handler::Ansible => Prepares(remote::ansible),
        Handler::ApplyPlan => Prepares(plans::apply),
        Handler::Attrib => Prepares(windows::attrib),
        Handler::Awk => Rewrites(interpreters::awk),
        Handler::Bashguard => Prepares(own::bashguard),
        Handler::BucketRemove => Rewrites(buckets::remove),
        Handler::BucketTransfer => Prepares(buckets::transfer),
        Handler::Cmd => Runs(windows_shells::cmd),
        Handler::Concurrently => Runs(script_runners::concurrently),
        Handler::ComposeConfig => Prints(compose::config),
        Handler::ContainerRun => Runs(containers::run),
        Handler::Copy => Prepares(copying::copy),
        Handler::Curl => Runs(transfer::curl),
        Handler::Dd => Rewrites(copying::dd),
        Handler::EachTask => Prepares(subcommands::each),
        Handler::Echo => Replaces(printing::echo),
        Handler::Env => Runs(environment::env),
        Handler::EveryPackage => Runs(package_managers::in_every_package),
        Handler::Fd => Runs(finding::fd),
        Handler::Find => Runs(finding::find),
        Handler::Forfiles => Runs(windows::forfiles),
        Handler::ForgeApi => Prepares(forge::api),
        Handler::ForgeCheckout => Runs(forge::checkout),
        Handler::Git => Runs(git::git),
        Handler::GitVerb => Runs(git::verb),
        Handler::HostedRun => Rewrites(containers::hosted),
        Handler::HttpClient => Prepares(requests::client),
        Handler::Just => Runs(tasks::just),
        Handler::Kill => Prepares(signals::kill),
        Handler::Lftp => Prepares(remote::lftp),
        Handler::Link => Prepares(copying::link),
        Handler::ListedTask => Runs(script_runners::listed_task),
        Handler::Ls => Prints(values::ls),
        Handler::Make => Runs(tasks::make),
        Handler::McpList => Prints(servers::list),
        Handler::Mktemp => Runs(values::mktemp),
        Handler::Move => Prepares(copying::rename),
        Handler::Node => Rewrites(interpreters::node),
        Handler::Nx => Runs(task_graphs::nx),
        Handler::Opaque => Prepares(interpreters::opaque),
        Handler::Osascript => Runs(interpreters::osascript),
        Handler::Pack => Prepares(packing::pack),
        Handler::Parallel => Runs(batch::parallel),
        Handler::PastDashes => Runs(subcommands::past_dashes),
        Handler::Patch => Prepares(git::patch),
        Handler::Path => Runs(values::path),
        Handler::Perl => Runs(interpreters::perl),
        Handler::Php => Rewrites(interpreters::php),
        Handler::Plan => Prepares(plans::plan),
        Handler::PowerShell => Runs(windows_shells::powershell),
        Handler::Printenv => Prints(environment::printenv),
        Handler::Printf => Replaces(printing::printf),
        Handler::Processes => Prints(signals::list),
        Handler::Python => Prepares(interpreters::python),
        Handler::PythonRunner => Prepares(interpreters::python_runner),
        Handler::Redis => Prints(interpreters::redis),
        Handler::RemoveGlobs => Prepares(globbing::remove),
        Handler::Revert => Prepares(reverting::revert),
        Handler::Robocopy => Prepares(windows::robocopy),
        Handler::Ruby => Runs(interpreters::ruby),
        Handler::RunAll => Runs(script_runners::run_all),
        Handler::RunParts => Runs(script_runners::run_parts),
        Handler::Sed => Rewrites(interpreters::sed),
        Handler::Shell => Runs(shells::bourne),
        Handler::Ssh => Runs(shells::ssh),
        Handler::Sync => Prepares(transfer::sync),
        Handler::Tar => Runs(copying::tar),
        Handler::Taskkill => Rewrites(windows::taskkill),
        Handler::TerraformState => Prints(state::print),
        Handler::Test => Replaces(conditions::test),
        Handler::Turbo => Runs(task_graphs::turbo),
        Handler::Vim => Runs(interpreters::vim),
        Handler::Wget => Prepares(transfer::wget),
        Handler::Which => Prints(values::which),
        Handler::Workspaces => Runs(package_managers::in_workspaces),
        Handler::Wsl => Runs(windows_shells::wsl),
        Handler::Xargs => Runs(batch::xargs),
        Handler::Xcopy => Prepares(windows::xcopy),
        Handler::YarnWorkspaces => Runs(package_managers::yarn_workspaces),
        Handler::Yq => Rewrites(interpreters::yq),
    }
}
