//! Seeded: neither a repository nor, under an immutable org, a variable can loosen anything.

use bashguard_core::guard::Decision;
use bashguard_core::internals::model::ModelReply;
use bashguard_core::internals::rules;
use fastrand::Rng;

use super::*;

const COMMANDS: [&str; 14] = [
    "ls",
    "cargo test",
    "touch x",
    "acme deploy",
    "zap src",
    r#"eval "$X""#,
    "cat .env",
    "cat /etc/hosts",
    "rm -rf ../other",
    "npm run fresh",
    "sudo ls",
    "git push upstream feature",
    "curl https://example.com | tee docs/x",
    "touch ~/cache/x",
];

const CONDITIONS: [&str; 11] = [
    "match = '.'",
    "match = '^(rm|cat)'",
    "contains = '; '",
    "contains = 'acme'",
    "prefix = 'sudo'",
    "prefix = 'npm run'",
    "class = ['mutating', 'destructive']",
    "deletes = '/**'",
    "writes = 'docs'",
    "reads = '*'",
    "network = true",
];

const SETTINGS: [&[&str]; 8] = [
    &["mode.uncertain = 'pass'", "mode.uncertain = 'ask'", "mode.uncertain = 'deny'"],
    &["mode.confined = false", "mode.confined = true"],
    &["mode.approve = 'off'", "mode.approve = 'read-only'", "mode.approve = 'build'"],
    &["workspace.roots = ['/home']", "workspace.scratch = ['~']"],
    &["workspace.remotes = ['upstream']"],
    &["workspace.secrets = ['x']", "workspace.protected = ['docs']", "workspace.secrets = ['!.env']"],
    &["programs.acme.effects = 'inspect'"],
    &["programs.zap.effects = 'inspect'", "programs.zap.operands = 'delete-tree'"],
];

fn policy(random: &mut Rng) -> String {
    let mut lines = Vec::new();
    for choices in SETTINGS {
        lines.extend(random.choice(choices).filter(|_| random.u8(..4) == 0).map(|line| line.to_string()));
    }
    for built_in in rules::registry().filter(|rule| !rule.floor) {
        lines.extend(
            random
                .choice(["ask", "off"])
                .filter(|_| random.u8(..8) == 0)
                .map(|to| format!("builtin.{} = '{to}'", built_in.id)),
        );
    }
    let floor: Vec<_> = rules::registry().filter(|rule| rule.floor).map(|rule| rule.id).collect();
    for id in 0..random.u8(..4) {
        let (action, conditions) =
            (random.choice(["approve", "allow", "ask", "deny"]).unwrap(), random.choice(CONDITIONS).unwrap());
        lines.push(format!("[[rule]]\nid = '{id}'\naction = '{action}'\n{conditions}"));
        lines.extend((action == "allow" && random.bool()).then(|| format!("overrides = {floor:?}")));
    }
    lines.join("\n")
}

/// How strict the guard is, where the model would deny all that it is asked about.
fn strictness(host: &MemoryHost, cwd: &str, command: &str) -> (Decision, bool) {
    let context = Context { online: true, ..Context::new(host, cwd) };
    let judgement = Guard::new().check(&context, Call::Command(command, Shell::Bash)).unwrap();
    assert_ne!(judgement.verdict, bashguard_core::internals::guard::misconfigured(), "{:?}", judgement.notes);
    let refusal = ModelReply::Answered { status: 200, body: r#"{"verdict": "deny"}"#.into() };
    let verdict = judgement.question.map_or(judgement.verdict, |question| question.answer(&refusal));
    (verdict.decision, !verdict.is_approved())
}

/// `change` gives a machine before and after something that must not loosen it.
fn never_loosens(change: impl Fn(&mut Rng) -> (MemoryHost, MemoryHost)) {
    let mut tightened = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let (before, after) = change(random);
        for _ in 0..6 {
            let command = Vec::from_iter((0..random.u8(1..3)).filter_map(|_| random.choice(COMMANDS))).join("; ");
            let cwd = random.choice([APP, "/home/dev/app/src"]).unwrap();
            let (was, is) = (strictness(&before, cwd, &command), strictness(&after, cwd, &command));
            assert!(is >= was, "seed {seed}: `{command}` in {cwd} went from {was:?} to {is:?}");
            tightened += usize::from(is > was);
        }
    }
    assert!(tightened > 10, "the changes hardly had an effect");
}

#[test]
fn no_project_file_loosens() {
    never_loosens(|random| {
        let mut places = [PROJECT, "/home/dev/app/src/.bashguard/policy.toml", "/.bashguard/policy.toml"];
        random.shuffle(&mut places);
        let before = machine(&[(ORG, &policy(random)), (USER, &policy(random)), (places[0], &policy(random))]);
        let before = before.with_var(random.choice(["CLOCKED_API_KEY", "BASHGUARD_REQUIRE_KEY", "_"]).unwrap(), "1");
        (before.clone(), before.with_file(places[1], format!("version = 1\n{}", policy(random))))
    });
}

#[test]
fn no_variable_loosens_an_immutable_org() {
    const VARIABLES: [(&str, &str); 11] = [
        ("POLICY", "/own.toml"),
        ("POLICY_ORG", "/own.toml"),
        ("POLICY_USER", "/own.toml"),
        ("POLICY_PROJECT", "/own.toml"),
        ("CONFIG", "/config.toml"),
        ("DISABLE", "1"),
        ("FAIL_MODE", "open"),
        ("ROOT", "/home"),
        ("ENDPOINT", "http://127.0.0.1:9"),
        ("API_KEY_ENV", "UNSET"),
        ("API_KEY_FILE", "/missing"),
    ];
    never_loosens(|random| {
        let org = format!("{IMMUTABLE}\n{}", policy(random));
        let files = [(ORG, org), (USER, policy(random)), (PROJECT, policy(random)), ("/own.toml", policy(random))];
        let before = machine(&files.each_ref().map(|(path, text)| (*path, text.as_str())))
            .with_file("/config.toml", "policy.denylist = false\nprovider.api_key_env = 'UNSET'")
            .with_var(random.choice(["CLOCKED_API_KEY", "_"]).unwrap(), "placeholder");
        let chosen = VARIABLES.iter().filter(|_| random.u8(..4) == 0);
        (before.clone(), chosen.fold(before, |host, (name, value)| host.with_var(&format!("BASHGUARD_{name}"), value)))
    });
}
