//! Which files and variables hold secrets. They are known by name, whether they exist or not.

use super::secret_names::{is_public_variable, is_secret_name, is_secret_variable, is_template};
use super::zones::starts_with_glob;
use super::{Machine, Target, Zone};
use crate::base::text::{self, encoding, scan};
use crate::base::{credential, path};
use crate::catalog::{agents, secrets};
use crate::world::effort::Cost;

/// A shared env file is small. A longer one is not read, and stays secret.
const MAX_SHARED_BYTES: usize = 256 << 10;

/// How much of a file is secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    /// A key, or a file of credentials.
    Whole,
    /// An env file, where plain settings stand among the secrets.
    Settings,
    /// An ordinary file of a kind that people put secrets in. Only a look tells.
    Possible,
}

impl Machine<'_> {
    pub fn is_secret(&self, target: &Target) -> bool {
        if self.is_stored(target) {
            return true;
        }
        if let Some(answer) = self.workspace.is_secret(&target.path) {
            return answer;
        }
        let by_default = |at: &str| self.is_secret_path(at) && !self.is_shared_settings(at);
        let is_named = |at: &str| self.additions.is_secret_file(at).unwrap_or_else(|| by_default(at));
        let by_name = is_named(&target.path) || target.named != target.path && is_named(&target.named);
        // A cache is scratch, but a login that a tool keeps in one is still a login.
        by_name && (self.zone(target) != Zone::Scratch || self.is_credential(&target.path))
    }

    pub fn secrecy(&self, target: &Target) -> Option<Secrecy> {
        let at = target.path.as_str();
        if self.is_secret(target) {
            let is_settings = [at, &target.named].into_iter().any(|at| is_settings_name(path::name(at)));
            return Some(if is_settings { Secrecy::Settings } else { Secrecy::Whole });
        }
        let is_possible = (may_hold_secret(at) || may_hold_secret(&target.named))
            && self.workspace.is_secret(at).or_else(|| self.additions.is_secret_file(at)).is_none()
            && self.zone(target) != Zone::Scratch
            && !self.is_shared_settings(at);
        is_possible.then_some(Secrecy::Possible)
    }

    pub fn is_secret_variable(&self, name: &str) -> bool {
        self.additions.is_secret_variable(name).unwrap_or_else(|| is_secret_variable(name))
    }

    pub fn is_public_variable(&self, name: &str) -> bool {
        is_public_variable(name) && !self.is_secret_variable(name)
    }

    /// Whether reading everything under this directory reads credentials, as in `~/.ssh`.
    pub fn holds_credentials(&self, target: &Target) -> bool {
        let in_home = self.home().and_then(|home| path::relative_to(&target.path, home));
        self.is_stored(target) || in_home.is_some_and(|rest| secrets::KEY_DIRECTORIES.contains(&rest))
    }

    /// Whether a pattern could name a file that has any [`Secrecy`]. Most name source code, and spare a walk.
    pub fn may_name_secret(&self, pattern: &str) -> bool {
        !is_source(pattern) || !self.additions.secrets.is_empty()
    }

    /// A quick test of the names in one directory, which leaves few for [`Self::secrecy`].
    pub fn secret_names_in(&self, directory: &str) -> impl Fn(&str) -> bool + use<> {
        let is_in_home = self
            .home()
            .and_then(|home| path::relative_to(directory, home))
            .is_some_and(|below| below.is_empty() || below.starts_with('.') || below.starts_with("Library/Keychains"));
        let is_of_system = ["/etc", "/run/secrets"].iter().any(|system| path::is_within(directory, system));
        let is_special = (is_in_home || is_of_system) && self.root_of(directory).is_none()
            || path::name(directory).starts_with('.')
            || self.usual_places(directory).next().is_some();
        let takes_all = !self.additions.secrets.is_empty();
        move |name: &str| {
            takes_all
                || !is_source(name)
                    && (is_special || may_hold_secret(name) || is_secret_name(&name.to_ascii_lowercase()))
        }
    }

    fn is_secret_path(&self, at: &str) -> bool {
        let name = path::name(at).to_ascii_lowercase();
        if is_template(&name) || name.ends_with(".pub") {
            return false;
        }
        is_secret_name(&name)
            || secrets::SYSTEM_FILES.iter().any(|file| is_system_file(at, file))
            || self.is_credential(at)
    }

    /// Whether it is one of the credentials that programs keep in the home directory.
    fn is_credential(&self, at: &str) -> bool {
        let is_listed = |rest: &str| match rest.strip_prefix(".ssh/") {
            Some(file) => !secrets::PUBLIC_IN_SSH.iter().any(|public| file.starts_with(public)),
            None => {
                let mut listed = secrets::IN_HOME.iter().copied().chain(agents::all(|agent| agent.credentials));
                listed.any(|secret| starts_with_glob(rest, secret))
            }
        };
        // These tests spare most paths the look-ups of the home directory and of the variables.
        let may_be_in_home = scan::find(at, "/.").is_some() || scan::find(at, "/Library/").is_some();
        let name = path::name(at);
        let may_be_moved = agents::all(|agent| agent.credentials).any(|file| file.ends_with(name));
        may_be_in_home && self.home().and_then(|home| path::relative_to(at, home)).is_some_and(is_listed)
            || may_be_moved && self.usual_places(at).any(|usual| is_listed(&usual))
    }

    /// Whether it is an env file for tests or development that the project shares, with no real credential in it.
    fn is_shared_settings(&self, at: &str) -> bool {
        let name = path::name(at);
        let is_shareable = match name.strip_prefix(".env.") {
            Some(stage) => secrets::SHARED_STAGES.contains(&stage),
            None => name.ends_with(".env") && !is_secret_name(name),
        };
        let is_harmless = |bytes: Vec<u8>| {
            self.effort.note(Cost::Paths(bytes.len() / 4));
            bytes.len() < MAX_SHARED_BYTES && !credential::looks_real(&encoding::to_text(&bytes))
        };
        is_shareable
            && text::is_known(at)
            && self.effort.spend(Cost::Read(0)).is_ok()
            && self.host.read(at, 0, MAX_SHARED_BYTES).is_ok_and(is_harmless)
            && self.is_committed(at)
    }
}

fn is_system_file(at: &str, glob: &str) -> bool {
    matches!((at.strip_prefix('/'), glob.strip_prefix('/')), (Some(at), Some(glob)) if starts_with_glob(at, glob))
}

fn is_source(name: &str) -> bool {
    scan::cut_last(name, b'.').is_some_and(|(_, extension)| scan::is_one_of(extension, secrets::SOURCE_EXTENSIONS))
}

fn is_settings_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with(".env.") || name.ends_with(".env") || name == ".dev.vars"
}

fn may_hold_secret(at: &str) -> bool {
    let name = path::name(at);
    let is_listed =
        scan::is_one_of(name, secrets::MAY_HOLD) || secrets::MAY_HOLD_ENDINGS.iter().any(|end| at.ends_with(end));
    is_listed && !is_template(&format!(".{name}"))
}
