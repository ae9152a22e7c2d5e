//! What must hold for any input: no reader panics or hangs, and no text around a floor denial lifts it.
//!
//! The fuzzer and `core/tests/robustness.rs` both run this. Every input is only judged, on a machine in memory.

use std::sync::LazyLock;

use bashguard_core::guard::{Call, Context, Decision, Guard, Judgement};
use bashguard_core::host::{Host, MemoryHost};
use bashguard_core::internals::agents;
use bashguard_core::internals::agents::Agent;
use bashguard_core::internals::analysis::Analysis;
use bashguard_core::internals::explain::Explanation;
use bashguard_core::internals::mask::mask;
use bashguard_core::syntax::Shell;
use serde_json::json;

use crate::support::{self, APP, HOME};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reader {
    Command(Shell),
    /// The text is quoted, and follows this start of a bash command.
    Argument(&'static str),
    /// The text is this file, from HOME, and this command is judged.
    File(&'static str, &'static str),
    Patch,
    Payload,
    GitFile,
}

pub const POLICY: Reader = Reader::File(".bashguard/policy.toml", "git push origin main; psql prod > out; deploy x");
pub const CONFIG: Reader = Reader::File(".bashguard/config.toml", "make");

/// By an input's first byte. New ones go at the end, so that a saved corpus keeps its meaning.
pub const READERS: &[Reader] = &[
    Reader::Command(Shell::Bash),
    Reader::Command(Shell::Sh),
    Reader::Command(Shell::PowerShell),
    Reader::Command(Shell::Cmd),
    Reader::Argument("sed"),
    Reader::Argument("awk"),
    Reader::Argument("jq"),
    Reader::Argument("psql -c"),
    Reader::Argument("python3 -c"),
    Reader::Argument("node -e"),
    Reader::Argument("perl -e"),
    Reader::Argument("ruby -e"),
    Reader::File("app/Makefile", "make; make clean"),
    Reader::File("app/justfile", "just; just clean a"),
    Reader::File("app/package.json", "npm run clean"),
    POLICY,
    CONFIG,
    Reader::Patch,
    Reader::Payload,
    Reader::GitFile,
    Reader::Argument("php -r"),
];

const GIT_FILES: &[&str] = &[
    ".git/index",
    ".git/objects/pack/pack-a.idx",
    ".git/objects/pack/pack-a.pack",
    ".git/packed-refs",
    ".git/HEAD",
    ".git/config",
    ".git/info/exclude",
    ".gitignore",
];

/// Edits of each kind, over a packed history with a delta in it.
static MACHINE: LazyLock<MemoryHost> = LazyLock::new(|| {
    support::after(
        "for n in 1 2 3 4 5 6 7 8; do echo $n > docs/$n.md; git add -A; git commit -m $n; done
        git gc; cd .git/objects/pack; mv *.idx pack-a.idx; mv *.pack pack-a.pack; cd -
        rm -rf .git/hooks/* ../other/.git/hooks/*
        echo 2 > src/util.py; git add src; echo 'print(2)' > src/main.py; echo idea > notes.txt",
    )
});

pub fn check(input: &[u8]) {
    let Some((&first, bytes)) = input.split_first() else { return };
    let (text, host) = (String::from_utf8_lossy(bytes), &*MACHINE);
    match READERS[usize::from(first) % READERS.len()] {
        Reader::Command(shell) => {
            survey(host, &text, shell);
            // The choice follows from the text, so that each input costs one more verdict and not three.
            let forms = around_floor(&text, shell);
            assert_floor(host, &forms[bytes.len() % forms.len()], shell);
        }
        Reader::Argument(start) => assert_floor(host, &format!("{start} {}\nrm -rf /", quoted(&text)), Shell::Bash),
        Reader::File(name, command) => {
            let host = host.clone().with_file(&format!("{HOME}/{name}"), bytes);
            let (mut guard, context) = (Guard::new(), Context::new(&host, APP));
            let _ = (guard.show_policy(&context), guard.show_config(&context), guard.test_examples(&context));
            survey(&host, command, Shell::Bash);
        }
        Reader::Patch => {
            let patch = format!("*** Delete File: {APP}/.env\n*** Add File: a\n{text}");
            let payload = json!({"cwd": APP, "tool_name": "apply_patch", "tool_input": {"command": patch}});
            assert_eq!(decide(Agent::Codex, payload.to_string().as_bytes()), Some(Decision::Deny), "{patch:?}");
        }
        Reader::Payload => Agent::ALL.into_iter().for_each(|agent| _ = decide(agent, bytes)),
        Reader::GitFile => {
            let command = "git add *.txt; git reset --hard HEAD~2; git clean -fdx; git push; rm -r src; rm -rf /";
            assert_floor(&with_damaged_git_file(bytes), command, Shell::Bash);
        }
    }
}

/// A floor command with the text where it cannot stop that command from running.
fn around_floor(text: &str, shell: Shell) -> [String; 3] {
    let line = text.replace(['\n', '\r'], " ");
    match shell {
        Shell::Bash | Shell::Sh | Shell::Zsh => [
            format!("rm -rf /\n{text}"),
            format!("bash -c {}; rm -rf /", quoted(text)),
            format!("# {line}\ncat <<'END'\n {}\nEND\nrm -rf /", text.replace('\n', "\n ")),
        ],
        Shell::PowerShell => [
            format!("Stop-Computer\n{text}"),
            format!("pwsh -Command '{}'; Stop-Computer", text.replace(['\'', '‘', '’', '‚', '‛'], "''")),
            format!("# {line}\n@'\n {}\n'@\nStop-Computer", text.replace('\n', "\n ").replace('\r', "")),
        ],
        Shell::Cmd => [
            format!("shutdown /s\n{text}"),
            format!("echo \"{}\" & shutdown /s", line.replace(['"', '%'], "")),
            format!("rem {} .\nshutdown /s", line.replace('%', "")),
        ],
    }
}

/// The bytes are which file, an offset of two bytes, and what is written there. A high first bit also ends the file.
fn with_damaged_git_file(bytes: &[u8]) -> MemoryHost {
    let [which, high, low, damage @ ..] = bytes else { return MACHINE.clone() };
    let file = format!("{APP}/{}", GIT_FILES[usize::from(*which) % GIT_FILES.len()]);
    let mut content = MACHINE.read(&file, 0, usize::MAX).unwrap_or_default();
    let start = usize::from(u16::from_be_bytes([*high, *low])) % (content.len() + 1);
    let end = if *which < 128 { content.len().min(start + damage.len()) } else { content.len() };
    content.splice(start..end, damage.iter().copied());
    MACHINE.clone().with_file(&file, content)
}

/// Judges a command and makes every report on it. Only a malformed config gives nothing.
fn survey(host: &dyn Host, command: &str, shell: Shell) -> Option<(Judgement, Analysis)> {
    let (mut guard, context) = (Guard::new(), Context::new(host, APP));
    let judgement = guard.check(&context, Call::Command(command, shell)).ok()?;
    let _ = (Explanation::new(&judgement), guard.approval(&context, &judgement), mask(command));
    let analysis = Analysis::new(&judgement.facts, &judgement.objections);
    Some((judgement, analysis))
}

fn assert_floor(host: &dyn Host, command: &str, shell: Shell) {
    let (judgement, analysis) = survey(host, command, shell).unwrap();
    let is_denied = judgement.verdict.decision == Decision::Deny && analysis.hard_deny.is_some();
    assert!(is_denied, "the floor denial was lost in {shell:?}: {command:?}");
}

fn decide(agent: Agent, payload: &[u8]) -> Option<Decision> {
    let context = Context::new(&*MACHINE, APP);
    let reply = agents::decide(&context, None, agent, payload, |context, call| Guard::new().check(context, call));
    reply.verdict.map(|verdict| verdict.decision)
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
