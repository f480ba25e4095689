//! Writes tests for sibling candidates, from the tests of their twins, and proves them.
//!
//! javac gives the twins' tests as trees with resolved types. What is about the twin is cut out, and its receiver is
//! replaced in many ways. All these drafts are compiled and run in bulk, and the best one of each candidate is then
//! proved. Nothing here writes outside a scratch folder.

mod adapt;
mod candidates;
mod json;
mod options;
mod outcome;
mod project;
mod prove;
mod search;
mod summary;
mod uses;
mod write;

use firsthand_analysis::MethodId;
use firsthand_testwriter::has_source;
use firsthand_worker::{Context, Result};
pub use json::{json_schema, write_json};
pub use options::Options;
pub use outcome::{Disagreement, Offer, OfferKind, Outcome, Reason, Suggestions, TestName};
pub use summary::Summary;

/// Each project's tests are tried in turn, for the candidates that those before it have left without a test.
///
/// `is_taken` says whether the output folder has somebody else's class of this binary name.
pub fn run(
    options: &Options,
    context: Context<'_>,
    mut candidates: Vec<MethodId>,
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<Suggestions> {
    let mut all = Suggestions::default();
    for position in 0..context.projects.len() {
        let is_recorded = context.project_of.contains(&Some(position));
        if !is_recorded {
            continue;
        }
        let exists = |class: &str| {
            all.files.iter().any(|file| file.class == class) || is_taken(class) || has_source(class, context.projects)
        };
        let found = project::suggest(options, context.for_project(position), &candidates, &exists)?;
        all.merge(found);
        candidates.retain(|id| all.outcomes.iter().any(|outcome| outcome.method == *id && outcome.test.is_err()));
    }
    Ok(all)
}
