//! What must be copied before a call runs: the files that it names, and a precaution where it cannot be read.

mod dangers;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::losses::Losses;
use super::lost::{Gap, Loss, LostFile, LostRef, State};
use super::rebuildable;
use super::scan::{Extent, Scan};
use crate::base::host::{FileError, FileKind, Metadata, name};
use crate::base::order;
use crate::base::path;
use crate::facts::effects::Facts;
use crate::world::git::Unreadable;
use crate::world::machine::Machine;
use crate::world::store::SQLITE_LOGS;
use dangers::{Breadth, Danger};

/// A precaution takes an ignored file up to this size, which leaves room for a local database.
const SMALL_IGNORED_BYTES: u64 = 16 << 20;
/// It takes this many ignored files, those nearest the top first.
const FEW_IGNORED_FILES: usize = 2000;

/// The most that is copied for one call.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    pub files: usize,
    pub bytes: u64,
    pub precaution_bytes: u64,
}

#[derive(Clone, Debug, Default)]
pub struct AtRisk {
    /// In the order of their paths, and within the caps.
    pub files: Vec<Endangered>,
    pub refs: Vec<LostRef>,
    /// Where a precaution is taken.
    pub precautions: Vec<String>,
    /// The workspace roots, other than the project's, that the files lie in.
    pub other_roots: Vec<String>,
    /// Why a named loss in the workspace cannot be copied whole.
    pub shortfall: Option<Shortfall>,
    /// Something was left out.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub struct Endangered {
    pub path: String,
    pub found: Metadata,
    pub threat: Threat,
    /// The call may not run unless this is kept.
    pub is_required: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Threat {
    /// Code that cannot be read might do anything to it.
    Possible,
    Replaced,
    Deleted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shortfall {
    TooMany {
        cap: usize,
    },
    TooLarge {
        bytes: u64,
        cap: u64,
        largest: String,
    },
    Unreadable(String),
    /// The budget for looking at files ran out.
    Uncounted,
}

impl AtRisk {
    pub fn of(machine: &Machine<'_>, facts: &Facts, caps: Caps) -> Self {
        let mut inventory = Inventory { machine, caps, files: BTreeMap::new(), at_risk: Self::default() };
        let losses = Losses::new(machine, facts);
        for danger in dangers::of(machine, facts) {
            inventory.add(&losses, danger);
        }
        inventory.finish()
    }

    /// Folders alone are not worth a copy.
    pub fn is_empty(&self) -> bool {
        self.refs.is_empty() && self.files.iter().all(|file| file.found.kind == FileKind::Directory)
    }

    pub fn names_a_loss(&self) -> bool {
        !self.refs.is_empty() || self.files.iter().any(|file| file.threat > Threat::Possible)
    }

    pub fn must_be_kept(&self) -> bool {
        !self.refs.is_empty() || self.files.iter().any(|file| file.is_required)
    }
}

struct Inventory<'a> {
    machine: &'a Machine<'a>,
    caps: Caps,
    files: BTreeMap<String, Endangered>,
    at_risk: AtRisk,
}

impl Inventory<'_> {
    fn add(&mut self, losses: &Losses<'_>, danger: Danger<'_>) {
        let machine = self.machine;
        let is_left_out =
            |directory: &str| rebuildable::is_directory(machine, directory) || machine.is_in_store(directory);
        // One more than fits shows that the cap was passed. A precaution looks further, to find the smallest files.
        let named = Scan {
            extent: Extent::Ignored,
            prune: &is_left_out,
            cap: self.caps.files.saturating_add(1),
            ignored_cap: usize::MAX,
        };
        let precaution = Scan { cap: self.caps.files.saturating_mul(4), ..named };
        match danger {
            Danger::Files { pattern, threat, breadth } => {
                let is_beyond =
                    |directory: &str| breadth == Breadth::Itself && !dangers::may_hold_match(&pattern, directory);
                let scan = Scan {
                    extent: if threat == Threat::Deleted && breadth == Breadth::Tree {
                        Extent::History
                    } else {
                        Extent::Ignored
                    },
                    prune: &|directory| is_beyond(directory) || is_left_out(directory),
                    ..if threat == Threat::Possible { precaution } else { named }
                };
                let mut loss = scan.at(machine, &pattern);
                loss.files.retain(|file| breadth == Breadth::Tree || dangers::is_match(&pattern, &file.path));
                self.note_gap(loss.gap, threat, dangers::known_part(&pattern));
                for file in &loss.files {
                    // Some wildcards match a leading dot and some do not, so such a file is kept but not announced.
                    let threat = if dangers::is_dotted_match(&pattern, &file.path) {
                        threat.min(Threat::Replaced)
                    } else {
                        threat
                    };
                    self.add_file(file, threat);
                    match (threat, breadth) {
                        (Threat::Deleted, Breadth::Tree) => self.add_directories(file, &pattern),
                        (Threat::Replaced, Breadth::Itself) => self.add_sqlite_logs(file),
                        _ => {}
                    }
                }
                if threat == Threat::Possible {
                    self.at_risk.precautions.push(pattern);
                }
            }
            Danger::Project(ref root) | Danger::Ignored(ref root) => {
                let loss = Scan { ignored_cap: FEW_IGNORED_FILES, ..precaution }.at(machine, root);
                self.note_gap(loss.gap, Threat::Possible, root);
                let takes_all = matches!(danger, Danger::Project(_));
                for file in loss.files.iter().filter(|file| takes_all || file.state == State::Ignored) {
                    let most = if file.state == State::Ignored { SMALL_IGNORED_BYTES } else { u64::MAX };
                    self.add_file_within(file, Threat::Possible, most);
                }
                self.at_risk.precautions.push(root.clone());
            }
            Danger::Git { command, operation, threat } => {
                let Loss { files, gap, .. } = named.spell_out(machine, losses.by_operation(command, operation));
                self.note_gap(gap, threat, &operation.site.directory);
                files.iter().for_each(|file| self.add_file(file, threat));
                let Loss { refs, gap, .. } = losses.refs_dropped_by(command, operation);
                self.note_gap(gap, Threat::Deleted, &operation.site.directory);
                self.at_risk.refs.extend(refs);
            }
        }
    }

    fn note_gap(&mut self, gap: Option<Gap>, threat: Threat, at: &str) {
        let shortfall = match gap {
            None => return,
            Some(Gap::Cap | Gap::IgnoredCap) => Some(Shortfall::TooMany { cap: self.caps.files }),
            Some(Gap::Unreadable(Unreadable::TooMuch)) => Some(Shortfall::Uncounted),
            // What cannot be listed here cannot be by the command either, which runs as the same user.
            Some(Gap::Unreadable(_)) => None,
        };
        self.fall_short(shortfall.filter(|_| self.is_required(at, threat)));
    }

    fn fall_short(&mut self, shortfall: Option<Shortfall>) {
        self.at_risk.is_partial = true;
        self.at_risk.shortfall = self.at_risk.shortfall.take().or(shortfall);
    }

    /// Outside the workspace a call runs only because a person or a policy lets it, and so what fits is enough.
    fn is_required(&self, at: &str, threat: Threat) -> bool {
        threat > Threat::Possible && self.machine.root_of(at).is_some()
    }

    fn add_file(&mut self, file: &LostFile, threat: Threat) {
        self.add_file_within(file, threat, u64::MAX);
    }

    fn add_file_within(&mut self, LostFile { path, state, .. }: &LostFile, threat: Threat, most_bytes: u64) {
        if *state >= State::Untracked && *state != State::History && rebuildable::is_file(path) {
            return;
        }
        let is_required = self.is_required(path, threat);
        if let Some(known) = self.files.get_mut(path) {
            (known.threat, known.is_required) = (known.threat.max(threat), known.is_required || is_required);
            return;
        }
        match self.machine.host.stat(path) {
            Ok(found) if found.kind == FileKind::Special || found.size > most_bytes => {}
            Ok(found) => {
                let found = if found.kind == FileKind::Directory { Metadata { size: 0, ..found } } else { found };
                self.files.insert(path.clone(), Endangered { path: path.clone(), found, threat, is_required });
            }
            Err(FileError::Missing) => {}
            Err(_) => self.fall_short(is_required.then(|| Shortfall::Unreadable(path.clone()))),
        }
    }

    /// Those that go with a file, so that they come back with their modes.
    fn add_directories(&mut self, file: &LostFile, pattern: &str) {
        let depth = path::components(pattern).count();
        for directory in
            path::ancestors(&file.path).skip(1).take_while(|above| path::components(above).count() >= depth)
        {
            if self.files.get(directory).is_some_and(|known| known.threat == Threat::Deleted) {
                break;
            }
            self.add_file(&LostFile { path: directory.into(), is_directory: true, ..*file }, Threat::Deleted);
        }
    }

    fn add_sqlite_logs(&mut self, file: &LostFile) {
        for log in SQLITE_LOGS {
            self.add_file(&LostFile { path: format!("{}{log}", file.path), ..*file }, Threat::Replaced);
        }
    }

    /// Takes named losses first, and then the smallest.
    fn finish(mut self) -> AtRisk {
        let Caps { files: most_files, bytes: most_bytes, precaution_bytes } = self.caps;
        let mut files: Vec<Endangered> = std::mem::take(&mut self.files).into_values().collect();
        let required = || files.iter().filter(|file| file.is_required && file.found.kind != FileKind::Directory);
        let bytes = required().fold(0_u64, |sum, file| sum.saturating_add(file.found.size));
        if required().count() > most_files {
            self.fall_short(Some(Shortfall::TooMany { cap: most_files }));
        } else if let Some(largest) = required().max_by_key(|file| file.found.size).filter(|_| bytes > most_bytes) {
            self.fall_short(Some(Shortfall::TooLarge { bytes, cap: most_bytes, largest: largest.path.clone() }));
        }

        let mut by_claim: Vec<(bool, bool, u64, usize)> = (files.iter().enumerate())
            .map(|(at, file)| (!file.is_required, file.threat == Threat::Possible, file.found.size, at))
            .collect();
        order::sort(&mut by_claim);
        let (mut count, mut bytes, mut possible_bytes, mut left_out) = (0, 0_u64, 0_u64, BTreeSet::new());
        for (_, is_possible, size, at) in by_claim {
            if files.get(at).is_some_and(|file| file.found.kind == FileKind::Directory) {
                continue;
            }
            let possible_size = if is_possible { size } else { 0 };
            if count < most_files && size <= most_bytes - bytes && possible_size <= precaution_bytes - possible_bytes {
                (count, bytes, possible_bytes) = (count + 1, bytes + size, possible_bytes + possible_size);
            } else {
                left_out.insert(at);
            }
        }
        files = files.into_iter().enumerate().filter(|(at, _)| !left_out.contains(at)).map(|(_, file)| file).collect();

        let machine = self.machine;
        let roots = files.iter().filter_map(|file| machine.root_of(&file.path)).filter(|root| *root != machine.root());
        let other_roots = order::tree::<_, BTreeSet<_>>(roots).into_iter().map(String::from).collect();
        AtRisk { files, other_roots, is_partial: self.at_risk.is_partial || !left_out.is_empty(), ..self.at_risk }
    }
}

/// Completes "… cannot be copied first:".
impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mebibytes = |bytes: &u64| bytes.div_ceil(1 << 20);
        match self {
            Self::TooMany { cap } => write!(f, "it has too many files, since at most {cap} are kept for one call"),
            Self::TooLarge { bytes, cap, largest } => {
                let (bytes, cap, largest) = (mebibytes(bytes), mebibytes(cap), name::shown(largest));
                write!(
                    f,
                    "it is too large, at {bytes} MiB with {largest}, since at most {cap} MiB is kept for one call"
                )
            }
            Self::Unreadable(file) => write!(f, "{} cannot be read", name::shown(file)),
            Self::Uncounted => write!(f, "it has too many files to go through"),
        }
    }
}
