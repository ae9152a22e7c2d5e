//! `find` and `fd`. What they find is a path with wildcards: `dir/**/*.pyc`, or `dir/**/*` for everything.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::batch::placeholders;
use super::find_trial::Expression;
use crate::base::host::{Entry, FileKind};
use crate::base::order;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::catalog::table::{Invocation, Role};
use crate::eval::process::{Follow, Outcome, Process, Scopes, perhaps};
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::lines::{Dialect, Grep, Patterns};
use crate::eval::programs::roles::apply_printing;
use crate::eval::programs::roles::globs::Globs;
use crate::eval::programs::runner::Runner;
use crate::facts::effects::{Action, Deleting, Reading, Writing};
use crate::world::effort::Cost;
use crate::world::secrets::{Found, Walk};

/// Tests that pick some files by something other than their name, and take a value.
const FILTERS: &str = "-amin -anewer -atime -Bmin -Btime -cmin -cnewer -ctime -mmin -mnewer -mtime -size -perm -user \
    -group -uid -gid -inum -links -samefile -regex -iregex -lname -ilname -used -context -flags";
const PLAIN_FILTERS: &str = "-empty -executable -nouser -nogroup -false";
/// Words that take a value and leave the choice of files about as it was.
const OTHERS_WITH_VALUE: &str = "-xtype -fstype -regextype -mindepth -maxdepth -printf";
const OTHERS: &str = "-depth -d -follow -mount -xdev -noleaf -daystart -ignore_readdir_race -nowarn -warn -true -readable \
    -writable -a -and -prune -print -print0 -ls -quit --help --version";
const MAX_PATTERNS: usize = 16;

/// The files that the tests so far let through.
#[derive(Clone, Default)]
struct Selection {
    /// Patterns for their names; with none, any name.
    names: Vec<String>,
    is_filtered: bool,
}

impl Selection {
    fn is_everything(&self) -> bool {
        self.names.is_empty() && !self.is_filtered
    }

    fn patterns(&self) -> Vec<String> {
        match self.names.as_slice() {
            [] if self.is_filtered => vec![Hole::Name.char().into()],
            [] => vec![Hole::Star.char().into()],
            names => names.to_vec(),
        }
    }

    fn narrow(&mut self, names: Vec<String>) {
        let is_open =
            |name: &String| name.chars().all(|c| c == Hole::Star.char() || c == '.') && !name.starts_with('.');
        if self.names.is_empty() && !names.iter().any(is_open) {
            self.names = if names.len() > MAX_PATTERNS { vec![Hole::Name.char().into()] } else { names };
        }
    }
}

/// One level of parentheses.
#[derive(Default)]
struct Group {
    /// What holds on entering it.
    outer: Selection,
    /// What the alternatives before the last `-o` let through.
    earlier: Vec<String>,
    is_negated: bool,
}

#[derive(Default)]
struct Search<'c> {
    roots: Vec<&'c str>,
    /// It goes no deeper than the roots' own entries.
    is_shallow: bool,
    only_roots: bool,
    only_files: bool,
}

/// An expression of so few words is still tried on the files once the budget is spent.
const SHORT_EXPRESSION: usize = 32;

impl Search<'_> {
    /// Says which files the paths really stand for: those for which the action at this index is reached.
    fn note_listings(&self, process: &mut Process<'_>, selection: &Selection, words: &[String], action: Option<usize>) {
        let depth = words.iter().skip_while(|word| *word != "-maxdepth").nth(1).and_then(|depth| depth.parse().ok());
        let walk = Walk { depth: depth.unwrap_or(usize::MAX), ..Walk::EVERYTHING };
        process.budget.spend(words.len() / 8);
        if process.budget.is_spent() && words.len() > SHORT_EXPRESSION {
            return;
        }
        let expression = Rc::new(Expression { words: words.to_vec(), takes_value });
        self.note(process, selection, walk, words.len(), move |found, printed| {
            expression.may_reach(action, printed, &found.below, found.is_link)
        });
    }

    fn note(
        &self,
        process: &mut Process<'_>,
        selection: &Selection,
        walk: Walk,
        globs: usize,
        test: impl Fn(&Found, &str) -> bool + Clone + 'static,
    ) {
        for root in self.roots.iter().filter(|_| !self.only_roots) {
            let Some(listing) = process.listing_under(root, walk) else { continue };
            let listing = listing.trying(globs).named(test.clone());
            for word in (Search { roots: vec![root], ..*self }).paths(selection) {
                process.note_listing(&word, listing.clone());
            }
        }
    }

    fn paths(&self, selection: &Selection) -> Vec<String> {
        let between = if self.is_shallow { String::new() } else { format!("{}/", Hole::AnyDepth.char()) };
        let patterns = selection.patterns();
        let under = |root: &&str| -> Vec<String> {
            if self.only_roots {
                return vec![(*root).into()];
            }
            let root = root.trim_end_matches('/');
            patterns.iter().map(|name| format!("{root}/{between}{name}")).collect()
        };
        self.roots.iter().flat_map(under).collect()
    }
}

/// The links under `roots` that lead out of them, and so widen a search that follows links.
fn links_out(process: &mut Process<'_>, roots: &[&str]) -> Vec<String> {
    let known = roots.iter().filter(|root| process.place.is_local() && text::is_known(root));
    let tops: BTreeSet<String> = order::tree(known.map(|root| process.target(root, Follow::Yes).path));
    let (mut directories, mut links) = (VecDeque::from_iter(tops.iter().cloned()), Vec::new());
    while let Some(directory) = directories.pop_front() {
        let listed = process.entries(&directory);
        let paid = |entries: Rc<[Entry]>| process.machine.effort.spend(Cost::List(entries.len())).map(|()| entries);
        let Ok(entries) = listed.and_then(paid) else {
            process.unfollowed("the links that a search follows");
            break;
        };
        for entry in entries.iter().filter(|entry| entry.kind != FileKind::File && entry.name != ".git") {
            let at = path::join(&directory, &text::sanitize(&entry.name));
            if entry.kind == FileKind::Directory {
                directories.push_back(at);
                continue;
            }
            let real = process.machine.real(&at);
            if process.is_directory(&real) && !path::ancestors(&real).any(|above| tops.contains(above)) {
                links.push(at);
            }
        }
    }
    links
}

pub fn find(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let is_option = |word: &str| text::is_among(word, "-H -L -P -E -X -x -s -d -f --") || word.starts_with("-O");
    let start = 1 + call.tail(1).0.iter().take_while(|word| is_option(word)).count();
    let count =
        call.tail(start).0.iter().take_while(|word| !word.starts_with('-') && !text::is_among(word, "( !")).count();
    let expression = call.tail(start + count).0;
    let value_of = |test: &str| expression.iter().skip_while(|word| *word != test).nth(1).map(String::as_str);
    let mut search = Search {
        roots: call.tail(start).0.iter().take(count).map(String::as_str).collect(),
        is_shallow: value_of("-maxdepth") == Some("1"),
        only_roots: value_of("-maxdepth") == Some("0"),
        only_files: value_of("-type") == Some("f"),
    };
    if search.roots.is_empty() {
        search.roots.push(".");
    }
    for (index, root) in search.roots.iter().enumerate() {
        runner.process.recorder.blame(call.span(start + index));
        runner.process.read(root, Reading::Names);
        // It may be `-delete` and no directory at all.
        if root.starts_with(|first| Hole::of(first).is_some_and(Hole::is_opaque)) && !root.contains('/') {
            runner.process.record(Action::Change);
        }
    }
    let is_given = |words: &str| call.argv.iter().any(|word| text::is_among(word, words));
    // With `-L`, `-type l` picks only the links that are broken.
    let goes_through_links = is_given("-L -follow") && !search.is_shallow && value_of("-type") != Some("l");
    let acts = is_given("-delete -exec -execdir") || runner.process.streams.is_captured();
    let links = if goes_through_links && acts { links_out(runner.process, &search.roots) } else { Vec::new() };
    search.roots.extend(links.iter().map(String::as_str));
    let (mut groups, mut group) = (Vec::<Group>::new(), Group::default());
    let (mut selection, mut negates, mut has_acted) = (Selection::default(), false, false);
    let mut words = expression.iter().map(String::as_str).zip(start + count..);
    while let Some((word, index)) = words.next() {
        runner.process.recorder.blame(call.span(index));
        let is_negated = std::mem::take(&mut negates) != group.is_negated;
        let mut value = || words.next().map_or("", |(value, _)| value);
        match word {
            "!" | "-not" => negates = is_negated == group.is_negated,
            "(" => groups.push(std::mem::replace(
                &mut group,
                Group { outer: selection.clone(), earlier: Vec::new(), is_negated },
            )),
            ")" => {
                let closed = std::mem::replace(&mut group, groups.pop().unwrap_or_default());
                let names = [closed.earlier, selection.patterns()].concat();
                selection = closed.outer;
                selection.narrow(names);
            }
            "-o" | "-or" | "," => {
                // What is pruned is left out of whatever follows.
                if group.earlier.len() <= MAX_PATTERNS
                    && call.argv.get(index - 1).is_none_or(|before| before != "-prune")
                {
                    group.earlier.extend(selection.patterns());
                }
                selection = group.outer.clone();
            }
            // A negated test leaves nearly everything, so it is no filter.
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                let name = pattern::from_glob(value().rsplit('/').next().unwrap_or_default());
                selection.is_filtered |= !is_negated && !word.ends_with("name");
                if !is_negated {
                    selection.narrow(vec![name]);
                }
            }
            "-type" => selection.is_filtered |= matches!(value(), "l" | "s" | "p") && !is_negated,
            "-delete" | "-exec" | "-execdir" | "-ok" | "-okdir" => {
                has_acted = true;
                let command: Vec<&str> = if word == "-delete" { Vec::new() } else { command_words(&mut words) };
                runner.process.recorder.blame(if word == "-delete" { call.span(start) } else { call.whole });
                if !command.is_empty() {
                    search.note_listings(runner.process, &selection, expression, Some(index - start - count));
                }
                act(runner, &search, &selection, &command, word.ends_with("dir"));
            }
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                runner.process.write(value(), Writing::Replace);
                if word == "-fprintf" {
                    value();
                }
            }
            _ if text::is_among(word, FILTERS) || word.starts_with("-newer") => {
                value();
                selection.is_filtered |= !is_negated || word.contains("newer") || word.ends_with("time");
            }
            _ if text::is_among(word, PLAIN_FILTERS) => selection.is_filtered |= !is_negated,
            _ if text::is_among(word, OTHERS_WITH_VALUE) => drop(value()),
            _ if text::is_among(word, OTHERS) => {}
            _ => runner.process.record(Action::Change),
        }
    }
    runner.process.recorder.blame(call.whole);
    if expression.iter().any(|word| word == "-printf" || word == "-ls") {
        runner.process.emit_unknown("");
    } else if runner.process.streams.is_captured()
        && (!has_acted || expression.iter().any(|word| word.starts_with("-print")))
    {
        let mut all = Selection::default();
        all.narrow([group.earlier, selection.patterns()].concat());
        search.note_listings(runner.process, &all, expression, None);
        runner.process.emit(&lines(&search.paths(&all)));
    }
    runner.process.may_fail()
}

fn takes_value(test: &str) -> bool {
    text::is_among(test, FILTERS) || text::is_among(test, OTHERS_WITH_VALUE) || test.starts_with("-newer")
}

/// The words of an `-exec`, up to its `;` or `{} +`.
fn command_words<'w>(words: &mut impl Iterator<Item = (&'w str, usize)>) -> Vec<&'w str> {
    let mut command = Vec::new();
    for (word, _) in words {
        if word == ";" || (word == "+" && command.last() == Some(&"{}")) {
            break;
        }
        command.push(word);
    }
    command
}

fn lines(paths: &[String]) -> String {
    let line = |found: &String| if text::is_known(found) { perhaps(found) + "\n" } else { format!("{found}\n") };
    paths.iter().map(line).collect()
}

/// Runs a command on what was found, or with none, deletes it.
fn act(
    runner: &mut Runner<'_, '_>,
    search: &Search<'_>,
    selection: &Selection,
    command: &[&str],
    in_its_directory: bool,
) {
    let is_affordable =
        search.roots.len() == 1 || search.roots.len().saturating_mul(command.len() + 1) < runner.process.budget.left();
    for found in if is_affordable { search.paths(selection) } else { vec![Hole::Unknown.char().into()] } {
        if command.is_empty() {
            let takes_all = selection.is_everything() && !(search.only_files && search.is_shallow);
            runner.process.delete(&found, if takes_all { &Deleting::Tree } else { &Deleting::File });
            continue;
        }
        let found =
            runner.process.budget.afford(&if in_its_directory { runner.process.absolute(&found) } else { found });
        let argv: Vec<String> = command.iter().map(|word| word.replace("{}", &found)).collect();
        runner.keeping_dirs(|runner| {
            if in_its_directory {
                runner.process.move_into(found.rsplit_once('/').map_or(".", |(directory, _)| directory));
            }
            runner.uncertainly(|runner| runner.spawn(&argv));
        });
    }
}

pub fn fd(runner: &mut Runner<'_, '_>, call: &mut ProgramCall<'_>) -> Outcome {
    let invocation = &call.invocation;
    let wanted =
        invocation.operands().next().filter(|wanted| wanted.role == Role::Text).map(|wanted| wanted.value.as_str());
    let mut selection =
        Selection { names: Vec::new(), is_filtered: invocation.has("--changed-within|--changed-before|-S|-o") };
    match wanted.filter(|wanted| !wanted.chars().all(|character| ".*^$".contains(character))) {
        Some(glob) if invocation.has("-g") => selection.narrow(vec![pattern::from_glob(glob)]),
        Some(_) => selection.is_filtered = true,
        None => {}
    }
    selection.narrow(invocation.values("-e").map(|ending| format!("{}.{}", Hole::Star.char(), ending.value)).collect());
    let mut roots: Vec<&str> = call.with_role(Role::List).map(|root| root.value.as_str()).collect();
    let acts = call.first(Role::Command).is_some() || runner.process.streams.is_captured();
    let links = if invocation.has("-L") && acts { links_out(runner.process, &roots) } else { Vec::new() };
    roots.extend(links.iter().map(String::as_str));
    let search = Search { roots, is_shallow: invocation.value("-d") == Some("1"), ..Search::default() };
    let paths = search.paths(&selection);
    if acts {
        search.note(
            runner.process,
            &selection,
            fd_walk(invocation),
            invocation.arguments.len(),
            fd_test(invocation, wanted),
        );
    }
    let command = call.with_role(Role::Command).next().map(|command| command.word);
    call.invocation.arguments.retain(|argument| argument.role != Role::Command);
    apply_printing(runner, call, Some(if command.is_some() { String::new() } else { lines(&paths) }));
    let Some(command) = command else { return runner.process.may_fail() };
    let words: Vec<&String> = call.tail(command).0.iter().take_while(|word| *word != ";").collect();
    for found in paths {
        let marks = placeholders("{}", &found);
        let fill = |word: &&String| marks.iter().fold((*word).clone(), |word, (mark, value)| word.replace(mark, value));
        let mut argv: Vec<String> = words.iter().map(fill).collect();
        if !words.iter().any(|word| marks.iter().any(|(mark, _)| word.contains(mark))) {
            argv.push(found);
        }
        runner.uncertainly(|runner| runner.spawn(&argv));
    }
    runner.process.may_fail()
}

fn fd_walk(invocation: &Invocation<'_>) -> Walk {
    let ignores_nothing = invocation.has("-I|-u");
    Walk {
        depth: invocation.value("-d").and_then(|depth| depth.parse().ok()).unwrap_or(usize::MAX),
        skips_hidden: !invocation.has("-H|-u"),
        obeys_git: !ignores_nothing && !invocation.has("--no-ignore-vcs"),
        ignore_files: if ignores_nothing { &[] } else { &[".ignore", ".fdignore"] },
    }
}

fn fd_test(invocation: &Invocation<'_>, wanted: Option<&str>) -> impl Fn(&Found, &str) -> bool + Clone + use<> {
    let values = |flag| invocation.values(flag).map(|argument| argument.value.as_str());
    let endings: Vec<String> = values("-e").map(|ending| format!("*.{}", ending.trim_start_matches('.'))).collect();
    let (endings, excluded) = (Globs::new(endings.iter().map(String::as_str)), Globs::new(values("-E")));
    let glob = Globs::new(wanted.filter(|_| invocation.has("-g")));
    let dialect = if invocation.has("-F") { Dialect::Fixed } else { Dialect::Perl };
    let patterns =
        wanted.filter(|_| glob.is_empty()).map(|it| Patterns { ignores_case: true, ..Patterns::one(it, dialect) });
    let (regex, by_path) = (patterns.map(|patterns| Grep::new(patterns, 0)), invocation.has("-p"));
    let takes_files = !matches!(invocation.value("-t"), Some("d" | "directory"));
    move |found, _| {
        let subject = if by_path { &found.path } else { path::name(&found.path) };
        takes_files
            && !found.is_skipped
            && !excluded.covers(&found.below)
            && [&endings, &glob].iter().all(|globs| globs.is_empty() || globs.names(&found.below))
            && regex.as_ref().is_none_or(|regex| regex.picks(subject.as_bytes()) == Some(true))
    }
}
