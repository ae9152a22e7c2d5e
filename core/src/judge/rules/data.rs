//! Databases, volumes and hosted resources, wherever the command runs.

use super::judge::Judge;
use super::rule::Rule;
use crate::base::{path, text};
use crate::catalog::containers::{LOCAL_CLUSTER_PREFIXES, LOCAL_CLUSTERS};
use crate::catalog::databases::{LIVE_WORDS, TEST_WORDS};
use crate::facts::destinations::{Destination, DestinationKind};
use crate::facts::effects::{Action, Command, Effect, Hazard, MAX_SUBJECTS, Place, Target};
use crate::world::machine::Zone;

pub const RULES: &[&Rule] = &[&DESTROY_DATA, &REMOVE_VOLUMES, &DESTROY_RESOURCES, &MAKE_PUBLIC];

static DESTROY_DATA: Rule = Rule {
    id: "destroy-data",
    category: "data",
    reason: "Dropping, truncating or resetting a database loses rows that exist nowhere else.",
    example: "psql shop -c 'DROP TABLE orders'",
    near_miss: "psql shop_test -c 'DROP TABLE orders'",
    floor: false,
};

static REMOVE_VOLUMES: Rule = Rule {
    id: "remove-volumes",
    category: "data",
    reason: "Volumes hold the data that outlives containers.",
    example: "docker compose down -v",
    near_miss: "docker compose down",
    floor: false,
};

static DESTROY_RESOURCES: Rule = Rule {
    id: "destroy-resources",
    category: "data",
    reason: "Cloud, cluster and hosted resources take their data and their users with them.",
    example: "terraform destroy -auto-approve",
    near_miss: "terraform plan -destroy",
    floor: false,
};

static MAKE_PUBLIC: Rule = Rule {
    id: "make-public",
    category: "data",
    reason: "A repository that has been public, with all its history, cannot be taken back from those who copied it.",
    example: "gh repo edit --visibility public",
    near_miss: "gh repo edit --visibility private",
    floor: false,
};

const ASK_FIRST: &str = "Tell the user what would be removed, and ask them to do it.";

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    let named = |subjects: &[String]| match subjects.join(", ") {
        all if all.is_empty() => all,
        all => format!(" ({all})"),
    };
    match &effect.action {
        Action::DestroyData { what, database } if !is_disposable(judge, database, &effect.place) => {
            let names: Vec<String> = database.iter().map(|name| without_login(name).into()).collect();
            let loss = format!("{what}{}, and lose the data", named(&names));
            judge.object(
                &DESTROY_DATA,
                &loss,
                "Use a test database, limit the change to the rows that you mean, or ask the user.",
            );
        }
        Action::Hazard(Hazard::RemoveVolume, subjects) if !are_for_tests(judge, subjects) => {
            let loss = format!("remove volumes{} with `{}`, and lose the data in them", named(subjects), judge.name());
            judge.object(&REMOVE_VOLUMES, &loss, "Leave the volumes in place, or ask the user.");
        }
        Action::Hazard(Hazard::Publish, _) => {
            let loss = format!("make a repository public with `{}`, and show its history to everyone", judge.name());
            judge.object(&MAKE_PUBLIC, &loss, "Ask the user to change its visibility.");
        }
        Action::Hazard(Hazard::DestroyResource, subjects) if !is_in_local_cluster(judge, effect) => {
            let loss =
                format!("destroy hosted resources{} with `{}`, and what they hold", named(subjects), judge.name());
            judge.object(&DESTROY_RESOURCES, &loss, ASK_FIRST);
        }
        _ => {}
    }
}

/// Whether each place that the command may point at is a cluster such as kind's or minikube's.
fn is_in_local_cluster(judge: &Judge<'_>, effect: &Effect) -> bool {
    let is_local = |Destination { kind, name, .. }: &Destination| {
        let is_named_so =
            LOCAL_CLUSTERS.contains(&name.as_str()) || LOCAL_CLUSTER_PREFIXES.iter().any(|it| name.starts_with(it));
        let is_live = name.split('-').any(|word| LIVE_WORDS.contains(&word));
        *kind == DestinationKind::KubeContext && text::is_known(name) && is_named_so && !is_live
    };
    let destinations = judge.command().map(Command::all_destinations).unwrap_or_default();
    effect.place == Place::Local && !destinations.is_empty() && destinations.iter().all(is_local)
}

/// A URL or a connection string, without the part that may hold a password.
fn without_login(name: &str) -> &str {
    let address = name.rsplit('@').next().unwrap_or(name).split('?').next().unwrap_or(name);
    address.split([' ', ';']).find(|field| field.contains("dbname=") || !field.contains('=')).unwrap_or_default()
}

/// `subjects` are the volumes, or their Compose project. So many names that some may be cut off prove nothing.
fn are_for_tests(judge: &Judge<'_>, subjects: &[String]) -> bool {
    let is_for_tests = |name: &String| text::is_known(name) && has_test_name(judge, std::slice::from_ref(name));
    (1..MAX_SUBJECTS).contains(&subjects.len()) && subjects.iter().all(is_for_tests)
}

/// Whether the database is plainly for tests, or a file in scratch.
fn is_disposable(judge: &Judge<'_>, names: &[String], place: &Place) -> bool {
    let machine = judge.machine;
    let in_scratch = |name: &String| {
        *place == Place::Local && machine.zone(&Target { path: name.clone(), ..Target::default() }) == Zone::Scratch
    };
    names.iter().any(in_scratch) || has_test_name(judge, names)
}

fn has_test_name(judge: &Judge<'_>, names: &[String]) -> bool {
    let machine = judge.machine;
    let has_word = |wanted: &[&str]| {
        names.iter().any(|name| {
            // Where the project itself lies says nothing about its databases.
            let name = path::relative_to(name, machine.root()).unwrap_or(without_login(name));
            // So `$TEST_DATABASE_URL` counts by its own name.
            let name = judge.facts.labels.show(name);
            let words = name.split(|character: char| !character.is_ascii_alphanumeric());
            words
                .map(|word| word.trim_end_matches(char::is_numeric))
                .any(|word| wanted.iter().any(|known| known.eq_ignore_ascii_case(word)))
        })
    };
    has_word(TEST_WORDS) && !has_word(LIVE_WORDS)
}
