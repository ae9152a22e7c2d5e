use bashguard_core::api::{ConfigReport, ShowConfig};
use serde_json::Value;

use super::starter::{self, Readers};
use crate::engine::{self, Engine};
use crate::terminal::{json_line, printable, say, say_json};
use crate::{Code, Result};

const TEMPLATE: &str = include_str!("../../templates/config.toml");

/// Find, show or start the config file
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print where the config file is, or would be
    Path,
    /// Print the settings in effect, after variables and the org's locks
    Show {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a config file that holds the defaults
    Init {
        /// Replace a file that is already there
        #[arg(long)]
        force: bool,
    },
}

pub fn run(arguments: Arguments) -> Result<Code> {
    let report: ConfigReport = Engine::new()?.ask(&engine::here(), ShowConfig {})?;
    let path = report.path.ok_or("there is no home directory; set HOME or BASHGUARD_CONFIG");
    match arguments.action {
        Action::Path => say(printable(path?))?,
        Action::Show { json: true } => say_json(&report.config?)?,
        Action::Show { json: false } => say(as_toml("", &serde_json::to_value(report.config?)?)?.trim())?,
        Action::Init { force } => return starter::create(&path?, TEMPLATE, Readers::Everyone, force),
    }
    Ok(0)
}

/// JSON's strings, numbers and flags are TOML's too.
fn as_toml(name: &str, table: &Value) -> Result<String> {
    let (mut own, mut below) = (String::new(), String::new());
    for (key, value) in table.as_object().into_iter().flatten() {
        match value {
            Value::Null => {}
            Value::Object(_) => below += &as_toml(format!("{name}.{key}").trim_start_matches('.'), value)?,
            _ => own += &format!("{key} = {}\n", json_line(value)?),
        }
    }
    Ok(if own.is_empty() { below } else { format!("\n[{name}]\n{own}{below}") })
}
