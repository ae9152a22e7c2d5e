//! Trees are compared as text: `‹…›` is quoted, `«…»` double-quoted, and `[…]` a sequence.

use super::bourne::{self, Grammar};
use super::*;

fn joined<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn script(script: &Script) -> String {
    let error = match script.error {
        None => "",
        Some(SyntaxError::TooDeep) => " TOO DEEP",
        Some(SyntaxError::Invalid { .. }) => " ERROR",
    };
    (joined(&script.body, "; ", node) + error).trim_start().into()
}

fn node(shown: &Node) -> String {
    match shown {
        Node::Simple(simple) => {
            let assignments = simple.assignments.iter().map(|Assignment { name, index, append, value }| {
                format!("{name}{}{}←{}", subscript(index), if *append { "+" } else { "" }, word(value))
            });
            let all = assignments.chain(simple.words.iter().map(word)).chain(simple.redirects.iter().map(redirect));
            all.collect::<Vec<_>>().join(" ")
        }
        Node::Pipeline { negated, stages } => {
            format!("{}pipe({})", if *negated { "!" } else { "" }, joined(stages, ", ", node))
        }
        Node::AndOr { first, rest } => {
            format!("({} {})", node(first), joined(rest, " ", |(link, next)| format!("{link:?} {}", node(next))))
        }
        Node::Sequence(nodes) => format!("[{}]", joined(nodes, "; ", node)),
        Node::Background(job) => format!("job({})", node(job)),
        Node::Subshell(body) => format!("sub({})", node(body)),
        Node::If { branches, otherwise } => {
            let branches = joined(branches, ", ", |(condition, body)| format!("{}: {}", node(condition), node(body)));
            format!("if({branches}{})", otherwise.as_ref().map_or(String::new(), |body| format!(", {}", node(body))))
        }
        Node::While { until, condition, body } => {
            format!("{}({}: {})", if *until { "until" } else { "while" }, node(condition), node(body))
        }
        Node::Always { body, cleanup } => format!("always({}: {})", node(body), node(cleanup)),
        Node::For { name, further, words, select, body } => {
            let name = [std::slice::from_ref(name), further].concat().join(" ");
            format!(
                "{}({name} in {}: {})",
                if *select { "select" } else { "for" },
                joined(words, " ", word),
                node(body)
            )
        }
        Node::CountingFor { header, body } => format!("count({}: {})", word(header), node(body)),
        Node::Case { subject, arms } => {
            let arms = joined(arms, ", ", |CaseArm { patterns, body, falls_through }| {
                format!("{}: {}{}", joined(patterns, "|", word), node(body), if *falls_through { "…" } else { "" })
            });
            format!("case({}, {arms})", word(subject))
        }
        Node::Function { name, body } => format!("def({name}: {})", node(body)),
        Node::Test { words, .. } => format!("test({})", joined(words, " ", word)),
        Node::Arithmetic(expression) => format!("sum({})", word(expression)),
        Node::Redirected { body, redirects } => format!("{{{}}} {}", node(body), joined(redirects, " ", redirect)),
    }
}

fn redirect(Redirect { descriptor, kind, word: target }: &Redirect) -> String {
    let descriptor = match descriptor {
        Descriptor::Number(number) => number.to_string(),
        Descriptor::BothOutputs => "&".into(),
        Descriptor::Named(name) => name.clone(),
    };
    format!("{descriptor}:{kind:?}:{}", word(target))
}

fn subscript(index: &Option<Word>) -> String {
    index.as_ref().map_or(String::new(), |index| format!("[{}]", word(index)))
}

fn word(word: &Word) -> String {
    joined(&word.parts, "", part)
}

fn part(shown: &Part) -> String {
    match shown {
        Part::Bare(text) => text.clone(),
        Part::Quoted(text) => format!("‹{text}›"),
        Part::DoubleQuoted(parts) => format!("«{}»", joined(parts, "", part)),
        Part::Command(body) => format!("run({})", script(body)),
        Part::Process { output, body } => format!("{}({})", if *output { "into" } else { "from" }, script(body)),
        Part::Arithmetic(parts) => format!("sum({})", joined(parts, "", part)),
        Part::Qualifiers(inside) => format!("only({})", word(inside)),
        Part::Program(name) => format!("path({name})"),
        Part::Array(words) => format!("array({})", joined(words, " ", word)),
        Part::Parameter(parameter) => {
            let Parameter { name, index, indirect, operator: applied, zsh } = &**parameter;
            let name = match zsh {
                Some(ZshExpansion { flags, inner }) => {
                    joined(flags, "", |flag| format!("{flag:?} ")) + &inner.as_ref().map_or(name.clone(), word)
                }
                None => name.clone(),
            };
            format!("var({}{name}{}{})", if *indirect { "!" } else { "" }, subscript(index), operator(applied))
        }
    }
}

fn operator(operator: &Operator) -> String {
    match operator {
        Operator::None => String::new(),
        Operator::Default { colon, word: value } => format!(" default {colon} {}", word(value)),
        Operator::Assign { colon, word: value } => format!(" assign {colon} {}", word(value)),
        Operator::Require { colon, word: value } => format!(" require {colon} {}", word(value)),
        Operator::Alternative { colon, word: value } => format!(" alternative {colon} {}", word(value)),
        Operator::TrimPrefix { longest, pattern } => format!(" prefix {longest} {}", word(pattern)),
        Operator::TrimSuffix { longest, pattern } => format!(" suffix {longest} {}", word(pattern)),
        Operator::Replace { which, pattern, with } => format!(" {which:?} {} {}", word(pattern), word(with)),
        Operator::Slice { offset, length } => format!(" slice {}{}", word(offset), subscript(length)),
        Operator::Other(text) => format!(" other {}", word(text)),
        Operator::Filter(pattern) => format!(" without {}", word(pattern)),
        Operator::Length | Operator::ChangeCase { .. } | Operator::Modify(_) => format!(" {operator:?}"),
    }
}

/// Read alike by both front ends.
pub const COMMON: &[(&str, &str)] = &[
    ("", ""),
    ("a b # c\n\n d#e;", "a b; d#e"),
    ("a && b || ! c | d & e", "job((a And b Or !pipe(c, d))); e"),
    ("a &&\n\n b |\n c", "(a And pipe(b, c))"),
    ("{ a; b; } & (c) | { ! d; }", "job([a; b]); pipe(sub(c), !pipe(d))"),
    ("if a; then b\nelif c; then (d) else e; fi >f", "{if(a: b, c: sub(d), e)} 1:Write:f"),
    ("while a; do b & done; until c\ndo d; done", "while(a: job(b)); until(c: d)"),
    ("for x in do *.c; do a; done; for y do b; done", "for(x in do *.c: a); for(y in «var(@)»: b)"),
    ("case $a in (b|c) d;; e) ;; *) f\nesac", "case(var(a), b|c: d, e: [], *: f)"),
    ("case a in esac", "case(a, )"),
    ("f() { a; b; } >c; g ( )\n(d)", "def(f: {[a; b]} 1:Write:c); def(g: sub(d))"),
    ("A=1 B= c D=2 if }", "A←1 B← c D=2 if }"),
    (
        "<a b 2>>c >|d 3<>e 2>&1 <&- 4 >f",
        "b 4 0:Read:a 2:Append:c 1:Write:d 3:ReadWrite:e 2:Duplicate:1 0:Duplicate:- 1:Write:f",
    ),
    (r#"a 'b c'\d"e\f\"$g" '' "" $ a$"#, r#"a ‹b cd›«‹e\f"›var(g)» ‹› «» $ a$"#),
    ("a $10 ${10} $$ $? \"$\"", "a var(1)0 var(10) var($) var(?) «‹$›»"),
    ("i\\\nf a &\\\n& b; then \"$\\\n(c)\"; fi", "if((a And b): «run(c)»)"),
    ("if a; then\r\n  b c\r\nfi\r\n", "if(a: b c)"),
    ("a $(b $(c \"$(d $(e))\"))", "a run(b run(c «run(d run(e))»))"),
    ("a $(case b in c) d;; esac # )\n) $()", "a run(case(b, c: d)) run()"),
    (r#"a `b \`c\` \$d` "`e \"f\"`""#, "a run(b run(c) var(d)) «run(e «‹f›»)»"),
    ("a $((1 + ($(b) << 2))) $((c) | d)", "a sum(1 + (run(b) << 2)) run(pipe(sub(c), d))"),
    (
        "${a:-b c} ${a=$(d)} ${a:?} ${a+'}'}",
        "var(a default true b c) var(a assign false run(d)) var(a require true ) var(a alternative false ‹}›)",
    ),
    ("\"${a:-'$(b)'}\" \"${a#'$(b)'}\"", "«var(a default true 'run(b)')» «var(a prefix false ‹$(b)›)»"),
    ("${#a} ${#} ${a%%/*}", "var(a Length) var(#) var(a suffix true /*)"),
    ("a <<E | b <<'F'\n$(c) \\$d 'e\nE\n$(f)\nF\ng", "pipe(a 0:Text:«run(c)‹ $d 'e\n›», b 0:Text:‹$(f)\n›); g"),
    ("a <<-E\n\tb\n\tE \n\tE\nc", "a 0:Text:«‹b\nE \n›»; c"),
    ("a <<E\nE\nb <<E\nc\\\nE\nE\\\n\nd", "a 0:Text:«»; b 0:Text:«‹cE\n›»; d"),
    ("a \"$(b <<'E'\nit's (\nE\n)\"; c", "a «run(b 0:Text:‹it's (\n›)»; c"),
    ("a $(b <<E\nc\nE); d", "a run(b 0:Text:«‹c\n›»); d"),
    ("while a; do b; done <<E\nc\nE", "{while(a: b)} 0:Text:«‹c\n›»"),
    ("a <<E\n$(b) $(\nE\nc", "a 0:Text:«run(b)‹ ›run(ERROR)»; c"),
    ("a `b\nfi`; c", "a run(b ERROR); c"),
    ("a\nb; c 'd\ne", "a ERROR"),
    ("a\nif b; then c\n", "a ERROR"),
    ("a\nb && ; c\nd", "a ERROR"),
    ("(a) b", "ERROR"),
    ("a | ", "ERROR"),
    ("a )", "ERROR"),
    ("a (b)", "ERROR"),
    ("if a; then b; else", "ERROR"),
    ("a $(b; done)", "ERROR"),
    ("a \u{100000}/é", "a \u{100000}/é"),
    // Not POSIX, and so read as bash by both.
    ("a <(b) c>(d) < <(e) <<<$f", "a from(b) cinto(d) 0:Read:from(e) 0:Text:var(f)‹\n›"),
    ("a |& { b; } |& c", "pipe(a 2:Duplicate:1, {b} 2:Duplicate:1, c)"),
    ("a=(b # c\n $(d)) e+=f; local g=(h)", "a←array(b run(d)) e+←f; local g=array(h)"),
    (r"$'a\n\x41\101\u00e9\'\q\0b' $'\U00100000'", "‹a\nAAé'\\q› ‹\u{F0000}›"),
    ("${a//b/$c} ${a/#b} ${a///} ${a:1:2}", "var(a All b var(c)) var(a AtStart b ) var(a All / ) var(a slice 1[2])"),
    ("${!a} ${#a[@]} ${a[$(b)]} ${a@Q}", "var(!a) var(a[@] Length) var(a[run(b)]) var(a other @Q)"),
    ("${a^^}", "var(a ChangeCase { upper: true, all: true })"),
    ("case a in b) c;& d) e;;& esac", "case(a, b: c…, d: e…)"),
    ("function f { a; }; function g() (b)", "def(f: a); def(g: sub(b))"),
    ("for ((i=0; i<$(a); i++)) { b <<E; }\nc\nE", "count(i=0; i<run(a); i++: b 0:Text:«‹c\n›»)"),
    ("select a in b; do c; done", "select(a in b: c)"),
    ("coproc a b; coproc N { c; }", "job(a b); job(c)"),
    ("a !(b|$(c)) @(d); !(e)", "a !(b|run(c)) @(d); !pipe(sub(e))"),
    ("exec {fd}>a 3>&1- {b,c}", "exec {b,c} fd:Write:a 3:Duplicate:1"),
    ("a ${ b;}", "a run(b)"),
];

/// Read as zsh by any front end, since they are not bash.
const SURELY_ZSH: &[(&str, &str)] = &[
    ("a ${(f)$(b)} ${${c}#d}", "a var(SplitAt(\"\\n\") run(b)) var(var(c) prefix false d)"),
    ("a **/*.c(N.) =(b) *(D)", "a **/*.conly(N.) from(b) *only(D)"),
    ("a *.(c|h) (b|c)d", "a *.{c,h} {b,c}d"),
    ("a *.c(e:'b; c':)", "a *.conly(e:‹b; c›:)"),
    ("{ a }; {b c}; d &|", "a; b c; job(d)"),
    ("() { a } b; function { c }", "[def((anon): a); ‹(anon)› b]; [def((anon): c); ‹(anon)›]"),
    ("function a b { c }", "[def(a: c); def(b: c)]"),
    ("for a (b c) d $a && e", "for(a in b c: (d var(a) And e))"),
    ("for k v in a; do b; done", "for(k v in a: b)"),
    ("foreach a (b)\n c end\nend", "for(a in b: c end)"),
    ("repeat 3 { a }; repeat $n; do b; done; repeat 2 c | d", "count(3: a); count(var(n): b); count(2: pipe(c, d))"),
    ("{ a } always { b }", "always(a: b)"),
    ("if [[ a ]] { b } elif ((c)) { d } else { e }", "if(test(a): b, sum(c): d, e)"),
    ("if (a) b; while ((c)) { d }; if e; then fi", "if(sub(a): b); while(sum(c): d); if(e: [])"),
    ("case a { (b|c)*) d;; ((e|f)) g }", "case(a, @(b|c)*: d, @(e|f): g)"),
    ("[[ a == (b|c) ]]; { }", "test(a == @(b|c)); []"),
];

const ZSH: &[(&str, &str)] = &[
    ("a >! b >>|c &>!d >>& e &!", "job(a 1:Write:b 1:Append:c &:Write:d &:Append:e)"),
    ("=a =b c=d ==", "a path(b) c=d =="),
    ("a <1-9>.c <b", "a [0-9]*.c 0:Read:b"),
    ("$a[1,2] $#a $=a ${^~a} $10", "var(a[1,2]) var(a Length) var(SplitWords a) var(Distribute Glob a) var(10)"),
    (
        "$a:h:tx $a:80 ${0:A} ${a:1:2}",
        "var(a Modify([Directory, Name]))x var(a):80 var(0 Modify([Real])) var(a slice 1[2])",
    ),
    ("${(M)a:#b*} ${a:s/b/$(c)/}", "var(Matching a without b*) var(a other :s/b/run(c)/)"),
    ("a b(c)", "ERROR"),
];

#[test]
fn zsh_is_read_as_zsh_reads_it() {
    for (text, tree) in SURELY_ZSH.iter().chain(ZSH) {
        assert_eq!(script(&parse_zsh(text)), *tree, "{text}");
    }
    for (text, tree) in SURELY_ZSH {
        assert_eq!(script(&parse_bash(text)), *tree, "{text}");
    }
}

/// The text, as bash reads it, and as `sh` does.
const DIFFERENT: &[(&str, &str, &str)] = &[
    ("a &>b c", "a c &:Write:b", "job(a); c 1:Write:b"),
    ("[[ a > b ]]", "test(a > b)", "[[ a ]] 1:Write:b"),
    ("((a > b))", "sum(a > b)", "sub(sub(a 1:Write:b))"),
    ("time -p a | time b", "pipe(a, time b)", "pipe(time -p a, time b)"),
    ("a[ #]; b", "a[ #]; b", "a["),
    ("a[1 + 2]=b", "a[1 + 2]←b", "a[1 + 2]=b"),
    ("[[ ! (a =~ ^(b| c)$ && $(d)) ]]", "test(! ( a =~ ^(b| c)$ && run(d) ))", "test(! ( a =~ ^(b| c)$ && run(d) ))"),
];

#[test]
fn text_is_read_as_the_shell_reads_it() {
    let cases = COMMON.iter().map(|&(text, tree)| (text, tree, tree)).chain(DIFFERENT.iter().copied());
    let wrong: Vec<_> = cases
        .map(|(text, bash, sh)| (text, [bash, sh], [script(&parse_bash(text)), script(&parse_sh(text))]))
        .filter(|(_, expected, found)| found != expected)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn spans_are_bytes_of_the_given_text_at_any_depth() {
    for text in ["é $(é \"$(a  TARGET)\")", r"é `\$a \`\\\$b TARGET\``", "é <<-E\n\t\té\\\n\n\t$(a >TARGET)\n\tE"]
    {
        let start = text.find("TARGET").unwrap();
        let word = Word { parts: vec![Part::Bare("TARGET".into())], span: Span { start, end: start + 6 } };
        for tree in [parse_bash(text), parse_sh(text)] {
            assert!(format!("{tree:?}").contains(&format!("{word:?}")), "{text}: {tree:?}");
        }
    }
}

#[test]
fn long_chains_come_out_flat_and_whole() {
    const LINKS: usize = 20_000;
    for parse in [parse_bash, parse_sh] {
        let length =
            |start: &str, link: &str, end: &str| match &parse(&[start, &link.repeat(LINKS), end].concat()).body[..] {
                [Node::AndOr { rest, .. }] => rest.len() + 1,
                [Node::Pipeline { stages, negated: true }] => stages.len(),
                [Node::If { branches, otherwise: Some(_) }] => branches.len(),
                [Node::Case { arms, .. }] => arms.len(),
                [Node::Sequence(nodes)] => nodes.len(),
                nodes => nodes.len(),
            };
        assert_eq!(length("", "a && ", "b"), LINKS + 1);
        assert_eq!(length("! ", "a | ", "b"), LINKS + 1);
        assert_eq!(length("", "a || b; ", "c"), LINKS + 1);
        assert_eq!(length("{ ", "a &\n", "b; }"), LINKS + 1);
        assert_eq!(length("if a; then b; ", "elif c; then d; ", "else e; fi"), LINKS + 1);
        assert_eq!(length("case a in ", "b) c;; ", "esac"), LINKS);
    }
}

#[test]
fn a_heredoc_waits_for_the_end_of_its_chain() {
    let tree = script(&parse_bash(&format!("a <<E{}\n$(c)\nE", " && b".repeat(100))));
    assert!(tree.starts_with("(a 0:Text:«run(c)‹\n›» And b"), "{tree}");
}

#[test]
fn nesting_is_limited_and_data_is_not_nesting() {
    let pairs = [
        ("( ", " )"),
        ("{ ", "; }"),
        ("a \"$(", ")\""),
        ("${a:-", "}"),
        ("if a; then ", "; fi"),
        ("f() { ", "; }"),
        ("a <(", ")"),
        ("$((", "))"),
    ];
    for parse in [parse_bash, parse_sh, parse_zsh] {
        for (open, close) in pairs {
            let error = |depth: usize| parse(&[&open.repeat(depth), "a", &close.repeat(depth)].concat()).error;
            assert_eq!(error(MAX_NESTING), None, "{open}");
            assert_eq!(error(MAX_NESTING + 1), Some(SyntaxError::TooDeep), "{open}");
            assert_eq!(error(50_000), Some(SyntaxError::TooDeep), "{open}");
        }
        let data = "{[(".repeat(1000);
        assert_eq!(parse(&format!("a '{data}' \"{data}\" <<E # {data}\n{data}\nE")).error, None);
    }
    for open in ["$a[", "${${", "repeat 1 ", "if (a) ", "() ", "function ", "for a (b) ", "a *(e$("] {
        let error = parse_zsh(&(open.repeat(50_000) + "{ a }")).error;
        assert!(matches!(error, None | Some(SyntaxError::TooDeep)), "{open}");
    }
    assert_eq!(parse_bash(&format!("{}a{}", "$((".repeat(40), ") )".repeat(40))).error, Some(SyntaxError::TooDeep));
}

#[test]
fn an_error_says_what_is_wrong_and_where() {
    let cases = [
        ("if a; then b", "expected `fi`, but found the end of the text at line 1, column 13"),
        ("a\nwhile b; do c; fi", "expected `done`, but found `fi` at line 2, column 16"),
        ("a\né 'b\nc", "nothing closes the quote at line 2, column 3"),
        ("a && ; b", "expected a command, but found `;` at line 1, column 6"),
        ("a | fi", "`fi` is out of place at line 1, column 5"),
        ("a >\nb", "expected a word, but found the end of the line at line 1, column 4"),
        ("a; done", "`done` is out of place at line 1, column 4"),
        ("(a) hunter2", "a word is out of place at line 1, column 5"),
        ("a $(b\n;;)", "expected `)`, but found `;;` at line 2, column 1"),
    ];
    let message = |error| match error {
        Some(SyntaxError::Invalid { message, .. }) => message,
        other => format!("{other:?}"),
    };
    for (text, expected) in cases {
        assert_eq!(message(parse_bash(text).error), expected);
        assert_eq!(message(parse_sh(text).error), expected);
    }
    assert_eq!(message(powershell::parse("a\nif ($b) c").1), "expected `{` at line 2, column 9");
    let error = cmd::statement(&Locator::new("a\nfor %i (b) do c"), &mut 2, &mut str::to_owned).err();
    assert_eq!(message(error), "expected `in` in the statement at line 2, column 1");
}

/// The bash commands of the verdict cases.
pub fn sample_commands() -> Vec<String> {
    let mut paths = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases")];
    let mut commands = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "jsonl") {
            let rows = std::fs::read_to_string(path).unwrap();
            let rows = rows.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
            let in_bash = rows.filter(|row| row["shell"].as_str().is_none_or(|shell| shell == "bash"));
            commands.extend(in_bash.filter_map(|row| row["command"].as_str().map(String::from)));
        }
    }
    assert!(commands.len() > 1000);
    commands
}

/// Pieces of the texts above, spliced at random.
fn spliced_texts() -> impl Iterator<Item = String> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..20_000).map(move |_| {
        let mut text = String::new();
        for _ in 0..random.usize(1..5) {
            let texts = [COMMON, COMMON, SURELY_ZSH, ZSH][random.usize(..4)];
            let source = texts[random.usize(..texts.len())].0.chars();
            text.extend(source.skip(random.usize(..12)).take(random.usize(..30)));
        }
        text
    })
}

#[test]
fn conch_parser_reads_most_commands_and_gives_the_tree_that_our_reader_does() {
    let commands = sample_commands();
    let read = commands.iter().filter(|command| posix::read(command).is_some()).count();
    assert!(read * 10 > commands.len() * 9, "{read} of {}", commands.len());
    let texts = commands.into_iter().chain(COMMON.iter().map(|(text, _)| text.to_string())).chain(spliced_texts());
    let differs = |text: &String| posix::read(text).is_some_and(|tree| tree != bourne::read(text, Grammar::Posix));
    let different: Vec<_> = texts.filter(differs).take(20).collect();
    assert!(different.is_empty(), "{different:#?}");
}

#[test]
fn what_conch_parser_would_misread_is_left_to_our_reader() {
    let cases = [
        ("a=#b; c", "a←#b; c"),
        ("r\\\nm a", "rm a"),
        ("a\u{A0}#b; c", "a\u{A0}#b; c"),
        ("!a", "!a"),
        ("a <<E\nb\\", "a 0:Text:«‹b›»"),
        ("`a <<E\nb\\\\`", "run(a 0:Text:«‹b›»)"),
    ];
    for (text, tree) in cases {
        assert_eq!(script(&parse_sh(text)), tree);
    }
    for operator in ["1+", "-", "a=", "1?1:", "2**"] {
        assert_eq!(parse_sh(&format!("a $(({}1))", operator.repeat(100_000))).error, None);
    }
}

#[test]
fn any_text_is_read_without_a_panic() {
    for text in spliced_texts() {
        for tree in [parse_bash(&text), parse_sh(&text), parse_zsh(&text)] {
            if let Some(SyntaxError::Invalid { span, .. }) = tree.error {
                assert!(text.get(span.start..span.end).is_some(), "{text:?}");
            }
        }
    }
}
