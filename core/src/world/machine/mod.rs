//! The machine as one verdict sees it: where the workspace is, and what a path means there.
//!
//! Everything is looked up when it is first needed and kept until the verdict is in, because most commands need
//! almost none of it.

mod guarded;
mod location;
mod moved;
mod path_glob;
mod resolve;
mod secret_names;
mod secrets;
mod shares;
mod spelling;
mod store;
mod system;
mod target;
mod workspace;
mod zones;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

pub use guarded::Guarded;
pub use location::Location;
pub use path_glob::PathGlob;
pub use resolve::{MAX_PATH_BYTES, Planned};
pub use secret_names::is_template;
pub use secrets::Secrecy;
pub use shares::KnownShares;
pub use store::{STORE_VARIABLES, store_directory};
pub use system::{is_disk_device, is_system_directory, is_system_program};
pub use target::Target;
pub use workspace::{Additions, DefaultWorkspace, SecretName, Workspace};
pub use zones::Zone;

use crate::base::hash::HashMap;
use crate::base::host::{Entry, FileKind, Host};
use crate::base::path;
use crate::base::text::pattern;
use crate::catalog;
use crate::world::effort::{Cost, Effort};
use crate::world::git::{Pathspec, Repositories, Repository};

#[derive(Clone)]
pub struct Machine<'a> {
    pub host: &'a dyn Host,
    pub workspace: &'a dyn Workspace,
    pub location: &'a Location,
    pub additions: &'a Additions,
    /// Whatever walks directories or reads many files pays here first.
    pub effort: Rc<Effort>,
    pub repositories: Rc<Repositories>,
    kinds: RefCell<HashMap<String, Option<FileKind>>>,
    spellings: spelling::Spellings,
    roots: OnceCell<Vec<String>>,
    home: OnceCell<Option<String>>,
    repository: OnceCell<Option<Rc<Repository>>>,
    worktrees: OnceCell<Vec<String>>,
    /// Those that the command itself adds.
    new_worktrees: BTreeSet<String>,
    temp_directories: OnceCell<Vec<String>>,
    stores: OnceCell<Vec<String>>,
    moved: OnceCell<Vec<moved::Moved>>,
}

impl<'a> Machine<'a> {
    pub fn new(
        host: &'a dyn Host,
        workspace: &'a dyn Workspace,
        location: &'a Location,
        additions: &'a Additions,
    ) -> Self {
        let effort = Rc::<Effort>::default();
        Self {
            host,
            workspace,
            location,
            additions,
            repositories: Rc::new(Repositories::new(effort.clone())),
            effort,
            kinds: RefCell::default(),
            spellings: spelling::Spellings::default(),
            roots: OnceCell::new(),
            home: OnceCell::new(),
            repository: OnceCell::new(),
            worktrees: OnceCell::new(),
            new_worktrees: BTreeSet::new(),
            temp_directories: OnceCell::new(),
            stores: OnceCell::new(),
            moved: OnceCell::new(),
        }
    }

    /// What is at a path, without following a final symlink.
    pub fn kind(&self, path: &str) -> Option<FileKind> {
        if let Some(&kind) = self.kinds.borrow().get(path) {
            return kind;
        }
        let kind = self.host.stat(path).ok().map(|found| found.kind);
        self.kinds.borrow_mut().insert(path.into(), kind);
        kind
    }

    /// The project root, with symlinks resolved.
    pub fn root(&self) -> &str {
        self.roots().first().unwrap_or(&self.location.root)
    }

    /// The project root and the extra ones, with symlinks resolved.
    pub fn roots(&self) -> &[String] {
        self.roots.get_or_init(|| {
            let extra = self.workspace.roots().unwrap_or_default();
            let all = [&self.location.root].into_iter().chain(&extra).chain(&self.additions.roots);
            all.map(|root| self.real(&self.location.absolute(root))).collect()
        })
    }

    /// The home directory, with symlinks resolved.
    pub fn home(&self) -> Option<&str> {
        self.home.get_or_init(|| self.location.home.as_deref().map(|home| self.real(home))).as_deref()
    }

    /// The repository that the project root lies in.
    pub fn repository(&self) -> Option<&Repository> {
        self.repository.get_or_init(|| self.repositories.around(self.host, self.root())).as_deref()
    }

    /// That repository's worktrees, other than the one that holds the project root.
    pub fn other_worktrees(&self) -> &[String] {
        self.worktrees.get_or_init(|| {
            let Some(repository) = self.repository() else { return Vec::new() };
            let all = repository.worktrees(self.host).into_iter().map(|worktree| self.real(&worktree));
            all.filter(|worktree| !path::is_same(worktree, repository.work_tree())).collect()
        })
    }

    /// A directory's entries. `None` where it cannot be listed, or the budget is spent.
    pub fn list(&self, directory: &str) -> Option<Vec<Entry>> {
        self.effort.spend(Cost::List(0)).ok()?;
        let entries = self.host.list(directory).ok()?;
        self.effort.note(Cost::List(entries.len()));
        Some(entries)
    }

    pub fn is_tracked(&self, file: &str) -> bool {
        self.in_repository(file).is_some_and(|(repository, file)| repository.tracks(self.host, file) == Ok(true))
    }

    /// Whether a file is just as the last commit has it.
    pub fn is_committed(&self, file: &str) -> bool {
        self.in_repository(file).is_some_and(|(repository, file)| {
            let is_unchanged = || repository.changes(self.host, &Pathspec::under(file)).is_ok_and(|it| it.is_empty());
            repository.tracks(self.host, file) == Ok(true) && is_unchanged()
        })
    }

    /// The repository that a file lies in, and its path there.
    pub fn in_repository<'f>(&self, file: &'f str) -> Option<(Rc<Repository>, &'f str)> {
        let repository = self.repositories.around(self.host, path::parent(file)?)?;
        let below = path::relative_to(file, repository.work_tree())?;
        Some((repository, below))
    }

    /// The machine on which the worktrees that a command adds count as workspace.
    pub fn with_worktrees(&self, added: &BTreeSet<String>) -> Cow<'_, Self> {
        if added.is_empty() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(Self { new_worktrees: added.clone(), ..self.clone() })
        }
    }

    pub fn is_protected_branch(&self, branch: &str) -> bool {
        let given = self.workspace.protected_branches();
        let defaults = if given.is_none() { catalog::git::PROTECTED_BRANCHES } else { &[] };
        let configured = given.iter().flatten().chain(&self.additions.protected_branches).map(String::as_str);
        defaults.iter().copied().chain(configured).any(|glob| pattern::matches(&pattern::from_glob(glob), branch))
    }
}
