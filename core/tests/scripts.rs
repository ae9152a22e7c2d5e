//! The facts about scripts and inline code that a verdict does not show.

use bashguard_core::guard::{Call, Context, Guard};
use bashguard_core::internals::analysis::Analysis;
use bashguard_core::internals::effects::{Action, Class};
use bashguard_core::syntax::Shell;

use crate::support::{self, APP};

#[test]
fn a_script_that_was_read_may_still_do_anything() {
    let host = support::after("echo 'print(1)' > kept.py; git add kept.py; git commit -qm kept")
        .with_file("/home/dev/app/new.py", "print(1)\n")
        .with_file("/home/dev/app/new.ts", "console.log(1)\n")
        .with_file("/home/dev/app/new", "#!/usr/bin/env ruby\nputs 1\n");
    for command in ["python3 kept.py", "python3 new.py", "uv run new.py", "python3 -m new", "bun new.ts", "./new"] {
        let (context, call) = (Context::new(&host, APP), Call::Command(command, Shell::Bash));
        let facts = Guard::new().check(&context, call).unwrap().facts;
        let mut actions = facts.commands.iter().flat_map(|command| command.actions());
        assert!(actions.any(|action| *action == Action::Change), "{command}");
        let analysis = Analysis::of(&mut Guard::new(), &context, call).unwrap();
        assert_eq!((analysis.class, analysis.unknown), (Class::Mutating, false), "{command}");
    }
}

#[test]
fn a_statement_that_changes_a_database_file_writes_it() {
    let python = |code: &str| format!("python3 - <<'E'\nimport sqlite3, sqlalchemy\n{code}\nE");
    let node = |code: &str| format!("node - <<'E'\n{code}\nE");
    let cases = [
        ("sqlite3 a.db 'UPDATE t SET a = 1 WHERE id = 2'".into(), "a.db"),
        ("sqlite3 a.db 'SELECT 1'".into(), ""),
        ("sqlite3 store 'INSERT INTO t VALUES (1)'".into(), "store"),
        ("echo 'VACUUM;' | sqlite3 'file:a.db?mode=rw'".into(), "a.db"),
        ("sqlite3 :memory: 'CREATE TABLE t (a)'".into(), ""),
        (r#"sqlite3 :memory: "ATTACH 'b.db' AS b; DELETE FROM b.t WHERE id = 1""#.into(), "b.db"),
        (r#"sqlite3 :memory: "ATTACH DATABASE 'b.db' AS b; INSERT INTO t SELECT * FROM b.t""#.into(), ""),
        (python("sqlite3.connect('a.db').cursor().execute('delete from t where id = 1')"), "a.db"),
        (python("sqlite3.connect('a.db').execute('select 1')"), ""),
        (
            python(
                "a, b = sqlite3.connect('a.db'), sqlite3.connect('b.db')\na.execute('insert into t values (1)')\nb.execute('select 1')",
            ),
            "a.db",
        ),
        (
            python(
                "with sqlalchemy.create_engine('sqlite:///a.db').begin() as c: c.execute(sqlalchemy.text('update t set a = 1 where b'))",
            ),
            "a.db",
        ),
        (python("frame.to_sql('t', sqlite3.connect('a.db'))"), "a.db"),
        (node("require('better-sqlite3')('a.db').prepare('UPDATE t SET a = 1 WHERE b').run()"), "a.db"),
        (node("require('better-sqlite3')('a.db').prepare('SELECT 1').all()"), ""),
        (
            node(
                "const { DatabaseSync } = require('node:sqlite'); new DatabaseSync('a.db').exec('CREATE TABLE t (a)')",
            ),
            "a.db",
        ),
        (node("import { Database } from 'bun:sqlite'; new Database('a.db').run('DROP TABLE t')"), "a.db"),
        (node("const s = require('sqlite3').verbose(); new s.Database('a.db').run('DELETE FROM t WHERE a')"), "a.db"),
        (node("new (require('pg').Client)('postgres://h/a').query('DELETE FROM t WHERE a')"), ""),
        (
            r#"ruby -rsqlite3 -e 'db = SQLite3::Database.new("a.db"); db.execute "delete from t where a"'"#.into(),
            "a.db",
        ),
        (
            r#"perl -MDBI -e '$d = DBI->connect("dbi:SQLite:dbname=a.db"); $d->do("delete from t where a")'"#.into(),
            "a.db",
        ),
    ];
    let written = |command: &str| {
        let context = Context::new(support::clean(), APP);
        let analysis = Analysis::of(&mut Guard::new(), &context, Call::Command(command, Shell::Bash)).unwrap();
        let files: Vec<String> = analysis.commands.into_iter().flat_map(|command| command.writes).collect();
        files.join(" ").replace("/home/dev/app/", "")
    };
    let found = cases.iter().map(|(command, wanted): &(String, &str)| (command, wanted, written(command)));
    let wrong: Vec<_> = found.filter(|(_, wanted, found)| found != **wanted).collect();
    assert!(wrong.is_empty(), "(command, wanted, found): {wrong:#?}");
}
