//! A measured method, with its lines and the traces that entered it.

use firsthand_classfile::{MethodSignature, access};
use firsthand_coverage::Counter;
use firsthand_rundata::{Detail, Handler};

use super::Declaration;
use crate::counts::Seen;
use crate::line_probes::LineProbe;
use crate::shape::Body;
use crate::unrun::UnrunCode;
use crate::{Counts, Ratio, Reach, Shape, names};

#[derive(Debug)]
pub struct Method {
    pub accessible: bool,
    pub handler: Option<Handler>,
    /// For a handler: whether the recordings tell who sent all that it got. Those of release 0.1.0 do not.
    pub knows_senders: bool,
    /// What calls it, if only a framework, a library or a DSL does. A test should not.
    pub callback: Option<Callback>,
    /// Whether any other method of the application may call it, run or not.
    pub has_callers: bool,
    /// Whether it is accessible by its modifiers alone, as a handler need not be.
    pub is_public: bool,
    /// The lines that count, ascending. None in a class without line numbers.
    pub lines: Vec<Line>,
    pub excuse: Option<Excuse>,
    /// False for a method that [`crate::Analysis::narrow`] left out.
    pub reported: bool,
    /// `None` if what ran is known only by line.
    pub fine_counts: Option<FineCounts>,
    /// For a method that is wholly or partly indirect.
    pub cause: Option<Cause>,
    /// How much is recorded, if the method had no room for all its probes.
    pub coarse: Option<Detail>,
    /// The traces that entered it, ascending.
    pub visits: Vec<Visit>,
    /// With [`crate::Options::per_test`]: the lines that each trace ran, ascending.
    pub lines_by_trace: Vec<TraceLine>,
    /// For the rules: how many of its mutants are detected, if all have a verdict. An analysis leaves it `None`.
    pub detected_mutants: Option<Ratio>,
    pub(crate) declaration: Declaration,
    pub(crate) body: Body,
    /// `None` unless some of it ran, and some did not.
    pub(crate) unrun: Option<Box<UnrunCode>>,
    /// Ascending. None unless there are traces and lines to tell apart.
    pub(crate) line_probes: Vec<LineProbe>,
    pub(crate) seen: Seen,
    pub(crate) unlined_branches: Counts,
    /// As far as probes tell, also where `fine_counts` is `None`.
    pub(crate) probed: FineCounts,
    pub(crate) kotlin_internal: bool,
    /// Whether it has an annotation that the user named as an excuse.
    pub(crate) annotated: bool,
}

/// JaCoCo's counters that only rules ask for.
#[derive(Debug, Clone, Copy, Default)]
pub struct FineCounts {
    pub instructions: Counter,
    pub complexity: Counter,
}

#[derive(Debug, Clone, Copy)]
pub struct Line {
    pub number: u32,
    pub branches: Counts,
    /// As far as probes tell. The line may have run although none of these is known to have.
    pub(crate) instructions: Counter,
    pub(crate) seen: Seen,
}

/// That a trace ran a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TraceLine {
    /// The position in [`crate::Traces::all`].
    pub trace: u32,
    pub line: u32,
}

/// That a trace entered a method, and whether it called the method itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId {
    pub class: usize,
    pub method: usize,
}

/// Why a method is counted, but neither listed nor gated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    // These five hold only for a method that ran.
    Accessor,
    FieldConstructor,
    BuilderSetter,
    Delegate,
    EntryPoint,
    KotlinInternal,
    /// In a package that its module does not export.
    Unexported,
    InternalPackage,
    /// Public, but made by the compiler.
    Synthetic,
    /// Matched by one of the user's globs.
    Glob,
    /// It, or what it is written in, has one of the user's annotations.
    Annotation,
}

/// Why a method is reached only through other code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cause {
    pub kind: CauseKind,
    /// The overloads or overrides that tests do call. Overloads that call this method come first.
    pub instead: Vec<MethodId>,
    /// What lies behind [`CauseKind::Other`], if it is any of these.
    pub through: Option<Through>,
    /// For [`CauseKind::Other`]: the delegate or template method, or else the method that tests call.
    pub caller: Option<MethodId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Through {
    /// A method that only passes the call on, or the same method of a wrapper.
    Delegate,
    /// A method of another class that tests call.
    Facade,
    /// A method of a supertype that leaves this step to its subclasses.
    TemplateMethod,
    LibraryCallback,
    Framework,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Callback {
    /// By an annotation, a well-known interface, or reflection.
    Framework,
    /// It overrides a method of the library that calls it.
    Library,
    /// The function that runs a block on a builder calls it afterwards.
    Dsl,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CauseKind {
    Overloading,
    Inheritance,
    Other,
}

impl Method {
    pub fn name(&self) -> &str {
        &self.declaration.name
    }

    pub fn descriptor(&self) -> &str {
        &self.declaration.descriptor
    }

    pub fn signature(&self) -> MethodSignature<'_> {
        MethodSignature { name: self.name(), descriptor: self.descriptor() }
    }

    /// For a handler, the first of its routes: `POST /owners/{id}`, `event OrderPlaced`, `queue orders`.
    pub fn route(&self) -> Option<&str> {
        self.handler.as_ref()?.routes.first().map(String::as_str)
    }

    pub fn shape(&self) -> Shape {
        self.body.shape
    }

    /// How its entry was reached.
    pub fn reach(&self) -> Reach {
        self.seen.reach(self.accessible)
    }

    pub fn reach_of(&self, line: &Line) -> Reach {
        line.seen.reach(self.accessible)
    }

    pub fn called_directly(&self) -> bool {
        self.reach() == Reach::Direct
    }

    /// Called directly, yet with lines that ran only in other tests.
    pub fn is_partly_indirect(&self) -> bool {
        self.called_directly() && self.lines.iter().any(|line| self.reach_of(line) == Reach::Indirect)
    }

    /// Whether only its own package can call it, lambdas aside.
    pub fn is_package_local(&self) -> bool {
        !self.declaration.is(access::PUBLIC | access::PROTECTED | access::SYNTHETIC)
    }

    /// Whether it counts towards direct API coverage.
    pub fn is_api(&self) -> bool {
        self.accessible && self.excuse.is_none()
    }

    /// Whether the user excused it.
    pub fn is_silenced(&self) -> bool {
        matches!(self.excuse, Some(Excuse::Glob | Excuse::Annotation))
    }

    pub fn is_lambda(&self) -> bool {
        names::is_lambda(self.name())
    }

    /// Whether Kotlin made it to supply the default arguments of another.
    pub(crate) fn fills_in_defaults(&self) -> bool {
        self.declaration.is(access::SYNTHETIC)
            && (self.name().ends_with("$default") || self.descriptor().ends_with("/DefaultConstructorMarker;)V"))
    }

    /// The line to send a reader to. A constructor's lowest line can be a field's initializer, far above it.
    pub fn line(&self) -> Option<u32> {
        self.body.start.filter(|_| self.name() == "<init>").map(u32::from).or(self.first_line())
    }

    pub(crate) fn first_line(&self) -> Option<u32> {
        self.lines.first().map(|line| line.number)
    }

    /// Whether and how a trace entered it.
    pub fn visit_by(&self, trace: usize) -> Option<Visit> {
        self.visits.binary_search_by_key(&trace, |visit| visit.trace()).ok().map(|at| self.visits[at])
    }

    /// With [`crate::Options::per_test`]: each trace that ran any of it, and its part of `lines_by_trace`. A trace that
    /// ran only a copy of an inline function is among them, as a visit that is not direct.
    pub fn passes(&self) -> impl Iterator<Item = (Visit, &[TraceLine])> {
        let mut visits = self.visits.iter().copied().peekable();
        let mut lines_of_traces = self.lines_by_trace.chunk_by(|a, b| a.trace == b.trace).peekable();
        std::iter::from_fn(move || {
            let next_visited = visits.peek().map(|visit| visit.trace() as u32);
            let next_with_lines = lines_of_traces.peek().map(|lines| lines[0].trace);
            let trace = [next_visited, next_with_lines].into_iter().flatten().min()?;
            let visit = visits.next_if(|visit| visit.trace() as u32 == trace).unwrap_or(Visit::new(trace, false));
            let lines = lines_of_traces.next_if(|lines| lines[0].trace == trace).unwrap_or_default();
            Some((visit, lines))
        })
    }

    pub(crate) fn order_lines_by_trace(&mut self) {
        self.lines_by_trace.sort_unstable();
        self.lines_by_trace.dedup();
        self.lines_by_trace.shrink_to_fit();
    }

    pub fn line_counts(&self) -> Counts {
        let mut counts = Counts::default();
        for line in &self.lines {
            counts[self.reach_of(line)] += 1;
        }
        counts
    }

    pub fn branch_counts(&self) -> Counts {
        let mut counts = self.unlined_branches;
        for line in &self.lines {
            counts += line.branches;
        }
        counts
    }
}

impl Visit {
    pub(crate) fn new(trace: u32, direct: bool) -> Self {
        Self(trace << 1 | u32::from(direct))
    }

    /// The position in [`crate::Traces::all`].
    pub fn trace(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_direct(self) -> bool {
        self.0 & 1 == 1
    }
}
