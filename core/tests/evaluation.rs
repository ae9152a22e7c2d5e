//! What `analyze` finds: the values, directories and flows that the evaluator follows.

use bashguard_core::guard::{Call, Context, Guard};
use bashguard_core::host::Host;
use bashguard_core::internals::analysis::Analysis;
use bashguard_core::internals::effects::Class;
use bashguard_core::syntax::Shell;

use crate::support;

fn analyze_on(host: &dyn Host, command: &str, shell: Shell) -> Analysis {
    Analysis::of(&mut Guard::new(), &Context::new(host, support::APP), Call::Command(command, shell)).unwrap()
}

fn analyze(command: &str) -> Analysis {
    analyze_on(support::clean(), command, Shell::Bash)
}

/// The paths deleted, with the project as `.` and home as `~`.
fn deletes(analysis: &Analysis) -> String {
    let paths: Vec<&str> = analysis.commands.iter().flat_map(|command| &command.deletes).map(String::as_str).collect();
    paths.join(" ").replace(support::APP, ".").replace(support::HOME, "~")
}

#[test]
fn deleted_paths_are_worked_out() {
    let cases = [
        ("t=$(mktemp -d); rm -rf \"$t\"", "/tmp/tmp.XXXXXX"),
        ("wipe() { rm -rf \"$1\"; }; wipe ../other", "~/other"),
        ("rm ../{a,b}{1..2}", "~/a1 ~/a2 ~/b1 ~/b2"),
        ("rm src/*.py", "./src/*.py ./src/main.py ./src/util.py"),
        ("rm 'src/*.py'", "./src/*.py"),
        ("f=dir/a.tar.gz; rm ${f%%.*} ${f##*/} ${f/a./b.}", "./dir/a ./a.tar.gz ./dir/b.tar.gz"),
        ("a=(x 'y z'); a+=(w); rm \"${a[@]:1}\"", "./y z ./w"),
        ("rm \"${OUT:-build}/a\"", "./build/a"),
        ("rm \"$OUT/a\"", "$OUT/a"),
        ("cd src; rm a", "./src/a"),
        ("cd missing; rm a", "./missing/a ./a"),
        ("cd missing && rm a", "./missing/a"),
        ("cd missing || exit; rm a", "./missing/a"),
        ("set -e; cd missing; rm a", "./missing/a"),
        ("mkdir -p new/dir; cd new/dir; rm a", "./new/dir/a"),
        ("(cd src); cd docs | cat; rm a", "./a"),
        ("pushd src; pushd ../docs; popd; rm a; popd; rm b", "./src/a ./b"),
        ("cd neighbour; rm ../a; cd ..; rm b", "~/a ./b"),
        ("rm neighbour neighbour/ neighbour/a", "./neighbour ~/other ~/other/a"),
        ("ln -s /etc l; rm l/a", "/etc/a"),
        ("if foo; then t=a; else t=b; fi; rm $t", "./a ./b"),
        ("t=a; foo && t=b; rm $t", "./b ./a"),
        ("t=a; f() { local t=b; }; f; (t=c); t=d foo; rm $t", "./a"),
        ("t=a; f() { if foo; then t=b; return; fi; t=c; }; f; rm $t", "./b ./c"),
        ("t=a; bash -c 'rm x$t'; export t; bash -c 'rm y$t'", "./x$t ./ya"),
        ("trap 'rm $t' EXIT; t=a", "./a"),
        ("rm \"$(git rev-parse --show-toplevel)/a\" \"$(dirname \"$PWD\")/b\"", "./a ~/b"),
        ("rm \"$(foo || echo a)\"", "$(foo) ./a"),
        ("find src -name '*.o' | while read -r f; do rm \"$f\"; done", "./src/**/*.o"),
        ("cat <<EOF\n$(rm a)\nEOF\ncat <<'EOF'\n$(rm b)\nEOF", "./a"),
        ("echo 'rm a' > /tmp/s; echo 'rm b' >> /tmp/s; sh /tmp/s", "./a ./b"),
        ("cat scripts/reset.sh | bash -s", "/home/other"),
        ("./scripts/reset.sh", "~/other"),
        ("cd src && npm run fresh", "~/other"),
        ("ssh host 'rm -r /srv'; docker run alpine rm -r /srv", ""),
        ("docker run -v ~/other:/data alpine rm -r /data/a /b", "~/other/a"),
        ("rm a\nrm 'b", "./a"),
        ("t=a; foo && t=b; rm \"$(printf %s $t)\"", "./b ./a"),
        ("while read t; do :; done <<< a; rm ./b$t", "./ba ./b ./b"),
    ];
    let wrong = cases.map(|(command, expected)| (command, expected, deletes(&analyze(command))));
    let wrong: Vec<_> = wrong.iter().filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_cannot_be_seen_is_unknown() {
    let hidden = [
        "eval \"$X\"",
        "sh -c \"$X\"",
        "$X a",
        "\"$(foo)\" a",
        "PATH=/tmp ls",
        "export PATH=/tmp:$PATH; ls",
        "LD_PRELOAD=x.so ls",
        "env NODE_OPTIONS=-r./x node -v",
        "BASH_ENV=x bash -c ls",
        "echo 'a",
        "foo | sh",
        "bash",
        "source missing.sh",
        "f() { f; }; f",
    ];
    for command in hidden {
        let analysis = analyze(command);
        assert!(analysis.unknown && analysis.class > Class::SafeRead, "{command}");
    }
    for command in ["frobnicate --all", "cat \"$X\"", "X=ls; $X", "GIT_PAGER=cat git log", "eval ls", "(PATHS=1 ls)"] {
        assert!(!analyze(command).unknown, "{command}");
    }
}

#[test]
fn only_what_is_proven_is_safe_read() {
    for command in [
        "ls -la | head",
        "cat a > /dev/null 2>&1",
        "for f in *.md; do wc -l \"$f\"; done",
        "find . -name a -exec cat {} +",
    ] {
        assert_eq!(analyze(command).class, Class::SafeRead, "{command}");
    }
    for command in [
        "ls --frobnicate",
        "./ls",
        "sort $X",
        "find $X",
        "ls > a",
        "{ ls; } > a",
        "echo $(touch a)",
        "[[ $(touch a) ]]",
        "npx ls",
        "cat .env",
        "grep -q KEY .env",
        "GIT_TRACE=/tmp/t git log",
        "ls; echo ${x@P}",
    ] {
        assert!(analyze(command).class > Class::SafeRead, "{command}");
    }
}

#[test]
fn a_command_is_reported_with_its_wrappers_peeled() {
    let text = "echo é; A=1 timeout 5 env B=2 gh pr view 7 && frobnicate";
    let analysis = analyze(text);
    let command = &analysis.commands[1];
    assert_eq!(command.program, ["gh", "pr", "view", "7"]);
    assert_eq!(command.prefix, ["gh", "pr"]);
    assert_eq!(command.env.keys().collect::<Vec<_>>(), ["A", "B"]);
    assert_eq!(&text[command.span[0]..command.span[1]], "A=1 timeout 5 env B=2 gh pr view 7");
    assert_eq!(
        (analysis.class, analysis.needs_network, analysis.unrecognised),
        (Class::Network, true, vec!["frobnicate".into()])
    );
}

#[test]
fn sh_is_read_by_its_own_rules() {
    let writes = |shell| {
        analyze_on(support::clean(), "[[ a > b ]]", shell).commands.iter().any(|command| !command.writes.is_empty())
    };
    assert!(writes(Shell::Sh) && !writes(Shell::Bash));
}

#[test]
fn a_script_answers_only_for_the_branch_that_runs() {
    let script = "#!/bin/sh\r\ncase \"$1\" in\r\n  build) rm -r build ;;\r\n  nuke) rm -r ../other ;;\r\nesac\r\n";
    let host = support::after("").with_file("/home/dev/app/run", format!("\u{FEFF}{script}"));
    for (command, expected) in
        [("./run build", "./build"), ("sh run nuke", "~/other"), ("./run \"$X\"", "./build ~/other")]
    {
        assert_eq!(deletes(&analyze_on(&host, command, Shell::Bash)), expected);
    }
}

#[test]
fn a_secret_value_is_never_part_of_the_facts() {
    let host = support::after("").with_var("API_TOKEN", "hunter2").with_var("DB", "postgres://u:hunter2@h/d");
    let analysis = analyze_on(&host, "source .env; foo $API_TOKEN $DB $API_KEY $(cat .env)", Shell::Bash);
    let shown = serde_json::to_string(&analysis).unwrap();
    assert!(shown.contains("$API_TOKEN") && !shown.contains("hunter2") && !shown.contains("placeholder"), "{shown}");
}
