//! Cmdlets that change the session, or run code and programs.

use crate::base::address::Address;
use crate::base::text::Hole;
use crate::eval::process::Scopes;
use crate::eval::programs::Interpreter;
use crate::eval::shells::powershell::binding::{Argument, Bound};
use crate::eval::shells::powershell::commands::Invoked;
use crate::eval::shells::powershell::state::{PowerShell, alias_slot};
use crate::eval::shells::powershell::value::Value;
use crate::eval::shells::windows::directories::{Alternatives, enter_directory, pop_directory, push_directory};
use crate::facts::effects::{Action, Hazard, Place, Purpose, Writing};
use crate::parse::syntax::powershell::type_name;

impl PowerShell<'_, '_> {
    pub(super) fn session_cmdlet(&mut self, cmdlet: &mut Bound<'_>) -> Option<Value> {
        match cmdlet.invocation.name {
            "Set-Location" | "Push-Location" => self.set_location(cmdlet),
            "Pop-Location" => {
                self.process.recorder.note_purpose(Purpose::ChangeDirectory);
                pop_directory(self.process);
            }
            "Get-Location" => return Some(self.variable_value("pwd")),
            "Set-Variable" => {
                let name = cmdlet.take("-Name")?.text();
                let value = cmdlet.take("-Value").unwrap_or_else(|| cmdlet.objects());
                self.set_variable(&format!("{}:{name}", if cmdlet.has("-Scope") { "script" } else { "local" }), value);
            }
            "Get-Variable" => {
                let value = self.variable_value(&cmdlet.take("-Name")?.text());
                return Some(if cmdlet.has("-ValueOnly") {
                    value
                } else {
                    Value::Table(vec![("value".into(), value)])
                });
            }
            "Remove-Variable" => {
                cmdlet.take("-Name")?.words().iter().for_each(|name| self.set_variable(name, Value::Null))
            }
            "Set-Alias" => self.store(&alias_slot(&cmdlet.take("-Name")?.text()), cmdlet.take("-Value")?),
            "Import-Module" => {
                let file = cmdlet.take("-Name")?.text();
                let is_script = [".ps1", ".psm1"].iter().any(|ending| file.to_ascii_lowercase().ends_with(ending));
                return is_script.then(|| self.run_script_file(&self.item_path(&file, true), Vec::new()));
            }
            "New-Object" => {
                let class = type_name(&cmdlet.take("-TypeName|-ComObject")?.text());
                let arguments = cmdlet.take("-ArgumentList").unwrap_or_default().elements();
                return cmdlet.named("-Property").or_else(|| Some(self.construct(&class, &arguments)));
            }
            "Invoke-Expression" => {
                let code = cmdlet.take("-Command").unwrap_or_else(|| cmdlet.objects());
                return Some(Value::either(
                    code.joined("\n").iter().map(|code| self.invoke_expression(code)).collect(),
                ));
            }
            "Invoke-Command" | "Start-Job" => return Some(self.invoke_command(cmdlet)),
            "Start-Process" => return Some(self.start_process(cmdlet)),
            _ => return None,
        }
        Some(Value::Null)
    }

    fn set_location(&mut self, cmdlet: &mut Bound<'_>) {
        self.process.recorder.note_purpose(Purpose::ChangeDirectory);
        let is_push = cmdlet.invocation.name == "Push-Location";
        if is_push {
            push_directory(self.process);
        }
        let given = cmdlet.take("-Path|-LiteralPath").or_else(|| cmdlet.input.take());
        let Some(given) = given.or_else(|| (!is_push).then(|| Value::Text("~".into()))) else { return };
        let directory = |word: &String| {
            if word == "-" || word == "+" { Hole::Unknown.char().into() } else { self.item_path(word, true) }
        };
        let directories: Vec<String> = given.words().iter().map(directory).collect();
        let on_error =
            cmdlet.common("erroraction").cloned().unwrap_or_else(|| self.variable_value("ErrorActionPreference"));
        let is_tested = self.testing > 0 || on_error.text().eq_ignore_ascii_case("stop");
        self.in_each_directory(|shell| enter_directory(shell.process, &directories, is_tested));
    }

    pub(in super::super) fn invoke_expression(&mut self, code: &str) -> Value {
        self.arguments = Some(Vec::new());
        let output = self.capture(|shell| shell.run_text(code)).0;
        self.arguments = None;
        Value::lines(&output)
    }

    fn invoke_command(&mut self, cmdlet: &mut Bound<'_>) -> Value {
        let is_block = |value: &Value| matches!(value, Value::Code(_));
        let mut operands = cmdlet.rest();
        let code = cmdlet.named("-ScriptBlock|-FilePath").or_else(|| operands.pop()).unwrap_or_default();
        let host = cmdlet.named("-ComputerName").or_else(|| operands.into_iter().find(|operand| !is_block(operand)));
        let span = self.process.recorder.cause();
        let arguments = cmdlet.named("-ArgumentList").unwrap_or_default().elements().into_iter();
        let arguments = arguments.map(|value| Argument::positional(value, span)).collect();
        let call = Invoked { arguments, input: Some(cmdlet.objects()), is_sourced: false, is_redirected: false, span };
        if let Some(first) = cmdlet.named("-InitializationScript") {
            self.run_as_block(&first);
        }
        let Some(host) = host.map(|host| host.text()) else { return self.call(&code, call) };
        self.process.connect(&host, false);
        self.elsewhere(Place::Remote(host), Vec::new(), |shell| shell.call(&code, call));
        Hole::Unknown.into()
    }

    fn start_process(&mut self, cmdlet: &mut Bound<'_>) -> Value {
        let verb = cmdlet.named("-Verb").map(|verb| verb.text().to_ascii_lowercase());
        if verb.is_some_and(|verb| verb.starts_with("runas")) || cmdlet.has("-Credential") {
            self.process.record(Action::Hazard(Hazard::Privilege, Vec::new()));
        }
        let (programs, lines) =
            (cmdlet.take("-FilePath").unwrap_or_default(), cmdlet.take("-ArgumentList").unwrap_or_default());
        self.keeping_dirs(|shell| {
            shell.keeping_streams(|shell| {
                shell.prepare_start(cmdlet);
                for program in programs.words() {
                    if Address::url(&program).is_some() {
                        shell.process.connect(&program, false);
                        continue;
                    }
                    for line in lines.texts() {
                        shell.start_program(&program, &line);
                    }
                }
            })
        });
        if cmdlet.has("-PassThru") { Hole::Unknown.into() } else { Value::Null }
    }

    /// Sets the streams and the directory that `Start-Process` gives its program.
    fn prepare_start(&mut self, cmdlet: &Bound<'_>) {
        let path = |shell: &Self, parameter: &str| Some(shell.item_path(&cmdlet.named(parameter)?.text(), true));
        for parameter in ["-RedirectStandardError", "-RedirectStandardOutput"] {
            if let Some(file) = path(self, parameter) {
                let outlet = self.process.open_outlet(&[file], Writing::Replace);
                self.process.streams.set_output(outlet);
            }
        }
        if let Some(file) = path(self, "-RedirectStandardInput") {
            let input = self.process.read_content(&file);
            self.process.streams.set_input(Some(input.into()));
        }
        if let Some(directory) = path(self, "-WorkingDirectory") {
            self.process.move_into(&directory);
        }
    }
}
