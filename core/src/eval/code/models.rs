//! The database models of Django, Rails and Laravel, which the project defines but which all share a few methods.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::value::Value;
use crate::parse::languages::Language::{Php, Python, Ruby};
use crate::parse::languages::{CodeEffect, Destruction, Records};

impl Interpreter<'_> {
    /// A call that the library lacks. It stays unknown, but it may also be seen to empty a table.
    pub fn model_call(&mut self, name: &str, arguments: &Arguments) -> Value {
        let result = self.unknown_call(name, arguments);
        if let Some(handle) = self.driver_call(name, arguments) {
            return handle.with(result.origins);
        }
        let Some((owner, method)) = name.rsplit_once('.').or_else(|| name.rsplit_once("::")) else { return result };
        let table = arguments.at(0).texts().concat();
        let loss = match (self.dialect, method, arguments.items.len()) {
            // These narrow nothing, so what follows acts on every row.
            (Python, "all", 0) if owner.ends_with(".objects") => return Value::global(name),
            (Ruby, "all" | "unscoped", 0) | (Php, "query", 0) => return Value::global(owner),
            (Php, "table", 1) if owner == "DB" => return Value::global(&table),
            (Python, "delete", 0) if owner.ends_with(".objects.all") => {
                Destruction::DeleteAll(Records::Rows(owner.trim_end_matches(".objects.all").into()))
            }
            (Python, "call_command", _) if matches!(table.as_str(), "flush" | "reset_db") => Destruction::EmptyDatabase,
            (Ruby, "delete_all" | "destroy_all", 0) | (Php, "truncate" | "delete", 0) => {
                Destruction::DeleteAll(Records::Rows(owner.into()))
            }
            (Php, "drop" | "dropIfExists", 1) if owner == "Schema" => Destruction::dropping("table", table),
            _ => return result,
        };
        self.record(CodeEffect::DestroyData(loss));
        result
    }
}
