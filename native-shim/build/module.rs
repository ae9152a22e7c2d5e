//! Where the module comes from: `scripts/build` hands one over, and a plain `cargo install` takes the same two steps
//! that wasm-pack takes there.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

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
    for source in ["core", "wasm", "Cargo.lock", "Cargo.toml", ".cargo"] {
        watch(&root.join(source));
    }
    require_target()?;

    let (target, directory) = (out.join("target"), out.join("module"));
    let cargo = |verb: &str, package: &str| -> Result<Command> {
        let mut command = Command::new(env::var("CARGO")?);
        command.args([verb, "--locked", "--package", package, "--target-dir"]).arg(&target).current_dir(root);
        // Those flags are meant for the binary.
        command.env_remove("CARGO_ENCODED_RUSTFLAGS").env_remove("RUSTFLAGS");
        Ok(command)
    };
    let built = target.join(TARGET).join("module/bashguard_module.wasm");
    run(cargo("build", "bashguard-module")?.args(["--lib", "--profile", "module", "--target", TARGET]))?;
    run(cargo("run", "bashguard-bindgen")?.arg("--").arg(built).arg("--out-dir").arg(&directory))?;
    Ok(directory)
}

fn run(command: &mut Command) -> Result<()> {
    if command.status()?.success() { Ok(()) } else { Err("the WebAssembly module did not build".into()) }
}

fn require_target() -> Result<()> {
    let printed = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir() {
        return Ok(());
    }
    let fix = format!("Run `rustup target add {TARGET}` and try again, or run `scripts/build` in a clone.");
    Err(format!("bashguard's core is WebAssembly, and this Rust toolchain lacks the {TARGET} target.\n{fix}").into())
}
