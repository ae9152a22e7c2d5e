//! The npm package's run-time files, so that the OpenCode plugin can be installed without npm.

/// Each file's path inside the package, and its content.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/package_files.rs"));
