//! Justfiles.

use std::collections::BTreeMap;

use super::recipe::{DEEPEST, Recipe, is_shell, logical_lines, with_exports};
use crate::base::hash::HashSet;
use crate::base::order;
use crate::base::{path, text};
use crate::parse::languages::cursor::{Cursor, is_word, unescape};
use crate::parse::languages::{Surroundings, hidden};

type JustBindings = Vec<(String, String)>;

/// just refuses two recipes of one name for the same platform, and knows fewer platforms than this.
const MOST_VARIANTS: usize = 16;

/// `arguments` are the words after just's own flags: `NAME=value`, then recipes with their arguments.
pub fn just_recipe(justfile: &str, arguments: &[String], surroundings: &Surroundings<'_>) -> Recipe {
    let lines = logical_lines(justfile);
    let file = Justfile::read(&lines);
    let overrides: Vec<_> = arguments.iter().map_while(|word| word.split_once('=')).collect();
    let mut words = arguments.get(overrides.len()..).unwrap_or_default();
    let values = order::tree(overrides.into_iter().map(|(name, value)| (name, value.into())));
    let mut run = JustRun { file: &file, surroundings, values, done: HashSet::default(), recipe: Recipe::default() };
    if let Some(what) = file.unknown {
        run.recipe.cannot_follow(what);
    }
    // Every variable is worked out before any recipe runs.
    for name in file.variables.keys() {
        run.variable(name, 0);
    }
    if words.is_empty() {
        run.task(file.default.unwrap_or_default(), &[], 0);
    }
    while let Some((name, rest)) = words.split_first() {
        words = rest.get(run.task(name, rest, 0)..).unwrap_or_default();
    }
    run.recipe
}

#[derive(Default)]
struct JustTask<'a> {
    /// What follows the name: parameters, a colon and dependencies.
    head: &'a str,
    attributes: Vec<&'a str>,
    lines: Vec<&'a str>,
}

#[derive(Default)]
struct Justfile<'a> {
    /// A name may have a recipe for each platform.
    tasks: BTreeMap<&'a str, Vec<JustTask<'a>>>,
    default: Option<&'a str>,
    aliases: BTreeMap<&'a str, &'a str>,
    variables: BTreeMap<&'a str, &'a str>,
    exported: Vec<&'a str>,
    settings: BTreeMap<&'a str, &'a str>,
    unknown: Option<&'static str>,
}

impl<'a> Justfile<'a> {
    fn read(lines: &'a [String]) -> Self {
        let mut file = Self::default();
        let (mut attributes, mut current) = (Vec::new(), "");
        for line in lines.iter().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
            if line.starts_with([' ', '\t']) {
                if let Some(task) = file.tasks.get_mut(current).and_then(|tasks| tasks.last_mut()) {
                    task.lines.push(line.trim_start());
                }
                continue;
            }
            current = "";
            let mut cursor = Cursor::new(line.trim_start_matches('@'));
            let first = name(&mut cursor);
            let head = cursor.rest;
            let second = name(&mut cursor);
            let value = cursor.eat(":=").then(|| cursor.rest.trim());
            match (first, value) {
                ("", _) => attributes.push(line.as_str()),
                ("set", _) if value.is_some() || !head.contains(':') => {
                    _ = file.settings.insert(second, value.unwrap_or("true"))
                }
                ("alias", Some(target)) => _ = file.aliases.insert(second, target),
                ("export", Some(value)) if !second.is_empty() => {
                    file.exported.push(second);
                    file.variables.insert(second, value);
                }
                (_, Some(value)) => _ = file.variables.insert(first, value),
                ("import", _) if !head.contains(':') => file.unknown = Some("the files that a justfile imports"),
                _ if head.contains(':') => {
                    if file.default.is_none() || attributes.contains(&"[default]") {
                        file.default = Some(first);
                    }
                    let task = JustTask { head, attributes: std::mem::take(&mut attributes), lines: Vec::new() };
                    file.tasks.entry(first).or_default().push(task);
                    current = first;
                }
                _ => {}
            }
        }
        if file.settings.get("shell").is_some_and(|shell| !is_shell(&shell.replace(['"', '\'', '[', ','], " "))) {
            file.unknown = Some("the shell that a justfile sets");
        }
        file
    }

    fn is_on(&self, setting: &str) -> bool {
        self.settings.get(setting) == Some(&"true")
    }
}

struct JustRun<'a> {
    file: &'a Justfile<'a>,
    surroundings: &'a Surroundings<'a>,
    values: BTreeMap<&'a str, String>,
    /// A recipe runs once for the same arguments.
    done: HashSet<(&'a str, usize, JustBindings)>,
    recipe: Recipe,
}

impl<'a> JustRun<'a> {
    /// Runs a recipe, and says how many of the words it took.
    fn task(&mut self, name: &str, words: &[String], depth: usize) -> usize {
        let name = self.file.aliases.get(name).copied().unwrap_or(name);
        if depth >= DEEPEST {
            self.recipe.stop_at_limit("the deepest of a justfile's dependencies");
        }
        let Some((name, tasks)) = self.file.tasks.get_key_value(name).filter(|_| depth < DEEPEST) else {
            self.recipe.cannot_follow(&format!("the just recipe `{name}`"));
            return words.len();
        };
        let mut taken = 0;
        for (variant, task) in tasks.iter().enumerate().take(MOST_VARIANTS) {
            let mut head = Cursor::new(task.head);
            let bindings;
            (bindings, taken) = self.parameters(&mut head, words);
            if self.spend(task.head.len()) && self.done.insert((name, variant, bindings.clone())) {
                self.dependencies(&mut head, &bindings, depth);
                self.body(task, &bindings);
                head.eat("&&");
                self.dependencies(&mut head, &bindings, depth);
            }
        }
        taken
    }

    fn parameters(&mut self, head: &mut Cursor<'_>, words: &[String]) -> (JustBindings, usize) {
        let (mut bindings, mut taken) = (JustBindings::new(), 0);
        loop {
            let marks = head.take_while(|mark| " \t\\\n+*$".contains(mark));
            let parameter = name(head);
            if parameter.is_empty() || !self.spend(bindings.len()) {
                head.eat(":");
                return (bindings, taken);
            }
            let default = head.eat("=").then(|| self.term(head, &bindings, 0));
            let most = if marks.contains(['+', '*']) { words.len() } else { 1 };
            let given: Vec<&str> = words.iter().skip(taken).take(most).map(String::as_str).collect();
            taken += given.len();
            bindings.push((parameter.into(), default.filter(|_| given.is_empty()).unwrap_or_else(|| given.join(" "))));
        }
    }

    fn dependencies(&mut self, head: &mut Cursor<'_>, bindings: &JustBindings, depth: usize) {
        loop {
            head.take_while(|blank| " \t\\\n".contains(blank));
            let has_arguments = head.eat("(");
            let dependency = name(head);
            if dependency.is_empty() {
                return;
            }
            let arguments = if has_arguments { self.arguments(head, bindings, 0) } else { Vec::new() };
            self.task(dependency, &arguments, depth + 1);
        }
    }

    fn body(&mut self, task: &JustTask<'_>, bindings: &JustBindings) {
        let mut scripts: Vec<String> = task.lines.iter().map(|line| self.interpolate(line, bindings)).collect();
        let attribute = |name: &str| task.attributes.iter().find_map(|line| Some(line.split_once(name)?.1));
        let shebang = task.lines.first().and_then(|line| line.strip_prefix("#!"));
        if let Some(interpreter) = shebang.or(attribute("[script")) {
            if interpreter != "]" && !is_shell(&interpreter.replace(['"', '\''], " ")) {
                return self.recipe.cannot_follow("a just recipe in another language");
            }
            scripts = vec![scripts.join("\n")];
        }
        let mut opening = String::new();
        for directory in
            [self.file.settings.get("working-directory").copied(), attribute("working-directory")].into_iter().flatten()
        {
            let directory = self.term(&mut Cursor::new(directory.trim_start_matches([':', '('])), bindings, 0);
            opening += &format!("cd {} || exit; ", text::quote(&directory));
        }
        if self.file.is_on("positional-arguments") || attribute("positional-arguments").is_some() {
            let values: Vec<_> = bindings.iter().map(|(_, value)| text::quote(value)).collect();
            opening += &format!("set -- {}; ", values.join(" "));
        }
        let all = self.file.is_on("export");
        let globals = self.values.iter().filter(|(name, _)| all || self.file.exported.contains(name));
        let mut exports: JustBindings = globals.map(|(name, value)| ((*name).into(), value.clone())).collect();
        exports.extend(bindings.iter().filter(|(name, _)| all || task.head.contains(&format!("${name}"))).cloned());
        for script in scripts {
            let script = opening.clone() + &with_exports(script.trim_start_matches(['@', '-']), &exports);
            if !self.spend(script.len() + exports.len()) {
                return;
            }
            self.recipe.run(script);
        }
    }

    fn interpolate(&mut self, line: &str, bindings: &JustBindings) -> String {
        let mut cursor = Cursor::new(line);
        let mut expanded = String::new();
        while let Some(start) = cursor.rest.find("{{") {
            expanded.push_str(cursor.take(start));
            cursor.eat("{{");
            if cursor.eat("{{") {
                expanded.push_str("{{");
            } else {
                expanded += &self.whole(cursor.until("}}").unwrap_or_default(), bindings, 0);
            }
        }
        expanded + cursor.rest
    }

    fn variable(&mut self, name: &str, depth: usize) -> String {
        if !self.values.contains_key(name)
            && let Some((name, source)) = self.file.variables.get_key_value(name)
        {
            self.values.insert(name, hidden());
            let value = self.whole(source, &JustBindings::new(), depth + 1);
            self.values.insert(name, value);
        }
        self.values.get(name).cloned().unwrap_or_else(hidden)
    }

    /// The value of all of `source`. Of a conditional, only the commands in backticks are followed.
    fn whole(&mut self, source: &str, bindings: &JustBindings, depth: usize) -> String {
        let mut cursor = Cursor::new(source);
        let value = self.expression(&mut cursor, bindings, depth);
        if cursor.rest.is_empty() || cursor.at("#") {
            return value;
        }
        for command in cursor.rest.split('`').skip(1).step_by(2) {
            self.recipe.run(command.into());
        }
        hidden()
    }

    fn expression(&mut self, cursor: &mut Cursor<'_>, bindings: &JustBindings, depth: usize) -> String {
        let mut value = self.term(cursor, bindings, depth);
        loop {
            if cursor.eat("/") {
                value.push('/');
            } else if !cursor.eat("+") {
                return value;
            }
            value += &self.term(cursor, bindings, depth);
        }
    }

    fn term(&mut self, cursor: &mut Cursor<'_>, bindings: &JustBindings, depth: usize) -> String {
        cursor.skip_space();
        let value = if depth > DEEPEST {
            cursor.bump();
            None
        } else if cursor.eat("'") {
            cursor.until("'").map(String::from)
        } else if cursor.eat("\"") {
            cursor.quoted('"').map(unescape)
        } else if cursor.eat("`") {
            cursor.until("`").map(|command| self.recipe.substitute(command))
        } else {
            let name = name(cursor);
            if cursor.eat("(") {
                let arguments = self.arguments(cursor, bindings, depth + 1);
                self.function(name, &arguments)
            } else {
                let bound = bindings.iter().find(|(parameter, _)| parameter == name);
                Some(bound.map_or_else(|| self.variable(name, depth), |(_, value)| value.clone()))
            }
        };
        cursor.skip_space();
        value.filter(|value| self.spend(value.len())).unwrap_or_else(hidden)
    }

    /// The values up to a closing parenthesis.
    fn arguments(&mut self, cursor: &mut Cursor<'_>, bindings: &JustBindings, depth: usize) -> Vec<String> {
        let mut arguments = Vec::new();
        while !cursor.eat(")") && !cursor.rest.is_empty() {
            let before = cursor.rest.len();
            arguments.push(self.expression(cursor, bindings, depth));
            if !cursor.eat(",") && cursor.rest.len() == before {
                cursor.bump();
            }
        }
        arguments
    }

    fn function(&mut self, name: &str, arguments: &[String]) -> Option<String> {
        let variable = self.surroundings.variable;
        Some(match (name.replace("_directory", "_dir").as_str(), arguments) {
            ("", [value]) => value.clone(),
            ("justfile_dir" | "source_dir", []) => self.surroundings.cwd.into(),
            ("home_dir", []) => variable("HOME"),
            ("just_executable", []) => "just".into(),
            ("os" | "arch" | "os_family" | "num_cpus" | "uuid", []) => text::Hole::Name.char().into(),
            ("env" | "env_var", [name]) => variable(name),
            ("env" | "env_var_or_default", [name, default]) => {
                Some(variable(name)).filter(|value| !text::Hole::Unset.is_in(value)).unwrap_or_else(|| default.clone())
            }
            ("quote", [value]) => text::quote(value).into(),
            ("join", _) => arguments.join("/"),
            ("absolute_path", [value]) => path::join(self.surroundings.cwd, value),
            ("shell", [command, ..]) => self.recipe.substitute(command),
            _ => return None,
        })
    }

    fn spend(&mut self, length: usize) -> bool {
        self.recipe.affords(length, "justfile")
    }
}

fn name<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let name = cursor.take_while(|character| is_word(character) || character == '-');
    cursor.skip_blanks();
    name
}

#[test]
fn follows_justfiles() {
    let cases = [
        ("# all\nall: a && b\n  @one\n\na:\n  -two\nb: a\n  three", "", "two ⏎ one ⏎ three"),
        ("out := \"build\"\r\nclean:\r\n\trm -r {{ out / 'x' }}\r\n", "clean", "rm -r build/x"),
        ("out := 'build'\nalias c := clean\nclean:\n  rm -r {{out}}", "out=.. c", "rm -r .."),
        ("t a b='two' *rest:\n  echo {{a}} {{b}} {{rest}}", "t 1", "echo 1 two "),
        ("t +all: (u all + '!')\n  ls\nu x:\n  rm {{x}}", "t a b", "rm a b! ⏎ ls"),
        (
            "v := `git describe`\nt $d=env('D', 'x'):\n  rm $d {{v}}",
            "t",
            "git describe ⏎ export d=\"x\"; rm $d $(git describe)",
        ),
        ("d := if os() == 'linux' { 'a' } else { 'b' }\nt:\n  rm {{d}}", "t", "rm …"),
        ("[working-directory: 'sub']\nt:\n  ls", "t", "cd sub || exit; ls"),
        ("t:\n  #!/usr/bin/env bash\n  cd x\n  ls", "t", "#!/usr/bin/env bash\ncd x\nls"),
        ("t:\n  #!/usr/bin/env python3\n  print(1)", "t", "unknown"),
        ("a := a + a\nt: t\n  ls", "t other", "ls ⏎ unknown"),
    ];
    for (justfile, words, expected) in cases {
        let words: Vec<String> = words.split_whitespace().map(Into::into).collect();
        let recipe = crate::parse::languages::testing::with_surroundings(|at| just_recipe(justfile, &words, at));
        assert_eq!(recipe.describe(), expected, "{justfile}");
    }
}
