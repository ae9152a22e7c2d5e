//! Whatever goes wrong, nothing is lost, and an entry is whole or is not there.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use bashguard_core::host::{Entry, FileError, Host, Metadata, SystemHost};
use serde_json::json;

use super::project::{Fault, Project, read_tree, reason};

const DRAFTS: &str =
    "mkdir -p drafts/empty; echo a > drafts/a; seq 60000 > drafts/large; ln -s a drafts/link; echo one > plan.md";
const CALL: &str = "rm -rf drafts; echo two > plan.md";

#[test]
fn a_hook_that_is_killed_or_runs_out_of_room_at_any_step_lets_nothing_pass_unkept() {
    let project = Project::new(DRAFTS);
    let before = project.tree();
    for fault in [Fault::Killed, Fault::Full] {
        for step in 0.. {
            _ = fs::remove_dir_all(&project.store);
            project.disk.fail_after(step, fault);
            let reply = project.hook(CALL);
            if !project.disk.mend() {
                assert!(step > 10);
                break;
            }
            if reason(&reply).is_empty() {
                project.run(CALL);
            } else {
                assert!(reason(&reply).contains("the disk is full"), "{reply}");
                project.act(CALL);
            }
            project.undo();
            assert_eq!(project.tree(), before, "{fault:?} at step {step}");
        }
    }
}

#[test]
fn an_undo_that_is_cut_short_at_any_step_is_finished_by_the_next() {
    let project = Project::new(DRAFTS);
    let before = project.tree();
    for fault in [Fault::Killed, Fault::Full] {
        for step in 0.. {
            project.ask(json!({"clear_history": {}})).unwrap();
            project.act(CALL);
            project.disk.fail_after(step, fault);
            _ = project.ask(json!({"undo": {}}));
            if !project.disk.mend() {
                assert!(step > 10);
                break;
            }
            if project.tree() != before {
                project.undo();
            }
            assert_eq!(project.tree(), before, "{fault:?} at step {step}");
            project.ask(json!({"undo": {"paths": ["plan.md"], "to": "../replaced"}})).unwrap();
            let stored = read_tree(&Path::new(&project.store).join("objects"));
            assert!(stored.values().any(|(_, content)| content == b"two\n"), "{fault:?} at step {step}");
        }
    }
}

#[test]
fn damage_to_any_file_of_the_store_restores_nothing_wrong_and_spoils_no_later_copy() {
    let project = Project::new(DRAFTS);
    let before = project.tree();
    project.hook(CALL);
    let files: Vec<_> =
        read_tree(Path::new(&project.store)).into_iter().filter(|(_, (_, content))| !content.is_empty()).collect();
    assert!(files.len() >= 7);
    for (name, (_, content)) in files {
        fs::remove_dir_all(&project.store).unwrap();
        project.hook(CALL);
        let file = Path::new(&project.store).join(&name);
        if !file.exists() {
            continue;
        }
        fs::write(&file, vec![b'#'; content.len()]).unwrap();
        _ = fs::remove_dir_all(format!("{}/out", project.sandbox.home));
        _ = project.ask(json!({"undo": {"number": 1, "to": "../out"}}));
        for (path, restored) in read_tree(Path::new(&format!("{}/out", project.sandbox.home))) {
            assert_eq!(before[&path], restored, "{}", name.display());
        }
        project.act(CALL);
        project.undo();
        assert_eq!(project.tree(), before, "{}", name.display());
    }
}

#[test]
fn a_damaged_copy_is_reported_and_is_not_vouched_for_by_a_precaution() {
    let project = Project::new("echo precious > plan.md; sleep 0.05");
    project.hook("unheard-of");
    project.run("sleep 0.02; for file in $(grep -lx precious ../.local/state/bashguard/objects/*); do echo PRECIOUS > $file; done");
    let report = project.ask(json!({"undo": {"number": 1, "to": "../out"}})).unwrap();
    assert!(report["failures"][0].as_str().unwrap().contains("its copy is damaged"), "{report}");
    project.hook("unheard-of");
    project.run("rm plan.md");
    project.undo();
    assert_eq!(project.run("cat plan.md"), "precious\n");
}

#[test]
fn a_store_that_is_newer_or_unwritable_stops_a_named_loss_and_no_precaution() {
    for (setup, cause) in [
        ("mkdir -p ../.local/state/bashguard; echo 2 > ../.local/state/bashguard/version", "newer bashguard"),
        ("touch ../.local", "cannot be written"),
    ] {
        let project = Project::new(&format!("echo one > plan.md; {setup}"));
        let stored = read_tree(Path::new(&project.store));
        assert!(reason(&project.hook("rm plan.md")).contains(cause));
        assert!(project.passes("unheard-of") && project.passes("rm kept.txt"));
        assert!(project.ask(json!({"show_store": {}})).unwrap()["fault"].as_str().unwrap().contains(cause));
        assert_eq!(read_tree(Path::new(&project.store)), stored);
    }
}

/// Rewrites a file just after it has been read, so many times.
struct Restless {
    host: SystemHost,
    file: String,
    changes_left: Cell<usize>,
}

impl Host for Restless {
    fn var(&self, name: &str) -> Option<String> {
        self.host.var(name)
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        self.host.stat(path)
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        self.host.read_link(path)
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        let content = self.host.read(path, offset, limit);
        if path == self.file && self.changes_left.get() > 0 {
            fs::write(path, "x".repeat(self.changes_left.replace(self.changes_left.get() - 1))).unwrap();
        }
        content
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        self.host.list(path)
    }
}

#[test]
fn a_file_that_changes_while_it_is_copied_is_read_again_or_the_call_is_stopped() {
    let project = Project::new("seq 100 > live.txt");
    let decision = |changes| {
        let host = Restless {
            host: project.sandbox.host(),
            file: format!("{}/live.txt", project.app),
            changes_left: Cell::new(changes),
        };
        project.ask_on(&host, json!({"check": {"command": "rm live.txt"}}), &json!(null)).unwrap()
    };
    assert!(decision(50)["reason"].as_str().unwrap().contains("keeps changing"));
    assert_eq!(decision(2)["decision"], "allow");
    project.run("rm live.txt");
    project.undo();
    assert_eq!(project.run("cat live.txt"), "x");
}
