//! The globals of the MongoDB shell.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::value::Value;
use crate::catalog::libraries::mongo::{CHANGES, FUNCTIONS, READING_COMMANDS, READS};
use crate::parse::languages::{CodeEffect, Destruction, Language, Records};

impl Interpreter<'_> {
    /// Carries out a call, if it is one of the shell's own.
    pub fn mongo(&mut self, name: &str, arguments: &Arguments) -> Option<Value> {
        if self.dialect != Language::Mongo {
            return None;
        }
        if FUNCTIONS.contains(&name) {
            return Some(self.compute(arguments));
        }
        let (owner, method) = name.rsplit_once('.').filter(|_| name.starts_with("db.") || name.starts_with("rs."))?;
        let collection = owner.strip_prefix("db.").unwrap_or(owner);
        let first = arguments.at(0);
        let keys: Vec<&str> = first.exact().into_iter().flatten().filter_map(|(key, _)| key.as_deref()).collect();
        let matches_all = arguments.get(0).is_none() || first.exact().is_some_and(<[_]>::is_empty);
        let has_stage = |stage: &Value| Arguments::of([stage.clone()]).option("$out $merge").is_some();
        let destroy = |what| Some(CodeEffect::DestroyData(what));
        let effect = match (method, keys.first().copied()) {
            ("getSiblingDB" | "getMongo" | "getDB", _) => return Some(Value::global("db")),
            ("getCollection", _) => return Some(Value::global(&format!("db.{}", first.texts().pop()?))),
            ("dropDatabase", _) | ("runCommand" | "adminCommand", Some("dropDatabase")) => {
                destroy(Destruction::DropDatabase(None))
            }
            ("drop", _) => destroy(Destruction::dropping("collection", collection)),
            ("runCommand", Some("drop")) => {
                destroy(Destruction::dropping("collection", arguments.option("drop")?.texts().pop()?))
            }
            ("deleteMany" | "remove", _) if matches_all => {
                destroy(Destruction::DeleteAll(Records::Documents(collection.into())))
            }
            ("updateMany", _) if matches_all => {
                destroy(Destruction::OverwriteAll(Records::Documents(collection.into())))
            }
            ("aggregate", _) if first.exact().is_none() || first.items().iter().any(has_stage) => {
                Some(CodeEffect::ChangeData)
            }
            ("runCommand" | "adminCommand", key) if READING_COMMANDS.contains(&key.or(first.known())?) => None,
            _ if READS.contains(&method) => None,
            _ if CHANGES.contains(&method) => Some(CodeEffect::ChangeData),
            _ => return None,
        };
        if let Some(effect) = effect {
            self.record(effect);
        }
        Some(self.compute(arguments))
    }
}
