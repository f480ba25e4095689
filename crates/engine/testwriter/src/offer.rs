//! A new test class, where it belongs, and whether a build will find it by itself.

use std::path::PathBuf;

use firsthand_analysis::{Analysis, ScopeRef};
use firsthand_worker::Starter;

use crate::read::TestClasses;
use crate::syntax::package_of;

#[derive(Debug, Clone)]
pub struct TestFile {
    /// The binary name.
    pub class: String,
    pub text: String,
    /// Whether its tests expect what the code was seen to do.
    pub is_pinned: bool,
    /// The source root of the test that it came from.
    pub root: PathBuf,
    /// The suite that must list it, if that test ran only through one.
    pub suite: Option<Listing>,
    /// Whether the build may list or match its test classes in a way that leaves this one out.
    pub may_be_missed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing {
    pub class: String,
    pub file: Option<PathBuf>,
    /// Else it has a `suite()` method.
    pub is_annotated: bool,
}

impl TestFile {
    /// A class that does not pin, and goes where the recorded test `model` is.
    pub fn beside(
        model: ScopeRef,
        starter: Starter,
        analysis: &Analysis<'_>,
        tests: &TestClasses,
        class: String,
        text: String,
    ) -> Self {
        let neighbour = &analysis.traces.scope(model).class;
        let root = tests.source(neighbour).map(|(root, _)| root.to_owned()).unwrap_or_default();
        let suite = listing(&class, model, analysis, tests);
        let is_usual = neighbour.split('$').next().is_some_and(|it| it.ends_with("Test"));
        let may_be_missed = suite.is_none() && (!is_usual || starter == Starter::TestNg);
        Self { class, text, is_pinned: false, root, suite, may_be_missed }
    }
}

/// The suite that should list `class`, if the test that it came from ran inside a suite.
fn listing(class: &str, model: ScopeRef, analysis: &Analysis<'_>, tests: &TestClasses) -> Option<Listing> {
    let run = &analysis.traces.recordings[model.recording].run;
    let parent = |scope: &&firsthand_rundata::Scope| {
        run.position(scope.parent).filter(|_| scope.parent < scope.id).map(|at| &run.scopes[at].0)
    };
    let own = tests.relatives(&analysis.traces.scope(model).class);
    let containers: Vec<_> = std::iter::successors(Some(analysis.traces.scope(model)), parent).skip(1).collect();
    containers.iter().rev().position(|it| own.contains(&&*it.class)).filter(|depth| *depth > 1)?;
    let lists_source = |listed: &[String]| listed.contains(&analysis.traces.scope(model).class);
    tests.suites().find(|(suite, listed)| lists_source(listed) && !own.contains(&suite.class))?;
    // A test class may have a `suite()` of its own, and name other classes for other reasons.
    let (suite, _) =
        tests.suites().filter(|(suite, _)| !own.contains(&suite.class)).max_by_key(|(suite, listed)| {
            (package_of(suite.class) == package_of(class), listed.iter().filter(|it| tests.contains(it)).count())
        })?;
    Some(Listing { class: suite.class.to_owned(), file: suite.file.map(Into::into), is_annotated: suite.is_annotated })
}
