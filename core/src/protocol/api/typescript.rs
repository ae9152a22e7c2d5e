//! Generates the npm package's declarations of the JSON shapes from the Rust types.

use std::collections::BTreeMap;
use std::fs;

use ts_rs::{Config, TS, TypeVisitor};

use crate::history::report::{AllowReport, UndoReport};
use crate::judge::guard::reports::{Example, PolicyMatch, PolicyReport};
use crate::judge::{guard, model, rules};
use crate::parse::syntax;
use crate::protocol::{agents, analysis, explain};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../node-pkg/types/shapes.d.ts");

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type of ours has a file to go to.
        if T::output_path().is_some() {
            let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn the_declarations_are_current() {
    let mut shapes = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    shapes.visit::<rules::Rule>();
    <(guard::Verdict, analysis::Analysis, explain::Explanation, syntax::Shell, agents::Agent)>::visit_generics(
        &mut shapes,
    );
    <(UndoReport, AllowReport)>::visit_generics(&mut shapes);
    <(model::ModelRequest, model::ModelReply, PolicyReport, PolicyMatch, Example)>::visit_generics(&mut shapes);
    let mut text = "// Generated from core's types by scripts/generate.\n".to_owned();
    for line in shapes.by_name.values().flat_map(|declaration| declaration.lines()) {
        text.extend([line.trim_end(), "\n"]);
    }
    if std::env::var_os("BASHGUARD_BLESS").is_some_and(|bless| bless == "1") {
        fs::write(FILE, &text).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap() == text, "shapes.d.ts is stale: run scripts/generate");
}
