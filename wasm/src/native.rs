//! The door for wasmtime: bytes in, bytes out.

use std::cell::RefCell;

use bashguard_core::api;
use bashguard_core::api::disk_call::RemoteDisk;
use bashguard_core::api::host_call::{self, Operation, Remote};
use bashguard_core::guard::Guard;
use bashguard_core::host::FileError;
use bashguard_core::machine::DefaultWorkspace;
use wasm_bindgen::prelude::*;

// Declared through wasm-bindgen so that the module also links under JavaScript, which never reaches them.
#[wasm_bindgen]
extern "C" {
    /// Makes a host call, and gives what [`host_call::room_for`] takes.
    fn native_call(operation: u32, name: *const u8, name_len: usize, offset: u64, limit: usize) -> i32;

    /// Copies the last answer.
    fn native_answer(to: *mut u8);

    /// Makes a disk call.
    fn native_change(
        operation: u32,
        path: *const u8,
        path_len: usize,
        bytes: *const u8,
        len: usize,
        number: u32,
    ) -> i64;
}

thread_local! {
    static GUARD: RefCell<Guard> = RefCell::default();
    /// The request, and then its response.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where the host is to write an envelope and its body, which are `len` bytes together.
#[unsafe(no_mangle)]
pub extern "C" fn native_buffer(len: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = vec![0; len];
        buffer.as_mut_ptr()
    })
}

/// Answers what is in the buffer. The response's address is in the high half, and its length in the low.
#[unsafe(no_mangle)]
pub extern "C" fn native_respond(envelope_len: usize) -> u64 {
    BUFFER.with_borrow_mut(|buffer| {
        let (envelope, body) = buffer.split_at(envelope_len);
        let envelope = str::from_utf8(envelope).unwrap_or_default();
        let (host, disk) = (Remote(call), RemoteDisk(change));
        let response =
            GUARD.with_borrow_mut(|guard| api::respond(guard, &host, &disk, &DefaultWorkspace, envelope, body));
        *buffer = response.into_bytes();
        (buffer.as_ptr() as u64) << 32 | buffer.len() as u64
    })
}

fn change(operation: u32, path: &str, bytes: &[u8], number: u32) -> i64 {
    native_change(operation, path.as_ptr(), path.len(), bytes.as_ptr(), bytes.len(), number)
}

fn call(operation: Operation, name: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
    let mut answer = host_call::room_for(native_call(operation as u32, name.as_ptr(), name.len(), offset, limit))?;
    native_answer(answer.as_mut_ptr());
    Ok(answer)
}
