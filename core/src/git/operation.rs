//! What a git command would do to a repository.

#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    /// The directory that git runs in, after `-C` and `--work-tree`.
    pub directory: String,
}

impl Operation {
    pub fn is_destructive(&self) -> bool {
        false
    }
}
