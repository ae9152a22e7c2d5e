//! Compiles the module to native code, and lifts out its data so that start-up can map it instead of copying it.

use std::env;

use wasmparser::{DataKind, Operator, Parser, Payload};
use wasmtime::{Config, Engine, OptLevel, RegallocAlgorithm};

use crate::{Result, order, settings};

/// A multiple of every platform's page size.
const PAGE: usize = 1 << 16;

#[derive(Default)]
pub struct Compiled {
    pub code: Vec<u8>,
    /// The initial content of whole pages of the module's memory.
    pub data: Vec<u8>,
    pub data_address: usize,
}

pub fn precompile(wasm: &[u8]) -> Result<Compiled> {
    let os = env::var("CARGO_CFG_TARGET_OS")?;
    let is_quick = env::var("OPT_LEVEL")? == "0";
    let wasm = if is_quick { wasm } else { &order::by_use(wasm)? };

    let mut compiled = Compiled::default();
    let mut without_data = Vec::new();
    let mut section_start = 0;
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((_, content)) = payload.as_section() else { continue };
        match payload {
            Payload::DataSection(segments) => {
                for segment in segments {
                    compiled.add(&segment?)?;
                }
            }
            Payload::DataCountSection { .. } => {}
            Payload::StartSection { .. } => return Err("the module would start before its data is in place".into()),
            _ => without_data.extend_from_slice(&wasm[section_start..content.end]),
        }
        section_start = content.end;
    }

    let mut config = settings::config(&os);
    // Naming the target stops Cranelift from using the features of the CPU that builds.
    config.target(&env::var("TARGET")?)?;
    if is_quick {
        hurry(&mut config);
    }
    compiled.code = Engine::new(&config)?.precompile_module(&without_data)?;
    Ok(compiled)
}

/// Makes slow code, sooner.
pub fn hurry(config: &mut Config) -> &mut Config {
    config.cranelift_opt_level(OptLevel::None).cranelift_regalloc_algorithm(RegallocAlgorithm::SinglePass)
}

impl Compiled {
    fn add(&mut self, segment: &wasmparser::Data<'_>) -> Result<()> {
        let DataKind::Active { offset_expr, .. } = &segment.kind else { return Err("a passive data segment".into()) };
        let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
            return Err("a data segment with no fixed address".into());
        };
        let address = usize::try_from(value)?;
        if self.data.is_empty() {
            self.data_address = address / PAGE * PAGE;
        }
        let start = address.checked_sub(self.data_address).ok_or("data segments out of order")?;
        let end = start + segment.data.len();
        self.data.resize(self.data.len().max(end.next_multiple_of(PAGE)), 0);
        self.data[start..end].copy_from_slice(segment.data);
        Ok(())
    }
}
