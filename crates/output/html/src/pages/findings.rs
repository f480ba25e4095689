//! The ranked list of what is worth a test.

use firsthand_analysis as model;
use firsthand_report::{Keyword, Wording};
use serde::Serialize;

use crate::context::{Context, Link};

#[derive(Serialize)]
pub(super) struct Finding<'a> {
    kind: &'static str,
    method: Link<'a>,
    problem: Vec<Link<'a>>,
    advice: Vec<Link<'a>>,
    /// Those that are folded into it.
    rest: Vec<Finding<'a>>,
}

impl<'a> Finding<'a> {
    /// About its first method only.
    pub fn alone(context: &'a Context<'_>, finding: &model::Finding) -> Self {
        let Wording { problem, advice, .. } = Wording::of(context.analysis, finding);
        Self {
            kind: finding.kind.keyword(),
            method: context.method(finding.methods[0]),
            problem: context.phrase(&problem),
            advice: context.phrase(&advice.unwrap_or_default()),
            rest: Vec::new(),
        }
    }
}

pub(super) fn best<'a>(context: &'a Context<'_>, at_most: usize) -> Vec<Finding<'a>> {
    let with_rest = |finding: &model::Finding| Finding {
        rest: finding.rest.iter().map(|other| Finding::alone(context, other)).collect(),
        ..Finding::alone(context, finding)
    };
    context.analysis.findings.iter().take(at_most).map(with_rest).collect()
}
