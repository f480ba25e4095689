//! Finds the templates: the slices of recorded tests that pass as they are, with the twin.

use std::rc::Rc;

use firsthand_testwriter::prove::{Portability, TrialResult, TrialSource};
use firsthand_testwriter::read::FlatClass;
use firsthand_worker::{Error, Result, Starter, Status};
use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::SearchInputs;
use crate::adapt::{Draft, Origin, template};
use crate::candidates::{Candidate, TwinTest};
use crate::outcome::Reason;
use crate::write::single_test_source;

const NO_LAUNCHER: &str =
    "the tests need a launcher to be run; add org.junit.platform:junit-platform-launcher to their runtime dependencies";

pub struct Templates<'u> {
    /// Only the tests whose source was found.
    by_test: FxHashMap<TwinTest, Template<'u>>,
}

/// What has come of slicing one test.
pub struct Template<'u> {
    pub origin: Rc<Origin<'u>>,
    /// The first slice that passed.
    pub draft: Option<Draft<'u>>,
    /// Whether that passes only with the variables and properties that the build has here.
    needs_values: bool,
    /// What the guard has refused to a slice.
    pub refused: Option<String>,
}

impl<'u> Templates<'u> {
    pub fn find(inputs: &SearchInputs<'u>, candidates: &[Candidate]) -> Result<Self> {
        let origins = read_origins(inputs, candidates);
        let is_on_platform = origins.iter().any(|origin| origin.starter == Starter::JUnitPlatform);
        if is_on_platform && inputs.types.get("org.junit.platform.launcher.Launcher").is_none() {
            return Err(Error::Input(NO_LAUNCHER.to_owned()));
        }
        let slices: Vec<Draft<'u>> = origins.iter().flat_map(template::slices).collect();
        let sources: Vec<TrialSource> = slices.iter().map(source_in_own_package).collect();
        let results = inputs.harness.run_trials("Cutting out the twins' tests", &sources)?;

        let mut by_test = FxHashMap::default();
        for origin in origins {
            by_test.insert(origin.test.clone(), Template { origin, draft: None, needs_values: false, refused: None });
        }
        for (slice, result) in slices.into_iter().zip(results) {
            if let Some(template) = by_test.get_mut(&slice.origin.test) {
                template.take_if_first_to_pass(slice, &result);
            }
        }
        Ok(Self { by_test })
    }

    /// Best first.
    pub fn of<'s>(&'s self, candidate: &'s Candidate) -> impl Iterator<Item = &'s Template<'u>> {
        candidate.twin_tests.iter().filter_map(|test| self.by_test.get(test))
    }

    pub fn needs_values(&self, test: &TwinTest) -> bool {
        self.by_test.get(test).is_some_and(|template| template.needs_values)
    }

    /// `None` if the candidate has what it needs.
    pub fn why_none(&self, candidate: &Candidate) -> Option<Reason> {
        if candidate.twin_tests.is_empty() {
            Some(Reason::NoDirectTest)
        } else if self.of(candidate).next().is_none() {
            Some(Reason::NoSource)
        } else if !candidate.only_throws && self.of(candidate).all(|template| template.draft.is_none()) {
            Some(Reason::NoTemplate)
        } else {
            None
        }
    }
}

impl<'u> Template<'u> {
    fn take_if_first_to_pass(&mut self, slice: Draft<'u>, result: &TrialResult) {
        let TrialResult::Ran { here, portability, .. } = result else { return };
        if self.draft.is_some() {
            return;
        }
        match &here.status {
            Status::Refused(what) => self.refused = Some(what.clone()),
            Status::Passed if *portability != Portability::Differs => {
                self.draft = Some(slice);
                self.needs_values = matches!(portability, Portability::NeedsValues { .. });
            }
            _ => {}
        }
    }
}

/// One for each test of a twin whose source is there.
fn read_origins<'u>(inputs: &SearchInputs<'u>, candidates: &[Candidate]) -> Vec<Rc<Origin<'u>>> {
    let mut classes = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let mut origins = Vec::new();
    for candidate in candidates {
        for test in candidate.twin_tests.iter().filter(|test| seen.insert(*test)) {
            let name = &test.name.class;
            let class =
                classes.entry(name).or_insert_with(|| FlatClass::new(name, inputs.sources, inputs.types).map(Rc::new));
            if let Some(class) = class
                && let Some(origin) = Origin::new(test, candidate, class)
            {
                origins.push(Rc::new(origin));
            }
        }
    }
    origins
}

fn source_in_own_package(slice: &Draft<'_>) -> TrialSource {
    let package = slice.origin.test.name.class.package();
    TrialSource::new(package, slice.origin.starter, |class| single_test_source(class, slice, "testTrial"))
}
