use bashguard_core::guard::Decision;

use super::*;

const DELETE: &str = "rm -rf ../other";

#[test]
fn org_comes_before_user_and_user_before_project() {
    let (allow, deny) = (rule("allow", "prefix = 'acme'"), rule("deny", "prefix = 'acme'"));
    expect(&machine(&[(ORG, &deny), (USER, &allow)]), &[("acme", "deny policy")]);
    expect(&machine(&[(ORG, &allow), (USER, &deny)]), &[("acme", "allow policy")]);
    expect(&machine(&[(USER, &allow), (PROJECT, &deny)]), &[("acme", "allow policy")]);
    expect(&machine(&[(PROJECT, &(allow + &deny))]), &[("acme", "deny policy")]);
}

#[test]
fn a_nearer_project_file_hides_no_other() {
    let inner = "/home/dev/app/src/.bashguard/policy.toml";
    let host = machine(&[(PROJECT, &rule("deny", "prefix = 'acme'")), (inner, &rule("ask", "match = 'acme|zorp'"))]);
    let decision = |cwd, command| {
        let context = Context { root: Some(APP), ..Context::new(&host, cwd) };
        Guard::new().check(&context, Call::Command(command, Shell::Bash)).unwrap().verdict.decision
    };
    assert_eq!(decision("/home/dev/app/src", "acme"), Decision::Deny);
    assert_eq!(decision("/home/dev/app/src", "zorp"), Decision::Ask);
    assert_eq!(decision("/tmp", "acme"), Decision::Deny);
    assert_eq!(decision(APP, "zorp"), Decision::Allow);
}

#[test]
fn a_variable_displaces_a_file_unless_the_org_is_immutable() {
    let deny = rule("deny", "prefix = 'acme'");
    for (name, path) in [("", USER), ("_ORG", ORG), ("_USER", USER), ("_PROJECT", PROJECT)] {
        for (lock, wanted) in [("", "allow"), (IMMUTABLE, "deny policy")] {
            let own = format!("{}{deny}", if path == ORG { lock } else { "" });
            let host = machine(&[(ORG, lock), (path, &own), ("/home/dev/empty.toml", "")]);
            expect(&host.with_var(&format!("BASHGUARD_POLICY{name}"), "~/empty.toml"), &[("acme", wanted)]);
        }
    }
}

#[test]
fn an_immutable_org_keeps_the_guard_on() {
    let loosened = [
        machine(&[(USER, &rule("allow", "prefix = 'rm'"))]),
        machine(&[]).with_file(CONFIG, "policy.denylist = false"),
        machine(&[]).with_var("BASHGUARD_DISABLE", "1"),
        machine(&[]).with_var("BASHGUARD_ROOT", "/home/dev"),
    ];
    for host in loosened {
        expect(&host, &[("rm ../other/report.pdf", "allow")]);
        expect(&host.with_file(ORG, format!("version = 1\n{IMMUTABLE}")), &[("rm ../other/report.pdf", "deny")]);
    }
}

#[test]
fn the_escape_hatch_has_its_own_lock() {
    for (flags, value, wanted) in [
        ("", "TRUE", "allow disabled"),
        ("", "0", "deny"),
        ("disable_escape_hatch = true", "1", "deny"),
        ("immutable = true\ndisable_escape_hatch = false", "1", "allow disabled"),
    ] {
        let host = machine(&[(ORG, &format!("[policy]\n{flags}"))]);
        expect(&host.with_var("BASHGUARD_DISABLE", value), &[(DELETE, wanted)]);
    }
}

#[test]
fn a_locked_endpoint_variable_sends_the_command_nowhere() {
    let diverted = |lock| {
        let host = machine(&[(ORG, lock)]).with_var("CLOCKED_API_KEY", "placeholder");
        let Judgement { question, verdict, .. } =
            judge(&host.with_var("BASHGUARD_ENDPOINT", "http://127.0.0.1:9"), "acme");
        (question.map(|question| question.request.url), verdict.decision)
    };
    assert_eq!(diverted(""), (Some("http://127.0.0.1:9".into()), Decision::Allow));
    assert_eq!(diverted(IMMUTABLE), (None, Decision::Deny));
}

#[test]
fn a_key_does_not_travel_in_clear() {
    for (endpoint, is_sent) in [
        ("https://models.example.com/v1", true),
        ("http://localhost:8080", true),
        ("http://[::1]:8080", true),
        ("http://models.example.com/v1", false),
        ("http://127.0.0.1.example.com", false),
    ] {
        let host = machine(&[]).with_var("CLOCKED_API_KEY", "placeholder").with_var("BASHGUARD_ENDPOINT", endpoint);
        let Judgement { question, notes, .. } = judge(&host, "acme");
        assert_eq!((question.is_some(), notes.concat().contains("https://")), (is_sent, !is_sent), "{endpoint}");
    }
}

#[test]
fn windows_has_its_own_system_path() {
    let policy = format!("version = 1{}", rule("deny", "prefix = 'acme'"));
    let host = MemoryHost::default().with_var("ProgramData", r"D:\Data").with_directory("C:/app");
    for path in ["C:/ProgramData/BashGuard/policy.toml", "D:/Data/BashGuard/policy.toml"] {
        let host = host.clone().with_file(path, policy.as_str());
        let judgement = Guard::new().check(&Context::new(&host, r"C:\app"), Call::Command("ACME.exe", Shell::Bash));
        assert_eq!(judgement.unwrap().verdict.decision, Decision::Deny, "{path}");
    }
}

#[test]
fn the_report_says_what_a_project_file_cannot_do() {
    let settings = "mode.approve = 'build'\nworkspace.roots = ['/']\nworkspace.secrets = ['*.db']\nprograms.zap = {}";
    let builtin = format!("builtin.{} = 'off'", stopping_rule(DELETE));
    let host = machine(&[(PROJECT, &format!("{settings}\n{builtin}{}", rule("allow", "prefix = 'rm'")))]);
    let report = Guard::new().show_policy(&Context::new(&host, APP));
    let ignored: Vec<_> = report.ignored.iter().map(|it| (it.what.split('.').next().unwrap(), it.line)).collect();
    assert_eq!(ignored, [("rule", 7), ("builtin", 6), ("workspace", 3), ("programs", 5), ("mode", 2)]);
    assert_eq!(Vec::from_iter(report.workspace.keys()), ["secrets"]);
}

#[test]
fn an_edit_counts_from_the_next_call() {
    let mut guard = Guard::new();
    for (word, wanted) in [("acme", Decision::Deny), ("zorp", Decision::Allow), ("acme", Decision::Deny)] {
        let host = machine(&[(USER, &rule("deny", &format!("prefix = '{word}'")))]);
        let judgement = guard.check(&Context::new(&host, APP), Call::Command("acme", Shell::Bash));
        assert_eq!(judgement.unwrap().verdict.decision, wanted);
    }
}

#[test]
fn files_that_variables_name_are_guarded_too() {
    for name in ["POLICY_USER", "CONFIG", "API_KEY_FILE", "LOG"] {
        let host = machine(&[]).with_var(&format!("BASHGUARD_{name}"), "own.txt");
        expect(&host, &[("echo x > own.txt", "deny denylist"), ("echo x > other.txt", "allow")]);
    }
}
