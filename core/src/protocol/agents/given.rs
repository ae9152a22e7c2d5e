//! The directories that a person has given an agent, beside its project.
//!
//! No payload names them, but for Cursor's. They stand in the agent's settings, and Claude Code and Codex note those
//! from the command line in the conversation's transcript. All this is read only once a call has been stopped.

use serde_json::Value;

use super::call::ToolCall;
use crate::base::host::Host;
use crate::base::order;
use crate::base::path;
use crate::base::text::{self, encoding};
use crate::catalog::agents::AgentPlaces;
use crate::judge::config::Mistake;
use crate::judge::guard::{Context, Decision, Judgement};
use crate::world::documents;
use crate::world::git::Repositories;
use crate::world::machine::{Location, is_system_directory};

/// So much is read of a transcript's start, and as much of its end.
const TRANSCRIPT_PART: usize = 4 << 20;
const MAX_DIRECTORIES: usize = 64;

struct Reader<'a> {
    host: &'a dyn Host,
    places: &'static AgentPlaces,
    home: &'a str,
    project: &'a str,
}

/// Has the call judged, and where it is stopped, judged again with the given directories as workspace.
pub fn judge_with<T>(
    call: &ToolCall,
    context: &Context<'_>,
    mut judge: impl FnMut(&Context<'_>) -> Result<T, Mistake>,
    judgement_of: fn(&T) -> &Judgement,
) -> Result<T, Mistake> {
    let first = judge(context)?;
    if judgement_of(&first).verdict.decision == Decision::Allow {
        return Ok(first);
    }
    let location = Location::find(context.host, context.workspace, context.cwd, context.root, context.project);
    let given = location.home.as_ref().map(|home| directories(context.host, call, home, &location.root));
    match given.filter(|given| !given.is_empty()) {
        Some(given) => judge(&Context { roots: &[context.roots, &given].concat(), ..*context }),
        None => Ok(first),
    }
}

fn directories(host: &dyn Host, call: &ToolCall, home: &str, project: &str) -> Vec<String> {
    let places = call.agent.places();
    let reader = Reader { host, places, home, project };

    let of_user = places.user_settings.iter().map(|file| places.locate(host, home, file));
    let mut given: Vec<String> = of_user.flat_map(|file| reader.in_settings(&file)).collect();
    // Whoever can commit to the project is not the person at the keyboard.
    let mut planted = Vec::new();
    for file in places.project_settings.iter().map(|file| path::join(project, file)) {
        let named = reader.in_settings(&file);
        let is_personal = || places.local_hook_files.contains(&path::name(&file)) && !is_tracked(host, &file);
        if !named.is_empty() && is_personal() { &mut given } else { &mut planted }.extend(named);
    }
    let noted = call.transcript.as_deref().map(|file| reader.in_transcript(file)).unwrap_or_default();
    given.extend(noted.into_iter().filter(|directory| !planted.contains(directory)));
    given.extend(call.open_folders.iter().cloned());

    // Home holds the keys and every other project, so it is too much to mean as a place of work.
    given.retain(|at| !is_system_directory(at) && !path::is_within(home, at) && !path::is_same(at, project));
    order::sort(&mut given);
    given.dedup();
    given.truncate(MAX_DIRECTORIES);
    given
}

fn is_tracked(host: &dyn Host, file: &str) -> bool {
    Repositories::default().around(host, file).is_some_and(|repository| {
        path::relative_to(file, repository.work_tree())
            .is_none_or(|below| repository.tracks(host, below).unwrap_or(true))
    })
}

impl Reader<'_> {
    fn in_settings(&self, file: &str) -> Vec<String> {
        let document = documents::read(self.host, file).unwrap_or_default();
        match documents::at(&document, self.places.given_key) {
            // OpenCode maps globs to what is done about them.
            Some(Value::Object(globs)) => {
                let allowed = globs.iter().filter(|(_, action)| *action == "allow");
                let directories = allowed.map(|(glob, _)| glob.trim_end_matches(['*', '/']));
                directories.filter(|it| !it.is_empty() && !it.contains(['*', '?'])).map(|it| self.locate(it)).collect()
            }
            listed => documents::strings(listed).map(|directory| self.locate(directory)).collect(),
        }
    }

    /// The latest record that lists them counts.
    fn in_transcript(&self, file: &str) -> Vec<String> {
        let Some(key) = self.places.transcript_key.rsplit('.').next().filter(|key| !key.is_empty()) else {
            return Vec::new();
        };
        let last_part = self.host.stat(file).map_or(0, |found| found.size.saturating_sub(TRANSCRIPT_PART as u64));
        let in_part = |offset| {
            let bytes = self.host.read(file, offset, TRANSCRIPT_PART).ok()?;
            encoding::to_text(&bytes).lines().rev().filter(|line| line.contains(key)).find_map(|line| {
                let record: Value = serde_json::from_str(line).ok()?;
                let listed = documents::at(&record, self.places.transcript_key)?;
                Some(documents::strings(Some(listed)).map(|directory| self.locate(directory)).collect())
            })
        };
        in_part(last_part).or_else(|| (last_part > 0).then(|| in_part(0))?).unwrap_or_default()
    }

    fn locate(&self, written: &str) -> String {
        let written = text::sanitize(written);
        let written = if path::is_windows(self.project) { path::from_windows(&written) } else { written.into_owned() };
        let below_home = ["~", "$HOME"].iter().find_map(|home| path::relative_to(&written, home));
        below_home.map_or_else(|| path::join(self.project, &written), |below| path::join(self.home, below))
    }
}
