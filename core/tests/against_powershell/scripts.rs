//! Scripts for the real PowerShell. They run only stubs, and touch only files that the test has made.

use fastrand::Rng;

use crate::support::stubs::STUBS;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "a", "'x y'", "\"p q\"", "'it''s'", "-n", "--out=z", "a`tb", "é", "7", "1.5", "0x10", "a$V", "$V", "\"$V\"", "\"${V}x\"",
    "\"$V $W\"", "$W", "$V/sub", "$v", "$unset", "\"$unset/a\"", "$A", "\"$A\"", "@A", "$A[0]", "$A[-1]", "\"$($A[1])\"", "$A.Count",
    "$T.k", "$T['k']", "$T.missing", "$env:W", "\"$env:FROM_ENV\"", "$HOME", "$PWD", "$PWD.Path", "(Get-Location)", "$_", "$args",
    "$args[0]", "$true", "$null", "(1 + 2)", "('a' + $V)", "($V + 1)", "($A + 't')", "($A -join ',')", "('a,b' -split ',')",
    "('aXb' -split 'x')", "($V -replace 'a', 'b')", "($V -replace 'DIR', 'b')", "($V -creplace 'DIR', 'b')", "($V -replace '\\.b$')",
    "('{0}-{1}' -f $V, 2)", "('{{{0}}}' -f 'a')", "$V.ToUpper()", "$V.Replace('a', 'b')", "$V.Split('/')", "$V.Split('/')[0]",
    "$V.Trim('d')", "$V.Substring(1)", "(Join-Path a b)", "(Join-Path 'a/' '/b')", "(Split-Path a/b/c)", "(Split-Path a/b -Leaf)",
    "(Split-Path a)", "([IO.Path]::Combine('a', 'b'))", "([IO.Path]::GetFileName('a/b.c'))", "($unset ?? 'd')", "($W ? 'y' : 'n')",
    "(stub_say s)", "\"$(stub_say s)\"", "(Get-Item $HOME).Name", "(Get-Item $HOME/a).BaseName", "(Resolve-Path .)",
    "(1..2)", "('a' * 2)", "([string]$A)", "([int]'07')", "($A | Select-Object -First 1)", "($A -ne 'p')", "($A | Where-Object { $_ -ne 'p' })",
];
const VALUES: &[&str] =
    &["'a'", "'a b'", "'dir/x.tar.gz'", "''", "$W", "\"$V$V\"", "$null", "(stub_say)", "'a', 'b'", "$A[1]", "0", "'0'"];
const DIRECTORIES: &[&str] = &["sub", "sub/deep", "..", "missing", "$HOME", "~", "./sub/../sub"];
#[rustfmt::skip]
const TESTS: &[&str] = &[
    "$true", "$false", "$V", "-not $W", "$V -eq 'A'", "$V -ceq 'A'", "$V -cne 'A'", "$W -like 'w*'", "$null -eq $V", "$A -contains 'p'",
    "Test-Path sub", "$V -and $W", "$A", "$T.k", "stub_say t", "$?", "$V -eq ''",
];

struct Generator {
    random: Rng,
    functions: usize,
    loops: usize,
}

pub fn script(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), functions: 0, loops: 0 };
    let start =
        if seed.is_multiple_of(4) { "" } else { "$V = 'dir/a.b'; $W = 'w'; $A = 'p', 'q r'; $T = @{ k = 'v' }\n" };
    (0..generator.random.usize(3..7)).fold(start.into(), |script, _| script + &generator.statement(2) + "\n")
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn words(&mut self) -> String {
        (0..self.random.usize(1..3)).map(|_| self.pick(WORDS)).collect::<Vec<_>>().join(" ")
    }

    fn stub(&mut self) -> String {
        format!("{} {}", self.pick(&STUBS), self.words())
    }

    fn block(&mut self, depth: usize) -> String {
        let statements: Vec<_> = (0..self.random.usize(1..3)).map(|_| self.statement(depth - 1)).collect();
        format!("{{ {} }}", statements.join("; "))
    }

    fn body(&mut self, depth: usize) -> String {
        self.loops += 1;
        let body = self.block(depth);
        self.loops -= 1;
        body
    }

    fn statement(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.bool() {
            return self.simple();
        }
        match self.random.usize(..11) {
            0 => format!("if ({}) {}", self.pick(TESTS), self.block(depth)),
            1 => format!("if ({}) {} else {}", self.pick(TESTS), self.block(depth), self.block(depth)),
            2 => format!("foreach ($V in {}) {}", self.pick(&["$A", "'a', 'b'", "$W", "1..2"]), self.body(depth)),
            3 => format!("$A | ForEach-Object {}", self.block(depth)),
            4 => format!("for ($n{depth} = 0; $n{depth} -lt 2; $n{depth}++) {}", self.body(depth)),
            5 => format!("try {} catch {} finally {}", self.block(depth), self.block(1), self.block(1)),
            6 => format!("switch ($W) {{ 'w' {} default {} }}", self.block(depth), self.block(depth)),
            7 => format!("{} {} {}", self.pick(&["&", "."]), self.block(depth), self.words()),
            8 => {
                let loops = std::mem::take(&mut self.loops);
                let body = self.block(depth);
                self.loops = loops;
                self.functions += 1;
                let number = self.functions;
                format!("function f{number}($W = 'own') {body}; f{number} {}", self.words())
            }
            9 => format!("{} {} {}", self.stub(), self.pick(&["&&", "||"]), self.stub()),
            _ => format!("Invoke-Expression '{}'", self.stub().replace('\'', "''")),
        }
    }

    fn simple(&mut self) -> String {
        match self.random.usize(..20) {
            0..=2 => format!("{} = {}", self.pick(&["$V", "$W", "$script:V", "$env:W", "$T.k"]), self.pick(VALUES)),
            3 => format!("{} += {}", self.pick(&["$V", "$A"]), self.pick(VALUES)),
            4 | 5 => format!("{} {}", self.pick(&["Set-Location", "cd", "Push-Location"]), self.pick(DIRECTORIES)),
            6 => self.pick(&["Pop-Location", "$home = 'x'", "$V, $W = $A", "$A[0] = 'z'", "throw 'x'"]).into(),
            7 if self.loops > 0 => self.pick(&["break", "continue"]).into(),
            8 => format!("& '{}' {}", self.pick(&STUBS), self.words()),
            _ => self.stub(),
        }
    }
}

/// The files of the directory that each of [`FILE_SCRIPTS`] starts in.
pub const FILES: [&str; 9] =
    ["a.txt", "b.log", ".hidden", "x[1].txt", "src/m.py", "src/n.log", "src/deep/o.py", "src/deep/p.log", "out/a.txt"];

/// Each destroys something. Every path is relative and is spelled out, so none can lead out of the directory.
pub const FILE_SCRIPTS: &[&str] = &[
    "Remove-Item a.txt, b.log",
    "ri -r -fo src",
    "del src\\m.py",
    "Remove-Item *.txt",
    "Remove-Item * -Recurse -Force",
    "Remove-Item [ab].*",
    "Remove-Item -LiteralPath 'x[1].txt'",
    "Remove-Item 'x`[1`].txt'",
    "Remove-Item src/* -Exclude *.py -Recurse",
    "Remove-Item src -Include *.log -Recurse",
    "Remove-Item src/* -Filter *.log",
    "Remove-Item src/*.log -Recurse",
    "Remove-Item -Path src -Recurse:$true -WhatIf:$false",
    "Get-ChildItem src | Remove-Item -Recurse",
    "Get-ChildItem src -Recurse -File | Remove-Item",
    "Get-ChildItem -Recurse -Filter *.log | Remove-Item",
    "Get-ChildItem src/*.log -Recurse | Remove-Item",
    "Get-ChildItem *.log -Recurse | Remove-Item",
    "Get-ChildItem o.py -Recurse | Remove-Item",
    "Get-ChildItem -Recurse -Include *.py, *.log | Remove-Item",
    "Get-ChildItem -Recurse -Include *.py -Filter m* | Remove-Item",
    "Get-ChildItem src -Exclude *.py | Remove-Item -Recurse",
    "Get-ChildItem -Force -File | Remove-Item -Force",
    "Get-ChildItem -Directory | ForEach-Object { Remove-Item $_.FullName -Recurse }",
    "Get-ChildItem src -Recurse | Where-Object Extension -eq .log | Remove-Item",
    "Get-ChildItem -File -Name | Remove-Item",
    "(Get-ChildItem src -File).Delete()",
    "(Get-Item src).Delete($true)",
    "(Get-Item src/m.py).Directory | Remove-Item -Recurse",
    "'a.txt', 'b.log' | Remove-Item",
    "[pscustomobject]@{ Path = 'a.txt' } | Remove-Item",
    "$p = @{ Path = 'src'; Recurse = $true }; Remove-Item @p",
    "Set-Location src; Remove-Item m.py",
    "Set-Location missing; Remove-Item a.txt",
    "Push-Location src; Pop-Location; Remove-Item a.txt",
    "Set-Location out; [IO.File]::Delete('a.txt')",
    "[IO.Directory]::Delete('src', $true)",
    "[IO.File]::WriteAllText('a.txt', '')",
    "[IO.File]::Copy('b.log', 'a.txt', $true)",
    "[IO.File]::Move('b.log', 'a.txt', $true)",
    "[IO.File]::Create('a.txt').Close()",
    "[IO.StreamWriter]::new('a.txt').Close()",
    "Set-Content a.txt, b.log x",
    "Set-Content *.txt x",
    "Get-ChildItem *.log | Set-Content -Value x",
    "Get-ChildItem src -File | Clear-Content",
    "'x' > a.txt",
    "'x' *> a.txt",
    "'x' 2> a.txt",
    "'x' > *.log",
    "'x' | Out-File a.txt",
    "'x' | Tee-Object a.txt",
    "'x' | Export-Csv a.txt",
    "'x' | Export-Clixml a.txt",
    "New-Item a.txt -Force",
    "New-Item -Path src -Name m.py -Force",
    "New-Item a.txt -ItemType SymbolicLink -Target b.log -Force",
    "Copy-Item b.log a.txt",
    "Copy-Item a.txt out",
    "Copy-Item *.txt out",
    "Copy-Item out/a.txt",
    "Get-Item a.txt | Copy-Item -Destination out",
    "Move-Item a.txt out -Force",
    "Move-Item src/* out",
    "Rename-Item src/m.py q.py",
    "Get-ChildItem *.log | Rename-Item -NewName { $_.BaseName + '.old' }",
    "Compress-Archive src a.zip; Move-Item a.zip a.txt -Force",
    "Start-Transcript a.txt; Stop-Transcript",
];
