//! What a rule can count.

use firsthand_analysis::{Analysis, Counts, Method, MethodId, Reach, Totals};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Counter {
    Instruction,
    Line,
    Branch,
    Complexity,
    Method,
    Class,
    /// Direct lines count as covered, and indirect ones as missed.
    DirectRatio,
    /// Of the API's lines, the direct ones count as covered.
    DirectApiCoverage,
    /// These two count each of their methods as missed, and nothing as covered.
    IndirectMethods,
    SiblingCandidates,
    /// Detected mutants count as covered, and the others, errors aside, as missed.
    MutationScore,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub covered: u32,
    pub missed: u32,
}

impl Tally {
    pub fn total(self) -> u32 {
        self.covered + self.missed
    }

    fn of(covered: u32, total: u32) -> Self {
        Self { covered, missed: total.saturating_sub(covered) }
    }

    fn sum(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), |a, b| Self { covered: a.covered + b.covered, missed: a.missed + b.missed })
    }
}

impl Counter {
    pub(crate) const ALL: [Self; 11] = [
        Self::Instruction,
        Self::Line,
        Self::Branch,
        Self::Complexity,
        Self::Method,
        Self::Class,
        Self::DirectRatio,
        Self::DirectApiCoverage,
        Self::IndirectMethods,
        Self::SiblingCandidates,
        Self::MutationScore,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Instruction => "INSTRUCTION",
            Self::Line => "LINE",
            Self::Branch => "BRANCH",
            Self::Complexity => "COMPLEXITY",
            Self::Method => "METHOD",
            Self::Class => "CLASS",
            Self::DirectRatio => "DIRECT_RATIO",
            Self::DirectApiCoverage => "DIRECT_API_COVERAGE",
            Self::IndirectMethods => "INDIRECT_METHODS",
            Self::SiblingCandidates => "SIBLING_CANDIDATES",
            Self::MutationScore => "MUTATION_SCORE",
        }
    }

    /// The name of its one-line rule.
    pub(crate) fn shorthand(self) -> Option<&'static str> {
        match self {
            Self::Line => Some("min-line-coverage"),
            Self::Branch => Some("min-branch-coverage"),
            Self::DirectRatio => Some("min-direct-ratio"),
            Self::DirectApiCoverage => Some("min-direct-api-coverage"),
            Self::IndirectMethods => Some("max-indirect-methods"),
            Self::SiblingCandidates => Some("max-sibling-candidates"),
            Self::MutationScore => Some("min-mutation-score"),
            Self::Instruction | Self::Complexity | Self::Method | Self::Class => None,
        }
    }

    /// Whether it has no ratio.
    pub fn is_count(self) -> bool {
        matches!(self, Self::IndirectMethods | Self::SiblingCandidates)
    }

    /// Whether it asks who called a method.
    pub fn needs_callers(self) -> bool {
        matches!(self, Self::DirectRatio | Self::DirectApiCoverage | Self::IndirectMethods)
    }

    /// The methods of one source file must be next to each other, so that a line that they share counts once.
    pub(crate) fn tally(self, analysis: &Analysis<'_>, methods: &[MethodId]) -> Tally {
        let by_file = |of: fn(Totals) -> Tally| {
            let files = methods.chunk_by(|a, b| analysis.file_of(*a) == analysis.file_of(*b));
            Tally::sum(files.map(|file| of(Totals::of(file.iter().map(|id| &analysis[*id])))))
        };
        let each = |of: &dyn Fn(&Method) -> Tally| Tally::sum(methods.iter().map(|id| of(&analysis[*id])));
        let count = |holds: &dyn Fn(MethodId) -> bool| {
            let listed = methods.iter().filter(|id| analysis[**id].excuse.is_none() && holds(**id));
            Tally::of(0, listed.count() as u32)
        };
        fn ran(counts: Counts) -> Tally {
            Tally::of(counts.ran(), counts.total())
        }
        match self {
            Self::Instruction | Self::Complexity => each(&|method| {
                let of = |fine: firsthand_analysis::FineCounts| match self {
                    Self::Instruction => fine.instructions,
                    _ => fine.complexity,
                };
                method.fine_counts.map(of).map(|counter| Tally::of(counter.covered, counter.total)).unwrap_or_default()
            }),
            Self::Line => by_file(|totals| ran(totals.lines)),
            Self::Branch => each(&|method| ran(method.branch_counts())),
            Self::Method => each(&|method| Tally::of(method.reach().ran().into(), 1)),
            Self::Class => {
                let classes = methods.chunk_by(|a, b| a.class == b.class);
                // A class ran even if none of its changed or unsilenced methods did.
                let all = classes.map(|class| &analysis.classes[class[0].class].methods);
                Tally::sum(all.map(|all| Tally::of(all.iter().any(|method| method.reach().ran()).into(), 1)))
            }
            Self::DirectRatio => {
                by_file(|totals| Tally::of(totals.lines[Reach::Direct], totals.lines.direct_ratio().whole))
            }
            Self::DirectApiCoverage => {
                by_file(|totals| Tally::of(totals.api_lines[Reach::Direct], totals.api_lines.total()))
            }
            Self::IndirectMethods => count(&|id| analysis[id].reach() == Reach::Indirect),
            Self::SiblingCandidates => count(&|id| analysis.sibling(id).is_some()),
            Self::MutationScore => each(&|method| {
                method.detected_mutants.map(|ratio| Tally::of(ratio.part, ratio.whole)).unwrap_or_default()
            }),
        }
    }

    /// The items that tests of one method could still cover. A line that it shares may have run through another.
    pub(crate) fn open_in(self, analysis: &Analysis<'_>, id: MethodId) -> u32 {
        if self != Self::Line {
            return self.tally(analysis, &[id]).missed;
        }
        let file = &analysis.files[analysis.file_of(id)].lines;
        let in_file =
            analysis[id].lines.iter().filter_map(|own| file.binary_search_by_key(&own.number, |line| line.number).ok());
        in_file.filter(|at| !file[*at].reach.ran()).count() as u32
    }

    /// Whether the data says all that this counter asks of a method.
    pub(crate) fn is_known_for(self, analysis: &Analysis<'_>, id: MethodId) -> bool {
        let method = &analysis[id];
        let lines = method.reach() != Reach::Unknown && method.line_counts()[Reach::Unknown] == 0;
        let branches = method.branch_counts()[Reach::Unknown] == 0;
        lines
            && match self {
                Self::Instruction | Self::Complexity => branches && method.fine_counts.is_some(),
                Self::Branch => branches,
                Self::MutationScore => method.detected_mutants.is_some(),
                // Without line numbers these would be 0 of 0, which passes.
                Self::Line | Self::DirectRatio | Self::DirectApiCoverage => {
                    analysis.classes[id.class].methods.iter().any(|method| !method.lines.is_empty())
                        || analysis.files[analysis.file_of(id)].totals.lines.total() > 0
                }
                Self::Method | Self::Class | Self::IndirectMethods | Self::SiblingCandidates => true,
            }
    }
}
