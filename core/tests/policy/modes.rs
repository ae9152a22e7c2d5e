use super::*;

#[test]
fn confined_keeps_to_the_workspace() {
    let host = machine(&[(PROJECT, "mode.confined = true")]);
    for command in [
        "cat /etc/passwd",
        "echo x > /tmp/out",
        "f=/etc/passwd; cat $f",
        r#"cat "$SOMEWHERE""#,
        "cd /etc && cat passwd",
        "cd /tmp && acme",
        "cat neighbour/report.pdf",
        "git -C ../other log",
        "cd ../other && git show",
    ] {
        expect(&host, &[(command, "deny policy")]);
        expect(&machine(&[]), &[(command, "allow")]);
    }
    expect(&host, &[("cat README.md 2>/dev/null", "allow"), ("cd src && touch a", "allow"), ("echo /etc", "allow")]);
}

#[test]
fn uncertain_stops_what_no_rule_can_name() {
    for action in ["ask", "deny"] {
        let host =
            machine(&[(USER, &format!("mode.uncertain = '{action}'{}", rule("allow", "match = '^(acme|eval)'")))]);
        expect(&host, &[("zorp", action), (r#"eval "$X""#, action), ("acme x", "allow policy"), ("touch x", "allow")]);
    }
}

#[test]
fn builtin_softens_one_rule() {
    let id = stopping_rule("cat .env");
    for (setting, wanted) in [("ask", "ask denylist"), ("off", "allow local-only")] {
        let host = machine(&[(USER, &format!("builtin.{id} = '{setting}'"))]);
        expect(&host, &[("cat .env", wanted), ("cat .env; rm -rf ../other", "deny denylist")]);
    }
}

#[test]
fn workspace_additions_reach_the_built_in_rules() {
    for (setting, command, before, after) in [
        ("roots = ['../other']", "touch ../other/x", "deny", "allow"),
        ("scratch = ['~/cache']", "rm -rf ~/cache/x", "deny", "allow"),
        ("remotes = ['upstream']", "git push upstream feature", "deny", "allow"),
        ("secrets = ['docs/*.md']", "cat docs/guide.md", "allow", "deny"),
        ("protected = ['README.md']", "echo x >> README.md", "allow", "deny"),
        ("protected_branches = ['stag*']", "git push origin :staging", "allow", "deny"),
    ] {
        expect(&machine(&[]), &[(command, before)]);
        expect(&machine(&[(USER, &format!("workspace.{setting}"))]), &[(command, after)]);
        expect(&machine(&[(PROJECT, &format!("workspace.{setting}"))]), &[(command, "deny")]);
    }
}

#[test]
fn programs_teach_tools_from_every_trusted_file() {
    let viewer = "[programs.viewer]\noperands = 'read*'\neffects = 'inspect'";
    let host = machine(&[(ORG, viewer), (USER, "[programs.zap]\noperands = 'delete-tree+'")]);
    expect(&host, &[("viewer README.md", "allow allowlist"), ("viewer .env", "deny"), ("zap ../other", "deny")]);
    expect(&machine(&[(PROJECT, viewer)]), &[("viewer README.md", "allow local-only")]);
}

#[test]
fn approval_goes_by_level() {
    let hosts = ["off", "read-only", "build"]
        .map(|level| machine(&[(USER, &format!("mode.approve = '{level}'{}", rule("ask", "contains = 'guide'")))]));
    let cases = [
        ("read-only", "git status && grep -n x src/main.py 2>/dev/null | head"),
        ("read-only", "cat /tmp/out"),
        ("build", "gh pr view 1"),
        ("build", "cargo test 2>&1 | tail"),
        ("build", "go test ./... > /tmp/out"),
        ("build", "npm test"),
        ("never", "cargo test > src/main.py"),
        ("never", "cd ../other && cargo test"),
        ("never", "git -C ../other log"),
        ("never", "make -C ../other test"),
        ("never", "npm run fresh"),
        ("never", "gh pr merge 1"),
        ("never", r#"gh pr view "$(cat README.md)""#),
        ("never", "cat docs/guide.md"),
        ("never", "cat /etc/hosts"),
        ("never", r#"cat "$FILE""#),
        ("never", "grep -q KEY .env"),
        ("never", "ls; acme"),
        ("never", r#"eval "$X""#),
        ("never", "PATH=. ls"),
        ("never", "ssh host ls"),
        ("never", "touch x"),
        ("never", "git commit -m x"),
        ("never", ""),
    ];
    let level = |command| match hosts.each_ref().map(|host| judge(host, command).verdict.is_approved()) {
        [false, true, true] => "read-only",
        [false, false, true] => "build",
        [false, false, false] => "never",
        _ => "out of order",
    };
    let wrong: Vec<_> = cases.into_iter().filter(|&(wanted, command)| level(command) != wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn config_switches_turn_layers_off_but_not_the_floor() {
    let host = machine(&[]).with_file(CONFIG, "[policy]\ndenylist = false\nallowlist = false");
    expect(&host, &[("cat .env", "allow local-only"), ("ls", "allow local-only"), ("rm -rf /", "deny denylist")]);
}

#[test]
fn a_required_key_stops_all_that_is_not_read_only() {
    let asks = rule("ask", "prefix = 'mkdir'");
    let by_policy = machine(&[(ORG, "policy.require_key = true"), (PROJECT, &asks)]);
    for host in [by_policy, machine(&[]).with_var("BASHGUARD_REQUIRE_KEY", "Yes")] {
        expect(&host, &[("ls", "allow allowlist"), ("touch x", "deny fallback"), ("mkdir x", "deny fallback")]);
        expect(&host.with_var("CLOCKED_API_KEY", "placeholder"), &[("touch x", "allow local-only")]);
    }
}

#[test]
fn a_limit_is_named() {
    let reason = |command: String| judge(&machine(&[]), &command).verdict.reason;
    assert!(reason("a".repeat((1 << 20) + 1)).contains("1 MiB"));
    assert!(reason(format!("{}ls{}", "( ".repeat(101), " )".repeat(101))).contains("100"));
}
