//! SQL, as psql, mysql and sqlite3 take it. Statements are told apart by their keywords, with no grammar.

mod client;
mod tokens;

use std::collections::BTreeSet;

use tokens::Token::{self, Meta, Name, Sign, Text, Word};
use tokens::{Dialect, tokenize};

use super::{Deed, Destruction, Records};

const READS: &str = "select with show explain describe desc values table use begin start commit end rollback savepoint
    release set reset help fetch close declare summarize from status exit quit pragma copy";
/// Functions that change something from inside a `SELECT`.
const CHANGING_FUNCTIONS: &str = "setval nextval pg_terminate_backend pg_cancel_backend pg_reload_conf pg_promote
    pg_drop_replication_slot pg_switch_wal pg_stat_reset pg_stat_statements_reset lo_unlink lo_import lo_export
    dblink dblink_exec drop_chunks load_extension edit sys_exec sys_eval";
const READING_PRAGMAS: &str = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list
    foreign_key_check integrity_check quick_check";
const BEFORE_NAMES: &str = "if not exists only from table column partition by low_priority quick ignore";
/// How many tokens of a clause are looked at.
const REACH: usize = 512;
const DEEPEST: usize = 4;

pub fn deeds(source: &str) -> Vec<Deed> {
    let (standard, complete) = tokenize(source, Dialect::Standard);
    let mut deeds = Vec::new();
    script(&standard, 0, &mut deeds);
    // We are not told the dialect, so what would destroy data in either counts.
    let (mysql, complete_in_mysql) = tokenize(source, Dialect::MySql);
    if complete_in_mysql && mysql != standard && !source.contains("$$") {
        let mut others = Vec::new();
        script(&mysql, 0, &mut others);
        let destroys = |deed: &Deed| matches!(deed, Deed::DestroyData(_));
        if !complete || (others.iter().any(destroys) && !deeds.iter().any(destroys)) || deeds.is_empty() {
            return others;
        }
    }
    if !complete {
        deeds.push(Deed::unknown("SQL with an unclosed string or comment"));
    }
    deeds
}

fn script(tokens: &[Token<'_>], depth: usize, deeds: &mut Vec<Deed>) {
    let mut temporary = BTreeSet::new();
    // How many deeds there were when it began.
    let mut transaction = None;
    for part in tokens.split_inclusive(|token| matches!(token, Sign(';') | Meta(..))) {
        // MySQL commits by itself before most other statements.
        if !part.first().is_some_and(|first| first.is("select insert update delete explain with rollback")) {
            transaction = None;
        }
        match part {
            [begin, ..]
                if begin.is("begin start")
                    && part.iter().all(|word| word.is("begin start transaction") || *word == Sign(';')) =>
            {
                transaction = Some(deeds.len())
            }
            [rollback] | [rollback, Sign(';')] if rollback.is("rollback") => {
                let undone = deeds.iter_mut().skip(transaction.take().unwrap_or(usize::MAX));
                undone.filter(|deed| matches!(deed, Deed::DestroyData(_))).for_each(|deed| *deed = Deed::ChangeData);
            }
            [create, temp, table, rest @ ..]
                if create.is("create") && temp.is("temp temporary") && table.is("table") =>
            {
                temporary.insert(name(rest));
                statement(part, depth, deeds);
            }
            // A temporary table hides any other of its name, until it is dropped.
            [verb, rest @ ..]
                if verb.is("drop truncate delete") && is_one_name(rest) && temporary.contains(&name(rest)) =>
            {
                if verb.is("drop") {
                    temporary.remove(&name(rest));
                }
                deeds.push(Deed::ChangeData);
            }
            [tokens @ .., Meta(name, rest)] => {
                statement(tokens, depth, deeds);
                match *name {
                    "\\copy" => nested(&format!("copy {rest}"), depth, deeds, true),
                    // The query's rows are run in turn, and its strings show what they will say.
                    "\\gexec" => {
                        for token in tokens {
                            if let Text(body) = token {
                                nested(body, depth, deeds, false);
                            }
                        }
                        client::deeds(name, rest, deeds);
                    }
                    _ => client::deeds(name, rest, deeds),
                }
            }
            [tokens @ .., Sign(';')] | tokens => statement(tokens, depth, deeds),
        }
    }
}

/// SQL that stands in a string. Unless `is_whole`, it is a procedure, and only what it destroys is looked for.
fn nested(source: &str, depth: usize, deeds: &mut Vec<Deed>, is_whole: bool) {
    if depth >= DEEPEST {
        return deeds.push(Deed::unknown("deeply nested SQL"));
    }
    let mut found = Vec::new();
    script(&tokenize(&source.replace("''", "'"), Dialect::Standard).0, depth + 1, &mut found);
    deeds.extend(found.into_iter().filter(|deed| is_whole || *deed != Deed::ChangeData));
}

fn statement(tokens: &[Token<'_>], depth: usize, deeds: &mut Vec<Deed>) {
    let Some(first) = tokens.iter().find(|token| **token != Sign('(')) else { return };
    let has = |keywords| tokens.iter().any(|token| token.is(keywords));
    if first.is("explain") && !has("analyze analyse") || first.is("show") {
        return;
    }
    // These name operations without carrying them out.
    if first.is("grant revoke comment") || first.is("create") && has("trigger function procedure policy rule") {
        return deeds.push(Deed::ChangeData);
    }
    let found = deeds.len();
    let mut changes = !first.is(READS) || first.is("set") && has("global persist password") || changing_pragma(tokens);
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
            (Text(body), _) if runs_strings => nested(body, depth, deeds, false),
            (Word(_), [Sign('('), arguments @ ..]) if !token.is("copy to from") => {
                changes |= token.is(CHANGING_FUNCTIONS);
                deeds.extend(file_function(token, arguments));
            }
            (Word(_), _) if is_alter && token.is("drop truncate") => deeds.extend(dropped_part(after)),
            (Word(_), _) if first.is("match") && token.is("delete") => deeds.extend(emptied_graph(tokens)),
            (Word(_), _) if starts && token.is("drop truncate delete update insert merge") => {
                changes = true;
                deeds.extend(destruction(token, after).map(Deed::DestroyData));
            }
            (Word(_), [Text(text), ..]) if token.is("program") && is_copy => deeds.push(Deed::Shell((*text).into())),
            (Word(_), [Text(path), ..]) if token.is("outfile dumpfile into") || is_copy && token.is("to") => {
                deeds.push(Deed::Write((*path).into()));
            }
            (Word(_), [Text(path), ..]) if token.is("infile") || is_copy && token.is("from") => {
                changes = true;
                deeds.push(Deed::Load((*path).into()));
            }
            (Word(_), [next, ..]) if token.is("into") => changes |= !next.is("outfile dumpfile") && *next != Sign('@'),
            (Word(_), [next, ..]) if is_copy && token.is("from") => changes |= next.is("stdin pstdin program"),
            _ => {}
        }
    }
    if changes && !deeds.iter().skip(found).any(|deed| matches!(deed, Deed::DestroyData(_))) {
        deeds.push(Deed::ChangeData);
    }
}

fn changing_pragma(tokens: &[Token<'_>]) -> bool {
    match tokens {
        [pragma, name] if pragma.is("pragma") => name.is("optimize wal_checkpoint incremental_vacuum"),
        [pragma, rest @ ..] => pragma.is("pragma") && !rest.iter().any(|token| token.is(READING_PRAGMAS)),
        [] => false,
    }
}

fn file_function(name: &Token<'_>, arguments: &[Token<'_>]) -> Option<Deed> {
    let path = || match arguments {
        [Text(path), Sign(',' | ')'), ..] => (*path).into(),
        _ => super::hidden(),
    };
    if name.is("readfile load_file pg_read_file pg_read_binary_file read_text read_csv read_csv_auto read_blob") {
        return Some(Deed::Read(path()));
    }
    name.is("writefile").then(|| Deed::Write(path()))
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
fn emptied_graph(tokens: &[Token<'_>]) -> Option<Deed> {
    let is_narrowed = tokens.iter().take(REACH).any(|token| token.is("where limit") || *token == Sign('{'));
    (!is_narrowed).then_some(Deed::DestroyData(Destruction::DeleteAll(Records::Matched)))
}

/// What an `ALTER … DROP` loses, if it is not just a constraint, an index or a default.
fn dropped_part(after: &[Token<'_>]) -> Option<Deed> {
    let first = after.first()?;
    let keeps_data = "constraint default not index key primary foreign check identity expression trigger table user";
    let noun = if first.is("partition") { "partition" } else { "column" };
    (!first.is(keeps_data)).then(|| Deed::DestroyData(Destruction::dropping(noun, name(after))))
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
            _ if !outer.is_empty() || depth == 0 && token.is("where") => outer.push(*token),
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
            numbers(small, large).is_some_and(|(small, large)| small < large) || large.is("id") && small.is("0")
        }
        [_, like, Text("%")] => like.is("like ilike"),
        [id, is, not, null] => id.is("id") && is.is("is") && not.is("not") && null.is("null"),
        _ => false,
    }
}

#[test]
fn reads_sql() {
    let cases = [
        ("SELECT 'drop table a; it''s', \"delete\" FROM t FOR UPDATE; -- drop table b\n/* truncate c */", ""),
        ("select truncate(1.5, 0), replace(a, 'b', 'c') from t where id = §", ""),
        ("select 'it\\'s; drop table a'", ""),
        ("EXPLAIN DELETE FROM t; SHOW CREATE TABLE t\\G", ""),
        ("\\dt+ public.*\n\\x\n.schema users\nPRAGMA table_info(users);", ""),
        ("PRAGMA journal_mode=wal", "change"),
        ("select pg_terminate_backend(1)", "change"),
        ("INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET b = 1", "change"),
        ("CREATE TABLE t (a int REFERENCES u (id) ON DELETE CASCADE)", "change"),
        ("GRANT DELETE, TRUNCATE ON t TO u; DROP INDEX i; DROP VIEW v", "change"),
        ("DROP TABLE IF EXISTS public.\"Leads\"", "drop the table public.Leads"),
        ("drop schema public cascade", "drop the schema public"),
        ("/*!50000 DROP DATABASE `shop` */", "drop the database shop"),
        ("select 1; # it's\nDROP TABLE a; # isn't", "drop the table a"),
        ("BEGIN; TRUNCATE TABLE a, b; COMMIT", "empty the table a"),
        ("CREATE TEMP TABLE t (a int); DELETE FROM t; DROP TABLE IF EXISTS t", "change"),
        ("CREATE TEMP TABLE t (a int); DROP TABLE t; DROP TABLE t", "change; drop the table t"),
        ("CREATE TEMP TABLE t (a int); DROP TABLE t, u", "change; drop the table t"),
        ("BEGIN; DELETE FROM t; SELECT count(*) FROM t; ROLLBACK", "change"),
        ("BEGIN; DELETE FROM t; COMMIT; ROLLBACK", "delete every row of t"),
        ("START TRANSACTION; DROP TABLE t; ROLLBACK", "drop the table t"),
        ("DELETE FROM t; ROLLBACK", "delete every row of t"),
        ("DELETE FROM t", "delete every row of t"),
        ("DELETE FROM t WHERE id = 3 AND 1=1", "change"),
        ("DELETE FROM t WHERE id = 3 OR (1 = 1)", "delete every row of t"),
        ("DELETE FROM t LIMIT 10", "change"),
        ("UPDATE t SET a = (SELECT b FROM u WHERE c = 1)", "overwrite every row of t"),
        ("UPDATE t SET a = 1 WHERE b IN (SELECT 1)", "change"),
        ("WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d WHERE a = 1", "delete every row of t"),
        ("EXPLAIN ANALYZE DELETE FROM t", "delete every row of t"),
        ("DO $$ BEGIN EXECUTE 'DROP TABLE a'; END $$", "drop the table a"),
        ("DO $x$ BEGIN IF true THEN TRUNCATE a; END IF; END $x$", "empty the table a"),
        ("ALTER TABLE t DROP COLUMN a", "drop the column a"),
        ("ALTER TABLE t ALTER a DROP NOT NULL, DROP CONSTRAINT c", "change"),
        ("DROP TABLE IF EXISTS #rows; PRAGMA wal_checkpoint(TRUNCATE)", "change"),
        ("DROP MEASUREMENT cpu", "drop the measurement cpu"),
        ("DROP SERIES FROM cpu", "drop every series of cpu"),
        ("DROP SERIES FROM cpu WHERE host = 'a'", "change"),
        ("MATCH (n) DETACH DELETE n", "delete everything that the pattern matches"),
        ("MATCH (n:User {id: 3}) DELETE n", "change"),
        ("\\! rm -rf x", "shell rm -rf x"),
        (".shell ls\n.output ../out\n.once |wc", "shell ls; write ../out; shell wc"),
        ("\\copy (select * from t) to 'out.csv' csv", "write out.csv"),
        ("COPY t FROM PROGRAM 'curl x'", "shell curl x; change"),
        ("SELECT * FROM t INTO OUTFILE '/x'", "write /x"),
        ("select readfile('.env')", "read .env"),
        ("\\i setup.sql", "unknown"),
        ("select 'drop table a' \\gexec", "drop the table a; unknown"),
    ];
    super::testing::check(super::Language::Sql, &cases);
}
