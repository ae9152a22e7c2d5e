use bashguard_core::api::Agent;

use super::selection::Selection;
use crate::agents::health::{self, Diagnosis, Section, own};
use crate::agents::places::{Places, title};
use crate::engine::Engine;
use crate::{Code, Result};

/// Check that the guard is really live in each agent, and say how to fix what is not
///
/// It runs each registered hook on a sample payload, and exits 1 where it finds a fault.
#[derive(clap::Args)]
pub struct Arguments {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Arguments { json, selection }: Arguments) -> Result<Code> {
    let (places, mut engine) = (Places::find()?, Engine::new()?);
    let mut sections = vec![Section { name: "bashguard", findings: own::examine(&mut engine)? }];
    let timeout_s = own::hook_timeout_s(&mut engine).unwrap_or(own::DEFAULT_TIMEOUT_S);
    let chosen = selection.sites(&places)?;
    for agent in Agent::ALL {
        let site = chosen.iter().find(|site| site.agent == agent);
        // An agent that was not found may still be guarded by this project's settings.
        let sites = match site {
            Some(site) if selection.is_placed() => vec![site.clone()],
            None if selection.is_placed() || !selection.agents.named().is_empty() => continue,
            _ => places.sites(agent),
        };
        let findings = match (health::examine(&places, &sites, timeout_s), site) {
            (Ok(findings), _) => findings,
            (Err(_), None) => continue,
            (Err(unreadable), _) if !unreadable.is_empty() => unreadable,
            (Err(_), Some(site)) => {
                vec![Diagnosis::fault(format!("not installed in {}", site.file.display()), health::reinstall(site))]
            }
        };
        sections.push(Section { name: title(agent), findings });
    }
    if sections.len() == 1 {
        let none =
            Diagnosis::warning("none was found, so nothing is guarded", "name one, as in `bashguard install --claude`");
        sections.push(Section { name: "Agents", findings: vec![none] });
    }
    Ok(health::report(&sections, json)?)
}
