//! The last step of building the module, for wasm-pack and `cargo install` alike, so that both make the same bytes.
//!
//! It stands in for wasm-bindgen's own program, which takes minutes to install and which no lock file here covers.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--version"] => println!("wasm-bindgen {}", env!("CARGO_PKG_VERSION")),
        [input, "--out-dir", out] | [input, "--out-dir", out, "--typescript", "--target", "web"] => {
            generate(input, Path::new(out))?;
        }
        _ => return Err(format!("expected MODULE --out-dir DIRECTORY, not: {}", arguments.join(" ")).into()),
    }
    Ok(())
}

fn generate(input: &str, out: &Path) -> Result<(), Box<dyn Error>> {
    Bindgen::new()
        .input_path(input)
        .out_name("bashguard")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out)?;

    // A bundler carries JavaScript along, and leaves other files behind.
    let encoded = BASE64_STANDARD.encode(fs::read(out.join("bashguard_bg.wasm"))?);
    fs::write(out.join("base64.js"), format!("export default \"{encoded}\";\n"))?;
    fs::write(out.join("base64.d.ts"), "declare const module: string;\nexport default module;\n")?;
    Ok(())
}
