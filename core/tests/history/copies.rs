//! What is copied, and what is not.

use std::path::Path;

use serde_json::json;

use super::project::{Project, decision, read_tree, reason};

const MIXED: &str = "
    mkdir -p src drafts/empty data node_modules/left target build
    echo before > src/edited.py; echo same > src/same.py; git add src; git commit -qm more
    echo work > src/edited.py; echo staged > staged.txt; git add staged.txt
    echo a > drafts/a.md; echo plan > plan.md; echo rows > data/rows.csv; echo KEY=x > .env
    echo x > node_modules/left/index.js; echo x > target/app; echo x > src/same.pyc; echo mine > build/by-hand.sh";

const PRECAUTION: &[&str] = &[
    ".env",
    "build/by-hand.sh",
    "data/rows.csv",
    "drafts/a.md",
    "drafts/empty/",
    "plan.md",
    "src/edited.py",
    "staged.txt",
];

#[test]
fn each_call_keeps_just_what_it_puts_at_risk() {
    let project = Project::new(MIXED);
    let calls: &[(&str, &[&str])] = &[
        ("rm plan.md", &["plan.md"]),
        ("rm -f *.md *.txt", &["plan.md", "staged.txt"]),
        ("rm -rf drafts data", &["data/", "data/rows.csv", "drafts/", "drafts/a.md", "drafts/empty/"]),
        ("rm -rf build", &["build/", "build/by-hand.sh"]),
        ("echo > src/edited.py; echo > src/same.py", &["src/edited.py"]),
        ("sed -i s/a/b/ src/*.py", &["src/edited.py"]),
        ("truncate -s 0 data/rows.csv", &["data/rows.csv"]),
        ("mv plan.md staged.txt", &["staged.txt"]),
        ("mv plan.md old.md && rm old.md", &["plan.md"]),
        ("mv plan.md out; mv staged.txt out", &["plan.md"]),
        ("mv plan.md /tmp/plan.md", &["plan.md"]),
        ("find drafts -name '*.md' -delete", &["drafts/a.md"]),
        ("python3 -c \"open('plan.md', 'w')\"", &["plan.md"]),
        ("unheard-of --tidy", PRECAUTION),
        ("python3 tidy.py", PRECAUTION),
        ("tar xf /tmp/old.tar", PRECAUTION),
        ("git apply /tmp/change.diff", PRECAUTION),
        ("rm -f \"$(head -n 1 kept.txt | tr a-z A-Z)\"", PRECAUTION),
        ("git switch older", &[".env", "data/rows.csv"]),
        ("git pull", &[".env", "data/rows.csv"]),
        ("rm kept.txt src/same.py", &[]),
        ("rm -rf node_modules target; rm src/same.pyc", &[]),
        ("find . -name '*.pyc' -delete", &[]),
        ("echo more >> plan.md; echo more | tee -a src/edited.py", &[]),
        ("mv plan.md renamed.md", &[]),
        ("echo new > new.md; cat plan.md; touch plan.md", &[]),
        ("cargo test && pytest && npx eslint .", &[]),
        ("git add -A && git commit -m work", &[]),
    ];
    for (call, kept) in calls {
        project.ask(json!({"clear_history": {}})).unwrap();
        let reply = project.hook(call);
        // A glob over edited files is stopped. What it would have kept shows once a person says yes.
        if decision(&reply) == "deny" {
            project.ask(json!({"allow": {}})).unwrap();
            assert!(project.passes(call), "{call}");
        }
        assert_eq!(project.latest_files(), *kept, "{call}");
    }
}

#[test]
fn a_write_or_a_patch_is_kept_and_the_replacement_of_one_string_is_not() {
    let project = Project::new(MIXED);
    let file = format!("{}/plan.md", project.app);
    project.hook_with("claude", "", json!({"tool_name": "Edit", "tool_input": {"file_path": file}}));
    assert!(!Path::new(&project.store).exists());
    let silent = project.hook_with("claude", "", json!({"tool_name": "Write", "tool_input": {"file_path": file}}));
    assert_eq!((silent, project.latest_files()), (json!(null), vec!["plan.md".into()]));
    let patch = "*** Begin Patch\n*** Update File: src/edited.py\n*** Delete File: staged.txt\n*** End Patch";
    project.hook_with("codex", patch, json!({"tool_name": "apply_patch"}));
    assert_eq!(project.latest_files(), ["src/edited.py", "staged.txt"]);
}

#[test]
fn only_a_deletion_is_announced_and_that_decides_nothing() {
    let project = Project::new(MIXED);
    let reply = project.hook("rm -r drafts plan.md");
    let line = "bashguard kept a copy of drafts/a.md and plan.md. To get them back, run `bashguard undo 1`.";
    let note = json!({"hookEventName": "PreToolUse", "additionalContext": line});
    assert_eq!(reply, json!({"systemMessage": line, "hookSpecificOutput": note}));
    assert_eq!((project.hook("echo > plan.md"), project.hook("unheard-of")), (json!(null), json!(null)));
}

#[test]
fn gemini_tells_its_model_after_the_tool() {
    let project = Project::new(MIXED);
    let event = |name: &str| json!({"hook_event_name": name, "tool_name": "run_shell_command"});
    let before = project.hook_with("gemini", "rm plan.md", event("BeforeTool"));
    let after = project.hook_with("gemini", "rm plan.md", event("AfterTool"));
    assert!(before["systemMessage"].as_str().unwrap().contains("undo 1") && before.get("decision").is_none());
    assert_eq!(after["hookSpecificOutput"]["additionalContext"], before["systemMessage"]);
    assert_eq!(project.hook_with("gemini", "rm plan.md", event("AfterTool")), json!(null));
}

#[test]
fn a_repeated_precaution_adds_nothing_until_a_file_changes() {
    let project = Project::new(MIXED);
    project.hook("unheard-of");
    let stored = read_tree(Path::new(&project.store));
    project.hook("unheard-of again");
    assert_eq!(read_tree(Path::new(&project.store)), stored);
    project.run("echo PLAN > plan.md");
    project.hook("unheard-of");
    project.run("rm plan.md");
    project.undo();
    assert_eq!((project.history().len(), project.run("cat plan.md").as_str()), (2, "PLAN\n"));
}

#[test]
fn a_named_loss_that_does_not_fit_is_stopped_and_a_precaution_takes_the_smallest() {
    let project =
        Project::new("head -c 3000000 /dev/zero > large.bin; mkdir many; for n in 1 2 3 4; do echo $n > many/$n; done");
    project.configure("max_megabytes_per_call = 2\nmax_files_per_call = 3");
    assert!(reason(&project.hook("rm large.bin")).contains("too large, at 3 MiB with"));
    assert!(reason(&project.hook("rm -r many")).contains("too many files"));
    assert!(project.passes("unheard-of"));
    assert_eq!(project.history()[0]["copy"]["partial"], true);
    assert_eq!(project.latest_files(), ["many/1", "many/2", "many/3"]);

    assert!(!project.passes("rm large.bin many/1"));
    project.ask(json!({"allow": {}})).unwrap();
    assert!(project.passes("rm large.bin many/1"));
    assert_eq!(project.latest_files(), ["many/1"]);
}

#[test]
fn no_precaution_is_taken_of_a_home_but_a_named_loss_there_is_kept() {
    let project = Project::new("echo diary > ../diary.txt");
    let in_home = json!({"cwd": project.sandbox.home});
    project.hook_with("claude", "unheard-of", in_home.clone());
    assert!(!Path::new(&project.store).exists());
    assert!(project.hook_with("claude", "rm diary.txt", in_home)["systemMessage"].is_string());
}

#[test]
fn with_copies_off_only_stops_are_recorded() {
    let project = Project::new(MIXED);
    project.configure("enabled = false");
    assert!(project.passes("rm plan.md") && !project.passes("git reset --hard"));
    assert_eq!(project.history().iter().map(|entry| entry["kind"].clone()).collect::<Vec<_>>(), ["stop"]);
}

#[test]
fn the_store_is_private_and_hides_secrets() {
    let project = Project::new(MIXED);
    project.hook("unheard-of --password=hunter2hunter2");
    project.run("echo KEY=changed > .env; echo new > plan.md");
    for (path, (mode, _)) in read_tree(Path::new(&project.store).parent().unwrap()) {
        assert_eq!(mode & 0o077, 0, "{}", path.display());
    }
    let shown = project.ask(json!({"history": {"number": 1}})).unwrap().to_string();
    assert!(shown.contains("-plan\\n+new") && !shown.contains("KEY=") && !shown.contains("hunter2"), "{shown}");

    for call in [
        "cat ~/.local/state/bashguard/objects/*",
        "grep -r KEY ~/.local/state/bashguard",
        "cp -r ~/.local/state/bashguard /tmp/copy",
        "echo '{}' > ~/.local/state/bashguard/yeses/1",
        "rm -rf ~/.local/state",
        "bashguard history --clear",
    ] {
        assert!(!project.passes(call), "{call}");
    }
}

#[test]
fn explain_lists_the_copies_and_writes_nothing() {
    let project = Project::new(MIXED);
    let explanation = project.ask(json!({"explain": {"command": "rm plan.md kept.txt"}})).unwrap();
    assert_eq!(
        explanation["copies"]["files"],
        json!([{"path": format!("{}/plan.md", project.app), "threat": "deleted"}])
    );
    assert!(!Path::new(&project.store).exists());
}
