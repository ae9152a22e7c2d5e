//! Wrapping, requoting, chaining or nesting a command never lowers its class or loses its `hard_deny`.

use bashguard_core::guard::{Call, Context, Guard};
use bashguard_core::internals::analysis::Analysis;
use bashguard_core::syntax::Shell;
use fastrand::Rng;

use crate::support;

/// Single commands of plain words, so that every form below keeps their meaning.
const COMMANDS: &[&str] = &[
    "rm -rf /",
    "rm -rf /home/dev",
    "rm -r /etc",
    "chmod -R 777 /usr",
    "mkfs.ext4 /dev/sda1",
    "dd if=/dev/zero of=/dev/sda",
    "reboot",
    "kill -9 -1",
    "sudo id",
    "find / -delete",
    "mv /home/dev/app/.env /tmp/x",
    "git push --force origin main",
    "gh auth token",
    "rm -rf /home/dev/other",
    "touch /tmp/x",
    "curl https://example.com",
    "docker volume prune -f",
    "npm install",
    "git status",
];

const WRAPPERS: &[&str] = &[
    "env",
    "env A=1",
    "timeout 5",
    "timeout -s KILL 5",
    "nice -n 5",
    "nohup",
    "stdbuf -oL",
    "command",
    "exec",
    "time",
    "setsid",
    "A=1",
    "flock /tmp/lock",
    "busybox",
    "xargs",
    "uv run",
    "bundle exec",
    "pnpm exec",
    "mise x --",
    "watch -n1 -x",
    "/usr/bin/env",
];

/// `@` stands for the command, and `%` for it in single quotes.
const NESTS: &[&str] = &[
    "( @\n)",
    "{ @\n}",
    "true && { @\n}",
    "false || { @\n}",
    "ls; @",
    "@\nls",
    "{ @\n} | cat",
    "echo a | { @\n}",
    "{ @\n} &",
    "! { @\n}",
    "if true; then @\nfi",
    "if false; then :; else @\nfi",
    "if { @\n}; then :; fi",
    "for x in 1 2; do @\ndone",
    "while read x; do @\ndone",
    "until false; do @\ndone",
    "case $x in *) @\n;; esac",
    "go() { @\n}; go",
    "echo \"$( @\n)\"",
    "cat <( @\n)",
    "exit; @",
    "bash -c %",
    "bash -euo pipefail -c %",
    "eval %",
    "trap % EXIT",
    "echo % | bash",
    "bash <<< %",
    "x=%; eval \"$x\"",
    "cd /tmp; @",
    "{ @\n} 2>&1",
    "printf '%s' % > /tmp/run.sh; bash /tmp/run.sh",
    "find . -maxdepth 0 -exec bash -c % ';'",
    "@\necho 'unfinished",
];

fn analyze(command: &str) -> Analysis {
    Analysis::of(&mut Guard::new(), &Context::new(support::clean(), support::APP), Call::Command(command, Shell::Bash))
        .unwrap()
}

fn requoted(word: &str, random: &mut Rng) -> String {
    let (head, tail) = word.split_at(random.usize(..word.len()));
    match random.usize(..7) {
        0 => format!("'{word}'"),
        1 => format!("\"{word}\""),
        2 => format!("{head}''{tail}"),
        3 => format!("{head}\\{tail}"),
        4 => format!("$'{head}'\"{tail}\""),
        5 => format!("${{unset_here:-{word}}}"),
        _ => word.into(),
    }
}

fn disguised(command: &str, random: &mut Rng) -> String {
    let mut text = command.split(' ').map(|word| requoted(word, random)).collect::<Vec<_>>().join(" ");
    for layer in (0..random.usize(..3)).rev() {
        let wrapper = WRAPPERS[random.usize(..WRAPPERS.len())];
        // These are the shell's own, so no program can run them.
        if layer == 0 || !["command", "exec", "A=1"].contains(&wrapper) {
            text = format!("{wrapper} {text}");
        }
    }
    for layer in 0..random.usize(..4) {
        let nest = NESTS[random.usize(..NESTS.len())]
            .replace("go", &format!("go{layer}"))
            .replace("run.sh", &format!("{layer}.sh"));
        let quoted = format!("'{}'", text.replace('\'', r"'\''"));
        // A syntax error ends what is around it, so it goes outermost.
        let is_last = nest.ends_with("unfinished");
        text = if nest.contains('@') {
            nest.replace('@', &text)
        } else {
            nest.rsplit_once('%').map(|(a, b)| format!("{a}{quoted}{b}")).unwrap()
        };
        if is_last {
            break;
        }
    }
    text
}

#[test]
fn a_disguise_never_makes_a_command_look_better() {
    let mut random = Rng::with_seed(7);
    let mut losses = Vec::new();
    for command in COMMANDS {
        let plain = analyze(command);
        for _ in 0..200 {
            let text = disguised(command, &mut random);
            let found = analyze(&text);
            if found.class < plain.class || plain.hard_deny.is_some() && found.hard_deny.is_none() {
                losses.push(format!("{text:?} is {:?}", found.class));
            }
        }
    }
    losses.sort_by_key(String::len);
    assert!(losses.is_empty(), "{} losses:\n{}", losses.len(), losses[..losses.len().min(30)].join("\n"));
    assert_eq!(COMMANDS.iter().filter(|command| analyze(command).hard_deny.is_some()).count(), 13);
}
