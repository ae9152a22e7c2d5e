//! Library calls that only compute: with collections, text and paths.

use super::calls::Arguments;
use super::value::{DECODING, DOWNLOAD, PATH, Shape, Value, origins};
use super::{Does, Language, Run};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::parse::languages::cursor::Cursor;
use crate::parse::languages::{hidden, is_among};

impl Run<'_> {
    /// Carries out a library call. A method's receiver is its first argument.
    pub fn perform(&mut self, does: Does, name: &str, arguments: &Arguments) -> Value {
        let name = name.rsplit('.').next().unwrap_or(name);
        if does == Does::Each {
            return self.map(name, arguments);
        }
        if let Some(result) = self.pure(does, name, arguments).or_else(|| self.path_text(does, name, arguments)) {
            self.compute(arguments);
            return result;
        }
        let result = match does {
            Does::Compute | Does::Add | Does::Mutate => return self.compute(arguments),
            Does::Unknown | Does::Module => return self.unknown_call(name, arguments),
            Does::Include => return self.member(&arguments.at(0), "*"),
            Does::Database(_)
            | Does::Query
            | Does::Shell
            | Does::Spawn
            | Does::Replace
            | Does::Evaluate
            | Does::Import
            | Does::Connect => self.process(does, name, arguments),
            _ => self.file(does, name, arguments),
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

    fn pure(&mut self, does: Does, name: &str, arguments: &Arguments) -> Option<Value> {
        let (first, all) = (arguments.at(0), origins(arguments.all()));
        let is_environment = matches!(first.shape, Shape::Environment);
        Some(match does {
            Does::Summarize => Value::number(),
            Does::Print => {
                // Given no stream, `yaml.dump` gives the text.
                if !name.ends_with("dump") || arguments.items.len() > 1 {
                    self.show(all);
                }
                Value::data(all)
            }
            Does::Keep if self.language == Language::Perl => self.loose(arguments.positional()),
            Does::Keep if is_environment && name != "copy" && self.language == Language::Python && name != "str" => {
                Value::default()
            }
            Does::Keep => match &first.shape {
                Shape::Collection(_) if !is_among(name, "str String toString to_s") => self.loose(first.items()),
                Shape::Path(_) | Shape::Either(_) if is_among(name, "str fspath to_s as_posix") => {
                    self.build(&[first], |text| Value::text(&text.concat()))
                }
                Shape::Text(_) | Shape::Path(_) | Shape::Either(_) | Shape::Number(_) => first,
                _ => Value::data(all),
            },
            Does::Enumerate => {
                let item = self.either(first.items());
                let pair = self.list(vec![Value::number(), item]);
                self.loose(vec![pair])
            }
            Does::Get if is_environment => self.variable(&arguments.at(1), arguments.get(2).as_ref()),
            Does::Get => {
                let found = self.index(&first, &arguments.at(1));
                self.either([found].into_iter().chain(arguments.get(2)).collect())
            }
            Does::Variable => self.variable(&first, arguments.get(1).as_ref()),
            Does::SetVariable => {
                self.state.has_changed_environment = true;
                Value::default()
            }
            Does::Keys => Value::data(all & (DOWNLOAD | DECODING | PATH)),
            Does::Pairs => match first.exact() {
                Some(items) => {
                    let key = |key: &Option<String>| key.as_deref().map_or_else(Value::default, Value::text);
                    let pairs = items.iter().map(|(name, value)| self.list(vec![key(name), value.clone()])).collect();
                    self.list(pairs)
                }
                None => Value::data(all),
            },
            Does::Decode => Value::data(all | DECODING),
            Does::Format if !arguments.is_loose => {
                let opening = if self.language == Language::Python { '{' } else { '%' };
                self.build(&arguments.positional(), |texts| Value::text(&format(texts, opening))).with(all & !PATH)
            }
            Does::JoinText => {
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
            Does::Split => match (first.known().filter(|text| !text.contains(['"', '\'', '\\'])), arguments.get(1)) {
                (Some(text), None) => self.list(text.split_whitespace().map(Value::text).collect()).with(all),
                (Some(text), Some(separator)) if arguments.items.len() == 2 && separator.known().is_some() => {
                    self.list(text.split(separator.known()?).map(Value::text).collect()).with(all)
                }
                _ => Value::data(all),
            },
            Does::Format => Value::data(all),
            _ => return None,
        })
    }

    fn path_text(&mut self, does: Does, name: &str, arguments: &Arguments) -> Option<Value> {
        let mut parts = if arguments.is_loose { vec![arguments.at(1)] } else { arguments.positional() };
        let is_object = does == Does::MakePath
            || arguments.at(0).origins & PATH != 0 && !is_among(name, "dirname abspath realpath");
        let make = if is_object { Value::path } else { Value::text };
        let variable = self.surroundings.variable;
        // `Path.home()` and `Path.cwd()` give objects.
        let place = if self.language == Language::Python && name != "getcwd" { Value::path } else { Value::text };
        if !matches!(does, Does::MakePath | Does::JoinPath | Does::ResolvePath | Does::Sibling | Does::ExpandUser) {
            parts.truncate(1);
        }
        Some(match does {
            Does::MakePath => self.build(&parts, |parts| Value::path(&resolve(parts))).with(PATH),
            Does::ResolvePath => self.build(&parts, |parts| Value::text(&resolve(parts))),
            Does::JoinPath => self.build(&parts, |parts| Value::text(&parts.join("/"))),
            Does::Parent => self.build(&parts, |path| make(&parent(&path.concat()))),
            Does::BaseName => self.build(&parts, |path| Value::text(path::name(&path.concat()))),
            Does::Sibling => self.build(&parts, |parts| Value::path(&sibling(name, parts))),
            Does::ExpandUser => {
                parts.reverse();
                self.build(&parts, |parts| make(&expand_user(&resolve(parts), &variable("HOME"))))
            }
            Does::ExpandVariables => {
                self.build(&parts, |text| Value::text(&expand_variables(&text.concat(), variable)))
            }
            Does::Home => place(&variable("HOME")),
            Does::WorkingDirectory
                if self
                    .state
                    .deeds
                    .iter()
                    .rev()
                    .take(64)
                    .any(|deed| matches!(deed, super::Deed::ChangeDirectory(_))) =>
            {
                place(".")
            }
            Does::WorkingDirectory => place(self.surroundings.cwd),
            Does::TempDirectory => Value::text(&self.temp_directory()),
            _ => return None,
        })
    }

    pub fn temp_directory(&self) -> String {
        Some((self.surroundings.variable)("TMPDIR"))
            .filter(|path| text::is_known(path) && !path.is_empty())
            .unwrap_or_else(|| "/tmp".into())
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

pub fn is_unset(value: &Value) -> bool {
    matches!(&value.shape, Shape::Text(text) if text.chars().count() == 1 && Hole::Unset.is_in(text))
}

/// Joins paths. An absolute one starts anew.
pub fn resolve(parts: &[String]) -> String {
    let mut joined = String::new();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if path::is_absolute(part) || part.starts_with('~') && joined.is_empty() {
            joined.clear();
        } else if !joined.is_empty() && !joined.ends_with('/') {
            joined.push('/');
        }
        joined.push_str(part);
    }
    if joined.is_empty() { ".".into() } else { joined }
}

fn parent(path: &str) -> String {
    let (directory, name) = path.rsplit_once('/').unwrap_or((".", path));
    match directory {
        _ if text::has_opaque(name) => hidden(),
        _ if matches!(name, "." | "..") => format!("{path}/.."),
        "" => "/".into(),
        _ => directory.into(),
    }
}

fn sibling(method: &str, parts: &[String]) -> String {
    let [path, new] = parts else { return hidden() };
    let name = path::name(path);
    let (stem, suffix) =
        name.rfind('.').filter(|&dot| dot > 0).and_then(|dot| name.split_at_checked(dot)).unwrap_or((name, ""));
    let name = match method {
        "with_suffix" => format!("{stem}{new}"),
        "with_stem" => format!("{new}{suffix}"),
        _ => new.clone(),
    };
    format!("{}/{name}", parent(path))
}

pub fn expand_user(path: &str, home: &str) -> String {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{home}{rest}"),
        Some(user) => format!("{}/{user}", parent(home)),
        None => path.into(),
    }
}

fn expand_variables(text: &str, variable: &dyn Fn(&str) -> String) -> String {
    let mut cursor = Cursor::new(text);
    let mut expanded = String::from(cursor.take_while(|character| character != '$'));
    while cursor.eat("$") {
        let name = if cursor.eat("{") { cursor.until("}").unwrap_or_default() } else { cursor.word() };
        expanded.extend([&variable(name), cursor.take_while(|character| character != '$')]);
    }
    expanded
}

/// Fills the `%s` or `{}` fields of the first text with the others. Any other field becomes a hole.
pub fn format(texts: &[String], opening: char) -> String {
    let mut values = texts.iter();
    let mut cursor = Cursor::new(values.next().map_or("", String::as_str));
    let mut formatted = String::new();
    loop {
        formatted.push_str(cursor.take_while(|character| character != opening));
        if cursor.bump().is_none() {
            return formatted;
        }
        if cursor.peek() == Some(opening) {
            formatted.extend(cursor.bump());
        } else if cursor.eat("}") || opening == '%' && (cursor.eat("s") || cursor.eat("d")) {
            formatted += &values.next().cloned().unwrap_or_else(hidden);
        } else {
            values.next();
            _ = if opening == '{' { cursor.until("}") } else { Some(cursor.word()) };
            formatted += &hidden();
        }
    }
}
