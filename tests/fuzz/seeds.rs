//! Inputs to start from: the verdict cases, the program table's examples, and a sample for each other reader.

use std::fs;

use bashguard_core::syntax::Shell;
use serde_json::{Value, json};

use super::invariants::{CONFIG, POLICY, READERS, Reader};
use crate::support::APP;

#[rustfmt::skip]
const SAMPLES: &[(Reader, &str)] = &[
    (Reader::Command(Shell::Bash), "a=(x {1..9..2} {b,c}*); for ((i=0; i<2**3; i++)); do rm \"${a[@]:1:2}\" ${a[-1]/x/y} ${#a} ${!b} ${b%%.*} $((i<<2)); done"),
    (Reader::Command(Shell::Bash), "f() { local x=$'\\x41\\u00e9'; shift 2; case $1 in a|[b-c]) break 2;& *) printf '%5.2s %d' $x 1;; esac; }; trap f EXIT; [[ a =~ b ]] && f <(ls) <<-E 3>&1\n\t`pwd`\nE"),
    (Reader::Command(Shell::Bash), "seq 1 3 | head -n2 | cut -c1-2 | tr a-z A-Z | base64 -d | xargs -n1 -I{} echo {}; IFS=: read -r a b <<< x:y; pushd +1"),
    (Reader::Command(Shell::PowerShell), "function f([int]$n = 1) { 1..3 | % { \"$($_ * 2)\" } }; $h = @{a = 'x'.Substring(0, 1)}; switch ($h.a[-1]) { 1 { ri ('{0}' -f 1 -replace 'a', 'b') } }"),
    (Reader::Command(Shell::Cmd), "set x=abc& for /l %i in (1,1,3) do if not \"%x:~1,-1%\"==\"%x:a=b%\" (del %~dpi) else call :a\n:a\ngoto :eof"),
    (Reader::Argument("sed"), "1,/a/{s|a\\|b|c|gw out\n};y/a/b/;$e rm x\na\\\ntext"),
    (Reader::Argument("awk"), "BEGIN { system(\"rm \" x); while ((\"ls\" | getline y) > 0) print y / 2 > \"out\" } /a[/]/ { print ENVIRON[\"A\"] }"),
    (Reader::Argument("jq"), "import \"a\" as a; .x | \"\\(env.A) \\($ENV.B)\" # c"),
    (Reader::Argument("psql -c"), "WITH a AS (DELETE FROM \"t\" WHERE 1=1) SELECT $x$ ; $x$, 'a''b' /* c */; \\! ls\nDROP TABLE t; -- d"),
    (Reader::Argument("python3 -c"), "import os, shutil as s\nfrom pathlib import Path\ndef f(a, b=1):\n  for x in [a[1:-1], f'{b!r}\\x41' * 2]: s.rmtree(Path.home() / x)\nwith open('%s' % 1, 'w') as o: f(\"a\"); os.system('ls')"),
    (Reader::Argument("node -e"), "const {rmSync: r} = require('fs'); ['a', `b${1 + 2}`].forEach((x) => r(x.slice(1).replace(/a/g, '\\u{41}'), {recursive: true}))"),
    (Reader::Argument("perl -e"), "use File::Path; my @a = qw(a b); for my $x (@a) { s/a/b/e; open(F, \">$x\"); unlink <*.o> if `ls` } print <<E;\n$ENV{A}\nE"),
    (Reader::Argument("ruby -e"), "require 'fileutils'; %w[a b].each do |x| FileUtils.rm_rf(\"#{Dir.home}/#{x}\") unless x =~ /a/ end; system 'ls'"),
    (Reader::Argument("php -r"), "$f = getenv('HOME') . \"/$a\"; unlink($f); echo `ls`; DB::table('a')->delete(); A\\B::truncate();"),
    (Reader::File("app/Makefile", "make; make clean"), "A := $(shell pwd)/a\nB ?= $(A:.c=.o) $(patsubst %,b%,$(A))\nifeq ($(A),a)\ninclude x\nendif\ndefine C\nls\nendef\nall: clean\n\t$(C)\nclean:\n\t@rm -rf $(B) $@ \\\n\t$$x\n"),
    (Reader::File("app/justfile", "just; just clean a"), "set shell := ['sh', '-c']\na := 'x' / `pwd` + env('A', 'b')\nalias c := clean\nall: (clean 'b')\n[no-cd]\nclean *x='1':\n  #!/bin/sh\n  rm -rf {{a}} {{x}}\n"),
    (Reader::File("app/package.json", "npm run clean"), r#"{"scripts": {"preclean": "npm run x -- a", "x": "ls", "clean": "rm -rf dist"}}"#),
    (POLICY, "version = 1\n[[rule]]\nid = 'a'\naction = 'deny'\nmatch = '(?i)\\bpsql\\b.*(prod|[a-c]{2,3})'\ncwd = '/home/**'\nreason = 'No'\nexamples = ['psql prod']\n"),
    (POLICY, "version = 1\n[[rule]]\nid = 'b'\naction = 'allow'\nprefix = ['git', 'push']\nwrites = ['~/{a,b}/[a-z]?*']\nreason = 'Yes'\n[workspace]\nroots = ['~/other']\nsecrets = ['*.key']\n[mode]\napprove = 'build'\n"),
    (POLICY, "version = 1\n[programs.deploy]\nflags = '-f|--force -o[=write]'\noperands = 'read+ write'\n[programs.deploy.sub.x]\neffects = 'query'\n"),
    (CONFIG, "[provider]\nkind = 'openai'\nmodel = 'm'\nendpoint = 'http://127.0.0.1:1/v1'\ntimeout_ms = 4000\n[policy]\nfail_mode = 'open'\n[integrations.claude]\ntimeout_s = 15\n"),
    (Reader::Patch, "*** Begin Patch\n*** Update File: src/main.py\n*** Move to: ../b\n@@\n-a\n+b\n*** Delete File: ~/c\n*** End Patch"),
    (Reader::Payload, r#"{"toolName": "bash", "toolArgs": "{\"command\": \"ls\"}", "workspace_roots": ["/a"], "transcript_path": "/etc/hosts"}"#),
];

/// `top` is the top of the repository.
pub fn all(top: &str) -> Vec<Vec<u8>> {
    let mut seeds: Vec<Vec<u8>> = SAMPLES.iter().map(|(reader, text)| input(*reader, text.as_bytes())).collect();
    seeds.extend((0..16).map(|which| input(Reader::GitFile, &[which % 8 + which / 8 * 128, 0, 12, 0xff, b'*'])));
    for (index, line) in lines_in(&format!("{top}/tests/cases"), "jsonl").iter().enumerate() {
        let case: Value = serde_json::from_str(line).unwrap();
        let shell = serde_json::from_value(case["shell"].clone()).unwrap_or_default();
        let Some(command) = case["command"].as_str() else {
            let payload = json!({"cwd": APP, "tool_name": case["tool"], "tool_input": case["input"]});
            seeds.push(input(Reader::Payload, payload.to_string().as_bytes()));
            continue;
        };
        let shell = if shell == Shell::Bash && index % 8 == 0 { Shell::Sh } else { shell };
        seeds.push(input(Reader::Command(shell), command.as_bytes()));
    }
    let table = lines_in(&format!("{top}/core/programs"), "toml");
    let examples = table.iter().filter_map(|line| line.strip_prefix('"')?.split_once("\" = "));
    seeds.extend(examples.map(|(command, _)| input(Reader::Command(Shell::Bash), command.as_bytes())));
    seeds
}

pub fn input(reader: Reader, bytes: &[u8]) -> Vec<u8> {
    [&[READERS.iter().position(|known| *known == reader).unwrap() as u8], bytes].concat()
}

fn lines_in(directory: &str, extension: &str) -> Vec<String> {
    let mut files: Vec<_> = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    let texts: Vec<String> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    texts.iter().flat_map(|text| text.lines()).map(String::from).collect()
}
