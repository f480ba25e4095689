//! The ranked list of what is worth a test.

use firsthand_analysis as model;
use firsthand_report::{Keyword, Wording};
use serde::Serialize;

use crate::context::{Context, Link};

#[derive(Serialize)]
pub(super) struct Finding<'a> {
    kind: &'static str,
    /// It leads to the finding's line.
    method: Link<'a>,
    route: Option<&'a str>,
    package: &'a str,
    module: Option<&'a str>,
    problem: Vec<Link<'a>>,
    more: Vec<Link<'a>>,
    advice: Vec<Link<'a>>,
    /// Those that are folded into it.
    rest: Vec<Finding<'a>>,
}

impl<'a> Finding<'a> {
    /// About its first method only.
    pub fn alone(context: &'a Context<'_>, finding: &model::Finding) -> Self {
        let id = finding.methods[0];
        let file = context.analysis.file_of(id);
        let Wording { problem, more, advice, .. } = Wording::of(context.analysis, finding);
        Self {
            kind: finding.kind.keyword(),
            method: context.method(id).at(finding.line()),
            route: context.analysis[id].route(),
            package: context.package_of(file),
            module: context.module_of(file),
            problem: context.phrase(&problem),
            more: context.phrase(&more.unwrap_or_default()),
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
