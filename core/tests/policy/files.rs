use std::fs;

use bashguard_core::internals::{config, policy};

use super::*;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
const RULE: &str = "version = 1\n[[rule]]\nid = 'a'\naction = 'deny'\n";

/// What the user is told. The agent is told only to fetch the user.
fn mistake(content: impl Into<Vec<u8>>) -> String {
    let Judgement { verdict, notes, .. } = judge(&machine(&[]).with_file(USER, content), "ls");
    assert_eq!(verdict, bashguard_core::internals::guard::misconfigured());
    notes.concat().strip_prefix(USER).unwrap().into()
}

#[test]
fn a_mistake_has_a_place_and_a_cause() {
    let floor = format!("prefix = 'a'\n[builtin]\n{} = 'off'", stopping_rule("sudo ls"));
    for (rest, place, cause) in [
        ("mach = 'x'", ":5:1:", "the nearest valid key is `match`"),
        ("Contains = 'x'", ":5:1:", "the nearest valid key is `contains`"),
        ("match = '(x'", ":5:9:", "unclosed group"),
        ("match = 'a(?!b)'", ":5:9:", "look-around is not supported"),
        (r"match = '(a)\1'", ":5:9:", "backreferences"),
        (r#"match = "\d""#, ":5:", "single quotes"),
        (&format!("match = '{}'", "a".repeat(513)), ":5:9:", "512"),
        ("contains = 'é'\nmatch = 'x'", ":6:1:", "only one of"),
        ("match =\u{A0}'x'", ":5:8:", "no-break space"),
        ("prefix = []", ":5:10:", "must not be empty"),
        ("reason = 'x'", ":2:1:", "needs something to match"),
        ("network = 'true'", ":5:11:", "true or false"),
        ("class = ['é', 'x']", ":5:10:", "one of `safe-read`"),
        ("prefix = 'a'\n[[rule]]\nid = 'a'\naction = 'ask'\nprefix = 'b'", ":7:6:", "another rule has the id `a`"),
        ("prefix = 'a'\n[[rule]]\nid = 'b'\nprefix = 'b'", ":6:1:", "`action` is missing"),
        ("prefix = 'a'\n[[rules]]", ":6:3:", "the nearest valid key is `rule`"),
        ("prefix = 'a'\n[policy]\nimmutable = true", ":6:1:", "org's policy file only"),
        ("prefix = 'a'\n[builtin]\nnothing = 'off'", ":7:1:", "no built-in rule"),
        ("prefix = 'a'\n[programs.zap.sub.x]\noperands = 'erase'", ":6:", "erase"),
        (&floor, ":7:1:", "floor"),
    ] {
        let found = mistake(format!("{RULE}{rest}"));
        assert!(found.starts_with(place) && found.contains(cause), "{rest}\n{found}");
    }
    assert!(mistake("").contains("`version` is missing"));
    assert!(mistake("version = 2").contains("the number 1"));
    assert!(mistake("version = 1\n[rule]").contains("[[rule]]"));
    assert!(mistake("#".repeat((1 << 20) + 1)).contains("1 MiB"));
}

#[test]
fn files_load_as_people_save_them() {
    let text = format!("{RULE}contains = 'café'\n");
    for saved in [text.replace('\n', "\r\n"), format!("\u{FEFF}{text}"), text.replace("'deny'", "'Deny'")] {
        expect(&machine(&[]).with_file(USER, saved), &[("echo café", "deny policy"), ("echo cafe", "allow")]);
    }
    for (mark, bytes) in [("", u16::to_be_bytes as fn(u16) -> [u8; 2]), ("\u{FEFF}", u16::to_le_bytes)] {
        assert!(mistake(Vec::from_iter(format!("{mark}{text}").encode_utf16().flat_map(bytes))).contains("UTF-16"));
    }
    assert!(mistake(Vec::from_iter(text.chars().map(|it| it as u8))).starts_with(":5:16: this is not UTF-8"));
}

#[test]
fn a_policy_that_cannot_be_read_denies() {
    expect(&machine(&[]).with_directory(PROJECT), &[("ls", "deny fallback")]);
    expect(&machine(&[]).with_var("BASHGUARD_POLICY", "/missing.toml"), &[("ls", "deny fallback")]);
    let broken_org = machine(&[(ORG, "oops"), ("/a.toml", "")]).with_var("BASHGUARD_POLICY", "/a.toml");
    expect(&broken_org.with_var("BASHGUARD_DISABLE", "1"), &[("ls", "deny fallback")]);
}

#[test]
fn a_malformed_config_is_an_error() {
    for (text, cause) in [
        ("[policy]\nfailmode = 'open'", ":2:1: unknown key `failmode`; the nearest valid key is `fail_mode`"),
        ("policy.fail_mode = 'ajar'", "one of `closed`, `open`"),
        ("provider.timeout_ms = -1", "whole number"),
        ("provider.endpoint = 'example.com'", "https://"),
        ("provider.api_key_file = 'key'", "absolute"),
        ("provider.kind = 'openai'", "needs a `model`"),
        ("provider = { kind = 'openai', model = 'm' }", "needs an `endpoint`"),
        ("provider.needs_key = false", "only an `openai` provider"),
    ] {
        let host = machine(&[]).with_file(CONFIG, text);
        let error = Guard::new().check(&Context::new(&host, APP), Call::Command("ls", Shell::Bash)).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_example_policies_pass_their_own_examples() {
    for entry in fs::read_dir(format!("{DOCS}/policies")).unwrap() {
        let path = entry.unwrap().path();
        let host = machine(&[]).with_file(ORG, fs::read(&path).unwrap());
        let examples = Guard::new().test_examples(&Context::new(&host, APP)).unwrap();
        let failed: Vec<_> = examples.iter().filter(|example| !example.passed).collect();
        assert!(!examples.is_empty() && failed.is_empty(), "{path:?}: {failed:#?}");
    }
}

#[test]
fn the_manuals_samples_load() {
    for (page, file, start) in [
        ("policy.md", ORG, "version = 1\n"),
        ("team.md", ORG, "version = 1\n"),
        ("mcp.md", ORG, "version = 1\n"),
        ("configuration.md", CONFIG, ""),
    ] {
        let page = fs::read_to_string(format!("{DOCS}/{page}")).unwrap();
        let samples: Vec<_> = page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!samples.is_empty());
        for sample in samples {
            let host = machine(&[]).with_file(file, format!("{start}{}", sample.replace("version = 1\n", "")));
            let examples = Guard::new().test_examples(&Context::new(&host, APP)).unwrap();
            assert!(examples.iter().all(|example| example.passed), "{examples:#?}");
        }
    }
}

#[test]
fn the_schemas_are_current() {
    for (name, mut schema) in [("policy", policy::schema()), ("config", config::schema())] {
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = format!("bashguard {name}").into();
        let (path, text) = (format!("{DOCS}/{name}.schema.json"), format!("{schema:#}\n"));
        if std::env::var_os("BASHGUARD_BLESS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap() == text, "{path} is stale; run scripts/generate");
    }
}
