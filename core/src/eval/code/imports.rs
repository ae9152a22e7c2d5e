//! Modules: those of the library, and the project's own, whose files are run too.

use std::rc::Rc;

use super::interpreter::Interpreter;
use super::scopes::{Kind, Scopes};
use super::source::{File, Standing};
use super::value::{Frame, ScopeId, Shape, Value};
use crate::base::host::FileKind;
use crate::base::{path, text};
use crate::catalog::libraries::callbacks::OPTION_PARSERS;
use crate::parse::languages::scripting::parse;
use crate::parse::languages::scripting::tree::Leave;
use crate::parse::languages::{Language, hidden};

/// How much new or edited code one program's imports are followed through.
const MOST_BYTES: usize = 4 << 20;
/// Settled modules are followed only while less than this has been read, since their top level seldom does harm.
const MOST_BYTES_WHILE_SETTLED: usize = 256 << 10;

const JAVASCRIPT_ENDINGS: [&str; 10] =
    ["", ".js", ".ts", ".mjs", ".cjs", ".tsx", ".mts", ".cts", "/index.js", "/index.ts"];

impl Interpreter<'_> {
    pub fn import(&mut self, module: &Value) -> Value {
        let name = module.texts().pop().unwrap_or_else(hidden);
        if self.language == Language::JavaScript && name.ends_with(".json") {
            return self.read(&Value::text(&self.beside_own_file(&name)));
        }
        if name == "dotenv/config" {
            self.state.has_loaded_dotenv = true;
            return self.read(&Value::text(".env"));
        }
        let name = name.trim_start_matches("node:").trim_end_matches("/promises");
        if OPTION_PARSERS.contains(&name) && self.surroundings.arguments.iter().any(|word| word == "--help") {
            self.leave(Leave::Exit);
        }
        if !self.library.is_harmless_module(name) {
            self.unknown(&format!("the module `{name}`"));
            if let Some(own) = self.import_own(name) {
                return own;
            }
        }
        match (self.language, name) {
            (Language::Perl | Language::Ruby, _) => Value::default(),
            (_, "fs-extra" | "graceful-fs") => Value::global("fs"),
            (_, "bun") => Value::global("Bun"),
            _ => Value::global(name.trim_start_matches("bun:")),
        }
    }

    /// Ruby's `require_relative`.
    pub fn import_relative(&mut self, module: &Value) -> Value {
        let name = module.texts().pop().unwrap_or_else(hidden);
        self.import(&Value::text(&path::join(&self.own_directory(), &name)))
    }

    fn beside_own_file(&self, name: &str) -> String {
        if self.frame.file.path.is_some() && name.starts_with('.') {
            path::join(&self.own_directory(), name)
        } else {
            name.into()
        }
    }

    fn own_directory(&self) -> String {
        self.frame.file.path.as_deref().and_then(path::parent).unwrap_or(self.surroundings.cwd).into()
    }

    /// Where a module is looked for by name. Scripts commonly add the directory above their own, or its `src` or `lib`.
    fn roots(&self, library: &str) -> Vec<String> {
        let cwd = self.surroundings.cwd;
        let own = self.program.path.as_deref().and_then(path::parent).unwrap_or(cwd);
        let mut roots: Vec<String> = Vec::new();
        for directory in [Some(own), Some(cwd), path::parent(own).filter(|_| own != cwd)].into_iter().flatten() {
            for root in [directory.into(), path::join(directory, library)] {
                if !roots.contains(&root) {
                    roots.push(root);
                }
            }
        }
        roots
    }

    fn import_own(&mut self, name: &str) -> Option<Value> {
        if !text::is_known(name) || self.language != self.dialect || self.steps == 0 || self.flow.left.is_some() {
            return None;
        }
        let under = |roots: Vec<String>, file: &str| roots.iter().map(|root| path::join(root, file)).collect();
        let files: Vec<String> = match self.language {
            Language::Python => return self.import_python(name),
            Language::JavaScript => {
                let stems: Vec<String> = match name.strip_prefix("@/").or_else(|| name.strip_prefix("~/")) {
                    Some(aliased) => under(self.roots("src"), aliased),
                    None if name.starts_with(['.', '/']) => vec![path::join(&self.own_directory(), name)],
                    None => return None,
                };
                // TypeScript names a module by the file that it compiles to.
                let sources = stems.iter().filter_map(|stem| Some(format!("{}.ts", stem.strip_suffix(".js")?)));
                let files = stems.iter().flat_map(|stem| JAVASCRIPT_ENDINGS.map(|ending| format!("{stem}{ending}")));
                files.chain(sources).collect()
            }
            Language::Ruby => under(self.roots("lib"), &format!("{}.rb", name.trim_end_matches(".rb"))),
            _ if name.contains('.') => under(self.roots("lib"), name),
            _ => under(self.roots("lib"), &format!("{}.pm", name.replace("::", "/"))),
        };
        files.iter().find_map(|file| self.load(file))
    }

    fn import_python(&mut self, name: &str) -> Option<Value> {
        let bare = name.trim_start_matches('.');
        let roots = match name.len() - bare.len() {
            0 => self.roots("src"),
            dots => vec![path::ancestors(&self.own_directory()).nth(dots - 1)?.into()],
        };
        roots.iter().find_map(|root| self.load_python(name, &path::join(root, &bare.replace('.', "/"))))
    }

    /// A module or a package, by its path without an ending.
    fn load_python(&mut self, name: &str, stem: &str) -> Option<Value> {
        if let Some(known) = self.modules.get(stem) {
            return known.clone();
        }
        let is_package = self.files.kind(stem) == Some(FileKind::Directory);
        let mut module = if is_package { self.load(&format!("{stem}/__init__.py")) } else { None };
        module = module.or_else(|| self.load(&format!("{stem}.py")));
        if is_package {
            let scope =
                module.as_ref().and_then(Value::object).unwrap_or_else(|| self.scopes.add(Kind::Module, None, None));
            self.state.packages.insert(scope, (name.into(), stem.into()));
            module = Some(Shape::Object(scope).into());
        }
        self.modules.insert(stem.into(), module.clone());
        module
    }

    /// A name that a Python package does not define. A directory may also only share its name with a library.
    pub fn submodule(&mut self, package: ScopeId, name: &str) -> Option<Value> {
        let (package, directory) = self.state.packages.get(&package)?.clone();
        let dotted = format!("{package}.{name}");
        Some(self.load_python(&dotted, &path::join(&directory, name)).unwrap_or_else(|| Value::global(&dotted)))
    }

    fn load(&mut self, file: &str) -> Option<Value> {
        if let Some(known) = self.modules.get(file) {
            return known.clone();
        }
        self.spend(16);
        self.modules.insert(file.into(), None);
        if self.state.imported_bytes > MOST_BYTES {
            self.give_up("the imports of a program that is too large to follow");
            return None;
        }
        let source = self.files.source(file)?;
        self.state.imported_bytes += source.text.len();
        if source.file.standing == Standing::Settled && self.state.imported_bytes > MOST_BYTES_WHILE_SETTLED {
            return None;
        }
        Some(self.run_module(Rc::new(source.file), &source.text))
    }

    /// Runs a file, and gives what importing it gives.
    pub fn run_module(&mut self, file: Rc<File>, text: &str) -> Value {
        self.steps += text.len();
        let scope = match self.language {
            Language::Ruby => Scopes::GLOBAL,
            _ => self.scopes.add(Kind::Module, Some(Scopes::GLOBAL), None),
        };
        let path = file.path.clone();
        let holder = (self.language == Language::JavaScript && path.is_some()).then(|| self.add_exports(scope));
        let exported = |run: &Self| match holder {
            Some(holder) => run.scopes.get(holder, "exports").cloned().unwrap_or_default(),
            None => Shape::Object(scope).into(),
        };
        // Modules that import each other get what there is so far.
        if let Some(path) = &path {
            self.modules.insert(path.clone(), Some(exported(self)));
        }
        let program = parse(self.language, text, self.state.depth / 2);
        self.enter(Frame { scope, file, this: None }, Leave::Return, |run| run.evaluate(&program));
        let module = exported(self);
        if let Some(path) = path {
            self.modules.insert(path, Some(module.clone()));
        }
        module
    }

    /// Gives a JavaScript file its `exports`, through which its own names are seen too, and its `module`.
    fn add_exports(&mut self, scope: ScopeId) -> ScopeId {
        let exports = Value::from(Shape::Object(self.scopes.add(Kind::Module, None, Some(scope))));
        let module = self.scopes.add(Kind::Module, None, None);
        self.scopes.set(module, "exports", exports.clone());
        self.scopes.set(scope, "exports", exports);
        self.scopes.set(scope, "module", Shape::Object(module).into());
        self.state.main_module.get_or_insert(module);
        module
    }
}
