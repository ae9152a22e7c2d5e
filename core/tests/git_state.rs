//! What is read of a repository, against what real git says.

use std::collections::BTreeSet;

use bashguard_core::host::{Host, MemoryHost};
use bashguard_core::internals::git::{Pathspec, Repositories, Site, Unreadable};

use crate::support::{self, APP, Sandbox};

const START: &str = r"
    mkdir -p app/src/deep app/docs; cd app; git init -b main $FORMAT
    for file in top src/a src/a.b src/deep/b docs/c docs/é; do seq 40 > $file; done
    printf '*.log\n/out/\n' > .gitignore; ln -s top link
    git add -A; git commit -m start";

/// One of each: an edit of the same size, a staged edit, both, a new file, a deletion, untracked and ignored files.
const WORK: &str = "
    seq 40 | tr 1 7 > src/a; echo 1 >> docs/c; echo 2 >> src/deep/b; echo 3 > src/new; git add docs src/deep src/new
    echo 4 >> src/deep/b; rm src/a.b; mkdir -p out fresh/in; touch out/o fresh/in/f src/x.log src/stray";

/// Stores a file as Git LFS does, by a pointer that holds its hash.
const LFS: &str = r#"
    echo '*.bin filter=lfs' > .gitattributes
    echo 'echo version https://git-lfs.github.com/spec/v1; echo oid sha256:$(openssl dgst -sha256 -r | cut -c-64)' > ~/clean
    git config filter.lfs.clean "sh $HOME/clean""#;

/// What we read, in the notation of `git status`: `M` staged, `E` edited, `U` conflicted, `?` untracked, `!` ignored.
fn read(host: &dyn Host, work_tree: &str, paths: &Pathspec) -> Result<BTreeSet<String>, Unreadable> {
    let repository = Repositories::default().of(host, &Site::at(work_tree)).unwrap();
    let mut lines = BTreeSet::new();
    for (path, change) in repository.changes(host, paths)? {
        let marks = [('M', change.staged), ('E', change.edited && !change.skipped), ('U', change.conflicted)];
        lines.extend(marks.iter().filter(|(_, holds)| *holds).map(|(mark, _)| format!("{mark} {path}")));
    }
    let untracked = repository.untracked(host, paths)?.into_iter();
    lines.extend(untracked.map(|file| format!("{} {}", if file.ignored { '!' } else { '?' }, file.path)));
    Ok(lines)
}

fn ask_git(sandbox: &Sandbox, work_tree: &str, paths: &str) -> BTreeSet<String> {
    let flags = "-z -uall --ignored=matching --no-renames --ignore-submodules";
    let status = sandbox.run(&format!("git -C {work_tree} --no-optional-locks status {flags} -- {paths}"));
    let mut lines = BTreeSet::new();
    for (code, path) in status.split_terminator('\0').map(|line| (line.as_bytes(), &line[3..])) {
        let marks = match code {
            [b'U', b'U', ..] => [Some('U'), None],
            [mark @ (b'?' | b'!'), ..] => [Some(char::from(*mark)), None],
            _ => [b"MAT".contains(&code[0]).then_some('M'), b"MAT".contains(&code[1]).then_some('E')],
        };
        lines.extend(marks.iter().flatten().map(|mark| format!("{mark} {path}")));
    }
    lines
}

#[track_caller]
fn agrees_with_git(script: &str) {
    let sandbox = Sandbox::create();
    sandbox.run(&format!("{script}\nln -s \"$PWD\" ~/here"));
    let work_tree = sandbox.host().read_link(&format!("{}/here", sandbox.home)).unwrap();
    for (words, paths) in [(".", Pathspec::everything()), ("src", Pathspec::under("src"))] {
        assert_eq!(read(&sandbox.host(), &work_tree, &paths), Ok(ask_git(&sandbox, &work_tree, words)), "{script}");
    }
}

#[test]
fn every_layout_of_a_repository_reads_as_git_reads_it() {
    let history = "for n in $(seq 12); do seq 60 | (cd src; xargs touch); echo $n >> top; seq $n > src/n; git add -A; \
                   git commit -m $n; done; git reset --hard HEAD~9";
    for (before, after) in [
        ("", ""),
        ("", "git update-index --index-version 4"),
        ("git update-index --split-index; git config splitIndex.maxPercentChange 100", "git rm --cached top"),
        (history, "git gc --aggressive"),
        (history, "git -c repack.useDeltaBaseOffset=false repack -adf"),
        ("git worktree add ../linked; cd ../linked", "git pack-refs --all"),
        ("git gc; git clone --shared . ../borrower; cd ../borrower", ""),
        ("git checkout --detach", ""),
        ("git checkout --orphan unborn", ""),
    ] {
        agrees_with_git(&format!("{START}\n{before}"));
        agrees_with_git(&format!("{START}\n{before}\n{WORK}\n{after}"));
    }
    agrees_with_git(&format!("FORMAT=--object-format=sha256\n{START}\n{WORK}\ngit gc; touch top"));
    agrees_with_git("git init app; cd app; touch a");
    agrees_with_git(&format!(
        "{START}\n{WORK}\nmkdir ../files; mv * .gitignore ../files; git config core.worktree ../../files"
    ));
    for format in ["--ref-format=reftable", "'--ref-format=reftable --object-format=sha256'"] {
        for before in ["", "git worktree add ../linked; cd ../linked", "git checkout --detach; git pack-refs"] {
            agrees_with_git(&format!("FORMAT={format}\n{START}\n{before}\n{WORK}"));
        }
    }
}

#[test]
fn every_state_of_a_file_reads_as_git_reads_it() {
    for script in [
        "touch top src/a",
        "touch -d 2001-01-01 top; git add top; seq 40 | tr 1 7 > top; touch -d 2001-01-01 top .git/index",
        "ln -sf src/a link; rm top; ln -s link top",
        "git config core.autocrlf true; rm top src/a; git checkout .; touch top; echo more >> src/a",
        "echo new > src/new; git add -N src/new",
        "git update-index --skip-worktree top; echo more >> top",
        "git sparse-checkout set --sparse-index src; echo more >> src/a; git add src",
        "git switch -c b; echo 1 > top; git commit -am b; git switch main; echo 2 > top; git commit -am m; ! git merge b",
        "git clone . ../lib; git -c protocol.file.allow=always submodule add ../lib src/lib; touch src/lib/x",
        "git init src/nested; touch src/nested/x",
        "git mv src/a src/moved; rm top; mkdir top; touch src/top",
        "rm top; mkdir top; touch top/new; rm -r src/deep; touch src/deep",
        "git sparse-checkout set src; mkdir docs; echo edited > docs/c",
        "git sparse-checkout set --sparse-index src; mkdir docs; echo edited > docs/c; touch docs/new",
        "echo '*.tmp' > ../patterns; ln -s ../../patterns src/.gitignore; touch src/a.tmp",
        r"echo 1 > $(printf 'src/\377'); echo 2 > src/𝄞; git add .; git commit -m a; touch src/*; echo 3 >> src/𝄞",
        "echo 'top ident' > .gitattributes; echo '$Id$' > top; git add .; git commit -m a; rm top; git checkout top; touch top",
        r"echo 'top working-tree-encoding=UTF-16' > .gitattributes; printf '\377\376a\000\r\000\n\000' > top
          git add .; git commit -m a; touch top",
        r"echo 'top working-tree-encoding=CP1252' > .gitattributes; printf '\200\351' > top; git add .; git commit -m a; touch top",
        "truncate -s 3M top src/a; git commit -am a; touch top; echo x | dd of=src/a bs=1 seek=2500000 conv=notrunc",
        &format!(
            "{LFS}; echo 1 > src/small.bin; truncate -s 2M src/long.bin; git add .; git commit -m a; touch src/*.bin"
        ),
        &format!("{LFS}; echo 1 > src/small.bin; git add .; git commit -m a; echo 2 > src/small.bin"),
        "mkdir out; touch out/kept out/o; git add -f out/kept",
        r"printf '!keep.log\r\ndeep/*.o\n\\#x \n' > src/.gitignore; cd src; touch keep.log a.log a.o deep/a.o '#x'; cd ..",
        "mkdir -p ~/.config/git; echo '*.swp' > ~/.config/git/ignore; echo 'src/**/t?' > .git/info/exclude; touch a.swp src/t1 t2",
    ] {
        agrees_with_git(&format!("{START}\n{script}"));
    }
}

#[test]
fn random_work_reads_as_git_reads_it() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..12 {
        let steps = (0..25).map(|step| {
            let directory = random.choice([".", "src", "src/deep", "src-x", "src/a-", "docs/new"]).unwrap();
            let file = format!("{directory}/{}", random.choice(["f", "g.log", "c", "b"]).unwrap());
            match random.u8(..9) {
                0..4 => format!("mkdir -p {directory}; echo {step} >> {file}"),
                4 => format!("rm -f {file}"),
                5 | 6 => format!("git add {directory} || true"),
                7 => "git commit --allow-empty -m step".into(),
                _ => format!("git update-index --index-version {}; git repack -d", random.u8(2..5)),
            }
        });
        agrees_with_git(&format!("{START}\n{}", steps.collect::<Vec<_>>().join("\n")));
    }
}

#[test]
fn refs_and_stashes_read_as_git_reads_them() {
    for format in ["files", "reftable"] {
        let sandbox = Sandbox::create();
        sandbox.run(&format!(
            "FORMAT=--ref-format={format}\n{START}
             for n in $(seq 400); do echo create refs/heads/topic/$n-$((n * 7919)) HEAD; done | git update-ref --stdin
             git tag -a v1 -m a; git pack-refs --all; git branch -D topic/1-7919; git switch -c last
             for n in 1 2 3; do echo $n > top; git stash push -m n$n; done; git stash drop stash@{{1}}"
        ));
        let host = sandbox.host();
        let repository = Repositories::default().at(&host, &format!("{}/app", sandbox.home)).unwrap();
        let refs: String =
            repository.refs.under(&host, "refs/").iter().map(|(name, id)| format!("{id} refs/{name}\n")).collect();
        assert_eq!(refs, sandbox.run("git -C app show-ref"), "{format}");
        let stashes: String =
            repository.stashes(&host).iter().map(|it| format!("{} {}\n", it.id, it.message)).collect();
        assert_eq!(stashes, sandbox.run("git -C app stash list --format='%H %gs'"), "{format}");
        assert_eq!(repository.branch(&host).as_deref(), Some("last"), "{format}");
        assert_eq!(repository.previous_branch(&host).as_deref(), Some("main"), "{format}");
    }
}

#[test]
fn a_touched_file_of_any_size_is_compared() {
    agrees_with_git(&format!("{START}\ntruncate -s 65M top; git commit -am a; touch top"));
}

#[test]
fn the_system_config_is_the_one_beside_the_git_that_runs() {
    for (search, program, file) in [
        ("/bin:/usr/bin", "/usr/bin/git", "/etc/gitconfig"),
        ("/opt/homebrew/bin:/usr/bin", "/opt/homebrew/bin/git", "/opt/homebrew/etc/gitconfig"),
        (
            r"C:\Windows;C:\Program Files\Git\cmd",
            "C:/Program Files/Git/cmd/git.exe",
            "C:/Program Files/Git/etc/gitconfig",
        ),
        (r"D:\Git\mingw64\bin", "D:/Git/mingw64/bin/git.exe", "D:/Git/etc/gitconfig"),
    ] {
        let host =
            MemoryHost::default().with_var("PATH", search).with_file(program, "").with_file(file, "[alias]\nx = y");
        let host = host.with_directory("/app/.git");
        assert_eq!(Repositories::default().at(&host, "/app").unwrap().config(&host).alias("x"), Some("y"), "{search}");
    }
}

#[test]
fn damaged_state_is_never_taken_for_clean() {
    for damage in
        ["echo junk > .git/index", "truncate -s 200 .git/index", "rm -rf .git/objects/??", "echo x > .git/HEAD"]
    {
        assert!(read(&support::after(damage), APP, &Pathspec::everything()).is_err(), "{damage}");
    }
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let machine = support::after("git update-index --index-version 4; echo 1 >> src/main.py; git add -u; git gc");
    let packs = machine.list("/home/dev/app/.git/objects/pack").unwrap();
    let mut random = fastrand::Rng::with_seed(8);
    for file in packs.iter().map(|pack| format!("objects/pack/{}", pack.name)).chain(["index".into()]) {
        let file = format!("{APP}/.git/{file}");
        for _ in 0..100 {
            let mut bytes = machine.read(&file, 0, usize::MAX).unwrap();
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            _ = read(&machine.clone().with_file(&file, bytes), APP, &Pathspec::everything());
        }
    }
}

#[test]
fn no_damaged_reftable_causes_a_panic() {
    let machine =
        support::after("rm -rf .git; git init --ref-format=reftable; git add .; git commit -m a; git pack-refs");
    let mut random = fastrand::Rng::with_seed(9);
    for table in machine.list(&format!("{APP}/.git/reftable")).unwrap() {
        let file = format!("{APP}/.git/reftable/{}", table.name);
        for _ in 0..300 {
            let mut bytes = machine.read(&file, 0, usize::MAX).unwrap();
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            let host = machine.clone().with_file(&file, bytes);
            let repository = Repositories::default().at(&host, APP).unwrap();
            _ = (repository.branches(&host), repository.previous_branch(&host));
        }
    }
}

#[test]
fn a_repository_is_found_from_any_of_its_worktrees() {
    let host = support::clean();
    for (directory, branch) in [("/home/dev/app/src", "feature"), ("/home/dev/app-hotfix/docs", "hotfix")] {
        let repository = Repositories::default().around(host, directory).unwrap();
        assert_eq!(repository.common_dir(), "/home/dev/app/.git");
        assert_eq!(repository.branch(host).as_deref(), Some(branch));
        assert_eq!(repository.worktrees(host), [APP, "/home/dev/app-hotfix"]);
        assert_eq!(repository.remote_url(host, "origin").as_deref(), Some("https://git.example.com/dev/app.git"));
    }
    assert!(Repositories::default().around(host, support::HOME).is_none());
}
