use std::fmt::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use bashguard_core::api::{Class, Explain, ExplainedCommand, ExplainedCopies, Explanation, Scope, Threat};
use bashguard_core::guard::Decision;

use super::check::describe_approval;
use super::options::{Setting, lossy};
use crate::engine::Engine;
use crate::terminal::{BOLD, DIM, printable, say, say_json};
use crate::{Code, Result};

/// Show how a verdict is reached: the commands found, the values worked out, the effects and the deciding rule
///
/// Exits 0 whatever the verdict.
#[derive(clap::Args)]
pub struct Arguments {
    /// The command to explain. It is never run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = lossy())]
    command: String,
    #[command(flatten)]
    setting: Setting,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { command, setting, json }: Arguments) -> Result<Code> {
    let scope = Scope { online: true, ..setting.scope()? };
    let explanation: Explanation =
        Engine::new()?.ask(&scope, Explain { command: command.clone(), shell: setting.shell })?;
    if json {
        say_json(&explanation)?;
    } else {
        say(render(&command, &explanation)?.trim_end())?;
    }
    Ok(0)
}

fn render(source: &str, explanation: &Explanation) -> std::result::Result<String, fmt::Error> {
    let mut out = headline(source, explanation) + "\n";
    if let Some(approval) = &explanation.verdict.approval {
        writeln!(out, "\n{BOLD}Approval{BOLD:#}\n  {}", describe_approval(approval))?;
    }
    if !explanation.values.is_empty() {
        writeln!(out, "\n{BOLD}Values{BOLD:#}")?;
    }
    for value in &explanation.values {
        writeln!(out, "  {} = {}", printable(&value.name), printable(&value.value))?;
    }
    if !explanation.commands.is_empty() {
        writeln!(out, "\n{BOLD}Commands{BOLD:#}")?;
    }
    for command in &explanation.commands {
        let (indent, style) = ("    ".repeat(command.depth), class_style(command.class));
        let text = if command.text.is_empty() { "(no program)".into() } else { printable(&command.text) };
        writeln!(out, "  {indent}{text}  {style}[{}]{style:#}{}", class_name(command.class), remarks(command))?;
        for effect in &command.effects {
            let style = class_style(effect.class);
            writeln!(out, "  {indent}  {style}-{style:#} {}", printable(&effect.text))?;
        }
    }
    if let Some(copies) = &explanation.copies {
        let title = if explanation.verdict.decision == Decision::Deny { "At stake" } else { "Copied first" };
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        render_copies(&mut out, copies)?;
    }
    Ok(out)
}

fn render_copies(out: &mut String, copies: &ExplainedCopies) -> fmt::Result {
    const SHOWN: usize = 40;
    for file in copies.files.iter().take(SHOWN) {
        let threat = match file.threat {
            Threat::Deleted => "would be deleted",
            Threat::Replaced => "would be changed",
            Threat::Possible => "as a precaution",
        };
        writeln!(out, "  {}  {DIM}{threat}{DIM:#}", printable(&file.path))?;
    }
    if copies.files.len() > SHOWN {
        writeln!(out, "  and {} more, which --json lists", copies.files.len() - SHOWN)?;
    }
    copies.refs.iter().try_for_each(|name| writeln!(out, "  {}", printable(name)))?;
    match &copies.shortfall {
        Some(shortfall) => writeln!(out, "  A hook would stop it for want of a copy: {}.", printable(shortfall)),
        None if copies.partial => writeln!(out, "  Some files would be left out."),
        None => Ok(()),
    }
}

/// The verdict, over the command with its cause underlined.
fn headline(source: &str, Explanation { verdict, cause, .. }: &Explanation) -> String {
    let (level, colour) = match verdict.decision {
        Decision::Allow => (Level::NOTE, AnsiColor::Green),
        Decision::Ask => (Level::WARNING, AnsiColor::Yellow),
        Decision::Deny => (Level::ERROR, AnsiColor::Red),
    };
    let style = colour.on_default().bold();
    // The renderer shows the other control characters as symbols. The stand-in is as long, so spans hold.
    let source = source.replace(|character| ('\u{80}'..='\u{9F}').contains(&character), "¿");
    let pointer = cause.map(|[start, end]| start..end).filter(|span| source.get(span.clone()).is_some()).map(|span| {
        let label = verdict.rule.as_ref().map(|rule| format!("rule {}", printable(rule)));
        Snippet::source(&source).annotation(AnnotationKind::Primary.span(span).label(label))
    });
    let report = level
        .with_name(format!("{} ({})", verdict.decision.as_str(), verdict.source.as_str()))
        .primary_title(printable(&verdict.reason))
        .elements(pointer)
        .elements(verdict.hint.iter().map(|hint| Level::HELP.message(printable(hint))));
    Renderer::styled().error(style).warning(style).note(style).render(&[report])
}

fn remarks(command: &ExplainedCommand) -> String {
    let remarks = [
        command.unrecognised.then(|| "not in the table".to_owned()),
        (!command.wrappers.is_empty()).then(|| format!("through {}", command.wrappers.join(", "))),
        command.file.as_ref().map(|file| format!("in {file}")),
    ];
    let text = printable(remarks.into_iter().flatten().collect::<Vec<_>>().join("; "));
    if text.is_empty() { text } else { format!(" {DIM}{text}{DIM:#}") }
}

fn class_name(class: Class) -> String {
    serde_json::json!(class).as_str().unwrap_or_default().into()
}

fn class_style(class: Class) -> Style {
    let colour = match class {
        Class::SafeRead => AnsiColor::Green,
        Class::Mutating => AnsiColor::Yellow,
        Class::Network => AnsiColor::Cyan,
        Class::Destructive => AnsiColor::Red,
        Class::Privilege => AnsiColor::Magenta,
    };
    colour.on_default()
}
