//! Options that several subcommands share.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use bashguard_core::api::Scope;
use bashguard_core::syntax::Shell;
use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};

use crate::{Result, engine};

// Where and how a command would run.
#[derive(clap::Args)]
pub struct Setting {
    /// The directory that the command runs in [default: this one]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// The project root [default: BASHGUARD_ROOT, else the git top level, else the directory]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The language that the command is written in
    #[arg(long, default_value = "bash", ignore_case = true, value_parser = shell())]
    pub shell: Shell,
}

impl Setting {
    pub fn scope(&self) -> Result<Scope> {
        let cwd = self.cwd.as_deref().map_or_else(|| Ok(engine::here().cwd), absolute)?;
        Ok(Scope { cwd, root: self.root.as_deref().map(absolute).transpose()?, ..Scope::default() })
    }
}

/// A path as the module wants it. A Windows path is absolute on every platform.
pub fn absolute(given: &Path) -> Result<String> {
    let text = given.to_string_lossy();
    if bashguard_core::api::path::looks_windows(&text) {
        return Ok(text.into_owned());
    }
    let path = path::absolute(given).map_err(|error| format!("cannot resolve `{text}`: {error}"))?;
    Ok(path.to_string_lossy().into_owned())
}

/// Takes any bytes, so that text which is not UTF-8 still gets a verdict.
pub fn lossy() -> impl TypedValueParser<Value = String> {
    OsStringValueParser::new().map(|text: OsString| text.to_string_lossy().into_owned())
}

/// The time that a `--since` names: so long ago, or a date or a time in UTC.
pub fn since(given: &str) -> std::result::Result<SystemTime, &'static str> {
    if let Ok(span) = humantime::parse_duration(given) {
        return Ok(SystemTime::now().checked_sub(span).unwrap_or(SystemTime::UNIX_EPOCH));
    }
    let time =
        humantime::parse_rfc3339_weak(given).or_else(|_| humantime::parse_rfc3339(&format!("{given}T00:00:00Z")));
    time.map_err(|_| "give a span such as 7d or 12h, a date such as 2026-12-01, or a time such as 2026-12-01T09:00:00Z")
}

fn shell() -> impl TypedValueParser<Value = Shell> {
    let names = PossibleValuesParser::new(["bash", "sh", "zsh", "powershell", "cmd"]);
    names.try_map(|name| serde_json::from_value::<Shell>(name.to_lowercase().into()))
}
