//! Reads files: records the effect, and gives what a file holds as far as that is known.

use super::Process;
use super::paths::Follow;
use super::state::disk::Made;
use super::state::holes::Origin;
use crate::base::path;
use crate::base::text::Hole;
use crate::facts::effects::{Action, Reading, Target};

const LONG_DIRECTORY: usize = 96;

impl Process<'_> {
    /// Records a read of a file whose content is not passed on.
    pub fn read(&mut self, word: &str, reading: Reading) -> Vec<Target> {
        let targets = match reading {
            // Each look holds a copy of the working directory. With no budget left, one in a long one may be anywhere.
            Reading::Names
                if self.budget.is_spent() && self.cwd().len() > LONG_DIRECTORY && !path::is_absolute(word) =>
            {
                vec![Target::at(&String::from(Hole::Unknown.char()))]
            }
            Reading::Names if !word.is_empty() => vec![self.target(word, Follow::Yes)],
            _ => self.targets(word, Follow::Yes),
        };
        for target in targets.iter().filter(|target| !target.path.starts_with("/dev/fd/") && target.path != "/dev/null")
        {
            self.record(Action::Read(target.clone(), reading));
        }
        targets
    }

    /// Records a read, and gives the content: known where an earlier step wrote it, else a hole.
    pub fn read_content(&mut self, word: &str) -> String {
        self.read_as(word, Reading::Content)
    }

    pub fn read_as(&mut self, word: &str, reading: Reading) -> String {
        match word {
            "-" | "/dev/stdin" | "/dev/fd/0" => return self.input(),
            "/dev/null" => return String::new(),
            _ => {}
        }
        if let Some(host) = socket_host(word) {
            self.record(Action::Connect { host: Some(host.into()), read_only: false });
            return Hole::Downloaded.char().into();
        }
        let contents: Vec<String> =
            self.read(word, reading).iter().map(|target| self.content(target, reading)).collect();
        match <[String; 1]>::try_from(contents) {
            Ok([only]) => only,
            Err(contents) => self.of_several(&contents),
        }
    }

    fn content(&mut self, target: &Target, reading: Reading) -> String {
        if self.place.is_local() || self.place.mounted(target).is_some() {
            let local = self.place.mounted(target).map(|(_, local)| local);
            let target = local.as_ref().unwrap_or(target);
            if let Some(secrets) = self.secret_content(target, reading) {
                return secrets;
            }
        }
        match self.disk.get(&target.path).cloned() {
            Some(Made::File(content)) => self.budget.afford(&content),
            _ => {
                let label = format!("$(< {})", target.path);
                self.holes.from(Origin::File(target.path.clone()), Hole::Unknown, &label) + "\n"
            }
        }
    }
}

/// The host of bash's `/dev/tcp/host/port`.
pub fn socket_host(name: &str) -> Option<&str> {
    name.strip_prefix("/dev/tcp/").or_else(|| name.strip_prefix("/dev/udp/"))?.split('/').next()
}
