//! The door for JavaScript.

use bashguard_core::api::host_call::{self, Operation, Remote};
use bashguard_core::machine::{DefaultWorkspace, Workspace};
use bashguard_core::{api, guard};
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What JavaScript passes with each request. Neither method may throw.
    pub type Caller;

    /// A host call. The answer is a `Uint8Array`, or an error's code.
    #[wasm_bindgen(method)]
    fn serve(this: &Caller, operation: u32, name: &str, offset: f64, limit: usize) -> JsValue;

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

    pub fn respond(&mut self, caller: &Caller, has_workspace: bool, envelope: &str, body: Option<Vec<u8>>) -> String {
        let host = Remote(|operation: Operation, name: &str, offset: u64, limit: usize| {
            let answer = caller.serve(operation as u32, name, offset as f64, limit);
            match answer.as_f64() {
                Some(code) => Err(host_call::error(code as u32)),
                None => Ok(answer.unchecked_into::<Uint8Array>().to_vec()),
            }
        });
        let workspace: &dyn Workspace = if has_workspace { caller } else { &DefaultWorkspace };
        api::respond(&mut self.0, &host, workspace, envelope, &body.unwrap_or_default())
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
