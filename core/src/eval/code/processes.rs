//! Library calls that run something else: commands, code, modules and requests.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::value::{DOWNLOAD, Value, combinations, origins};
use crate::base::text::{self, Hole};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::scripting::parse;
use crate::parse::languages::scripting::tree::Leave;
use crate::parse::languages::{CodeEffect, Language};

impl Interpreter<'_> {
    pub fn process(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Value {
        let first = arguments.at(0);
        match primitive {
            Primitive::Evaluate => self.for_options(&first, Self::run_text),
            Primitive::Import => self.for_options(&first, Self::import),
            Primitive::ImportRelative => self.for_options(&first, Self::import_relative),
            Primitive::OpenSqlite => self.open_with_client("sqlite3", first),
            Primitive::OpenPostgres => self.open_with_client("psql", first),
            Primitive::Query => self.query(&arguments.at(1)),
            Primitive::Connect => {
                for url in first.texts() {
                    self.record(CodeEffect::Connect(url));
                }
                self.send(origins(arguments.all()));
                Value::data(DOWNLOAD)
            }
            Primitive::Replace => {
                self.unknown(&format!("the program that `{name}` starts"));
                self.command(Primitive::Spawn, name, &Arguments::of([arguments.at(1)]))
            }
            _ => self.command(primitive, name, arguments),
        }
    }

    fn command(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Value {
        let prefers_shell = primitive == Primitive::Shell;
        let has_hidden_options = arguments.is_loose && self.language != Language::Perl;
        if self.state.has_changed_environment
            || has_hidden_options
            || arguments.option("env executable input stdin").is_some()
        {
            self.unknown(&format!("the environment or input that `{name}` is given"));
        }
        self.send(origins(arguments.all()));
        let is_options =
            |value: &Value| value.collection().is_some_and(|map| map.items.iter().any(|(key, _)| key.is_some()));
        let given: Vec<Value> = match self.dialect {
            Language::Python | Language::Php | Language::Lua | Language::R => vec![arguments.at(0)],
            Language::JavaScript if prefers_shell => vec![arguments.at(0)],
            _ if name == "popen" => vec![arguments.at(0)],
            _ => arguments.positional().into_iter().filter(|value| !is_options(value)).collect(),
        };
        let is_one_string =
            matches!(given.as_slice(), [only] if only.options().iter().all(|option| option.collection().is_none()));
        let uses_shell = (prefers_shell && is_one_string) || arguments.option("shell").is_some();
        let directories = arguments.option("cwd chdir").map(|directory| directory.texts());
        // What a command does depends on where it runs.
        if !self.is_typed() && directories.iter().flatten().any(|directory| text::has_opaque(directory)) {
            return Value::default();
        }
        let Some((first, rest)) = given.split_first() else { return self.unknown(&format!("a call to `{name}`")) };
        for first in first.options() {
            let mut words = Vec::new();
            for part in [&first].into_iter().chain(rest) {
                words.extend(if part.collection().is_some() { part.items() } else { vec![part.clone()] });
                if part.collection().is_some() && part.exact().is_none() {
                    self.unknown("a command whose words are computed");
                }
            }
            for words in combinations(&words) {
                let quoted = || words.iter().map(|word| text::quote(word)).collect::<Vec<_>>().join(" ");
                let script = if uses_shell { words.join(" ") } else { quoted() };
                match &directories {
                    Some(all) => {
                        for cwd in all {
                            self.shell(&format!("cd {} && {{ {script}\n}}", text::quote(cwd)));
                        }
                    }
                    None if uses_shell => _ = self.shell(&script),
                    None => self.record(CodeEffect::Spawn(words)),
                }
            }
        }
        Value::default()
    }

    pub fn shell(&mut self, script: &str) -> Value {
        if text::has_opaque(script) {
            self.unknown("a command that is built from hidden text");
        }
        self.spend(script.len() / 16);
        self.record(CodeEffect::Shell(script.into()));
        Value::default()
    }

    fn run_text(&mut self, code: &Value) -> Value {
        let source = code.texts().concat();
        let is_foreign = Hole::Downloaded.is_in(&source) || Hole::Decoded.is_in(&source);
        if is_foreign {
            self.record(CodeEffect::Evaluate(source.clone()));
        }
        // A hole in the code is itself read as an `eval`, so one that stands alone ends here.
        let stands_alone = !source.contains(['(', ' ', '.', '`']) && !text::is_known(&source);
        if is_foreign || stands_alone || self.steps == 0 {
            return self.unknown("code that is built from hidden text").with(code.origins);
        }
        if text::has_opaque(&source) {
            self.unknown("code that is built from hidden text");
        }
        self.spend(source.len());
        let code = parse(self.language, &source, self.state.depth / 2);
        self.bounded(Leave::Exit, |run| run.evaluate(&code))
    }
}
