//! Getting things back.

use std::path::Path;

use serde_json::json;

use super::project::{Project, read_tree};

#[test]
fn bytes_modes_links_folders_and_odd_names_come_back() {
    let project = Project::new(
        r#"mkdir -p drafts/empty drafts/private; cd drafts; chmod 700 private; : > nothing; ln -s ../missing dangling
        ln -s private link; echo x > private/run.sh; chmod 751 private/run.sh; echo odd > "$(printf 'caf\351\n.md')"
        mkdir "$(printf '\377')"; echo in > "$(printf '\377')/file"; seq 200000 > large; mkfifo pipe"#,
    );
    let mut before = project.tree();
    before.remove(Path::new("drafts/pipe"));
    project.act("rm -rf drafts");
    assert_eq!(project.undo()["failures"], json!([]));
    assert_eq!(project.tree(), before);
}

#[test]
fn undo_keeps_what_it_replaces_and_deletes_nothing() {
    let project = Project::new("echo first > plan.md");
    project.act("echo second > plan.md; echo new > new.md");
    assert_eq!(project.undo()["replaced"], 2);
    assert_eq!(project.run("cat plan.md new.md"), "first\nnew\n");
    project.undo();
    assert_eq!(project.run("cat plan.md"), "second\n");
}

#[test]
fn it_takes_a_number_paths_a_dry_run_and_another_directory() {
    let project = Project::new("echo a1 > a; echo b1 > b");
    for script in ["echo a2 > a", "echo a3 > a", "rm b", "echo c > c; rm kept.txt"] {
        project.act(script);
    }
    let before = project.tree();
    assert_eq!(project.ask(json!({"undo": {"dry_run": true}})).unwrap()["restored"][0]["today"], "missing");
    project.ask(json!({"undo": {"number": 1, "to": "../out"}})).unwrap();
    assert_eq!((project.tree(), project.run("cat ../out/a")), (before, "a1\n".into()));

    project.ask(json!({"undo": {"paths": ["a", "./b"]}})).unwrap();
    assert_eq!(project.run("cat a b"), "a2\nb1\n");
    let failures = project.ask(json!({"undo": {"paths": ["c"]}})).unwrap()["failures"].to_string();
    assert!(failures.contains("There is no copy of"), "{failures}");
    assert_eq!(project.ask(json!({"undo": {"number": 99}})), Err("the history has no entry 99".into()));
}

#[test]
fn it_writes_through_no_symlink_that_has_appeared() {
    let project = Project::new("mkdir drafts ../elsewhere; echo a > drafts/a; echo b > b; echo theirs > ../theirs");
    project.act("rm -r drafts b");
    project.run("ln -s ../elsewhere drafts; ln -s ../theirs b");
    let report = project.undo();
    assert!(report["failures"].to_string().contains("drafts is now a symlink"), "{report}");
    assert_eq!(project.run("ls ../elsewhere; cat ../theirs b"), "theirs\nb\n");
    project.undo();
    assert_eq!(project.run("readlink b"), "../theirs\n");
}

#[test]
fn a_branch_and_a_stash_come_back_after_git_has_pruned_them() {
    let project = Project::new(
        "git switch -qc spike; mkdir lib; echo idea > lib/idea; git add -A; git commit -qm one; echo more >> lib/idea
        git commit -qam two; git switch -q main; echo stashed >> kept.txt; echo extra > extra; git stash push -qum mine",
    );
    let call = "git branch -D spike; git stash drop";
    if !project.passes(call) {
        project.ask(json!({"allow": {}})).unwrap();
        assert!(project.passes(call));
    }
    project.run(&format!("{call}; git reflog expire --expire=now --all; git gc -q --prune=now; git branch spike"));
    let report = project.undo();
    assert_eq!(report["failures"], json!([]));
    let branch = report["refs"][0].as_str().unwrap().strip_prefix("the branch ").unwrap();
    assert!(branch.starts_with("spike-"));
    let found =
        project.run(&format!("git fsck --strict; git show {branch}:lib/idea; git stash pop -q; cat kept.txt extra"));
    assert_eq!(found, "idea\nmore\ncommitted\nstashed\nextra\n");
}

#[test]
fn a_database_does_not_get_a_later_log_played_over_it() {
    let project = Project::new(r"printf 'SQLite format 3\0old' > shop.db");
    assert!(project.passes("sqlite3 shop.db 'delete from orders where paid = 0'"));
    project.run("echo later > shop.db-wal");
    project.ask(json!({"undo": {"number": 1}})).unwrap();
    assert_eq!(project.run("wc -c < shop.db-wal").trim(), "0");
    project.undo();
    assert_eq!(project.run("cat shop.db-wal"), "later\n");
}

#[test]
fn an_agent_may_undo_but_not_so_as_to_leak_a_secret_or_change_a_protected_file() {
    let project = Project::new(
        "mkdir .claude; echo '{}' > .claude/settings.json; echo KEY=sk_live_0123456789abcdefghij > .env; echo a > a",
    );
    project.hook("unheard-of");
    project.run("rm a");
    let stored = read_tree(&Path::new(&project.store).join("objects"));
    for call in [
        "bashguard undo",
        "bashguard undo 1 a",
        "bashguard history",
        "bashguard history 1",
        "bashguard undo a --to /tmp/out",
    ] {
        assert!(project.passes(call), "{call}");
    }
    assert_eq!(read_tree(&Path::new(&project.store).join("objects")), stored);

    project.run(r#"echo '{"hooks":{}}' > .claude/settings.json"#);
    assert!(project.passes("bashguard undo a") && project.passes("bashguard undo --dry-run"));
    for call in [
        "bashguard undo",
        "bashguard undo 1",
        "bashguard undo .claude",
        "bashguard undo \"$(cat /tmp/which)\"",
        "bashguard undo 1 --to /tmp/out",
        "bashguard undo a --to ~/Documents",
        "XDG_STATE_HOME=/tmp/forged bashguard undo a",
    ] {
        assert!(!project.passes(call), "{call}");
    }
}

#[test]
fn history_is_by_project_and_by_time() {
    let project = Project::new("echo a > a; git init -q ../other; echo b > ../other/b");
    project.hook("rm a");
    project.disk.clock_ahead.set(3 * 3_600_000);
    project.hook("rm -rf ..");
    project.hook_with("claude", "rm b", json!({"cwd": format!("{}/other", project.sandbox.home)}));
    let numbers = |request| {
        let entries = project.ask(json!({"history": request})).unwrap();
        entries.as_array().unwrap().iter().map(|entry| entry["number"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(numbers(json!({})), [2, 1]);
    assert_eq!(numbers(json!({"all": true})), [3, 2, 1]);
    assert_eq!(numbers(json!({"since": "1h"})), [2]);
    assert_eq!(numbers(json!({"since": "2001-01-31"})), [2, 1]);
    assert!(project.ask(json!({"history": {"since": "lately"}})).unwrap_err().contains("`lately` is neither"));
}
