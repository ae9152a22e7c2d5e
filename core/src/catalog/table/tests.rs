//! The format's rules, shown on made-up programs.

use crate::base::text::Hole;
use crate::catalog::table::{Argument, Table};

const PROGRAMS: &str = r#"
["copycat|copy-alias|copycat.*"]
flags = """-r|-R|--recursive -f|--force-all -NUM --backup[=text] -S|--suffix=text -t|--target-directory=write
           --pair=text,read --log-level=text --no-* -long -x=command"""
operands = "read+ write"
effects = "inspect"
when."-t".operands = "read+"
when."-r -f".effects = "discard"
when."-S=y*|--backup=x".effects = "query"
when."no-operands !-f".output = "name"
[viewer]
operands = "text? list*=."
effects = "inspect"
[setter]
flags = "-f=write -l"
effects = "inspect"
when."several-operands|operand=*=*".effects = "system-change"
when."-l".flags = "-f=load"
[wrapper]
syntax = "ordered"
flags = "-s=text -c"
operands = "text env* command"
effects = "inspect"
when."-c".operands = "shell+"
[tasks]
flags = "-s -f=@sql-file"
operands = "task"
sub.with.operands = "text* command"
sub.file.operands = "script"
sub.query.operands = "database @sql*"
[cloudy]
syntax = "ordered"
flags = "-C=chdir --quiet"
effects = "inspect"
sub."ps|container ls" = { flags = "-a -o=text -C", effects = "query" }
sub."** list".effects = "query"
sub."** delete" = { operands = "subject", effects = "destroy-resource" }
sub."* get-*".effects = "query"
sub.vault = { flags = "-v=text", sub.get-secret.output = "credential" }
[cloudy-clone]
like = "cloudy"
sub."ps|container ls".effects = "inspect"
[cloudy-vault]
like = "cloudy vault"
[gopher]
syntax = "go"
flags = "-run=text --dry-run -I=read -o=write"
effects = "build"
[windowed]
syntax = "windows"
flags = "/s /q /out=write"
operands = "delete*"
effects = "inspect"
[Remove-Thing]
syntax = "powershell"
flags = "-Path=delete -Recurse -Force -Filter=text"
effects = "inspect"
when."-Recurse".effects = "discard"
"#;

const CASES: &[(&str, &str)] = &[
    ("copycat a b c", "Read a, Read b, Write c: Inspect"),
    ("copycat a --target=out -r", "Read a, Write out: Inspect"),
    ("copycat -rtout a", "Write out, Read a: Inspect"),
    ("copycat -t=out a", "Write out, Read a: Inspect"),
    ("copycat --backup -- -t b", "Read -t, Write b: Inspect"),
    ("copycat --pair k v -20 -long --no-x - b", "Text k, Read v, Read -, Write b: Inspect"),
    ("copycat --rec -f a", "Read a: Discard"),
    ("copycat --force -r a", "Read a: Inspect Change"),
    ("copycat --log=x a", "Text x, Read a: Inspect Change"),
    ("copycat -rzf a", "Read a: Discard Change"),
    ("copycat -f --recursive=false a", "Read a: Inspect"),
    ("copycat -rf -S yes a", "Text yes, Read a: Query"),
    ("copycat -S yes -S no a", "Text yes, Text no, Read a: Inspect"),
    ("copycat a -x rm -t b", "Read a, Command rm: Inspect"),
    ("copycat a -xrm -t b", "Read a, Shell rm -t b: Inspect"),
    ("copycat ?", "Read ?: Inspect Change"),
    ("copycat -- ?", "Read ?: Inspect"),
    ("viewer ?", "Text ?, List .: Inspect"),
    ("copycat", ": Inspect Name"),
    ("copycat -f", ": Inspect"),
    ("/opt/Copy-Alias.EXE a", "Read a: Inspect"),
    ("copycat3.12 a", "Read a: Inspect"),
    ("copycat.ext4 a", "Read a: Inspect"),
    ("viewer.sh", "none"),
    ("viewer2", "none"),
    ("VIEWER", "none"),
    ("viewer a", "Text a, List .: Inspect"),
    ("viewer --help", ": Inspect"),
    ("viewer a --help", "Text a, List .: Inspect Change"),
    ("wrapper -s 9 5 A=b rm -s x", "Text 9, Text 5, Env A=b, Command rm: Inspect"),
    ("setter a -f k", "Text a, Write k: Inspect"),
    ("setter a=1 -lf k", "Text a=1, Load k: SystemChange"),
    ("setter a b", "Text a, Text b: SystemChange"),
    ("wrapper 5 -- rm x", "Text 5, Command rm: Inspect"),
    ("wrapper -c ls -l x", "Shell ls -l x: Inspect"),
    ("tasks -s lint -- -s x", "Task lint, Text -s, Text x: Change"),
    ("tasks with a b -- rm x", "with Text a, Text b, Command rm: Change"),
    ("tasks file a.sh -f b", "file Script a.sh, Text -f, Text b: Change"),
    ("tasks query db a -f x b", "query Database db, Source(Sql) a b, SourceFile(Sql) x: Change"),
    ("cloudy", ": Inspect"),
    ("cloudy frobnicate", "Text frobnicate: Change"),
    ("cloudy ?", "Text ?: Unknown"),
    ("cloudy container ?", "Text container, Text ?: Unknown"),
    ("cloudy -C d container --quiet ls x -C", "ps Chdir d, Text x: Query"),
    ("cloudy -o json ps", "ps Text json: Query"),
    ("cloudy --odd ps", "ps : Query Change"),
    ("cloudy --odd value ps", "ps : Query Change"),
    ("cloudy a b delete list", "** delete Subject list: DestroyResource"),
    ("cloudy a list delete", "** list Text delete: Query"),
    ("cloudy vault get-name", "* get-* : Query"),
    ("cloudy vault -v 1 get-secret", "vault get-secret Text 1: Change Credential"),
    ("cloudy-clone ps -a", "ps : Inspect"),
    ("cloudy-vault --quiet get-secret", "get-secret : Change Credential"),
    ("gopher --run=X -dry-run -Iinc -o out", "Text X, Read inc, Write out: Build"),
    ("gopher -other", ": Build Change"),
    ("WINDOWED /S/Q -OUT:x //s /c/Users", "Write x, Delete /c/Users: Inspect"),
    ("remove-thing -pa:x -r", "Delete x: Discard"),
    ("remove-thing -f", ": Inspect Change"),
];

const MISTAKES: &[(&str, &str)] = &[
    ("a.flags = '-o=wirte'", "in the entry for `a`: `wirte` is not a role"),
    ("a.flags = '-o -x|-o'", "in the entry for `a`: the flag `-o` is listed twice"),
    ("a.flags = 'o'", "in the entry for `a`: `o` is not a flag"),
    ("a.sub.b.effects = 'nuke'", "in the entry for `a b`: `nuke` is not an effect"),
    ("a.when.-x.effects = 'query'", "in the entry for `a`: `-x` is not among its flags, so `when` cannot name it"),
    ("a.handler = 'git'", "in the entry for `a`: only built-in entries can have a `handler`"),
    ("a = {}\n'b|a' = {}", "in the entry for `b|a`: `a` has another entry"),
    ("'bin/a' = {}", "in the entry for `bin/a`: a program's name is one word, without a directory"),
    ("a.like = 'nothing'", "in the entry for `a`: there is no entry `nothing` to be like"),
    ("a.like = 'a'", "in the entry for `a`: `like` goes round in a circle through `a`"),
    ("a.sub.b.like = 'a'", "in the entry for `a b b b b b b b b`: subcommands nest more than 8 deep"),
];

fn table(programs: &str) -> Table {
    Table::new(&toml::from_str(programs).unwrap()).unwrap()
}

/// The command's words, in which `?` is unknown text.
fn argv(command: &str) -> Vec<String> {
    command.split(' ').map(|word| word.replace('?', &Hole::Unknown.char().to_string())).collect()
}

fn describe(table: &Table, command: &str) -> String {
    let Some(call) = table.invocation(&argv(command)) else { return "none".into() };
    let verb: String = call.verb.iter().map(|verb| format!("{verb} ")).collect();
    let arguments: Vec<_> = call.arguments.iter().map(|it| format!("{:?} {}", it.role, it.value)).collect();
    let effects: String = call.effects.iter().map(|effect| format!(" {effect:?}")).collect();
    let output = format!(" {:?}", call.output).replace(" Unknown", "");
    format!("{verb}{}:{effects}{output}", arguments.join(", ")).replace(Hole::Unknown.char(), "?")
}

#[test]
fn words_get_their_roles() {
    let table = table(PROGRAMS);
    let found = CASES.iter().map(|&(command, expected)| (command, describe(&table, command), expected));
    let wrong: Vec<_> = found.filter(|(_, found, expected)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn flags_answer_to_every_spelling() {
    let table = table(PROGRAMS);
    let call = table.invocation(&argv("bin/copy-alias -R -S1 --odd --suffix 2 a")).unwrap();
    assert_eq!((call.name, call.prefix.join(" ").as_str(), call.unlisted), ("copycat", "copy-alias", Some(3)));
    assert!(call.has("--recursive") && call.has("-f|-r") && !call.has("-f"));
    assert_eq!(call.value("-S"), Some("2"));
    let words = |arguments: &mut dyn Iterator<Item = &Argument>| arguments.map(|it| it.word).collect::<Vec<_>>();
    assert_eq!((words(&mut call.values("--suffix")), words(&mut call.operands())), (vec![2, 5], vec![6]));
}

#[test]
fn mistakes_name_the_entry() {
    for (programs, expected) in MISTAKES {
        assert_eq!(Table::new(&toml::from_str(programs).unwrap()).unwrap_err().to_string(), *expected);
    }
}

#[test]
fn a_policy_builds_on_built_in_entries_but_cannot_replace_them() {
    let table = table("rm.effects = 'query'\nzap.like = 'rm'");
    assert_eq!(describe(&table, "rm -r a"), "DeleteTree a: Inspect");
    assert_eq!(describe(&table, "zap -r a"), "DeleteTree a: Inspect");
}

#[test]
fn any_words_can_be_read() {
    let table = table(PROGRAMS);
    let words: Vec<_> = CASES.iter().flat_map(|(command, _)| argv(command)).chain(argv(" -é --= -= é/ +é")).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for (command, _) in CASES.iter().cycle().take(5000) {
        let mut argv = argv(command);
        for _ in 0..3 {
            argv.insert(random.usize(1..=argv.len()), random.choice(&words).unwrap().clone());
        }
        let Some(call) = table.invocation(&argv) else { continue };
        assert!(!call.effects.is_empty() && call.arguments.iter().all(|it| it.word < argv.len()), "{argv:?}");
    }
}
