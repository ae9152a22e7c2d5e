//! What we say of PowerShell, against the real one: its syntax, its cmdlets' parameters, what it runs and what it
//! destroys. `BASHGUARD_SEEDS=0..2000` tries more scripts than the usual 150.

mod scripts;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::process::{Command as Process, Stdio};

use bashguard_core::internals::effects::{Action, Deleting, Facts, Writing};
use bashguard_core::internals::text::{Hole, pattern};
use bashguard_core::syntax::Shell;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::stubs::{Stage, seeds};

/// Runs one of the scripts beside this file, and gives what it prints.
fn pwsh(stage: &Stage, script: &str, input: &Value) -> String {
    let script = format!("{}/tests/against_powershell/{script}", env!("CARGO_MANIFEST_DIR"));
    let mut pwsh = Process::new("pwsh");
    pwsh.args(["-NoProfile", "-NonInteractive", "-File", &script]).env_clear().envs(stage.variables());
    pwsh.envs([("POWERSHELL_TELEMETRY_OPTOUT", "1"), ("POWERSHELL_UPDATECHECK", "Off")]).current_dir(&stage.work);
    let mut running = pwsh.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("scripts/test installs pwsh");
    running.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    let output = running.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn we_read_what_powershell_reads() {
    let mut texts: Vec<String> = include_str!("syntax.ps1").split("\n\n").map(String::from).collect();
    let cases = include_str!("../../../tests/cases/powershell.jsonl").lines();
    let cases = cases.map(|line| serde_json::from_str::<Value>(line).unwrap()).filter(|it| it["shell"] == "powershell");
    let own = texts.len();
    texts.extend(cases.map(|case| case["command"].as_str().unwrap().to_owned()));
    let stage = Stage::set_up();
    let accepted: Vec<bool> = serde_json::from_str(&pwsh(&stage, "parse.ps1", &json!(texts))).unwrap();
    let mut wrong = Vec::new();
    for (index, (text, is_accepted)) in texts.iter().zip(accepted).enumerate() {
        // Text that another shell or `Invoke-Expression` is given has a parent.
        let facts = stage.predict(text, Shell::PowerShell, &stage.work);
        let mut actions = facts.commands.iter().filter(|it| it.parent.is_none()).flat_map(|it| it.actions());
        let error = actions.find(|action| matches!(action, Action::Unknown(what) if what.contains("syntax error")));
        if (is_accepted && error.is_some()) || (!is_accepted && index < own) {
            wrong.push(format!("{text}\n  PowerShell accepts it: {is_accepted}; we say: {error:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    flags: String,
}

#[derive(Deserialize)]
struct Cmdlet {
    parameters: Vec<CmdletParameter>,
    aliases: Vec<String>,
}

#[derive(Deserialize)]
struct CmdletParameter {
    spellings: Vec<String>,
    is_switch: bool,
}

#[test]
fn the_table_lists_each_parameter_and_alias_as_powershell_has_it() {
    let table: BTreeMap<String, Entry> = toml::from_str(include_str!("../../programs/powershell.toml")).unwrap();
    let names: Vec<&str> = table.keys().flat_map(|key| key.split('|')).filter(|it| !it.contains([':', '*'])).collect();
    let real: BTreeMap<String, Cmdlet> =
        serde_json::from_str(&pwsh(&Stage::set_up(), "describe.ps1", &json!(names))).unwrap();
    assert!(real.len() > 80, "{}", real.len());
    let mut wrong = Vec::new();
    for (key, entry) in &table {
        let flags = entry.flags.to_ascii_lowercase();
        let listed = |spelling: &str| {
            let wanted = format!("-{}", spelling.to_ascii_lowercase());
            flags.split_whitespace().find(|flag| flag.split(['|', '=']).any(|it| it == wanted))
        };
        for (name, cmdlet) in key.split('|').filter_map(|name| real.get_key_value(name)) {
            for parameter in &cmdlet.parameters {
                // A parameter that is not listed only makes the guard more careful, unless another of its names is.
                let Some(flag) = parameter.spellings.iter().find_map(|spelling| listed(spelling)) else { continue };
                if flag.contains('=') == parameter.is_switch {
                    wrong.push(format!("{name} {flag}: whether it takes a value"));
                }
                let is_known = |spelling: &&String| {
                    let start = format!("-{}", spelling.to_ascii_lowercase());
                    listed(spelling).is_some() || flag.starts_with(&start) || flag.ends_with("=text")
                };
                wrong.extend(
                    parameter.spellings.iter().filter(|it| !is_known(it)).map(|it| format!("{name} {flag}: -{it}")),
                );
            }
            let lacks = |alias: &&String| {
                !key.to_ascii_lowercase().split('|').any(|it| it == format!("ps:{}", alias.to_lowercase()))
            };
            wrong.extend(cmdlet.aliases.iter().filter(lacks).map(|alias| format!("{name}: the alias {alias}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_powershell_runs_was_predicted() {
    let mut stage = Stage::set_up();
    let scripts: Vec<(u64, String)> = seeds(150).map(|seed| (seed, scripts::script(seed))).collect();
    let log = |seed: &u64| format!("{}.{seed}", stage.log);
    let jobs =
        scripts.iter().map(|(seed, script)| json!({"script": script, "directory": stage.work, "log": log(seed)}));
    pwsh(&stage, "run.ps1", &jobs.collect());
    let logs: Vec<String> = scripts.iter().map(|(seed, _)| fs::read_to_string(log(seed)).unwrap_or_default()).collect();
    for ((seed, script), log) in scripts.iter().zip(logs) {
        stage.compare(*seed, script, Shell::PowerShell, &log);
    }
    stage.finish();
}

/// Whether some effect says that the file may be deleted, moved or replaced.
fn foresees_loss(facts: &Facts, file: &str) -> bool {
    let names = |named: &str, at: &str| {
        let depths = format!("{}/", Hole::AnyDepth.char());
        let (deep, named) = (named.contains(&depths), named.replace(&depths, ""));
        let Some((directory, name)) = named.rsplit_once('/') else { return false };
        let (above, own) = at.rsplit_once('/').unwrap();
        let is_there = above == directory || (deep && above.starts_with(&format!("{directory}/")));
        is_there && pattern::matches(name, own)
    };
    facts.commands.iter().flat_map(|command| command.actions()).any(|action| match action {
        Action::Write(target, Writing::Replace | Writing::Inside) | Action::Delete(target, Deleting::File) => {
            names(&target.named, file)
        }
        Action::Delete(target, _) => {
            let mut above = file.match_indices('/').skip(1).map(|(end, _)| &file[..end]).chain([file]);
            above.any(|at| names(&target.named, at))
        }
        _ => false,
    })
}

#[test]
fn what_powershell_destroys_was_predicted() {
    let stage = Stage::set_up();
    let mut runs = Vec::new();
    for (index, script) in scripts::FILE_SCRIPTS.iter().enumerate() {
        let directory = format!("{}/{index}", stage.work);
        for file in scripts::FILES.map(|name| format!("{directory}/{name}")) {
            fs::create_dir_all(file.rsplit_once('/').unwrap().0).unwrap();
            fs::write(&file, &file).unwrap();
        }
        runs.push((script, stage.predict(script, Shell::PowerShell, &directory), directory));
    }
    pwsh(&stage, "run.ps1", &runs.iter().map(|(script, _, at)| json!({"script": script, "directory": at})).collect());
    let mut wrong = Vec::new();
    for (script, facts, directory) in &runs {
        let is_lost = |file: &String| fs::read_to_string(file).ok().as_ref() != Some(file);
        let lost: Vec<String> =
            scripts::FILES.iter().map(|name| format!("{directory}/{name}")).filter(is_lost).collect();
        if lost.is_empty() {
            wrong.push(format!("{script}: destroys nothing"));
        }
        let unforeseen = lost.iter().filter(|file| !foresees_loss(facts, file));
        wrong.extend(unforeseen.map(|file| format!("{script}: destroys {}", file.replace(directory, "."))));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
