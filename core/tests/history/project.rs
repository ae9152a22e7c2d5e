//! A real project in a throwaway home, and the requests that an agent and a person make there.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use bashguard_core::api::{self, SystemDisk};
use bashguard_core::guard::Guard;
use bashguard_core::host::Host;
use bashguard_core::internals::host::{Disk, DiskError};
use bashguard_core::machine::DefaultWorkspace;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// Each path's mode, and its bytes or the target of its link.
pub type Tree = BTreeMap<PathBuf, (u32, Vec<u8>)>;

pub struct Project {
    pub sandbox: Sandbox,
    pub app: String,
    pub store: String,
    pub disk: TestDisk,
}

impl Project {
    /// A repository with one committed file, `kept.txt`, that ignores `data`. Then `setup` runs in it.
    pub fn new(setup: &str) -> Self {
        let sandbox = Sandbox::create();
        let start =
            "echo committed > kept.txt; printf 'data\\n*.db*\\n.env\\n' > .gitignore; git add -A; git commit -qm start";
        sandbox.run(&format!("git init -qb main app; cd app; {start}\n{setup}"));
        let (app, store) = (format!("{}/app", sandbox.home), format!("{}/.local/state/bashguard", sandbox.home));
        Self { sandbox, app, store, disk: TestDisk::default() }
    }

    pub fn run(&self, script: &str) -> String {
        self.sandbox.run(&format!("cd app\n{script}"))
    }

    pub fn ask_on(&self, host: &dyn Host, request: Value, body: &Value) -> Result<Value, String> {
        let envelope = json!({"scope": {"cwd": self.app, "save": true}, "request": request}).to_string();
        let response = api::respond(
            &mut Guard::new(),
            host,
            &self.disk,
            &DefaultWorkspace,
            &envelope,
            body.to_string().as_bytes(),
        );
        serde_json::from_value(serde_json::from_str::<Value>(&response).unwrap()["result"].take()).unwrap()
    }

    pub fn ask(&self, request: Value) -> Result<Value, String> {
        self.ask_on(&self.sandbox.host(), request, &Value::Null)
    }

    /// What an agent's hook prints for a payload, which is laid over that of a shell call in Claude Code.
    pub fn hook_with(&self, agent: &str, command: &str, more: Value) -> Value {
        let mut payload = json!({"session_id": "one", "prompt_id": "first", "tool_use_id": "1", "cwd": self.app,
            "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}});
        payload.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        let reply = self.ask_on(&self.sandbox.host(), json!({"hook": {"agent": agent}}), &payload).unwrap();
        serde_json::from_str(reply["stdout"].as_str().unwrap()).unwrap_or_default()
    }

    pub fn hook(&self, command: &str) -> Value {
        self.hook_with("claude", command, Value::Null)
    }

    pub fn passes(&self, command: &str) -> bool {
        decision(&self.hook(command)) == "pass"
    }

    /// Asks the hook, which must have no objection, and then really runs the script.
    pub fn act(&self, script: &str) {
        let reply = self.hook(script);
        assert_eq!(decision(&reply), "pass", "{script}: {reply}");
        self.run(script);
    }

    pub fn undo(&self) -> Value {
        self.ask(json!({"undo": {}})).unwrap()
    }

    pub fn history(&self) -> Vec<Value> {
        serde_json::from_value(self.ask(json!({"history": {}})).unwrap()).unwrap()
    }

    /// The files of the latest entry, from the project's root.
    pub fn latest_files(&self) -> Vec<String> {
        let Some(latest) = self.history().into_iter().next() else { return Vec::new() };
        let entry = self.ask(json!({"history": {"number": latest["number"]}})).unwrap();
        let files = entry[0]["copy"]["files"].as_array().unwrap().iter();
        files.map(|file| file["path"].as_str().unwrap().replace(&format!("{}/", self.app), "")).collect()
    }

    pub fn configure(&self, copies: &str) {
        self.sandbox.write(".bashguard/config.toml", &format!("[copies]\n{copies}\n"));
    }

    /// All of the project but `.git`.
    pub fn tree(&self) -> Tree {
        let mut tree = read_tree(Path::new(&self.app));
        tree.retain(|path, _| !path.starts_with(".git"));
        tree
    }
}

pub fn decision(reply: &Value) -> &str {
    reply["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("pass")
}

pub fn reason(reply: &Value) -> &str {
    reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap_or_default()
}

pub fn read_tree(top: &Path) -> Tree {
    let (mut tree, mut directories) = (Tree::new(), vec![top.to_owned()]);
    while let Some(directory) = directories.pop() {
        for entry in fs::read_dir(directory).into_iter().flatten() {
            let path = entry.unwrap().path();
            let found = fs::symlink_metadata(&path).unwrap();
            let content = match found.file_type() {
                kind if kind.is_symlink() => fs::read_link(&path).unwrap().as_os_str().as_bytes().to_vec(),
                kind if kind.is_file() => fs::read(&path).unwrap(),
                _ => Vec::new(),
            };
            tree.insert(path.strip_prefix(top).unwrap().into(), (found.mode(), content));
            directories.extend(found.is_dir().then_some(path));
        }
    }
    tree
}

/// The real disk, with a clock that can be moved and a fault that can be set for any step.
#[derive(Default)]
pub struct TestDisk {
    pub clock_ahead: Cell<u64>,
    pub fault: Cell<Option<Fault>>,
    /// How many changes succeed before the fault.
    pub steps_left: Cell<usize>,
    pub has_failed: Cell<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Half of that write lands, and nothing happens afterwards.
    Killed,
    /// Half of that write lands, and nothing that needs room succeeds afterwards.
    Full,
}

impl TestDisk {
    pub fn fail_after(&self, steps: usize, fault: Fault) {
        self.fault.set(Some(fault));
        self.steps_left.set(steps);
        self.has_failed.set(false);
    }

    /// Whether the fault struck.
    pub fn mend(&self) -> bool {
        self.fault.set(None);
        self.has_failed.take()
    }

    /// A step that takes room. `half` is what it leaves when it is cut short.
    fn grow(&self, half: impl FnOnce(), whole: impl FnOnce() -> Result<(), DiskError>) -> Result<(), DiskError> {
        match (self.fault.get(), self.steps_left.get()) {
            (None, _) => whole(),
            (Some(_), 0) => {
                if !self.has_failed.replace(true) {
                    half();
                }
                Err(DiskError::Full)
            }
            (Some(_), left) => {
                self.steps_left.set(left - 1);
                whole()
            }
        }
    }

    fn change(&self, whole: impl FnOnce() -> Result<(), DiskError>) -> Result<(), DiskError> {
        if self.fault.get() == Some(Fault::Full) { whole() } else { self.grow(|| {}, whole) }
    }
}

const REAL: SystemDisk = SystemDisk { on_progress: None };

impl Disk for TestDisk {
    fn now(&self) -> u64 {
        REAL.now() + self.clock_ahead.get()
    }

    fn random(&self) -> u64 {
        REAL.random()
    }

    fn make_directory(&self, path: &str, mode: u32) -> Result<(), DiskError> {
        self.grow(|| {}, || REAL.make_directory(path, mode))
    }

    fn create(&self, path: &str, content: &[u8]) -> Result<(), DiskError> {
        self.grow(|| _ = REAL.create(path, &content[..content.len() / 2]), || REAL.create(path, content))
    }

    fn append(&self, path: &str, content: &[u8]) -> Result<(), DiskError> {
        self.grow(|| _ = REAL.append(path, &content[..content.len() / 2]), || REAL.append(path, content))
    }

    fn copy(&self, from: &str, to: &str) -> Result<(), DiskError> {
        self.grow(|| _ = REAL.create(to, b"half"), || REAL.copy(from, to))
    }

    fn symlink(&self, path: &str, target: &str) -> Result<(), DiskError> {
        self.grow(|| {}, || REAL.symlink(path, target))
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), DiskError> {
        self.change(|| REAL.rename(from, to))
    }

    fn remove(&self, path: &str) -> Result<(), DiskError> {
        self.change(|| REAL.remove(path))
    }

    fn set_mode(&self, path: &str, mode: u32) -> Result<(), DiskError> {
        self.change(|| REAL.set_mode(path, mode))
    }
}
