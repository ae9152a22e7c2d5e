//! The store stays within its limits by itself.

use std::path::Path;

use serde_json::json;

use super::project::{Fault, Project, read_tree};

const DAY: u64 = 24 * 3_600_000;

fn stored_bytes(project: &Project) -> usize {
    read_tree(Path::new(&project.store)).values().map(|(_, content)| content.len()).sum()
}

fn calls(project: &Project) -> Vec<String> {
    project.history().iter().map(|entry| entry["call"].as_str().unwrap().into()).collect()
}

#[test]
fn old_entries_go_with_their_content_unless_a_newer_one_shares_it() {
    let project = Project::new("seq 50000 > old; echo shared > one; echo shared > two");
    project.act("rm old one");
    project.disk.clock_ahead.set(13 * DAY);
    project.act("rm two");
    assert_eq!(project.history().len(), 2);
    project.disk.clock_ahead.set(15 * DAY);
    project.hook("rm -rf ..");
    assert_eq!(calls(&project), ["rm -rf ..", "rm two"]);
    assert!(stored_bytes(&project) < 5000);
    project.undo();
    assert_eq!(project.run("cat two"), "shared\n");
}

#[test]
fn precautions_make_room_before_named_losses_do() {
    let project = Project::new("");
    project.configure("max_megabytes = 1");
    let fill = |name: &str, bytes: usize| project.run(&format!("head -c {bytes} /dev/urandom > {name}"));
    fill("first", 300_000);
    project.act("rm first");
    for _ in 0..20 {
        fill("draft", 60_000);
        assert!(project.passes("unheard-of"));
        assert!(stored_bytes(&project) <= 1 << 20);
    }
    assert!(project.history().len() < 20 && calls(&project).contains(&"rm first".into()));
    for name in ["second", "third"] {
        fill(name, 400_000);
        project.act(&format!("rm {name}"));
    }
    assert_eq!(calls(&project), ["rm third", "rm second"]);
    project.ask(json!({"undo": {"paths": ["second", "third"]}})).unwrap();
    assert_eq!(project.run("cat second third | wc -c").trim(), "800000");
}

#[test]
fn tidying_that_is_killed_at_any_step_spoils_no_entry() {
    for step in 0.. {
        let project = Project::new("echo old > old; echo shared > one; echo shared > two; echo new > new");
        project.act("rm old one");
        project.disk.clock_ahead.set(15 * DAY);
        project.disk.fail_after(step, Fault::Killed);
        let passed = project.passes("rm two new");
        let was_killed = project.disk.mend();
        if passed {
            project.run("rm two new");
            project.undo();
            assert_eq!(project.run("cat two new"), "shared\nnew\n", "step {step}");
        }
        if !was_killed {
            return assert!(step > 8 && project.history().len() == 1);
        }
    }
}

#[test]
fn numbers_go_on_after_a_long_ledger_and_after_clearing() {
    let project = Project::new("echo secret-work > plan.md");
    for _ in 0..300 {
        project.hook("rm -rf ..");
    }
    project.hook("rm plan.md");
    assert!(project.run("wc -l < ../.local/state/bashguard/ledger").trim().parse::<u32>().unwrap() < 100);
    assert_eq!(project.ask(json!({"clear_history": {}})), Ok(json!(301)));
    assert!(stored_bytes(&project) < 200);
    project.hook("rm plan.md");
    assert_eq!(project.history()[0]["number"], 302);
}
