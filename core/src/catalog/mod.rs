//! Knowledge as data: the program table, and the lists in `core/knowledge`, where each one is described.

pub mod agents;
pub mod libraries;
pub mod table;

pub mod containers {
    knowledge!("containers");
}

pub mod databases {
    knowledge!("databases");
}

pub mod git {
    knowledge!("git");
}

pub mod hosting {
    knowledge!("hosting");
}

pub mod places {
    knowledge!("places");
}

pub mod secrets {
    knowledge!("secrets");
}

pub mod tasks {
    knowledge!("tasks");
}

pub mod variables {
    knowledge!("variables");
}
