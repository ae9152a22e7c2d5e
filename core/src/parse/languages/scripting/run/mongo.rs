//! The globals of the MongoDB shell.

use super::Run;
use super::calls::Arguments;
use super::value::Value;
use crate::parse::languages::{Deed, Destruction, Language, Records, is_among};

const READS: &str = "find findOne count countDocuments estimatedDocumentCount distinct aggregate stats explain getIndexes
    getCollectionNames getCollectionInfos getName getUsers getRoles serverStatus version hello isMaster currentOp hostInfo
    dataSize totalSize status conf auth";
const CHANGES: &str =
    "insert insertOne insertMany save update updateOne updateMany replaceOne deleteOne deleteMany remove
    findOneAndUpdate findOneAndReplace findOneAndDelete findAndModify createIndex createIndexes dropIndex dropIndexes
    createCollection createView renameCollection createUser updateUser dropUser grantRolesToUser initiate";
const READING_COMMANDS: &str =
    "ping hello isMaster listDatabases listCollections serverStatus buildInfo dbStats collStats";

pub fn is_cursor_method(name: &str) -> bool {
    is_among(name, "limit skip pretty toArray count size next hasNext explain hint projection itcount")
}

impl Run<'_> {
    /// Carries out a call, if it is one of the shell's own.
    pub fn mongo(&mut self, name: &str, arguments: &Arguments) -> Option<Value> {
        if self.dialect != Language::Mongo {
            return None;
        }
        if is_among(
            name,
            "print printjson tojson ObjectId ISODate NumberInt NumberLong UUID quit sleep EJSON.stringify",
        ) {
            return Some(self.compute(arguments));
        }
        let (owner, method) = name.rsplit_once('.').filter(|_| name.starts_with("db.") || name.starts_with("rs."))?;
        let collection = owner.strip_prefix("db.").unwrap_or(owner);
        let first = arguments.at(0);
        let keys: Vec<&str> = first.exact().into_iter().flatten().filter_map(|(key, _)| key.as_deref()).collect();
        let matches_all = arguments.get(0).is_none() || first.exact().is_some_and(<[_]>::is_empty);
        let has_stage = |stage: &Value| Arguments::of([stage.clone()]).option("$out $merge").is_some();
        let destroy = |what| Some(Deed::DestroyData(what));
        let deed = match (method, keys.first().copied()) {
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
                Some(Deed::ChangeData)
            }
            ("runCommand" | "adminCommand", key) if is_among(key.or(first.known())?, READING_COMMANDS) => None,
            _ if is_among(method, READS) => None,
            _ if is_among(method, CHANGES) => Some(Deed::ChangeData),
            _ => return None,
        };
        deed.into_iter().for_each(|deed| self.record(deed));
        Some(self.compute(arguments))
    }
}
