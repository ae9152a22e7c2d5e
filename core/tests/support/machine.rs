//! The sample machine of `tests/support/machine.json`, built with real git and then held in memory.
//!
//! HOME is `/home/dev`. The project `/home/dev/app` is on branch `feature`, with the remotes `origin` and `upstream`,
//! a second worktree at `../app-hotfix`, and a link `neighbour` to another repository, `../other`.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use bashguard_core::host::{Host, MemoryHost};
use serde::Deserialize;

use super::Sandbox;

pub const HOME: &str = "/home/dev";
pub const APP: &str = "/home/dev/app";

const SYSTEM_DIRECTORIES: &str =
    "/bin /boot /dev /etc /lib /opt /root /sbin /srv /tmp /usr/bin /usr/lib /var/log /var/tmp";

/// Names are relative to the home directory, where `setup` starts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    files: BTreeMap<String, String>,
    setup: Vec<String>,
    dirty: BTreeMap<String, String>,
}

static SAMPLE: LazyLock<Sample> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../tests/support/machine.json")).unwrap());

/// How a machine differs from the sample. `tests/cases/README.md` describes the keys.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(default, deny_unknown_fields)]
pub struct Variation {
    state: State,
    files: BTreeMap<String, File>,
    setup: String,
    policy: Option<String>,
    env: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    Clean,
    Dirty,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(deny_unknown_fields)]
struct File {
    state: GitState,
    text: String,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum GitState {
    Committed,
    Edited,
    Staged,
    Untracked,
    Ignored,
}

impl Variation {
    /// Each machine is built once, and lasts as long as the tests do.
    pub fn machine(&self) -> &'static MemoryHost {
        static BUILT: Mutex<BTreeMap<Variation, &MemoryHost>> = Mutex::new(BTreeMap::new());
        if let Some(machine) = BUILT.lock().unwrap().get(self) {
            return machine;
        }
        let machine = Box::leak(Box::new(self.build()));
        BUILT.lock().unwrap().entry(self.clone()).or_insert(machine)
    }

    fn build(&self) -> MemoryHost {
        let base = Self { state: self.state, ..Self::default() };
        let needs_git = !self.setup.is_empty() || self.files.values().any(|file| file.state != GitState::Untracked);
        if needs_git || *self == base {
            return self.with_settings(self.build_with_git());
        }
        let mut machine = base.machine().clone();
        for (name, file) in &self.files {
            machine = machine.with_file(&format!("{HOME}/{}", from_home(name)), file.text.as_str());
        }
        self.with_settings(machine)
    }

    fn with_settings(&self, mut machine: MemoryHost) -> MemoryHost {
        if let Some(policy) = &self.policy {
            machine = machine.with_file(&format!("{HOME}/.bashguard/policy.toml"), format!("version = 1\n{policy}"));
        }
        self.env.iter().fold(machine, |machine, (name, value)| machine.with_var(name, value))
    }

    fn build_with_git(&self) -> MemoryHost {
        let sandbox = Sandbox::create();
        for (name, text) in &SAMPLE.files {
            sandbox.write(name, text);
        }
        sandbox.run(&SAMPLE.setup.join("\n"));
        if !self.files.is_empty() {
            self.add_files(&sandbox);
        }
        if self.state == State::Dirty {
            for (name, text) in &SAMPLE.dirty {
                sandbox.write(name, text);
            }
        }
        sandbox.run(&format!("cd app\n{}", self.setup));
        let system = MemoryHost::default()
            .with_var("HOME", HOME)
            .with_var("PATH", "/usr/bin:/bin")
            .with_file("/etc/hosts", "127.0.0.1 localhost\n")
            .with_file("/etc/passwd", "dev:x:1000:1000::/home/dev:/bin/bash\n");
        sandbox.copy_into(SYSTEM_DIRECTORIES.split(' ').fold(system, MemoryHost::with_directory), HOME)
    }

    /// Commits what each file was, and then writes what it is.
    fn add_files(&self, sandbox: &Sandbox) {
        let mut script = String::from("cd app\n");
        for (name, file) in &self.files {
            match file.state {
                GitState::Committed => sandbox.write(&from_home(name), &file.text),
                GitState::Edited | GitState::Staged => sandbox.write(&from_home(name), "# before\n"),
                GitState::Ignored => script += &format!("echo '/{name}' >> .gitignore\n"),
                GitState::Untracked => {}
            }
        }
        sandbox.run(&format!("{script}git add -A\ngit diff --cached --quiet || git commit -q -m more"));
        for (name, file) in &self.files {
            sandbox.write(&from_home(name), &file.text);
            if file.state == GitState::Staged {
                sandbox.run(&format!("git -C app add '{name}'"));
            }
        }
    }
}

fn from_home(name: &str) -> String {
    name.strip_prefix("~/").map_or_else(|| format!("app/{name}"), String::from)
}

/// Everything is committed.
pub fn clean() -> &'static dyn Host {
    Variation::default().machine()
}

/// `src/main.py` has an uncommitted edit, and `notes.txt` is untracked.
pub fn dirty() -> &'static dyn Host {
    Variation { state: State::Dirty, ..Variation::default() }.machine()
}

/// The clean machine after a harmless script has really run in the project. More can be added with `with_file`.
pub fn after(script: &str) -> MemoryHost {
    Variation { setup: script.into(), ..Variation::default() }.build()
}
