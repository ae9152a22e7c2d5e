//! Code in other languages: hands it to its reader, and records what that says it does.

use super::Evaluator;
use super::paths::Follow;
use super::roles::Call;
use crate::base::address::{Address, host_of};
use crate::base::text;
use crate::catalog::databases;
use crate::catalog::table::{Argument, Conduct, Role};
use crate::facts::effects::{Action, Deleting, Reading, Secret, Writing};
use crate::parse::languages::{self, Deed, Destruction, Language, Surroundings};
use crate::parse::syntax::Shell;

fn is_general(language: Language) -> bool {
    use Language::{Awk, Jq, Mongo, Redis, Sed, Sql};
    !matches!(language, Sed | Awk | Jq | Sql | Redis | Mongo)
}

fn is_database_file(name: &str) -> bool {
    Address::url(name).is_none()
        && !name.contains('=')
        && (name.contains('/') || databases::FILE_ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

impl Evaluator<'_> {
    /// Runs the source that a call is given in its words, in files or on its standard input.
    pub(super) fn run_sources(&mut self, call: &Call<'_>) {
        let mut has_source = call.first(Role::Script).is_some();
        for argument in &call.invocation.arguments {
            self.cause = call.span(argument.word);
            match argument.role {
                Role::Source(language) => self.run_source(call, language, &argument.value),
                Role::SourceFile(language) if is_general(language) && self.run_as_tool(call, argument) => {}
                Role::SourceFile(language) => self.run_source_file(call, language, &argument.value),
                _ => continue,
            }
            has_source = true;
        }
        self.cause = call.whole;
        for conduct in &call.invocation.effects {
            if let (Conduct::Stdin(language), false) = (conduct, has_source) {
                self.run_source_file(call, *language, "-");
            }
        }
    }

    fn run_source_file(&mut self, call: &Call<'_>, language: Language, word: &str) {
        let is_piped = word == "-" || word.starts_with("/dev/");
        let is_just_written = self.disk.get(&self.target(word, Follow::Yes).path).is_some();
        let content = self.read_content(word);
        // A project's own programs are too large to read through. Queries and filters are not.
        if is_general(language) && !is_piped && !is_just_written {
            return self.record(Action::Change);
        }
        let source = self.with_file_text(&content).map_or(content, |(_, text)| text);
        self.run_source(call, language, &source);
    }

    pub(super) fn run_source(&mut self, call: &Call<'_>, language: Language, source: &str) {
        self.spend(source.len() / 16);
        if is_general(language) || language == Language::Awk {
            self.check_provenance(source);
        }
        let is_argument = |argument: &&Argument| !matches!(argument.role, Role::Source(_) | Role::SourceFile(_));
        let arguments: Vec<String> =
            call.invocation.operands().filter(is_argument).map(|argument| argument.value.clone()).collect();
        let deeds = languages::deeds(
            language,
            source,
            &Surroundings { cwd: self.cwd(), arguments: &arguments, variable: &|name| self.variable(name) },
        );
        let dirs = self.dirs.clone();
        for deed in deeds {
            self.perform_deed(call, language, deed);
        }
        self.dirs = dirs;
    }

    fn perform_deed(&mut self, call: &Call<'_>, language: Language, deed: Deed) {
        let unknown = super::streams::unknown_from("");
        match deed {
            Deed::Read(file) => {
                let content = self.read_content(&file);
                self.emit_unknown(&content);
            }
            Deed::Load(file) => drop(self.read(&file, Reading::Content)),
            Deed::List(file) => drop(self.read(&file, Reading::Names)),
            Deed::Write(file) => self.write_content(&file, Writing::Replace, &unknown),
            Deed::Append(file) => self.write_content(&file, Writing::Edit, &unknown),
            Deed::WriteInto(directory) => drop(self.write(&directory, Writing::Inside)),
            Deed::MakeDirectory(directory) => drop(self.write(&directory, Writing::Create)),
            Deed::Delete { path, recursive } => {
                self.delete(&path, if recursive { &Deleting::Tree } else { &Deleting::File })
            }
            Deed::Copy { from, to } => self.copy(&from, &self.landing(&from, &to, false), true, false, self.cause),
            Deed::Move { from, to } => self.rename(&from, &self.landing(&from, &to, false), self.cause),
            Deed::Link { target, link } => self.link(&target, &link, false),
            Deed::ChangeMode(file) => self.change_mode(&file, false),
            Deed::ChangeDirectory(directory) => self.move_into(&directory),
            Deed::Shell(code) => drop(self.run_in_new_shell(&code, Shell::Sh, &[])),
            Deed::Spawn(argv) => drop(self.spawn(&argv)),
            Deed::Evaluate(code) => drop(self.unless_running(code.clone(), |this| {
                if !this.is_spent() {
                    this.run_source(call, language, &code);
                }
                this.may_fail()
            })),
            Deed::Connect(address) => self.record(Action::Connect { host: host_of(&address), read_only: false }),
            Deed::ShowVariable(name) => self.emit_unknown(&self.variable(&name)),
            Deed::ShowEnvironment => self.emit_unknown(&self.secret(Secret::Environment)),
            Deed::ChangeData => self.change_data(call),
            Deed::DestroyData(what) => self.destroy_data(call, what, self.database(call)),
            Deed::DestroyDataIn(what, names) => self.destroy_data(call, what, self.with_files_located(names)),
            Deed::Unknown(what) => self.unknown(&what),
        }
    }

    fn destroy_data(&mut self, call: &Call<'_>, what: Destruction, connected_to: Vec<String>) {
        self.change_data(call);
        // A database that is dropped by name is seldom the one that the client is connected to.
        let database = match &what {
            Destruction::DropDatabase(Some(name)) => vec![name.clone()],
            _ => connected_to,
        };
        self.record(Action::DestroyData { what, database });
    }

    fn change_data(&mut self, call: &Call<'_>) {
        match call.first(Role::Database).filter(|name| is_database_file(name)) {
            Some(file) => drop(self.write(file, Writing::Edit)),
            None => self.record(Action::Change),
        }
    }

    /// All that says which database a call works on. A file is given by its absolute path.
    pub(super) fn database(&self, call: &Call<'_>) -> Vec<String> {
        let named =
            call.with_role(Role::Database).chain(call.with_role(Role::Connect)).map(|argument| argument.value.clone());
        let mut names: Vec<String> = named.collect();
        if names.is_empty() {
            let set_here =
                databases::VARIABLES.iter().filter(|name| self.visible(name).is_some_and(|binding| binding.exported));
            names.extend(set_here.map(|name| self.variable(name)));
            // `dotenv -e .env.test -- prisma migrate reset`
            let words = self.facts.commands.get(self.current).into_iter().flat_map(|command| &command.argv);
            let files = words.filter_map(|word| word.rsplit(['/', '=']).next());
            names.extend(files.filter(|file| file.starts_with(".env.")).map(String::from));
        }
        self.with_files_located(names)
    }

    fn with_files_located(&self, mut names: Vec<String>) -> Vec<String> {
        for name in &mut names {
            let file = name.strip_prefix("sqlite:///").or_else(|| name.strip_prefix("file:")).unwrap_or(name);
            if is_database_file(file) && !text::has_opaque(file) {
                *name = self.target(file, Follow::Yes).path;
            }
        }
        names
    }
}
