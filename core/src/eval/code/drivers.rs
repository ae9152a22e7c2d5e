//! Database drivers and AWS's SDK. Their calls stay unknown, but the many libraries share a few names for destroying.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::value::Value;
use crate::base::text::is_among;
use crate::catalog::libraries::drivers::{ADDRESS_OPTIONS, MODULES, OPENERS, QUERIES, QUERIES_ONCE_OPEN, WIPES};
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
            self.note_address(name, arguments);
            return Some(Value::global(name));
        }
        self.database_method(name, arguments)
    }

    fn note_address(&mut self, opener: &str, arguments: &Arguments) {
        let first = arguments.positional().into_iter().next().filter(|first| first.collection().is_none());
        let options = ADDRESS_OPTIONS.iter().filter_map(|option| arguments.option(option));
        let mut given: Vec<String> = first.into_iter().chain(options).flat_map(|value| value.texts()).collect();
        given.retain(|name| *name != hidden());
        // `client.connect()` opens what the client was made for.
        let is_same = given.is_empty() && self.state.driver.as_ref().is_some_and(|(last, _)| opener.starts_with(last));
        if !is_same {
            (self.state.driver, self.state.database) = (Some((opener.into(), given)), None);
        }
    }

    /// `name` ends in the method. Before that stands as much of its receiver as is known.
    pub fn database_method(&mut self, name: &str, arguments: &Arguments) -> Option<Value> {
        let (owner, method) = name.rsplit_once('.').or_else(|| name.rsplit_once("::")).unwrap_or(("", name));
        let (first, is_open) = (arguments.at(0), self.state.driver.is_some());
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
            _ => return None,
        };
        let (opener, mut database) = self.state.driver.clone().unwrap_or_default();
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
        let texts = query.texts();
        self.spend(texts.iter().map(|text| text.len() / 16).sum());
        let effects = texts.iter().filter(|_| self.steps > 0).flat_map(|text| sql::effects(text));
        effects
            .filter_map(|effect| if let CodeEffect::DestroyData(what) = effect { Some(what) } else { None })
            .collect()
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
                return Some(Value::data(self.recorder.origin(aws(service, verb))));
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
