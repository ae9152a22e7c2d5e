//! For this repository's own tests and fuzzers, which lie outside the crate. Nothing here is a promise.
//!
//! Items are named one by one, because the compiler takes whatever is named here to be in use.

pub mod agents {
    pub use crate::protocol::agents::{Agent, decide};
}

pub mod analysis {
    pub use crate::protocol::analysis::Analysis;
}

pub mod config {
    pub use crate::judge::config::schema;
}

pub mod effects {
    pub use crate::facts::effects::{Action, Class, Command, Deleting, Facts, MAX_COMMAND_BYTES, Writing};
}

pub mod eval {
    pub use crate::eval::{FileAccess, evaluate};
}

pub mod explain {
    pub use crate::protocol::explain::Explanation;
}

pub mod git {
    pub use crate::world::git::{Pathspec, Repositories, Site, Unreadable};
}

pub mod guard {
    pub use crate::judge::guard::misconfigured;
}

pub mod host {
    pub use crate::base::host::{Disk, DiskError};
}

pub mod loss {
    pub use crate::loss::{Extent, Gap, Loss, Losses, RefName, Scan};
}

pub mod machine {
    pub use crate::world::effort::Cost;
    pub use crate::world::machine::{Additions, Location, Machine};
}

pub mod mask {
    pub use crate::base::mask::mask;
}

pub mod model {
    pub use crate::judge::model::ModelReply;
}

pub mod notation {
    pub use crate::facts::notation::{are_same, effects};
}

pub mod path {
    pub use crate::base::path::{join, name, parent, relative_to};
}

pub mod policy {
    pub use crate::judge::policy::{escape_glob, schema};
}

pub mod rules {
    pub use crate::judge::rules::{Rule, objections, registry};
}

pub mod syntax {
    pub use crate::parse::syntax::MAX_NESTING;
}

pub mod table {
    pub use crate::catalog::table::{Entry, Table};
}

pub mod text {
    pub use crate::base::text::{Hole, has_opaque, has_wildcard, is_known};

    pub mod pattern {
        pub use crate::base::text::pattern::{from_glob, matches};
    }
}
