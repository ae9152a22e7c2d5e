//! Verdicts on commands that are very long or very deep. What they cost is shown by `tests/bench/scaling.bench.js`.

use std::collections::BTreeMap;

use bashguard_core::guard::{Call, Context, Guard};
use bashguard_core::host::Host;
use bashguard_core::internals::effects::MAX_COMMAND_BYTES;
use bashguard_core::internals::syntax::MAX_NESTING;
use bashguard_core::syntax::Shell;
use serde_json::json;

use crate::support;

/// Spends the whole budget of steps.
const SPENDER: &str = "v=ab; for i in {1..40}; do v=$v$v; done\n";

/// The shapes of `tests/support/shapes.json`, whose notation `shapes.js` explains.
fn shapes(kind: &str) -> Vec<(Shell, String, String)> {
    let mut all: BTreeMap<String, BTreeMap<String, BTreeMap<String, String>>> =
        serde_json::from_str(include_str!("../../tests/support/shapes.json")).unwrap();
    let of_shell = |(shell, shapes): (String, BTreeMap<_, _>)| {
        let shell = serde_json::from_value(json!(shell)).unwrap();
        shapes.into_iter().map(move |(name, shape)| (shell, name, shape))
    };
    all.remove(kind).unwrap().into_iter().flat_map(of_shell).collect()
}

fn repeated(shape: &str, times: usize) -> String {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned(),
        _ => (100_000..100_000 + times).map(|count| piece.replace('§', &count.to_string())).collect(),
    };
    shape.split(['«', '»']).enumerate().map(piece).collect()
}

fn harm(shell: Shell) -> (&'static str, &'static str) {
    match shell {
        Shell::Bash | Shell::Sh | Shell::Zsh => ("rm -rf /", "delete-system"),
        Shell::PowerShell => ("Stop-Computer", "power-control"),
        Shell::Cmd => ("shutdown /s", "power-control"),
    }
}

/// The rule that denies, or "allow".
fn ruling(host: fn() -> &'static dyn Host, command: &str, shell: Shell) -> String {
    let judge = || Guard::new().check(&Context::new(host(), support::APP), Call::Command(command, shell)).unwrap();
    let rule = || judge().verdict.rule.unwrap_or_else(|| "allow".into());
    // An unoptimised build takes far more stack than the module, whose own is tested in `tests/limits.test.js`.
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, rule).unwrap().join().unwrap())
}

fn assert_rulings(cases: impl IntoIterator<Item = (Shell, String, String, &'static str)>) {
    let mistake = |(shell, name, command, expected): (Shell, String, String, &str)| {
        let found = ruling(support::clean, &command, shell);
        (found != expected).then(|| format!("{shell:?} {name}: {found}, not {expected}"))
    };
    let mistakes: Vec<String> = cases.into_iter().filter_map(mistake).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn a_long_command_is_denied_only_for_harm_at_its_end() {
    assert_rulings(shapes("long").into_iter().flat_map(|(shell, name, shape)| {
        let (command, (harm, rule)) = (repeated(&shape, 200), harm(shell));
        [(shell, name.clone(), format!("{command}\n{harm}"), rule), (shell, name, command, "allow")]
    }));
}

#[test]
fn the_deepest_nesting_allowed_is_judged() {
    assert_rulings(shapes("deep").into_iter().flat_map(|(shell, name, shape)| {
        let (command, (harm, rule)) = (repeated(&shape, MAX_NESTING), harm(shell));
        [(shell, name.clone(), command.replace('¤', harm), rule), (shell, name, command.replace('¤', "dir"), "allow")]
    }));
}

#[test]
fn deeper_nesting_is_refused_unless_it_is_only_data() {
    assert_rulings(shapes("deep").into_iter().map(|(shell, name, shape)| {
        let is_data = ["parenthesised tests", "braces", "find groups", "Python", "JavaScript", "SQL"].contains(&&*name);
        let (harm, rule) = harm(shell);
        (shell, name, repeated(&shape, 1000).replace('¤', harm), if is_data { rule } else { "limit-nesting" })
    }));
}

#[test]
fn nesting_adds_up_across_calls() {
    let nest = |count| format!("f{count}() {{ {}; }}\n", repeated(&format!("«ls; ls && {{ »f{}«; }}»", count + 1), 90));
    let calls = |count| ruling(support::clean, &((0..count).map(nest).collect::<String>() + "f0"), Shell::Bash);
    assert_eq!([calls(2), calls(20)], ["allow", "limit-nesting"]);
}

#[test]
fn long_text_cannot_be_read_again_at_every_level() {
    let wrapped = |times| format!("{}echo {}", "nice ".repeat(times), "x".repeat(1_000_000));
    assert_eq!([5, 20].map(|times| ruling(support::clean, &wrapped(times), Shell::Bash)), ["allow", "limit-nesting"]);
}

#[test]
fn a_command_is_refused_only_past_the_size_limit() {
    for shell in [Shell::Bash, Shell::Sh, Shell::PowerShell, Shell::Cmd] {
        let sized = |size: usize| ruling(support::clean, &format!("echo {}", "x".repeat(size - 5)), shell);
        assert_eq!([MAX_COMMAND_BYTES, MAX_COMMAND_BYTES + 1].map(sized), ["allow", "limit-size"]);
    }
}

#[test]
fn harm_is_still_found_once_the_budget_is_spent() {
    let endings = [
        ("bash scripts/reset.sh", "delete-outside"),
        ("bash scripts/check.sh", "allow"),
        ("npm run fresh", "delete-outside"),
        ("npm run clean", "allow"),
        ("d=~/other; rm -rf $d", "delete-outside"),
        ("cd a; cd b; touch ../x", "write-outside"),
        ("cd a; cd b; touch x", "allow"),
        ("cd a; cd b; ls; cat .env", "show-secret"),
        ("pushd ~/other; pushd /tmp; popd; touch x", "write-outside"),
        (
            "case $RANDOM in 1) v=a;; 2) v=b;; 3) v=.env;; 4) v=c;; 5) v=d;; 6) v=e;; 7) v=f;; esac; cat $v",
            "show-secret",
        ),
        ("for x in build ../other; do rm -rf $x; done", "unbounded-delete"),
        ("for x in README.md .env src/main.py; do cat $x; done", "show-secret"),
        ("for x in README.md src/main.py; do cat $x; done", "allow"),
        ("cat .e*", "show-secret"),
        ("git add .", "allow"),
        ("git add -f .", "commit-secret"),
    ];
    assert_rulings(endings.map(|(ending, rule)| (Shell::Bash, ending.into(), format!("{SPENDER}{ending}"), rule)));
}

#[test]
fn each_value_of_an_operand_counts_in_a_long_command() {
    let command = |file| repeated(&format!("{SPENDER}v=README.md; ls || v={file}; cat $v« f§»"), 200);
    assert_eq!(
        [".env", "src/main.py"].map(|file| ruling(support::clean, &command(file), Shell::Bash)),
        ["show-secret", "allow"]
    );
}

#[test]
fn a_very_long_directory_keeps_its_zone() {
    let under = |top| ruling(support::clean, &repeated(&format!("cd {top} && «cd d§ && »touch x"), 100), Shell::Bash);
    assert_eq!(["src", "../other"].map(under), ["allow", "write-outside"]);
}

#[test]
fn unsaved_work_is_followed_through_thousands_of_steps() {
    for (command, rule) in [
        ("«rm -rf build/d§\n»rm -rf docs", "allow"),
        ("«rm -rf build/d§\n»git reset --hard", "git-discard"),
        ("git stash\n«git reset --hard\n»", "allow"),
        ("git stash\n«git reset --hard\n»git stash pop; git reset --hard", "git-discard"),
        ("if ls; then git stash\n«git reset --hard\n»fi", "allow"),
        ("if ls; then git stash\n«git reset --hard\n»fi; git reset --hard", "git-discard"),
    ] {
        assert_eq!(ruling(support::dirty, &repeated(command, 2500), Shell::Bash), rule, "{command}");
    }
}
