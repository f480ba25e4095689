//! How many test classes ran, and why.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_load::due::RecordedTests;
use firsthand_project::RunFolder;
use firsthand_project::suite::{Mode, Reason};
use firsthand_report::{count, printable};
use firsthand_worker::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::earlier::{self, Earlier};
use crate::reasons::CANNOT_BE_JUDGED;

/// Of affected and limited runs. A run of all tests adds nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub ran: usize,
    pub total: usize,
    /// Those that should have run and did not.
    pub still_due: usize,
    /// Those that ran because they start a program, talk to something outside their JVM, or may call native code.
    pub cannot_be_judged: usize,
    /// For each other cause, how many ran for it.
    pub causes: BTreeMap<String, usize>,
}

impl Tally {
    pub fn of(folder: &RunFolder) -> Result<Self> {
        if folder.suite()?.is_none_or(|suite| suite.mode == Mode::All) {
            return Ok(Self::default());
        }
        let files = earlier::files_of(folder).map_err(Error::io("read", folder.path()))?;
        // The report says what is wrong with a recording.
        let Ok(Some(Earlier { suite, files, .. })) = Earlier::parse(&files) else { return Ok(Self::default()) };
        let recorded = RecordedTests::of(&files, &suite);
        let due: Vec<&String> = recorded.due().map(|class| &class.name).collect();
        let all: BTreeSet<&String> = recorded.members.keys().chain(due.iter().copied()).collect();

        let mut tally = Self { total: all.len(), still_due: due.len(), ..Self::default() };
        for name in &recorded.fresh {
            tally.count(suite.class(name).and_then(|class| class.reason.as_ref()));
        }
        Ok(tally)
    }

    fn count(&mut self, reason: Option<&Reason>) {
        self.ran += 1;
        match reason {
            Some(reason) if reason.kind == CANNOT_BE_JUDGED => self.cannot_be_judged += 1,
            Some(reason) => *self.causes.entry(reason.cause.clone()).or_default() += 1,
            None => {}
        }
    }

    pub fn add(&mut self, other: Self) {
        self.ran += other.ran;
        self.total += other.total;
        self.still_due += other.still_due;
        self.cannot_be_judged += other.cannot_be_judged;
        for (cause, classes) in other.causes {
            *self.causes.entry(cause).or_default() += classes;
        }
    }

    /// `12 of 310 test classes ran; most because Cart.add changed`.
    pub fn line(&self) -> Option<String> {
        let mut parts = vec![format!("{} of {} ran", self.ran, count(self.total, "test class"))];
        if let Some((cause, _)) = self.causes.iter().rev().max_by_key(|(_, classes)| **classes) {
            parts.push(format!("most because {}", printable(cause)));
        } else if self.ran == 0 && self.still_due == 0 {
            parts.push("nothing that they depend on changed".to_owned());
        }
        match self.cannot_be_judged {
            0 => {}
            1 => parts.push("1 cannot be judged and always runs".to_owned()),
            classes => parts.push(format!("{classes} cannot be judged and always run")),
        }
        match self.still_due {
            0 => {}
            1 => parts.push("1 is still due".to_owned()),
            classes => parts.push(format!("{classes} are still due")),
        }
        (self.total > 0).then(|| parts.join("; "))
    }
}
