use crate::engine::MODULE_SHA256;
use crate::terminal::{say, say_json};
use crate::{Code, Result};

/// Print the version, and the hash of the embedded WebAssembly module
#[derive(clap::Args)]
pub struct Arguments {
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<Code> {
    let version = env!("CARGO_PKG_VERSION");
    if arguments.json {
        say_json(&serde_json::json!({ "version": version, "module_sha256": MODULE_SHA256 }))?;
    } else {
        say(format_args!("bashguard {version}\nmodule sha256 {MODULE_SHA256}"))?;
    }
    Ok(0)
}
