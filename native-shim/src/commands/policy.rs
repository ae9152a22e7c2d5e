use bashguard_core::api::{
    self, Example, PolicyMatch, PolicyReport, PolicyScope, PolicySource, RuleReport, ShowPolicy, TestExamples,
    TestPolicy,
};
use bashguard_core::guard::Verdict;
use bashguard_core::syntax::Shell;
use serde_json::{Value, json};

use super::check::describe_approval;
use super::options::{Setting, lossy};
use super::starter::{self, Readers};
use crate::engine::Engine;
use crate::terminal::{printable, say, say_json, warn};
use crate::{Code, FAILED, Result};

/// Find, show, test or start policy files
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print where the policy files are, or would be
    Path {
        #[command(flatten)]
        setting: Setting,
    },
    /// Print the locks, files, rules and modes in effect, and what was ignored and why
    Show {
        #[command(flatten)]
        setting: Setting,
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Say which rule matches a command. With no command, run the examples of the rules and programs, and exit 1 if one fails
    Test {
        /// The command to try, or an MCP tool's name and its arguments as JSON. It is never run
        #[arg(value_parser = lossy())]
        command: Option<String>,
        #[command(flatten)]
        setting: Setting,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a policy file to start from
    Init {
        /// Whose policy it is
        #[arg(long, default_value = "user")]
        scope: Owner,
        /// Replace a file that is already there
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        setting: Setting,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Owner {
    User,
    Project,
    Org,
}

pub fn run(Arguments { action }: Arguments) -> Result<Code> {
    let (Action::Path { setting }
    | Action::Show { setting, .. }
    | Action::Test { setting, .. }
    | Action::Init { setting, .. }) = &action;
    let (mut engine, here, shell) = (Engine::new()?, setting.scope()?, setting.shell);
    match action {
        Action::Path { .. } => {
            let report: PolicyReport = engine.ask(&here, ShowPolicy {})?;
            print(report.sources.iter().map(describe_source))
        }
        Action::Show { json, .. } => show(&engine.ask(&here, ShowPolicy {})?, json),
        Action::Test { command: Some(command), json, .. } => test(&mut engine, &here, command, shell, json),
        Action::Test { command: None, json, .. } => show_examples(&engine.ask::<Vec<_>>(&here, TestExamples {})?, json),
        Action::Init { scope, force, .. } => init(&engine.ask(&here, ShowPolicy {})?, scope, force),
    }
}

fn print(lines: impl IntoIterator<Item = String>) -> Result<Code> {
    lines.into_iter().try_for_each(|line| say(printable(line)))?;
    Ok(0)
}

fn show(report: &PolicyReport, json: bool) -> Result<Code> {
    report.mistakes.iter().for_each(warn);
    let ignored = report.ignored.iter().map(|it| format!("{} at {}:{}: {}", it.what, it.path, it.line, it.why));
    let sections = [
        ("sources", report.sources.iter().map(describe_source).collect()),
        ("flags", settings(json!(report.flags))),
        ("mode", settings(json!(report.mode))),
        ("rules", report.rules.iter().filter(|rule| rule.ignored.is_none()).map(describe_rule).collect()),
        ("builtin", settings(json!(report.builtin))),
        ("workspace", settings(json!(report.workspace))),
        ("programs", report.programs.clone()),
        ("tools", report.tools.clone()),
        ("ignored", ignored.collect()),
    ];
    if json {
        say_json(report)?;
    } else {
        for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            say(format_args!("{title}:"))?;
            print(lines.iter().map(|line| format!("  {line}")))?;
        }
    }
    Ok(if report.mistakes.is_empty() { 0 } else { FAILED })
}

fn describe_source(source: &PolicySource) -> String {
    format!("{}: {} ({})", source.source.as_str(), source.path, if source.exists { "exists" } else { "missing" })
}

fn describe_rule(rule: &RuleReport) -> String {
    let words =
        json!({"match": rule.r#match, "contains": rule.contains, "prefix": rule.prefix, "command": rule.command});
    let place = json!({"cwd": rule.cwd, "project": rule.project, "tool": rule.tool});
    let reach = json!({"overrides": rule.overrides, "lifts": rule.lifts, "path": rule.lifts_at});
    let conditions = [words, json!(rule.effects), place, reach].map(settings);
    format!("{:<5} {} ({}): {}", rule.action.as_str(), rule.id, rule.source.as_str(), conditions.concat().join(", "))
}

/// `key = value` for each entry that is set.
fn settings(table: Value) -> Vec<String> {
    let setting = |(key, value): (&String, &Value)| match value {
        Value::Null => None,
        Value::Array(items) if items.is_empty() => None,
        Value::String(text) if text.contains('\\') => Some(format!("{key} = '{text}'")),
        _ => Some(format!("{key} = {value}")),
    };
    table.as_object().into_iter().flatten().filter_map(setting).collect()
}

fn test(engine: &mut Engine, here: &api::Scope, command: String, shell: Shell, json: bool) -> Result<Code> {
    let found: PolicyMatch = engine.ask(here, TestPolicy { command, shell })?;
    if json {
        say_json(&found)?;
        return Ok(0);
    }
    let matched = match &found {
        PolicyMatch {
            decision: Some(decision), rule: Some(rule), source: Some(source), reason: Some(reason), ..
        } => {
            format!("{} (rule {rule}, {} policy): {reason}", decision.as_str(), source.as_str())
        }
        _ => "no policy rule matches".into(),
    };
    let verdict = found.verdict.as_ref().map(|Verdict { decision, source, reason, .. }| {
        format!("but the verdict is {} ({}): {reason}", decision.as_str(), source.as_str())
    });
    print([matched].into_iter().chain(verdict).chain(found.approval.as_ref().map(describe_approval)))
}

fn show_examples(examples: &[Example], json: bool) -> Result<Code> {
    let failures: Vec<_> = examples.iter().filter(|example| !example.passed).collect();
    let describe = |Example { path, line, rule, command, should_match, effects, .. }: &Example| match effects {
        Some([listed, found]) => format!("{path}:{line}: in {rule}, `{command}` gives `{found}`, not `{listed}`"),
        None => {
            format!("{path}:{line}: rule {rule} should {}match `{command}`", if *should_match { "" } else { "not " })
        }
    };
    if json {
        say_json(&json!({"examples": examples}))?;
    } else {
        let total = format!("examples: {} passed, {} failed", examples.len() - failures.len(), failures.len());
        print(failures.iter().copied().map(describe).chain([total]))?;
    }
    Ok(Code::from(!failures.is_empty()))
}

fn init(report: &PolicyReport, owner: Owner, force: bool) -> Result<Code> {
    let (scope, template) = match owner {
        Owner::User => (PolicyScope::User, include_str!("../../templates/user.toml")),
        Owner::Project => (PolicyScope::Project, include_str!("../../templates/project.toml")),
        Owner::Org => (PolicyScope::Org, include_str!("../../templates/org.toml")),
    };
    let in_root = bashguard_core::api::path::join(&report.root, ".bashguard/policy.toml");
    let paths = || report.sources.iter().filter(|source| source.source == scope).map(|source| &source.path);
    let path = paths()
        .find(|path| **path == in_root)
        .or(paths().next())
        .ok_or_else(|| format!("no {} policy would be read here; see `bashguard policy path`", scope.as_str()))?;
    starter::create(path, template, Readers::Everyone, force)
}
