//! The built-ins that change the shell itself. Those that are also programs, such as `echo`, are in the table.

mod directories;
mod running;
mod variables;
mod zsh;

use super::state::Bourne;
use crate::eval::process::Outcome;
use crate::parse::syntax::{Shell, Span};

/// Takes all the words, and their spans where those are known.
type Builtin = fn(&mut Bourne<'_, '_>, &[String], &[Span]) -> Outcome;

/// Whether the arguments of this built-in are read as assignments.
pub fn declares(name: &str) -> bool {
    matches!(name, "export" | "local" | "declare" | "typeset" | "readonly")
}

pub fn find(name: &str, dialect: Shell) -> Option<Builtin> {
    Some(match name {
        "cd" | "chdir" | "pushd" => directories::change,
        "popd" => directories::pop,
        "unset" => variables::unset,
        "set" => variables::set,
        "shopt" => variables::shopt,
        "setopt" | "unsetopt" => zsh::switch_options,
        "shift" => variables::shift,
        "read" => variables::read,
        "mapfile" | "readarray" => variables::map_lines,
        "getopts" => variables::get_options,
        "let" => variables::count,
        "eval" => running::eval,
        "source" | "." => running::source,
        "exec" | "command" | "builtin" | "noglob" | "nocorrect" => running::pass_on,
        "trap" => running::trap,
        "alias" => running::alias,
        "exit" | "logout" | "return" | "break" | "continue" => running::jump,
        ":" => |shell, _, _| shell.process.succeeds(),
        "bg" | "caller" | "dirs" | "disown" | "fg" | "help" | "times" | "type" | "ulimit" | "umask" | "unalias"
        | "wait" => |shell, argv, _| {
            // `wait -p` takes a variable's name.
            if let Some((_, name)) =
                options(argv, "p").0.iter().find(|(letter, name)| *letter == 'p' && !name.is_empty())
            {
                shell.process.weigh_name(name);
            }
            shell.process.emit_unknown("");
            shell.process.may_fail()
        },
        name if declares(name) => variables::declare,
        _ if dialect == Shell::Zsh => return zsh::find(name),
        _ => return None,
    })
}

/// Splits the words after a built-in's name into its flags' letters and its operands. A flag in `with_value` takes
/// one, which comes paired with its letter.
fn options<'w>(argv: &'w [String], with_value: &str) -> (Vec<(char, &'w str)>, &'w [String]) {
    let mut flags = Vec::new();
    let mut rest = argv.get(1..).unwrap_or_default();
    while let [word, after @ ..] = rest
        && let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty())
    {
        rest = after;
        if letters == "-" {
            break;
        }
        let mut letters = letters.chars();
        while let Some(letter) = letters.next() {
            if !with_value.contains(letter) {
                flags.push((letter, ""));
                continue;
            }
            let mut value = letters.as_str();
            if let ("", [next, after @ ..]) = (value, rest) {
                (value, rest) = (next, after);
            }
            flags.push((letter, value));
            break;
        }
    }
    (flags, rest)
}

fn has(flags: &[(char, &str)], letters: &str) -> bool {
    flags.iter().any(|(letter, _)| letters.contains(*letter))
}
