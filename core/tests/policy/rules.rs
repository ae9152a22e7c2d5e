use bashguard_core::guard::Decision;
use bashguard_core::internals::eval::FileAccess;

use super::*;

/// Conditions, a command that meets them, and a near miss.
const DENIALS: &[(&str, &str, &str)] = &[
    (r"match = '(?i)\bpsql\b.*\bprod'", "ls; PSQL -h prod", "psql -h nonprod"),
    ("match = '^acme'", "timeout 5 env A=1 /opt/acme", "echo acme"),
    ("match = '^acme'", r#"bash -c 'echo "$(acme)"'"#, "bash -c 'echo acme'"),
    ("match = '^nice'", "timeout 5 nice ls", "ls nice"),
    ("match = '^pytest'", "scripts/check.sh", "cat scripts/check.sh"),
    ("match = '^echo .*> out$'", "ls && echo a > out", "ls && echo a > out2"),
    (r"match = 'cat .*\| *wc'", "cat README.md | wc", "cat README.md; wc"),
    ("contains = 'acme prod'", r#"e=prod; "ac"me $e"#, "e=dev; acme $e"),
    ("prefix = 'git push'", "git -C . push", "git commit -m push"),
    ("prefix = ['acme', 'deploy']", "acme --env x deploy", "acme deployments"),
    ("prefix = 'acme deploy'", r#"acme "$VERB""#, "acme list deploy"),
    ("prefix = 'acme sync --force'", "acme sync a --force", "acme sync a --force-check"),
    ("prefix = 'rm -rf'", "rm -fr build", "rm -f build/out.o"),
    ("prefix = 'ls' ; cwd = '/srv/**'", "cd /srv && ls", "cd /opt && ls"),
    ("prefix = 'ls' ; cwd = '/HOME/*/App'", "ls", "pwd"),
    ("class = 'destructive'", "rm -rf build", "mkdir x"),
    ("writes = 'docs/**'", "cd docs && echo x >> guide.md", "cat docs/guide.md"),
    ("writes = 'docs'", "sed -i s/a/b/ docs/guide.md", "npm install"),
    ("writes = '*.lock'", r#"touch "src/$NAME""#, r#"touch "src/$NAME.txt""#),
    ("reads = '~/other/**'", "cat neighbour/report.pdf", "cat README.md"),
    ("reads = 'docs/**'", "grep -r x .", "grep -r x src"),
    ("deletes = 'docs/**'", "rm -r docs", "rm -r build"),
    ("deletes = '*.o'", "rm -r build", "rm -r dist"),
    ("deletes = 'docs/*.md'", "mv docs/guide.md .", "cp docs/guide.md ."),
    ("network = true", "curl https://example.com", "echo https://example.com"),
    ("host = '*.Prod.example.com'", "curl https://db.prod.example.com/x", "curl https://example.com/prod"),
    ("host = 'prod-*'", "ssh dev@prod-1 uptime", "ssh dev@test-1 uptime"),
    ("host = 'prod-*'", r#"curl "$URL""#, "ls"),
    ("installs = true", "npm install -g left", "npm install left"),
    ("branch = 'staging'", "git push origin HEAD:staging", "git push origin feature"),
    ("branch = 'feature' ; prefix = 'git push'", "git push", "git switch -c other && git push"),
];

#[test]
fn a_deny_rule_matches_whatever_may() {
    let denies =
        |conditions, command| outcome(&machine(&[(USER, &rule("deny", conditions))]), command) == "deny policy";
    let wrong = DENIALS.iter().map(|&(rule, hit, miss)| (rule, hit, denies(rule, hit), miss, denies(rule, miss)));
    let wrong: Vec<_> = wrong.filter(|&(_, _, hit, _, miss)| !hit || miss).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Conditions, a command that they free from a built-in rule, and one that stays denied.
const ALLOWANCES: &[(&str, &str, &str)] = &[
    ("prefix = 'rm -rf ../other'", "timeout 5 rm -rf ../other", "rm -rf ../other; rm ~/.zshrc"),
    ("prefix = 'npm run fresh'", "npm run fresh", "npm run fresh $(rm -rf ../other)"),
    ("prefix = 'scripts/reset.sh'", "scripts/reset.sh", "scripts/reset.sh > ~/.bashrc"),
    ("contains = 'reset.sh'", "bash scripts/reset.sh", "bash -c 'scripts/reset.sh; rm ~/.zshrc'"),
    ("contains = 'reset.sh'", "scripts/reset.sh", "rm ~/.zshrc $(scripts/reset.sh)"),
    ("match = '^echo .* >> ~/.zshrc$'", "echo a >> ~/.zshrc", "echo a >> ~/.bashrc"),
    (r"match = '^rm /srv/\w+$'", "rm /srv/a", "rm /srv/$NAME"),
    ("prefix = 'rm' ; cwd = '/srv/**'", "cd /srv && rm a", "cd /opt && rm a"),
    ("prefix = 'rm'", "rm -rf ../other", "rm -rf /"),
    ("prefix = 'rm'", "rm -rf ../other", "LD_PRELOAD=x.so rm -rf ../other"),
    ("writes = '/srv/**'", "echo a > /srv/x 2>/dev/null", "echo a | tee /srv/x /opt/x"),
    ("writes = '/srv/**'", "cp README.md /srv/x", "cp .env /srv/x"),
    ("writes = '/srv/**'", "touch /srv/x", "mv ~/.zshrc /srv/x"),
    ("deletes = '/srv/**'", "rm -rf /srv/a", "rm -rf /srv/a .git"),
    ("deletes = '/srv/**'", "rm -f /srv/*.log", "rm -rf /srv/$NAME"),
    ("reads = '.env'", "cat .env", "cat .env ~/.aws/credentials"),
    ("branch = 'feature'", "git push --force origin feature", "git push --force origin feature hotfix"),
];

#[test]
fn an_allow_rule_covers_only_what_surely_matches() {
    let found = ALLOWANCES.iter().map(|&(conditions, freed, kept)| {
        let host = machine(&[(USER, &rule("allow", conditions))]);
        (conditions, freed, [outcome(&machine(&[]), freed), outcome(&host, freed), outcome(&host, kept)])
    });
    let wrong: Vec<_> =
        found.filter(|(.., found)| *found != ["deny denylist", "allow policy", "deny denylist"]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_floor_gives_way_only_to_its_own_id() {
    let overrides = format!("prefix = 'sudo ls' ; overrides = '{}'", stopping_rule("sudo ls"));
    expect(&machine(&[(USER, &rule("allow", &overrides))]), &[("sudo ls", "allow policy"), ("sudo id", "deny")]);
    expect(&machine(&[(USER, &rule("allow", "prefix = 'sudo ls'"))]), &[("sudo ls", "deny denylist")]);
}

#[test]
fn the_first_match_wins_for_each_command() {
    let rules = rule("allow", "prefix = 'acme prod status'") + &rule("ask", "contains = 'prod plan'");
    let host = machine(&[(USER, &(rules + &rule("deny", "match = 'acme.*prod'")))]);
    expect(
        &host,
        &[
            ("acme prod status", "allow policy"),
            ("acme prod status; touch x", "allow local-only"),
            ("acme prod plan", "ask policy"),
            ("acme prod status; acme prod plan; acme prod drop", "deny policy"),
        ],
    );
}

#[test]
fn asking_beats_the_allowlist_but_softens_no_denial() {
    let host = machine(&[(USER, &rule("ask", "prefix = 'cat'"))]);
    expect(&host, &[("cat README.md", "ask policy"), ("cat .env", "deny denylist"), ("ls", "allow allowlist")]);
}

#[test]
fn effect_rules_judge_file_tools_and_text_rules_do_not() {
    let host = machine(&[(USER, &(rule("allow", "match = '.*'") + &rule("deny", "writes = 'docs/**'")))]);
    let decision = |path: &str| {
        let call = [FileAccess::Edit(path.into())];
        Guard::new().check(&Context::new(&host, APP), Call::Files(&call)).unwrap().verdict.decision
    };
    assert_eq!(["docs/guide.md", "../x", "README.md"].map(decision), [Decision::Deny, Decision::Deny, Decision::Allow]);
}

#[test]
fn a_verdict_carries_the_rules_words_and_place() {
    let host = machine(&[(USER, &rule("deny", "prefix = 'acme' ; reason = 'No acme' ; hint = 'Use `make`.'"))]);
    let Judgement { verdict, cause, .. } = judge(&host, "ls; acme x");
    let expected = r#"{"decision":"deny","source":"policy","reason":"No acme","risk":null,"latency_ms":0,"rule":"deny","hint":"Use `make`."}"#;
    assert_eq!(serde_json::to_string(&verdict).unwrap(), expected);
    assert_eq!(cause.map(|cause| (cause.span.start, cause.span.end)), Some((4, 10)));
}
