//! Seeded scripts that run nothing but stubs, built-ins and harmless wrappers, and write no file.

use bashguard_core::syntax::Shell;
use fastrand::Rng;

use crate::support::stubs::STUBS;

const WORDS: &[&str] = &[
    "a",
    "b.txt",
    "'x y'",
    "\"p q\"",
    "''",
    "\"\"",
    "-n",
    "--out=z",
    "one\\ two",
    "$'t\\tu'",
    "é",
    "{a,b}",
    "x{1..3}",
    "{a,b}{c,d}",
    "a{b}",
    "~",
    "~/n",
    "\"~\"",
    "*.txt",
    "'*'",
    "none*",
    "$V",
    "\"$V\"",
    "pre$V.post",
    "${V}x",
    "\"$V $W\"",
    "$W",
    "${V:-d}",
    "\"${V:-d e}\"",
    "${V-d}",
    "${V:+alt}",
    "\"${W:=set}\"",
    "${#V}",
    "${V%.*}",
    "${V##*/}",
    "${V#a}",
    "\"${V/a/b}\"",
    "${V//x/y}",
    "${V:1:2}",
    "${V^^}",
    "\"${A[@]}\"",
    "${A[*]}",
    "\"${A[*]}\"",
    "${A[1]}",
    "${#A[@]}",
    "\"${A[@]:1}\"",
    "\"$@\"",
    "$*",
    "$1",
    "\"${2:-two}\"",
    "$#",
    "\"$PWD\"",
    "$(pwd)",
    "\"$(echo $V)\"",
    "$(echo a b)",
    "`echo c`",
    "$(stub_say s)",
    "\"$(dirname \"$PWD\")\"",
    "$(basename /u/v.w .w)",
    "$(printf '%s-%s' a \"$V\")",
    "$((1 + 2))",
    "$UNSET",
    "\"$FROM_ENV\"",
    "\"$(stub_no || echo fell)\"",
    "$i",
];
const ZSH_WORDS: &[&str] = &[
    "$A",
    "\"$A\"",
    "x${A}y",
    "$A[2]",
    "$A[-1]",
    "$A[1,2]",
    "$#A",
    "${#V}",
    "$V[1,3]",
    "${^A}.c",
    "$V:h",
    "$V:t",
    "${V:t:r}",
    "$V:e",
    "${V:u}",
    "${V:a}",
    "${V:gs/a/b/}",
    "\"$V:80\"",
    "${=V}",
    "${~V}",
    "${(s:/:)V}",
    "${(j:,:)A}",
    "\"${(@)A}\"",
    "${A:#p}",
    "${(M)A:#p}",
    "${A%r}",
    "\"${A%r}\"",
    "${A:1:1}",
    "${(o)A}",
    "${${V:t}%.b}",
    "${$(pwd):t}",
    "${UNSET:-*.txt}",
    "$argv",
    "*(N)",
    "*(.)",
    "*(DN)",
    "*(/N:t)",
    "*(om[1])",
    "**/*.txt(N)",
    "*.(txt|c)(N)",
    "=stub_ok",
    "${(f)\"$(print -l a 'b c')\"}",
];
const VALUES: &[&str] = &[
    "a",
    "'a b'",
    "dir/x.tar.gz",
    "''",
    "\"$W\"",
    "$V$V",
    "\"$(pwd)\"",
    "$(stub_say)",
    "~/h",
    "'*.txt'",
    "${V:-d}",
    "$1",
];
const DIRECTORIES: &[&str] = &["sub", "sub/deep", "..", "missing", "\"$HOME\"", "-", "./sub/../sub", "\"$V\""];
const TESTS: &[&str] = &[
    "true",
    "false",
    "[ -n \"$V\" ]",
    "[ \"$V\" = a ]",
    "[[ $W == a* ]]",
    "[ -d sub ]",
    "test $# -gt 1",
    "! stub_ok t",
];
const WRAPPERS: &[&str] =
    &["env", "env W=w", "env -C sub", "timeout 9", "nice -n 1", "command", "V=prefix", "stdbuf -oL", "time"];

pub struct Generator {
    random: Rng,
    /// Only functions that are already complete are called, so nothing recurses.
    functions: usize,
    loops: usize,
    in_function: bool,
    shell: Shell,
}

pub fn script(seed: u64, shell: Shell) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), functions: 0, loops: 0, in_function: false, shell };
    let start = if seed.is_multiple_of(4) { "" } else { "export V=dir/a.b W=w i=0; A=(p 'q r')\n" };
    (0..generator.random.usize(3..8)).fold(start.into(), |script, _| script + &generator.statement(3) + "\n")
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    /// Half the time, in a script for zsh.
    fn wants_zsh(&mut self) -> bool {
        self.shell == Shell::Zsh && self.random.bool()
    }

    fn word(&mut self) -> &'static str {
        if self.wants_zsh() { self.pick(ZSH_WORDS) } else { self.pick(WORDS) }
    }

    fn zsh_statement(&mut self, depth: usize) -> String {
        match self.random.usize(..10) {
            0 => format!("repeat 2 {{ {} }}", self.body(depth)),
            1 => format!("foreach i ({})\n{}\nend", self.words(), self.body(depth)),
            2 => format!("for V W ({}) {{ {} }}", self.words(), self.body(depth)),
            3 => format!("{{ {} }} always {{ {} }}", self.block(depth), self.stub()),
            4 => format!("if [[ $W == (a|w) ]] {{ {} }} else {{ {} }}", self.block(depth), self.simple()),
            5 => format!("() {{ {} }} {}", self.apart(depth), self.words()),
            6 => format!("print -r -- {} | read -r W", self.words()),
            7 => format!("zsh -fc {} name {}", quoted(&self.apart(depth)), self.words()),
            8 => format!("={} >! /dev/null", self.stub()),
            _ => self.pick(&["setopt sh_word_split", "unsetopt SHWORDSPLIT", "setopt globdots", "A+=t"]).into(),
        }
    }

    fn words(&mut self) -> String {
        (0..self.random.usize(1..4)).map(|_| self.word()).collect::<Vec<_>>().join(" ")
    }

    fn stub(&mut self) -> String {
        format!("{} {}", self.pick(&STUBS), self.words())
    }

    fn block(&mut self, depth: usize) -> String {
        (0..self.random.usize(1..3)).map(|_| self.statement(depth - 1)).collect::<Vec<_>>().join("; ")
    }

    fn condition(&mut self) -> String {
        match self.random.usize(..4) {
            0 => self.stub(),
            1 => format!("cd {}", self.pick(DIRECTORIES)),
            _ => self.pick(TESTS).into(),
        }
    }

    fn body(&mut self, depth: usize) -> String {
        self.loops += 1;
        let body = self.block(depth);
        self.loops -= 1;
        body
    }

    /// Code for another process or a later time, which no `break` or `return` leads out of.
    fn apart(&mut self, depth: usize) -> String {
        let outer = (std::mem::take(&mut self.loops), std::mem::take(&mut self.in_function));
        let code = self.block(depth);
        (self.loops, self.in_function) = outer;
        code
    }

    fn statement(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.usize(..5) < 2 {
            return self.simple();
        }
        if self.wants_zsh() {
            return self.zsh_statement(depth);
        }
        match self.random.usize(..17) {
            0 => format!("( {} )", self.apart(depth)),
            1 => format!("{{ {}; }} 2>/dev/null", self.block(depth)),
            2 => format!("if {}; then {}; fi", self.condition(), self.block(depth)),
            3 => format!(
                "if {}; then {}; elif {}; then {}; else {}; fi",
                self.condition(),
                self.block(depth),
                self.condition(),
                self.simple(),
                self.simple()
            ),
            4 => format!("{} && {} || {}", self.condition(), self.simple(), self.simple()),
            5 => format!("{} || {{ {}; }}", self.condition(), self.block(depth)),
            6 => format!("for {} in {}; do {}; done", self.pick(&["i", "V"]), self.words(), self.body(depth)),
            7 => format!("while read -r V W; do {}; done <<< $'l1 m n\\nl2'", self.body(depth)),
            8 => format!("for ((n{depth} = 0; n{depth} < 3; n{depth}++)); do {}; done", self.body(depth)),
            9 => format!(
                "case {} in a*) {};; ''|b) {};& *) {};; esac",
                self.pick(&["$V", "\"$1\"", "b"]),
                self.block(depth),
                self.simple(),
                self.simple()
            ),
            10 => {
                let outer = (std::mem::take(&mut self.loops), std::mem::replace(&mut self.in_function, true));
                let body = self.block(depth);
                (self.loops, self.in_function) = outer;
                self.functions += 1;
                let number = self.functions;
                format!("f{number}() {{ {body}; }}; f{number} {}", self.words())
            }
            11 => format!("eval {}", quoted(&self.block(depth))),
            12 if self.shell == Shell::Bash => format!("bash -c {} name {}", quoted(&self.apart(depth)), self.words()),
            13 => format!("{} | {{ {}; }}", self.stub(), self.apart(depth)),
            14 => format!("W=$( {} )", self.apart(depth)),
            15 => format!("trap {} EXIT", quoted(&self.stub())),
            _ => format!("printf '%s\\n' {} | bash", quoted(&self.stub())),
        }
    }

    fn simple(&mut self) -> String {
        match self.random.usize(..28) {
            0..=2 => format!("{}={}", self.pick(&["V", "W"]), self.pick(VALUES)),
            3 => format!("{}={}", self.pick(&["export V", "V+", "declare W"]), self.pick(VALUES)),
            4 => format!("{}=({})", self.pick(&["A", "A+"]), self.words()),
            5 => format!("set -- {}", self.words()),
            6 => self.pick(&["shift", "unset V", "popd", "A[1]=z", "exit", "set -e", "IFS=/", "pushd sub"]).into(),
            7 | 8 => format!("cd {}", self.pick(DIRECTORIES)),
            9 | 10 => format!("{} {}", self.pick(WRAPPERS), self.stub()),
            11 => format!(
                "echo k l | xargs {} {}",
                self.pick(&["", "-n1", "-I{}"]),
                self.pick(&["stub_ok {}", "stub_no x"])
            ),
            12 => format!("sh -c 'stub_ok \"$1\" $V' sh {}", self.words()),
            13 if self.functions > 0 => format!("f{} {}", self.random.usize(1..=self.functions), self.words()),
            14 if self.loops > 0 => self.pick(&["break", "continue"]).into(),
            15 if self.in_function => "return".into(),
            16 if self.in_function => format!("local V={}", self.pick(VALUES)),
            17 => format!("{{ C=stub_ok; $C {}; }}", self.words()),
            _ => self.stub(),
        }
    }
}
