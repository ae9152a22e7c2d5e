//! The last step of building the module, for wasm-pack and `cargo install` alike, so that both make the same bytes.
//!
//! It stands in for wasm-bindgen's own program, which takes minutes to install and which no lock file here covers.

mod reorder;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use wasm_bindgen_cli_support::Bindgen;
use wasmparser::{KnownCustom, Name, Parser, Payload};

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
        .generate(out)?;

    // Functions of like name have like code, so side by side they make the gzipped module 6.5% smaller.
    let file = out.join("bashguard_bg.wasm");
    let named = fs::read(&file)?;
    let names = function_names(&named)?;
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_key(|&function| names[function]);
    let wasm = reorder::arranged(&named, &order)?;
    fs::write(file, &wasm)?;

    // A bundler carries JavaScript along, and leaves other files behind.
    let encoded = BASE64_STANDARD.encode(wasm);
    fs::write(out.join("base64.js"), format!("export default \"{encoded}\";\n"))?;
    fs::write(out.join("base64.d.ts"), "declare const module: string;\nexport default module;\n")?;
    Ok(())
}

/// For each of the module's own functions, its name if it has one.
fn function_names(wasm: &[u8]) -> Result<Vec<Option<&str>>, Box<dyn Error>> {
    let (imported, mut names) = (reorder::imported_functions(wasm)?, Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::FunctionSection(functions) => names.resize(functions.count() as usize, None),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(lists) = section.as_known() else { continue };
                for list in lists {
                    let Name::Function(namings) = list? else { continue };
                    for naming in namings {
                        let naming = naming?;
                        if let Some(own) = naming.index.checked_sub(imported) {
                            names[own as usize] = Some(naming.name);
                        }
                    }
                }
            }
            _ => {}
        }
    }
    if names.iter().all(Option::is_none) { Err("the module was stripped of its names".into()) } else { Ok(names) }
}
