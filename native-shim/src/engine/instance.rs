//! One instance of the module, and the host calls that it makes.

use std::rc::Rc;

use bashguard_core::api::{disk_call, host_call};
use bashguard_core::host::Host;
use wasmtime::error::Context;
use wasmtime::{Caller, Extern, Func, Memory, Module, Result, Store, TypedFunc, format_err};

use super::image;
use crate::progress::DISK;

struct State {
    host: Rc<dyn Host>,
    memory: Option<Memory>,
    /// The answer to the last host call, until the module has made room for it.
    answer: Vec<u8>,
}

pub struct Instance {
    store: Store<State>,
    memory: Memory,
    buffer: TypedFunc<u32, u32>,
    respond: TypedFunc<u32, u64>,
}

impl Instance {
    pub fn new(module: &Module, host: Rc<dyn Host>) -> Result<Self> {
        let mut store = Store::new(module.engine(), State { host, memory: None, answer: Vec::new() });
        let mut imports = Vec::<Extern>::new();
        for import in module.imports() {
            // wasm-bindgen adds a hash to each name.
            let function = match import.name() {
                name if name.starts_with("__wbg_native_call_") => Func::wrap(&mut store, call),
                name if name.starts_with("__wbg_native_answer_") => Func::wrap(&mut store, answer),
                name if name.starts_with("__wbg_native_change_") => Func::wrap(&mut store, change),
                _ => {
                    let signature = import.ty().func().context("an import is not a function")?.clone();
                    Func::new(&mut store, signature, |_, _, _| Err(format_err!("the module called JavaScript")))
                }
            };
            imports.push(function.into());
        }
        let instance = wasmtime::Instance::new(&mut store, module, &imports)?;
        let memory = instance.get_memory(&mut store, "memory").context("the module has no memory")?;
        store.data_mut().memory = Some(memory);
        image::initialise(memory.data_mut(&mut store));
        let buffer = instance.get_typed_func(&mut store, "native_buffer")?;
        let respond = instance.get_typed_func(&mut store, "native_respond")?;
        Ok(Self { store, memory, buffer, respond })
    }

    /// After an error the instance is in an unknown state, and must be dropped.
    pub fn respond(&mut self, envelope: &[u8], body: &[u8]) -> Result<&[u8]> {
        let at = self.buffer.call(&mut self.store, (envelope.len() + body.len()).try_into()?)? as usize;
        self.memory.write(&mut self.store, at, envelope)?;
        self.memory.write(&mut self.store, at + envelope.len(), body)?;
        let response = self.respond.call(&mut self.store, envelope.len().try_into()?)?;
        slice(self.memory.data_mut(&mut self.store), (response >> 32) as u32, response as u32 as usize)
            .map(|bytes| &*bytes)
    }
}

fn call(mut caller: Caller<'_, State>, operation: u32, name: u32, len: u32, offset: u64, limit: u32) -> Result<i32> {
    let (memory, state) = caller.data().memory.context("no memory")?.data_and_store_mut(&mut caller);
    let name = str::from_utf8(slice(memory, name, len as usize)?)?;
    let operation = host_call::operation(operation).context("no such host call")?;
    match host_call::serve(&*state.host, operation, name, offset, limit as usize) {
        Ok(answer) => {
            state.answer = answer;
            Ok(state.answer.len().try_into()?)
        }
        Err(error) => Ok(!(error as i32)),
    }
}

fn answer(mut caller: Caller<'_, State>, to: u32) -> Result<()> {
    let (memory, state) = caller.data().memory.context("no memory")?.data_and_store_mut(&mut caller);
    let answer = std::mem::take(&mut state.answer);
    slice(memory, to, answer.len())?.copy_from_slice(&answer);
    Ok(())
}

fn change(
    caller: Caller<'_, State>,
    operation: u32,
    path: u32,
    path_len: u32,
    bytes: u32,
    len: u32,
    number: u32,
) -> Result<i64> {
    let memory = caller.data().memory.context("no memory")?.data(&caller);
    let part = |at: u32, len: u32| memory.get(at as usize..)?.get(..len as usize);
    let (path, bytes) = part(path, path_len).zip(part(bytes, len)).context("an address is out of bounds")?;
    Ok(disk_call::serve(&DISK, operation, str::from_utf8(path)?, bytes, number))
}

fn slice(memory: &mut [u8], at: u32, len: usize) -> Result<&mut [u8]> {
    memory.get_mut(at as usize..).and_then(|rest| rest.get_mut(..len)).context("an address is out of bounds")
}
