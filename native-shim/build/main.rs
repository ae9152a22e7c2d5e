//! Prepares what the binary embeds: the module as native code, its initial data, and the npm package's files.

mod inline;
mod module;
mod order;
mod precompile;
#[path = "../../wasm/bindgen/reorder.rs"]
mod reorder;
#[path = "../src/engine/settings.rs"]
mod settings;
mod trace;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use sha2::{Digest, Sha256};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MODULE: &str = "bashguard_bg.wasm";
const GLUE: &str = "bashguard.js";

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let manifest = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = manifest.parent().ok_or("the workspace is missing")?;

    // A lint runs nothing, so it need not wait for the module.
    let (wasm, compiled, package) = if cfg!(clippy) {
        Default::default()
    } else {
        let directory = module::find_or_build(root, &out)?;
        let wasm = fs::read(directory.join(MODULE))?;
        let compiled = precompile::precompile(&wasm)?;
        (wasm, compiled, package_files(&root.join("node-pkg"), &directory)?)
    };
    fs::write(out.join("code"), compiled.code)?;
    fs::write(out.join("data"), compiled.data)?;
    fs::write(out.join("data_address.rs"), compiled.data_address.to_string())?;
    fs::write(out.join("package_files.rs"), format!("&[{package}]"))?;
    println!("cargo::rustc-env=MODULE_SHA256={:x}", Sha256::digest(&wasm));
    // The module runs on the main thread's stack, which is only 1 or 2 MiB on Windows.
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        let option = if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{}", 8 << 20);
    }
    Ok(())
}

/// The package's files that are needed at run time, as the elements of a `[(&str, &[u8])]`.
fn package_files(package: &Path, module: &Path) -> Result<String> {
    let mut files = Vec::from([MODULE, GLUE].map(|name| (format!("wasm/{name}"), module.join(name))));
    files.extend(["package.json", "index.js"].map(|name| (name.into(), package.join(name))));
    watch(&package.join("src"));
    for entry in fs::read_dir(package.join("src"))? {
        let entry = entry?;
        files.push((format!("src/{}", entry.file_name().display()), entry.path()));
    }
    files.sort();
    let mut list = String::new();
    for (name, path) in files {
        writeln!(list, "({name:?}, include_bytes!({path:?})),")?;
    }
    Ok(list)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
