//! Hash tables with a quick hash. The standard one is slow on short keys, and in WebAssembly has no random seed either.

pub use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};
