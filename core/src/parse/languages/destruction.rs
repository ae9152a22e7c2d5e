//! The ways to destroy stored data wholesale.

use std::fmt;

/// What is destroyed. It is shown as a phrase that completes "would …".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Destruction {
    /// By its name, or else the one that the client is connected to.
    DropDatabase(Option<String>),
    /// A table, schema, column, collection or the like. `kind` is the store's own word for it.
    Drop {
        kind: String,
        name: String,
    },
    DropUnnamedCollection,
    /// All that this role owns.
    DropOwned(String),
    /// Every series of this measurement.
    DropSeries(String),
    EmptyDatabase,
    EmptyTable(String),
    DeleteAll(Records),
    OverwriteAll(Records),
    /// A tool's command, or a library's method, that is known to drop or reset data.
    Reset {
        by: String,
    },
    Redis(RedisLoss),
}

/// Everything in one table, collection or graph.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Records {
    Rows(String),
    RowsOfUnnamedTable,
    Documents(String),
    /// Those that this method of a driver reaches.
    ReachedBy(String),
    /// Those that a graph query's pattern matches.
    Matched,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RedisLoss {
    AllDatabases,
    OneDatabase,
    /// A script flushes one database or all.
    ScriptedFlush,
    ClusterNode,
    Unsaved,
    Replaced,
}

impl Destruction {
    /// The dropping of what a store calls a `kind`.
    pub fn dropping(kind: &str, name: impl Into<String>) -> Self {
        let name = name.into();
        match kind {
            "database" if !name.is_empty() => Self::DropDatabase(Some(name)),
            _ => Self::Drop { kind: kind.into(), name },
        }
    }
}

impl fmt::Display for Destruction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DropDatabase(Some(name)) => write!(out, "drop the database {name}"),
            Self::DropDatabase(None) => out.write_str("drop the database"),
            Self::Drop { kind, name } => write!(out, "drop the {kind} {name}"),
            Self::DropUnnamedCollection => out.write_str("drop a collection"),
            Self::DropOwned(role) => write!(out, "drop everything owned by {role}"),
            Self::DropSeries(measurement) => write!(out, "drop every series of {measurement}"),
            Self::EmptyDatabase => out.write_str("empty the database"),
            Self::EmptyTable(table) => write!(out, "empty the table {table}"),
            Self::DeleteAll(records) => write!(out, "delete {records}"),
            Self::OverwriteAll(records) => write!(out, "overwrite {records}"),
            Self::Reset { by } => write!(out, "drop or reset data with `{by}`"),
            Self::Redis(loss) => out.write_str(match loss {
                RedisLoss::AllDatabases => "delete every key of every Redis database",
                RedisLoss::OneDatabase => "delete every key of the Redis database",
                RedisLoss::ScriptedFlush => "delete every Redis key",
                RedisLoss::ClusterNode => "reset the Redis cluster node",
                RedisLoss::Unsaved => "stop Redis and discard its unsaved data",
                RedisLoss::Replaced => "replace all Redis data with another server's",
            }),
        }
    }
}

impl fmt::Display for Records {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rows(table) => write!(out, "every row of {table}"),
            Self::RowsOfUnnamedTable => out.write_str("every row of a table"),
            Self::Documents(collection) => write!(out, "every document of {collection}"),
            Self::ReachedBy(method) => write!(out, "every record with `{method}`"),
            Self::Matched => out.write_str("everything that the pattern matches"),
        }
    }
}
