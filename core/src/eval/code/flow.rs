//! How likely the code that is being run is to be reached.

use crate::parse::languages::scripting::tree::Leave;

/// What is known of a condition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    Never,
    /// Only in the odd case: a file that is missing, a call that fails, one name among a directory's.
    Seldom,
    Unknown,
    Mostly,
    #[default]
    Always,
}

impl Truth {
    pub fn of(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Never => Self::Always,
            Self::Seldom => Self::Mostly,
            Self::Unknown => Self::Unknown,
            Self::Mostly => Self::Seldom,
            Self::Always => Self::Never,
        }
    }

    /// What holds for whichever of several cases is the real one.
    pub fn common(cases: impl IntoIterator<Item = Self>) -> Self {
        cases.into_iter().reduce(|one, other| if one == other { one } else { Self::Unknown }).unwrap_or(Self::Unknown)
    }
}

/// Each `Leave` here says how far its state lasts: to the end of the arm, the loop, the function or the program.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    /// Nothing runs.
    pub left: Option<Leave>,
    /// Nothing is sure to run, and so in a settled script nothing counts.
    pub doubted: Option<Leave>,
    /// Only some of a directory's entries get here.
    pub narrowed: Option<Leave>,
    /// The ways of leaving that some branch may have taken, one bit each.
    pub taken: u8,
    /// How many conditions that we could not decide stand around it.
    pub guesses: u8,
    /// In a loop over a directory's entries.
    pub is_in_listing: bool,
}

impl Flow {
    pub fn leave(&mut self, how: Leave) {
        self.left = self.left.or(Some(how));
        self.taken |= 1 << how as u8;
    }

    /// The flow at the start of a part that is run from here.
    pub fn entered(self) -> Self {
        Self { taken: 0, ..self }
    }

    /// The flow after a part that ended as `inner`, at whose end the ways of leaving up to `level` arrive.
    pub fn after(self, inner: Self, level: Leave) -> Self {
        let beyond = |state: Option<Leave>| state.filter(|&how| how > level);
        let arriving = (2 << level as u8) - 1;
        Self {
            left: beyond(inner.left).filter(|_| inner.taken & arriving == 0),
            doubted: self.doubted.max(beyond(inner.doubted)),
            narrowed: self.narrowed.max(beyond(inner.narrowed)),
            taken: self.taken | (inner.taken & !arriving),
            ..self
        }
    }
}
