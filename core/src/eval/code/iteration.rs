//! Library calls that call a function with each item: `map`, `filter` and their kin.

use super::arguments::Arguments;
use super::flow::Truth;
use super::interpreter::Interpreter;
use super::value::{Shape, Value};
use crate::base::text::is_among;
use crate::parse::languages::Language;

impl Interpreter<'_> {
    pub fn map(&mut self, name: &str, arguments: &Arguments) -> Value {
        let (functions, lists): (Vec<&Value>, Vec<&Value>) =
            arguments.all().partition(|value| value.is_function() || value.is_global());
        let (list, function) = match (lists.as_slice(), functions.as_slice()) {
            (_, [function]) if self.language == Language::Perl => (self.loose(arguments.positional()), *function),
            ([list], [function]) => ((*list).clone(), *function),
            _ => return self.compute(arguments),
        };
        let takes_pairs = self.language == Language::Ruby && name != "each_with_index";
        let mut tested = Vec::new();
        let results = self.each(&list, |run, item| {
            let result = match &function.shape {
                Shape::Function(block) if takes_pairs && block.function.parameters.len() > 1 => {
                    run.call_back(function, Value::data(item.origins))
                }
                _ => run.call(function, &Arguments::of([item.clone()])),
            };
            let truth = run.truth(&result);
            tested.push((item, if name == "reject" { truth.opposite() } else { truth }));
            result
        });
        let is_exact = list.exact().is_some_and(|items| items.len() == tested.len()) && !self.is_typed();
        let truths = tested.iter().map(|(_, truth)| *truth);
        match name {
            "map" | "collect" if is_exact => self.list(results),
            "map" | "collect" => self.loose(results),
            "sort_by" => self.loose(list.items()),
            "filter" | "select" | "reject" | "grep" if self.is_typed() => self.loose(list.items()),
            "filter" | "select" | "reject" | "grep" => self.kept(tested, is_exact),
            "find" | "findLast" | "first" if self.is_typed() => self.either(list.items()),
            "find" | "first" => {
                let kept = self.kept(tested, is_exact);
                self.index(&kept, &Value::nothing())
            }
            "some" | "any" | "any?" if is_exact => self.decided(truths.max().unwrap_or(Truth::Never)),
            _ if name.ends_with('?') || is_among(name, "some every findIndex") => Value::number(),
            _ => self.blend(results.iter().chain([&list])),
        }
    }

    /// The items that pass a script's filter.
    fn kept(&mut self, tested: Vec<(Value, Truth)>, is_exact: bool) -> Value {
        let is_decided = tested.iter().all(|(_, truth)| matches!(truth, Truth::Never | Truth::Always));
        let mut items = Vec::new();
        for (item, truth) in tested {
            match truth {
                Truth::Never => {}
                Truth::Mostly | Truth::Always => items.push(item),
                _ if self.is_settled() => items.push(Value::data(item.origins)),
                _ => items.push(self.narrowed(&item)),
            }
        }
        if is_exact && is_decided { self.list(items) } else { self.loose(items) }
    }
}
