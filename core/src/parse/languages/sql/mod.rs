//! SQL, as psql, mysql and sqlite3 take it. Statements are told apart by their keywords, with no grammar.

mod client;
mod tokens;

use std::collections::BTreeSet;

use tokens::Token::{self, Meta, Name, Sign, Text, Word};
use tokens::{Dialect, tokenize};

use super::{CodeEffect, Destruction, Records};
use crate::base::hash::HashMap;

knowledge!("languages/sql");

const BEFORE_NAMES: &str = "if not exists only from table column partition by low_priority quick ignore";
/// How many tokens of a clause are looked at.
const REACH: usize = 512;
const DEEPEST: usize = 4;

pub fn effects(source: &str) -> Vec<CodeEffect> {
    let (standard, complete) = tokenize(source, Dialect::Standard);
    let mut effects = Vec::new();
    script(&standard, 0, &mut effects);
    // We are not told the dialect, so what would destroy data in either counts.
    let (mysql, complete_in_mysql) = tokenize(source, Dialect::MySql);
    if complete_in_mysql && mysql != standard && !source.contains("$$") {
        let mut others = Vec::new();
        script(&mysql, 0, &mut others);
        let destroys = |effect: &CodeEffect| matches!(effect, CodeEffect::DestroyData(_));
        if !complete || (others.iter().any(destroys) && !effects.iter().any(destroys)) || effects.is_empty() {
            return others;
        }
    }
    if !complete {
        effects.push(CodeEffect::unknown("SQL with an unclosed string or comment"));
    }
    effects
}

fn script(tokens: &[Token<'_>], depth: usize, effects: &mut Vec<CodeEffect>) {
    let mut temporary = BTreeSet::new();
    // How many effects there were when it began.
    let mut transaction = None;
    let mut attached = HashMap::default();
    for part in tokens.split_inclusive(|token| matches!(token, Sign(';') | Meta(..))) {
        let before = effects.len();
        // MySQL commits by itself before most other statements.
        if !part.first().is_some_and(|first| first.is("select insert update delete explain with rollback")) {
            transaction = None;
        }
        match part {
            [begin, ..]
                if begin.is("begin start")
                    && part.iter().all(|word| word.is("begin start transaction") || *word == Sign(';')) =>
            {
                transaction = Some(effects.len())
            }
            [rollback] | [rollback, Sign(';')] if rollback.is("rollback") => {
                let undone = effects.iter_mut().skip(transaction.take().unwrap_or(usize::MAX));
                for effect in undone.filter(|effect| matches!(effect, CodeEffect::DestroyData(_))) {
                    *effect = CodeEffect::ChangeData;
                }
            }
            [create, temp, table, rest @ ..]
                if create.is("create") && temp.is("temp temporary") && table.is("table") =>
            {
                temporary.insert(name(rest));
                statement(part, depth, effects);
            }
            // A temporary table hides any other of its name, until it is dropped.
            [verb, rest @ ..]
                if verb.is("drop truncate delete") && is_one_name(rest) && temporary.contains(&name(rest)) =>
            {
                if verb.is("drop") {
                    temporary.remove(&name(rest));
                }
                effects.push(CodeEffect::ChangeData);
            }
            [tokens @ .., Meta(name, rest)] => {
                statement(tokens, depth, effects);
                match *name {
                    "\\copy" => effects.extend(nested(&format!("copy {rest}"), depth)),
                    // The query's rows are run in turn, and its strings show what they will say.
                    "\\gexec" => {
                        for token in tokens {
                            if let Text(body) = token {
                                effects.extend(procedure(body, depth));
                            }
                        }
                        client::effects(name, rest, effects);
                    }
                    _ => client::effects(name, rest, effects),
                }
            }
            [attach, Text(file), _, Word(alias) | Name(alias), ..]
            | [attach, _, Text(file), _, Word(alias) | Name(alias), ..]
                if attach.is("attach") =>
            {
                attached.insert(alias.to_ascii_lowercase(), *file);
                effects.extend([CodeEffect::Load((*file).into()), CodeEffect::ChangeData]);
            }
            [tokens @ .., Sign(';')] | tokens => statement(tokens, depth, effects),
        }
        if effects
            .iter()
            .skip(before)
            .any(|effect| matches!(effect, CodeEffect::ChangeData | CodeEffect::DestroyData(_)))
        {
            let file = changed_schema(part).and_then(|schema| attached.get(&schema.to_ascii_lowercase()));
            effects.extend(file.map(|file| CodeEffect::Edit((*file).into())));
        }
    }
}

/// The `b` of `INSERT INTO b.t`, where the first name of a statement has a schema.
fn changed_schema<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let keywords = "insert replace update delete drop create alter or into index view unique abort fail rollback";
    let start = tokens.iter().position(|token| !token.is(keywords) && !token.is(BEFORE_NAMES))?;
    match tokens.get(start..)? {
        [Word(schema) | Name(schema), Sign('.'), ..] => Some(schema),
        _ => None,
    }
}

/// SQL that stands in a string.
fn nested(source: &str, depth: usize) -> Vec<CodeEffect> {
    if depth >= DEEPEST {
        return vec![CodeEffect::unknown("deeply nested SQL")];
    }
    let mut found = Vec::new();
    script(&tokenize(&source.replace("''", "'"), Dialect::Standard).0, depth + 1, &mut found);
    found
}

/// A procedure's own keywords look like statements, so its ordinary changes are not told.
fn procedure(source: &str, depth: usize) -> impl Iterator<Item = CodeEffect> {
    nested(source, depth).into_iter().filter(|effect| *effect != CodeEffect::ChangeData)
}

fn statement(tokens: &[Token<'_>], depth: usize, effects: &mut Vec<CodeEffect>) {
    let Some(first) = tokens.iter().find(|token| **token != Sign('(')) else { return };
    let has = |keywords| tokens.iter().any(|token| token.is(keywords));
    if (first.is("explain") && !has("analyze analyse")) || first.is("show") {
        return;
    }
    // These name operations without carrying them out.
    if first.is("grant revoke comment") || (first.is("create") && has("trigger function procedure policy rule")) {
        return effects.push(CodeEffect::ChangeData);
    }
    let found = effects.len();
    let sets_for_good = first.is("set") && has("global persist password");
    let mut changes = !first.is_in(READS) || sets_for_good || changing_pragma(tokens);
    let (is_copy, is_alter) = (first.is("copy"), has("alter"));
    let runs_strings = first.is("do prepare") || has("execute exec dblink dblink_exec");
    for (at, token) in tokens.iter().enumerate() {
        let previous = at.checked_sub(1).and_then(|at| tokens.get(at));
        let after = tokens.get(at + 1..).unwrap_or_default();
        let after = after.get(..REACH).unwrap_or(after);
        let starts = previous.is_none_or(|previous| {
            matches!(previous, Sign('(' | ')')) || previous.is("begin then else loop analyze analyse verbose as go")
        });
        match (token, after) {
            (Text(body), _) if runs_strings => effects.extend(procedure(body, depth)),
            (Word(_), [Sign('('), arguments @ ..]) if !token.is("copy to from") => {
                changes |= token.is_in(CHANGING_FUNCTIONS);
                effects.extend(file_function(token, arguments));
            }
            (Word(_), _) if is_alter && token.is("drop truncate") => effects.extend(dropped_part(after)),
            (Word(_), _) if first.is("match") && token.is("delete") => effects.extend(emptied_graph(tokens)),
            (Word(_), _) if starts && token.is("drop truncate delete update insert merge") => {
                changes = true;
                effects.extend(destruction(token, after).map(CodeEffect::DestroyData));
            }
            (Word(_), [Text(text), ..]) if token.is("program") && is_copy => {
                effects.push(CodeEffect::Shell((*text).into()))
            }
            (Word(_), [Text(path), ..]) if token.is("outfile dumpfile into") || (is_copy && token.is("to")) => {
                effects.push(CodeEffect::Write((*path).into()));
            }
            (Word(_), [Text(path), ..]) if token.is("infile") || (is_copy && token.is("from")) => {
                changes = true;
                effects.push(CodeEffect::Load((*path).into()));
            }
            (Word(_), [next, ..]) if token.is("into") => changes |= !next.is("outfile dumpfile") && *next != Sign('@'),
            (Word(_), [next, ..]) if is_copy && token.is("from") => changes |= next.is("stdin pstdin program"),
            _ => {}
        }
    }
    if changes && !effects.iter().skip(found).any(|effect| matches!(effect, CodeEffect::DestroyData(_))) {
        effects.push(CodeEffect::ChangeData);
    }
}

fn changing_pragma(tokens: &[Token<'_>]) -> bool {
    match tokens {
        [pragma, name] if pragma.is("pragma") => name.is("optimize wal_checkpoint incremental_vacuum"),
        [pragma, rest @ ..] => pragma.is("pragma") && !rest.iter().any(|token| token.is_in(READING_PRAGMAS)),
        [] => false,
    }
}

fn file_function(name: &Token<'_>, arguments: &[Token<'_>]) -> Option<CodeEffect> {
    let path = || match arguments {
        [Text(path), Sign(',' | ')'), ..] => (*path).into(),
        _ => super::hidden(),
    };
    if name.is_in(READING_FUNCTIONS) {
        return Some(CodeEffect::Read(path()));
    }
    name.is("writefile").then(|| CodeEffect::Write(path()))
}

fn destruction(verb: &Token<'_>, after: &[Token<'_>]) -> Option<Destruction> {
    // SQL Server's `#name` is a temporary table, and `(TRUNCATE)` is an option.
    let first = after.iter().find(|token| !token.is(BEFORE_NAMES));
    if matches!(first, None | Some(Sign('#' | ')'))) && !after.contains(&Sign(',')) {
        return None;
    }
    if verb.is("drop") {
        let (kind, rest) = after.split_first()?;
        let noun = name(after.get(..1)?).to_ascii_lowercase();
        return match noun.as_str() {
            "owned" => Some(Destruction::DropOwned(name(rest))),
            "series" => (!is_limited(rest)).then(|| Destruction::DropSeries(name(rest))),
            _ => kind
                .is("table tables database schema keyspace tablespace measurement")
                .then(|| Destruction::dropping(&noun, name(rest))),
        };
    }
    if verb.is("truncate") {
        return Some(Destruction::EmptyTable(name(after)));
    }
    // `MERGE … THEN DELETE` and `THEN UPDATE SET` name no table.
    if !verb.is("delete update") || after.first()?.is("set when") || is_limited(after) {
        return None;
    }
    let rows = Records::Rows(name(after));
    Some(if verb.is("delete") { Destruction::DeleteAll(rows) } else { Destruction::OverwriteAll(rows) })
}

/// Cypher's `MATCH … DELETE`, where no condition or property narrows the match.
fn emptied_graph(tokens: &[Token<'_>]) -> Option<CodeEffect> {
    let is_narrowed = tokens.iter().take(REACH).any(|token| token.is("where limit") || *token == Sign('{'));
    (!is_narrowed).then_some(CodeEffect::DestroyData(Destruction::DeleteAll(Records::Matched)))
}

/// What an `ALTER … DROP` loses, if it is not just a constraint, an index or a default.
fn dropped_part(after: &[Token<'_>]) -> Option<CodeEffect> {
    let first = after.first()?;
    let keeps_data = "constraint default not index key primary foreign check identity expression trigger table user";
    let noun = if first.is("partition") { "partition" } else { "column" };
    (!first.is(keeps_data)).then(|| CodeEffect::DestroyData(Destruction::dropping(noun, name(after))))
}

fn is_one_name(tokens: &[Token<'_>]) -> bool {
    tokens.iter().filter(|token| !token.is(BEFORE_NAMES) && **token != Sign(';')).count() == 1
}

/// The first name, with its schema.
fn name(tokens: &[Token<'_>]) -> String {
    let mut rest = tokens.iter().skip_while(|token| tokens.len() > 1 && token.is(BEFORE_NAMES));
    let mut name = String::new();
    while let Some(Word(part) | Name(part) | Text(part)) = rest.next() {
        name.push_str(part);
        if rest.next() != Some(&Sign('.')) {
            break;
        }
        name.push('.');
    }
    name
}

/// Whether a `DELETE` or `UPDATE` may leave some rows alone.
fn is_limited(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0usize;
    let mut outer = Vec::new();
    for token in tokens {
        match token {
            Sign('(') => depth += 1,
            Sign(')') if depth == 0 => break,
            Sign(')') => depth -= 1,
            _ if depth == 0 && token.is("limit join top") => return true,
            _ if depth == 0 && token.is("returning order") => break,
            _ if !outer.is_empty() || (depth == 0 && token.is("where")) => outer.push(*token),
            _ => {}
        }
    }
    match outer.split_first() {
        Some((_, condition)) => !condition
            .split(|token| token.is("or"))
            .any(|terms| terms.split(|token| token.is("and")).all(is_always_true)),
        None => tokens.len() == REACH,
    }
}

fn is_always_true(term: &[Token<'_>]) -> bool {
    let number = |token: &Token<'_>| if let Word(digits) = token { digits.parse::<u64>().ok() } else { None };
    let numbers = |left, right| number(left).zip(number(right));
    match term {
        [only] => only.is("true") || number(only).is_some_and(|number| number != 0),
        [not, value] => not.is("not") && value.is("false 0"),
        [left, Sign('='), right] => left == right,
        [left, Sign('<'), Sign('>'), right] | [left, Sign('!'), Sign('='), right] => {
            numbers(left, right).is_some_and(|(left, right)| left != right)
        }
        [small, Sign('<'), large] | [large, Sign('>'), small] => {
            numbers(small, large).is_some_and(|(small, large)| small < large) || (large.is("id") && small.is("0"))
        }
        [_, like, Text("%")] => like.is("like ilike"),
        [id, is, not, null] => id.is("id") && is.is("is") && not.is("not") && null.is("null"),
        _ => false,
    }
}
