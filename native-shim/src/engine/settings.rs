//! The settings that the build script's compiler and the binary's runtime must agree on.

use wasmtime::{Collector, Config};

/// `os` is the system that the binary runs on.
pub fn config(os: &str) -> Config {
    let mut config = Config::new();
    config
        // wasm-bindgen keeps a table of references, which stays empty here, so their heap needs no room.
        .collector(Collector::Null)
        .gc_heap_reservation(0)
        .gc_heap_reservation_for_growth(0)
        .gc_heap_guard_size(0)
        .generate_address_map(false)
        .memory_init_cow(false)
        .wasm_backtrace_max_frames(None);
    // Registering unwind tables costs start-up time, and only Windows needs them.
    if os != "windows" {
        config.native_unwind_info(false);
    }
    config
}
