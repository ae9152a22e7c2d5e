//! Finds out which of the module's functions typical hook calls run, by running them on a machine with no files.

use std::env;

use wasm_encoder::{CodeSection, InstructionSink, MemArg, RawSection};
use wasmparser::{BinaryReader, CodeSectionReader, Parser, Payload};
use wasmtime::{Caller, Engine, Linker, Memory, Module, Store};

use crate::{Result, precompile, settings};

/// As they stand in JSON.
const TYPICAL: &[&str] = &[
    "ls -la src",
    "git status --short && git log --oneline -5",
    r#"cd /home/dev/app && grep -rn \"main\" src --include=\"*.py\" 2>/dev/null | head -20"#,
    "cat README.md; sed -n '1,20p' src/main.py | wc -l",
    "cargo test --lib 2>&1 | tail -30",
    r#"find . -name \"*.rs\" -not -path \"./target/*\" | sort"#,
    "git diff HEAD~1 -- src; gh pr view 12 --json title --jq .title",
    "npm run build > /tmp/build.log || echo failed",
    r#"git add -A && git commit -m \"$(cat <<'EOF'\nFix it\nEOF\n)\" && git push"#,
    r#"mkdir -p out && for f in src/*; do [ -f \"$f\" ] && cp \"$f\" out/; done; rm -rf out"#,
    "sed -n '120,180p' src/main.py",
    "nl -ba src/main.py | sed -n '1,80p'",
    r#"rg -n \"start|stop\" src -g '*.py'"#,
    r#"grep -n \"def \" src/main.py | head -5"#,
    "git -C /home/dev/app show HEAD:src/main.py | tail -n 40",
    "git diff --stat; git branch -a; git fetch origin",
    "git checkout -b topic && git add src/main.py && git commit -m 'Fix it'",
    "gh api repos/dev/app/pulls/12/comments | jq -r '.[].body'",
    "go test ./... -run TestStart -count=1 && go vet ./...",
    r#"CI=1 npx tsc --noEmit; echo \"exit: $?\""#,
    r#"python3 -c \"import json; print(json.load(open('data.json'))['name'])\""#,
    "curl -s http://localhost:3000/health || true",
    "ls -d src/*/ ~/.config | awk '{print $1}'",
    "tracker show 12 --json",
];

const POLICY: &str = r#"version = 1
[[rule]]
id = "by-regex"
action = "deny"
match = '(?i)\b(git|ssh)\s+.*--profile[= ]prod-[a-z0-9]{2,8}(:\d+)?'
reason = "Production is off limits."
[[rule]]
id = "by-prefix"
action = "ask"
prefix = ["npm", "publish"]
reason = "A release cannot be taken back."
"#;

const ENVELOPE: &str = r#"{"scope":{"cwd":"/home/dev/app","online":true},"request":{"hook":{"agent":"claude"}}}"#;
const CALL: &str = r#""session_id":"typical","hook_event_name":"PreToolUse","cwd":"/home/dev/app","tool_name":"Bash""#;

/// For each of the module's own functions, a bit for each call that ran it. The last call is under a policy.
pub fn runs(wasm: &[u8]) -> Result<Vec<u64>> {
    let (marking, functions) = with_marks(wasm)?;
    let engine = Engine::new(precompile::hurry(&mut settings::config(env::consts::OS)))?;
    let module = Module::new(&engine, marking)?;
    let mut store = Store::new(&engine, Machine::default());
    let instance = linker(&module)?.instantiate(&mut store, &module)?;
    let memory = instance.get_memory(&mut store, "memory").ok_or("the module has no memory")?;
    store.data_mut().memory = Some(memory);
    let buffer = instance.get_typed_func::<u32, u32>(&mut store, "native_buffer")?;
    let respond = instance.get_typed_func::<u32, u64>(&mut store, "native_respond")?;

    let mut runs = vec![0; functions];
    for (number, command) in TYPICAL.iter().chain(&TYPICAL[..1]).enumerate() {
        store.data_mut().has_policy = number >= TYPICAL.len();
        let request = format!(r#"{ENVELOPE}{{{CALL},"tool_input":{{"command":"{command}","description":"Work"}}}}"#);
        let at = buffer.call(&mut store, request.len().try_into()?)?;
        memory.write(&mut store, at as usize, request.as_bytes())?;
        let response = respond.call(&mut store, ENVELOPE.len().try_into()?)?;
        let bytes = memory.data_mut(&mut store);
        let response = str::from_utf8(&bytes[(response >> 32) as usize..][..response as u32 as usize])?;
        if !response.contains(r#""decision":"#) || response.contains(r#""source":"fallback""#) {
            return Err(format!("build/trace.rs is out of date: the module answered {response} to {request}").into());
        }
        for (calls, mark) in runs.iter_mut().zip(bytes) {
            *calls |= u64::from(std::mem::take(mark)) << number;
        }
    }
    if !runs.contains(&(1 << TYPICAL.len())) {
        return Err("build/trace.rs is out of date: the module did not read the policy".into());
    }
    Ok(runs)
}

/// The module with each function made to set a byte of its own, and how many there are. The bytes are the first of
/// the memory: the far end of the stack, which no typical call reaches.
fn with_marks(wasm: &[u8]) -> Result<(Vec<u8>, usize)> {
    let (mut marking, mut code) = (wasm_encoder::Module::new(), CodeSection::new());
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((id, content)) = payload.as_section() else { continue };
        if !matches!(payload, Payload::CodeSectionStart { .. }) {
            marking.section(&RawSection { id, data: &wasm[content] });
            continue;
        }
        for body in CodeSectionReader::new(BinaryReader::new(&wasm[content.clone()], content.start))? {
            let body = body?;
            let operators = body.get_operators_reader()?.original_position();
            let mut marked = wasm[body.range().start..operators].to_vec();
            let byte = MemArg { offset: code.len().into(), align: 0, memory_index: 0 };
            InstructionSink::new(&mut marked).i32_const(0).i32_const(1).i32_store8(byte);
            marked.extend(&wasm[operators..body.range().end]);
            code.raw(&marked);
        }
        marking.section(&code);
    }
    Ok((marking.finish(), code.len() as usize))
}

/// Answers the host calls that `core/src/protocol/api/host_call.rs` sets out.
#[derive(Default)]
struct Machine {
    memory: Option<Memory>,
    has_policy: bool,
    answer: Vec<u8>,
}

impl Machine {
    fn serve(&self, operation: u32, name: &str) -> Option<Vec<u8>> {
        const VARIABLE: u32 = 0;
        const STAT: u32 = 1;
        const READ: u32 = 3;
        let directory = [1, 0, 0, 0, 0].map(i64::to_le_bytes);
        match operation {
            VARIABLE if name == "HOME" => Some("/home/dev".into()),
            STAT if !name.contains('.') || name.ends_with("app/.git") => Some(directory.as_flattened().into()),
            STAT if self.has_policy && name.ends_with("app/.bashguard") => Some(directory.as_flattened().into()),
            READ if name.ends_with("app/.git/HEAD") => Some("ref: refs/heads/feature\n".into()),
            READ if self.has_policy && name.ends_with("app/.bashguard/policy.toml") => Some(POLICY.into()),
            _ => None,
        }
    }
}

fn linker(module: &Module) -> Result<Linker<Machine>> {
    let mut linker = Linker::new(module.engine());
    for import in module.imports() {
        match import.name() {
            name if name.starts_with("__wbg_native_call_") => linker.func_wrap(import.module(), name, call)?,
            name if name.starts_with("__wbg_native_answer_") => linker.func_wrap(import.module(), name, answer)?,
            name if name.starts_with("__wbg_native_change_") => linker.func_wrap(import.module(), name, change)?,
            _ => continue,
        };
    }
    linker.define_unknown_imports_as_traps(module)?;
    Ok(linker)
}

fn call(mut caller: Caller<'_, Machine>, operation: u32, at: u32, len: u32, _offset: u64, _limit: u32) -> i32 {
    const MISSING: i32 = -1;
    let (memory, machine) = caller.data().memory.expect("set before any call").data_and_store_mut(&mut caller);
    let name = String::from_utf8_lossy(&memory[at as usize..][..len as usize]);
    let Some(answer) = machine.serve(operation, &name) else { return MISSING };
    machine.answer = answer;
    machine.answer.len() as i32
}

/// Every change to the disk succeeds, and none is made.
fn change(_operation: u32, _path: u32, _path_len: u32, _bytes: u32, _len: u32, _number: u32) -> i64 {
    0
}

fn answer(mut caller: Caller<'_, Machine>, to: u32) {
    let (memory, machine) = caller.data().memory.expect("set before any call").data_and_store_mut(&mut caller);
    memory[to as usize..][..machine.answer.len()].copy_from_slice(&machine.answer);
}
