//! Works out what a shell command would do, and judges what would be lost.
//!
//! The layers are listed in the order of the pipeline, and each imports only from those above it.
//! Only what the last modules name is public, so that the compiler finds whatever nothing uses.
//! Nothing here touches a file, the clock or the environment except through a [`host::Host`].

/// Declares the statics that `core/knowledge/NAME.toml` compiles to. See `core/knowledge/README.md`.
macro_rules! knowledge {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/knowledge/", $name, ".rs"));
    };
}

mod base;

mod parse;

mod catalog;

mod world;

mod facts;

mod eval;

mod loss;

mod judge;

mod history;

mod protocol;

/// Judges a call. [`Guard::check`](guard::Guard::check) is the place to start.
pub mod guard {
    pub use crate::eval::{FileAccess, SearchPattern};
    pub use crate::judge::config::Mistake;
    pub use crate::judge::guard::{
        Call, Caller, Cause, Context, Decision, Guard, Judgement, Question, Source, Verdict,
    };
}

/// The outside world, as the guard reads it.
pub mod host {
    #[cfg(not(target_arch = "wasm32"))]
    pub use crate::base::host::SystemHost;
    pub use crate::base::host::{Entry, FileError, FileKind, Host, MemoryHost, Metadata, Timestamp};
}

/// Lets a caller answer the workspace questions itself.
pub mod machine {
    pub use crate::world::machine::{DefaultWorkspace, Workspace};
}

pub mod syntax {
    pub use crate::parse::syntax::Shell;
}

/// What the WebAssembly module and the binary need: the requests, their answers, and a few helpers.
pub mod api {
    #[cfg(not(target_arch = "wasm32"))]
    pub use crate::base::host::SystemDisk;
    pub use crate::base::host::name;
    pub use crate::base::text::encoding::{split_mark, to_text, without_mark};
    pub use crate::base::text::printable;
    pub use crate::facts::effects::Class;
    pub use crate::history::StoreStatus;
    pub use crate::history::report::{AllowReport, ListedEntry, ListedFile, ListedYes, Today, UndoReport};
    pub use crate::judge::config::is_well_formed_key;
    pub use crate::judge::guard::reports::{ConfigReport, KeyStatus, PolicyMatch, PolicyReport};
    pub use crate::judge::model::{ModelReply, ModelRequest};
    pub use crate::judge::policy::{Approval, Approve, Example, PolicyScope, PolicySource, RuleReport};
    pub use crate::loss::Threat;
    pub use crate::protocol::agents::{Agent, AgentPlaces, HookReply, LogEntry, MAX_PAYLOAD_BYTES, Reviewed};
    pub use crate::protocol::api::*;
    pub use crate::protocol::explain::{ExplainedCommand, ExplainedCopies, Explanation};
    pub use crate::world::store::Occasion;

    pub mod path {
        pub use crate::base::path::{ancestors, from_host, join, looks_windows};
    }
}

#[doc(hidden)]
pub mod internals;
