//! One package and its scripts.

use crate::base::pattern::{Pattern, PatternOptions};
use crate::base::{path, text};
use crate::eval::process::{Follow, Process, Scopes};
use crate::eval::programs::runner::Runner;
use crate::facts::effects::Target;
use crate::parse::languages::tasks::json::{self, Json};
use crate::parse::languages::tasks::named;
use crate::parse::syntax::Shell;

const DEPENDENCY_KEYS: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/// What a task file holds: `None` where there is no such file, and `null` where it cannot be read.
pub fn read_json(process: &mut Process<'_>, file: &str) -> Option<Json> {
    if !process.exists(file) {
        return None;
    }
    let source = process.source_text(&Target { path: file.into(), ..Target::default() });
    if let Ok(source) = &source {
        process.check_provenance(source);
    }
    match source.and_then(|source| json::read(&source).ok_or_else(|| "it is not JSON".into())) {
        Ok(json) => Some(json),
        Err(why) => {
            process.unknown(&format!("the tasks in {file} ({why})"));
            Some(Json::Null)
        }
    }
}

pub struct Package {
    pub directory: String,
    /// Its `package.json`, or `null`.
    pub manifest: Json,
    /// Its `project.json`, where Nx is asked, or `null`.
    pub project: Json,
}

impl Package {
    pub fn at(process: &mut Process<'_>, directory: &str) -> Self {
        let manifest = read_json(process, &path::join(directory, "package.json")).unwrap_or_default();
        Self { directory: directory.into(), manifest, project: Json::Null }
    }

    /// The package of the working directory, which may lie above it.
    pub fn nearest(process: &mut Process<'_>) -> Option<Self> {
        let start = process.target(".", Follow::Yes).path;
        let directory = path::ancestors(&start).take(32).find(|at| process.exists(&path::join(at, "package.json")))?;
        Some(Self::at(process, directory))
    }

    pub fn name(&self) -> &str {
        let names =
            [&self.project, json::at(&self.manifest, &["nx"]), &self.manifest].map(|it| json::at(it, &["name"]));
        names.into_iter().find_map(Json::as_str).unwrap_or(path::name(&self.directory))
    }

    /// The names of the packages that it uses.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        let implicit = json::items(json::at(&self.project, &["implicitDependencies"])).iter().filter_map(Json::as_str);
        DEPENDENCY_KEYS.iter().flat_map(|key| json::keys(json::at(&self.manifest, &[key]))).chain(implicit)
    }

    pub fn script_names(&self) -> impl Iterator<Item = &str> {
        json::keys(json::at(&self.manifest, &["scripts"]))
    }

    /// The scripts that a task stands for. pnpm takes `/^build:/` for all that match.
    pub fn scripts_for(&self, task: &str) -> Vec<&str> {
        let source = task.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let options = PatternOptions { is_unicode: true, ignores_case: false, max_compiled_bytes: 1 << 18 };
        let regex = source.map(|source| Pattern::new(source, options));
        let is_meant = |name: &&str| match &regex {
            Some(Ok(regex)) => regex.is_match(name.as_bytes()),
            Some(Err(_)) => true,
            None => *name == task,
        };
        self.script_names().filter(is_meant).collect()
    }

    /// Runs a script in the package's directory, with its `pre` and `post` scripts.
    pub fn run_script(&self, runner: &mut Runner<'_, '_>, name: &str, arguments: &[String]) {
        let script = |name: &str| json::string(json::at(&self.manifest, &["scripts", name]));
        let Some(main) = script(name) else { return };
        let wired = named::recipe(json::at(&self.manifest, &["wireit"]), name, arguments).filter(|_| main == "wireit");
        let main = match wired {
            Some(recipe) => {
                if let Some(what) = &recipe.unknown {
                    runner.process.unknown(what);
                }
                recipe.scripts
            }
            None => vec![arguments.iter().fold(main, |line, word| line + " " + &text::quote(word))],
        };
        let file = path::join(&self.directory, "package.json");
        self.inside(runner, |runner| {
            for code in script(&format!("pre{name}")).into_iter().chain(main).chain(script(&format!("post{name}"))) {
                runner.new_shell(Shell::Sh, &[], |started| started.run_code(&code, Some(&file)));
            }
        });
    }

    pub fn inside<'p, 'm>(&self, runner: &mut Runner<'p, 'm>, run: impl FnOnce(&mut Runner<'p, 'm>)) {
        runner.keeping_dirs(|runner| {
            runner.process.dirs = runner.process.dirs.moved_to(vec![self.directory.clone()]);
            run(runner);
        });
    }
}
