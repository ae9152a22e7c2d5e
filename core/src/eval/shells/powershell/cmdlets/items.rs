//! Cmdlets that list, make, move and delete items: files, and what the `Env:` and registry drives hold.

use crate::base::text::{self, Hole, pattern};
use crate::catalog::table::Role;
use crate::eval::process::{Copying, Existing, Follow, split_last, under, unknown_from, wildcards};
use crate::eval::shells::powershell::binding::Bound;
use crate::eval::shells::powershell::state::PowerShell;
use crate::eval::shells::powershell::value::{Value, concatenate};
use crate::facts::effects::{Action, Deleting, Hazard, Reading, Secret, Writing};

fn is_everything(name: &str) -> bool {
    name.chars().eq([Hole::Star.char()])
}

/// PowerShell's wildcards include `[a-c]`, unless a backtick stands before the bracket.
fn with_sets(glob: &str) -> String {
    let marked = glob.replace("`[", "\\[").replace("`]", "\\]");
    if marked.contains('[') { pattern::from_glob(&marked) } else { marked }
}

/// The path that an object gives to a cmdlet: its own, or that of the property which the cmdlet looks for.
fn path_of(object: &Value) -> String {
    let Value::Table(properties) = object else { return object.text() };
    let path = properties.iter().find(|(name, _)| matches!(name.as_str(), "path" | "literalpath" | "pspath"));
    path.map_or(object, |(_, path)| path).text()
}

/// The names that `-Filter` and `-Include` pick.
fn filters(cmdlet: &Bound<'_>) -> Vec<String> {
    let given = cmdlet.named("-Include").or_else(|| cmdlet.named("-Filter"));
    given.iter().flat_map(Value::words).map(|name| wildcards(&name)).collect()
}

impl PowerShell<'_, '_> {
    /// A cmdlet's path as a word that the evaluator understands.
    pub(in super::super) fn item_path(&self, word: &str, is_literal: bool) -> String {
        let word = word.split_once("FileSystem::").map_or(word, |(_, path)| path);
        let path =
            if is_literal { self.process.windows_path(word) } else { with_sets(&self.process.windows_glob(word)) };
        match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => self.process.variable("HOME") + rest,
            None => match path.split_at_checked(5).filter(|(drive, _)| drive.eq_ignore_ascii_case("temp:")) {
                Some((_, rest)) => under(&self.process.variable("TMPDIR"), rest.trim_start_matches('/'), false),
                None => path,
            },
        }
    }

    /// Where a path is on a drive that holds no files, does what `role` says to it, and gives what it holds.
    pub(super) fn on_other_drive(&mut self, word: &str, role: Role) -> Option<Value> {
        let (drive, name) =
            word.split_once(':').filter(|(drive, _)| drive.len() > 2 && drive.chars().all(char::is_alphabetic))?;
        let (drive, name) = (drive.to_ascii_lowercase(), name.trim_start_matches([':', '\\', '/']));
        let only_reads = matches!(role, Role::Read | Role::ReadTree | Role::List | Role::Load);
        match drive.as_str() {
            "env" if name.is_empty() || name.contains(['*', '?']) || !text::is_known(name) => {
                return Some(if only_reads {
                    Value::Text(self.process.holes.secret(Secret::Environment))
                } else {
                    Value::Null
                });
            }
            "env" if only_reads && role == Role::List => {
                let value = self.environment_value(name);
                return Some(Value::Table(vec![("name".into(), Value::Text(name.into())), ("value".into(), value)]));
            }
            "env" if only_reads => return Some(self.environment_value(name)),
            "env" => self.process.set_windows_variable(name, vec![String::new()]),
            "variable" | "function" | "alias" | "hklm" | "hkcu" | "hkcr" | "hku" | "registry" | "cert" | "wsman"
                if only_reads =>
            {
                return Some(Hole::Unknown.into());
            }
            "variable" | "function" | "alias" => self.process.record(Action::Change),
            "hklm" | "hkcu" | "hkcr" | "hku" | "registry" | "cert" | "wsman" => {
                let lower = name.to_ascii_lowercase();
                let is_own = drive == "hkcu"
                    || ["hkey_current_user", "hkcu", "currentuser"].iter().any(|own| lower.starts_with(own));
                let is_small = is_own && role != Role::DeleteTree;
                self.process.record(if is_small {
                    Action::Change
                } else {
                    Action::Hazard(Hazard::SystemChange, vec![word.into()])
                });
            }
            _ => return None,
        }
        Some(Value::Null)
    }

    /// Does something to each file that a cmdlet is given, by name, by position or through the pipeline.
    fn each_path(
        &mut self,
        cmdlet: &Bound<'_>,
        given: &Value,
        role: Role,
        act: &mut dyn FnMut(&mut Self, &str) -> Value,
    ) -> Value {
        given.map(&mut |one| {
            let word = path_of(one);
            self.on_other_drive(&word, role).unwrap_or_else(|| {
                let path = self.item_path(&word, cmdlet.has("-LiteralPath") || matches!(one, Value::Item(_)));
                if path.is_empty() { Value::Null } else { act(self, &path) }
            })
        })
    }

    pub(super) fn item_cmdlet(&mut self, cmdlet: &mut Bound<'_>) -> Option<Value> {
        let name = cmdlet.invocation.name;
        let act: fn(&mut Self, &mut Bound<'_>, Value) -> Value = match name {
            "Get-ChildItem" => Self::get_child_item,
            "Get-Item" | "Resolve-Path" | "Test-Path" => Self::get_item,
            "Join-Path" => Self::join_path,
            "Split-Path" => Self::split_path,
            "Remove-Item" => Self::remove_item,
            "Copy-Item" | "Move-Item" | "Rename-Item" => Self::transfer_item,
            "New-Item" | "ps:mkdir" => Self::new_item,
            "Set-Content" | "Add-Content" | "Clear-Content" | "Set-Item" | "Out-File" | "Tee-Object" | "Export-Csv" => {
                Self::set_content
            }
            "New-TemporaryFile" => return Some(Value::Item(self.temporary_file())),
            _ => return None,
        };
        let given = cmdlet.take("-Path|-LiteralPath").or_else(|| cmdlet.input.take_if(|_| name != "Tee-Object"));
        let is_here = given.is_none() && matches!(name, "Get-ChildItem" | "New-Item" | "ps:mkdir");
        Some(act(self, cmdlet, if is_here { Value::Text(".".into()) } else { given.unwrap_or_default() }))
    }

    fn get_child_item(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        let mut names = filters(cmdlet);
        names.extend(cmdlet.rest().iter().take(1).map(|name| wildcards(&name.text())));
        let is_deep = cmdlet.has("-Recurse|-Depth");
        self.each_path(cmdlet, &given, Role::List, &mut |shell, path| {
            shell.process.read(path, Reading::Names);
            let (directory, own_name) = shell.process.listed(path);
            let names =
                if names.is_empty() || !is_everything(&own_name) { std::slice::from_ref(&own_name) } else { &names };
            let found = |name: &String| {
                if cmdlet.has("-Name") {
                    Value::Text(under(".", name, is_deep))
                } else {
                    shell.item(&under(directory, name, is_deep))
                }
            };
            Value::of(names.iter().map(found).collect())
        })
    }

    fn get_item(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        let is_test = cmdlet.invocation.name == "Test-Path";
        let items = self.each_path(cmdlet, &given, Role::List, &mut |shell, path| {
            shell.process.read(path, Reading::Names);
            if is_test {
                shell.process.note_tested(path);
            }
            shell.item(path)
        });
        if is_test { Hole::Name.into() } else { items }
    }

    /// `Join-Path` refuses an empty start, but not an empty end.
    fn join_path(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        let ends: Vec<Value> = cmdlet
            .take("-ChildPath")
            .into_iter()
            .chain(cmdlet.named("-AdditionalChildPath"))
            .chain(cmdlet.rest())
            .collect();
        let without_separator = |end: &Value| -> Vec<String> {
            end.joined("/").iter().map(|end| end.trim_start_matches(['/', '\\']).into()).collect()
        };
        given.map(&mut |start| match start.text() {
            start if start.is_empty() => Value::Null,
            start => {
                let start = vec![start.trim_end_matches(['/', '\\']).to_owned()];
                Value::one_of(concatenate([start].into_iter().chain(ends.iter().map(without_separator)), "/"))
            }
        })
    }

    fn split_path(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        given.map(&mut |path| {
            let path = self.process.windows_path(&path.text());
            let (directory, name) = split_last(&path);
            Value::Text(match () {
                () if cmdlet.has("-LeafBase|-Extension|-IsAbsolute")
                    || (cmdlet.has("-Leaf") && text::has_opaque(name)) =>
                {
                    Hole::Name.char().into()
                }
                () if cmdlet.has("-Leaf") => name.into(),
                () if cmdlet.has("-Qualifier|-NoQualifier") || text::has_opaque(name) => unknown_from(&path),
                () if text::is_known(&path) && !path.trim_end_matches('/').contains('/') => String::new(),
                () => directory.into(),
            })
        })
    }

    fn remove_item(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        let (is_deep, names) = (cmdlet.has("-Recurse"), filters(cmdlet));
        let (role, deleting) =
            if is_deep { (Role::DeleteTree, Deleting::Tree) } else { (Role::Delete, Deleting::File) };
        let given = Value::of([given].into_iter().chain(cmdlet.rest()).collect());
        self.each_path(cmdlet, &given, role, &mut |shell, path| {
            let (directory, own_name) = shell.process.listed(path);
            if names.is_empty() || !is_everything(&own_name) {
                shell.process.delete(path, &deleting);
            } else {
                // What a filter matches is nearly always a file.
                let deleting =
                    |name: &str| if name.contains('.') && !is_everything(name) { &Deleting::File } else { &deleting };
                names.iter().for_each(|name| shell.process.delete(&under(directory, name, is_deep), deleting(name)));
            }
            Value::Null
        })
    }

    fn transfer_item(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        let (name, cause) = (cmdlet.invocation.name, self.process.recorder.cause());
        let destination = cmdlet.take("-Destination|-NewName").unwrap_or(Value::Text(".".into()));
        let role = if name == "Copy-Item" { Role::Read } else { Role::Delete };
        self.each_path(cmdlet, &given, role, &mut |shell, from| {
            // A script block works out the destination for each item.
            let destinations = match &destination {
                Value::Code(code) => shell.for_each("_", shell.item(from), &mut |shell| shell.run_block(code)),
                plain => plain.clone(),
            };
            for to in destinations.words() {
                let to = shell.item_path(&to, true);
                if name == "Rename-Item" {
                    shell.process.rename(from, &under(split_last(from).0, split_last(&to).1, false), cause);
                } else if name == "Move-Item" {
                    shell.process.rename(from, &shell.process.landing(from, &to), cause);
                } else if cmdlet.has("-ToSession") {
                    let content = shell.process.read_as(from, Reading::Tree);
                    shell.process.record(Action::Connect { host: None, read_only: false });
                    shell.process.send_out(&content, "");
                } else {
                    let to = shell.process.landing_as(from, &to, text::has_wildcard(from));
                    shell.process.copy(
                        from,
                        &to,
                        Copying { recursive: cmdlet.has("-Recurse"), existing: Existing::Replace },
                        cause,
                    );
                }
            }
            Value::Null
        })
    }

    fn new_item(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        let kind = cmdlet.named("-ItemType").map(|kind| kind.text().to_ascii_lowercase()).unwrap_or_default();
        let is_directory = kind.starts_with('d') || cmdlet.invocation.name == "ps:mkdir";
        let (name, value) = (cmdlet.named("-Name"), cmdlet.named("-Value").unwrap_or_else(|| cmdlet.objects()));
        let given = Value::of([given].into_iter().chain(cmdlet.rest()).collect());
        self.each_path(cmdlet, &given, Role::Create, &mut |shell, path| {
            let path =
                name.as_ref().map_or(path.into(), |name| under(path, &shell.process.windows_path(&name.text()), false));
            if kind.starts_with(['s', 'j', 'h']) {
                let target = shell.process.target(&shell.item_path(&value.text(), true), Follow::No).named;
                shell.process.link(&target, &path, Existing::replaced_if(cmdlet.has("-Force")));
            } else if is_directory || (!cmdlet.has("-Force") && matches!(value, Value::Null)) {
                shell.process.write(&path, Writing::Create);
            } else {
                shell.process.write_content(&path, Writing::Replace, &value.shown());
            }
            shell.item(&path)
        })
    }

    fn set_content(&mut self, cmdlet: &mut Bound<'_>, given: Value) -> Value {
        let name = cmdlet.invocation.name;
        let typed = if name.ends_with("Content") || name == "Set-Item" { cmdlet.take("-Value") } else { None };
        let value = Value::of(typed.into_iter().chain([cmdlet.objects()]).collect());
        let writing = if name == "Add-Content" || cmdlet.has("-Append") { Writing::Append } else { Writing::Replace };
        self.each_path(cmdlet, &given, Role::Write, &mut |shell, path| {
            shell.process.write_content(path, writing, &value.shown());
            Value::Null
        });
        if let Some(variable) = given.text().to_ascii_lowercase().strip_prefix("env:") {
            self.process.set_windows_variable(variable.trim_start_matches(['\\', '/']), value.texts());
        }
        if let Some(variable) = cmdlet.named("-Variable") {
            self.set_variable(&variable.text(), value.clone());
        }
        if name == "Tee-Object" || cmdlet.has("-PassThru") { value } else { Value::Null }
    }
}
