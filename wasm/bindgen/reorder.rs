//! Renumbers a module's functions. The binary's build script uses this file too.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module, TypeSection};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser, Payload, TypeRef, TypeSectionReader,
};

type Result<T> = std::result::Result<T, reencode::Error>;

/// The same module, less its custom sections, with just these of its own functions, in this order.
pub fn arranged(wasm: &[u8], order: &[usize]) -> Result<Vec<u8>> {
    let places = order.iter().copied().zip(0..).collect();
    let mut sorter = Sorter { imported: imported_functions(wasm)?, order, places, types: Vec::new() };
    // The first pass only finds the types that are still in use.
    sorter.parse_core_module(&mut Module::new(), Parser::new(0), wasm)?;
    let mut arranged = Module::new();
    sorter.parse_core_module(&mut arranged, Parser::new(0), wasm)?;
    Ok(arranged.finish())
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

struct Sorter<'a> {
    imported: u32,
    /// The function that goes in each place.
    order: &'a [usize],
    /// The place that each function goes to.
    places: HashMap<usize, u32>,
    /// The types that have been met, in their new order.
    types: Vec<u32>,
}

impl Reencode for Sorter<'_> {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32> {
        Ok(index.checked_sub(self.imported).map_or(index, |own| self.imported + self.places[&(own as usize)]))
    }

    fn type_index(&mut self, index: u32) -> Result<u32> {
        if !self.types.contains(&index) {
            self.types.push(index);
        }
        Ok(self.types.iter().take_while(|&&met| met != index).count() as u32)
    }

    fn parse_type_section(&mut self, out: &mut TypeSection, section: TypeSectionReader<'_>) -> Result<()> {
        let all: Vec<_> = section.into_iter_err_on_gc_types().collect::<wasmparser::Result<_>>()?;
        for index in self.types.clone() {
            out.ty().func_type(&self.func_type(all[index as usize].clone())?);
        }
        Ok(())
    }

    fn parse_function_section(&mut self, out: &mut FunctionSection, section: FunctionSectionReader<'_>) -> Result<()> {
        let types: Vec<u32> = section.into_iter().collect::<wasmparser::Result<_>>()?;
        for &function in self.order {
            out.function(self.type_index(types[function])?);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, section: CodeSectionReader<'_>) -> Result<()> {
        let bodies: Vec<_> = section.into_iter().collect::<wasmparser::Result<_>>()?;
        self.order.iter().try_for_each(|&function| self.parse_function_body(out, bodies[function].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader<'_>) -> Result<()> {
        Ok(())
    }
}
