//! The cuts of recorded tests that pass as they are, with the twin.

use std::rc::Rc;

use firsthand_worker::{Starter, Status};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Search;
use crate::adapt::{Draft, Origin, template};
use crate::read::{Candidate, Lead, Scope};
use crate::syntax::package_of;
use crate::write::{Entry, file};
use crate::{Error, Reason, Result};
use firsthand_testwriter::prove::{Portability, TrialResult, TrialSource};

pub struct Templates<'u> {
    /// For each lead; `None` if its source was not found.
    found: FxHashMap<Lead, Option<Found<'u>>>,
    /// The leads whose own templates pass only with the variables and properties that the build has here.
    needing_values: FxHashSet<Lead>,
    /// What the guard has refused to a cut.
    refused: FxHashMap<Lead, String>,
}

/// A test, and its template if it has one.
type Found<'u> = (Rc<Origin<'u>>, Option<Draft<'u>>);

impl<'u> Templates<'u> {
    pub fn find(search: &Search<'u>, candidates: &[Candidate]) -> Result<Self> {
        let (mut scopes, mut found, mut cuts) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for (candidate, lead) in candidates.iter().flat_map(|it| it.leads.iter().map(move |lead| (it, lead))) {
            found.entry(lead.clone()).or_insert_with(|| {
                let scope = scopes
                    .entry(&lead.class)
                    .or_insert_with(|| Scope::new(&lead.class, search.sources, search.types).map(Rc::new));
                let origin = Rc::new(template::origin(lead, candidate, scope.as_ref()?)?);
                cuts.extend(template::cuts(&origin));
                Some((origin, None))
            });
        }
        let on_platform = found.values().flatten().any(|(origin, _)| origin.starter == Starter::JUnitPlatform);
        if on_platform && search.types.get("org.junit.platform.launcher.Launcher").is_none() {
            let message = "the tests need a launcher to be run; add org.junit.platform:junit-platform-launcher to their runtime dependencies";
            return Err(Error::Input(message.to_owned()));
        }
        let control = |draft: &Draft<'_>| {
            TrialSource::new(package_of(&draft.origin.lead.class), draft.origin.starter, |class| {
                file(class, &[Entry { draft, name: "testTrial" }])
            })
        };
        let tried =
            search.harness.run_trials("Cutting out the twins' tests", &cuts.iter().map(control).collect::<Vec<_>>())?;
        let (mut needing_values, mut refused) = (FxHashSet::default(), FxHashMap::default());
        for (cut, tried) in cuts.into_iter().zip(tried) {
            let TrialResult::Ran { here, portability, .. } = &*tried else { continue };
            let lead = cut.origin.lead.clone();
            let Some(Some((_, template @ None))) = found.get_mut(&lead) else { continue };
            match &here.status {
                Status::Refused(what) => drop(refused.insert(lead, what.clone())),
                Status::Passed if *portability != Portability::Differs => {
                    *template = Some(cut);
                    if matches!(portability, Portability::NeedsValues { .. }) {
                        needing_values.insert(lead);
                    }
                }
                _ => {}
            }
        }
        Ok(Self { found, needing_values, refused })
    }

    pub fn needs_values(&self, lead: &Lead) -> bool {
        self.needing_values.contains(lead)
    }

    /// What the guard has refused to the cuts of the twins' own tests.
    pub fn refusals<'s>(&'s self, candidate: &'s Candidate) -> impl Iterator<Item = &'s String> {
        candidate.leads.iter().filter_map(|lead| self.refused.get(lead))
    }

    /// Best first.
    pub fn of<'s>(&'s self, candidate: &'s Candidate) -> impl Iterator<Item = &'s Found<'u>> {
        candidate.leads.iter().filter_map(|lead| self.found.get(lead)?.as_ref())
    }

    /// Why a candidate has none.
    pub fn reason(&self, candidate: &Candidate) -> Option<Reason> {
        match () {
            () if candidate.leads.is_empty() => Some(Reason::NoDirectTest),
            () if self.of(candidate).next().is_none() => Some(Reason::NoSource),
            () if !candidate.refuses && self.of(candidate).all(|(_, template)| template.is_none()) => {
                Some(Reason::NoTemplate)
            }
            () => None,
        }
    }
}
