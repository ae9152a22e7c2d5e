//! What the policy files, merged, add to the built-in rules' view of the machine.

use super::Policy;
use crate::catalog::table::Table;
use crate::world::machine::{Additions, Machine};

impl Policy {
    /// `machine` is the one that has no additions yet.
    pub fn additions(&self, machine: &Machine<'_>) -> Additions {
        let mut additions = Additions { programs: self.programs(), ..Additions::default() };
        for (layer, file) in self.files() {
            let anchor = layer.anchor(machine.location);
            for list in file.workspace_lists(anchor, machine) {
                list.add_to(&mut additions, layer.restriction, anchor);
            }
        }
        additions.tools = self.trusted().flat_map(|file| &file.tools).map(|tool| tool.value.clone()).collect();
        // A project's file is guarded by its name, unless a variable gave it another.
        let named = self.layers.iter().filter(|layer| layer.base.is_none());
        additions.guard_files.extend(named.map(|layer| layer.path.clone()));
        additions
    }

    /// Where two files teach one program, the earlier wins.
    fn programs(&self) -> Table {
        let taught: Vec<_> = self.trusted().filter_map(|file| Some(&file.programs.as_ref()?.value)).collect();
        let Some((first, later)) = taught.split_first() else { return Table::default() };
        if later.is_empty() {
            return first.table.clone();
        }
        let mut entries = first.entries.clone();
        for (name, entry) in later.iter().flat_map(|programs| &programs.entries) {
            let shares_spelling =
                |known: &String| known.split('|').any(|known| name.split('|').any(|own| own == known));
            if !entries.keys().any(shares_spelling) {
                entries.insert(name.clone(), entry.clone());
            }
        }
        Table::new(&entries).unwrap_or_else(|_| first.table.clone())
    }
}
