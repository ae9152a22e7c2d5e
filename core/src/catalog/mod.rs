//! Knowledge as data: the program table, and the lists in `core/knowledge`, where each one is described.

pub mod agents;
pub mod approval;
pub mod destinations;
pub mod libraries;
pub mod mcp;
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

    /// Where a tool lists its tasks.
    pub struct TaskList {
        pub program: &'static str,
        pub files: &'static [&'static str],
        /// The way to the table of tasks in such a file.
        pub keys: &'static [&'static str],
        /// Where a task may be a script of its own.
        pub task_directories: &'static [&'static str],
        /// Whether a word that names no task is run as a command.
        pub runs_other_words: bool,
    }

    impl TaskList {
        const EMPTY: Self = Self { program: "", files: &[], keys: &[], task_directories: &[], runs_other_words: false };
    }
}

pub mod variables {
    knowledge!("variables");
}
