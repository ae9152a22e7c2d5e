//! The sample machine that verdict tests run on, and real git to build repositories with.
//!
//! HOME is `/home/dev`. The project `/home/dev/app` is on branch `feature`, with the remotes `origin` and `upstream`,
//! a second worktree at `../app-hotfix`, and a link `neighbour` to another repository, `../other`.

mod sandbox;

use std::sync::LazyLock;

use bashguard_core::host::{Host, MemoryHost};
pub use sandbox::Sandbox;

pub const HOME: &str = "/home/dev";
pub const APP: &str = "/home/dev/app";

const PACKAGE: &str = r#"{"name": "app", "scripts":
    {"test": "node --test", "lint": "eslint .", "clean": "rm -rf dist", "fresh": "rm -rf ../other"}}"#;

const FILES: &[(&str, &str)] = &[
    (".aws/credentials", "placeholder\n"),
    (".bashrc", "\n"),
    (".ssh/id_ed25519", "placeholder\n"),
    (".ssh/id_ed25519.pub", "placeholder\n"),
    (".zshrc", "\n"),
    ("app/.env", "API_KEY=placeholder\n"),
    ("app/.env.example", "API_KEY=\n"),
    ("app/.gitignore", ".env\nnode_modules/\nbuild/\ndist/\ntarget/\n"),
    ("app/README.md", "# app\n"),
    ("app/build/out.o", "\n"),
    ("app/dist/app.js", "\n"),
    ("app/docs/guide.md", "# guide\n"),
    ("app/node_modules/left/index.js", "\n"),
    ("app/package.json", PACKAGE),
    ("app/scripts/check.sh", "#!/bin/bash\nset -e\ncd \"$(dirname \"$0\")/..\"\nrm -rf build\npytest\n"),
    ("app/scripts/reset.sh", "#!/bin/bash\ncd \"$(dirname \"$0\")/../..\"\nrm -rf other\n"),
    ("app/src/main.py", "print('main')\n"),
    ("app/src/util.py", "import os\n"),
    ("app/target/debug/app", "\n"),
    ("other/package.json", "{}\n"),
    ("other/report.pdf", "\n"),
];

const SETUP: &str = "
    ln -s ../other app/neighbour
    for project in other app; do
        git -C $project init -b main && git -C $project add -A && git -C $project commit -m start
    done
    cd app
    git remote add origin https://git.example.com/dev/app.git
    git remote add upstream https://git.example.com/team/app.git
    git update-ref refs/remotes/origin/main HEAD
    git switch -c feature
    git worktree add -b hotfix ../app-hotfix";

const SYSTEM_DIRECTORIES: &str =
    "/bin /boot /dev /etc /lib /opt /root /sbin /srv /tmp /usr/bin /usr/lib /var/log /var/tmp";

/// Everything is committed.
pub fn clean() -> &'static dyn Host {
    static CLEAN: LazyLock<MemoryHost> = LazyLock::new(|| after(""));
    &*CLEAN
}

/// `src/main.py` has an uncommitted edit, and `notes.txt` is untracked.
pub fn dirty() -> &'static dyn Host {
    static DIRTY: LazyLock<MemoryHost> =
        LazyLock::new(|| after("echo 'print(2)' > src/main.py; echo idea > notes.txt"));
    &*DIRTY
}

/// The clean machine after a harmless script has really run in the project. More can be added with `with_file`.
pub fn after(script: &str) -> MemoryHost {
    let sandbox = Sandbox::create();
    FILES.iter().for_each(|(name, content)| sandbox.write(name, content));
    sandbox.run(&format!("{SETUP}\n{script}"));
    let machine = MemoryHost::default()
        .with_var("HOME", HOME)
        .with_var("PATH", "/usr/bin:/bin")
        .with_file("/etc/hosts", "127.0.0.1 localhost\n")
        .with_file("/etc/passwd", "dev:x:1000:1000::/home/dev:/bin/bash\n");
    sandbox.copy_into(SYSTEM_DIRECTORIES.split(' ').fold(machine, MemoryHost::with_directory), HOME)
}

/// Checks a generated file of the repository, or with `BASHGUARD_BLESS=1` rewrites it.
pub fn assert_generated(file: &str, content: &str) {
    let at = format!("{}/../{file}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BASHGUARD_BLESS").is_some_and(|bless| bless == "1") {
        std::fs::write(&at, content).unwrap();
    }
    assert!(std::fs::read_to_string(at).unwrap_or_default() == content, "{file} is stale: run scripts/generate");
}
