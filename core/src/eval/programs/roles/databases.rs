//! Which database a call works on.

use crate::base::address::Address;
use crate::base::text;
use crate::catalog::databases;
use crate::catalog::table::Role;
use crate::eval::code::database_file;
use crate::eval::process::{Export, Follow, Process};
use crate::eval::programs::call::ProgramCall;
use crate::facts::effects::{Action, Writing};
use crate::parse::languages::Destruction;

fn is_database_file(name: &str) -> bool {
    Address::url(name).is_none()
        && !name.contains('=')
        && (name.contains('/') || databases::FILE_ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

pub fn destroy_data(process: &mut Process<'_>, call: &ProgramCall<'_>, what: Destruction, connected_to: Vec<String>) {
    change_data(process, call);
    // A database that is dropped by name is seldom the one that the client is connected to.
    let database = match &what {
        Destruction::DropDatabase(Some(name)) => vec![name.clone()],
        _ => connected_to,
    };
    process.record(Action::DestroyData { what, database });
}

pub fn change_data(process: &mut Process<'_>, call: &ProgramCall<'_>) {
    let opens_files = databases::FILE_CLIENTS.contains(&call.invocation.name);
    let file = call.first(Role::Database).and_then(|name| {
        let is_file = is_database_file(name)
            || (opens_files && !name.is_empty() && !name.contains("://") && !name.starts_with("md:"));
        database_file(name).or(is_file.then_some(name)).filter(|file| !file.is_empty() && !file.starts_with(':'))
    });
    match file {
        Some(file) => drop(process.write(file, Writing::Edit)),
        None => process.record(Action::Change),
    }
}

/// All that says which database a call works on. A file is given by its absolute path.
pub fn database(process: &Process<'_>, call: &ProgramCall<'_>) -> Vec<String> {
    let named =
        call.with_role(Role::Database).chain(call.with_role(Role::Connect)).map(|argument| argument.value.clone());
    let mut names: Vec<String> = named.collect();
    if names.is_empty() {
        let set_here = databases::VARIABLES
            .iter()
            .filter(|name| process.visible(**name).is_some_and(|binding| binding.export != Export::No));
        names.extend(set_here.map(|name| process.variable(name)));
        // `dotenv -e .env.test -- prisma migrate reset`
        let words = process.recorder.command().into_iter().flat_map(|command| &command.argv);
        let files = words.filter_map(|word| word.rsplit(['/', '=']).next());
        names.extend(files.filter(|file| file.starts_with(".env.")).map(String::from));
    }
    with_files_located(process, names)
}

pub fn with_files_located(process: &Process<'_>, mut names: Vec<String>) -> Vec<String> {
    for name in &mut names {
        let file = name.strip_prefix("sqlite:///").or_else(|| name.strip_prefix("file:")).unwrap_or(name);
        if is_database_file(file) && !text::has_opaque(file) {
            *name = process.target(file, Follow::Yes).path;
        }
    }
    names
}
