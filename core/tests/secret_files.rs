//! The manual's list of secret files, which is generated from the data.

use crate::support::assert_generated;

/// Each heading, with the key in `secrets.toml` and how its items are shown.
const LISTS: [(&str, &str, &str); 10] = [
    ("Anywhere, in any letter case. So is `.env.` with any ending but a template's or source code's", "names", "{}"),
    ("Keys and key stores, unless `pub` is in the name", "extensions", "*.{}"),
    ("Env files with one of these words in the name", "live_env_words", "*{}*.env"),
    (
        "In the home directory. So is all in `~/.ssh` but public keys, its settings and its lists of hosts",
        "in_home",
        "~/{}",
    ),
    ("The system's own", "system_files", "{}"),
    ("Only where a secret is really in them", "may_hold", "{}"),
    ("The same, by how their paths end", "may_hold_endings", "*{}"),
    ("`*.pem` is secret, unless its name has no `key` and has one of these", "public_pem", "{}"),
    ("Never secret: templates", "templates", "*.{}"),
    ("Not secret while committed, unchanged and free of real credentials", "shared_stages", ".env.{}"),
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
         These are the files that bashguard takes for [secrets](secrets.md). A directory stands for all that is in it.\n\n\
         | Kind | Files |\n|---|---|\n",
    );
    let logins = agents["agents"].as_array().unwrap().iter().filter_map(|agent| agent.get("credentials"));
    let logins: Vec<String> = logins.map(|files| shown(files, "~/{}")).collect();
    for (kind, key, form) in LISTS {
        page += &format!("| {kind} | {} |\n", shown(&secrets[key], form));
        if key == "in_home" {
            page += &format!("| Agents' logins, wherever a variable has moved them | {} |\n", logins.join(", "));
        }
    }
    assert_generated("docs/secret-files.md", &page);
}
