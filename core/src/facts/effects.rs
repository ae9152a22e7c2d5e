//! The facts that evaluation finds: which commands would run, and what each would do.
//!
//! Strings here may hold holes (see [`crate::base::text`]); [`Facts::labels`] shows them to a person.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::cautions::Caution;
use super::destinations::{Destination, DestinationKind};
use crate::base::order;
use crate::base::path;
use crate::base::text::{self, Labels, pattern};
use crate::parse::languages::Destruction;
use crate::parse::syntax::Span;
use crate::world::git::{Check, Operation};
pub use crate::world::machine::Target;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// In the order of evaluation. A wrapper and what it wraps are one command; each command in shell text, a
    /// script or a recipe is its own.
    pub commands: Vec<Command>,
    /// Variables as they were assigned, for explanations.
    pub assignments: Vec<(String, String)>,
    pub cautions: Vec<Caution>,
    pub labels: Labels,
    /// The hole that stands for a name in a list of files that git prints.
    pub listed_file: Option<char>,
    /// The git worktrees that the command adds, which count as workspace.
    pub new_worktrees: BTreeSet<String>,
    /// A limit that the input is past. Nothing else here is then complete.
    pub exceeded: Option<Limit>,
}

/// The longest command that is judged, in bytes.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    CommandSize,
    Nesting,
    /// Its commands, with each value and directory that they may have, are too many.
    Work,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Empty for a bare redirection, a syntax error or a file tool.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Where each program starts in `argv`, wrappers first. The last is the program itself.
    pub starts: Vec<usize>,
    /// The program's name and its subcommands: `["gh", "pr", "view"]`.
    pub prefix: Vec<String>,
    pub cwd: Rc<str>,
    pub place: Place,
    /// The name of a program that the table lacks.
    pub unrecognised: Option<String>,
    pub effects: Vec<Effect>,
    /// In the text that was given. For a command in a script, the command that ran the script.
    pub span: Span,
    /// The command whose script, recipe or shell text this one stands in.
    pub parent: Option<usize>,
    /// The script or recipe file that it was read from.
    pub file: Option<String>,
    /// Every later command before this index is reached only after this one has succeeded.
    pub sure_until: usize,
    /// What tests must have found for this command to be reached, the earliest first.
    pub premises: Rc<[Premise]>,
    /// The looks for unsaved work that decide whether it runs: it is skipped only where all of them find none.
    pub skipped_if_clean: Vec<Rc<Check>>,
    pub purpose: Option<Purpose>,
    /// The hosts and contexts that it was worked out to use. [`Self::all_destinations`] has those of its effects too.
    pub destinations: Vec<Destination>,
}

/// What a command is for, where that is no effect but matters to the commands around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It moves the shell, and does nothing where it runs.
    ChangeDirectory,
}

/// What a test has found.
#[derive(Clone, Debug, PartialEq)]
pub enum Premise {
    /// Git was asked for unsaved work, and found none.
    Clean(Rc<Check>),
    Exists(Rc<str>),
    /// The command at this index, which would have saved work, has failed.
    Failed(usize),
}

/// Where something happens.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Local,
    /// By image or name. What it does to a bind mount is `Local`.
    Container(String),
    /// By host. Its home directory is [`REMOTE_HOME`].
    Remote(String),
}

/// A [`Action::Hazard`] names no more than this many things.
pub const MAX_SUBJECTS: usize = 4;

/// Stands for the home directory of another place.
pub const REMOTE_HOME: &str = "/~";

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub action: Action,
    pub place: Place,
    /// The word that caused it, or else the command.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Read(Target, Reading),
    Write(Target, Writing),
    Delete(Target, Deleting),
    /// All that `from` holds is now also at `to`. The read and the write are effects of their own.
    Copy {
        from: Target,
        to: Target,
        form: CopyForm,
    },
    /// Changes mode, owner or attributes.
    ChangeMode {
        target: Target,
        recursive: bool,
    },
    /// A secret leaves the place where it is kept.
    Reveal(Secret, Sink),
    /// By host where it is known. `read_only` is a query that changes nothing there.
    Connect {
        host: Option<String>,
        read_only: bool,
    },
    /// Installs or removes software outside the workspace.
    Install,
    /// One of the usual build, test and lint commands.
    Build,
    /// Puts kept files back, and first keeps what it replaces. Its writes are effects of their own.
    Restore,
    /// Changes something that no other effect names.
    Change,
    /// With what it is done to (devices, volumes, resources), where the command names that.
    Hazard(Hazard, Vec<String>),
    /// `database` holds all that names it: host, name, URL or file.
    DestroyData {
        what: Destruction,
        database: Vec<String>,
    },
    Git(Box<Operation>),
    /// We cannot see what runs. The text is a noun phrase: "the text given to `eval`".
    Unknown(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CopyForm {
    /// It is one file, an archive, however many went into it.
    pub is_packed: bool,
    /// Globs for what is left out.
    pub except: Vec<String>,
}

impl CopyForm {
    /// Programs anchor such globs in different ways, so one counts wherever in the path it fits.
    pub fn leaves_out(&self, absolute: &str) -> bool {
        self.except.iter().any(|glob| {
            let wanted = pattern::from_glob(&format!(
                "*/{}",
                glob.trim_start_matches("./").replace("**/", "*").trim_matches('/')
            ));
            path::ancestors(absolute).any(|at| pattern::matches(&wanted, at))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Names and metadata only.
    Names,
    Content,
    /// The content of everything under it.
    Tree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writing {
    /// What was in it is lost.
    Replace,
    /// Changes it in place, and may lose any part of it.
    Edit,
    /// Replaces one string that the call itself shows, and so loses nothing.
    Amend,
    Append,
    /// Makes it if it is missing, and loses nothing: `mkdir`, `touch`, `cp -n`.
    Create,
    /// Makes it from a template beside it: `cp .env.example .env`.
    FromTemplate,
    /// Writes files that we cannot name, somewhere under this directory.
    Inside,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deleting {
    /// Files, links and empty directories only.
    File,
    Tree,
    /// Whatever under this directory the source lacks: `rsync --delete`.
    Mirror,
    /// It lives on at this path.
    Move {
        to: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Secret {
    File(String),
    /// One that was found in an ordinary file, such as a token in a remote's URL.
    Held(String),
    /// Such a file, or a secret one, that goes along with its folder.
    Packed(String),
    /// Whatever lies in a directory that is too large to look through.
    Unsought(String),
    /// What this command decrypts, or fetches with secrets among the rest.
    Printed(String),
    Variable(String),
    /// What this command prints from a vault, keychain or login.
    Credential(String),
    Environment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sink {
    /// The terminal, and so the agent's transcript.
    Shown,
    File(String),
    /// By host, which may be empty.
    Network(String),
    Repository,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    Privilege,
    Power,
    KillAll,
    ForkBomb,
    /// Formats, partitions or wipes a device.
    Disk,
    RunDownloaded,
    RunDecoded,
    RemoveVolume,
    DestroyResource,
    /// Opens a private repository to everyone.
    Publish,
    PrivilegedContainer,
    /// Changes services, firewall, mounts, crontab, accounts or kernel settings.
    SystemChange,
    /// Runs one of bashguard's own commands that would change it.
    GuardChange,
    /// Code or files that are there to be read, but lie past a limit.
    Unfollowed,
    /// Throws away what is not committed, under a system of version control whose state is not read.
    DiscardEdits,
    /// Destructive, but nothing that the default policy minds: `kill`, `docker rm`.
    Discard,
}

/// From the least to the most that a command can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    #[default]
    SafeRead,
    Mutating,
    Network,
    Destructive,
    Privilege,
}

impl Facts {
    /// The commands, each with its other runs: the same words in another directory or on another pass of a loop.
    pub fn distinct_commands(&self) -> Vec<Vec<&Command>> {
        let mut groups: Vec<Vec<&Command>> = Vec::new();
        let mut places = BTreeMap::new();
        for command in &self.commands {
            let key = (command.span.start, command.span.end, &command.argv, &command.file);
            let place = *places.entry(key).or_insert(groups.len());
            match groups.get_mut(place) {
                Some(runs) => runs.push(command),
                None => groups.push(vec![command]),
            }
        }
        groups
    }
}

impl Secret {
    /// The file or the directory that it is kept in.
    pub fn path(&self) -> Option<&String> {
        match self {
            Self::File(path) | Self::Held(path) | Self::Packed(path) | Self::Unsought(path) => Some(path),
            Self::Printed(_) | Self::Variable(_) | Self::Credential(_) | Self::Environment => None,
        }
    }

    /// Whether it is revealed by going there. Backing a project up, or decrypting to a file, is ordinary work.
    pub fn minds(&self, sink: &Sink) -> bool {
        match self {
            Self::File(_) | Self::Variable(_) | Self::Credential(_) | Self::Environment => true,
            Self::Held(_) | Self::Unsought(_) => !matches!(sink, Sink::File(_)),
            Self::Packed(_) => matches!(sink, Sink::Network(_)),
            Self::Printed(_) => *sink == Sink::Shown,
        }
    }
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::SafeRead => "safe-read",
            Self::Mutating => "mutating",
            Self::Network => "network",
            Self::Destructive => "destructive",
            Self::Privilege => "privilege",
        }
    }
}

impl Action {
    pub fn class(&self) -> Class {
        match self {
            Self::Read(..) | Self::Copy { .. } => Class::SafeRead,
            Self::Connect { .. } | Self::Reveal(_, Sink::Network(_)) => Class::Network,
            Self::Delete(_, Deleting::Move { .. }) | Self::Hazard(Hazard::Unfollowed, _) => Class::Mutating,
            Self::Hazard(Hazard::Privilege | Hazard::PrivilegedContainer | Hazard::SystemChange, _) => Class::Privilege,
            Self::Delete(..) | Self::Hazard(..) | Self::DestroyData { .. } => Class::Destructive,
            Self::Git(operation) if operation.is_destructive() => Class::Destructive,
            _ => Class::Mutating,
        }
    }
}

impl Command {
    /// Its destinations, with the hosts that its effects name. A program's own default service is not among them.
    pub fn all_destinations(&self) -> Vec<Destination> {
        let connected = self.actions().filter_map(|action| match action {
            Action::Connect { host, .. } => host.as_deref(),
            Action::Reveal(_, Sink::Network(host)) => Some(host.as_str()),
            _ => None,
        });
        let remote = if let Place::Remote(host) = &self.place { host.rsplit('@').next() } else { None };
        let hosts = connected.chain(remote).filter(|host| !host.is_empty());
        // Where a host is not written out, the destinations have what is known of it.
        let is_worked_out = self.destinations.iter().any(|it| it.kind == DestinationKind::Host && !it.is_implied);
        let hosts = hosts.filter(|host| !is_worked_out || text::is_known(host));
        let mut all: Vec<_> = hosts.map(|host| Destination::new(DestinationKind::Host, host)).collect();
        all.extend(self.destinations.iter().cloned());
        order::sort(&mut all);
        all.dedup_by(|later, first| (later.kind, &later.name) == (first.kind, &first.name));
        all
    }

    /// `argv` with wrappers peeled.
    pub fn program(&self) -> &[String] {
        self.argv.get(self.starts.last().copied().unwrap_or(0)..).unwrap_or_default()
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.effects.iter().map(|effect| &effect.action)
    }

    pub fn class(&self) -> Class {
        let least = if self.unrecognised.is_some() { Class::Mutating } else { Class::SafeRead };
        self.actions().map(Action::class).fold(least, Class::max)
    }

    pub fn is_unknown(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Unknown(_)))
    }
}
