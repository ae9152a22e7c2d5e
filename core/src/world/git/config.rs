//! Git's configuration: the system's, the user's and the repository's, with what they include.

use std::iter::Peekable;
use std::str::Chars;

use super::files::read_text;
use super::glob::{Case, Glob};
use super::layout::Layout;
use super::refs::Refs;
use crate::base::host::Host;
use crate::base::path;

/// Bounds files that include each other.
const MAX_INCLUDES: usize = 64;

/// Settings in the order that git reads them. Keys are in the form of [`Config::key`].
#[derive(Clone, Debug, Default)]
pub struct Config {
    entries: Vec<(String, String)>,
}

impl Config {
    pub fn load(host: &dyn Host, repository: Option<&Layout>) -> Self {
        let mut loader = Loader { host, repository, config: Self::default(), includes: 0 };
        if !host.var("GIT_CONFIG_NOSYSTEM").is_some_and(|value| is_true(&value)) {
            loader.read(&host.var("GIT_CONFIG_SYSTEM").unwrap_or_else(|| system_file(host)));
        }
        let global = match host.var("GIT_CONFIG_GLOBAL") {
            Some(file) => [Some(file), None],
            None => [user_file(host, "config"), home(host).map(|home| path::join(&home, ".gitconfig"))],
        };
        for file in global.iter().flatten() {
            loader.read(file);
        }
        if let Some(repository) = repository {
            loader.read(&path::join(repository.common_dir(), "config"));
            if loader.config.is_on("extensions.worktreeconfig") == Some(true) {
                loader.read(&path::join(repository.git_dir(), "config.worktree"));
            }
        }
        loader.config
    }

    /// A key as git compares it: in lower case but for its subsection.
    pub fn key(written: &str) -> String {
        match written.split_once('.').and_then(|(section, rest)| Some((section, rest.rsplit_once('.')?))) {
            Some((section, (subsection, name))) => {
                format!("{}.{subsection}.{}", section.to_ascii_lowercase(), name.to_ascii_lowercase())
            }
            None => written.to_ascii_lowercase(),
        }
    }

    pub fn add(&mut self, key: &str, value: &str) {
        self.entries.push((Self::key(key), value.into()));
    }

    pub fn remove(&mut self, key: &str) {
        self.entries.retain(|(found, _)| found != key);
    }

    /// Moves the settings of a section such as `remote.origin` to another, or removes them.
    pub fn rename_section(&mut self, from: &str, to: Option<&str>) {
        self.entries.retain_mut(|(key, _)| {
            let Some((_, name)) = key.rsplit_once('.').filter(|(section, _)| *section == from) else { return true };
            let Some(to) = to else { return false };
            *key = format!("{to}.{name}");
            true
        });
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn all<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        self.entries.iter().filter(move |(found, _)| found == key).map(|(_, value)| value.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).last()
    }

    pub fn is_on(&self, key: &str) -> Option<bool> {
        self.get(key).map(is_true)
    }

    /// Each `section.SUBSECTION.name` as its subsection and value.
    pub fn subsections<'a>(&'a self, section: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.entries.iter().filter_map(move |(key, value)| {
            let (subsection, found) = key.strip_prefix(section)?.strip_prefix('.')?.rsplit_once('.')?;
            (found == name).then_some((subsection, value.as_str()))
        })
    }

    pub fn alias(&self, name: &str) -> Option<&str> {
        self.get(&format!("alias.{}", name.to_ascii_lowercase()))
    }

    /// Where a remote is fetched from.
    pub fn remote_url(&self, remote: &str) -> Option<String> {
        let url = self.all(&format!("remote.{remote}.url")).next()?;
        Some(self.rewritten(url, "insteadof").unwrap_or_else(|| url.into()))
    }

    /// Everywhere that a push to `remote`, a name or a URL, would go.
    pub fn push_urls(&self, remote: &str) -> Vec<String> {
        let plain = |url: &str| self.rewritten(url, "insteadof").unwrap_or_else(|| url.into());
        let for_push = |url: &str| self.rewritten(url, "pushinsteadof").unwrap_or_else(|| plain(url));
        let mut urls: Vec<_> = self.all(&format!("remote.{remote}.pushurl")).map(plain).collect();
        if urls.is_empty() {
            urls.extend(self.all(&format!("remote.{remote}.url")).map(for_push));
        }
        if urls.is_empty() {
            urls.push(for_push(remote));
        }
        urls
    }

    /// The remote and the branch there that a local branch follows.
    pub fn upstream(&self, branch: &str) -> Option<(&str, &str)> {
        let merge = self.get(&format!("branch.{branch}.merge"))?;
        Some((self.get(&format!("branch.{branch}.remote"))?, merge.strip_prefix("refs/heads/").unwrap_or(merge)))
    }

    fn rewritten(&self, url: &str, rule: &str) -> Option<String> {
        let candidates = self.subsections("url", rule).filter_map(|(base, from)| Some((base, url.strip_prefix(from)?)));
        candidates.min_by_key(|(_, rest)| rest.len()).map(|(base, rest)| format!("{base}{rest}"))
    }
}

fn is_true(value: &str) -> bool {
    !["false", "no", "off", "0", ""].iter().any(|off| value.eq_ignore_ascii_case(off))
}

/// Git looks in the `etc` of the prefix that it was installed under, and in `/etc` where that is `/usr`.
fn system_file(host: &dyn Host) -> String {
    let search = host.var("PATH").unwrap_or_default();
    let (separator, program) =
        if path::looks_windows(&search) || search.contains(';') { (';', "git.exe") } else { (':', "git") };
    let mut directories = search.split(separator).map(path::from_host).filter(|directory| path::is_absolute(directory));
    let installed = directories.find(|directory| host.stat(&path::join(directory, program)).is_ok());
    // Git for Windows has its programs one and two levels down.
    let levels = if separator == ';' { 2 } else { 1 };
    let prefixes = installed.iter().flat_map(|directory| path::ancestors(directory).skip(1).take(levels));
    let mut files = prefixes.filter(|prefix| *prefix != "/usr").map(|prefix| path::join(prefix, "etc/gitconfig"));
    files.find(|file| host.stat(file).is_ok()).unwrap_or_else(|| "/etc/gitconfig".into())
}

fn home(host: &dyn Host) -> Option<String> {
    host.var("HOME").or_else(|| host.var("USERPROFILE")).map(|home| path::from_host(&home))
}

/// A file in the user's `~/.config/git`.
pub(super) fn user_file(host: &dyn Host, name: &str) -> Option<String> {
    let base = match host.var("XDG_CONFIG_HOME").filter(|base| !base.is_empty()) {
        Some(base) => path::from_host(&base),
        None => path::join(&home(host)?, ".config"),
    };
    Some(format!("{base}/git/{name}"))
}

/// A setting that names a file, as seen from `base`.
pub(super) fn expand_path(host: &dyn Host, base: &str, value: &str) -> String {
    match value.strip_prefix("~/").and_then(|rest| Some((home(host)?, rest))) {
        Some((home, rest)) => path::join(&home, rest),
        None => path::join(base, &path::from_host(value)),
    }
}

struct Loader<'a> {
    host: &'a dyn Host,
    repository: Option<&'a Layout>,
    config: Config,
    includes: usize,
}

impl Loader<'_> {
    fn read(&mut self, file: &str) {
        let file = path::from_host(file);
        let directory = path::parent(&file).unwrap_or_default();
        for (key, value) in parse(&read_text(self.host, &file).unwrap_or_default()) {
            let condition = key.strip_prefix("includeif.").and_then(|rest| rest.strip_suffix(".path"));
            if key != "include.path" && !condition.is_some_and(|condition| self.holds(condition, directory)) {
                self.config.entries.push((key, value));
            } else if self.includes < MAX_INCLUDES {
                self.includes += 1;
                self.read(&expand_path(self.host, directory, &value));
            }
        }
    }

    fn holds(&self, condition: &str, directory: &str) -> bool {
        let (Some(repository), Some((kind, glob))) = (self.repository, condition.split_once(':')) else { return false };
        let glob = if glob.ends_with('/') { format!("{glob}**") } else { glob.into() };
        match kind {
            "gitdir" | "gitdir/i" => {
                let is_anchored = path::is_absolute(&glob) || glob.starts_with("~/") || glob.starts_with("./");
                let glob = if is_anchored { expand_path(self.host, directory, &glob) } else { format!("**/{glob}") };
                Glob::new(&glob, if kind == "gitdir/i" { Case::Ignored } else { Case::Exact })
                    .matches(repository.git_dir())
            }
            "onbranch" => {
                let branch = Refs::new(repository.clone(), Default::default()).branch(self.host);
                branch.is_some_and(|branch| Glob::new(&glob, Case::Exact).matches(&branch))
            }
            "hasconfig" => glob.strip_prefix("remote.*.url:").is_some_and(|glob| {
                let own = read_text(self.host, &path::join(repository.common_dir(), "config")).unwrap_or_default();
                let glob = Glob::new(glob, Case::Exact);
                Config { entries: parse(&own) }.subsections("remote", "url").any(|(_, url)| glob.matches(url))
            }),
            _ => false,
        }
    }
}

fn parse(text: &str) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    let mut section = String::new();
    let mut rest = text.chars().peekable();
    while let Some(first) = rest.next() {
        match first {
            '[' => section = parse_section(&mut rest),
            '#' | ';' => _ = rest.find(|&character| character == '\n'),
            _ if first.is_ascii_alphabetic() => {
                let mut key = format!("{section}.{}", first.to_ascii_lowercase());
                while let Some(next) = rest.next_if(|&next| next.is_ascii_alphanumeric() || next == '-') {
                    key.push(next.to_ascii_lowercase());
                }
                while rest.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
                let value = if rest.next_if_eq(&'=').is_some() { parse_value(&mut rest) } else { "true".into() };
                entries.push((key, value));
            }
            _ => {}
        }
    }
    entries
}

fn parse_section(rest: &mut Peekable<Chars<'_>>) -> String {
    let (mut section, mut quoted) = (String::new(), false);
    while let Some(character) = rest.next() {
        match character {
            '\n' => break,
            '"' if quoted => quoted = false,
            '\\' if quoted => section.extend(rest.next()),
            _ if quoted => section.push(character),
            '"' => {
                quoted = true;
                section.push('.');
            }
            ']' => break,
            ' ' | '\t' => {}
            _ => section.push(character.to_ascii_lowercase()),
        }
    }
    section
}

fn parse_value(rest: &mut Peekable<Chars<'_>>) -> String {
    let (mut value, mut kept, mut quoted) = (String::new(), 0, false);
    while let Some(character) = rest.next_if(|&next| next != '\n' && (quoted || !matches!(next, '#' | ';'))) {
        match character {
            ' ' | '\t' | '\r' if !quoted => {
                if !value.is_empty() {
                    value.push(character);
                }
                continue;
            }
            '"' => quoted = !quoted,
            '\\' => match rest.next() {
                Some('\r') => _ = rest.next_if_eq(&'\n'),
                Some('\n') | None => {}
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some(escaped) => value.push(escaped),
            },
            _ => value.push(character),
        }
        kept = value.len();
    }
    value.truncate(kept);
    value
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::host::MemoryHost;

    fn load(user: &str) -> Config {
        let host = MemoryHost::default()
            .with_var("HOME", "/h")
            .with_file("/h/.gitconfig", user)
            .with_file("/h/more", "[alias]\nx = included")
            .with_file("/h/app/.git/HEAD", "ref: refs/heads/topic/a\n")
            .with_file("/h/app/.git/config", "[remote \"origin\"]\nurl = gh:dev/app");
        Config::load(&host, Layout::discover(&host, "/h/app").as_ref())
    }

    #[test]
    fn values_and_includes_are_read_as_git_reads_them() {
        for (text, expected) in [
            ("[alias]\n\tx = reset --hard # why\n", Some("reset --hard")),
            ("\u{FEFF}[Alias]\r\n\tX = a \\\r\nb\r\n", Some("a b")),
            ("[alias] x = \"!f() { a; }; f \\\"$1\\\"\"", Some("!f() { a; }; f \"$1\"")),
            ("[alias]\n; x = a\n", None),
            ("[include]\npath = more", Some("included")),
            ("[include]\npath = .gitconfig", None),
            ("[includeIf \"gitdir:~/app/\"]\npath = ~/more", Some("included")),
            ("[includeIf \"gitdir:~/other/\"]\npath = ~/more", None),
            ("[includeIf \"onbranch:topic/\"]\npath = more", Some("included")),
            ("[includeIf \"hasconfig:remote.*.url:gh:dev/*\"]\npath = more", Some("included")),
        ] {
            assert_eq!(load(text).alias("x"), expected, "{text}");
        }
    }

    #[test]
    fn urls_are_rewritten_by_the_longest_prefix() {
        let config =
            load("[url \"a/\"]\ninsteadOf = g\n[url \"b/\"]\ninsteadOf = gh:\n[url \"c/\"]\npushInsteadOf = gh:");
        assert_eq!(config.remote_url("origin").as_deref(), Some("b/dev/app"));
        assert_eq!(config.push_urls("origin"), ["c/dev/app"]);
        assert_eq!(load("[remote \"origin\"]\npushurl = elsewhere").push_urls("origin"), ["elsewhere"]);
    }
}
