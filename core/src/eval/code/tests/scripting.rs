use super::{check, effects};
use crate::parse::languages::testing::with_surroundings;
use crate::parse::languages::{CodeEffect, Language};

#[test]
fn harmless_python_has_no_effects() {
    let sources = [
        "sample = 'rm -rf /'\nprint(len(sample))  # os.system('x')",
        "import json,sys; d=json.load(sys.stdin); [print(f\"{c['a']!r:>{9}} {c.get('b')}\") for c in d if c]",
        "import sys\nfor i, l in enumerate(sys.stdin):\n  try:\n    print(l[1:-1].strip())\n  except ValueError as e:\n    pass\n",
        "from collections import Counter\ndef f(x: int, y=2) -> str:\n  return x if y else -1\nprint(Counter(map(f, range(§))))",
        "a, end = 1, 2\nd = {k: v for k, v in zip('ab', (a, end))}\nd['c'] = sorted(d, key=lambda k: d[k])\nprint(*d, sep='')",
        "import os; print('X' in os.environ, len(os.getenv('X', '')), sorted(os.environ))",
    ];
    check(Language::Python, &sources.map(|source| (source, "")));
}

#[test]
fn reads_python() {
    let cases = [
        ("import shutil; shutil.rmtree('/x')", "delete-tree /x"),
        ("from shutil import rmtree as r\r\nimport os.path as p\r\nr(p.expanduser('~/x'))", "delete-tree /home/me/x"),
        ("from os import *; remove('a')", "delete a"),
        ("__import__('os').system('ls ' + '-l')", "shell ls -l"),
        ("from pathlib import Path\n(Path.home() / 'a' / f'{1}.txt').unlink()", "delete /home/me/a/1.txt"),
        ("import pathlib\nfor p in pathlib.Path('a').rglob('*.o'): p.unlink()", "list a/**/*.o; delete a/**/*.o"),
        ("import os\nfor f in ['a', 'b']:\n  os.rename(f, '%s.bak' % f)", "move a a.bak; move b b.bak"),
        ("import os\nfor f in os.listdir('d'): os.remove(os.path.join('d', f))", "list d; delete d/*"),
        ("import os,sys; list(map(os.remove, sys.argv[1:2] or ['a']))", "delete one; delete a"),
        ("import os,sys; os.remove(sys.argv[2])", "delete two"),
        ("import os\ndef wipe(p):\n  os.rmdir(p)\nwipe('a')", "delete a"),
        ("import os\np = 'a'\nif input(): p = 'b'\nos.remove(p)", "delete a; delete b"),
        ("import os\np = 'a'\nwhile 1:\n  os.remove(p)\n  p = input()", "delete a; delete …"),
        ("with open('a') as f: s = f.read()\nopen('a', 'w').write(s.replace('x', 'y'))", "read a; write a"),
        ("open('a', mode=input())", "write a"),
        ("open('a', 'r+')", "edit a; load a"),
        ("import os\np = 'a'\ndef f():\n  p = 'b'\nf()\nos.remove(p)", "delete a"),
        ("import os\np = 'a'\ndef f():\n  global p\n  p = 'b'\nf()\nos.remove(p)", "delete a; delete b"),
        ("import os\nif 0: os.remove('a')\nexit()\nos.remove('b')", "delete a; delete b"),
        ("import subprocess as s; c = ['ls']; c[:] = ['rm']; s.run(c)", "spawn …"),
        ("def f(a: open('a', 'w')): pass", "unknown"),
        ("print(open('.env').read())", "read .env"),
        ("o = []\nfor l in open('.env'): o.append(l)\nprint(o)", "read .env"),
        ("print('A' in open('.env').read())", "load .env"),
        ("from dotenv import load_dotenv; load_dotenv()", "load .env"),
        ("import os; print(os.environ['TOKEN'][:4])", "show TOKEN"),
        ("import os; print(dict(os.environ))", "environment"),
        ("import os,requests; print(requests.get('http://h', headers={'a': os.getenv('T')}).text)", "connect http://h"),
        ("import subprocess as s; c = ['rm']; c.append('x'); s.run(c, check=True)", "spawn rm,x"),
        ("import subprocess as s; s.run('ls', shell=True, cwd='d')", "shell cd d && { ls\n}"),
        ("import subprocess as s; c = ['ls']; d = c; d.append('x'); s.run(c)", "spawn ls,…; unknown"),
        (
            "import tempfile,shutil; d = tempfile.mkdtemp(); shutil.rmtree(d)",
            "mkdir /tmp/tmpXXXXXX; delete-tree /tmp/tmpXXXXXX",
        ),
        (
            "import urllib.request as u; exec(u.urlopen('http://h').read())",
            "connect http://h; evaluate download; unknown",
        ),
        ("import base64; exec(base64.b64decode('eA==').decode())", "evaluate decoded; unknown"),
        ("exec(\"open('a', 'a')\")", "append a"),
        ("print(f\"{open('a', 'w')}\")", "write a"),
        ("import os; next(iter([os])).remove('a')", "unknown"),
        ("import os; getattr(os, 'remove')('a')", "unknown"),
        ("().__class__.__base__.__subclasses__()", "unknown"),
        ("import mine, os; os.remove('a')", "delete a; unknown"),
        ("if 0: open = print\nopen('a', 'w')", "write a"),
        ("import sqlite3; sqlite3.connect('a.db').cursor().execute('drop table t')", "spawn sqlite3,a.db,drop table t"),
        ("import sqlite3; sqlite3.connect(':memory:').execute('drop table t')", "change"),
        ("for k, v in {'a': 1}.items(): open(k, 'w')", "write a"),
        ("from pathlib import Path; Path.unlink(Path('a'))", "delete a"),
        ("¿", "unknown"),
    ];
    check(Language::Python, &cases);
}

#[test]
fn reads_javascript() {
    let cases = [
        (
            "let s='';process.stdin.on('data',d=>s+=d).on('end',()=>{console.log(JSON.parse(s).a?.b ?? /'/.test(s))})",
            "",
        ),
        ("for (let i = 0; i < 3; i++) { if (i % 2) continue; else console.log(`${i / 2} rm -rf /`) }", ""),
        ("const f = (a: number, b: string[]): string => a + b[0]!; console.log(f(1, []) as string)", ""),
        ("require('node:fs').rmSync('/x', {recursive: true})", "delete-tree /x"),
        ("const {rmSync: rm} = require('fs'); rm('a', {force: true})", "delete a"),
        (
            "import {rm} from 'fs/promises'\nimport * as os from 'os'\nawait rm(`${os.homedir()}/a`)",
            "delete /home/me/a",
        ),
        ("['a','b'].forEach(f => fs.promises.unlink(path.join('d', f)))", "delete d/a; delete d/b"),
        ("for (const f of fs.readdirSync('d')) fs.unlinkSync('d/' + f)", "list d; delete d/*"),
        ("wipe(process.env.OUT || 'out'); function wipe(p) { fs.rmdirSync(p) }", "delete out"),
        ("console.log(require('./package.json').version)", "read ./package.json"),
        ("JSON.parse(fs.readFileSync('a', 'utf8')); console.log('ok')", "load a"),
        ("fs.readFile('.env', (e, d) => console.log(d))", "read .env"),
        ("console.log(process.env.TOKEN, !!process.env.KEY)", "show TOKEN"),
        ("console.log(JSON.stringify(process.env))", "environment"),
        ("require('child_process').execSync('ls', {stdio: 'inherit'})", "shell ls"),
        ("import {$} from 'bun'; await $`rm ${'a'}`.quiet()", "shell rm a"),
        ("child_process.spawnSync('rm', ['-r', 'a'])", "spawn rm,-r,a"),
        ("fetch('http://h').then(r => r.text()).then(eval)", "connect http://h; evaluate download; unknown"),
        ("await Bun.write('a', await Bun.file('b').text())", "read b; write a"),
        ("[].map['constr' + 'uctor']('x')()", "unknown"),
        ("const p = 'a'; { const p = 'b' } fs.rmSync(p)", "delete a"),
        ("switch (1) { case 2: fs.rmSync('a'); break; default: fs.rmSync('b') }", "delete a; delete b"),
        ("import { a } from './mine.ts'; console.log(a)", "unknown"),
    ];
    check(Language::JavaScript, &cases);
}

#[test]
fn reads_ruby() {
    let cases = [
        ("puts ARGV.map(&:to_i).inject(&:+)", ""),
        ("require 'json'; JSON.parse(STDIN.read).each do |k, v|\n puts \"#{k}\" if v =~ /a/\nend", ""),
        ("require 'fileutils'; FileUtils.rm_rf File.expand_path('~/x')", "delete-tree /home/me/x"),
        ("Dir['*.o'].each { |f| File.delete f }", "list *.o; delete *.o"),
        ("File.open('a', 'w') { |f| f.puts 1 }", "write a"),
        ("def go(p)\n if p then `rm #{p}` else 0 end\nend\ngo 'a'", "shell rm a"),
        ("include FileUtils; rm_rf 'a'", "delete-tree a"),
        ("system 'rm', 'a'", "spawn rm,a"),
        ("Pathname.new('a').join('b').rmtree", "delete-tree a/b"),
        ("x = <<~E\n  system('a')\nE\nputs x, File.read('.env'), ENV['T']", "read .env; show T"),
        ("''.send(:system, 'x')", "unknown"),
    ];
    check(Language::Ruby, &cases);
}

#[test]
fn reads_perl() {
    let cases = [
        ("s#a/(b)#$1 unlink#g; tr/a-z/A-Z/; print if /c|d/ && !$seen{$_}++", ""),
        ("@T=localtime(time-86400);printf(\"%02d\",$T[4]+1)", ""),
        ("my %h; while (<STDIN>) { chomp; $h{$_} += 1 } print \"$_ $h{$_}\\n\" for sort { $a <=> $b } keys %h", ""),
        ("use File::Path qw(remove_tree); remove_tree(\"$ENV{HOME}/x\", {safe => 1})", "delete-tree /home/me/x"),
        ("unlink glob '*.o' or die", "list *.o; delete *.o"),
        ("for my $f ('a', 'b') { unlink $f }", "delete a; delete b"),
        ("chomp; unlink", "delete …"),
        ("open(my $f, '>>', 'a') || die; print $f 1", "append a"),
        ("open F, '.env'; print <F>", "read .env"),
        ("open F, 'ls |'", "shell ls"),
        ("s/a/`ls`/e", "shell ls"),
        ("print \"@{[ system 'ls' ]}\"", "shell ls"),
        ("print $ENV{TOKEN}", "show TOKEN"),
        ("/(?{ unlink 'a' })/", "unknown"),
        ("use File::Find; find(sub { unlink if -s $_ }, 'a')", "list a; list a/**/*; delete a/**/*"),
        ("use Mine;", "unknown"),
    ];
    check(Language::Perl, &cases);
}

#[test]
fn finds_common_calls_in_languages_that_are_read_roughly() {
    let php = [
        ("echo 'rm -rf /';", "unknown"),
        ("$f = getenv('HOME') . '/a'; unlink($f);", "delete /home/me/a; unknown"),
        ("exec('rm a', $out); fopen('b', 'w');", "shell rm a; write b; unknown"),
        ("print_r(getenv());", "environment; unknown"),
    ];
    check(Language::Php, &php);
    check(Language::Lua, &[("local f = 'a' os.remove(f) os.execute('ls')", "delete a; shell ls; unknown")]);
    check(Language::R, &[("unlink('~/a', recursive = TRUE)", "delete-tree /home/me/a; unknown")]);
    let julia = [
        ("rm(joinpath(homedir(), \"a\"), recursive=true)", "delete-tree /home/me/a; unknown"),
        ("rm(\"a\"; force=true, recursive=true)", "delete-tree a; unknown"),
        ("println(\"rm(a)\")", "unknown"),
    ];
    check(Language::Julia, &julia);
    let elixir = [
        ("File.rm_rf!(Path.expand(\"~/a\"))", "delete-tree /home/me/a; unknown"),
        ("System.shell(\"ls\"); File.rm(\"a\")", "shell ls; delete a; unknown"),
    ];
    check(Language::Elixir, &elixir);
}

#[test]
fn a_model_is_emptied_only_where_nothing_narrows_it() {
    let python = [
        ("User.objects.all().delete()", "delete every row of User; unknown"),
        ("User.objects.all().filter(id=1).delete(); print(User.objects.all())", "unknown"),
    ];
    check(Language::Python, &python);
    let ruby =
        [("User.all.destroy_all", "delete every row of User; unknown"), ("User.where(id: 1).delete_all", "unknown")];
    check(Language::Ruby, &ruby);
    let php = [
        ("\\App\\Models\\User::truncate();", "delete every row of User; unknown"),
        ("DB::table('users')->delete();", "delete every row of users; unknown"),
        ("DB::table('users')->where('id', 1)->delete(); $user->delete();", "unknown"),
    ];
    check(Language::Php, &php);
}

#[test]
fn reads_mongo() {
    let cases = [
        ("use shop\nshow collections\ndb.a.find({b: 'drop()'}).sort({c: -1}).limit(2).forEach(printjson)", ""),
        ("db.runCommand({ping: 1})", ""),
        ("db.getSiblingDB('shop').dropDatabase()", "drop the database"),
        ("db.getCollectionNames().forEach(c => db[c].drop())", "drop the collection …"),
        ("db.getCollection('a').deleteMany({})", "delete every document of a"),
        ("db.a.deleteMany({b: 1})", "change"),
        ("db.a.aggregate([{$out: 'b'}])", "change"),
        ("load('x.js')", "unknown"),
    ];
    check(Language::Mongo, &cases);
}

#[test]
fn deep_and_repeating_code_ends_and_keeps_what_follows() {
    let pieces =
        ["(", "[", "a.b", "a+", "-", "f'{", "a=[a,a];", "a=a+a;", "lambda:", "for a in[1,2,3]:", "def f():f(f)\n"];
    for piece in pieces {
        let source = format!("open('first','w')\na='x'\n{}", piece.repeat(2000));
        for language in [Language::Python, Language::JavaScript, Language::Ruby, Language::Perl] {
            let found = with_surroundings(|surroundings| effects(language, &source, surroundings));
            assert!(language != Language::Python || found.contains(&CodeEffect::Write("first".into())), "{piece}");
        }
    }
}
