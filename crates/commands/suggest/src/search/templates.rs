//! The cuts of recorded tests that pass as they are, with the twin.

use std::rc::Rc;

use firsthand_worker::{Starter, Status};
use rustc_hash::FxHashMap;

use super::Search;
use crate::adapt::{Draft, Origin, template};
use crate::read::{Candidate, Lead, Scope};
use crate::syntax::package_of;
use crate::write::{Entry, file};
use crate::{Error, Reason, Result};
use firsthand_testwriter::prove::{Source, Tried};

/// For each lead; `None` if its source was not found.
pub struct Templates<'u>(FxHashMap<Lead, Option<Found<'u>>>);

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
            return Err(Error::NoLauncher);
        }
        let control = |draft: &Draft<'_>| {
            Source::new(package_of(&draft.origin.lead.class), draft.origin.starter, |class| {
                file(class, &[Entry { draft, name: "testTrial" }])
            })
        };
        let tried =
            search.lab.try_out("Cutting out the twins' tests", &cuts.iter().map(control).collect::<Vec<_>>())?;
        for (cut, tried) in cuts.into_iter().zip(tried) {
            let passes = matches!(&*tried, Tried::Ran { here, travels: true, .. } if here.status == Status::Passed);
            if let Some(Some((_, template @ None))) = found.get_mut(&cut.origin.lead).filter(|_| passes) {
                *template = Some(cut);
            }
        }
        Ok(Self(found))
    }

    /// Best first.
    pub fn of<'s>(&'s self, candidate: &'s Candidate) -> impl Iterator<Item = &'s Found<'u>> {
        candidate.leads.iter().filter_map(|lead| self.0.get(lead)?.as_ref())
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
