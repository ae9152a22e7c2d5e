//! OpenCode and Pi take a plugin, not a hook. The binary carries the package's files, so installing needs no npm.

use std::fs;
use std::path::{Path, PathBuf};

use bashguard_core::api::Agent;
use serde_json::Value;
use walkdir::WalkDir;

use super::change::Change;
use super::places::{Places, Site};
use crate::{Result, package};

const PACKAGE: &str = "bashguard-wasm";
/// How the plugin names the rest of its package.
const API: &str = "\"./opencode-hook.js\"";
/// The two generations' keys for the list of plugins.
pub const LISTS: [&str; 2] = ["plugin", "plugins"];

/// The plugin itself is what the agent finds, not a pointer to it, so that it can block when the package is gone.
/// `from` is a built package to use where it lies.
pub fn install(site: &Site, from: Option<&Path>) -> Result<Vec<Change>> {
    let (mut changes, plugin) = (Vec::new(), site.agent.places().plugin);
    let (source, api) = if let Some(from) = from {
        let source = from.join(plugin);
        let source = fs::read(&source).map_err(|error| format!("{} cannot be read: {error}", source.display()))?;
        (source, file_url(&from.join("src/opencode-hook.js")))
    } else {
        // OpenCode V2 and Pi would take a folder with an index.js for a second plugin.
        changes.extend(package::FILES.iter().filter(|(name, _)| *name != "index.js").map(|(name, content)| Change {
            path: package_folder(site).join(name),
            content: Some(content.to_vec()),
            back_up: false,
        }));
        let (_, source) = package::FILES.iter().find(|(name, _)| *name == plugin).ok_or("this build has no plugin")?;
        (source.to_vec(), format!("./{PACKAGE}/src/opencode-hook.js"))
    };
    let source = String::from_utf8(source)?.replace(API, &Value::from(api).to_string());
    changes.push(Change { path: site.file.clone(), content: Some(source.into()), back_up: is_hand_written(site) });
    Ok(changes)
}

pub fn uninstall(site: &Site) -> Vec<Change> {
    let files = WalkDir::new(package_folder(site)).follow_root_links(false).into_iter().flatten();
    let files = files.filter(|entry| entry.file_type().is_file());
    let package = files.map(|entry| Change { path: entry.into_path(), content: None, back_up: false });
    let plugin = Change { path: site.file.clone(), content: None, back_up: is_hand_written(site) };
    [plugin].into_iter().chain(package).collect()
}

/// Removes the package's folders, once they are empty.
pub fn tidy(site: &Site) {
    for entry in WalkDir::new(package_folder(site)).follow_root_links(false).contents_first(true).into_iter().flatten()
    {
        let _ = fs::remove_dir(entry.path());
    }
}

/// The config files that go with a site, and may name the package.
pub fn configs(places: &Places, site: &Site) -> Vec<PathBuf> {
    if site.agent != Agent::OpenCode {
        return Vec::new();
    }
    let folders = site.file.ancestors().nth(2).into_iter().chain(site.in_project.then_some(&*places.project));
    folders.flat_map(|folder| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name))).collect()
}

/// Whether an element of a list of plugins names the package: `spec`, `[spec, options]` or `{package: spec}`.
pub fn names_package(element: &Value) -> bool {
    let spec = [element, &element[0], &element["package"]].into_iter().find_map(Value::as_str).unwrap_or_default();
    let name = spec.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default();
    name.split('@').next() == Some(PACKAGE)
}

pub fn lists_package(config: &Value, key: &str) -> bool {
    config[key].as_array().is_some_and(|list| list.iter().any(names_package))
}

/// Whether the plugin uses the copy of the package beside it.
pub fn is_self_contained(site: &Site) -> bool {
    fs::read_to_string(&site.file).is_ok_and(|source| source.contains(&format!("\"./{PACKAGE}/")))
}

pub fn file_url(path: &Path) -> String {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b'%').add(b'#').add(b'?');
    let path = bashguard_core::api::path::from_host(&path.to_string_lossy());
    format!("file:///{}", percent_encoding::utf8_percent_encode(path.trim_start_matches('/'), RESERVED))
}

fn package_folder(site: &Site) -> PathBuf {
    site.file.with_file_name(PACKAGE)
}

fn is_hand_written(site: &Site) -> bool {
    !fs::read_to_string(&site.file).is_ok_and(|source| source.contains("bashguard could not verify"))
}
