//! The manual's list of secret files, which is generated from the data.

use crate::support::assert_generated;

/// Each heading, with the key in `secrets.toml` and how its items are shown.
const LISTS: [(&str, &str, &str); 10] = [
    (
        "These are secret anywhere, in any letter case. `.env.NAME` is too, unless it is a template or source code",
        "names",
        "{}",
    ),
    ("Keys and key stores are secret, unless `pub` is in the name", "extensions", "*.{}"),
    ("Env files are secret if their names hold one of these words", "live_env_words", "*{}*.env"),
    (
        "These are secret, as is all of `~/.ssh` except its public keys, its settings and its lists of hosts",
        "in_home",
        "~/{}",
    ),
    ("These files of the system are secret", "system_files", "{}"),
    ("These are secret only if a secret is really in them", "may_hold", "{}"),
    ("The same holds for paths that end like these", "may_hold_endings", "*{}"),
    ("A `.pem` file is public only if its name holds one of these, and does not hold `key`", "public_pem", "{}"),
    ("Templates are never secret", "templates", "*.{}"),
    (
        "These are not secret while they are committed, unchanged and free of real credentials",
        "shared_stages",
        ".env.{}",
    ),
];

fn shown(items: &toml::Value, form: &str) -> String {
    let items = items.as_array().unwrap().iter();
    items.map(|item| format!("`{}`", form.replace("{}", item.as_str().unwrap()))).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_manual_lists_the_secret_files() {
    let secrets: toml::Table = toml::from_str(include_str!("../knowledge/secrets.toml")).unwrap();
    let agents: toml::Table = toml::from_str(include_str!("../knowledge/agents.toml")).unwrap();
    let mut page = String::from(
        "# Secret files\n\n<!-- Generated from core/knowledge by scripts/generate. -->\n\n\
         These are the files that bashguard treats as [secrets](secrets.md). A directory stands for all that is in it.\n\n\
         | Kind | Files |\n|---|---|\n",
    );
    let logins = agents["agents"].as_array().unwrap().iter().filter_map(|agent| agent.get("credentials"));
    let logins: Vec<String> = logins.map(|files| shown(files, "~/{}")).collect();
    for (kind, key, form) in LISTS {
        page += &format!("| {kind} | {} |\n", shown(&secrets[key], form));
        if key == "in_home" {
            page += &format!(
                "| Agents' logins are secret, even where a variable has moved them | {} |\n",
                logins.join(", ")
            );
        }
    }
    assert_generated("docs/secret-files.md", &page);
}
