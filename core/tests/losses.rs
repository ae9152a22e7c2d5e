//! What a loss lists, on machines that real git has set up.

use bashguard_core::host::Host;
use bashguard_core::internals::effects::Action;
use bashguard_core::internals::loss::{Extent, Gap, Loss, Losses, RefName, Scan};
use bashguard_core::internals::machine::{Additions, Location, Machine};
use bashguard_core::internals::text::pattern;
use bashguard_core::internals::{eval, path};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell;

use crate::support::{self, APP, Sandbox};

const WORK: &str = "
    echo 1 >> src/main.py; echo 2 > src/new.py; git add src/new.py
    mkdir -p drafts/deep drafts/empty uploads/node_modules; touch drafts/a.md drafts/deep/b.txt uploads/c.md uploads/node_modules/d
    echo uploads >> .git/info/exclude
    git init drafts/lib; cd drafts/lib; touch kept.md stray.md; git add kept.md; git commit -m a";

fn on_machine<T>(host: &dyn Host, root: &str, inside: impl FnOnce(&Machine<'_>) -> T) -> T {
    let (location, additions) = (Location::find(host, &DefaultWorkspace, root, None, None), Additions::default());
    inside(&Machine::new(host, &DefaultWorkspace, &location, &additions))
}

fn scan(extent: Extent) -> Scan<'static> {
    Scan { extent, prune: &|directory| path::name(directory) == "node_modules", cap: 1000, ignored_cap: usize::MAX }
}

/// `Edited src/main.py, Untracked drafts/empty/`.
fn listed(loss: &Loss) -> String {
    let mut files = loss.files.clone();
    files.sort_by(|one, other| one.path.cmp(&other.path));
    let lines = files.iter().map(|file| {
        let slash = if file.is_directory { "/" } else { "" };
        format!("{:?} {}{slash}", file.state, path::relative_to(&file.path, APP).unwrap_or(&file.path))
    });
    lines.collect::<Vec<_>>().join(", ")
}

/// What the last git operation of a command takes.
fn taken(machine: &Machine<'_>, command: &str) -> (Loss, Loss) {
    let facts = eval::evaluate(machine, command, Shell::Bash);
    let (losses, last) = (Losses::new(machine, &facts), facts.commands.len() - 1);
    let operation =
        facts.commands[last].actions().filter_map(|it| if let Action::Git(it) = it { Some(it) } else { None });
    let operation = operation.max_by_key(|it| it.is_destructive()).unwrap();
    (losses.by_operation(last, operation), losses.refs_dropped_by(last, operation))
}

#[test]
fn a_scan_lists_each_unsaved_file_at_a_path_or_pattern() {
    let drafts =
        "Untracked drafts/a.md, Untracked drafts/deep/b.txt, Untracked drafts/empty/, Untracked drafts/lib/stray.md";
    on_machine(&support::after(WORK), APP, |machine| {
        for (extent, at, expected) in [
            (Extent::Work, "src", "Edited src/main.py, Staged src/new.py"),
            (Extent::Work, "src/main.py", "Edited src/main.py"),
            (Extent::Ignored, "src/util.py", ""),
            (Extent::Ignored, "missing", ""),
            (Extent::Ignored, "drafts", drafts),
            (Extent::Ignored, "drafts/lib/kept.md", ""),
            (Extent::Work, "uploads", ""),
            (Extent::Ignored, "uploads", "Ignored uploads/c.md"),
            (Extent::Ignored, "uploads/c.md", "Ignored uploads/c.md"),
            (Extent::Ignored, "uploads/node_modules/d", ""),
            (Extent::Ignored, ".env", "Ignored .env"),
            (Extent::Ignored, "*/*.md", "Untracked drafts/a.md, Ignored uploads/c.md"),
            (Extent::Ignored, "drafts/*/*.md", "Untracked drafts/lib/stray.md"),
            (Extent::Work, "~/.bashrc", "Unversioned /home/dev/.bashrc"),
        ] {
            let loss = scan(extent).at(machine, &path::join(APP, &pattern::from_glob(&at.replace('~', support::HOME))));
            assert_eq!((listed(&loss).as_str(), loss.gap), (expected, None), "{at}");
        }
        let whole = listed(&scan(Extent::History).at(machine, &path::join(APP, "drafts")));
        assert!(whole.contains("History drafts/lib/.git/HEAD"), "{whole}");
    });
}

#[test]
fn a_scan_past_its_cap_keeps_the_work_and_says_that_there_is_more() {
    on_machine(&support::after(WORK), APP, |machine| {
        let loss = Scan { cap: 2, ..scan(Extent::Ignored) }.at(machine, APP);
        assert_eq!((listed(&loss).as_str(), loss.gap), ("Edited src/main.py, Staged src/new.py", Some(Gap::Cap)));
    });
}

#[test]
fn every_file_is_unsaved_where_git_cannot_vouch_for_it() {
    for damage in ["rm -rf .git", "echo junk > .git/index"] {
        on_machine(&support::after(damage), APP, |machine| {
            let loss = scan(Extent::Work).at(machine, &path::join(APP, "src"));
            assert_eq!(listed(&loss), "Unversioned src/main.py, Unversioned src/util.py", "{damage}");
        });
    }
}

#[test]
fn an_operation_lists_the_files_that_it_destroys() {
    on_machine(&support::after(WORK), APP, |machine| {
        for (command, expected) in [
            ("git restore src", "Edited src/main.py"),
            ("git reset --hard", "Edited src/main.py, Staged src/new.py"),
            ("git stash && git reset --hard", ""),
            ("git clean -fdX uploads", "Ignored uploads/c.md"),
        ] {
            let loss = scan(Extent::Ignored).spell_out(machine, taken(machine, command).0);
            assert_eq!(listed(&loss), expected, "{command}");
        }
    });
}

#[test]
fn a_step_that_passes_still_lists_what_was_done_by_hand() {
    let script = "echo 1 | tee README.md > src/util.py; git commit -am a; git switch main
                  echo 2 | tee README.md src/util.py > docs/guide.md; git commit -am b; git switch feature; ! git merge main
                  echo 3 >> README.md; echo 4 > src/util.py; git add src; touch ../app-hotfix/.env";
    on_machine(&support::after(script), APP, |machine| {
        for (command, expected) in [
            ("git reset --merge", "Resolved README.md, Resolved src/util.py"),
            ("git merge --abort", "Resolved README.md, Resolved src/util.py"),
            ("git checkout --theirs .", "Resolved README.md"),
            ("git worktree remove ../app-hotfix", "Ignored /home/dev/app-hotfix/.env"),
        ] {
            assert_eq!(listed(&taken(machine, command).0), expected, "{command}");
        }
    });
}

#[test]
fn a_dropped_ref_keeps_alive_what_git_says_that_it_does() {
    let sandbox = Sandbox::create();
    sandbox.run(
        "git init -b main app; cd app; mkdir src; echo 1 > src/a; echo 2 > b; git add .; git commit -m a; git branch merged
         echo 3 > b; git commit -am b; git switch -c spike merged; echo 4 > src/a; git commit -am c; git merge -m d main
         git branch twin; git switch -c lone; echo 5 > src/c; git add .; git commit -m e; git switch main; git gc
         echo 6 > b; git stash push -m older; echo 7 > src/d; git stash push -u -m newer",
    );
    let host = sandbox.host();
    on_machine(&host, &path::join(&sandbox.home, "app"), |machine| {
        for (command, names, revisions) in [
            ("git branch -D merged", "", ""),
            ("git branch -D spike", "", ""),
            ("git branch -D lone", "lone", "lone --not twin"),
            ("git branch -D spike twin lone", "lone spike twin", "lone --not main"),
            ("git stash drop", "0", "stash --not main"),
            ("git stash drop stash@{1}", "1", "stash@{1} --not main"),
            ("git stash drop; git stash drop", "0 1", "stash --not main"),
            ("git stash pop", "", ""),
        ] {
            let refs = taken(machine, command).1.refs;
            let found = refs.iter().map(|lost| match &lost.name {
                RefName::Branch(name) => name.clone(),
                RefName::Stash { entry, .. } => entry.to_string(),
            });
            assert_eq!(found.collect::<Vec<_>>().join(" "), names, "{command}");
            let Some(first) = refs.first() else { continue };
            let objects: String = first.objects(&host).unwrap().iter().map(|id| format!("{id}\n")).collect();
            let expected = sandbox.run(&format!("git -C app rev-list --objects --no-object-names {revisions} | sort"));
            assert_eq!(objects, expected, "{command}");
        }
    });
}
