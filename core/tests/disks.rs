//! The sample machine as macOS and Windows would present it: other roots, and several spellings for one name.

use std::cell::RefCell;

use bashguard_core::api::{self, SystemDisk};
use bashguard_core::guard::{Call, Context, Guard};
use bashguard_core::host::{Entry, FileError, Host, MemoryHost, Metadata};
use bashguard_core::machine::DefaultWorkspace;
use bashguard_core::syntax::Shell::{self, Bash, Cmd, PowerShell};
use serde_json::json;

use crate::support::after;

const SETUP: &str = "echo edited >> src/main.py; mkdir docs/é; echo 1 > docs/é/a; git add docs";
const MAC_TEMP: &str = "/var/folders/ab/cd/T/";
const WSL: &str = r"\\wsl.localhost\Ubuntu/";

struct Modelled {
    files: MemoryHost,
    /// What stands for the sample's `/`.
    root: &'static str,
    cwd: &'static str,
    ignores_case: bool,
    variables: Vec<(&'static str, &'static str)>,
    /// Other names that the disk takes.
    aliases: Vec<(&'static str, &'static str)>,
    asked: RefCell<Vec<String>>,
}

fn linux() -> Modelled {
    let files = after(SETUP).with_directory(MAC_TEMP.trim_end_matches('/'));
    let (variables, aliases) = (vec![("HOME", "/home/dev")], Vec::new());
    Modelled {
        files,
        root: "/",
        cwd: "/home/dev/app",
        ignores_case: false,
        variables,
        aliases,
        asked: RefCell::default(),
    }
}

fn macos() -> Modelled {
    let variables = vec![("HOME", "/home/dev"), ("TMPDIR", MAC_TEMP)];
    Modelled { ignores_case: true, variables, aliases: vec![("e\u{301}", "é")], ..linux() }
}

fn windows() -> Modelled {
    let sample = linux();
    Modelled {
        files: sample.files.clone().with_directory("/Local Settings/Temp").with_directory("/Local Secrets"),
        root: "D:/",
        cwd: r"D:\home\dev\app",
        ignores_case: true,
        variables: vec![("USERPROFILE", r"D:\home\dev")],
        aliases: vec![("src.", "src")],
        ..sample
    }
}

fn wsl() -> Modelled {
    let variables = vec![("USERPROFILE", r"C:\Users\dev")];
    Modelled { root: WSL, cwd: r"\\wsl.localhost\Ubuntu\home\dev\app", variables, ..linux() }
}

impl Modelled {
    fn find(&self, path: &str) -> Result<String, FileError> {
        self.asked.borrow_mut().push(path.into());
        let (_, below) = path
            .split_at_checked(self.root.len())
            .filter(|(root, _)| root.eq_ignore_ascii_case(self.root))
            .ok_or(FileError::Missing)?;
        let mut found = String::new();
        for name in below.split('/') {
            let name = self.aliases.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, real)| real);
            let entries = self.files.list(&format!("{found}/")).unwrap_or_default();
            let alike = entries.iter().find(|it| self.ignores_case && it.name.to_lowercase() == name.to_lowercase());
            found = format!("{found}/{}", alike.map_or(name, |entry| &entry.name));
        }
        Ok(found)
    }

    /// Each command gets the rule beside it, or with "" passes.
    #[track_caller]
    fn assert_rules(&self, shell: Shell, cases: &[(&str, &str)]) {
        let rule = |command| {
            let judgement = Guard::new().check(&Context::new(self, self.cwd), Call::Command(command, shell)).unwrap();
            judgement.verdict.rule.map(|rule| rule.to_string()).unwrap_or_default()
        };
        let found = cases.iter().map(|&(command, wanted)| (command, wanted, rule(command)));
        let wrong: Vec<_> = found.filter(|(_, wanted, found)| wanted != found).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

impl Host for Modelled {
    fn var(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).into())
    }

    fn stat(&self, path: &str) -> Result<Metadata, FileError> {
        self.files.stat(&self.find(path)?)
    }

    fn read_link(&self, path: &str) -> Result<String, FileError> {
        self.files.read_link(&self.find(path)?)
    }

    fn read(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        self.files.read(&self.find(path)?, offset, limit)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        self.files.list(&self.find(path)?)
    }
}

#[test]
fn where_case_is_ignored_a_name_is_the_disks_own() {
    let cases = [
        ("rm -rf Src", "delete-unsaved"),
        ("cd SRC && rm -rf ./*", "delete-unsaved"),
        ("cd SRC && git checkout .", "git-discard"),
        ("find Src -delete", "delete-unsaved"),
        ("rm -rf /home/dev/App/build", ""),
        ("rm -rf /HOME/Dev/App", "delete-project"),
        ("rm -rf .GIT", "delete-git-directory"),
        ("rm -rf Neighbour/", "delete-outside"),
        ("rm -rf docs/É", "delete-unsaved"),
        ("rm -rf docs/e\u{301}", "delete-unsaved"),
        ("mv src Src && git mv README.md readme.md", ""),
    ];
    macos().assert_rules(Bash, &cases);
    Modelled { cwd: "/home/dev/APP", ..macos() }.assert_rules(Bash, &cases);
    windows().assert_rules(PowerShell, &[("ri SRC -r", "delete-unsaved"), ("ri src. -r", "delete-unsaved")]);
}

#[test]
fn so_it_is_with_no_repository() {
    Modelled { cwd: "/var/log", ..macos() }.assert_rules(Bash, &[("touch /VAR/Log/new", "")]);
}

#[test]
fn where_case_counts_another_spelling_is_another_file() {
    let machine = linux();
    machine.assert_rules(Bash, &[("rm -rf Src", ""), ("rm -rf /home/dev/App/build", "delete-outside")]);
    // Two names that really differ in case only.
    let files = machine.files.clone().with_file("/home/dev/APP/build/a", "a").with_directory("/home/dev/app/Src");
    Modelled { files, ..machine }.assert_rules(Bash, &[("rm -rf Src", ""), ("rm -rf ../APP/build", "delete-outside")]);
}

#[test]
fn tmpdir_keeps_its_final_slash() {
    let cases = [
        (r#"rm -rf "${TMPDIR}a""#, ""),
        (r#"echo > "$TMPDIR"a; rm -rf "$TMPDIR/a" "${TMPDIR%/}/b" "$(mktemp -d)""#, ""),
        (r#"rm -rf "${TMPDIR%/}a""#, "delete-outside"),
        (r#"python3 -c 'import os, shutil; shutil.rmtree(os.environ["TMPDIR"] + "a")'"#, ""),
        (r#"python3 -c 'import tempfile, shutil; shutil.rmtree(tempfile.gettempdir() + "a")'"#, "delete-outside"),
    ];
    macos().assert_rules(Bash, &cases);
    let variables = vec![("HOME", "/home/dev"), ("TMPDIR", "/var/folders/ab/cd/T")];
    Modelled { variables, ..macos() }.assert_rules(Bash, &[(r#"rm -rf "${TMPDIR}a""#, "delete-outside")]);
}

#[test]
fn a_drive_without_a_slash_means_its_working_directory() {
    let cases = [("ri C:Documents -r", "delete-outside"), ("ri d:build -r", ""), ("ri D:src -r", "delete-unsaved")];
    windows().assert_rules(PowerShell, &cases);
    windows().assert_rules(Cmd, &[("rd /s /q E:build", "delete-outside"), (r"del D:..\other\a", "delete-outside")]);
    linux().assert_rules(Bash, &[("rm -rf C:Documents", "")]);
}

#[test]
fn a_short_name_is_the_long_one() {
    let cases = [(r"ri 'D:\Local Settings\Temp\job' -r", ""), (r"ri $env:TEMP\job -r", "")];
    let with_temp = |temp, alias, files| Modelled {
        files,
        variables: vec![("USERPROFILE", r"D:\home\dev"), ("TEMP", temp)],
        aliases: vec![alias],
        ..windows()
    };
    // Told apart by its first letters.
    let files = linux().files.with_directory("/Local Settings/Temp").with_directory("/Long Name");
    with_temp(r"D:\LOCALS~1\Temp", ("LOCALS~1", "Local Settings"), files).assert_rules(PowerShell, &cases);
    // Told apart by its metadata, where the letters are alike or hashed.
    let files = linux().files.with_directory("/Local Settings/Temp").with_file("/Local Settings.txt", "");
    with_temp(r"D:\LO3F2A~1\Temp", ("LO3F2A~1", "Local Settings"), files).assert_rules(PowerShell, &cases);
    // Where nothing tells two apart, neither becomes scratch.
    let unsure = with_temp(r"D:\LOCALS~1\Temp", ("LOCALS~1", "Local Settings"), windows().files);
    unsure.assert_rules(PowerShell, &[(r"ri 'D:\Local Secrets\Temp\job' -r", "delete-outside")]);
}

#[test]
fn a_project_on_a_share_is_a_project_on_windows() {
    let cases = [
        ("ri build -r", ""),
        ("ri src -r", "delete-unsaved"),
        ("git reset --hard", "git-discard"),
        (r"ri ..\other -r", "delete-outside"),
        (r"ri \home\dev\app\build -r", ""),
        (r"ri \\WSL$\ubuntu\home\dev\app\src -r", "delete-unsaved"),
        (r"ri \\?\UNC\wsl.localhost\Ubuntu\home\dev\app\build -r", ""),
        ("ri //wsl.localhost/Ubuntu/home/dev/app/build -r", ""),
        (r"ri \\wsl.localhost\Ubuntu\home\dev\APP\build -r", "delete-outside"),
        (r"ri \\wsl.localhost\Debian\home\dev\app\build -r", "delete-outside"),
        (r"ri \\wsl.localhost\Ubuntu\etc -r", "delete-system"),
        ("cmd /c rd /s /q build", "delete-outside"),
        ("cmd /c ver; ri build -r", ""),
    ];
    wsl().assert_rules(PowerShell, &cases);
    Modelled { cwd: "//wsl$/Ubuntu/home/dev/app", ..wsl() }.assert_rules(PowerShell, &cases);
    linux().assert_rules(Bash, &[("rm -rf //home/dev/app/build", ""), ("rm -rf //home/dev", "delete-system")]);
}

#[test]
fn an_agent_on_a_share_writes_powershell() {
    let machine = wsl();
    let envelope = json!({"scope": {"cwd": machine.cwd}, "request": {"hook": {"agent": "codex"}}}).to_string();
    let payload = json!({"cwd": machine.cwd, "tool_name": "Bash", "tool_input": {"command": r"ri ..\other -r"}});
    let (disk, body) = (SystemDisk::default(), payload.to_string());
    let response = api::respond(&mut Guard::new(), &machine, &disk, &DefaultWorkspace, &envelope, body.as_bytes());
    assert!(response.contains(r#""rule":"delete-outside""#), "{response}");
}

#[test]
fn a_policy_names_paths_on_a_share() {
    let policy =
        "version = 1\n[workspace]\nprotected = ['docs/guide.md', '\\\\wsl$\\Ubuntu\\home\\dev\\app\\README.md']\n";
    let files = linux().files.with_file("/home/dev/app/.bashguard/policy.toml", policy);
    let cases = [(r"ri docs\guide.md", "protected-path"), ("ri README.md", "protected-path"), ("ri package.json", "")];
    Modelled { files, ..wsl() }.assert_rules(PowerShell, &cases);
}

#[test]
fn no_other_share_is_looked_at() {
    let machine = Modelled { root: r"\\files\team/", cwd: r"\\files\team\home\dev\app", ..wsl() };
    let cases = [
        ("ri src -r", "delete-unsaved"),
        (r"gci \\far\away\*; & \\far\away\run.ps1; git -C //far/away status", ""),
        (r"ri \\far\away\build -r", "delete-outside"),
    ];
    machine.assert_rules(PowerShell, &cases);
    assert_eq!(machine.asked.borrow().iter().find(|path| path.contains("far")), None);
}
