//! The classes of lines and branches, and counts of them.

use std::ops::{AddAssign, Index, IndexMut};

/// How something was reached. Where methods share a source line, the least of their values counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Direct,
    Indirect,
    Internal,
    Unattributed,
    Unknown,
    Missed,
}

impl Reach {
    pub const ALL: [Self; 6] =
        [Self::Direct, Self::Indirect, Self::Internal, Self::Unattributed, Self::Unknown, Self::Missed];

    pub fn name(self) -> &'static str {
        ["direct", "indirect", "internal", "unattributed", "unknown", "missed"][self as usize]
    }

    pub fn ran(self) -> bool {
        self < Self::Unknown
    }

    /// The class of what ran in a recording, but never directly.
    pub(crate) fn in_passing(accessible: bool) -> Self {
        if accessible { Self::Indirect } else { Self::Internal }
    }
}

bitflags::bitflags! {
    /// What is known of a probe, a line or a method. Evidence only ever adds flags.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Seen: u8 {
        /// It ran in one of our recordings,
        const RECORDED = 1;
        /// in a scope other than the shared one,
        const ATTRIBUTED = 2;
        /// which also called the method directly.
        const DIRECT = 4;
        /// It ran according to JaCoCo.
        const IMPORTED = 8;
        /// It may have run without a trace.
        const DOUBTFUL = 16;
    }
}

impl Seen {
    pub fn reach(self, accessible: bool) -> Reach {
        let table = [
            (Self::DIRECT, Reach::Direct),
            (Self::RECORDED, Reach::in_passing(accessible)),
            (Self::IMPORTED, Reach::Unattributed),
            (Self::DOUBTFUL, Reach::Unknown),
        ];
        table.into_iter().find(|(flag, _)| self.contains(*flag)).map_or(Reach::Missed, |(_, reach)| reach)
    }
}

/// How many items there are of each [`Reach`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts([u32; 6]);

impl Counts {
    pub fn total(&self) -> u32 {
        self.0.iter().sum()
    }

    pub fn ran(&self) -> u32 {
        self.total() - self[Reach::Unknown] - self[Reach::Missed]
    }

    /// For branches that may have run without a trace.
    pub(crate) fn make_missed_unknown(&mut self) {
        self[Reach::Unknown] += std::mem::take(&mut self[Reach::Missed]);
    }

    /// What ran ÷ all.
    pub fn coverage(&self) -> Ratio {
        Ratio { part: self.ran(), whole: self.total() }
    }

    /// The paper's score: direct ÷ (direct + indirect).
    pub fn direct_ratio(&self) -> Ratio {
        Ratio { part: self[Reach::Direct], whole: self[Reach::Direct] + self[Reach::Indirect] }
    }

    /// Direct ÷ all.
    pub fn direct_share(&self) -> Ratio {
        Ratio { part: self[Reach::Direct], whole: self.total() }
    }
}

impl Index<Reach> for Counts {
    type Output = u32;

    fn index(&self, reach: Reach) -> &u32 {
        &self.0[reach as usize]
    }
}

impl IndexMut<Reach> for Counts {
    fn index_mut(&mut self, reach: Reach) -> &mut u32 {
        &mut self.0[reach as usize]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        for reach in Reach::ALL {
            self[reach] += other[reach];
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ratio {
    pub part: u32,
    pub whole: u32,
}

impl Ratio {
    /// `None` for 0 of 0.
    pub fn value(self) -> Option<f64> {
        (self.whole > 0).then(|| f64::from(self.part) / f64::from(self.whole))
    }
}
