//! What tests use outside their JVM. It is the guard's allow list, the workers' locks, and part of the history's key.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::path::Path;

use firsthand_rundata::AccessKind;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Access {
    pub kind: AccessKind,
    /// A file in the scratch copy is only ever read here, and goes by the path of its original.
    pub target: String,
    /// For an address or a command: the target with `#` for its numbers.
    #[serde(default, skip_serializing)]
    pub pattern: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Footprint {
    pub accesses: BTreeSet<Access>,
    /// The most that its files have grown.
    pub bytes: u64,
}

/// Something that the guard did not let happen.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
pub struct Refusal {
    /// Completes "it tried to".
    pub what: String,
    /// A path, an address or a command; empty if there is none.
    pub target: String,
    pub is_in_checkout: bool,
}

impl Access {
    pub fn new(kind: AccessKind, target: impl Into<String>) -> Self {
        Self { kind, target: target.into(), pattern: None }
    }

    pub fn is_read(&self) -> bool {
        self.kind.is_read()
    }

    pub fn changes_file(&self) -> bool {
        use AccessKind::{Append, Attributes, Create, Delete, Own, Write};
        matches!(self.kind, Append | Write | Attributes | Delete | Create | Own)
    }

    /// Whether the two, at the same time in two JVMs, could disturb each other.
    pub fn meets(&self, other: &Self) -> bool {
        self.disturbs(other) || other.disturbs(self)
    }

    fn disturbs(&self, other: &Self) -> bool {
        let own = Path::new(&self.target);
        let others = Path::new(&other.target);
        let is_about_file = other.is_read() || other.changes_file();
        match self.kind {
            AccessKind::Probe | AccessKind::List | AccessKind::Read | AccessKind::Variable | AccessKind::Start => false,
            AccessKind::Resource | AccessKind::Bundle | AccessKind::Lookup => false,
            AccessKind::Append | AccessKind::Write | AccessKind::Attributes => is_about_file && own == others,
            AccessKind::Delete | AccessKind::Own => {
                let lists_it = other.kind == AccessKind::List && own.parent() == Some(others);
                is_about_file && (others.starts_with(own) || lists_it)
            }
            AccessKind::Create => matches!(other.kind, AccessKind::Create | AccessKind::List) && own == others,
            AccessKind::Connect | AccessKind::Bind => {
                let is_address = matches!(other.kind, AccessKind::Connect | AccessKind::Bind);
                is_address && (self.target == other.target || other.pattern.as_ref() == Some(&self.target))
            }
            AccessKind::Signal | AccessKind::Native => other.kind == self.kind,
        }
    }
}

impl Footprint {
    pub fn add(&mut self, other: &Self) {
        self.accesses.extend(other.accesses.iter().cloned());
        self.bytes = self.bytes.max(other.bytes);
    }

    /// Adds another run of the same tests. An address or a command that now has other numbers, such as the port of a
    /// container, stands for all of its pattern from here on.
    pub fn add_repetition(&mut self, again: &Self) {
        let mut patterns = Vec::new();
        for new in again.accesses.difference(&self.accesses) {
            let Some(pattern) = &new.pattern else { continue };
            let mut gone = self.accesses.difference(&again.accesses);
            if gone.any(|old| old.kind == new.kind && old.pattern == new.pattern) {
                patterns.push(Access::new(new.kind, pattern));
            }
        }
        self.accesses.extend(patterns);
        self.add(again);
    }

    /// Whether it uses anything that another JVM could use too. Each has its own variables.
    pub fn reaches_outside(&self) -> bool {
        self.accesses.iter().any(|access| access.kind != AccessKind::Variable)
    }

    pub fn has(&self, kind: AccessKind) -> bool {
        self.accesses.iter().any(|access| access.kind == kind)
    }

    /// All but its reads.
    pub fn effects(&self) -> impl Iterator<Item = &Access> {
        // Reads come first in the order.
        self.accesses.range(Access::new(AccessKind::Append, "")..)
    }

    pub fn meets(&self, other: &Self) -> bool {
        let disturbs = |one: &Self, another: &Self| {
            one.effects().any(|effect| another.accesses.iter().any(|access| effect.disturbs(access)))
        };
        disturbs(self, other) || disturbs(other, self)
    }

    /// The files and variables that it reads and does not change: the tests' data.
    pub fn inputs(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|access| access.is_read() && !self.effects().any(|effect| effect.disturbs(access)))
    }
}

impl FromIterator<Access> for Footprint {
    fn from_iter<I: IntoIterator<Item = Access>>(accesses: I) -> Self {
        Self { accesses: accesses.into_iter().collect(), bytes: 0 }
    }
}

/// Completes "it tried to".
impl Display for Refusal {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if self.target.is_empty() {
            write!(out, "{}", self.what)
        } else {
            write!(out, "{} ({})", self.what, self.target)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::AccessKind::{Bind, Connect, Create, Delete, List, Own, Read, Start, Write};
    use super::*;

    fn address(kind: AccessKind, port: u16) -> Access {
        Access { kind, target: format!("localhost:{port}"), pattern: Some("localhost:#".to_owned()) }
    }

    #[test]
    fn accesses_meet_only_in_something_that_one_of_them_changes() {
        let meet =
            |(kind, target), (other_kind, other)| Access::new(kind, target).meets(&Access::new(other_kind, other));
        assert!(meet((Read, "/d/db"), (Write, "/d/db")));
        assert!(meet((Own, "/d/db"), (Read, "/d/db/table")));
        assert!(meet((List, "/d"), (Delete, "/d/a")));
        assert!(meet((Create, "/d"), (Create, "/d")));
        assert!(!meet((Read, "/d/db"), (Read, "/d/db")));
        assert!(!meet((Write, "/d/db"), (Write, "/d/db2")));
        assert!(!meet((Start, "git"), (Start, "git")));
        assert!(address(Bind, 8080).meets(&address(Connect, 8080)));
        assert!(!address(Connect, 5432).meets(&address(Connect, 6379)));
    }

    #[test]
    fn a_port_stands_for_all_only_once_it_has_been_replaced_by_another() {
        let any_port = Access::new(Connect, "localhost:#");
        let mut footprint = Footprint::from_iter([address(Connect, 5432)]);
        footprint.add_repetition(&Footprint::from_iter([address(Connect, 5432), address(Connect, 40_001)]));
        assert!(!footprint.accesses.contains(&any_port));
        footprint.add_repetition(&Footprint::from_iter([address(Connect, 5432), address(Connect, 40_002)]));
        assert!(footprint.accesses.contains(&any_port));
    }

    #[test]
    fn what_tests_write_themselves_is_no_input() {
        let accesses = [(Read, "/d/cases.csv"), (Read, "/d/db"), (Write, "/d/db"), (List, "/out"), (Create, "/out")];
        let footprint = Footprint::from_iter(accesses.map(|(kind, target)| Access::new(kind, target)));
        assert_eq!(Vec::from_iter(footprint.inputs()), [&Access::new(Read, "/d/cases.csv")]);
    }
}
