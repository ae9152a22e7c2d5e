//! Works out what code in another language would do.
//!
//! sed, awk, jq, SQL and Redis have readers of their own. Python, JavaScript (mongosh's too), Ruby and Perl share one
//! tree, and one abstract interpreter runs it. What each library call does is data. A program can reach the outside
//! only through a name that it did not define, so the interpreter is sound as long as every such name is either in the
//! library or reported as unknown.
//!
//! A script in a file is read by the same interpreter, but is never proven harmless. There conditions are decided where
//! they can be, and its [`Standing`] says which of the remaining ways count.
//!
//! PHP, Lua, R, Julia and Elixir are read by the nearest of those grammars. That finds their common calls, and proves
//! nothing.

mod arguments;
mod branches;
mod callbacks;
mod calls;
mod combining;
mod command_line;
mod conditions;
mod counting;
mod drivers;
mod files;
mod flow;
mod functions;
mod imports;
mod interpreter;
mod iteration;
mod members;
mod models;
mod mongo;
mod nodes;
mod option_parser;
mod processes;
mod pure;
mod recorder;
mod scopes;
mod source;
mod state;
#[cfg(test)]
mod tests;
mod texts;
mod value;
mod variables;

use crate::base::text;
use crate::parse::languages::{CodeEffect, Language, Surroundings, awk, jq, redis, sed, sql};
use interpreter::Interpreter;
pub use source::{File, Files, Source, Standing};
pub use texts::database_file;

/// What running `source` may do, in order. Only the first thing that was not understood is named, and it comes last.
pub fn effects(
    language: Language,
    program: &Source,
    surroundings: &Surroundings<'_>,
    files: &dyn Files,
) -> Vec<CodeEffect> {
    let source = program.text.as_str();
    let mut effects = match language {
        Language::Sed => sed::effects(source),
        Language::Awk => awk::effects(source, surroundings),
        Language::Jq => jq::effects(source),
        Language::Sql => sql::effects(source),
        Language::Redis => redis::effects(source),
        _ => interpret(language, program, surroundings, files),
    };
    // Hidden text can close the string that it stands in. That gains nothing in jq, which cannot write or run.
    if language != Language::Jq && text::has_opaque(source) {
        effects.insert(0, CodeEffect::unknown("code with a part that cannot be seen"));
    }
    let unknown = effects.iter().find(|effect| matches!(effect, CodeEffect::Unknown(_))).cloned();
    effects.retain(|effect| !matches!(effect, CodeEffect::Unknown(_)));
    effects.dedup();
    effects.extend(unknown);
    effects
}

fn interpret(
    language: Language,
    source: &Source,
    surroundings: &Surroundings<'_>,
    files: &dyn Files,
) -> Vec<CodeEffect> {
    let roughly = |grammar| {
        let unsure = CodeEffect::unknown("code that is only searched for common calls");
        [vec![unsure], Interpreter::run(grammar, language, source, surroundings, files)].concat()
    };
    match language {
        Language::Mongo => Interpreter::run(
            Language::JavaScript,
            language,
            &Source::typed(&without_helpers(&source.text)),
            surroundings,
            files,
        ),
        Language::Php => roughly(Language::Perl),
        Language::Lua => roughly(Language::JavaScript),
        Language::R | Language::Julia => roughly(Language::Python),
        Language::Elixir => roughly(Language::Ruby),
        _ => Interpreter::run(language, language, source, surroundings, files),
    }
}

/// Leaves out the lines of mongosh that are not JavaScript.
fn without_helpers(source: &str) -> String {
    let is_helper = |line: &str| match line.split_whitespace().collect::<Vec<_>>().as_slice() {
        ["use" | "show", name] => !name.contains('('),
        words => matches!(words, ["exit" | "quit" | "it"]),
    };
    source.split_inclusive(['\n', ';']).filter(|line| !is_helper(line.trim_end_matches(';'))).collect()
}
