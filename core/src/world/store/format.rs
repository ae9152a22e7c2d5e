//! What the store's files hold, as JSON. `docs/store.md` describes it, and every later release must read it.

use serde::{Deserialize, Serialize};

use super::Digest;
use crate::base::host::{Metadata, Timestamp};
use crate::base::path;
use crate::parse::syntax::Shell;

/// A release that writes anything which this one would misread must raise it.
pub const VERSION: u64 = 1;

/// One stop or one copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryEntry {
    /// The name of its file.
    #[serde(skip)]
    pub number: u64,
    /// Milliseconds since 1970, from before any file was read.
    pub time: u64,
    pub project: String,
    pub agent: Option<String>,
    pub conversation: Option<String>,
    /// The command, or what was done to which files, with secrets masked.
    pub call: String,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Stop(Stop),
    Copy(Kept),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub rule: String,
    pub reason: String,
    /// Names the very call, in its directory, without holding its text.
    pub fingerprint: Digest,
    /// The agent's id for the person's last message, where it has one.
    pub turn: Option<String>,
    pub cwd: String,
    /// The command's language, where `call` is that command with nothing masked or cut.
    pub shell: Option<Shell>,
    /// Everything that stood in the way. A yes must cover it all.
    pub grounds: Vec<Ground>,
}

/// One rule's reason to stop a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ground {
    pub rule: String,
    pub firmness: Firmness,
    /// A policy could make an exception to it.
    pub is_by_rule: bool,
    /// `None` for a one-way act.
    pub place: Option<Spot>,
}

/// What it takes to let a call through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Firmness {
    Ordinary,
    /// The person must also name the rule.
    Floor,
    /// An org's policy leaves it to nobody.
    Locked,
}

/// A place that a yes can open for the rest of a conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spot {
    /// By the top of its work tree. It becomes workspace.
    Repository(String),
    /// With all that is in it.
    Directory(String),
    File(String),
    Remote(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub occasion: Occasion,
    /// Some of what was at risk did not fit, or could not be read.
    pub partial: bool,
    pub files: u64,
    pub bytes: u64,
    /// Objects that each hold an array of [`KeptFile`]. Copies of nearly the same files share most of them.
    pub lists: Vec<Digest>,
    pub refs: Vec<KeptRef>,
    /// The other workspace roots that its files lie in.
    pub roots: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    /// The call would destroy these.
    Loss,
    /// What the call would do could not be read.
    Precaution,
    /// `undo` replaced these.
    Undo,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptFile {
    /// Absolute, with no symlink on the way to it.
    pub path: String,
    pub content: Content,
    pub mode: Option<u32>,
    pub stamp: Stamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    File { hash: Digest, size: u64 },
    Symlink(String),
    Directory,
}

/// When a file's content and its inode last changed, in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(i64, i64);

/// A branch or a stash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptRef {
    pub work_tree: String,
    pub name: KeptRefName,
    pub commit: String,
    /// Lists of the git objects that nothing else held, as loose objects at their paths in the repository.
    pub lists: Vec<Digest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeptRefName {
    Branch(String),
    /// By its message.
    Stash(String),
}

impl HistoryEntry {
    pub fn kept(&self) -> Option<&Kept> {
        if let Event::Copy(kept) = &self.event { Some(kept) } else { None }
    }

    pub fn stop(&self) -> Option<&Stop> {
        if let Event::Stop(stop) = &self.event { Some(stop) } else { None }
    }
}

impl Spot {
    pub fn holds(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Directory(directory), Self::Directory(at) | Self::File(at)) => path::is_within(at, directory),
            _ => self == other,
        }
    }
}

impl Kept {
    pub fn all_lists(&self) -> impl Iterator<Item = &Digest> {
        self.lists.iter().chain(self.refs.iter().flat_map(|kept| &kept.lists))
    }
}

impl KeptFile {
    pub fn size(&self) -> u64 {
        if let Content::File { size, .. } = self.content { size } else { 0 }
    }

    /// Whether the file is surely as it was when this copy was taken, so that it need not be read.
    pub fn vouches_for(&self, found: &Metadata, taken: u64) -> bool {
        self.stamp == Stamp::of(found) && self.size() == found.size && self.stamp.was_settled_at(taken)
    }
}

impl Stamp {
    const SECOND: i64 = 1_000_000_000;

    pub fn of(found: &Metadata) -> Self {
        let count = |time: Timestamp| time.seconds.saturating_mul(Self::SECOND).saturating_add(time.nanoseconds.into());
        Self(count(found.modified), found.changed.map_or(0, count))
    }

    /// A file's clock ticks coarsely, so a second change within one tick would leave the same stamp.
    fn was_settled_at(self, milliseconds: u64) -> bool {
        let latest = self.0.max(self.1);
        let tick = if latest % Self::SECOND == 0 { 2 * Self::SECOND } else { Self::SECOND / 50 };
        latest.saturating_add(tick) / 1_000_000 < milliseconds.cast_signed()
    }
}

impl std::fmt::Display for KeptRefName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Branch(name) => write!(f, "the branch {name}"),
            Self::Stash(message) => write!(f, "the stash \"{message}\""),
        }
    }
}
