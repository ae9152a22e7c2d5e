//! Where the module comes from: `scripts/build` hands one over, and a plain `cargo install` builds its own.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use wasm_bindgen_cli_support::Bindgen;

use crate::{MODULE, Result, watch};

const HANDED: &str = "BASHGUARD_MODULE_DIR";
const TARGET: &str = "wasm32-unknown-unknown";

/// The directory that holds the module and its JavaScript glue.
pub fn find_or_build(root: &Path, out: &Path) -> Result<PathBuf> {
    println!("cargo::rerun-if-env-changed={HANDED}");
    if let Some(directory) = env::var_os(HANDED).map(PathBuf::from) {
        let module = directory.join(MODULE);
        watch(&module);
        return if module.is_file() {
            Ok(directory)
        } else {
            Err(format!("{} is missing. Run `scripts/build` first.", module.display()).into())
        };
    }
    for source in ["core", "wasm", "Cargo.lock"] {
        watch(&root.join(source));
    }
    require_target()?;

    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--package", "bashguard-module", "--profile", "module", "--target", TARGET, "--target-dir"])
        .arg(out.join("target"))
        .current_dir(root)
        // Those flags are meant for the binary.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .status()?;
    if !status.success() {
        return Err("the WebAssembly module did not build".into());
    }
    let directory = out.join("module");
    let built = out.join("target").join(TARGET).join("module/bashguard_module.wasm");
    Bindgen::new().input_path(built).out_name("bashguard").web(true)?.remove_name_section(true).generate(&directory)?;
    Ok(directory)
}

fn require_target() -> Result<()> {
    let printed = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir() {
        return Ok(());
    }
    let fix = format!("Run `rustup target add {TARGET}` and try again, or run `scripts/build` in a clone.");
    Err(format!("bashguard's core is WebAssembly, and this Rust toolchain lacks the {TARGET} target.\n{fix}").into())
}
