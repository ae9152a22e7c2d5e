//! What approval may rely on.

knowledge!("approval");

/// Whether a list holds a name, or a start of it that ends in `*`.
pub fn is_listed(list: &[&str], name: &str) -> bool {
    list.iter().any(|listed| listed.strip_suffix('*').map_or(*listed == name, |start| name.starts_with(start)))
}

/// What a table says of a program, where each key names several.
pub fn for_program<V: Copy>(table: &[(&str, V)], program: &str) -> Option<V> {
    table.iter().find(|(programs, _)| programs.split(' ').any(|one| one == program)).map(|(_, value)| *value)
}
