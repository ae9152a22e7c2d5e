//! A throwaway home directory in which real git runs.

use std::fs;
use std::process::Command;

use bashguard_core::host::{FileKind, Host, MemoryHost, SystemHost};
use bashguard_core::internals::path;

pub struct Sandbox {
    pub home: String,
    _directory: tempfile::TempDir,
}

impl Sandbox {
    pub fn create() -> Self {
        let directory = tempfile::tempdir().unwrap();
        Self { home: directory.path().canonicalize().unwrap().to_str().unwrap().into(), _directory: directory }
    }

    pub fn write(&self, name: &str, content: &str) {
        let file = path::join(&self.home, name);
        fs::create_dir_all(path::parent(&file).unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// Runs a script that the test itself wrote, never a command under test, and gives its output.
    pub fn run(&self, script: &str) -> String {
        let output = Command::new("sh")
            .args(["-ec", script])
            .current_dir(&self.home)
            .env_clear()
            .envs([("HOME", self.home.as_str()), ("GIT_CONFIG_NOSYSTEM", "1"), ("EMAIL", "dev@example.com")])
            .envs([("GIT_AUTHOR_NAME", "dev"), ("GIT_COMMITTER_NAME", "dev")])
            .env("PATH", std::env::var_os("PATH").unwrap())
            .output()
            .unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The real files, with this as HOME.
    pub fn host(&self) -> SystemHost {
        SystemHost::with_vars([("HOME", self.home.as_str()), ("GIT_CONFIG_NOSYSTEM", "1")])
    }

    /// Copies everything to `home` on a machine in memory.
    pub fn copy_into(&self, mut machine: MemoryHost, home: &str) -> MemoryHost {
        let (host, mut directories) = (self.host(), vec![self.home.clone()]);
        while let Some(directory) = directories.pop() {
            for entry in host.list(&directory).unwrap() {
                let real = path::join(&directory, &entry.name);
                let shown = real.replace(&self.home, home);
                machine = match entry.kind {
                    FileKind::Directory => {
                        directories.push(real);
                        machine.with_directory(&shown)
                    }
                    FileKind::Symlink => machine.with_symlink(&shown, &host.read_link(&real).unwrap()),
                    // A linked worktree and its repository name each other by absolute path.
                    _ => match String::from_utf8(fs::read(real).unwrap()) {
                        Ok(text) => machine.with_file(&shown, text.replace(&self.home, home)),
                        Err(binary) => machine.with_file(&shown, binary.into_bytes()),
                    },
                };
            }
        }
        machine
    }
}
