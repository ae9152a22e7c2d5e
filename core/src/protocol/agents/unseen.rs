//! Some agents can type into a program that is still running, and show that text to no hook. A shell left open would
//! let every later command past the guard.

use super::call::ToolCall;
use super::work::Work;
use crate::base::path;
use crate::judge::guard::{Judgement, Source};

const SHELLS: [&str; 8] = ["bash", "sh", "dash", "zsh", "ksh", "fish", "pwsh", "powershell"];
const INTERACTIVE: [&str; 9] = ["-i", "-l", "-s", "-il", "-li", "--login", "--norc", "--noprofile", "-noprofile"];

/// Denies such a shell, unless the user's own settings let it through.
pub fn tighten(call: &ToolCall, judgement: &mut Judgement) {
    let (true, Work::Command(text, _)) = (call.agent.places().hides_typing, &call.work) else { return };
    let Some((program, options)) = judgement.facts.commands.last().and_then(|last| last.program().split_first()) else {
        return;
    };
    let is_bare = SHELLS.contains(&path::name(program).trim_end_matches(".exe"))
        && options.iter().all(|option| INTERACTIVE.iter().any(|known| option.eq_ignore_ascii_case(known)));
    let is_fed = text.contains(['<', '|']);
    if is_bare && !is_fed && matches!(judgement.verdict.source, Source::Allowlist | Source::LocalOnly | Source::Model) {
        let reason = "It would leave a shell open, and what is typed into it could not be checked.";
        judgement.stop("open-shell", reason, "Run each command as a call of its own.");
    }
}
