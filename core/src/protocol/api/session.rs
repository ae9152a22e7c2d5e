//! One request's view of the guard, with the parts of the wire that every request shares.

use super::{Handle, Scope};
use crate::base::host::{Disk, Host};
use crate::history::gate::{self, Attempt, Passage};
use crate::judge::config::Mistake;
use crate::judge::guard::{self, Call, Context, Guard, Judgement, Question, Verdict};
use crate::judge::model;
use crate::world::machine::Workspace;

pub struct Session<'a> {
    pub guard: &'a mut Guard,
    pub body: &'a [u8],
    /// Lines for the user's standard error.
    pub notes: Vec<String>,
    pub disk: &'a dyn Disk,
    pub(super) host: &'a dyn Host,
    pub(super) workspace: &'a dyn Workspace,
    pub(super) scope: &'a Scope,
    pub(super) reply: Option<model::ModelReply>,
    pub(super) trapped: bool,
    pub(super) question: Option<model::ModelRequest>,
}

impl<'a> Session<'a> {
    pub fn context(&self) -> Context<'a> {
        let Scope { cwd, root, policy, online, .. } = self.scope;
        Context {
            workspace: self.workspace,
            root: root.as_deref(),
            policy: policy.as_deref(),
            online: *online,
            ..Context::new(self.host, cwd)
        }
    }

    /// [`Guard::check`], with the model's last word, or else the fallback after a trap.
    pub fn judge(&mut self, context: &Context<'_>, call: Call<'_>) -> Result<Judgement, Mistake> {
        if self.trapped {
            return Ok(guard::trapped(context).into());
        }
        let mut judgement = self.guard.check(context, call)?;
        self.notes.append(&mut judgement.notes);
        if let Some(verdict) = judgement.question.as_ref().and_then(|question| self.consult(question)) {
            judgement.question = None;
            judgement.overrule(verdict);
        }
        Ok(judgement)
    }

    /// The disk, where the request may write to the history.
    pub fn saving_disk(&self) -> Option<&'a dyn Disk> {
        self.scope.save.then_some(self.disk)
    }

    /// The verdict on a call that comes from no agent's hook.
    pub fn verdict(&mut self, call: Call<'_>) -> Result<Verdict, Mistake> {
        let context = self.context();
        let Some(disk) = self.saving_disk() else { return Ok(self.judge(&context, call)?.verdict) };
        let attempt = Attempt { call, agent: None, conversation: None, turn: None, id: None };
        let Passage { judgement, copy, stop } =
            gate::admit(&context, disk, attempt, |context| self.judge(context, call))?;
        let stop = stop.and_then(|stop| stop.inspect_err(|fault| self.notes.push(fault.to_string())).ok());
        Ok(Verdict { entry: stop.map(|stop| stop.number).or(copy.map(|copy| copy.number)), ..judgement.verdict })
    }

    /// The model's verdict, where the host has brought its reply. Otherwise the host is asked to fetch it.
    pub fn consult(&mut self, question: &Question) -> Option<Verdict> {
        if self.reply.is_none() {
            self.question = Some(question.request.clone());
        }
        self.reply.as_ref().map(|reply| question.answer(reply))
    }

    // JavaScript compiles a function whole at its first call, so each request keeps to its own.
    #[inline(never)]
    pub(super) fn answer(mut self, request: impl Handle) -> String {
        let result = request.handle(&mut self).map_err(|mistake| mistake.to_string());
        super::encode(result, self.notes, self.question)
    }
}
