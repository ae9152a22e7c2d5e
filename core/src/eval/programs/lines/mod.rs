//! Tries the common text filters on real lines, to see what they would let through.
//!
//! Only their plain uses are followed. For all others the answer is `None`, and what they print stays unknown.

mod fields;
mod grep;
mod jq;
mod matcher;
mod sed;

use fields::{Awk, Cut};
pub use grep::Grep;
pub use matcher::{Dialect, Patterns};
use sed::Sed;

use crate::base::text;
use crate::base::text::line::Line;
use crate::catalog::table::{Invocation, Role};
use crate::parse::languages::Language;
use crate::world::machine::Machine;

/// No filter is followed to a line that grows longer than this.
const MAX_LINE_BYTES: usize = 4096;
const MAX_SCRIPT_BYTES: usize = 1024;

pub enum Filter {
    Grep(Grep),
    Sed(Sed),
    Awk(Awk),
    Cut(Cut),
    Jq(String),
}

impl Filter {
    pub fn of(invocation: &Invocation<'_>) -> Option<Self> {
        let script = |language| {
            let mut sources = invocation.arguments.iter().filter(|it| it.role == Role::Source(language));
            let script = sources.next().filter(|_| sources.next().is_none())?.value.clone();
            let has_more = invocation.arguments.iter().any(|it| it.role == Role::SourceFile(language));
            (!has_more && script.len() <= MAX_SCRIPT_BYTES && text::is_known(&script)).then_some(script)
        };
        if let Some(grep) = Grep::of(invocation) {
            return Some(Self::Grep(grep));
        }
        Some(match invocation.name {
            _ if invocation.unlisted.is_some() => return None,
            "sed" if !invocation.has("-z|-i|--debug") => Self::Sed(Sed {
                script: script(Language::Sed)?,
                dialect: if invocation.has("-E") { Dialect::Extended } else { Dialect::Basic },
                is_quiet: invocation.has("-n"),
            }),
            "awk" if !invocation.has("-i|-k") => {
                Self::Awk(Awk { program: script(Language::Awk)?, separator: invocation.value("-F").map(String::from) })
            }
            "cut" if !invocation.has("--complement|-z|--output-delimiter") => Self::Cut(Cut {
                delimiter: *invocation.value("-d").filter(|it| it.len() == 1)?.as_bytes().first()?,
                fields: invocation.value("-f")?.into(),
                skips_undivided: invocation.has("-s"),
            }),
            "jq" if !invocation.has("-n|-R|-s|--stream|--slurpfile|--rawfile") => Self::Jq(script(Language::Jq)?),
            _ => return None,
        })
    }

    pub fn run(&self, machine: &Machine<'_>, lines: &[Line]) -> Option<Vec<Line>> {
        match self {
            Self::Grep(grep) => grep.run(lines),
            Self::Sed(sed) => sed.run(lines),
            Self::Awk(awk) => awk.run(lines),
            Self::Cut(cut) => cut.run(lines),
            Self::Jq(program) => jq::run(machine, program, lines),
        }
    }

    /// The patterns or the script, as they were typed.
    pub fn written(&self) -> &[String] {
        match self {
            Self::Grep(grep) => &grep.patterns.written,
            Self::Sed(Sed { script, .. }) | Self::Awk(Awk { program: script, .. }) | Self::Jq(script) => {
                std::slice::from_ref(script)
            }
            Self::Cut(_) => &[],
        }
    }
}
