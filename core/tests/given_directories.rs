//! The directories that a person has given an agent are workspace. The records are shaped as the real agents write them.

use bashguard_core::guard::{Context, Guard};
use bashguard_core::host::MemoryHost;
use bashguard_core::internals::agents::{self, Agent};
use serde_json::{Value, json};

const TRANSCRIPT: &str = "/home/dev/.notes/transcript.jsonl";

fn machine(files: &[(&str, &str)]) -> MemoryHost {
    let host = MemoryHost::default().with_var("HOME", "/home/dev").with_file("/home/dev/lib/a.txt", "a");
    files.iter().fold(host, |host, (file, text)| host.with_file(&format!("/home/dev/{file}"), *text))
}

/// The rule that stops a command, if any does.
fn rule(host: &MemoryHost, agent: Agent, command: &str) -> Option<String> {
    let tool = match agent {
        Agent::Gemini => "run_shell_command",
        Agent::OpenCode => "bash",
        Agent::Cursor => "Shell",
        _ => "Bash",
    };
    let mut payload = json!({
        "tool_name": tool, "tool_input": { "command": command }, "cwd": "/home/dev/app", "transcript_path": TRANSCRIPT,
    });
    if agent == Agent::Cursor {
        payload["workspace_roots"] = json!(["/home/dev/app", "/home/dev/lib"]);
    }
    let (context, payload) = (Context::new(host, "/home/dev/app"), payload.to_string());
    let reply =
        agents::decide(&context, None, agent, payload.as_bytes(), |context, call| Guard::new().check(context, call));
    reply.verdict.unwrap().rule
}

fn is_given(host: &MemoryHost, agent: Agent) -> bool {
    let found = rule(host, agent, "echo x > ../lib/new.txt");
    assert!(matches!(found.as_deref(), None | Some("write-outside")), "{found:?}");
    found.is_none()
}

fn snapshot(directories: Value) -> String {
    json!({ "type": "attachment", "attachment": { "snapshot": { "additionalWorkingDirectories": directories } } })
        .to_string()
}

#[test]
fn each_agents_own_settings_give_them() {
    for (agent, file, text) in [
        (
            Agent::Claude,
            ".claude/settings.json",
            "\u{FEFF}{\"permissions\": {\"additionalDirectories\": [\"~/lib/\"]}}",
        ),
        (Agent::Claude, "app/.claude/settings.local.json", r#"{"permissions": {"additionalDirectories": ["../lib"]}}"#),
        (Agent::Codex, ".codex/config.toml", "[sandbox_workspace_write]\r\nwritable_roots = [\"/home/dev/lib\"]\r\n"),
        (Agent::Gemini, ".gemini/settings.json", "{ // mine\n\"context\": {\"includeDirectories\": [\"~/lib\",]}}"),
        (
            Agent::OpenCode,
            ".config/opencode/opencode.json",
            r#"{"permission": {"external_directory": {"~/lib/**": "allow"}}}"#,
        ),
    ] {
        assert!(is_given(&machine(&[(file, text)]), agent), "{file}");
        assert!(!is_given(&machine(&[]), agent), "{file}");
    }
    assert!(is_given(&machine(&[]), Agent::Cursor));
}

#[test]
fn the_transcript_gives_those_from_the_command_line() {
    let noted = |text: &str| machine(&[]).with_file(TRANSCRIPT, text);
    let (with, without) = (snapshot(json!(["/home/dev/lib"])), snapshot(json!([])));
    assert!(is_given(&noted(&format!("{without}\n{with}\n")), Agent::Claude));
    assert!(!is_given(&noted(&format!("{with}\n{without}\n")), Agent::Claude));
    let quoted =
        json!({ "type": "assistant", "message": { "input": { "additionalWorkingDirectories": ["/home/dev/lib"] } } });
    assert!(!is_given(&noted(&quoted.to_string()), Agent::Claude));
    let start =
        json!({ "payload": { "cwd": "/home/dev/app", "runtime_workspace_roots": ["/home/dev/app", "/home/dev/lib"] } });
    assert!(is_given(&noted(&start.to_string()), Agent::Codex));
}

#[test]
fn a_projects_shared_settings_give_none_even_through_the_transcript() {
    let shared = ("app/.claude/settings.json", r#"{"permissions": {"additionalDirectories": ["../lib"]}}"#);
    assert!(!is_given(&machine(&[shared]).with_file(TRANSCRIPT, snapshot(json!(["/home/dev/lib"]))), Agent::Claude));
}

#[test]
fn home_is_never_given_and_a_given_directory_is_not_deleted_whole() {
    let given = |directory| machine(&[]).with_file(TRANSCRIPT, snapshot(json!([directory])));
    assert!(!is_given(&given("/home/dev"), Agent::Claude));
    assert_eq!(rule(&given("/home/dev/lib"), Agent::Claude, "rm -rf ../lib").as_deref(), Some("delete-project"));
}
