//! Whatever a generated script does inside a generated tree, it is stopped, or `undo` brings back every unsaved byte.

use std::path::PathBuf;

use fastrand::Rng;
use serde_json::json;

use super::project::Project;

const DIRECTORIES: [&str; 5] = ["src", "src/deep", "notes", "data", "my docs"];
const NAMES: [&str; 4] = ["a.txt", "b.md", "c d.txt", "e"];
const SEEDS: u64 = 40;
const SCRIPTS_PER_TREE: usize = 6;

fn directory(random: &mut Rng) -> String {
    format!("'{}'", random.choice(DIRECTORIES).unwrap())
}

fn file(random: &mut Rng) -> String {
    let name = random.choice(NAMES).unwrap();
    if random.u8(..5) == 0 { format!("'{name}'") } else { format!("{}/'{name}'", directory(random)) }
}

/// Files that are committed, edited, staged, untracked and, under `data`, ignored. No two hold the same.
fn tree(random: &mut Rng, has_repository: bool) -> String {
    let mut lines = vec![format!("mkdir -p '{}'", DIRECTORIES.join("' '"))];
    for stage in ["committed", "staged", "unsaved"] {
        for number in 0..random.usize(2..9) {
            let (file, mode) = (file(random), random.choice(["644", "644", "600", "755"]).unwrap());
            lines.push(format!("echo {stage} {number} > {file}"));
            lines.extend((stage == "unsaved").then(|| format!("chmod {mode} {file}")));
        }
        lines.push(match stage {
            "committed" => "git add -A; git commit -q --allow-empty -m more".into(),
            "staged" => "git add -A".into(),
            _ => format!("ln -sf ../kept.txt {}/link", directory(random)),
        });
    }
    lines.extend((!has_repository).then(|| "rm -rf .git".into()));
    lines.join("\n")
}

fn step(random: &mut Rng) -> String {
    let (one, other, folder, second) = (file(random), file(random), directory(random), directory(random));
    match random.u8(..22) {
        0 => format!("rm -f {one} {other}"),
        1 => format!("rm -rf {folder}"),
        2 => format!("rm -f {folder}/*.txt"),
        3 => format!("mv {one} {other}"),
        4 => format!("mv {one} {folder}"),
        5 => format!("mv {folder} {second}"),
        6 => format!("mv {folder}/* {second}/"),
        7 => format!("cp {one} {other}"),
        8 => format!("cp -r {folder}/. {second}"),
        9 => format!("echo new > {one}"),
        10 => format!("sort {one} > {one}"),
        11 => format!("sed -i s/e/E/ {one}"),
        12 => format!("find {folder} -name '*.md' -delete"),
        13 => format!("find {folder} -type f -exec truncate -s 0 {{}} +"),
        14 => format!("for f in {folder}/*; do true > \"$f\"; done"),
        15 => format!("(cd {folder} && rm -f '{}')", random.choice(NAMES).unwrap()),
        16 => format!("ln -sf nowhere {one}"),
        17 => format!("echo new | tee {one} {other}"),
        18 => format!("find {folder} -type f -print0 | xargs -0 rm -f"),
        19 => format!("f={one}; mv \"$f\" spare; rm -f spare"),
        20 => format!("git checkout -q -- {one}"),
        _ => format!("git clean -qfd {folder}"),
    }
}

#[test]
fn what_passes_can_be_undone() {
    let (mut passed, mut rescued) = (0, 0);
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let has_repository = seed % 5 != 0;
        let project = Project::new(&tree(random, has_repository));
        project.run("cp -a . ../pristine");
        let listed = if has_repository {
            "git diff HEAD --name-only -z; git ls-files -oz"
        } else {
            "find . ! -type d -printf '%P\\0'"
        };
        let unsaved: Vec<PathBuf> = project.run(listed).split_terminator('\0').map(PathBuf::from).collect();
        for _ in 0..SCRIPTS_PER_TREE {
            project.sandbox.run("rm -rf app .local; cp -a pristine app");
            let before = project.tree();
            let separator = random.choice(["; ", " && ", "\n"]).unwrap();
            let script = (0..random.usize(1..4)).map(|_| step(random)).collect::<Vec<_>>().join(separator);
            // Half of the stops get a person's yes, after which the copy must be as good.
            let is_allowed = || random.bool() && project.ask(json!({"allow": {}})).is_ok() && project.passes(&script);
            if !project.passes(&script) && !{ is_allowed }() {
                continue;
            }
            project.run(&format!("set +e; exec 2> /dev/null\n{script}\ntrue"));
            let damaged = project.tree();
            project.ask(json!({"undo": {"to": "../out"}})).unwrap();
            let report = project.undo();
            let after = project.tree();
            // Where a folder has taken a file's place, or the reverse, `--to` is the way back.
            let elsewhere = super::project::read_tree(&PathBuf::from(&project.sandbox.home).join("out"));
            project.sandbox.run("rm -rf out");
            for path in &unsaved {
                let was = &before[path];
                let was_only_moved = damaged.values().any(|file| file == was) && after.values().any(|file| file == was);
                let is_blocked =
                    report["failures"].to_string().contains("is now a") && elsewhere.get(path) == Some(was);
                let is_back = after.get(path) == Some(was);
                // A file that was moved, and that `undo` then replaced there, is in the copy that `undo` kept.
                let is_kept = || damaged.values().any(|file| file == was) && report["replaced"].is_u64();
                assert!(
                    is_back || was_only_moved || is_blocked || is_kept(),
                    "seed {seed}, {}:\n{script}\n{report}",
                    path.display()
                );
                rescued += usize::from(is_back && damaged.get(path) != Some(was));
            }
            passed += 1;
        }
    }
    assert!(passed > 150 && rescued > 100, "{passed} scripts passed, and {rescued} files were rescued");
}
