//! What is shown of where a command points. `tests/cases/fences.jsonl` has what is stopped.

use bashguard_core::internals::analysis::Analysis;
use bashguard_core::internals::explain::Explanation;

use super::*;

const ENV: &str = "DATABASE_URL=postgres://app:hunter2@db.prod.example.com/shop?password=hunter2\nAPI_TOKEN=hunter2\n";

fn pointed() -> MemoryHost {
    let rules = rule("deny", "host = '*.prod.example.com' ; reason = 'Not production'");
    let host = machine(&[(USER, &rules), (PROJECT, &rule("deny", "context = 'prod-*'"))]);
    host.with_file("/home/dev/app/.env", ENV).with_file("/home/dev/.kube/config", "current-context: prod-eu\n")
}

#[test]
fn a_denial_names_the_destination() {
    for (command, reason) in [
        ("source .env; psql $DATABASE_URL", "Not production. This would use the host db.prod.example.com."),
        ("psql -h $WHERE", "Not production. This would use the host $WHERE, which cannot be seen from here."),
        ("kubectl get pods", "The rule `deny` forbids this. This would use the kube context prod-eu."),
    ] {
        assert_eq!(judge(&pointed(), command).verdict.reason, reason);
    }
}

#[test]
fn analyze_and_explain_show_it_and_no_secret() {
    let host = pointed();
    let command = "source .env; psql $DATABASE_URL; helm list; psql -h $API_TOKEN; aws --profile $DATABASE_URL s3 ls";
    let analysis =
        Analysis::of(&mut Guard::new(), &Context::new(&host, APP), Call::Command(command, Shell::Bash)).unwrap();
    assert_eq!(analysis.commands[1].hosts.as_deref().unwrap(), ["db.prod.example.com"]);
    assert_eq!(analysis.commands[2].contexts.as_deref().unwrap(), ["prod-eu"]);
    let explained = serde_json::to_string(&Explanation::new(&judge(&host, command))).unwrap();
    assert!(
        explained.contains("uses the host db.prod.example.com") && explained.contains("uses the kube context prod-eu")
    );
    assert!(!(explained + &serde_json::to_string(&analysis).unwrap()).contains("hunter2"));
}

#[test]
fn an_allow_rule_needs_every_context_that_was_chosen() {
    let host = machine(&[(USER, &(rule("allow", "context = 'dev-*'") + &rule("deny", "prefix = 'terraform'")))]);
    expect(
        &host,
        &[
            ("AWS_PROFILE=dev-1 terraform plan", "allow policy"),
            ("AWS_PROFILE=prod TF_WORKSPACE=dev-1 terraform plan", "deny policy"),
            ("TF_WORKSPACE=dev-$N terraform plan", "deny policy"),
            ("terraform plan", "deny policy"),
        ],
    );
}
