//! Tries templates and constructions for each candidate, until a draft agrees with its twin or none is left.

mod instances;
mod prospect;
mod templates;
mod variants;

use firsthand_project::Secrets;
use firsthand_worker::{Part, Status};

pub use prospect::Prospect;

use self::instances::Instances;
use self::templates::Templates;
use self::variants::Variant;
use crate::adapt::observe::{self, Verdict};
use crate::adapt::{Builder, Form, Values};
use crate::read::{Candidate, Sources, Types, Uses};
use crate::syntax::{Kind, Node, package_of};
use crate::write::{Entry, file};
use crate::{Reason, Result};
use firsthand_testwriter::prove::{Harness, Portability, TrialResult, TrialSource, is_nondeterministic};

/// How many variants of a candidate are tried in each round.
const ROUNDS: [usize; 2] = [16, 50];

pub struct Search<'u> {
    pub harness: &'u Harness<'u>,
    pub sources: &'u Sources<'u>,
    pub types: &'u Types<'u>,
    pub values: &'u Values<'u>,
    pub uses: &'u Uses<'u>,
}

impl<'u> Search<'u> {
    pub fn run<'c>(&self, candidates: &'c [Candidate]) -> Result<Vec<Prospect<'c, 'u>>> {
        let templates = Templates::find(self, candidates)?;
        let instances = Instances::find(self, candidates, &templates)?;
        let (mut prospects, mut waiting) = (Vec::new(), Vec::new());
        for candidate in candidates {
            let variants = variants::of(self, candidate, &templates, &instances);
            let reason = match variants.is_empty() {
                true => templates.reason(candidate).unwrap_or(Reason::NoInstance),
                false => Reason::NoInstance,
            };
            let mut prospect = Prospect::new(candidate, reason);
            if variants.is_empty() {
                for what in templates.refusals(candidate).chain(instances.refused.get(&candidate.class)) {
                    prospect.note(Reason::Refused(what.clone()));
                }
            }
            prospects.push(prospect);
            waiting.push(variants.into_iter());
        }
        for count in ROUNDS {
            let open = waiting.iter_mut().enumerate().filter(|(at, _)| prospects[*at].wants_more());
            let round: Vec<_> = open.flat_map(|(at, variants)| variants.take(count).map(move |it| (at, it))).collect();
            let sources: Vec<_> = round.iter().map(|(at, variant)| source(&candidates[*at], variant)).collect();
            for ((at, variant), tried) in round.into_iter().zip(self.harness.run_trials("Trying tests", &sources)?) {
                judge(&mut prospects[at], variant, &tried, &templates, self.harness.supervisor.secrets());
            }
        }
        prospects.iter_mut().for_each(Prospect::rank);
        Ok(prospects)
    }

    fn builder<'s>(&'s self, candidate: &'s Candidate, near: usize) -> Builder<'s> {
        let Self { sources, types, values, uses, harness } = *self;
        Builder {
            types,
            values,
            bytecode: harness.bytecode,
            sources,
            uses,
            package: package_of(&candidate.class),
            near,
        }
    }
}

fn source(candidate: &Candidate, variant: &Variant<'_>) -> TrialSource {
    let draft =
        &if variant.draft.form == Form::Refusal { variant.draft.clone() } else { observe::trial(&variant.draft) };
    TrialSource::new(package_of(&candidate.class), draft.origin.starter, |class| {
        file(class, &[Entry { draft, name: "testTrial" }])
    })
}

fn judge<'u>(
    prospect: &mut Prospect<'_, 'u>,
    variant: Variant<'u>,
    tried: &TrialResult,
    templates: &Templates<'_>,
    secrets: &Secrets,
) {
    let (here, portability, trace) = match tried {
        TrialResult::DoesNotCompile(error) => return prospect.note(Reason::DoesNotCompile(error.clone())),
        TrialResult::Ran { here, portability, trace } => (here, *portability, trace),
    };
    match &here.status {
        Status::Passed if trace.shows_call_of(&prospect.candidate.method()) => {}
        Status::Passed => return prospect.note(Reason::NotReached),
        Status::Failed(thrown) => return prospect.note(Reason::Fails(thrown.class.clone())),
        Status::Refused(what) => return prospect.note(Reason::Refused(what.clone())),
        Status::TimedOut => return prospect.note_hang(),
        Status::Skipped | Status::Crashed => return prospect.note(Reason::Fails(None)),
    }
    let support = variant.draft.support();
    let asks = |node: &Node| {
        matches!(node.kind, Kind::Call | Kind::New | Kind::Lambda)
            && node.target().is_some_and(|it| is_nondeterministic(&it.owner, &it.name, it.parameters.len()))
    };
    let is_nondeterministic = trace.is_nondeterministic
        || variant
            .draft
            .body
            .iter()
            .chain(&variant.draft.fixture)
            .chain(support.iter().map(|it| &**it))
            .any(|it| it.contains(asks));
    let holds_elsewhere = match portability {
        Portability::SameValues | Portability::SameChecks => true,
        // Where the twin's test has no such need, the candidate meets it only by a value that the build has today.
        Portability::NeedsValues { fails_assertion } => {
            !fails_assertion || templates.needs_values(&variant.draft.origin.lead)
        }
        // Its proof will tell.
        Portability::Differs => is_nondeterministic,
    };
    match observe::settle(&variant.draft, &here.seen, secrets) {
        Verdict::Agrees(draft) if holds_elsewhere => prospect.add(draft, false, is_nondeterministic),
        Verdict::Differs { .. } if variant.is_unrelated && here.seen.iter().any(|it| it.part == Part::Exception) => {
            prospect.note(Reason::Fails(None));
        }
        Verdict::Differs { first, .. } if first.holds_secret => {
            prospect.differs(first, &variant);
            prospect.note(Reason::HoldsSecret);
        }
        Verdict::Differs { first, pinned } if portability == Portability::SameValues && !is_nondeterministic => {
            prospect.differs(first, &variant);
            pinned
                .into_iter()
                .for_each(|draft| prospect.add(draft, here.seen.iter().any(|it| it.part == Part::Exception), false));
        }
        Verdict::Unusable => prospect.note(Reason::Fails(None)),
        _ => prospect.note(Reason::Unsteady),
    }
}
