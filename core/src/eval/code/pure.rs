//! Library calls that only compute: with collections, text and paths.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::texts::{expand_user, expand_variables, format, parent, resolve, sibling};
use super::value::{DECODING, DOWNLOAD, PATH, Shape, Value, origins};
use crate::base::path;
use crate::base::text::{self, is_among};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::Language;

impl Interpreter<'_> {
    /// Carries out a library call. A method's receiver is its first argument.
    pub fn perform(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Value {
        let name = name.rsplit('.').next().unwrap_or(name);
        if primitive == Primitive::Each {
            return self.map(name, arguments);
        }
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
            | Primitive::Connect => self.process(primitive, name, arguments),
            _ => self.file(primitive, name, arguments),
        };
        // A callback gets the result, or each of its items.
        let given = if self.language == Language::Ruby { self.block_value(&result) } else { result.clone() };
        let mut answer = result;
        for argument in arguments.all() {
            match argument.shape {
                Shape::Function(_) => answer.origins |= self.call_back(argument, given.clone()).origins,
                _ => self.escape(argument),
            }
        }
        answer
    }

    fn block_value(&mut self, result: &Value) -> Value {
        if result.collection().is_some() { self.either(result.items()) } else { result.clone() }
    }

    fn pure(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Option<Value> {
        let (first, all) = (arguments.at(0), origins(arguments.all()));
        let is_environment = matches!(first.shape, Shape::Environment);
        Some(match primitive {
            Primitive::Summarize => Value::number(),
            Primitive::Print => {
                // Given no stream, `yaml.dump` gives the text.
                if !name.ends_with("dump") || arguments.items.len() > 1 {
                    self.recorder.show(all);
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
                self.either([found].into_iter().chain(arguments.get(2)).collect())
            }
            Primitive::Variable => self.variable(&first, arguments.get(1).as_ref()),
            Primitive::SetVariable => {
                self.state.has_changed_environment = true;
                Value::default()
            }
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
        ) {
            parts.truncate(1);
        }
        Some(match primitive {
            Primitive::MakePath => self.build(&parts, |parts| Value::path(&resolve(parts))).with(PATH),
            Primitive::ResolvePath => self.build(&parts, |parts| Value::text(&resolve(parts))),
            Primitive::JoinPath => self.build(&parts, |parts| Value::text(&parts.join("/"))),
            Primitive::Parent => self.build(&parts, |path| make(&parent(&path.concat()))),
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

    /// `map`, `filter` and their kin.
    fn map(&mut self, name: &str, arguments: &Arguments) -> Value {
        let is_callable = |value: &&Value| matches!(value.shape, Shape::Function(_) | Shape::Global(_));
        let (functions, lists): (Vec<&Value>, Vec<&Value>) = arguments.all().partition(is_callable);
        let (list, function) = match (lists.as_slice(), functions.as_slice()) {
            (_, [function]) if self.language == Language::Perl => (self.loose(arguments.positional()), *function),
            ([list], [function]) => ((*list).clone(), *function),
            _ => return self.compute(arguments),
        };
        let takes_pairs = self.language == Language::Ruby && name != "each_with_index";
        let results = self.each(&list, |run, item| match &function.shape {
            Shape::Function(block) if takes_pairs && block.parameters.len() > 1 => {
                run.call_back(function, Value::data(item.origins))
            }
            _ => run.call(function, &Arguments::of([item])),
        });
        match name {
            "map" | "collect" => self.loose(results),
            "filter" | "select" | "reject" | "grep" | "sort_by" => self.loose(list.items()),
            "find" | "findLast" | "first" => self.either(list.items()),
            _ if name.ends_with('?') || is_among(name, "some every findIndex") => Value::number(),
            _ => self.blend(results.iter().chain([&list])),
        }
    }
}
