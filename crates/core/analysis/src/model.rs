//! What an analysis returns.

use std::ops::Index;

use firsthand_classfile::{ClassName, MethodSignature, access};
use firsthand_coverage::Counter;
use firsthand_rundata::Detail;

use crate::counts::Seen;
use crate::shape::Body;
use crate::{
    Cause, Counts, Exclusion, Excuse, Family, Finding, Package, Reach, Shape, Sibling, SourceFile, Totals, Traces,
    Warning, names,
};

#[derive(Debug)]
pub struct Analysis<'r> {
    /// By name, the excluded ones too. Those without code, such as most interfaces, have no methods.
    pub classes: Vec<Class>,
    pub files: Vec<SourceFile>,
    pub packages: Vec<Package>,
    pub totals: Totals,
    pub families: Vec<Family>,
    /// By method.
    pub siblings: Vec<Sibling>,
    /// Best first.
    pub findings: Vec<Finding>,
    pub traces: Traces<'r>,
    pub excluded: Vec<Exclusion>,
    pub warnings: Vec<Warning>,
    /// Whether [`Analysis::narrow`] has limited it to what changed.
    pub narrowed: bool,
}

#[derive(Debug)]
pub struct Class {
    pub name: ClassName,
    /// The name as the source has it, without the package: `C.D`, or `State.IN_TABLE` for a constant's body.
    pub source_name: String,
    pub id: u64,
    /// The position in [`crate::Input::classes`].
    pub input: usize,
    /// It serves as a supertype, twin or cause of others, and is in no total and no list.
    pub excluded: bool,
    /// The position in [`Analysis::files`]; meaningless unless [`Class::is_reported`].
    pub file: usize,
    /// The methods that count, in the order of the class file.
    pub methods: Vec<Method>,
    pub totals: Totals,
    pub jacoco_probes: JacocoProbes,
    pub(crate) outline: Outline,
}

/// What JaCoCo would have recorded of a class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JacocoProbes {
    NoneHit,
    Hit(Vec<bool>),
    /// The class was loaded, but its probes are not known in JaCoCo's numbering.
    Unavailable,
}

/// The declarations of a class, as far as the steps after measuring need them. Names are binary names.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub access: u16,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub nesting: Option<Nesting>,
    pub source_file: Option<String>,
    /// The root, and whether the class is a versioned one in it.
    pub origin: (usize, bool),
    /// Why the class is no API although its flags say so.
    pub hidden: Option<Excuse>,
    pub deprecated: bool,
    /// Whether it has an annotation that the user named as an excuse.
    pub annotated: bool,
    /// Instance methods without counted code: abstract, native or generated.
    pub uncounted: Vec<Declaration>,
    /// Anonymous classes whose instance is kept in a static field of this class, and that field.
    pub constants: Vec<(String, String)>,
}

#[derive(Debug, Clone)]
pub(crate) struct Nesting {
    pub outer: String,
    /// `None` for an anonymous class.
    pub simple_name: Option<String>,
    /// For a local or anonymous class.
    pub in_method: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Declaration {
    pub access: u16,
    pub name: String,
    pub descriptor: String,
    /// The descriptors of the bridges that lead here.
    pub bridged: Vec<String>,
    pub entry_point: bool,
}

#[derive(Debug)]
pub struct Method {
    pub accessible: bool,
    /// The lines that count, ascending. None in a class without line numbers.
    pub lines: Vec<Line>,
    pub excuse: Option<Excuse>,
    /// False for a method that [`Analysis::narrow`] left out.
    pub reported: bool,
    /// `None` if what ran is known only by line.
    pub fine_counts: Option<FineCounts>,
    /// For a method that is wholly or partly indirect.
    pub cause: Option<Cause>,
    /// How much is recorded, if the method had no room for all its probes.
    pub coarse: Option<Detail>,
    /// The traces that entered it, ascending.
    pub visits: Vec<Visit>,
    /// With [`crate::Options::per_test`]: pairs of a trace and a line that it ran, ascending.
    pub lines_by_trace: Vec<(u32, u32)>,
    /// For the rules: how many of its mutants are detected, if all have a verdict. An analysis leaves it `None`.
    pub detected_mutants: Option<crate::Ratio>,
    pub(crate) declaration: Declaration,
    pub(crate) body: Body,
    pub(crate) seen: Seen,
    pub(crate) unlined_branches: Counts,
    /// As far as probes tell, also where `fine_counts` is `None`.
    pub(crate) probed: FineCounts,
    pub(crate) kotlin_internal: bool,
    pub(crate) deprecated: bool,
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

/// That a trace entered a method, and whether it called the method itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId {
    pub class: usize,
    pub method: usize,
}

impl Analysis<'_> {
    /// The methods that are reported.
    pub fn methods(&self) -> impl Iterator<Item = MethodId> {
        MethodId::all(&self.classes).filter(|id| self[*id].reported)
    }

    /// The entry of a method among the sibling candidates.
    pub fn sibling(&self, id: MethodId) -> Option<&Sibling> {
        self.siblings.binary_search_by_key(&id, |sibling| sibling.method).ok().map(|at| &self.siblings[at])
    }

    /// The position in [`Analysis::files`] of a method's source file.
    pub fn file_of(&self, id: MethodId) -> usize {
        self.classes[id.class].file
    }

    /// For each of [`Analysis::files`], its methods that are reported, by line.
    pub fn methods_by_file(&self) -> Vec<Vec<MethodId>> {
        let mut files = vec![Vec::new(); self.files.len()];
        self.methods().for_each(|id| files[self.file_of(id)].push(id));
        files.iter_mut().for_each(|methods| methods.sort_by_key(|id| self[*id].line()));
        files
    }

    /// A method as the source names it: `Cart.add(Item, int)`.
    pub fn source_name(&self, id: MethodId) -> String {
        names::method_in_source(&self.classes[id.class], &self[id])
    }
}

impl Index<MethodId> for Analysis<'_> {
    type Output = Method;

    fn index(&self, id: MethodId) -> &Method {
        id.of(&self.classes)
    }
}

impl MethodId {
    /// Except those of excluded classes.
    pub(crate) fn all(classes: &[Class]) -> impl Iterator<Item = Self> {
        (0..classes.len()).filter(|class| !classes[*class].excluded).flat_map(|class| Self::in_class(classes, class))
    }

    pub(crate) fn in_class(classes: &[Class], class: usize) -> impl Iterator<Item = Self> + use<> {
        (0..classes[class].methods.len()).map(move |method| Self { class, method })
    }

    pub(crate) fn of(self, classes: &[Class]) -> &Method {
        &classes[self.class].methods[self.method]
    }
}

impl Class {
    pub fn package(&self) -> &str {
        self.name.package()
    }

    /// Whether it has code, and is not excluded.
    pub fn is_reported(&self) -> bool {
        !self.excluded && !self.methods.is_empty()
    }

    /// Whether a compiler made it of a lambda or a closure.
    pub(crate) fn is_lambda(&self) -> bool {
        let runtimes =
            ["kotlin.jvm.internal.", "kotlin.coroutines.jvm.internal.", "groovy.lang.Closure", "scala.runtime."];
        let extends = |runtime: &&str| self.outline.superclass.as_ref().is_some_and(|name| name.starts_with(runtime));
        self.outline.nesting.as_ref().is_some_and(|it| it.in_method.is_some() || it.simple_name.is_none())
            && runtimes.iter().any(extends)
    }

    pub(crate) fn is_concrete(&self) -> bool {
        self.outline.access & (access::ABSTRACT | access::INTERFACE) == 0
    }

    /// Every method that can override or be overridden, with its position in `methods` if it counts.
    pub(crate) fn virtual_methods(&self) -> impl Iterator<Item = (Option<usize>, &Declaration)> {
        let counted = self.methods.iter().enumerate().map(|(at, method)| (Some(at), &method.declaration));
        counted.chain(self.outline.uncounted.iter().map(|method| (None, method))).filter(|(_, it)| it.is_virtual())
    }
}

impl Declaration {
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_virtual(&self) -> bool {
        !self.is(access::STATIC | access::PRIVATE | access::SYNTHETIC) && !self.name.starts_with('<')
    }

    /// Every descriptor that the method answers to.
    pub fn descriptors(&self) -> impl Iterator<Item = &str> {
        [&self.descriptor].into_iter().chain(&self.bridged).map(String::as_str)
    }

    /// Whether one of the two overrides the other, given that their classes are related.
    pub fn matches(&self, other: &Self) -> bool {
        self.name == other.name && self.descriptors().any(|mine| other.descriptors().any(|theirs| mine == theirs))
    }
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
    pub fn passes(&self) -> impl Iterator<Item = (Visit, &[(u32, u32)])> {
        let mut visits = self.visits.iter().copied().peekable();
        let mut lines = self.lines_by_trace.chunk_by(|a, b| a.0 == b.0).peekable();
        std::iter::from_fn(move || {
            let next = [visits.peek().map(|it| it.trace() as u32), lines.peek().map(|it| it[0].0)];
            let trace = next.into_iter().flatten().min()?;
            let visit = visits.next_if(|it| it.trace() as u32 == trace).unwrap_or(Visit::new(trace, false));
            Some((visit, lines.next_if(|it| it[0].0 == trace).unwrap_or_default()))
        })
    }

    pub(crate) fn order_lines_by_trace(&mut self) {
        self.lines_by_trace.sort_unstable();
        self.lines_by_trace.dedup();
        self.lines_by_trace.shrink_to_fit();
    }

    pub fn line_counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.lines.iter().for_each(|line| counts[self.reach_of(line)] += 1);
        counts
    }

    pub fn branch_counts(&self) -> Counts {
        let mut counts = self.unlined_branches;
        self.lines.iter().for_each(|line| counts += line.branches);
        counts
    }
}

impl Visit {
    pub(crate) fn new(trace: u32, direct: bool) -> Self {
        Self(trace << 1 | u32::from(direct))
    }

    /// The position in [`Traces::all`].
    pub fn trace(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_direct(self) -> bool {
        self.0 & 1 == 1
    }
}
