//! Rules that approve, and the reason that comes with each answer.

use super::*;

fn approval(host: &MemoryHost, command: &str) -> (bool, String) {
    let verdict = judge(host, command).verdict;
    (verdict.is_approved(), verdict.approval.map(|approval| approval.reason).unwrap_or_default())
}

#[track_caller]
fn expect_approval(host: &MemoryHost, cases: &[(&str, bool, &str)]) {
    let found = cases.iter().map(|case| (case, approval(host, case.0)));
    let wrong: Vec<_> =
        found.filter(|((_, wanted, why), (is, reason))| is != wanted || !reason.contains(why)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_refusal_says_why() {
    assert_eq!(judge(&machine(&[]), "ls").verdict.approval, None);
    expect_approval(
        &machine(&[(USER, "mode.approve = 'read-only'\nbuiltin.show-secret = 'off'")]),
        &[
            ("ls", true, "It only reads"),
            ("cargo test", false, "`cargo test` builds or tests the project, which needs `approve = \"build\"`."),
            ("cargo test; acme", false, "`acme` is not a program that bashguard knows."),
            ("cat /etc/hosts", false, "`cat` reads /etc/hosts, which is outside the workspace."),
            ("cat .env", false, "an exception to the rule `show-secret`"),
            ("rm -rf ../other", false, "It is stopped."),
        ],
    );
}

#[test]
fn a_rule_approves_its_command_and_no_more() {
    expect_approval(
        &machine(&[(USER, &rule("approve", "prefix = '{acme status,git push}'"))]),
        &[
            ("acme status --all", true, "The rule `approve` approves this."),
            ("cd src && acme status 2>/dev/null | head", true, ""),
            ("git push origin feature", true, ""),
            ("git push --force origin main", false, "It is stopped."),
            ("acme status > src/main.py", false, "writes /home/dev/app/src/main.py"),
            ("acme status; touch x", false, "`touch`"),
            ("acme status $(zorp)", false, "`zorp`"),
            ("LD_PRELOAD=x.so acme status", false, ""),
            ("./acme status", false, ""),
            ("ls", false, "No rule approves it."),
        ],
    );
}

#[test]
fn only_a_trusted_file_approves() {
    let (approve, deny) = (rule("approve", "prefix = 'acme'"), rule("deny", "prefix = 'acme'"));
    for (files, wanted) in [
        (&[(ORG, approve.as_str())][..], true),
        (&[(PROJECT, &approve)], false),
        (&[(ORG, IMMUTABLE), (USER, &approve)], false),
        (&[(USER, &approve), (PROJECT, &deny)], false),
        (&[(USER, &approve), (PROJECT, "mode.approve = 'off'")], false),
    ] {
        assert_eq!(approval(&machine(files), "acme").0, wanted, "{files:?}");
    }
}
