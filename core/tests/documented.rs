//! The Rust example in the manual compiles as it stands there.

use bashguard_core::guard::Decision;

// The manual's layout is kept, so that the two can be compared line by line.
#[rustfmt::skip]
#[expect(dead_code, reason = "running it would read the real home directory")]
fn example() -> Result<(), Box<dyn std::error::Error>> {
    use bashguard_core::guard::{Call, Context, Guard};
    use bashguard_core::{host::SystemHost, syntax::Shell};

    let host = SystemHost::default();
    let judgement = Guard::new().check(&Context::new(&host, "/home/dev/app"), Call::Command("rm -rf ..", Shell::Bash))?;
    println!("{}", judgement.verdict.message());
    Ok(())
}

#[test]
fn the_manual_shows_the_example_that_is_compiled() {
    let lines = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let after_fence = include_str!("../../docs/architecture.md").split_once("```rust").unwrap().1;
    let shown = lines(after_fence.split_once("```").unwrap().0.trim());
    assert!(shown.contains("Guard::new()") && lines(include_str!("documented.rs")).contains(&shown), "{shown}");
}

#[test]
fn a_caller_answers_the_workspace_questions_itself() {
    use bashguard_core::guard::{Call, Context, Guard};
    use bashguard_core::{host::MemoryHost, machine::Workspace, syntax::Shell};

    struct Frozen;

    impl Workspace for Frozen {
        fn is_protected(&self, path: &str) -> Option<bool> {
            Some(path.ends_with(".lock"))
        }
    }

    let host = MemoryHost::default();
    let context = Context::new(&host, "/home/dev/app");
    let decide =
        |context| Guard::new().check(&context, Call::Command("rm a.lock", Shell::Bash)).unwrap().verdict.decision;
    assert_eq!([context, Context { workspace: &Frozen, ..context }].map(decide), [Decision::Allow, Decision::Deny]);
}
