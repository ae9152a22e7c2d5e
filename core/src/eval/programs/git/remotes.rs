//! Verbs that reach other repositories, or make new ones.

use std::rc::Rc;

use super::Git;
use crate::base::address::host_of;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::table::Conduct;
use crate::eval::Evaluator;
use crate::eval::paths::Follow;
use crate::facts::effects::{Action, Place, Reading, Writing};
use crate::parse::syntax::Shell;
use crate::world::git::{PushRequest, Site, Step, UpdateKind, split_url};

impl Evaluator<'_> {
    /// Records the connections of a verb whose remote can be worked out, and says whether it is one.
    pub(super) fn connect_git(&mut self, git: &Git<'_>) -> bool {
        let effects = &git.call.invocation.effects;
        if !effects.iter().any(|conduct| matches!(conduct, Conduct::Query | Conduct::Network)) {
            return false;
        }
        let urls = match git.verb.as_str() {
            "clone" | "submodule add" => {
                git.operands.iter().take(1).filter(|_| git.words().last() != Some(&"update")).cloned().collect()
            }
            "push" => self.resolve_push(git, push_request(git)).urls,
            "fetch" | "pull" | "ls-remote" if !git.has("--all|--multiple") => {
                let remote = git.operand(0).unwrap_or("origin");
                vec![self.git_config(git).remote_url(remote).unwrap_or_else(|| remote.into())]
            }
            _ => Vec::new(),
        };
        let read_only = git.verb == "clone" || !effects.contains(&Conduct::Network);
        for url in &urls {
            if let Some(code) = url.strip_prefix("ext::") {
                self.run_in_new_shell(code, Shell::Sh, &[]);
            }
            if url.starts_with('.') || path::is_absolute(url) {
                self.read(url, Reading::Names);
            } else {
                self.record(Action::Connect { host: split_url(url).and_then(|(host, _)| host_of(host)), read_only });
            }
        }
        !urls.is_empty()
    }

    fn resolve_push(&mut self, git: &Git<'_>, request: PushRequest) -> crate::world::git::Push {
        let (config, current) = (self.git_config(git), self.current_branches(&git.site));
        let (repository, host) = (self.git_repository(&git.site), self.machine.host);
        let local = || repository.iter().flat_map(|it| it.branches(host)).chain(current.iter().cloned()).collect();
        request.resolve(&config, &current, &local)
    }

    pub(super) fn push(&mut self, git: &Git<'_>, request: PushRequest) {
        let push = self.resolve_push(git, request);
        self.record_step(git, Step::Push(push));
    }

    /// `git remote add` and its kin.
    pub(super) fn change_remote(&mut self, git: &Git<'_>, action: &str) {
        let section = format!("remote.{}", git.operand(0).unwrap_or_default());
        let key = format!("{section}.{}", if git.has("--push") { "pushurl" } else { "url" });
        match action {
            "add" | "set-url" if !git.has("--delete") => {
                self.set_git_setting(git, &key, git.operand(1), git.has("--add"))
            }
            "rename" | "remove" | "rm" => {
                let renamed = git.operand(1).map(|name| format!("remote.{name}"));
                Rc::make_mut(self.stored_config(&git.site)).rename_section(&section, renamed.as_deref());
            }
            _ => {}
        }
        if git.has("--mirror") {
            self.set_git_setting(git, &format!("{section}.mirror"), Some("true"), false);
        }
        self.record_step(git, Step::Other);
    }

    pub(super) fn clone_repository(&mut self, git: &Git<'_>) {
        let url = git.operand(0).unwrap_or_default().trim_end_matches('/').trim_end_matches("/.git");
        let name = url.rsplit(['/', ':']).next().unwrap_or_default().trim_end_matches(".git");
        let name = if text::has_opaque(name) { Hole::Name.char().into() } else { name.to_owned() };
        let name = if git.has("--bare|--mirror") { name + ".git" } else { name };
        self.make_repository(git.operand(1).unwrap_or(&name), None, git.value("--branch"));
    }

    /// Notes a new work tree, which `owner`'s repository may have added.
    pub(super) fn make_repository(&mut self, word: &str, owner: Option<Site>, branch: Option<String>) {
        let top = self.target(word, Follow::Yes);
        let is_local = self.frame.place == Place::Local && path::is_absolute(&top.path);
        let is_empty = || self.machine.host.list(&top.path).is_ok_and(|entries| entries.is_empty());
        let is_new = is_local && (top.fresh || !self.exists(&top.path) || is_empty());
        if is_new && owner.is_some() && !text::has_opaque(&top.path) {
            self.facts.new_worktrees.insert(top.path.clone());
        }
        self.write(word, Writing::Inside);
        if is_new {
            self.make_entry(&top.path);
            self.git.made.insert(top.path.clone(), owner);
            let site = Site { directory: top.path, is_new: true, ..Site::default() };
            branch.inspect(|branch| self.note_switch(&site, branch));
        } else if is_local && !self.exists(&path::join(&top.path, ".git")) {
            self.git.initialised.insert(top.path);
        }
    }

    pub(super) fn change_worktree(&mut self, git: &Git<'_>, action: &str) {
        let word = git.operand(0).unwrap_or_default();
        match (action, git.operand(1)) {
            ("add", start) => {
                let made = git.value("-b|-B");
                self.record_step(git, Step::SetBranches(made.iter().cloned().collect()));
                let branch = made.unwrap_or_else(|| start.unwrap_or(path::name(word)).into());
                self.make_repository(word, Some(git.site.clone()), Some(branch).filter(|_| !git.has("--detach")));
            }
            ("move", Some(to)) => {
                self.record_step(git, Step::Other);
                self.make_repository(&self.landing(word, to, false), Some(git.site.clone()), None);
            }
            // Without force, git keeps one that holds any work.
            ("remove", _) if git.has("--force") => {
                self.record_step(git, Step::RemoveWorktree { path: self.target(word, Follow::Yes).path });
            }
            _ => self.record_step(git, Step::Other),
        }
    }

    /// `git submodule foreach`, in each submodule that is checked out.
    pub(super) fn for_each_submodule(&mut self, git: &Git<'_>) {
        let everything = crate::world::git::Pathspec::everything();
        let found = self.git_repository(&git.site).and_then(|it| it.submodules(self.machine.host, &everything).ok());
        let mut directories: Vec<String> = found.iter().flatten().map(|it| it.work_tree().to_owned()).collect();
        if directories.is_empty() {
            // There may be some by then, and they would be new.
            let unseen = path::join(&git.site.directory, &self.hole(Hole::Name, "$sm_path"));
            self.git.made.insert(unseen.clone(), None);
            directories.push(unseen);
        }
        let code = match git.operands.as_slice() {
            [code] => code.clone(),
            words => words.iter().map(|word| text::quote(word)).collect::<Vec<_>>().join(" "),
        };
        let dirs = self.dirs.clone();
        for directory in directories {
            self.move_into(&directory);
            self.run_in_new_shell(&code, Shell::Sh, &[]);
        }
        self.dirs = dirs;
    }
}

pub(super) fn push_request(git: &Git<'_>) -> PushRequest {
    let kinds =
        [("--delete", UpdateKind::Delete), ("--force", UpdateKind::Force), ("--force-with-lease", UpdateKind::Lease)];
    let mut refspecs = git.operands_from(1);
    refspecs.extend(git.has("--all").then(|| "refs/heads/*".into()));
    refspecs.extend(git.has("--tags").then(|| "refs/tags/*".into()));
    PushRequest {
        remote: git.operand(0).map(String::from).or_else(|| git.value("--repo")),
        refspecs,
        kind: kinds.iter().find(|(flag, _)| git.has(flag)).map(|&(_, kind)| kind).unwrap_or_default(),
        mirror: git.has("--mirror"),
        prune: git.has("--prune"),
    }
}
