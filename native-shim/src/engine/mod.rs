//! Runs the embedded module under wasmtime. Every verdict that the binary gives comes through here.

mod image;
mod instance;
mod settings;

use std::rc::Rc;
use std::sync::LazyLock;

use bashguard_core::api::{Envelope, Request, Response, Scope};
use bashguard_core::host::{Host, SystemHost};
use serde::de::DeserializeOwned;

pub use image::MODULE_SHA256;
use instance::Instance;

use crate::terminal::warn;
use crate::{Result, model};

/// The most of the main thread's stack that the module may use.
const MAX_STACK: usize = 4 << 20;

/// Code that runs in place can be loaded only once.
static MODULE: LazyLock<wasmtime::Result<wasmtime::Module>> = LazyLock::new(|| {
    image::load(settings::config(std::env::consts::OS).async_stack_size(MAX_STACK).max_wasm_stack(stack_allowance()))
});

pub struct Engine {
    module: &'static wasmtime::Module,
    host: Rc<dyn Host>,
    /// `None` before the first request, and after a trap.
    instance: Option<Instance>,
}

impl Engine {
    /// Sees this process's environment and the real files.
    pub fn new() -> Result<Self> {
        Self::with_host(SystemHost::default())
    }

    pub fn with_host(host: impl Host + 'static) -> Result<Self> {
        let module = MODULE.as_ref().map_err(|error| format!("the module cannot be loaded: {error:#}"))?;
        Ok(Self { module, host: Rc::new(host), instance: None })
    }

    /// Answers a request, prints its notes, and asks the model where `scope` is online and the module wants it.
    pub fn ask<T: DeserializeOwned>(&mut self, scope: &Scope, request: impl Into<Request>) -> Result<T> {
        self.ask_with_body(scope, request, &[])
    }

    pub fn ask_with_body<T: DeserializeOwned>(
        &mut self,
        scope: &Scope,
        request: impl Into<Request>,
        body: &[u8],
    ) -> Result<T> {
        let mut envelope = Envelope { scope: scope.clone(), request: request.into(), reply: None, trapped: false };
        let mut response = self.send_or_fall_back(&mut envelope, body)?;
        if let Some(question) = &response.question {
            envelope.reply = Some(model::send(question));
            response = self.send_or_fall_back(&mut envelope, body)?;
        }
        response.notes.iter().for_each(warn);
        Ok(response.result?)
    }

    fn send_or_fall_back<T: DeserializeOwned>(&mut self, envelope: &mut Envelope, body: &[u8]) -> Result<Response<T>> {
        self.send(envelope, body).or_else(|trap| {
            warn(format_args!("the module failed: {trap}"));
            envelope.trapped = true;
            self.send(envelope, body)
        })
    }

    fn send<T: DeserializeOwned>(&mut self, envelope: &Envelope, body: &[u8]) -> Result<Response<T>> {
        let mut instance = match self.instance.take() {
            Some(instance) => instance,
            None => Instance::new(self.module, self.host.clone())?,
        };
        let response = serde_json::from_slice(instance.respond(&serde_json::to_vec(envelope)?, body)?)?;
        self.instance = Some(instance);
        Ok(response)
    }
}

/// Where this process is: its directory, with no root or policy named, and offline.
pub fn here() -> Scope {
    // A directory that has been deleted has no path, but the shell may remember it.
    let remembered = || std::env::var_os("PWD").map(std::path::PathBuf::from).filter(|path| path.is_absolute());
    let cwd = std::env::current_dir().ok().or_else(remembered).unwrap_or_else(|| "/(deleted directory)".into());
    Scope { cwd: cwd.to_string_lossy().into_owned(), ..Scope::default() }
}

/// Leaves room for the host's own frames, so that running out is a trap. A crash would look like no objection to most agents.
#[cfg(unix)]
fn stack_allowance() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only writes to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    let spare = limit.rlim_cur.saturating_sub(512 << 10);
    usize::try_from(spare).map_or(MAX_STACK, |spare| spare.clamp(32 << 10, MAX_STACK))
}

/// The build script sets the size of the stack.
#[cfg(not(unix))]
fn stack_allowance() -> usize {
    MAX_STACK
}
