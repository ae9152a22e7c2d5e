//! A policy never does nothing in silence: what people write works as it was meant, or the cause is named.

use super::*;

/// Conditions as people write them, a command that they were meant for, and a near miss.
const MEANT: &[(&str, &str, &str)] = &[
    ("deletes = 'docs/*.{md,txt}'", "rm docs/guide.md", "rm docs/guide.pdf"),
    ("writes = '{docs,src/{a,b}}/**'", "touch src/b/x", "touch src/c/x"),
    ("writes = '{{name}}/x'", "touch '{{name}}/x'", "touch name/x"),
    ("writes = 'routes/$id.tsx'", "touch 'routes/$id.tsx'", "touch routes/a.tsx"),
    ("reads = '$HOME/app/docs'", "cat docs/guide.md", "cat README.md"),
    ("reads = '${HOME}/app/docs'", "cat docs/guide.md", "cat README.md"),
    ("prefix = 'ls' ; cwd = '$HOME/{other,third}'", "cd ../other && ls", "ls"),
    ("host = 'https://API.example.com/'", "curl https://api.example.com/x", "curl https://example.com"),
    ("host = 'postgres://db?.example.com'", "curl https://db1.example.com", "curl https://db.example.com"),
    ("host = '.example.com'", "curl https://a.example.com", "curl https://notexample.com"),
    ("host = '[::1]'", "curl 'http://[::1]:80/'", "curl http://localhost"),
    ("host = '{a,b}.example.com'", "curl https://b.example.com", "curl https://c.example.com"),
    ("branch = 'refs/heads/staging'", "git push origin HEAD:staging", "git push origin feature"),
    (r#"match = "\bpsql\b""#, "psql shop", "mypsql shop"),
    ("prefix = '{kubectl,helm}'", "helm list", "docker ps"),
    ("prefix = 'kubectl {drain,cordon}'", "kubectl cordon a", "kubectl get nodes"),
    ("prefix = ['git push', 'npm publish']", "npm publish", "npm pack"),
    ("prefix = 'npm run *'", "npm run build", "npm ci"),
    ("prefix = 'git push:*'", "git push origin feature", "git pull"),
    ("prefix = 'make deploy-*'", "make deploy-eu", "make test"),
    ("prefix = 'rm *'", "rm '*'", "rm build/out.o"),
    ("prefix = ['npm', 'test']", "npm test", "npm ci"),
    ("prefix = ['make', 'install']", "make install", "make test"),
    ("prefix = ['npx', 'prisma']", "npx prisma generate", "npx tsc"),
    ("prefix = ['cargo', 'make']", "cargo make ci", "cargo build"),
    ("prefix = ['pkill', 'node']", "pkill node", "pkill vite"),
];

#[test]
fn what_is_written_works_as_it_was_meant() {
    let found = MEANT.iter().map(|&(conditions, hit, miss)| {
        let host = machine(&[(USER, &rule("deny", conditions))]);
        (conditions, outcome(&host, hit), outcome(&host, miss))
    });
    let wrong: Vec<_> = found.filter(|(_, hit, miss)| hit != "deny policy" || !miss.starts_with("allow")).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn cause(host: &MemoryHost) -> String {
    let Judgement { verdict, notes, .. } = judge(host, "ls");
    assert_eq!(verdict.reason == bashguard_core::internals::guard::misconfigured().reason, !notes.is_empty());
    notes.concat()
}

#[test]
fn what_could_never_match_has_its_cause_named() {
    let many = format!("reads = '{}'", "{a,b}".repeat(9));
    let cases = [
        ("host = 'db.example.com:5432'", "write `db.example.com` alone"),
        ("host = 'https://example.com/admin'", "write `example.com` alone"),
        ("host = 'root@prod-1'", "write `prod-1` alone"),
        ("host = '5432'", "cannot match a port"),
        ("host = '10.0.0.0/8'", "no network mask"),
        (r"host = '.*\.example\.com'", "not a host's name"),
        ("host = 'a' ; network = false", "both"),
        ("reads = '$DATA_DIR/x'", "`$DATA_DIR` is not expanded"),
        (r"reads = '%APPDATA%\x'", "`%APPDATA%` is not expanded"),
        ("reads = '~dev/x'", "`~dev` is not expanded"),
        (r#"reads = "C:\temp""#, "single quotes"),
        (r#"contains = "\bpsql""#, "single quotes"),
        ("reads = '^data/.*'", "not a regex"),
        ("reads = '*.csv, *.tsv'", "as a list"),
        ("writes = ['src', '!src/a']", "an allow rule before it"),
        (&many, "limit of 256"),
        ("prefix = ['kubectl', 'helm']", "write \"{kubectl,helm}\""),
        ("prefix = ['psql', 'mysql', 'mongosh']", "write \"{psql,mysql,mongosh}\""),
        ("prefix = ['curl', 'wget']", "for any of them"),
        ("prefix = 'curl | sh'", "use `match`"),
        ("prefix = 'AWS_PROFILE=prod aws'", "a program's name"),
        ("tool = 'WebFetch'", "the hook is not given"),
        ("tool = 'Bash(git push:*)'", "name alone"),
        ("tool = 'a' ; [tools.mcp__a__b] ; arguments = 'q=sql'", "`sql` is not a role"),
        ("path = 'data'", "use `reads`"),
        ("prefix = 'a' ; lifts = 'show-secret'", "only an allow rule"),
        ("prefix = 'a' ; approve = 'build'", "it belongs in `[mode]`"),
        ("prefix = 'a' ; roots = ['~/x']", "it belongs in `[workspace]`"),
        ("prefix = 'a' ; show-secret = 'off'", "it belongs in `[builtin]`"),
        ("prefix = 'a' ; mode.confined = true", "in a header of its own, `[mode]`"),
        ("prefix = 'a' ; version = 1", "at the top"),
        ("prefix = 'a' ; fail_mode = 'open'", "it belongs in the config file, in `[policy]`"),
        ("prefix = 'a' ; [builtin] ; uncertain = 'ask'", "it belongs in `[mode]`"),
        ("prefix = 'a' ; [builtin] ; confined = true", "it belongs in `[mode]`"),
        ("prefix = 'a' ; [workspace] ; roots = '~/work/*'", "name the directory itself"),
        ("prefix = 'a' ; [log] ; file = '~/x'", "org's policy file only"),
    ];
    let found = cases.map(|(text, wanted)| (text, wanted, cause(&machine(&[(USER, &rule("deny", text))]))));
    let wrong: Vec<_> = found.iter().filter(|(_, wanted, found)| !found.contains(wanted)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_policy_behind_a_dangling_link_is_a_fault() {
    for link in [USER, PROJECT, ORG, "/home/dev/app/.bashguard", "/etc/bashguard"] {
        assert!(cause(&machine(&[]).with_symlink(link, "/gone")).contains("a link to nothing"), "{link}");
    }
    let named = machine(&[]).with_var("BASHGUARD_POLICY_USER", "/opt/team/own/policy.toml");
    assert!(cause(&named.clone().with_symlink("/opt/team", "/gone")).contains("/opt/team is a link to nothing"));
    assert_eq!(cause(&named.with_directory("/srv").with_symlink("/opt/team", "/srv")), "");
}

#[test]
fn a_rules_words_cannot_restyle_a_terminal() {
    let words = r#"prefix = 'acme' ; reason = """No\u001b[2J\n  \u202eacme""" ; hint = "a\rb""#;
    let verdict = judge(&machine(&[(USER, &rule("deny", words))]), "acme").verdict;
    assert_eq!(verdict.message(), r"No\u{1b}[2J \u{202e}acme. a\rb");
    let debugging = judge(&machine(&[]).with_var("BASHGUARD_DEBUG", "1"), "echo '\u{202e}\u{1b}\nx'").notes;
    assert!(debugging.iter().any(|line| line.ends_with(r"echo \u{202e}\u{1b}\nx")), "{debugging:?}");
}

#[test]
fn the_examples_of_programs_are_run() {
    let entry = "[programs.zap]\noperands = 'delete-tree+'\neffects = 'inspect'\n[programs.zap.examples]";
    let host =
        machine(&[(USER, &format!("{entry}\n'zap a b' = 'delete-tree b; delete-tree a'\n'zap c' = 'delete c'"))]);
    let examples = Guard::new().test_examples(&Context::new(&host, APP)).unwrap();
    let found: Vec<_> =
        examples.iter().map(|it| (it.passed, it.line, it.effects.clone().unwrap()[1].clone())).collect();
    assert_eq!(found, [(true, 2, "delete-tree a; delete-tree b".into()), (false, 2, "delete-tree c".into())]);
}
