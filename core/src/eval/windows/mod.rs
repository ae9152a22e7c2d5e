//! What PowerShell and cmd share: Windows' paths, its environment, and how a program is found.

mod programs;
mod shells;

use std::rc::Rc;

use super::Evaluator;
use super::paths::Follow;
use super::programs::Handler;
use super::scope::scalar;
use super::standing::union;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::table::{Role, Table};
use crate::facts::effects::Place;
use crate::parse::syntax::Span;

/// Where Windows puts things, for when the guard's own environment does not say. `~` is the home directory.
const USUAL_VARIABLES: [(&str, &str); 13] = [
    ("USERPROFILE", "~"),
    ("HOMEPATH", "~"),
    ("HOMEDRIVE", ""),
    ("APPDATA", "~/AppData/Roaming"),
    ("LOCALAPPDATA", "~/AppData/Local"),
    ("SYSTEMDRIVE", "C:"),
    ("SYSTEMROOT", r"C:\Windows"),
    ("WINDIR", r"C:\Windows"),
    ("COMSPEC", r"C:\Windows\System32\cmd.exe"),
    ("PROGRAMFILES", r"C:\Program Files"),
    ("PROGRAMFILES(X86)", r"C:\Program Files (x86)"),
    ("PROGRAMDATA", r"C:\ProgramData"),
    ("PUBLIC", r"C:\Users\Public"),
];

pub fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "cmd" => shells::cmd,
        "powershell" => shells::powershell,
        "wsl" => shells::wsl,
        "attrib" => programs::attrib,
        "forfiles" => programs::forfiles,
        "robocopy" => programs::robocopy,
        "taskkill" => programs::taskkill,
        "xcopy" => programs::xcopy,
        _ => return None,
    })
}

pub fn names_path(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Read | ReadTree
            | Load
            | List
            | Upload
            | Write
            | Edit
            | Create
            | WriteInto
            | Delete
            | DeleteTree
            | Mode
            | ModeTree
    )
}

/// Makes `*` and `?` wildcards. On Windows `*.*` matches every name.
pub fn wildcards(word: &str) -> String {
    let word = word.strip_suffix("*.*").map_or_else(|| word.into(), |before| format!("{before}*"));
    let wild = |character| match character {
        '*' => Hole::Star.char(),
        '?' => Hole::AnyChar.char(),
        plain => plain,
    };
    word.chars().map(wild).collect()
}

/// With a Unix temp directory, `%TEMP%\job` would read as a switch.
pub fn unlike_switch(word: String) -> String {
    if word.starts_with("/tmp\\") { word.replace('\\', "/") } else { word }
}

/// The directory that a path lies in, as far as its text says, and its last name.
pub fn split_last(word: &str) -> (&str, &str) {
    let word = if path::is_root(word) { word } else { word.trim_end_matches('/') };
    match word.rsplit_once('/') {
        Some((_, name)) => (path::parent(word).unwrap_or(word), name),
        None => (".", word),
    }
}

/// What `name` matches in a directory, or at any depth under it.
pub fn under(directory: &str, name: &str, recursive: bool) -> String {
    let mut joined = directory.to_owned();
    if recursive {
        path::push(&mut joined, &String::from(Hole::AnyDepth.char()));
    }
    path::push(&mut joined, name);
    joined
}

impl Evaluator<'_> {
    /// A path as Windows spells it, as a word that [`Self::target`] understands.
    pub(super) fn windows_path(&self, word: &str) -> String {
        let word = path::from_windows(word);
        if ["nul", "nul:", "con", "//./nul"].iter().any(|device| device.eq_ignore_ascii_case(&word)) {
            return if word.eq_ignore_ascii_case("con") { "/dev/tty" } else { "/dev/null" }.into();
        }
        let drive = self.cwd().get(..2).filter(|_| path::is_on_drive(self.cwd()));
        match drive {
            Some(drive) if word.starts_with('/') && !word.starts_with("//") => format!("{drive}{word}"),
            _ => word,
        }
    }

    pub(super) fn windows_glob(&self, word: &str) -> String {
        wildcards(&self.windows_path(word))
    }

    /// Whether a word names a directory, or else nothing that we can find and so perhaps one.
    pub(super) fn may_be_directory(&self, word: &str) -> bool {
        let found = self.target(word, Follow::Yes).path;
        let name = split_last(word).1;
        self.is_directory(&found)
            || !text::has_wildcard(name) && !self.exists(&found) && name.rfind('.').is_none_or(|dot| dot == 0)
    }

    /// Notes that the command has asked whether a file exists, so that a write which depends on it loses nothing.
    pub(super) fn note_tested(&mut self, word: &str) {
        let tested = self.target(&self.windows_path(word), Follow::Yes).path;
        self.disk.tested.insert(tested);
    }

    /// An environment variable, whose name has no letter case. `None` where it is set nowhere that we can see.
    pub(super) fn windows_variable(&self, name: &str) -> Option<Vec<String>> {
        let upper = name.to_ascii_uppercase();
        if let Some(values) = self.lookup(&upper).or_else(|| self.lookup(name)) {
            return Some(values.iter().map(|value| value.join(" ")).collect());
        }
        let value = match upper.as_str() {
            "TEMP" | "TMP" => self.variable("TMPDIR"),
            "COMPUTERNAME" | "USERDOMAIN" | "OS" | "PROCESSOR_ARCHITECTURE" => self.hole(Hole::Name, name),
            _ => {
                let (_, usual) = USUAL_VARIABLES.iter().find(|(known, _)| *known == upper)?;
                usual.strip_prefix('~').map_or_else(|| (*usual).into(), |rest| self.variable("HOME") + rest)
            }
        };
        Some(vec![value])
    }

    pub(super) fn set_windows_variable(&mut self, name: &str, values: Vec<String>) {
        let values: Vec<_> = values.into_iter().map(scalar).collect();
        self.note_assignment(name, &values);
        if name.contains(|letter: char| letter.is_ascii_lowercase()) {
            self.bind(name, values.clone(), true);
        }
        self.bind(&name.to_ascii_uppercase(), values, true);
    }

    /// Moves the shell to one of `words`. Where that may fail and nothing tests for it, the shell may also stay.
    pub(super) fn enter_directory(&mut self, words: &[String], is_tested: bool) {
        let (before, mut after) = (self.dirs.clone(), None);
        let mut may_stay = words.is_empty();
        for word in words {
            self.dirs = before.clone();
            if self.is_spent() && !path::is_absolute(word) {
                self.dirs = self.dirs.moved_to(vec![Hole::Unknown.char().into()]);
                return;
            }
            self.move_into(word);
            self.spend(self.cwd().len() / 4);
            may_stay |= !is_tested && self.frame.place == Place::Local && !self.is_directory(self.cwd());
            after = union(after, Some(self.dirs.clone()));
        }
        self.dirs = union(after, may_stay.then(|| before.clone())).unwrap_or(before);
    }

    /// `pushd`'s half: the stack is a variable, so that branches and new shells treat it as they do others.
    pub(super) fn push_directory(&mut self) {
        let stack = self.directory_stack();
        let dirs = self.dirs.join("\n");
        self.assign("!pushed", vec![Rc::new([dirs].into_iter().chain(stack).take(16).collect())]);
    }

    pub(super) fn pop_directory(&mut self) {
        let mut stack = self.directory_stack().into_iter();
        if let Some(dirs) = stack.next() {
            self.dirs = self.dirs.moved_to(dirs.split('\n').map(String::from).collect());
            self.assign("!pushed", vec![Rc::new(stack.collect())]);
        }
    }

    fn directory_stack(&self) -> Vec<String> {
        self.lookup("!pushed").and_then(|stacks| Some(stacks.first()?.to_vec())).unwrap_or_default()
    }

    /// Runs a step once for each directory that the shell may be in.
    pub(super) fn in_each_directory(&mut self, mut run: impl FnMut(&mut Self)) {
        let (before, mut after) = (self.dirs.clone(), None);
        for dir in self.affordable_dirs().iter() {
            self.dirs = before.moved_to(vec![dir.clone()]);
            run(self);
            after = union(after, Some(self.dirs.clone()));
        }
        self.dirs = after.unwrap_or(before);
    }

    /// Runs code that may be skipped, after which variables and the directory may be as they were.
    pub(super) fn optionally<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, dirs) = (self.scope.mark(), self.dirs.clone());
        let result = self.uncertainly(run);
        self.admit(self.scope.before(mark));
        self.dirs = union(Some(self.dirs.clone()), Some(dirs)).unwrap_or_default();
        result
    }

    /// Runs a program within the current command, as a Windows shell finds it.
    pub(super) fn run_windows_program(&mut self, argv: &[String], spans: &[Span]) {
        let Some((typed, arguments)) = argv.split_first() else { return };
        let mut argv: Vec<String> = argv.iter().cloned().map(unlike_switch).collect();
        let lower = typed.to_ascii_lowercase();
        let windows_own = format!("win:{}", lower.rsplit(r"\system32\").next().unwrap_or_default());
        // With `-x` options, `find` or `sort` is the Unix program that Git and PowerShell on Linux put first.
        let has_dashes = arguments.iter().any(|argument| argument.starts_with('-'));
        let has_namesake = ["find", "sort", "timeout", "tree", "more"].contains(&lower.trim_end_matches(".exe"));
        let name = if Table::is_built_in(&windows_own) && !(has_dashes && has_namesake) {
            windows_own
        } else if typed.contains(['/', '\\']) {
            self.with_ending(&self.windows_path(typed))
        } else if Table::is_built_in(&lower) {
            lower
        } else {
            typed.clone()
        };
        argv.splice(..1, [name]);
        let invocation = self.machine.additions.programs.invocation(&argv);
        for argument in invocation.iter().flat_map(|invocation| invocation.operands()).filter(|it| names_path(it.role))
        {
            if let Some(word) = argv.get_mut(argument.word).filter(|word| **word == argument.value) {
                *word = self.windows_glob(word);
            }
        }
        // Paths that have no role, such as git's pathspecs, are known by being there.
        for word in argv.iter_mut().skip(1).filter(|word| word.find('\\').is_some_and(|at| at > 0)).take(64) {
            let converted = self.windows_path(word);
            let named = if converted.contains('*') { split_last(&converted).0 } else { &converted };
            if self.exists(&self.target(named, Follow::No).path) {
                *word = converted;
            }
        }
        self.execute(&argv, spans);
        if let Some(name) = self.command().and_then(|command| command.prefix.first_mut()) {
            *name = name.trim_start_matches("win:").into();
        }
    }

    /// cmd and `Start-Process` look in the working directory first, where an earlier step may have put the program.
    pub(super) fn found_here(&self, program: &str) -> String {
        let is_here = !program.contains(['/', '\\'])
            && program.contains('.')
            && self.disk.get(&self.target(program, Follow::Yes).path).is_some();
        if is_here { format!("./{program}") } else { program.into() }
    }

    /// A script may be named without its ending.
    pub(super) fn with_ending(&self, program: &str) -> String {
        let mut candidates = [".ps1", ".bat", ".cmd"].into_iter().map(|ending| format!("{program}{ending}"));
        let has_ending = split_last(program).1.contains('.');
        candidates
            .find(|file| !has_ending && self.exists(&self.target(file, Follow::Yes).path))
            .unwrap_or(program.into())
    }
}
