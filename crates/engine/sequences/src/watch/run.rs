//! Runs recorded tests again under a watch.

use std::collections::BTreeSet;
use std::time::Duration;

use firsthand_worker::{Error, Launch, Selector};
use serde::Deserialize;

use super::Watch;
use crate::Result;
use crate::classes::PACKAGE;

/// What `Watched.java` says, with the test's number.
#[derive(Deserialize)]
enum Event {
    Started(usize),
    Failed(usize),
    Finished(usize),
    GaveUp(usize),
    Done,
}

impl Watch<'_> {
    /// The numbers of the tests that pass. One that is silent for longer than `patience`, or exits, does not.
    pub fn run(&self, tests: &[(usize, &Selector)], patience: Duration, tick: &dyn Fn()) -> Result<BTreeSet<usize>> {
        self.run_with(&self.ahead, tests, patience, tick)
    }

    /// Likewise, with the classes as they are.
    pub fn run_unwatched(&self, tests: &[(usize, &Selector)], patience: Duration) -> Result<BTreeSet<usize>> {
        self.run_with(&self.ahead[1..], tests, patience, &|| ())
    }

    fn run_with(
        &self,
        ahead: &[std::path::PathBuf],
        tests: &[(usize, &Selector)],
        patience: Duration,
        tick: &dyn Fn(),
    ) -> Result<BTreeSet<usize>> {
        let (mut started, mut finished, mut failed) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let (main, mut waiting) = (&format!("{PACKAGE}.Watched"), tests.to_vec());
        while !waiting.is_empty() {
            let mut running = None;
            let mut session = self.supervisor.session(Launch { main, ahead, defaults: &[], options: &self.options })?;
            session.send(&Vec::from_iter(waiting.iter().map(|(number, _)| number.to_string())));
            session.send(&Vec::from_iter(waiting.iter().flat_map(|(_, test)| test.fields())));
            loop {
                match session.answer(patience) {
                    Ok(Event::Started(test)) => {
                        running = Some(test);
                        started.insert(test).then(tick);
                    }
                    Ok(Event::Finished(test)) => {
                        running = None;
                        finished.insert(test);
                    }
                    Ok(Event::Failed(test)) => drop(failed.insert(test)),
                    // Another invocation of it may still pass.
                    Ok(Event::GaveUp(test)) => running = running.filter(|it| *it != test),
                    Ok(Event::Done) => return Ok(&finished - &failed),
                    Err(_) if started.is_empty() && waiting.iter().all(|it| it.1.class == waiting[0].1.class) => {
                        return Err(Error::NotStarted(session.last_words()).into());
                    }
                    Err(_) => break,
                }
            }
            failed.extend(running);
            waiting.retain(|(test, _)| !started.contains(test) && !failed.contains(test));
            // Between tests it is the next class's set-up that has hung or exited.
            if let Some(&(_, next)) = waiting.first().filter(|_| running.is_none()) {
                waiting.retain(|(_, test)| test.class != next.class);
            }
        }
        Ok(&finished - &failed)
    }
}
