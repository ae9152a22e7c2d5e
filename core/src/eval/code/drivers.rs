//! Database drivers and AWS's SDK. Their calls stay unknown, but the many libraries share a few names for destroying.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::state::Connection;
use super::texts::{database_file, with_plain_clauses};
use super::value::{Origins, Value};
use crate::base::text::{self, is_among};
use crate::catalog::libraries::drivers::{
    ADDRESS_OPTIONS, CHANGES, FILE_MODULES, MODULES, OPENERS, QUERIES, QUERIES_ONCE_OPEN, WIPES,
};
use crate::parse::languages::{CodeEffect, Destruction, Records, hidden, sql};

impl Interpreter<'_> {
    /// Looks at a call of a dotted name that the library lacks. Gives its result, where later calls depend on that.
    pub fn driver_call(&mut self, name: &str, arguments: &Arguments) -> Option<Value> {
        let names: Vec<&str> = name.split(['.', ':']).filter(|name| !name.is_empty()).collect();
        let (root, method) = (names.first()?.split('/').next()?, *names.last()?);
        if root == "boto3" {
            return self.aws_call(&names, arguments);
        }
        if MODULES.contains(&root) && (names.len() == 1 || OPENERS.contains(&method)) {
            return Some(Value::global(name).with(self.note_address(root, name, arguments)));
        }
        self.database_method(name, arguments)
    }

    fn note_address(&mut self, module: &str, opener: &str, arguments: &Arguments) -> Origins {
        let first = arguments.positional().into_iter().next().filter(|first| first.collection().is_none());
        let options = ADDRESS_OPTIONS.iter().filter_map(|option| arguments.option(option));
        // knex keeps them one level down.
        let addresses = first.into_iter().chain(options).map(|value| value.field("filename").cloned().unwrap_or(value));
        let mut given: Vec<String> = addresses.flat_map(|value| value.texts()).collect();
        let takes_file = FILE_MODULES.contains(&module)
            || arguments
                .option("storage filename connection")
                .is_some_and(|place| place.field("filename").is_some() || arguments.option("connection").is_none());
        let file = |address: &String| database_file(address).or(takes_file.then_some(address)).map(String::from);
        let files = given.iter().filter_map(file).collect();
        given.retain(|name| *name != hidden());
        // `client.connect()` opens what the client was made for.
        let is_same =
            given.is_empty() && self.state.connection.driver.as_ref().is_some_and(|(last, _)| opener.starts_with(last));
        if is_same {
            return self
                .state
                .connections
                .iter()
                .rev()
                .find(|(_, known)| known.driver == self.state.connection.driver)
                .map_or(0, |(mark, _)| *mark);
        }
        self.open_connection(Connection { client: None, driver: Some((opener.into(), given)), files })
    }

    /// Opens a database that this client program could open too.
    pub fn open_with_client(&mut self, client: &'static str, name: Value) -> Value {
        let files = if client == "sqlite3" { name.texts() } else { Vec::new() };
        let driver = self.state.connection.driver.clone();
        Value::data(self.open_connection(Connection { client: Some((client, name)), driver, files }))
    }

    fn open_connection(&mut self, connection: Connection) -> Origins {
        let mark = self.recorder.origin(None);
        if mark != 0 {
            self.state.connections.push((mark, connection.clone()));
        }
        self.state.connection = connection;
        mark
    }

    /// A value with these origins is used, so the queries that follow go to the database that it came from.
    pub fn use_connection(&mut self, origins: Origins) {
        if let Some((_, connection)) = self.state.connections.iter().rev().find(|(mark, _)| origins & mark != 0) {
            self.state.connection = connection.clone();
        }
    }

    /// A script's own file of data, whose place is not known, is like any other computed path.
    fn is_on_computed_file(&self) -> bool {
        let files = &self.state.connection.files;
        !self.is_typed() && !files.is_empty() && files.iter().all(|file| text::has_opaque(file))
    }

    fn query_texts(&self, query: &Value) -> Vec<String> {
        let mut texts = query.texts();
        if !self.is_typed() {
            texts.retain(|text| !text.trim_start().starts_with(text::is_hole) && !self.is_on_computed_file());
            // A script that makes a new database often starts so.
            let files = &self.state.connection.files;
            if !files.is_empty() && files.iter().all(|file| self.is_there(file) == Some(false)) {
                texts.retain(|text| !text.to_ascii_lowercase().contains("drop table if exists"));
            }
            texts = texts.iter().map(|text| with_plain_clauses(text)).collect();
        }
        texts
    }

    /// A query counts as the client command that does the same, which names the database that is at stake.
    pub fn query(&mut self, sql: &Value) -> Value {
        let Some((client, database)) = self.state.connection.client.clone() else {
            self.database_method("execute", &Arguments::of([sql.clone()]));
            return self.unknown("a call to `execute`");
        };
        let flag = (client == "psql").then(|| "-c".to_owned());
        for name in database.texts() {
            for query in self.query_texts(sql) {
                let words = [client.into(), name.clone()].into_iter().chain(flag.clone()).chain([query]).collect();
                self.record(if name == ":memory:" { CodeEffect::ChangeData } else { CodeEffect::Spawn(words) });
            }
        }
        Value::default()
    }

    fn edit_database_files(&mut self) {
        for file in self.state.connection.files.clone() {
            if !file.is_empty() && !file.starts_with(':') {
                self.record(CodeEffect::Edit(file));
            }
        }
    }

    /// `name` ends in the method. Before that stands as much of its receiver as is known.
    pub fn database_method(&mut self, name: &str, arguments: &Arguments) -> Option<Value> {
        let (owner, method) = name.rsplit_once('.').or_else(|| name.rsplit_once("::")).unwrap_or(("", name));
        let (first, is_open) = (arguments.at(0), self.state.connection.driver.is_some());
        let matches_all = arguments.items.is_empty() || first.exact().is_some_and(<[_]>::is_empty);
        let losses = match method {
            // SQLAlchemy's `session.query(User)`.
            "query" if first.is_global() => return Some(Value::global("query")),
            "delete" if owner.ends_with("query") && arguments.positional().is_empty() => {
                vec![Destruction::DeleteAll(Records::RowsOfUnnamedTable)]
            }
            "dropDatabase" | "drop_database" if first.known().is_some() => {
                vec![Destruction::dropping("database", first.known()?)]
            }
            "deleteMany" | "delete_many" if matches_all => {
                vec![Destruction::DeleteAll(Records::ReachedBy(method.into()))]
            }
            "drop" if is_open && arguments.items.is_empty() => vec![Destruction::DropUnnamedCollection],
            _ if WIPES.contains(&method) => vec![Destruction::Reset { by: method.into() }],
            _ if QUERIES.contains(&method) || (is_open && QUERIES_ONCE_OPEN.contains(&method)) => {
                self.losses_of_query(&first)
            }
            _ if CHANGES.contains(&method) => {
                self.edit_database_files();
                return None;
            }
            _ => return None,
        };
        if losses.is_empty() || self.is_on_computed_file() {
            return None;
        }
        self.edit_database_files();
        let (opener, mut database) = self.state.connection.driver.clone().unwrap_or_default();
        // `client.shop.orders` names the database too.
        let path = owner.strip_prefix(&opener).filter(|_| is_open).and_then(|path| path.strip_prefix('.'));
        database.extend(path.and_then(|path| path.split('.').next()).map(String::from));
        for what in losses {
            self.record(if database.is_empty() {
                CodeEffect::DestroyData(what)
            } else {
                CodeEffect::DestroyDataIn(what, database.clone())
            });
        }
        None
    }

    fn losses_of_query(&mut self, query: &Value) -> Vec<Destruction> {
        let mut losses = Vec::new();
        for text in self.query_texts(query) {
            self.spend(text.len() / 16);
            for effect in if self.steps > 0 { sql::effects(&text) } else { Vec::new() } {
                match effect {
                    CodeEffect::DestroyData(what) => losses.push(what),
                    CodeEffect::ChangeData if !text.starts_with(text::is_hole) => self.edit_database_files(),
                    CodeEffect::Edit(attached) => self.record(CodeEffect::Edit(attached)),
                    _ => {}
                }
            }
        }
        losses
    }

    /// A client's methods are the `aws` command's verbs, which the program table knows.
    fn aws_call(&mut self, names: &[&str], arguments: &Arguments) -> Option<Value> {
        let aws = |service: &str, verb: &str| {
            let service = if service == "s3" { "s3api" } else { service };
            CodeEffect::Spawn(vec!["aws".into(), service.into(), verb.replace('_', "-")])
        };
        match *names {
            [_, "Session"] => return Some(Value::global("boto3")),
            [_, "client" | "resource"] => return Some(Value::global(&format!("boto3.{}", arguments.at(0).known()?))),
            [_, "s3", .., "Bucket" | "all"] => return Some(Value::global(&names.join("."))),
            [_, "s3", "Bucket", .., "delete"] => self.record(aws("s3", "delete_bucket")),
            // What is fetched counts only where it is shown.
            [_, service, verb] if verb.starts_with("get_") => {
                return Some(Value::data(self.origin(aws(service, verb))));
            }
            [_, service, verb]
                if is_among(verb.split('_').next()?, "delete terminate purge")
                    && arguments.option("DryRun").is_none() =>
            {
                self.record(aws(service, verb))
            }
            _ => {}
        }
        None
    }
}
