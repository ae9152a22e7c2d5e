//! The sample machine that verdict tests run on, and real git to build repositories with.

mod machine;
mod sandbox;
#[cfg(unix)]
pub mod stubs;

pub use machine::{APP, HOME, Variation, after, clean, dirty};
pub use sandbox::Sandbox;

/// Checks a generated file of the repository, or with `BASHGUARD_BLESS=1` rewrites it.
pub fn assert_generated(file: &str, content: &str) {
    let at = format!("{}/../{file}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BASHGUARD_BLESS").is_some_and(|bless| bless == "1") {
        std::fs::write(&at, content).unwrap();
    }
    assert!(std::fs::read_to_string(at).unwrap_or_default() == content, "{file} is stale: run scripts/generate");
}
