//! The precompiled module that the build script left, and how it gets into memory.
//!
//! On Linux nothing is copied: the code runs where it lies in the executable, and the data is mapped copy-on-write.

#[cfg(target_os = "linux")]
mod unreserved;

use wasmtime::{Config, Engine, Module, Result};

pub const MODULE_SHA256: &str = env!("MODULE_SHA256");

const DATA_ADDRESS: usize = include!(concat!(env!("OUT_DIR"), "/data_address.rs"));

/// Elsewhere the bytes are copied, and Windows could not align them so far.
#[cfg_attr(target_os = "linux", repr(C, align(65536)))]
struct PageAligned<T>(T);

macro_rules! embed {
    ($section:literal, $name:ident, $file:literal) => {
        #[cfg_attr(target_os = "linux", unsafe(link_section = $section))]
        static $name: PageAligned<[u8; include_bytes!(concat!(env!("OUT_DIR"), $file)).len()]> =
            PageAligned(*include_bytes!(concat!(env!("OUT_DIR"), $file)));
    };
}

embed!(".text.module", CODE, "/code");
embed!(".data.module", DATA, "/data");

#[cfg(target_os = "linux")]
pub fn load(config: &mut Config) -> Result<Module> {
    struct AlreadyExecutable;

    impl wasmtime::CustomCodeMemory for AlreadyExecutable {
        fn required_alignment(&self) -> usize {
            1
        }

        fn publish_executable(&self, _: *const u8, _: usize) -> Result<()> {
            Ok(())
        }

        fn unpublish_executable(&self, _: *const u8, _: usize) -> Result<()> {
            Ok(())
        }
    }

    if unreserved::is_needed() {
        config.with_host_memory(std::sync::Arc::new(unreserved::Creator));
    }
    let engine = Engine::new(config.with_custom_code_memory(Some(std::sync::Arc::new(AlreadyExecutable))))?;
    // SAFETY: this version of wasmtime compiled the bytes at build time, and they never change.
    unsafe { Module::deserialize_raw(&engine, CODE.0.as_slice().into()) }
}

#[cfg(not(target_os = "linux"))]
pub fn load(config: &mut Config) -> Result<Module> {
    // SAFETY: this version of wasmtime compiled the bytes at build time.
    unsafe { Module::deserialize(&Engine::new(config)?, CODE.0.as_slice()) }
}

/// Gives a fresh instance's memory its initial data.
pub fn initialise(memory: &mut [u8]) {
    let pages = &mut memory[DATA_ADDRESS..][..DATA.0.len()];
    // Linux before 5.13 refuses this.
    #[cfg(target_os = "linux")]
    {
        let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED | libc::MREMAP_DONTUNMAP;
        let (from, to) = (DATA.0.as_ptr().cast_mut().cast(), pages.as_mut_ptr());
        // SAFETY: both ranges are whole pages. `pages` is ours to overwrite, and stays private and writable.
        // `DATA` stays mapped, and is never written, so it goes on reading as the executable's file does.
        if unsafe { libc::mremap(from, pages.len(), pages.len(), flags, to) } != libc::MAP_FAILED {
            return;
        }
    }
    pages.copy_from_slice(&DATA.0);
}
