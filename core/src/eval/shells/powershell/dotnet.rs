//! The .NET types that scripts use for files, processes, the web and the environment.

use super::expressions::{edited, format};
use super::state::PowerShell;
use super::value::Value;
use crate::base::address::host_of;
use crate::base::path;
use crate::base::text::{Hole, is_among};
use crate::eval::process::{Copying, Existing, Scopes, split_last, taints, under, wildcards};
use crate::eval::shells::windows::directories::{Alternatives, enter_directory};
use crate::facts::effects::{Action, Deleting, Hazard, Reading, Secret, Sink, Writing};
use crate::parse::syntax::cmd::split_arguments;

/// Types whose members touch nothing outside the script. A name is the last part of the type's.
const PURE_TYPES: &str = "math string char int int32 int64 long double decimal bool byte array enum datetime datetimeoffset \
    timespan guid version uri regex convert bitconverter encoding utf8encoding stringbuilder stopwatch random httputility \
    webutility runtimeinformation windowsidentity windowsprincipal pscustomobject psobject object hashtable arraylist \
    ordered pscredential securestring sha1 sha256 md5 enumerable driveinfo memorystream list dictionary hashset";

/// Types that are given paths.
const PATH_TYPES: &str =
    "file directory filesystem zipfile path webclient fileinfo directoryinfo streamreader streamwriter filestream";

/// `File` of `System.IO.File`, and `List` of `Collections.Generic.List[string]`.
fn short_name(class: &str) -> &str {
    class.split('[').next().and_then(|name| name.rsplit('.').next()).unwrap_or(class)
}

/// Whether a stream's mode and access, which follow its path, are `Open` and `Read`.
fn only_opens(arguments: &[Value]) -> bool {
    arguments.get(2).is_some_and(|access| access.text().eq_ignore_ascii_case("read"))
}

impl PowerShell<'_, '_> {
    pub(super) fn static_property(&mut self, class: &str, name: &str) -> Value {
        match (short_name(class), name) {
            ("environment", "currentdirectory") => Value::one_of(self.dotnet_dirs.to_vec()),
            ("environment", "newline") => Value::Text("\n".into()),
            ("path", "directoryseparatorchar") => Value::Text("/".into()),
            ("fileaccess" | "specialfolder" | "environment+specialfolder" | "environmentvariabletarget", _) => {
                Value::Text(name.into())
            }
            ("string", "empty") => Value::Text(String::new()),
            ("encoding" | "webclient" | "httpclient" | "application", _) => Value::Object(class.into()),
            _ => Hole::Name.into(),
        }
    }

    /// Runs a type's code in the directory that it takes paths from.
    fn as_dotnet(&mut self, class: &str, run: impl FnOnce(&mut Self) -> Value) -> Value {
        if !is_among(short_name(class), PATH_TYPES) || !self.process.place.is_local() {
            return run(self);
        }
        self.keeping_dirs(|shell| {
            shell.process.dirs = shell.process.dirs.moved_to(shell.dotnet_dirs.to_vec());
            let result = run(shell);
            shell.dotnet_dirs = shell.process.dirs.clone();
            result
        })
    }

    /// `New-Object` and `::new`.
    pub(super) fn construct(&mut self, class: &str, arguments: &[Value]) -> Value {
        self.as_dotnet(class, |shell| shell.new_object(class, arguments))
    }

    fn new_object(&mut self, class: &str, arguments: &[Value]) -> Value {
        let first = arguments.first().map(Value::text).unwrap_or_default();
        match short_name(class) {
            "fileinfo" | "directoryinfo" => return self.item(&first),
            "streamreader" if !Hole::Downloaded.is_in(&first) && !Hole::Decoded.is_in(&first) => {
                return Value::lines(&self.process.read_content(&self.process.windows_path(&first)));
            }
            "filestream" if only_opens(arguments) => {
                return Value::lines(&self.process.read_content(&self.process.windows_path(&first)));
            }
            "streamwriter" | "filestream" => self.process.write_content(
                &self.process.windows_path(&first),
                Writing::Replace,
                &Value::from(Hole::Unknown).text(),
            ),
            "streamreader" | "memorystream" | "gzipstream" | "deflatestream" => {
                return Value::List(arguments.to_vec()).derived();
            }
            "tcpclient" => self.process.connect(&first, false),
            "xml" | "xmldocument" => return Hole::Unknown.into(),
            known if is_among(known, PURE_TYPES) || is_among(known, "webclient httpclient filesystemobject") => {}
            _ => self.process.record(Action::Change),
        }
        Value::Object(class.into())
    }

    /// A method of a type, or of an object whose type is known.
    pub(super) fn static_method(&mut self, class: &str, name: &str, arguments: &[Value]) -> Value {
        let mut results = Vec::new();
        let firsts = arguments.first().map_or(vec![String::new()], Value::texts);
        self.as_dotnet(class, |shell| {
            shell.in_each_directory(|shell| {
                results.extend(firsts.iter().map(|first| shell.call_method(class, name, first, arguments)));
            });
            Value::either(results)
        })
    }

    fn call_method(&mut self, class: &str, name: &str, first: &str, arguments: &[Value]) -> Value {
        let second = arguments.get(1).map(Value::text).unwrap_or_default();
        let known = match short_name(class) {
            _ if name == "new" => Some(self.new_object(class, arguments)),
            kind @ ("file" | "directory" | "filesystem" | "filesystemobject" | "zipfile") => {
                self.file_method(kind, name, first, arguments)
            }
            "path" => Some(self.path_method(name, first, arguments)),
            "environment" => self.environment_method(name, first, arguments),
            "webclient" | "httpclient" => self.web_method(name, first, arguments),
            "process" if name == "start" => Some(self.start_program(first, &second)),
            "shell" | "application" if matches!(name, "run" | "exec") => {
                let words = split_arguments(first);
                words.first().map(|program| {
                    self.start_program(program, first.trim_start().split_once(' ').map_or("", |(_, rest)| rest))
                })
            }
            "scriptblock" if name == "create" => Some(Value::Object(format!("scriptblock[{first}"))),
            "scriptblock" if name.starts_with("invoke") => {
                Some(self.invoke_expression(class.trim_start_matches("scriptblock[")))
            }
            "assembly" if name.starts_with("load") && name != "loadwithpartialname" => {
                self.process.check_provenance(first);
                None
            }
            "convert" if name.starts_with("from") => {
                Some(Value::Text(format!("{}{}", Hole::Decoded.char(), taints(first))))
            }
            "string" if name.starts_with("isnullor") => {
                Some(arguments.first().and_then(Value::truth).map_or(Hole::Name.into(), |has| Value::Bool(!has)))
            }
            "string" if name == "format" => Some(Value::Text(format(first, arguments.get(1..).unwrap_or_default()))),
            "console" => {
                self.process.reveal(first, &Sink::Shown);
                Some(Value::Null)
            }
            "guid" | "datetime" | "math" | "assembly" => Some(Hole::Name.into()),
            "dns" => {
                self.process.record(Action::Connect { host: None, read_only: true });
                Some(Hole::Name.into())
            }
            "stopwatch" => Some(if name == "startnew" { Value::Object(class.into()) } else { Value::Null }),
            pure => is_among(pure, PURE_TYPES).then(|| Value::List(arguments.to_vec()).derived()),
        };
        known.unwrap_or_else(|| {
            self.process.unknown(&format!("a call to `[{}]::{name}`", short_name(class)));
            Value::List(arguments.to_vec()).derived()
        })
    }

    fn file_method(&mut self, kind: &str, name: &str, first: &str, arguments: &[Value]) -> Option<Value> {
        let (path, cause) = (self.process.windows_path(first), self.process.recorder.cause());
        let second = arguments.get(1).cloned().unwrap_or_default();
        let other = self.process.windows_path(&second.text());
        match name.trim_end_matches("async") {
            "delete" if kind == "directory" && second.truth() != Some(false) => {
                self.process.delete(&path, &Deleting::Tree)
            }
            "deletedirectory" | "deletefolder" => self.process.delete(&wildcards(&path), &Deleting::Tree),
            "delete" | "deletefile" => self.process.delete(&wildcards(&path), &Deleting::File),
            "move" | "movefile" | "movedirectory" | "movefolder" | "replace" => {
                self.process.rename(&path, &other, cause)
            }
            "copy" | "copyfile" | "copydirectory" | "copyfolder" => {
                self.process.copy(&path, &other, Copying::TREE, cause)
            }
            "createdirectory" | "createfolder" => drop(self.process.write(&path, Writing::Create)),
            "createsymboliclink" => self.process.link(&other, &path, Existing::Keep),
            "createfromdirectory" | "extracttodirectory" => {
                let content = self.process.read_as(&path, Reading::Tree);
                self.process.write_content(
                    &other,
                    if name.starts_with("extract") { Writing::Inside } else { Writing::Replace },
                    &content,
                );
            }
            "openread" | "opentext" | "readalltext" | "readalllines" | "readallbytes" | "readlines" => {
                return Some(Value::Text(self.process.read_content(&path)));
            }
            "open" if only_opens(arguments) => return Some(Value::Text(self.process.read_content(&path))),
            "create" | "createtext" | "open" | "openwrite" | "writealltext" | "writealllines" | "writeallbytes" => {
                self.process.write_content(&path, Writing::Replace, &second.shown());
            }
            "appendtext" | "appendalltext" | "appendalllines" => {
                self.process.write_content(&path, Writing::Append, &second.shown())
            }
            "getcurrentdirectory" => return Some(self.variable_value("pwd")),
            "setcurrentdirectory" => enter_directory(self.process, &[path], false),
            "getparent" => return Some(Value::Item(split_last(&self.resolved(first)).0.into())),
            "getfiles" | "getdirectories" | "getfilesystementries" | "enumeratefiles" | "enumeratedirectories" => {
                self.process.read(&path, Reading::Names);
                return Some(Value::Text(under(
                    &path,
                    &wildcards(if other.is_empty() { "*" } else { &other }),
                    arguments.len() > 2,
                )));
            }
            _ if name.starts_with("set") => self.process.change_mode(&path, false),
            _ if name.starts_with("get") || name.ends_with("exists") => {
                self.process.note_tested(first);
                self.process.read(&path, Reading::Names);
                return Some(Hole::Name.into());
            }
            _ => return None,
        }
        Some(Value::Null)
    }

    fn path_method(&mut self, name: &str, first: &str, arguments: &[Value]) -> Value {
        let path = self.process.windows_path(first);
        Value::Text(match name {
            "combine" | "join" => arguments.iter().skip(1).fold(path, |start, next| {
                let next = self.process.windows_path(&next.text());
                if name == "combine" && path::is_absolute(&next) { next } else { under(&start, &next, false) }
            }),
            "getfullpath" => self.resolved(first),
            "getdirectoryname" => split_last(&path).0.into(),
            "getfilename" => split_last(&path).1.into(),
            "gettemppath" => self.process.variable("TMPDIR") + "/",
            "gettempfilename" => self.temporary_file(),
            "getrandomfilename" => Hole::Fresh.char().into(),
            "getfilenamewithoutextension" | "getextension" => Hole::Name.char().into(),
            "changeextension" => under(split_last(&path).0, &String::from(Hole::Name.char()), false),
            _ => return edited(first, ""),
        })
    }

    pub(super) fn temporary_file(&mut self) -> String {
        let file = format!("{}/tmp{}.tmp", self.process.variable("TMPDIR"), Hole::Fresh.char());
        self.process.write(&file, Writing::Create);
        file
    }

    fn environment_method(&mut self, name: &str, first: &str, arguments: &[Value]) -> Option<Value> {
        Some(match name {
            "getenvironmentvariable" => self.environment_value(first),
            "getenvironmentvariables" => Value::Text(self.process.holes.secret(Secret::Environment)),
            "setenvironmentvariable" => {
                match arguments.get(2).map(|scope| scope.text().to_ascii_lowercase()).as_deref() {
                    None | Some("process") => self.process.set_windows_variable(first, arguments.get(1)?.texts()),
                    Some("machine") => self.process.record(Action::Hazard(Hazard::SystemChange, vec![first.into()])),
                    Some(_) => self.process.record(Action::Change),
                }
                Value::Null
            }
            "getfolderpath" => match first.to_ascii_lowercase().as_str() {
                "userprofile" => self.variable_value("home"),
                "applicationdata" => self.environment_value("APPDATA"),
                "localapplicationdata" => self.environment_value("LOCALAPPDATA"),
                "windows" | "system" => self.environment_value("WINDIR"),
                "programfiles" => self.environment_value("PROGRAMFILES"),
                _ => Value::Text(format!(
                    "{}/{}",
                    self.process.variable("HOME"),
                    first.trim_start_matches("My").trim_start_matches("my")
                )),
            },
            "expandenvironmentvariables" => {
                let pieces = first.split('%').enumerate();
                Value::Text(
                    pieces
                        .map(
                            |(index, piece)| {
                                if index % 2 == 0 { piece.into() } else { self.environment_value(piece).text() }
                            },
                        )
                        .collect(),
                )
            }
            _ => return None,
        })
    }

    fn web_method(&mut self, name: &str, address: &str, arguments: &[Value]) -> Option<Value> {
        let starts = |verbs: &[&str]| verbs.iter().any(|verb| name.starts_with(verb));
        let (host, read_only) = (host_of(address), starts(&["download", "get", "openread"]));
        if !read_only && !starts(&["upload", "post", "put", "send", "delete", "patch"]) {
            return starts(&["add", "dispose"]).then_some(Value::Null);
        }
        self.process.connect(address, read_only);
        let (last, downloaded) = (arguments.last()?.text(), Value::from(Hole::Downloaded));
        if name.starts_with("downloadfile") {
            self.process.write_content(&self.process.windows_path(&last), Writing::Replace, &downloaded.shown());
        } else if !read_only {
            let sent = if name.starts_with("uploadfile") {
                self.process.read_content(&self.process.windows_path(&last))
            } else {
                last
            };
            self.process.send_out(&sent, &host.unwrap_or_default());
        }
        Some(downloaded)
    }
}
