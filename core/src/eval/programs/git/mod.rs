//! `git`: finds the repository that a call works on, and says what the call does to it.

mod checks;
mod notes;
mod output;
mod remotes;
mod settings;
mod steps;
mod work_tree;

pub(in crate::eval) use notes::Notes;
pub(in crate::eval) use output::narrowed;

use crate::base::{path, text};
use crate::catalog::table::{Conduct, Role};
use crate::eval::Evaluator;
use crate::eval::flow::Outcome;
use crate::eval::paths::Follow;
use crate::eval::roles::Call;
use crate::facts::effects::{Action, Place, Purpose, Reading};
use crate::world::git::{Operation, Site, Step};

/// One call of git.
struct Git<'g> {
    call: &'g Call<'g>,
    site: Site,
    /// As the table spells it first: `stash pop`.
    verb: String,
    /// Those of `-c`.
    settings: Vec<(String, String)>,
    operands: Vec<String>,
    /// How many operands stand before `--`, where there is one.
    before_dashes: Option<usize>,
}

impl Git<'_> {
    fn has(&self, flag: &str) -> bool {
        self.call.invocation.has(flag)
    }

    fn value(&self, flag: &str) -> Option<String> {
        self.call.invocation.value(flag).map(String::from)
    }

    fn operand(&self, index: usize) -> Option<&str> {
        self.operands.get(index).map(String::as_str)
    }

    fn operands_from(&self, index: usize) -> Vec<String> {
        self.operands.get(index..).unwrap_or_default().to_vec()
    }

    /// The verb as it was typed, where the table has several in one entry.
    fn words(&self) -> Vec<&str> {
        self.call.invocation.prefix.iter().skip(1).map(String::as_str).collect()
    }
}

/// `git-reset` is `git reset`, and BFG is a history filter by another name.
pub(in crate::eval) fn verb(this: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let verb = call.invocation.prefix.first().and_then(|name| name.strip_prefix("git-")).unwrap_or("filter-repo");
    this.spawn(&[&["git".into(), verb.trim_end_matches(".exe").into()], call.tail(1).0].concat())
}

/// `patch`, which may be given git's own diff.
pub(in crate::eval) fn patch(this: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    if call.invocation.has("--reverse") && !call.invocation.has("--dry-run") {
        this.revert_piped_patch(call.argv, false);
    }
    this.apply(call)
}

pub(in crate::eval) fn git(this: &mut Evaluator<'_>, call: &mut Call<'_>) -> Outcome {
    let dirs = this.dirs.clone();
    this.change_directories(call);
    let directories = this.dirs.first().filter(|directory| text::has_wildcard(directory)).cloned();
    let changes = call.invocation.effects.contains(&Conduct::WriteHere);
    call.invocation.arguments.retain(|argument| argument.role != Role::Chdir);
    call.invocation.effects.retain(|conduct| *conduct != Conduct::WriteHere);

    let mut git = this.read_git(call);
    if let Some(outcome) = this.run_git_alias(&git, &dirs) {
        return outcome;
    }
    if matches!(git.words().as_slice(), ["diff" | "diff-index" | "status"]) {
        this.note_purpose(Purpose::LookForChanges);
    }
    this.run_configured_programs(&git);
    let is_connected = this.connect_git(&git);
    let printed = this.git_output(&git).or_else(|| this.checked_by_output(&git));
    let premise = this.checked_by_status(&git);
    // `for d in */` stands for each directory that it matches.
    let matched = directories.map(|glob| this.targets(&glob, Follow::Yes)).unwrap_or_default();
    for target in matched.into_iter().skip(1) {
        let site = Site { directory: target.path, ..git.site.clone() };
        let general = std::mem::replace(&mut git.site, site);
        this.git_steps(&git, changes);
        git.site = general;
    }
    this.git_steps(&git, changes);

    let is_echo = this.is_echo_of_credential(&git);
    if is_connected {
        call.invocation.effects.retain(|conduct| !matches!(conduct, Conduct::Query | Conduct::Network));
    }
    let mut outcome = this.apply_printing(call, printed.or(is_echo.then(|| text::Hole::Unknown.char().into())));
    if let Some(premise) = premise {
        outcome.ok = outcome.ok.map(|dirs| dirs.with(premise));
    }
    outcome
}

impl Evaluator<'_> {
    fn read_git<'g>(&mut self, call: &'g Call<'g>) -> Git<'g> {
        let invocation = &call.invocation;
        let path_of = |flag: &str, variable: &str| {
            let given = invocation.value(flag).map(String::from).or_else(|| self.git_variable(variable))?;
            Some(self.target(&given, Follow::Yes))
        };
        let here = self.target(".", Follow::Yes);
        let (git_dir, work_tree) = (path_of("--git-dir", "GIT_DIR"), path_of("--work-tree", "GIT_WORK_TREE"));
        for named in git_dir.iter().chain(&work_tree) {
            self.record(Action::Read(named.clone(), Reading::Names));
        }
        let is_made = git_dir.is_none() && work_tree.is_none() && self.git.made_at(&here.path).is_some();
        let site = Site {
            climbed: here.climbed || git_dir.iter().chain(&work_tree).any(|target| target.climbed),
            fresh: here.fresh,
            initialised: path::ancestors(&here.path).find_map(|above| self.git.initialised.get(above)).cloned(),
            is_new: is_made || self.frame.place != Place::Local,
            directory: here.path.clone(),
            git_dir: git_dir.map(|target| target.path),
            work_tree: work_tree.map(|target| target.path),
        };
        let dashes = call.argv.iter().position(|word| word == "--");
        let operands = invocation.operands().map(|operand| operand.value.replace(text::Hole::Perhaps.char(), ""));
        Git {
            call,
            site,
            verb: invocation.verb.join(" "),
            settings: self.settings_given(call),
            operands: operands.collect(),
            before_dashes: dashes.map(|dashes| invocation.operands().filter(|operand| operand.word < dashes).count()),
        }
    }

    /// A variable that the command, or the environment, hands to git.
    fn git_variable(&self, name: &str) -> Option<String> {
        self.lookup(name).map(|_| self.variable(name)).filter(|value| !value.is_empty())
    }

    fn record_step(&mut self, git: &Git<'_>, step: Step) {
        let switched_to = self.switched_to(&git.site).0.into_iter().next();
        self.record(Action::Git(Box::new(Operation { site: git.site.clone(), step, switched_to })));
    }

    /// The top of the work tree.
    fn git_top(&mut self, site: &Site) -> Option<String> {
        let made = self.git.made_at(&site.directory).map(|(top, _)| top.to_owned());
        let on_disk = || self.git_repository(site).map(|repository| repository.work_tree().to_owned());
        made.or_else(on_disk).filter(|top| path::is_absolute(top))
    }
}
