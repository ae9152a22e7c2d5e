//! Renumbers a module's functions. The binary's build script uses this file too.

use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

type Result<T> = std::result::Result<T, reencode::Error>;

/// The same module, less its custom sections, with its own functions in the order of their `keys`, one for each.
pub fn sorted<K: Ord>(wasm: &[u8], keys: &[K]) -> Result<Vec<u8>> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by_key(|&function| &keys[function]);
    let mut places = vec![0; order.len()];
    for (place, &function) in (0..).zip(&order) {
        places[function] = place;
    }
    let mut sorted = Module::new();
    let mut sorter = Sorter { imported: imported_functions(wasm)?, order, places };
    sorter.parse_core_module(&mut sorted, Parser::new(0), wasm)?;
    Ok(sorted.finish())
}

/// These are numbered before the module's own functions, and keep their numbers.
pub fn imported_functions(wasm: &[u8]) -> Result<u32> {
    let mut count = 0;
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::ImportSection(imports) = payload? {
            for import in imports.into_imports() {
                count += u32::from(matches!(import?.ty, TypeRef::Func(_)));
            }
        }
    }
    Ok(count)
}

struct Sorter {
    imported: u32,
    /// The function that goes in each place.
    order: Vec<usize>,
    /// The place that each function goes to.
    places: Vec<u32>,
}

impl Reencode for Sorter {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32> {
        Ok(index.checked_sub(self.imported).map_or(index, |own| self.imported + self.places[own as usize]))
    }

    fn parse_function_section(&mut self, out: &mut FunctionSection, section: FunctionSectionReader<'_>) -> Result<()> {
        let types: Vec<u32> = section.into_iter().collect::<wasmparser::Result<_>>()?;
        assert_eq!(types.len(), self.order.len(), "each function needs a key");
        for &function in &self.order {
            out.function(types[function]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, section: CodeSectionReader<'_>) -> Result<()> {
        let bodies: Vec<_> = section.into_iter().collect::<wasmparser::Result<_>>()?;
        self.order.clone().into_iter().try_for_each(|function| self.parse_function_body(out, bodies[function].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader<'_>) -> Result<()> {
        Ok(())
    }
}
