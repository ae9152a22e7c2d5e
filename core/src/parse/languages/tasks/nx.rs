//! The targets of an Nx project.

use super::json::{self, Json};
use crate::base::text::Hole;

/// The makers of executors that only build, test or lint, where the target is named so.
const USUAL_EXECUTORS: [&str; 4] = ["@nx/", "@nrwl/", "@angular", "nx:noop"];

/// A target as its project describes it, over the workspace's defaults.
pub struct NxTarget<'j> {
    own: &'j Json,
    defaults: &'j Json,
    configuration: Option<&'j str>,
}

pub enum Executor {
    /// Shell texts, and their directory as seen from the workspace's root.
    Commands {
        commands: Vec<String>,
        directory: String,
    },
    /// A script of the project's `package.json`.
    Script(String),
    /// One of Nx's own plugins.
    Usual,
    Other,
}

impl<'j> NxTarget<'j> {
    pub fn new(own: &'j Json, settings: &'j Json, name: &str, configuration: Option<&'j str>) -> Self {
        let by_executor = own.get("executor").and_then(Json::as_str).unwrap_or_default();
        let all = json::at(settings, &["targetDefaults"]);
        let defaults = all.get(by_executor).or(all.get(name)).unwrap_or(&Json::Null);
        Self { own, defaults, configuration }
    }

    fn get(&self, keys: &[&str]) -> &'j Json {
        Some(json::at(self.own, keys)).filter(|own| !own.is_null()).unwrap_or(json::at(self.defaults, keys))
    }

    fn option(&self, name: &str) -> &'j Json {
        let chosen = self.configuration.or(self.get(&["defaultConfiguration"]).as_str()).unwrap_or_default();
        let configured = Some(self.get(&["configurations", chosen, name])).filter(|value| !value.is_null());
        configured.unwrap_or(self.get(&["options", name]))
    }

    /// `None` where the target names no executor, and so is the script of its own name.
    pub fn executor(&self, project_name: &str, project_root: &str) -> Option<Executor> {
        let filled = |text: String| {
            let text = text.replace("{projectRoot}", project_root).replace("{projectName}", project_name);
            without_arguments(&text.replace("{workspaceRoot}", "."))
        };
        let commands = [self.get(&["command"]), self.option("command"), self.option("commands")];
        let commands = commands.into_iter().flat_map(json::items);
        let commands: Vec<String> =
            commands.filter_map(|item| json::string(item.get("command").unwrap_or(item))).map(filled).collect();
        let executor = self.get(&["executor"]).as_str();
        Some(match executor {
            _ if !commands.is_empty() && executor.is_none_or(|name| name.ends_with(":run-commands")) => {
                Executor::Commands { commands, directory: json::string(self.option("cwd")).map_or(".".into(), filled) }
            }
            Some("nx:run-script") => Executor::Script(json::string(self.option("script")).unwrap_or_default()),
            Some(name) if USUAL_EXECUTORS.iter().any(|maker| name.starts_with(maker)) => Executor::Usual,
            Some(_) => Executor::Other,
            None => return None,
        })
    }

    /// What runs first, in Turborepo's notation: `task`, `^task` or `project#task`.
    pub fn needs(&self) -> Vec<String> {
        let mut needs = Vec::new();
        for need in json::items(self.get(&["dependsOn"])) {
            let Some(target) = json::string(need.get("target").unwrap_or(need)) else { continue };
            let projects = json::strings(json::at(need, &["projects"]));
            if need.get("dependencies") == Some(&Json::Bool(true)) || projects == ["dependencies"] {
                needs.push(format!("^{target}"));
            } else if projects.is_empty() || projects == ["self"] {
                // `a:b` is this project's target of that name, or else the target `b` of the project `a`.
                needs.extend(target.split_once(':').map(|(project, target)| format!("{project}#{target}")));
                needs.push(target);
            } else {
                needs.extend(projects.iter().map(|project| format!("{project}#{target}")));
            }
        }
        needs
    }
}

/// `{args.name}` comes from the command line.
fn without_arguments(command: &str) -> String {
    let mut pieces = command.split("{args");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        filled.push(Hole::Unknown.char());
        filled.push_str(piece.split_once('}').map_or(piece, |(_, after)| after));
    }
    filled
}
