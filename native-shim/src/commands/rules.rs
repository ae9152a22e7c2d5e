use bashguard_core::api::Rules;
use serde::{Deserialize, Serialize};

use crate::engine::{self, Engine};
use crate::terminal::{BOLD, DIM, say, say_json};
use crate::{Code, Result};

/// List the built-in rules
#[derive(clap::Args)]
pub struct Arguments {
    /// Only the rules of one category, such as destructive or env
    #[arg(long, value_name = "NAME")]
    category: Option<String>,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
struct Rule {
    id: String,
    category: String,
    reason: String,
    example: String,
    near_miss: String,
    floor: bool,
}

#[derive(Serialize)]
struct Listing {
    rules: Vec<Rule>,
}

pub fn run(Arguments { category, json }: Arguments) -> Result<Code> {
    let mut rules: Vec<Rule> = Engine::new()?.ask(&engine::here(), Rules {})?;
    let mut categories = Vec::new();
    for rule in &rules {
        if !categories.contains(&rule.category) {
            categories.push(rule.category.clone());
        }
    }
    if let Some(wanted) = category {
        rules.retain(|rule| rule.category.eq_ignore_ascii_case(&wanted));
        if rules.is_empty() {
            return Err(format!("there is no category `{wanted}`; there are {}", categories.join(", ")).into());
        }
    }
    if json {
        say_json(&Listing { rules })?;
        return Ok(0);
    }
    let blocks = categories.iter().flat_map(|category| rules.iter().filter(move |rule| rule.category == *category));
    let blocks = blocks.map(|Rule { id, category, reason, example, near_miss, floor }| {
        let floor = if *floor { ", floor" } else { "" };
        format!(
            "{BOLD}{id}{BOLD:#} {DIM}({category}{floor}){DIM:#}\n  {reason}\n  \
             {DIM}stops: {DIM:#} {example}\n  {DIM}passes:{DIM:#} {near_miss}"
        )
    });
    say(blocks.collect::<Vec<_>>().join("\n\n"))?;
    Ok(0)
}
