//! Library calls that only compute: with collections, text and paths.

use super::arguments::Arguments;

use super::interpreter::Interpreter;
use super::texts::{expand_user, expand_variables, file_url, format, parent, resolve, sibling};
use super::value::{DECODING, DOWNLOAD, PATH, Shape, Value, origins};
use crate::base::path;
use crate::base::text::{self, is_among};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::scripting::tree::Leave;
use crate::parse::languages::{CodeEffect, Language, hidden};

/// How many of a path's ancestors are worked out.
const MOST_ANCESTORS: usize = 8;

impl Interpreter<'_> {
    /// Carries out a library call. A method's receiver is its first argument.
    pub fn perform(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Value {
        let name = name.rsplit('.').next().unwrap_or(name);
        match primitive {
            Primitive::Each => return self.map(name, arguments),
            Primitive::Wrap => return arguments.all().next().cloned().unwrap_or_default(),
            Primitive::MakeRequire => return Value::global("require"),
            Primitive::NewOptionParser => return self.new_option_parser(name, arguments),
            _ => {}
        }
        let was_at_start = primitive == Primitive::ChangeDirectory && !self.recorder.has_changed_directory();
        if let Some(result) =
            self.pure(primitive, name, arguments).or_else(|| self.path_text(primitive, name, arguments))
        {
            self.compute(arguments);
            return result;
        }
        let result = match primitive {
            Primitive::Compute | Primitive::Add | Primitive::Mutate => return self.compute(arguments),
            Primitive::Unknown => return self.unknown_call(name, arguments),
            Primitive::Include => return self.member(&arguments.at(0), "*"),
            Primitive::OpenSqlite
            | Primitive::OpenPostgres
            | Primitive::Query
            | Primitive::Shell
            | Primitive::Spawn
            | Primitive::Replace
            | Primitive::Evaluate
            | Primitive::Import
            | Primitive::ImportRelative
            | Primitive::Connect => self.process(primitive, name, arguments),
            _ => self.file(primitive, name, arguments),
        };
        // A callback gets the result, or each of its items.
        let given = if self.language == Language::Ruby { self.block_value(&result) } else { result.clone() };
        let mut answer = result;
        for argument in arguments.all() {
            match argument.shape {
                Shape::Function(_) => answer.origins |= self.call_with_result(argument, given.clone()).origins,
                _ => self.escape(argument),
            }
        }
        // Ruby's `chdir` comes back after its block.
        if primitive == Primitive::ChangeDirectory
            && arguments.all().any(Value::is_function)
            && (was_at_start || !self.is_typed())
        {
            self.record(CodeEffect::ChangeDirectory(if was_at_start {
                self.surroundings.cwd.into()
            } else {
                hidden()
            }));
        }
        answer
    }

    fn call_with_result(&mut self, callback: &Value, result: Value) -> Value {
        match &callback.shape {
            // Node gives an error first.
            Shape::Function(closure)
                if self.language == Language::JavaScript
                    && closure.function.parameters.len() > 1
                    && !self.is_typed() =>
            {
                self.call(callback, &Arguments::of([Value::nothing(), result]))
            }
            _ => self.call_back(callback, result),
        }
    }

    fn block_value(&mut self, result: &Value) -> Value {
        if result.collection().is_some() { self.either(result.items()) } else { result.clone() }
    }

    fn pure(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Option<Value> {
        let (first, all) = (arguments.at(0), origins(arguments.all()));
        let is_environment = matches!(first.shape, Shape::Environment);
        Some(match primitive {
            Primitive::Summarize => Value::number(),
            Primitive::Count
            | Primitive::IsEmpty
            | Primitive::Contains
            | Primitive::StartsWith
            | Primitive::EndsWith
            | Primitive::IsTrue
            | Primitive::IsOfKind => self.test(primitive, arguments),
            Primitive::Exit | Primitive::Abort | Primitive::Raise => {
                self.show(if primitive == Primitive::Exit { 0 } else { all });
                self.leave(if primitive == Primitive::Raise { Leave::Raise } else { Leave::Exit });
                Value::default()
            }
            Primitive::Slice => self
                .for_options(&first, |run, list| run.slice(list, arguments.positional().get(1..).unwrap_or_default())),
            Primitive::Print => {
                // Given no stream, `yaml.dump` gives the text.
                if !name.ends_with("dump") || arguments.items.len() > 1 {
                    self.show(all);
                }
                Value::data(all)
            }
            Primitive::Keep if self.language == Language::Perl => self.loose(arguments.positional()),
            Primitive::Keep
                if is_environment && name != "copy" && self.language == Language::Python && name != "str" =>
            {
                Value::default()
            }
            Primitive::Keep => match &first.shape {
                Shape::Collection(_) if !is_among(name, "str String toString to_s") => self.loose(first.items()),
                Shape::Path(_) | Shape::Either(_) if is_among(name, "str fspath to_s as_posix") => {
                    self.build(&[first], |text| Value::text(&text.concat()))
                }
                Shape::Text(_) | Shape::Path(_) | Shape::Either(_) | Shape::Number(_) => first,
                _ => Value::data(all),
            },
            Primitive::Enumerate => {
                let item = self.either(first.items());
                let pair = self.list(vec![Value::number(), item]);
                self.loose(vec![pair])
            }
            Primitive::Get if is_environment => self.variable(&arguments.at(1), arguments.get(2).as_ref()),
            Primitive::Get => {
                let found = self.index(&first, &arguments.at(1));
                match arguments.get(2) {
                    Some(default) => self.or_default(found, default),
                    None => found,
                }
            }
            Primitive::Variable => self.variable(&first, arguments.get(1).as_ref()),
            Primitive::SetVariable => {
                self.state.has_changed_environment = true;
                Value::default()
            }
            Primitive::Values if first.exact().is_some() => self.list(first.items()),
            Primitive::Values => Value::data(all),
            Primitive::Keys if first.exact().is_some() && !self.is_typed() => self.list(first.keys()),
            Primitive::Keys => Value::data(all & (DOWNLOAD | DECODING | PATH)),
            Primitive::Pairs => match first.exact() {
                Some(items) => {
                    let key = |key: &Option<String>| key.as_deref().map_or_else(Value::default, Value::text);
                    let pairs = items.iter().map(|(name, value)| self.list(vec![key(name), value.clone()])).collect();
                    self.list(pairs)
                }
                None => Value::data(all),
            },
            Primitive::Decode => Value::data(all | DECODING),
            Primitive::Format if !arguments.is_loose => {
                let opening = if self.language == Language::Python { '{' } else { '%' };
                self.build(&arguments.positional(), |texts| Value::text(&format(texts, opening))).with(all & !PATH)
            }
            Primitive::JoinText => {
                let (separator, list) = match self.language {
                    Language::Python => (first, arguments.at(1)),
                    _ => (arguments.at(1), first),
                };
                match (separator.known(), list.exact()) {
                    (Some(separator), Some(_)) => {
                        self.build(&list.items(), |texts| Value::text(&texts.join(separator)))
                    }
                    _ => Value::data(all & !PATH),
                }
            }
            Primitive::Split => {
                match (first.known().filter(|text| !text.contains(['"', '\'', '\\'])), arguments.get(1)) {
                    (Some(text), None) => self.list(text.split_whitespace().map(Value::text).collect()).with(all),
                    (Some(text), Some(separator)) if arguments.items.len() == 2 && separator.known().is_some() => {
                        self.list(text.split(separator.known()?).map(Value::text).collect()).with(all)
                    }
                    _ => Value::data(all),
                }
            }
            Primitive::Format => Value::data(all),
            _ => return None,
        })
    }

    fn path_text(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Option<Value> {
        let mut parts = if arguments.is_loose { vec![arguments.at(1)] } else { arguments.positional() };
        let is_object = primitive == Primitive::MakePath
            || (arguments.at(0).origins & PATH != 0 && !is_among(name, "dirname abspath realpath"));
        let make = if is_object { Value::path } else { Value::text };
        let variable = self.surroundings.variable;
        // `Path.home()` and `Path.cwd()` give objects.
        let place = if self.language == Language::Python && name != "getcwd" { Value::path } else { Value::text };
        if !matches!(
            primitive,
            Primitive::MakePath
                | Primitive::JoinPath
                | Primitive::ResolvePath
                | Primitive::Sibling
                | Primitive::ExpandUser
                | Primitive::Url
        ) {
            parts.truncate(1);
        }
        Some(match primitive {
            Primitive::MakePath => self.build(&parts, |parts| Value::path(&resolve(parts))).with(PATH),
            Primitive::ResolvePath => self.build(&parts, |parts| Value::text(&resolve(parts))),
            Primitive::JoinPath => self.build(&parts, |parts| Value::text(&parts.join("/"))),
            Primitive::Parent => self.build(&parts, |path| make(&parent(&path.concat()))),
            Primitive::Ancestors => {
                let mut ancestors = Vec::new();
                for _ in 0..MOST_ANCESTORS {
                    parts = vec![self.build(&parts, |path| Value::path(&parent(&path.concat())))];
                    ancestors.extend_from_slice(&parts);
                }
                self.list(ancestors)
            }
            Primitive::Url => self.build(&parts, |parts| Value::text(&file_url(parts))),
            Primitive::PathOfUrl => self.build(&parts, |url| Value::text(url.concat().trim_start_matches("file://"))),
            Primitive::UrlOfPath => self.build(&parts, |path| Value::text(&format!("file://{}", path.concat()))),
            Primitive::BaseName => self.build(&parts, |path| Value::text(path::name(&path.concat()))),
            Primitive::Sibling => self.build(&parts, |parts| Value::path(&sibling(name, parts))),
            Primitive::ExpandUser => {
                parts.reverse();
                self.build(&parts, |parts| make(&expand_user(&resolve(parts), &variable("HOME"))))
            }
            Primitive::ExpandVariables => {
                self.build(&parts, |text| Value::text(&expand_variables(&text.concat(), variable)))
            }
            Primitive::Home => place(&variable("HOME")),
            Primitive::WorkingDirectory if self.recorder.has_changed_directory() => place("."),
            Primitive::WorkingDirectory => place(self.surroundings.cwd),
            Primitive::TempDirectory => Value::text(&self.temp_directory()),
            _ => return None,
        })
    }

    pub fn temp_directory(&self) -> String {
        Some((self.surroundings.variable)("TMPDIR"))
            .filter(|path| text::is_known(path) && !path.is_empty())
            .map_or_else(|| "/tmp".into(), |directory| crate::base::path::normalize(&directory))
    }
}
