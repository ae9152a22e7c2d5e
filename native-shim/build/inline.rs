//! Folds small functions, and those with few callers, into the functions that call them.
//!
//! The module is built small, so it is made of thousands of them. wasmtime reads an entry for each at every start, and
//! its own inlining removes none. This saves 13% of a hook call.

use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{BlockType, CodeSection, Encode, Function, Instruction, RawSection, ValType};
use wasmparser::{ElementItems, ExternalKind, FuncType, FunctionBody, Operator, Parser, Payload};

use crate::{Result, reorder};

/// A function of so few bytes is folded into every caller, and so is one of the second size that typical calls run.
const TINY: usize = 40;
const SMALL: usize = 100;
/// Any other is folded where its copies add no more bytes than this, unless it is larger than the second size.
const MAX_GROWTH: usize = 1500;
const MAX_SIZE: usize = 4000;

/// One of the module's own functions.
struct Routine<'a> {
    signature: FuncType,
    body: FunctionBody<'a>,
    /// One for each call that it makes of another.
    callees: Vec<usize>,
    callers: usize,
    /// It is exported or in a table.
    escapes: bool,
    /// Typical hook calls run it.
    is_hot: bool,
    /// Its bytes, with all that is folded into it.
    size: usize,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unweighed,
    Weighing,
    Recursive,
    Weighed,
}

struct Inliner<'a> {
    imported: u32,
    routines: Vec<Routine<'a>>,
}

/// The module with its calls inlined, and for each of its own functions whether anything still leads to it.
pub fn inlined(wasm: &[u8], is_hot: &[bool]) -> Result<(Vec<u8>, Vec<bool>)> {
    let mut inliner = Inliner::read(wasm, is_hot)?;
    (0..is_hot.len()).for_each(|function| inliner.weigh(function));

    let (mut module, mut code) = (wasm_encoder::Module::new(), CodeSection::new());
    for function in 0..is_hot.len() {
        code.function(&inliner.rewrite(function)?);
    }
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        if matches!(payload, Payload::CodeSectionStart { .. }) {
            module.section(&code);
        } else if let Some((id, content)) = payload.as_section() {
            module.section(&RawSection { id, data: &wasm[content] });
        }
    }
    Ok((module.finish(), inliner.reached()))
}

impl<'a> Inliner<'a> {
    fn read(wasm: &'a [u8], is_hot: &[bool]) -> Result<Self> {
        let imported = reorder::imported_functions(wasm)?;
        let (mut types, mut signatures, mut escaping, mut routines) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(all) => {
                    types = all.into_iter_err_on_gc_types().collect::<wasmparser::Result<_>>()?
                }
                Payload::FunctionSection(all) => signatures = all.into_iter().collect::<wasmparser::Result<_>>()?,
                Payload::ExportSection(exports) => {
                    for export in exports {
                        escaping.extend(Some(export?).filter(|it| it.kind == ExternalKind::Func).map(|it| it.index));
                    }
                }
                Payload::ElementSection(elements) => {
                    for element in elements {
                        let ElementItems::Functions(listed) = element?.items else { continue };
                        escaping.extend(listed.into_iter().collect::<wasmparser::Result<Vec<_>>>()?);
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let (own, mut callees) = (routines.len(), Vec::new());
                    for operator in body.get_operators_reader()? {
                        if let Operator::Call { function_index } = operator? {
                            callees.extend(function_index.checked_sub(imported).map(|callee| callee as usize));
                        }
                    }
                    routines.push(Routine {
                        signature: FuncType::clone(&types[signatures[own] as usize]),
                        size: body.range().len(),
                        body,
                        callees,
                        callers: 0,
                        escapes: escaping.contains(&(imported + own as u32)),
                        is_hot: is_hot[own],
                        state: State::Unweighed,
                    });
                }
                _ => {}
            }
        }
        for callee in routines.iter().flat_map(|routine| routine.callees.clone()).collect::<Vec<_>>() {
            routines[callee].callers += 1;
        }
        Ok(Self { imported, routines })
    }

    /// Works out a function's size, after those of its callees. Each cycle of calls has one function that stays apart.
    fn weigh(&mut self, function: usize) {
        match self.routines[function].state {
            State::Unweighed => self.routines[function].state = State::Weighing,
            State::Weighing => return self.routines[function].state = State::Recursive,
            State::Recursive | State::Weighed => return,
        }
        for callee in self.routines[function].callees.clone() {
            self.weigh(callee);
            if self.folds(callee, function) {
                self.routines[function].size += self.routines[callee].size;
            }
        }
        if self.routines[function].state == State::Weighing {
            self.routines[function].state = State::Weighed;
        }
    }

    fn folds(&self, callee: usize, caller: usize) -> bool {
        let (callee, caller) = (&self.routines[callee], &self.routines[caller]);
        let growth = callee.size * (callee.callers - usize::from(!callee.escapes));
        let is_cheap = (callee.is_hot && callee.size <= SMALL) || (growth <= MAX_GROWTH && callee.size <= MAX_SIZE);
        // Cold code would spread the hot over more pages.
        let dilutes = caller.is_hot && !callee.is_hot;
        let is_worth_it = callee.size <= TINY || (is_cheap && !dilutes);
        is_worth_it && callee.state == State::Weighed && callee.signature.results().len() <= 1
    }

    /// For each function, whether it escapes or is called by code that may run.
    fn reached(&self) -> Vec<bool> {
        let mut is_called: Vec<bool> = self.routines.iter().map(|routine| routine.escapes).collect();
        let mut is_seen = is_called.clone();
        let mut open: Vec<usize> = (0..is_seen.len()).filter(|&function| is_seen[function]).collect();
        while let Some(function) = open.pop() {
            for &callee in &self.routines[function].callees {
                is_called[callee] |= !self.folds(callee, function);
                if !is_seen[callee] {
                    is_seen[callee] = true;
                    open.push(callee);
                }
            }
        }
        is_called
    }

    fn rewrite(&self, function: usize) -> Result<Function> {
        let mut frame = Frame { locals: self.locals(function)?, free: Vec::new(), code: Vec::new() };
        self.emit(function, &Vec::from_iter(0..frame.locals.len() as u32), &mut frame)?;
        let declared = frame.locals.into_iter().skip(self.routines[function].signature.params().len());
        let mut rewritten = Function::new_with_locals_types(declared);
        rewritten.raw(frame.code);
        Ok(rewritten)
    }

    /// The types of its parameters, and then of its other locals.
    fn locals(&self, function: usize) -> Result<Vec<ValType>> {
        let Routine { signature, body, .. } = &self.routines[function];
        let mut locals = signature.params().to_vec();
        for declared in body.get_locals_reader()? {
            let (count, kind) = declared?;
            locals.extend(std::iter::repeat_n(kind, count as usize));
        }
        Ok(RoundtripReencoder.val_types(locals)?)
    }

    /// Writes a function's code, to its last `end`. `places` are the frame's locals that stand for its own.
    fn emit(&self, function: usize, places: &[u32], frame: &mut Frame) -> Result<()> {
        let mut depth = 0;
        for operator in self.routines[function].body.get_operators_reader()? {
            let operator = operator?;
            match operator {
                Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => depth += 1,
                Operator::End => depth = u32::saturating_sub(depth, 1),
                _ => {}
            }
            let instruction = match operator {
                Operator::LocalGet { local_index } => Instruction::LocalGet(places[local_index as usize]),
                Operator::LocalSet { local_index } => Instruction::LocalSet(places[local_index as usize]),
                Operator::LocalTee { local_index } => Instruction::LocalTee(places[local_index as usize]),
                Operator::Return => Instruction::Br(depth),
                Operator::Call { function_index }
                    if let Some(callee) = function_index.checked_sub(self.imported)
                        && self.folds(callee as usize, function) =>
                {
                    self.emit_in_place(callee as usize, frame)?;
                    continue;
                }
                other => RoundtripReencoder.instruction(other)?,
            };
            instruction.encode(&mut frame.code);
        }
        Ok(())
    }

    /// Takes the arguments off the stack, and runs the function as a block.
    fn emit_in_place(&self, function: usize, frame: &mut Frame) -> Result<()> {
        let signature = &self.routines[function].signature;
        let places: Vec<u32> = self.locals(function)?.into_iter().map(|kind| frame.take_local(kind)).collect();
        for (local, &place) in places.iter().enumerate().rev() {
            if local >= signature.params().len() {
                zero(frame.locals[place as usize]).encode(&mut frame.code);
            }
            Instruction::LocalSet(place).encode(&mut frame.code);
        }
        let result = RoundtripReencoder.val_types(signature.results().to_vec())?.pop();
        Instruction::Block(result.map_or(BlockType::Empty, BlockType::Result)).encode(&mut frame.code);
        self.emit(function, &places, frame)?;
        frame.free.extend(places);
        Ok(())
    }
}

/// The function that is being written.
struct Frame {
    locals: Vec<ValType>,
    /// The locals of inlined calls that have ended.
    free: Vec<u32>,
    code: Vec<u8>,
}

impl Frame {
    fn take_local(&mut self, kind: ValType) -> u32 {
        let free = self.free.iter().rposition(|&local| self.locals[local as usize] == kind);
        free.map(|at| self.free.remove(at)).unwrap_or_else(|| {
            self.locals.push(kind);
            self.locals.len() as u32 - 1
        })
    }
}

fn zero(kind: ValType) -> Instruction<'static> {
    match kind {
        ValType::I32 => Instruction::I32Const(0),
        ValType::I64 => Instruction::I64Const(0),
        ValType::F32 => Instruction::F32Const(0.0.into()),
        ValType::F64 => Instruction::F64Const(0.0.into()),
        ValType::V128 => Instruction::V128Const(0),
        ValType::Ref(reference) => Instruction::RefNull(reference.heap_type),
    }
}
