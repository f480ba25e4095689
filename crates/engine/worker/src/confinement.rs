//! What the kernel lets a worker write, beneath the guard: for native code, and for the programs that it starts.
//!
//! Only Linux offers that without privileges, as Landlock. Elsewhere a confinement does nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use firsthand_guard::{AccessKind, Footprint};

const DEVICES: [&str; 7] = ["/dev/null", "/dev/zero", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Confinement {
    None,
    /// It can write only these files, and below these folders.
    To {
        writable: BTreeSet<PathBuf>,
        has_network: bool,
    },
    /// It can write nothing below these folders but the scratch folder, and make no new file right beside or above them.
    Outside {
        checkout: Vec<PathBuf>,
        scratch: PathBuf,
    },
}

impl Confinement {
    pub fn to(scratch: &Path, footprint: &Footprint, has_network: bool) -> Self {
        let mut writable = BTreeSet::from([scratch.to_owned()]);
        for access in footprint.effects() {
            let target = Path::new(&access.target);
            writable.extend(match access.kind {
                AccessKind::Append | AccessKind::Write | AccessKind::Create => Some(target.to_owned()),
                AccessKind::Delete | AccessKind::Own => target.parent().map(Path::to_owned),
                _ => None,
            });
        }
        Self::To { writable, has_network }
    }

    /// Whether a JVM that has this one can take a job that needs the other.
    pub fn serves(&self, needed: &Self) -> bool {
        match (self, needed) {
            (Self::To { writable, .. }, Self::To { writable: wanted, .. }) => writable.is_superset(wanted),
            _ => self == needed,
        }
    }

    /// So that jobs with different footprints do not take turns to restart a JVM. The guard still holds each to its own.
    pub fn widened_by(mut self, earlier: &Self) -> Self {
        if let (Self::To { writable, .. }, Self::To { writable: before, .. }) = (&mut self, earlier) {
            writable.extend(before.iter().cloned());
        }
        self
    }

    /// `None` if all is.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    fn writable(&self) -> Option<Vec<PathBuf>> {
        let mut paths = Vec::from(DEVICES.map(PathBuf::from));
        match self {
            Self::None => return None,
            Self::To { writable, .. } => {
                // A folder that the tests make anew needs the one around it.
                let existing = |path: &PathBuf| path.ancestors().find(|place| place.exists()).map(Path::to_owned);
                paths.extend(writable.iter().filter_map(existing));
            }
            Self::Outside { checkout, scratch } => {
                paths.push(scratch.clone());
                let above = checkout.iter().flat_map(|folder| folder.ancestors().skip(1));
                let entries =
                    above.flat_map(fs::read_dir).flatten().flatten().filter(|entry| !entry.path().is_symlink());
                let is_apart = |path: &PathBuf| {
                    checkout.iter().all(|folder| !folder.starts_with(path) && !path.starts_with(folder))
                };
                paths.extend(entries.map(|entry| entry.path()).filter(is_apart));
            }
        }
        Some(paths)
    }

    /// Confines this thread, and all that it starts.
    #[cfg(target_os = "linux")]
    pub fn apply(&self) {
        use landlock::{
            ABI, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
            path_beneath_rules,
        };

        let Some(writable) = self.writable() else { return };
        let restrict = || -> Result<(), RulesetError> {
            // The first version of Landlock forbids every move from one folder to another.
            let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
            let ruleset =
                ruleset.handle_access(AccessFs::from_write(ABI::V2))?.set_compatibility(CompatLevel::BestEffort);
            let mut ruleset = ruleset.handle_access(AccessFs::from_write(ABI::V3))?;
            if matches!(self, Self::To { has_network: false, .. }) {
                ruleset = ruleset.handle_access(AccessNet::BindTcp | AccessNet::ConnectTcp)?;
            }
            ruleset
                .create()?
                .add_rules(path_beneath_rules(writable, AccessFs::from_write(ABI::V3)))?
                .restrict_self()?;
            Ok(())
        };
        // An older kernel, or a container that does not pass it on: the guard alone is left, as on other systems.
        let _ = restrict();
    }

    #[cfg(not(target_os = "linux"))]
    pub fn apply(&self) {}
}
