//! Cmdlets that change the session, or run code and programs.

use super::super::PowerShell;
use super::super::binding::{Argument, Bound};
use super::super::commands::{Invoked, alias_slot};
use super::super::value::Value;
use crate::base::address::{Address, host_of};
use crate::base::text::Hole;
use crate::facts::effects::{Action, Hazard, Place, Purpose, Writing};
use crate::parse::syntax::Shell;
use crate::parse::syntax::powershell::type_name;

impl PowerShell<'_, '_> {
    pub(super) fn session_cmdlet(&mut self, cmdlet: &mut Bound<'_>) -> Option<Value> {
        match cmdlet.invocation.name {
            "Set-Location" | "Push-Location" => self.set_location(cmdlet),
            "Pop-Location" => {
                self.note_purpose(Purpose::ChangeDirectory);
                self.pop_directory();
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
        self.note_purpose(Purpose::ChangeDirectory);
        let is_push = cmdlet.invocation.name == "Push-Location";
        if is_push {
            self.push_directory();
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
        self.in_each_directory(|shell| shell.enter_directory(&directories, is_tested));
    }

    pub(in super::super) fn invoke_expression(&mut self, code: &str) -> Value {
        self.powershell.arguments = Some(Vec::new());
        let output = self.capture(|shell| shell.run_text(code, Shell::PowerShell)).0;
        self.powershell.arguments = None;
        Value::lines(&output)
    }

    fn invoke_command(&mut self, cmdlet: &mut Bound<'_>) -> Value {
        let is_block = |value: &Value| matches!(value, Value::Code(_));
        let mut operands = cmdlet.rest();
        let code = cmdlet.named("-ScriptBlock|-FilePath").or_else(|| operands.pop()).unwrap_or_default();
        let host = cmdlet.named("-ComputerName").or_else(|| operands.into_iter().find(|operand| !is_block(operand)));
        let span = self.cause;
        let arguments = cmdlet.named("-ArgumentList").unwrap_or_default().elements().into_iter();
        let arguments = arguments.map(|value| Argument::positional(value, span)).collect();
        let call = Invoked { arguments, input: Some(cmdlet.objects()), is_sourced: false, is_redirected: false, span };
        if let Some(first) = cmdlet.named("-InitializationScript") {
            self.run_as_block(&first);
        }
        let Some(host) = host.map(|host| host.text()) else { return self.call(&code, call) };
        self.record(Action::Connect { host: host_of(&host), read_only: false });
        self.elsewhere(Place::Remote(host), Vec::new(), |shell| {
            PowerShell(shell).call(&code, call);
            shell.may_fail()
        });
        Hole::Unknown.into()
    }

    fn start_process(&mut self, cmdlet: &mut Bound<'_>) -> Value {
        let verb = cmdlet.named("-Verb").map(|verb| verb.text().to_ascii_lowercase());
        if verb.is_some_and(|verb| verb.starts_with("runas")) || cmdlet.has("-Credential") {
            self.record(Action::Hazard(Hazard::Privilege, Vec::new()));
        }
        let (programs, lines) =
            (cmdlet.take("-FilePath").unwrap_or_default(), cmdlet.take("-ArgumentList").unwrap_or_default());
        let streams = self.streams.clone();
        for parameter in ["-RedirectStandardError", "-RedirectStandardOutput"] {
            if let Some(file) = cmdlet.named(parameter) {
                self.streams.output = self.0.open_outlet(&[self.item_path(&file.text(), true)], Writing::Replace);
            }
        }
        if let Some(file) = cmdlet.named("-RedirectStandardInput") {
            self.streams.input = Some(self.0.read_content(&self.item_path(&file.text(), true)).into());
        }
        let dirs = self.dirs.clone();
        if let Some(directory) = cmdlet.named("-WorkingDirectory") {
            self.0.move_into(&self.item_path(&directory.text(), true));
        }
        for program in programs.words() {
            if Address::url(&program).is_some() {
                self.record(Action::Connect { host: host_of(&program), read_only: false });
                continue;
            }
            lines.texts().iter().for_each(|line| drop(self.start_program(&program, line)));
        }
        (self.dirs, self.streams) = (dirs, streams);
        if cmdlet.has("-PassThru") { Hole::Unknown.into() } else { Value::Null }
    }
}
