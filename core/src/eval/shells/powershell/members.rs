//! Properties, indexes and methods.

use super::binding::Argument;
use super::expressions::{edited, replace, split};
use super::state::PowerShell;
use super::value::Value;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::eval::process::{Copying, Follow, split_last, under, unknown_from, wildcards};
use crate::facts::effects::{Action, Deleting, Hazard, Writing};
use crate::parse::syntax::Span;
use crate::parse::syntax::powershell::{AccessStep, PsNode};

/// Properties that tell nothing of what an object holds.
const ABOUT: &str = "name key keys count length linenumber filename statuscode id exitcode lastwritetime";

/// Methods that answer a question about an object, and show none of it.
const QUESTIONS: &str = "contains containskey startswith endswith equals indexof lastindexof compareto gettype \
    gethashcode isinrole ismatch waitforexit close dispose  flush movenext";

/// Methods that only make one value from another.
const PURE: &str = "substring padleft padright tochararray normalize toarray clone getenumerator readline \
    readtoend getbytes getstring match matches tolocaltime touniversaltime toshortdatestring tolongdatestring subtract \
    adddays addhours addminutes addseconds addmonths addyears selectnodes selectsinglenode getelementsbytagname \
    getattribute getvalue getvaluenames getsubkeynames computehash next";

impl PowerShell<'_, '_> {
    pub(super) fn item(&self, word: &str) -> Value {
        let absolute = self.process.absolute(&self.process.windows_path(word));
        // With `..` left in, it is still known to have climbed out of the workspace.
        Value::Item(if absolute.contains("..") { absolute } else { path::normalize(&absolute) })
    }

    pub(super) fn access(&mut self, base: &PsNode, steps: &[AccessStep], span: Span) -> Value {
        let mut value = self.evaluate(base);
        for step in steps {
            let size = value.measure().0;
            self.process.budget.spend(size);
            if self.process.budget.is_spent() && size > 8 {
                value = value.derived();
            }
            value = match step {
                AccessStep::Member(name) => {
                    let name = self.evaluate(name).text().to_lowercase();
                    self.property(&value, &name)
                }
                AccessStep::Index(index) => index_into(value, &self.evaluate(index)),
                AccessStep::Call(name, arguments) => {
                    let name = self.evaluate(name).text().to_lowercase();
                    let arguments: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
                    if let (PsNode::Variable(variable), [_], "add" | "addrange" | "append" | "appendline") =
                        (base, steps, name.as_str())
                    {
                        if matches!(value, Value::Text(_)) {
                            self.process.record(Action::Change);
                        }
                        let held = value.elements().into_iter().filter(|held| !matches!(held, Value::Object(_)));
                        self.set_variable(
                            variable,
                            Value::List(held.chain(arguments.into_iter().flat_map(Value::elements)).collect()),
                        );
                        return Value::Null;
                    }
                    self.process.recorder.leave_command(self.process.frame.place_span(span));
                    self.method(&value, &name, &arguments)
                }
            };
        }
        value
    }

    pub(super) fn property(&mut self, owner: &Value, name: &str) -> Value {
        if matches!(name, "count" | "length") {
            return Hole::Name.into();
        }
        owner.map(&mut |owner| match owner {
            Value::Table(entries) => match entries.iter().rfind(|(key, _)| key == name) {
                Some((_, value)) => value.clone(),
                None if name == "keys" => Value::of(entries.iter().map(|(key, _)| Value::Text(key.clone())).collect()),
                None if name == "values" => Value::of(entries.iter().map(|(_, value)| value.clone()).collect()),
                None => owner.derived(),
            },
            Value::Item(path) => item_property(path, name),
            Value::Object(class) => self.static_property(class, name),
            _ if text::is_among(name, ABOUT) => Hole::Name.into(),
            _ if name == "path" => Hole::Unknown.into(),
            other => other.derived(),
        })
    }

    pub(super) fn method(&mut self, owner: &Value, name: &str, arguments: &[Value]) -> Value {
        if !matches!(name, "foreach" | "where") {
            // A method may call the script blocks that it is given.
            self.run_properties(&Value::List(arguments.to_vec()), &Hole::Unknown.into());
        }
        match (name, arguments) {
            ("foreach", [Value::Code(code), ..]) => {
                self.for_each("_", owner.clone(), &mut |shell| shell.run_block(code))
            }
            ("where", [condition, ..]) => self.filter(owner.clone(), condition),
            _ => owner.map(&mut |owner| match owner {
                Value::Code(code) if name.starts_with("invoke") => {
                    let arguments = arguments
                        .iter()
                        .map(|value| Argument::positional(value.clone(), self.process.recorder.cause()))
                        .collect();
                    self.invoke(code, arguments, Value::Null)
                }
                Value::Table(entries) if name == "getenumerator" => Value::of(entries.iter().map(pair).collect()),
                Value::Object(class) => self.static_method(class, name, arguments),
                Value::Item(path) => self.item_method(path, name, arguments),
                other => self.plain_method(other, name, arguments),
            }),
        }
    }

    fn item_method(&mut self, path: &str, name: &str, arguments: &[Value]) -> Value {
        let (first, cause) = (arguments.first().map(Value::text).unwrap_or_default(), self.process.recorder.cause());
        match name {
            "delete" => self.process.delete(path, if arguments.is_empty() { &Deleting::File } else { &Deleting::Tree }),
            "moveto" | "replace" => self.process.rename(path, &self.process.windows_path(&first), cause),
            "copyto" => self.process.copy(path, &self.process.windows_path(&first), Copying::FILE, cause),
            "create" => drop(self.process.write(path, Writing::Create)),
            "opentext" | "openread" => return Value::lines(&self.process.read_content(path)),
            "getfiles" | "getdirectories" | "enumeratefiles" | "enumeratedirectories" => {
                return Value::Item(under(
                    path,
                    &wildcards(if first.is_empty() { "*" } else { &first }),
                    arguments.len() > 1,
                ));
            }
            _ => return self.plain_method(&Value::Text(path.into()), name, arguments),
        }
        Value::Null
    }

    /// A method of a string, or of an object whose type we do not know.
    pub(super) fn plain_method(&mut self, owner: &Value, name: &str, arguments: &[Value]) -> Value {
        let text = owner.text();
        let argument = |index: usize| arguments.get(index).map(Value::text).unwrap_or_default();
        let trimmed = argument(0);
        let is_trimmed =
            |character: char| if trimmed.is_empty() { character.is_whitespace() } else { trimmed.contains(character) };
        Value::Text(match name {
            "tostring" => text,
            "trim" => text.trim_matches(is_trimmed).into(),
            "trimstart" => text.trim_start_matches(is_trimmed).into(),
            "trimend" => text.trim_end_matches(is_trimmed).into(),
            "tolower" | "tolowerinvariant" => text.to_lowercase(),
            "toupper" | "toupperinvariant" => text.to_uppercase(),
            "replace" => return replace(&text, &argument(0), &argument(1)),
            "split" => return split(&text, Some(&argument(0))),
            "kill" | "closemainwindow" => {
                self.process.record(Action::Hazard(Hazard::Discard, Vec::new()));
                return Value::Null;
            }
            "save" => {
                self.process.write_content(
                    &self.process.windows_path(&argument(0)),
                    Writing::Replace,
                    &unknown_from(&text),
                );
                return Value::Null;
            }
            "remove" | "insert" if matches!(arguments.first(), Some(Value::Number(_))) => {
                return edited(&text, &argument(1));
            }
            "invokescript" => return self.invoke_expression(&argument(0)),
            _ if text::is_among(name, QUESTIONS) => {
                self.has_narrowed = true;
                return Hole::Name.into();
            }
            _ if text::is_among(name, PURE) => return edited(&text, &argument(0)),
            _ => {
                self.process.unknown(&format!("a call to the method `{name}`"));
                self.process.check_provenance(if name == "invoke" { &text } else { "" });
                unknown_from(&(text + &argument(0)))
            }
        })
    }

    /// A path as a .NET method is given it, which has no wildcards.
    pub(super) fn resolved(&self, word: &str) -> String {
        self.process.target(&self.process.windows_path(word), Follow::No).named
    }
}

/// An entry of a hash table, as an object of its own.
fn pair((key, value): &(String, Value)) -> Value {
    let key = Value::Text(key.clone());
    Value::Table(vec![("key".into(), key.clone()), ("name".into(), key), ("value".into(), value.clone())])
}

fn item_property(path: &str, name: &str) -> Value {
    let (directory, last) = split_last(path);
    match name {
        "fullname" | "path" | "pspath" | "providerpath" => Value::Text(path.into()),
        "name" | "pschildname" => Value::Text(last.into()),
        "basename" if text::is_known(last) => Value::Text(last.rsplit_once('.').map_or(last, |(stem, _)| stem).into()),
        "directory" | "directoryname" | "parent" | "psparentpath" => {
            match directory.strip_suffix(Hole::AnyDepth.char()) {
                Some(_) => Value::Item(under(directory, &String::from(Hole::Name.char()), false)),
                None => Value::Item(directory.into()),
            }
        }
        "root" => Value::Item(path::split_root(path).0.into()),
        "target" | "linktarget" => Hole::Unknown.into(),
        _ => Hole::Name.into(),
    }
}

fn index_into(owner: Value, index: &Value) -> Value {
    match (owner, index) {
        (Value::List(elements), Value::Number(index)) if elements.iter().all(|element| element.truth().is_some()) => {
            let from_end = usize::try_from(index.unsigned_abs()).ok().and_then(|back| elements.len().checked_sub(back));
            usize::try_from(*index)
                .ok()
                .or(from_end)
                .and_then(|index| elements.into_iter().nth(index))
                .unwrap_or_default()
        }
        (Value::List(elements), _) => Value::either(elements),
        (Value::Table(entries), key) => {
            let key = key.text().to_lowercase();
            let wanted = entries.into_iter().filter(|(other, _)| *other == key || !text::is_known(&key));
            Value::either(wanted.map(|(_, value)| value).collect())
        }
        (item @ (Value::Item(_) | Value::Null), _) => super::cmdlets::some_of(&item),
        (other, _) => other.derived(),
    }
}
