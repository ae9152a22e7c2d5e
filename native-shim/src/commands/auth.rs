use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::{fs, process};

use bashguard_core::api::{KeyStatus, Scope, ShowKey, is_well_formed_key, without_mark};
use bashguard_core::guard::{Source, Verdict};

use super::options::absolute;
use super::starter::{self, Readers};
use crate::engine::{self, Engine};
use crate::terminal::{printable, say, warn};
use crate::{Code, Result};

const MAX_KEY_BYTES: u64 = 16 << 10;

/// Store, check or remove the key for the optional model layer
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The key file [default: the configured one]
    #[arg(long, global = true, value_name = "FILE")]
    file: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Ask for the key, and store it where only you can read it
    Set {
        /// Read the key from the standard input
        #[arg(long)]
        stdin: bool,
        /// Replace a key that is already stored
        #[arg(long)]
        force: bool,
        // Taken only so that the usage error does not print it.
        #[arg(hide = true)]
        key: Vec<String>,
    },
    /// Say where the key comes from, without showing it
    Status {
        /// Try the key with one request, and exit 1 unless it works
        #[arg(long)]
        check: bool,
    },
    /// Remove the key file
    Clear {
        /// Do not ask first
        #[arg(long)]
        force: bool,
    },
}

pub fn run(Arguments { action, file }: Arguments) -> Result<Code> {
    let scope = Scope { online: matches!(action, Action::Status { check: true }), ..engine::here() };
    let request = ShowKey { file: file.as_deref().map(absolute).transpose()? };
    let (status, trial): (KeyStatus, Option<Verdict>) = Engine::new()?.ask(&scope, request)?;
    let file = status.file.as_deref().ok_or("there is no home directory; name the key file with --file");
    match action {
        Action::Set { key, .. } if !key.is_empty() => {
            Err("a key is never an argument, where others could see it; type it when asked, or use --stdin".into())
        }
        Action::Set { force, .. } if starter::is_in_the_way(file?, force) => Ok(1),
        Action::Set { stdin, force, .. } => starter::create(file?, &(read_key(stdin)? + "\n"), Readers::Owner, force),
        Action::Status { check } => show(&status, check, trial),
        Action::Clear { force } => clear(file?, force),
    }
}

fn read_key(from_stdin: bool) -> Result<String> {
    let ask = |prompt| {
        rpassword::prompt_password(prompt).map_err(|error| format!("cannot ask for the key ({error}); use --stdin"))
    };
    let typed = if from_stdin { io::read_to_string(io::stdin().take(MAX_KEY_BYTES + 1))? } else { ask("Key: ")? };
    let key = without_mark(&typed).trim();
    if !is_well_formed_key(key) || typed.len() as u64 > MAX_KEY_BYTES {
        return Err("a key is one word of printable ASCII, at most 16 KiB; nothing was stored".into());
    }
    if !from_stdin && ask("The same key again: ")?.trim() != key {
        return Err("the two keys differ; nothing was stored".into());
    }
    Ok(key.into())
}

fn show(status: &KeyStatus, check: bool, trial: Option<Verdict>) -> Result<Code> {
    let line = |name: &str, value: &str| say(format_args!("{name}: {}", printable(value)));
    line("endpoint", &status.endpoint)?;
    line("key variable", &status.variable)?;
    line("key file", status.file.as_deref().unwrap_or("none"))?;
    let state = match (&status.source, &status.problem) {
        (Some(source), _) => format!("present, from {source}"),
        (_, Some(problem)) => format!("refused: {problem}"),
        _ if !status.needed => "not needed".into(),
        _ if status.required => "absent, so all that is not proven read-only is denied".into(),
        _ => "absent, so nothing leaves this machine".into(),
    };
    line("key", &state)?;
    if let Some(file) = status.file.as_deref().filter(|file| cfg!(windows) && Path::new(file).exists()) {
        warn_of_other_readers(file);
    }
    let works = trial.as_ref().is_some_and(|verdict| verdict.source == Source::Model);
    match trial {
        Some(verdict) if !works => line("provider", &format!("failed. {}", verdict.reason))?,
        Some(_) => line("provider", "ok")?,
        None if check => line("provider", "not tried")?,
        None => {}
    }
    Ok(Code::from(check && !works))
}

fn warn_of_other_readers(file: &str) {
    let Ok(listing) = process::Command::new("icacls").arg(file).output() else {
        return warn("cannot run icacls, so who can read the key file is not known");
    };
    let user = std::env::var("USERNAME").unwrap_or_default();
    let others = other_principals(&String::from_utf8_lossy(&listing.stdout), file, &user);
    if !others.is_empty() {
        let fix = format!(r#"icacls "{file}" /inheritance:r /grant:r "{user}:F""#);
        warn(format_args!("{} can also use the key file; to stop that, run {fix}", others.join(", ")));
    }
}

/// Who, in the output of `icacls`, has access beside the user and the machine's administrators.
fn other_principals(listing: &str, file: &str, user: &str) -> Vec<String> {
    let is_expected = |principal: &str| {
        let name = principal.rsplit('\\').next().unwrap_or(principal);
        [user, "SYSTEM", "Administrators", "OWNER RIGHTS"].iter().any(|expected| name.eq_ignore_ascii_case(expected))
    };
    let grants = listing.strip_prefix(file).unwrap_or(listing).lines().filter_map(|line| line.trim().split_once(":("));
    let others = grants.filter(|(principal, rights)| !is_expected(principal) && !rights.contains("DENY"));
    others.map(|(principal, _)| principal.into()).collect()
}

fn clear(file: &str, force: bool) -> Result<Code> {
    let shown = printable(file);
    if !Path::new(file).is_file() {
        say(format_args!("no key is stored at {shown}"))?;
        return Ok(0);
    }
    if !force {
        eprint!("Remove {shown}? [y/N] ");
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
        if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            say(if io::stdin().is_terminal() { "kept" } else { "kept; add --force to remove it without being asked" })?;
            return Ok(1);
        }
    }
    fs::remove_file(file).map_err(|error| format!("cannot remove {file}: {error}"))?;
    say(format_args!("removed {shown}"))?;
    Ok(0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_strangers_are_named() {
        let listing = "C:/a b/key BUILTIN\\Users:(I)(RX)\r\n  NT AUTHORITY\\SYSTEM:(I)(F)\r\n  PC\\Dev:(F)\r\n  \
            PC\\Guest:(DENY)(R)\r\n\r\nSuccessfully processed 1 files";
        assert_eq!(super::other_principals(listing, "C:/a b/key", "dev"), ["BUILTIN\\Users"]);
    }
}
