//! Verbs that reach other repositories, or make new ones.

use std::cell::OnceCell;
use std::rc::Rc;

use super::command_line::CommandLine;
use super::repository::Git;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::catalog::table::DeclaredEffect;
use crate::eval::process::{Follow, Scopes};
use crate::facts::effects::{Reading, Writing};
use crate::parse::syntax::Shell;
use crate::world::git::{Pathspec, Push, PushRequest, Site, Step, UpdateKind, split_url};

impl Git<'_, '_> {
    /// Records the connections of a verb whose remote can be worked out, and says whether it is one.
    pub(super) fn connect(&mut self) -> bool {
        let effects = &self.line.call.invocation.effects;
        if !effects.iter().any(|declared| matches!(declared, DeclaredEffect::Query | DeclaredEffect::Network)) {
            return false;
        }
        let urls = match self.line.verb.as_str() {
            "clone" | "submodule add" => self
                .line
                .operands
                .iter()
                .take(1)
                .filter(|_| self.line.words().last() != Some(&"update"))
                .cloned()
                .collect(),
            "push" => self.resolve_push(push_request(self.line)).urls,
            "fetch" | "pull" | "ls-remote" if !self.line.has("--all|--multiple") => {
                let remote = self.line.operand(0).unwrap_or("origin");
                vec![self.config().remote_url(remote).unwrap_or_else(|| remote.into())]
            }
            _ => Vec::new(),
        };
        let read_only = self.line.verb == "clone" || !effects.contains(&DeclaredEffect::Network);
        for url in &urls {
            if let Some(code) = url.strip_prefix("ext::") {
                self.runner().run_in_new_shell(code, Shell::Sh, &[]);
            }
            if url.starts_with('.') || path::is_absolute(url) {
                self.process.read(url, Reading::Names);
            } else {
                let unseen = Some(url.as_str()).filter(|url| text::has_opaque(url));
                self.process.connect(split_url(url).map(|(host, _)| host).or(unseen).unwrap_or_default(), read_only);
            }
        }
        !urls.is_empty()
    }

    fn resolve_push(&mut self, request: PushRequest) -> Push {
        let (config, current) = (self.config(), self.current_branches());
        let (repository, host) = (self.repository(), self.process.machine.host);
        let branches = OnceCell::new();
        let read = || repository.iter().flat_map(|it| it.branches(host)).chain(current.iter().cloned()).collect();
        let push = request.resolve(&config, &current, &|| Vec::clone(branches.get_or_init(read)));
        self.process.pay(3 * branches.get().map_or(0, Vec::len));
        push
    }

    pub(super) fn push(&mut self, request: PushRequest) {
        let push = self.resolve_push(request);
        self.record_step(Step::Push(push));
    }

    /// `git remote add` and its kin.
    pub(super) fn change_remote(&mut self, action: &str) {
        let section = format!("remote.{}", self.line.operand(0).unwrap_or_default());
        let key = format!("{section}.{}", if self.line.has("--push") { "pushurl" } else { "url" });
        match action {
            "add" | "set-url" if !self.line.has("--delete") => {
                self.set_setting(&key, self.line.operand(1), self.line.has("--add"))
            }
            "rename" | "remove" | "rm" => {
                let renamed = self.line.operand(1).map(|name| format!("remote.{name}"));
                Rc::make_mut(self.stored_config()).rename_section(&section, renamed.as_deref());
            }
            _ => {}
        }
        if self.line.has("--mirror") {
            self.set_setting(&format!("{section}.mirror"), Some("true"), false);
        }
        self.record_step(Step::Other);
    }

    pub(super) fn clone_repository(&mut self) {
        let url = self.line.operand(0).unwrap_or_default().trim_end_matches('/').trim_end_matches("/.git");
        let name = url.rsplit(['/', ':']).next().unwrap_or_default().trim_end_matches(".git");
        let name = if text::has_opaque(name) { Hole::Name.char().into() } else { name.to_owned() };
        let name = if self.line.has("--bare|--mirror") { name + ".git" } else { name };
        self.make_repository(self.line.operand(1).unwrap_or(&name), None, self.line.value("--branch"));
    }

    /// Notes a new work tree, which `owner`'s repository may have added.
    pub(super) fn make_repository(&mut self, word: &str, owner: Option<Site>, branch: Option<String>) {
        let top = self.process.target(word, Follow::Yes);
        let is_local = self.process.place.is_local() && path::is_absolute(&top.path);
        let is_empty = || self.process.machine.list(&top.path).is_some_and(|entries| entries.is_empty());
        let is_new = is_local && (top.fresh || !self.process.exists(&top.path) || is_empty());
        if is_new && owner.is_some() && !text::has_opaque(&top.path) {
            self.process.recorder.note_worktree(&top.path);
        }
        self.process.write(word, Writing::Inside);
        if is_new {
            self.process.make_entry(&top.path);
            self.process.repositories.note_made(&top.path, owner);
            if let Some(branch) = branch {
                let command = self.process.recorder.index();
                self.process.repositories.note_switch(top.path, command, &branch);
            }
        } else if is_local && !self.process.exists(&path::join(&top.path, ".git")) {
            self.process.repositories.note_initialised(top.path);
        }
    }

    pub(super) fn change_worktree(&mut self, action: &str) {
        let word = self.line.operand(0).unwrap_or_default();
        match (action, self.line.operand(1)) {
            ("add", start) => {
                let made = self.line.value("-b|-B");
                self.record_step(Step::SetBranches(made.iter().cloned().collect()));
                let branch = made.unwrap_or_else(|| start.unwrap_or(path::name(word)).into());
                self.make_repository(
                    word,
                    Some(self.line.site.clone()),
                    Some(branch).filter(|_| !self.line.has("--detach")),
                );
            }
            ("move", Some(to)) => {
                self.record_step(Step::Other);
                self.make_repository(&self.process.landing(word, to), Some(self.line.site.clone()), None);
            }
            ("remove", _) => {
                let path = self.process.target(word, Follow::Yes).path;
                self.record_step(Step::RemoveWorktree { path, force: self.line.has("--force") });
            }
            _ => self.record_step(Step::Other),
        }
    }

    /// `git submodule foreach`, in each submodule that is checked out.
    pub(super) fn for_each_submodule(&mut self) {
        let everything = Pathspec::everything();
        let found = self.repository().and_then(|it| it.submodules(self.process.machine.host, &everything).ok());
        let mut directories: Vec<String> = found.iter().flatten().map(|it| it.work_tree().to_owned()).collect();
        if directories.is_empty() {
            // There may be some by then, and they would be new.
            let unseen = path::join(&self.line.site.directory, &self.process.holes.labelled(Hole::Name, "$sm_path"));
            self.process.repositories.note_made(&unseen, None);
            directories.push(unseen);
        }
        let code = match self.line.operands.as_slice() {
            [code] => code.clone(),
            words => words.iter().map(|word| text::quote(word)).collect::<Vec<_>>().join(" "),
        };
        self.keeping_dirs(|this| {
            for directory in directories {
                this.process.move_into(&directory);
                this.runner().run_in_new_shell(&code, Shell::Sh, &[]);
            }
        });
    }
}

pub(super) fn push_request(line: &CommandLine<'_>) -> PushRequest {
    let kinds =
        [("--delete", UpdateKind::Delete), ("--force", UpdateKind::Force), ("--force-with-lease", UpdateKind::Lease)];
    let mut refspecs = line.operands_from(1);
    refspecs.extend(line.has("--all").then(|| "refs/heads/*".into()));
    refspecs.extend(line.has("--tags").then(|| "refs/tags/*".into()));
    PushRequest {
        remote: line.operand(0).map(String::from).or_else(|| line.value("--repo")),
        refspecs,
        kind: kinds.iter().find(|(flag, _)| line.has(flag)).map(|&(_, kind)| kind).unwrap_or_default(),
        mirror: line.has("--mirror"),
        prune: line.has("--prune"),
    }
}
