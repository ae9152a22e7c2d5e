//! Where a command points: the hosts that it would reach, and the contexts that it would use.

use crate::base::mask::mask;
use crate::base::text::Labels;
pub use crate::catalog::destinations::DestinationKind;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Destination {
    pub kind: DestinationKind,
    /// It holds holes where it is computed. A host is in small letters.
    pub name: String,
    /// It is a program's default, or a second name for another destination, such as the host behind an ssh alias.
    pub is_implied: bool,
}

impl Destination {
    pub fn new(kind: DestinationKind, name: &str) -> Self {
        let name = if kind == DestinationKind::Host { name.trim_end_matches('.').to_lowercase() } else { name.into() };
        Self { kind, name, is_implied: false }
    }

    pub fn implied(kind: DestinationKind, name: &str) -> Self {
        Self { is_implied: true, ..Self::new(kind, name) }
    }

    /// "the kube context prod-eu".
    pub fn describe(&self, labels: &Labels) -> String {
        format!("the {} {}", self.kind.noun(), mask(&labels.show(&self.name)))
    }
}
