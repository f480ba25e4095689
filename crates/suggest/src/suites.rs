//! Whether a build will find a new test class by itself.

use firsthand_analysis::Analysis;

use crate::Listing;
use crate::read::{Lead, TestClasses};
use crate::syntax::package_of;

/// The suite that should list `class`, if the test that it came from ran inside a suite.
pub fn listing(class: &str, lead: &Lead, analysis: &Analysis<'_>, tests: &TestClasses) -> Option<Listing> {
    let run = &analysis.traces.recordings[lead.scope.recording].run;
    let parent = |scope: &&firsthand_rundata::Scope| {
        run.position(scope.parent).filter(|_| scope.parent < scope.id).map(|at| &run.scopes[at].0)
    };
    let own = tests.relatives(&lead.class);
    let containers: Vec<_> = std::iter::successors(Some(analysis.traces.scope(lead.scope)), parent).skip(1).collect();
    containers.iter().rev().position(|it| own.contains(&&*it.class)).filter(|depth| *depth > 1)?;
    let lists_source = |listed: &[String]| listed.contains(&lead.class);
    tests.suites().find(|(suite, listed)| lists_source(listed) && !own.contains(&suite.class))?;
    // A test class may have a `suite()` of its own, and name other classes for other reasons.
    let (suite, _) =
        tests.suites().filter(|(suite, _)| !own.contains(&suite.class)).max_by_key(|(suite, listed)| {
            (package_of(suite.class) == package_of(class), listed.iter().filter(|it| tests.contains(it)).count())
        })?;
    Some(Listing { class: suite.class.to_owned(), file: suite.file.map(Into::into), is_annotated: suite.is_annotated })
}
