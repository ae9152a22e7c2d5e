//! What approval may rely on.

knowledge!("approval");

/// Whether a list holds a name, or a start of it that ends in `*`.
pub fn is_listed(list: &[&str], name: &str) -> bool {
    list.iter().any(|listed| match (listed.as_bytes(), name.as_bytes()) {
        ([first, ..], [own, ..]) if first != own && *first != b'*' => false,
        ([start @ .., b'*'], name) => name.starts_with(start),
        (listed, name) => listed == name,
    })
}

/// What a table says of a program.
pub fn for_program<V: Copy>(table: &[(&str, V)], program: &str) -> Option<V> {
    table.iter().find(|(name, _)| name.len() == program.len() && *name == program).map(|(_, value)| *value)
}
