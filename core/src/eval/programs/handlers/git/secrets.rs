//! The secrets that git prints by itself: passwords in its settings, and the lines that its search finds.

use super::repository::Git;
use crate::base::path;
use crate::base::text::Hole;
use crate::base::text::line::Line;
use crate::eval::programs::lines::{Dialect, Grep, Patterns};
use crate::eval::programs::roles::searches::{Reach, matches_in};
use crate::world::git::Config;
use crate::world::secrets::{Walk, document_lines};

impl Git<'_, '_> {
    /// What stands for the output, where there are secrets in it.
    pub(super) fn printed_secrets(&mut self) -> Option<String> {
        let first = self.line.operand(0).map(String::from);
        let lines = match self.line.words().as_slice() {
            ["grep"] => return self.searched_secrets(),
            ["remote"] | ["remote", "show"] if first.is_none() && self.line.has("-v") => self.remote_lines(None),
            ["remote", "get-url" | "show"] => self.remote_lines(Some(&first?)),
            ["ls-remote"] if self.line.has("--get-url") => {
                self.remote_lines(Some(first.as_deref().unwrap_or("origin")))
            }
            ["config", ..] if self.line.has("--name-only|--file|--blob|--unset|--unset-all|--global|--system") => {
                return None;
            }
            ["config", "list"] => self.setting_lines(&|_| true),
            ["config"] if self.line.has("--list") => self.setting_lines(&|_| true),
            ["config"] | ["config", "get"] if self.line.has("--get-regexp|--regexp") => {
                let grep = Grep::new(Patterns::one(&first?, Dialect::Extended), 0);
                self.setting_lines(&|key| grep.picks(key.as_bytes()) == Some(true))
            }
            ["config"] | ["config", "get"] if self.line.operands.len() == 1 => {
                let wanted = Config::key(&first?);
                self.setting_lines(&|key| key == wanted)
            }
            _ => return None,
        };
        let lines = Some(lines).filter(|lines| lines.iter().any(Line::shows_secret))?;
        let file = path::join(self.repository()?.common_dir(), "config");
        self.process.printed_from(&file, lines.into())
    }

    fn remote_lines(&mut self, wanted: Option<&str>) -> Vec<Line> {
        let config = self.config();
        let names = config.subsections("remote", "url").map(|(name, _)| name);
        let mut text = String::new();
        for name in names.filter(|name| wanted.is_none_or(|wanted| wanted == *name)) {
            let before = if wanted.is_some() { String::new() } else { format!("{name}\t") };
            let urls = config.remote_url(name).into_iter().chain(config.push_urls(name));
            text.extend(urls.map(|url| format!("{before}{url}\n")));
        }
        document_lines(self.process.machine, &text)
    }

    fn setting_lines(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Line> {
        let config = self.config();
        let settings = config.entries().filter(|(key, _)| is_wanted(key));
        let text: String = settings.map(|(key, value)| format!("{key}={value}\n")).collect();
        document_lines(self.process.machine, &text)
    }

    /// A revision's files are taken to hold what those in the work tree do.
    fn searched_secrets(&mut self) -> Option<String> {
        if self.line.has("--files-with-matches|--files-without-match|--count|--quiet") {
            return None;
        }
        let is_typed = |flag: &str| self.line.call.argv.iter().any(|word| word == flag);
        let obeys_git =
            is_typed("--exclude-standard") || self.line.has("--untracked") && !is_typed("--no-exclude-standard");
        let (_, paths) = self.revisions_and_paths(usize::from(!self.line.has("-e|-f")));
        let globs: Vec<String> = paths.iter().flat_map(|it| [it.clone(), format!("{it}/*")]).collect();
        let globs = globs.iter().map(|glob| glob.strip_prefix(':').unwrap_or(glob));
        let reach = Reach::new(Walk { obeys_git, ..Walk::EVERYTHING }).with_globs(globs, false);
        let content = match self.line.has("--no-index|--untracked") {
            true => reach.content(self.process, "."),
            false => reach.tracked_content(self.process),
        };
        let printed = matches_in(self.process, Grep::of(&self.line.call.invocation)?, &content);
        Hole::Secret.is_in(&printed).then_some(printed)
    }
}
