//! Library calls that touch files.

use super::arguments::Arguments;
use super::flow::Truth;
use super::interpreter::Interpreter;
use super::texts::{expand_user, wildcards};
use super::value::{PATH, Shape, Value, combinations, origins};
use crate::base::path;
use crate::base::text::{self, Hole, is_among};
use crate::catalog::libraries::Primitive;
use crate::parse::languages::{CodeEffect, Language};

const STREAMS: &str = "0 1 2 - /dev/stdin /dev/stdout /dev/stderr";

impl Interpreter<'_> {
    pub fn file(&mut self, primitive: Primitive, name: &str, arguments: &Arguments) -> Value {
        let (first, second) = (arguments.at(0), arguments.at(1));
        if arguments.option("dir_fd opener inplace root_dir base").is_some() {
            self.unknown(&format!("an option of `{name}`"));
        }
        // Ruby's file calls run a path that starts with `|`.
        if let Some(command) =
            first.known().and_then(|path| path.strip_prefix('|')).filter(|_| self.language == Language::Ruby)
        {
            return self.shell(command);
        }
        match primitive {
            Primitive::Open if self.dialect == Language::Perl => self.open_perl(&arguments.positional()),
            Primitive::Open => return self.open(&first, &arguments.get(1).unwrap_or_else(|| Value::text("r"))),
            Primitive::Read => {
                return self.open(&first, &arguments.option("flag flags mode").unwrap_or_else(|| Value::text("r")));
            }
            Primitive::ReadArguments => {
                let files = self.surroundings.arguments.iter().take(256).map(|file| Value::text(file));
                let files: Vec<Value> =
                    if name == "input" && arguments.get(0).is_some() { vec![first] } else { files.collect() };
                let content = Value::data(origins(&files.iter().map(|file| self.read(file)).collect::<Vec<_>>()));
                self.set("$_", content.clone());
                return content;
            }
            Primitive::LoadDotenv => {
                let path = arguments.option("path").or(arguments.get(0).filter(|path| path.collection().is_none()));
                self.state.has_loaded_dotenv = true;
                let content = self.read(&path.unwrap_or_else(|| Value::text(".env")));
                return if name == "load_dotenv" { Value::number() } else { content };
            }
            Primitive::Inspect => {
                self.on(&first, CodeEffect::List);
                return Value::default();
            }
            Primitive::Exists | Primitive::IsThere => {
                self.on(&first, CodeEffect::List);
                let is_sure = primitive == Primitive::Exists && !self.is_typed() && self.still_exists(&first);
                return self.decided(if is_sure { Truth::Always } else { Truth::Mostly });
            }
            Primitive::Walk if self.language == Language::Perl => {
                let top = self.either(arguments.positional());
                self.on(&top, CodeEffect::List);
                let found = self.build(&[top], |top| Value::text(&(top.concat() + &wildcards("/**/*"))));
                self.set("$File::Find::name", found.clone());
                self.set("$_", found);
            }
            Primitive::Names | Primitive::Children | Primitive::Walk => {
                return self.listing(primitive, &arguments.get(0).unwrap_or_else(|| Value::text(".")));
            }
            Primitive::Glob => return self.glob(&first),
            Primitive::GlobIn | Primitive::GlobInTree => {
                let between = if primitive == Primitive::GlobInTree { "/**/" } else { "/" };
                let found = self.build(&[first, second], |parts| Value::path(&wildcards(&parts.join(between))));
                self.on(&found, CodeEffect::List);
                return self.loose(vec![found]);
            }
            Primitive::TempFile => {
                let is_prefix = self.language == Language::JavaScript;
                let directory = arguments.option("dir DIR").unwrap_or_else(|| Value::text(&self.temp_directory()));
                let start = if is_prefix { [first, Value::text("")] } else { [directory, Value::text("/tmp")] };
                let made =
                    self.build(&start, |start| Value::text(&format!("{}{}", start.concat(), Hole::Fresh.char())));
                self.on(&made, CodeEffect::MakeDirectory);
                return made;
            }
            Primitive::Write | Primitive::Append => {
                let flag = arguments.option("flag flags mode");
                let appends = primitive == Primitive::Append
                    || flag.as_ref().and_then(Value::known).is_some_and(|flag| flag.starts_with('a'));
                self.on(&first, if appends { CodeEffect::Append } else { CodeEffect::Write });
                self.show(origins(arguments.all().skip(1)));
                // The program has a stream, which is no path.
                return Value::default();
            }
            Primitive::MakeDirectory if self.language == Language::Perl && name != "mkdir" => {
                self.on_all(arguments, 0, CodeEffect::MakeDirectory)
            }
            Primitive::MakeDirectory => self.on(&first, CodeEffect::MakeDirectory),
            Primitive::Unpack => {
                let directory = arguments.option("path extract_dir").or(arguments.get(1));
                self.on(&directory.unwrap_or_else(|| Value::text(".")), CodeEffect::WriteInto);
            }
            Primitive::Delete | Primitive::DeleteTree => {
                let has_hidden_options = self.language == Language::JavaScript
                    && self.is_typed()
                    && arguments.get(1).is_some_and(|options| options.exact().is_none());
                let recursive =
                    primitive == Primitive::DeleteTree || has_hidden_options || arguments.option("recursive").is_some();
                self.on_all(arguments, 0, |path| CodeEffect::Delete { path, recursive });
            }
            Primitive::ChangeMode => {
                self.on_all(arguments, if name.starts_with("chown") { 2 } else { 1 }, CodeEffect::ChangeMode)
            }
            Primitive::ChangeDirectory => self.on(&first, CodeEffect::ChangeDirectory),
            Primitive::Copy => self.on_pair(&first, &second, |from, to| CodeEffect::Copy { from, to }),
            Primitive::Move => self.on_pair(&first, &second, |from, to| CodeEffect::Move { from, to }),
            Primitive::Link => self.on_pair(&first, &second, |target, link| CodeEffect::Link { target, link }),
            Primitive::LinkTo => self.on_pair(&second, &first, |target, link| CodeEffect::Link { target, link }),
            _ => return self.unknown(&format!("a call to `{name}`")),
        }
        // Perl's calls say whether they worked, as in `chdir $there or die`.
        if self.dialect == Language::Perl { self.decided(Truth::Mostly) } else { Value::default() }
    }

    fn still_exists(&self, path: &Value) -> bool {
        !self.recorder.may_have_removed() && path.texts().iter().all(|file| self.is_there(file) == Some(true))
    }

    /// Whether a file was there when the program started, if we can tell.
    pub fn is_there(&self, file: &str) -> Option<bool> {
        let is_placed = text::is_known(file) && (path::is_absolute(file) || !self.recorder.has_changed_directory());
        is_placed.then(|| self.files.kind(&path::join(self.surroundings.cwd, file)).is_some())
    }

    /// Records the effect for each path that the value, or an item of it, may be.
    fn on(&mut self, paths: &Value, effect: impl Fn(String) -> CodeEffect) {
        for path in flatten(paths).iter().flat_map(Value::texts) {
            self.spend(path.len() / 16);
            self.record(effect(self.as_opened(path)));
        }
    }

    /// R itself expands a `~`, and Node takes a file's URL.
    fn as_opened(&self, path: String) -> String {
        match (self.dialect, path.strip_prefix("file://")) {
            (Language::R, _) => expand_user(&path, &(self.surroundings.variable)("HOME")),
            (Language::JavaScript, Some(file)) => file.into(),
            _ => path,
        }
    }

    /// Perl and Ruby take any number of paths, after `skipped` other arguments.
    fn on_all(&mut self, arguments: &Arguments, skipped: usize, effect: impl Fn(String) -> CodeEffect) {
        let paths = match self.dialect {
            Language::Perl | Language::Ruby => arguments.positional().into_iter().skip(skipped).collect(),
            _ => vec![arguments.at(0)],
        };
        for path in &paths {
            self.on(path, &effect);
        }
        if paths.is_empty() && !arguments.is_loose {
            self.on(&Value::default(), &effect);
        }
    }

    fn on_pair(&mut self, first: &Value, second: &Value, effect: fn(String, String) -> CodeEffect) {
        for pair in flatten(first).iter().flat_map(|first| combinations([first, second])) {
            if let Ok([first, second]) = <[String; 2]>::try_from(pair) {
                self.record(effect(first, second));
            }
        }
    }

    pub fn read(&mut self, paths: &Value) -> Value {
        let mut content = Value::default();
        for path in flatten(paths).iter().flat_map(Value::texts).filter(|path| !is_among(path, STREAMS)) {
            let path = self.as_opened(path);
            // Perl passes what it reads through too many special variables to follow.
            if self.language == Language::Perl && !self.is_settled() {
                self.record(CodeEffect::Read(path));
            } else {
                self.record(CodeEffect::Load(path.clone()));
                content.origins |= self.origin(CodeEffect::Read(path));
            }
        }
        content
    }

    fn open(&mut self, path: &Value, mode: &Value) -> Value {
        if path.texts().iter().all(|path| is_among(path, STREAMS)) {
            return Value::default();
        }
        self.for_options(mode, |run, mode| {
            // Ruby puts an encoding after a colon.
            let assumed = if run.is_typed() { "w" } else { "r" };
            let mode = mode.known().and_then(|mode| mode.split(':').next()).unwrap_or(assumed);
            if mode.contains(['w', 'x']) {
                run.on(path, CodeEffect::Write);
            } else if mode.contains('a') {
                run.on(path, CodeEffect::Append);
            } else if mode.contains('+') {
                run.on(path, CodeEffect::Edit);
            }
            if mode.contains('r') { run.read(path) } else { Value::default() }
        })
    }

    /// `open(FH, ">path")`, `open(FH, ">", "path")` and the forms with a pipe.
    fn open_perl(&mut self, arguments: &[Value]) {
        for words in combinations(arguments.iter().skip(1)) {
            let Some((mode, rest)) = words.split_first() else {
                self.unknown("a call to `open`");
                continue;
            };
            let mode = mode.trim();
            let target =
                if rest.is_empty() { mode.trim_matches(['<', '>', '+', '|', ' ']).into() } else { rest.join(" ") };
            if mode.starts_with('|') || mode.ends_with('|') {
                self.shell(&target);
                if mode.starts_with('|') {
                    self.unknown("the text that is piped to a command");
                }
            } else if !target.starts_with('&') && !mode.ends_with('&') {
                if !mode.starts_with(['<', '>', '+']) && text::has_opaque(mode) {
                    self.unknown("the mode of a call to `open`");
                }
                let letters =
                    [(">>", "a"), (">", "w"), ("+>", "w"), ("+", "r+")].iter().find(|(sign, _)| mode.starts_with(sign));
                self.open(&Value::text(&target), &Value::text(letters.map_or("r", |(_, letters)| letters)));
            }
        }
    }

    fn listing(&mut self, primitive: Primitive, directory: &Value) -> Value {
        self.on(directory, CodeEffect::List);
        let name = Value::text(&Hole::Star.char().to_string());
        let under = |suffix: &'static str| move |path: &[String]| Value::path(&(path.concat() + &wildcards(suffix)));
        let item = match primitive {
            Primitive::Names => name,
            Primitive::Children => self.build(std::slice::from_ref(directory), under("/*")),
            _ => {
                let (root, names) = (self.build(std::slice::from_ref(directory), under("/**")), self.loose(vec![name]));
                self.list(vec![root, names.clone(), names])
            }
        };
        self.loose(vec![item])
    }

    pub fn glob(&mut self, patterns: &Value) -> Value {
        let home = (self.surroundings.variable)("HOME");
        let found = self
            .build(std::slice::from_ref(patterns), |glob| Value::text(&wildcards(&expand_user(&glob.concat(), &home))));
        self.on(&found, CodeEffect::List);
        self.loose(vec![found]).with(patterns.origins & !PATH)
    }
}

/// The value, or its items where it is a list. A map holds options, and no path.
fn flatten(value: &Value) -> Vec<Value> {
    let parts = |option: Value| match &option.shape {
        Shape::Collection(map) if map.items.iter().any(|(key, _)| key.is_some()) => Vec::new(),
        Shape::Collection(_) => option.items(),
        _ => vec![option],
    };
    value.options().into_iter().flat_map(parts).collect()
}
