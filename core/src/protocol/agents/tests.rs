//! Payloads as the agents send them, and the calls that they describe.

use super::Agent::{self, Claude, Codex, Copilot, Cursor, Gemini, OpenCode};
use super::call::ToolCall;
use super::work::Work;
use super::{MAX_PAYLOAD_BYTES, decide};
use crate::base::host::MemoryHost;
use crate::judge::guard::{Call, Context, Guard};

fn host() -> MemoryHost {
    MemoryHost::default().with_var("HOME", "/home/dev").with_directory("/app/.git").with_file(
        "/rollout.jsonl",
        r#"{"type":"session_meta","payload":{"id":"1","cwd":"/app/src","base_instructions":"cut sho"#,
    )
}

fn read(agent: Agent, payload: &str) -> Option<ToolCall> {
    ToolCall::read(&host(), agent, payload.as_bytes(), "/process")
}

fn tool(agent: Agent, name: &str, input: &str) -> Option<ToolCall> {
    read(agent, &format!(r#"{{"cwd":"/app/src","tool_input":{input},"tool_name":"{name}"}}"#))
}

fn shown(call: Option<ToolCall>) -> String {
    call.map_or("nothing".into(), |call| match &call.work {
        Work::Command(text, shell) => format!("{shell:?} {text}"),
        Work::Files(_) | Work::Mcp(_) => call.work.shown(),
    })
}

#[test]
fn each_tool_is_read_by_its_own_arguments() {
    #[rustfmt::skip]
    let cases = [
        (Claude, "Bash", r#"{"command":"ls\n","timeout":5}"#, "Bash ls\n"),
        (Claude, "PowerShell", r#"{"command":"ls"}"#, "PowerShell ls"),
        (Claude, "Monitor", r#"{"command":"ls"}"#, "Bash ls"),
        (Claude, "Monitor", r#"{"ws":{"url":"x"}}"#, "nothing"),
        (Claude, "Read", r#"{"file_path":"a"}"#, "read a"),
        (Claude, "Write", r#"{"content":"\"file_path\":\"b\"","file_path":"a"}"#, "write a"),
        (Claude, "Edit", r#"{"file_path":"a"}"#, "edit a"),
        (Claude, "MultiEdit", r#"{"file_path":"a","edits":[{}]}"#, "edit a"),
        (Claude, "NotebookEdit", r#"{"notebook_path":"a"}"#, "edit a"),
        (Claude, "Grep", r#"{"pattern":"x","glob":".env*","output_mode":"content"}"#, "search . (.env*)"),
        (Claude, "Grep", r#"{"pattern":"x","glob":".env*"}"#, "list ."),
        (Gemini, "grep_search", r#"{"pattern":"x","names_only":true}"#, "list ."),
        (Claude, "Glob", r#"{"pattern":"*","path":"/etc"}"#, "list /etc"),
        (Claude, "WebFetch", r#"{"command":"ls"}"#, "nothing"),
        (Claude, "run_shell_command", r#"{"command":"ls"}"#, "nothing"),
        (Claude, "Bash", r#"{"command":["ls"]}"#, "nothing"),
        (Claude, "Bash", r#"{"path":3,"command":"a \ud800; b"}"#, "Bash a \u{fffd}\u{fffd}\u{fffd}; b"),
        (Codex, "Bash", r#"{"command":"ls"}"#, "Bash ls"),
        (Codex, "Bash", r#"{"command":"apply_patch <<'E'\n*** Delete File: a\nE"}"#, "delete a"),
        (Codex, "apply_patch", r#"{"command":"*** Add File: a\n+rm -rf /"}"#, "write a"),
        (Codex, "view_image", r#"{"path":"a"}"#, "read a"),
        (Gemini, "run_shell_command", r#"{"command":"ls"}"#, "Bash ls"),
        (Gemini, "write_file", r#"{"file_path":"a"}"#, "write a"),
        (Gemini, "replace", r#"{"file_path":"a"}"#, "edit a"),
        (Gemini, "read_many_files", r#"{"include":["a","*.md"]}"#, "read a; search . (*.md)"),
        (Gemini, "grep_search", r#"{"pattern":"x","dir_path":"d"}"#, "search d"),
        (OpenCode, "bash", r#"{"command":"ls"}"#, "Bash ls"),
        (OpenCode, "shell", r#"{"command":"ls"}"#, "Bash ls"),
        (OpenCode, "read", r#"{"filePath":"a"}"#, "read a"),
        (OpenCode, "edit", r#"{"path":"a"}"#, "edit a"),
        (OpenCode, "patch", r#"{"patchText":"*** Update File: a\n*** Move to: b"}"#, "edit a; move a to b"),
        (OpenCode, "grep", r#"{"pattern":"x","include":"*.pem"}"#, "search . (*.pem)"),
        (Cursor, "Delete", r#"{"file_path":"a"}"#, "delete a"),
        (Copilot, "create", r#"{"path":"a"}"#, "write a"),
        (Copilot, "view", r#""{\"path\":\"a\"}""#, "read a"),
        (Copilot, "apply_patch", r#""*** Delete File: a""#, "delete a"),
    ];
    for (agent, name, input, expected) in cases {
        assert_eq!(shown(tool(agent, name, input)), expected, "{agent:?} {name} {input}");
    }
}

#[test]
fn whole_payloads_are_told_apart() {
    #[rustfmt::skip]
    let cases = [
        (Claude, "", "nothing"),
        (Claude, "[1]", "nothing"),
        (Claude, r#"{"tool_name":"Bash","tool_input":{"command":"ls""#, "nothing"),
        (Claude, r#"{"tool_name":"Bash","tool_input":null}"#, "nothing"),
        (Claude, r#"{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"command":"ls"}}"#, "nothing"),
        (Claude, "\u{feff}{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\"}}\r\n", "Bash ls"),
        (Claude, r#"{"cursor_version":"2","tool_name":"Shell","tool_input":{"command":"ls"}}"#, "Bash ls"),
        (Codex, r#"{"cwd":"C:\\app","tool_name":"Bash","tool_input":{"command":"ls"}}"#, "PowerShell ls"),
        (Cursor, r#"{"hook_event_name":"beforeShellExecution","command":"ls","cwd":""}"#, "Bash ls"),
        (Cursor, r#"{"hook_event_name":"afterShellExecution","command":"ls"}"#, "nothing"),
        (Cursor, r#"{"hook_event_name":"beforeReadFile","file_path":"a","content":"x"}"#, "read a"),
        (Copilot, r#"{"toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}"#, "Bash ls"),
    ];
    for (agent, payload, expected) in cases {
        assert_eq!(shown(read(agent, payload)), expected, "{agent:?} {payload}");
    }
}

#[test]
fn a_directory_that_the_model_chose_does_not_move_the_project() {
    let place = |call: Option<ToolCall>| call.map(|call| format!("{} in {}", call.cwd, call.project.unwrap())).unwrap();
    assert_eq!(place(tool(OpenCode, "shell", r#"{"command":"ls","workdir":"~/x"}"#)), "/home/dev/x in /app");
    assert_eq!(place(tool(Gemini, "run_shell_command", r#"{"command":"ls","dir_path":"../../b"}"#)), "/b in /app");
    let codex = r#"{"cwd":"/b","transcript_path":"/rollout.jsonl","tool_name":"Bash","tool_input":{"command":"ls"}}"#;
    assert_eq!(place(read(Codex, codex)), "/b in /app");
    let cursor = r#"{"workspace_roots":["/c:/a","/c:/b"],"cwd":"c:\\b\\x","tool_name":"Shell","command":"ls"}"#;
    assert_eq!(place(read(Cursor, cursor)), "C:/b/x in C:/b");
}

#[test]
fn only_a_plain_command_can_be_approved() {
    assert!(tool(Claude, "Bash", r#"{"command":"ls"}"#).unwrap().can_approve);
    assert!(!tool(Claude, "Bash", r#"{"command":"ls","dangerouslyDisableSandbox":true}"#).unwrap().can_approve);
    assert!(!tool(Claude, "Bash", r#"{"command":"ls","required_permissions":["all"]}"#).unwrap().can_approve);
    assert!(tool(Claude, "Bash", r#"{"command":"ls","dangerouslyDisableSandbox":false}"#).unwrap().can_approve);
    assert!(!tool(Claude, "Read", r#"{"file_path":"a"}"#).unwrap().can_approve);
    assert!(!tool(Codex, "Bash", r#"{"command":"ls"}"#).unwrap().can_approve);
}

#[test]
fn a_payload_past_the_limit_is_denied_by_name() {
    let host = host();
    let context = Context::new(&host, "/app");
    let stdout = |size| decide(&context, None, Gemini, &vec![0; size], |at, call| Guard::new().check(at, call)).stdout;
    assert!(stdout(MAX_PAYLOAD_BYTES + 1).contains("64 MiB"));
    assert_eq!(stdout(MAX_PAYLOAD_BYTES), "");
}

#[test]
fn an_agent_that_hides_its_typing_may_not_leave_a_shell_open() {
    let host = host();
    let is_denied = |agent, command: &str| {
        let payload = serde_json::json!({ "tool_name": "Bash", "tool_input": { "command": command } }).to_string();
        let judge = |at: &Context<'_>, call: Call<'_>| Guard::new().check(at, call);
        decide(&Context::new(&host, "/app"), None, agent, payload.as_bytes(), judge)
            .stdout
            .contains("leave a shell open")
    };
    for command in ["bash", "cd src && /bin/zsh -l", "env A=1 sh -i"] {
        assert!(is_denied(Codex, command) && !is_denied(Claude, command), "{command}");
    }
    for command in ["bash --version", "bash x.sh", "sh -c ls", "cat \"$x\" | sh", "which bash"] {
        assert!(!is_denied(Codex, command), "{command}");
    }
}
