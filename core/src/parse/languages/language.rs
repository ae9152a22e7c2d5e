//! The languages that are read. The build script includes this file too, since the table's format names them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Sed,
    Awk,
    Jq,
    Sql,
    Redis,
    Mongo,
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
    Lua,
    R,
    Julia,
    Elixir,
}
