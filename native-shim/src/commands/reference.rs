//! Generates docs/cli.md from the definition of the command line.

use std::fs;

use clap::{Command, CommandFactory};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/cli.md");

const INTRODUCTION: &str = "\
# The command line

<!-- Generated from native-shim/src/commands by scripts/generate. -->

Every subcommand exits 2 on a usage or configuration error, with the cause on the standard error. With no arguments
and a payload on its standard input, `bashguard` acts as `bashguard hook claude`. The JSON that `check` and `analyze`
print has the same [shapes as in JavaScript](js-api.md#shapes).

With `--batch`, blank lines are skipped and each other line gets one line of JSON, in order. A line that cannot be
answered gets `{\"error\": …}`, and the run then exits 2. Otherwise it exits 0, whatever the verdicts.
";

fn describe(command: &Command, page: &mut String) {
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        let help = subcommand.clone().render_help().to_string();
        let usage = &help[help.find("Usage:").unwrap()..];
        let lines: Vec<_> = usage.lines().filter(|line| !line.contains("-h, --help")).map(str::trim_end).collect();
        let about = subcommand.get_long_about().or(subcommand.get_about()).expect("a subcommand has no description");
        let about: Vec<_> = about.to_string().split("\n\n").map(|part| part.trim_end_matches('.').to_owned()).collect();
        let name = subcommand.get_bin_name().unwrap();
        let usage = lines.join("\n");
        let usage = usage.trim_end().trim_end_matches("Options:").trim_end();
        page.push_str(&format!("\n## `{name}`\n\n{}.\n\n```text\n{usage}\n```\n", about.join(". ")));
        describe(subcommand, page);
    }
}

#[test]
fn the_page_is_current() {
    let mut command = super::Cli::command().disable_help_subcommand(true);
    command.build();
    let mut page = INTRODUCTION.to_owned();
    describe(&command, &mut page);
    if std::env::var_os("BASHGUARD_BLESS").is_some_and(|bless| bless == "1") {
        fs::write(PAGE, &page).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == page, "docs/cli.md is stale: run scripts/generate");
}
