//! The door for JavaScript.

use bashguard_core::api::disk_call::RemoteDisk;
use bashguard_core::api::host_call::{self, Operation, Remote};
use bashguard_core::api::{self, MAX_PAYLOAD_BYTES};
use bashguard_core::guard;
use bashguard_core::machine::{DefaultWorkspace, Workspace};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What JavaScript passes with each request. No method may throw.
    pub type Caller;

    /// Makes a host call, and gives what [`host_call::room_for`] takes.
    #[wasm_bindgen(method)]
    fn serve(this: &Caller, operation: u32, name: &str, offset: f64, limit: usize) -> i32;

    #[wasm_bindgen(method, js_name = copyAnswer)]
    fn copy_answer(this: &Caller, to: &mut [u8]);

    /// Makes a disk call.
    #[wasm_bindgen(method)]
    fn change(this: &Caller, operation: u32, path: &str, bytes: &[u8], number: u32) -> f64;

    /// A question to `options.workspace`, by the name of its property.
    #[wasm_bindgen(method)]
    fn workspace(this: &Caller, question: &str, path: &str) -> JsValue;
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Guard(guard::Guard);

#[wasm_bindgen]
impl Guard {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn respond(
        &mut self,
        caller: &Caller,
        has_workspace: bool,
        envelope: &str,
        body: Option<js_sys::Uint8Array>,
    ) -> String {
        let host = Remote(|operation: Operation, name: &str, offset: u64, limit: usize| {
            let mut answer = host_call::room_for(caller.serve(operation as u32, name, offset as f64, limit))?;
            caller.copy_answer(&mut answer);
            Ok(answer)
        });
        let disk = RemoteDisk(|operation, path: &str, bytes: &[u8], number| {
            caller.change(operation, path, bytes, number) as i64
        });
        let workspace: &dyn Workspace = if has_workspace { caller } else { &DefaultWorkspace };
        // One byte past the limit is enough for a payload to be refused.
        let body = body.map(|body| body.subarray(0, MAX_PAYLOAD_BYTES as u32 + 1).to_vec()).unwrap_or_default();
        api::respond(&mut self.0, &host, &disk, workspace, envelope, &body)
    }
}

/// Has the next call run on a fresh instance. It needs no stack or heap, so it works after a trap.
#[wasm_bindgen]
pub fn discard() {
    wasm_bindgen::handler::schedule_reinit();
}

impl Caller {
    fn ask<T: DeserializeOwned>(&self, question: &str, path: &str) -> Option<T> {
        serde_wasm_bindgen::from_value(self.workspace(question, path)).ok().flatten()
    }
}

impl Workspace for Caller {
    fn resolve(&self, path: &str) -> Option<String> {
        self.ask("resolve", path)
    }

    fn is_secret(&self, path: &str) -> Option<bool> {
        self.ask("isSecret", path)
    }

    fn is_protected(&self, path: &str) -> Option<bool> {
        self.ask("isProtected", path)
    }

    fn is_tracked(&self, path: &str) -> Option<bool> {
        self.ask("isTracked", path)
    }

    fn home(&self) -> Option<String> {
        self.ask("home", "")
    }

    fn roots(&self) -> Option<Vec<String>> {
        self.ask("roots", "")
    }

    fn protected_branches(&self) -> Option<Vec<String>> {
        self.ask("protectedBranches", "")
    }
}
