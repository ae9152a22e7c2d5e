//! What a program knows of how it was started: its own file, its arguments, and the options in them.

use std::rc::Rc;

use super::arguments::Arguments;
use super::flow::Truth;
use super::interpreter::Interpreter;
use super::option_parser::{Declared, Given, OPERANDS, OptionParser, Refusal};
use super::scopes::Kind;
use super::value::{ARGUMENT, Shape, Value};
use crate::base::{path, text};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::Language;
use crate::parse::languages::scripting::tree::Leave;

const MOST_ARGUMENTS: usize = 256;
/// How many options one parser keeps.
const MOST_OPTIONS: usize = 512;

impl Interpreter<'_> {
    /// The value of a name such as `__file__` or `sys.argv`.
    pub fn own_detail(&mut self, primitive: Primitive) -> Option<Value> {
        let (own, program) = (self.frame.file.path.as_deref(), self.program.path.as_deref());
        let is_program = Rc::ptr_eq(&self.frame.file, &self.program);
        let text = |text: Option<&str>| text.map_or_else(Value::default, Value::text);
        Some(match primitive {
            Primitive::OwnPath => text(own),
            Primitive::OwnDirectory => Value::text(own.and_then(path::parent).unwrap_or(".")),
            Primitive::OwnUrl => text(own.map(|own| format!("file://{own}")).as_deref()),
            Primitive::ProgramPath => text(program),
            Primitive::ProgramDirectory => text(program.and_then(path::parent)),
            Primitive::OwnInterpreter if self.is_typed() => Value::default(),
            Primitive::OwnInterpreter => {
                Value::text(if self.language == Language::Python { "python3" } else { "node" })
            }
            Primitive::ModuleName => text(if is_program { Some("__main__") } else { own.map(path::name) }),
            Primitive::IsProgram => self.decided(Truth::of(is_program)),
            Primitive::MainModule => {
                self.state.main_module.map_or_else(Value::default, |main| Shape::Object(main).into())
            }
            Primitive::Arguments => self.arguments_after(Vec::new()),
            Primitive::ProgramAndArguments => self.arguments_after(match program {
                Some(script) if self.language == Language::JavaScript => vec![Value::text("node"), Value::text(script)],
                _ => vec![text(program)],
            }),
            _ => return None,
        })
    }

    fn arguments_after(&mut self, mut words: Vec<Value>) -> Value {
        let given = self.surroundings.arguments.iter().take(MOST_ARGUMENTS);
        words.extend(given.map(|word| Value::text(word).with(ARGUMENT)));
        self.list(words)
    }

    pub fn new_option_parser(&mut self, class: &str, arguments: &Arguments) -> Value {
        // Options that it is given at once would be missing.
        if arguments.option("parents option_list").is_some() {
            return Value::default();
        }
        let parser = if class == "OptionParser" {
            OptionParser::with_operands(self.list(Vec::new()))
        } else {
            OptionParser::default()
        };
        self.state.option_parsers.push(parser);
        Shape::OptionParser(self.state.option_parsers.len() - 1).into()
    }

    pub fn option_parser_method(&mut self, at: usize, name: &str, arguments: &Arguments) -> Value {
        let next = self.state.option_parsers.len();
        let Some(parser) = self.state.option_parsers.get_mut(at) else { return Value::default() };
        match name {
            _ if parser.declared.len() + parser.defaults.len() > MOST_OPTIONS => return Value::default(),
            "add_argument" | "add_option" => parser.declared.extend(Declared::new(arguments)),
            "add_argument_group" | "add_mutually_exclusive_group" => {}
            "add_subparsers" => {
                parser.subcommand_name = arguments.named("dest").and_then(Value::known).map(String::from)
            }
            "add_parser" => {
                let aliases = arguments.named("aliases").map(Value::items).unwrap_or_default();
                let names = aliases.iter().chain(arguments.all().take(1)).filter_map(Value::known);
                parser.subcommands.extend(names.map(|name| (name.into(), next)));
                self.state.option_parsers.push(OptionParser::default());
                return Shape::OptionParser(next).into();
            }
            "set_defaults" => parser
                .defaults
                .extend(arguments.items.iter().filter_map(|(key, value)| Some((key.clone()?, value.clone())))),
            "parse_args" if parser.gives_operands => {
                let options = self.parse_options(at, arguments);
                let operands = self.member(&options, OPERANDS);
                return self.list(vec![options, operands]);
            }
            "parse_args" => return self.parse_options(at, arguments),
            "parse_known_args" => {
                let options = self.parse_options(at, arguments);
                return self.list(vec![options, Value::default()]);
            }
            "error" | "exit" => self.leave(Leave::Exit),
            _ => return self.compute(arguments),
        }
        Shape::OptionParser(at).into()
    }

    fn parse_options(&mut self, first: usize, arguments: &Arguments) -> Value {
        let words: Option<Vec<String>> = match arguments.get(0).filter(|list| !list.is_false()) {
            Some(list) => list.exact().map(|items| items.iter().flat_map(|(_, word)| word.texts()).collect()),
            None => Some(self.surroundings.arguments.iter().take(MOST_ARGUMENTS).cloned().collect()),
        };
        // A word that cannot be seen may be any flag.
        let Some(words) =
            words.filter(|words| !words.iter().any(|word| word.chars().all(text::is_hole) && text::has_opaque(word)))
        else {
            return Value::default();
        };
        let (mut found, mut next) = (Vec::new(), Some((first, words.as_slice())));
        while let Some((at, words)) = next {
            match self.state.option_parsers.get(at).map_or(Ok(None), |parser| parser.parse(words, &mut found)) {
                Ok(subcommand) => next = subcommand,
                Err(refusal) => {
                    if matches!(refusal, Refusal::Ends) {
                        self.leave(Leave::Exit);
                    }
                    return Value::default();
                }
            }
        }
        self.spend(found.len() + words.len());
        let options = self.scopes.add(Kind::Module, None, None);
        for (name, given) in found {
            let value = self.option_value(given);
            self.scopes.set(options, &name, value);
        }
        Shape::Object(options).into()
    }

    fn option_value(&mut self, given: Given) -> Value {
        let (words, is_list, converter) = match given {
            Given::Value(value) => return value,
            Given::Words { words, is_list, converter } => (words, is_list, converter),
        };
        let mut values = Vec::new();
        for word in words.iter().map(|word| Value::text(word)) {
            values.push(match &converter {
                Some(converter) => self.call(converter, &Arguments::of([word])),
                None => word,
            });
        }
        if is_list { self.list(values) } else { values.pop().unwrap_or_default() }
    }
}
