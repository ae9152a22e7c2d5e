//! When a script's functions that are handed to a library would run: at once, perhaps, or only on a later request.

use std::rc::Rc;

use super::arguments::Arguments;
use super::flow::Truth;
use super::interpreter::Interpreter;
use super::value::{Shape, Value};
use crate::catalog::libraries::callbacks::{AT_ONCE, GROUPS, ROUTES, SERVERS, SUBCOMMANDS};
use crate::parse::languages::scripting::tree::{Entry, Node};

impl Interpreter<'_> {
    /// The chance that a call of the library calls the functions that it is given.
    pub fn chance_of_callbacks(&self, callee: &Node, entries: &[Entry]) -> Truth {
        if self.is_typed() {
            return Truth::Always;
        }
        let name = callee.last_name().unwrap_or_default();
        let is_route = ROUTES.contains(&name) && first_text(entries).is_some_and(|path| path.starts_with(['/', '*']));
        match subcommand(callee, entries) {
            Some(command) => self.is_chosen(command),
            None if is_route || SERVERS.contains(&name) => Truth::Never,
            None if AT_ONCE.contains(&name) => Truth::Always,
            None => Truth::Unknown,
        }
    }

    fn is_chosen(&self, command: &str) -> Truth {
        let is_given =
            self.surroundings.arguments.iter().any(|word| word.replace('_', "-") == command.replace('_', "-"));
        // `$0` and `*` are what yargs and commander run by default.
        if matches!(command, "$0" | "*") { Truth::Unknown } else { Truth::of(is_given) }
    }

    /// A decorator is taken to leave the function as it is, but it may make a subcommand of it.
    pub fn decorate(&mut self, decorator: &Node, definition: &Node) -> Value {
        self.unknown("a decorator");
        self.evaluate(decorator);
        let function = self.evaluate(definition);
        if let (Shape::Function(closure), Some("property" | "cached_property")) =
            (&function.shape, decorator.last_name())
        {
            self.state.properties.insert(Rc::as_ptr(&closure.function));
        }
        self.state.has_group |= decorator.last_name().is_some_and(|name| GROUPS.contains(&name));
        if decorator.last_name().is_some_and(|name| SUBCOMMANDS.contains(&name)) && !self.is_typed() {
            let given = if let Node::Call(_, entries) = decorator { first_text(entries) } else { None };
            self.state.commands.extend(given.or(definition.last_name()).map(|name| (name.into(), function.clone())));
        }
        function
    }

    /// Runs the subcommands that the arguments name, or the only one, unless the script has called it itself.
    pub fn run_chosen_commands(&mut self) {
        let commands = std::mem::take(&mut self.state.commands);
        for (name, function) in &commands {
            let Shape::Function(closure) = &function.shape else { continue };
            let is_only = commands.len() == 1 && closure.frame.file.path == self.program.path && !self.state.has_group;
            if (is_only || self.is_chosen(name) == Truth::Always)
                && !self.state.called.contains_key(&Rc::as_ptr(&closure.function))
            {
                // The library fills in the parameters, so their defaults say nothing.
                self.call(function, &Arguments { is_loose: true, ..Arguments::default() });
            }
        }
    }
}

fn first_text(entries: &[Entry]) -> Option<&str> {
    entries.first().filter(|(key, _)| key.as_deref().is_none_or(|key| key == "name"))?.1.plain_text()
}

/// The `clean` of `program.command("clean <what>").option(…).action(…)`.
fn subcommand<'n>(mut callee: &'n Node, mut entries: &'n [Entry]) -> Option<&'n str> {
    loop {
        let Node::Member(owner, name) = callee else { return None };
        if SUBCOMMANDS.contains(&name.as_str()) {
            return first_text(entries)?.split_whitespace().next();
        }
        let Node::Call(earlier, given) = &**owner else { return None };
        (callee, entries) = (earlier, given);
    }
}
