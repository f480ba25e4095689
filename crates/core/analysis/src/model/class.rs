//! A measured class.

use firsthand_classfile::{ClassName, access};

use super::Declaration;
use crate::kotlin::KotlinClass;
use crate::method_calls::MethodCalls;
use crate::{Excuse, Method, MethodId, Minor, Totals};

/// Classes that claim to be nested deeper than this, as a cycle would, are not accessible.
pub(crate) const MAX_NESTING: usize = 64;

#[derive(Debug)]
pub struct Class {
    pub name: ClassName,
    /// The name as the source has it, without the package: `C.D`, `State.IN_TABLE` for a constant's body, or
    /// `Prices.kt` for the top-level code of a Kotlin file.
    pub source_name: String,
    pub id: u64,
    /// The position in [`crate::Input::classes`].
    pub input: usize,
    /// It serves as a supertype, twin or cause of others, and is in no total and no list.
    pub excluded: bool,
    /// The position in [`crate::Analysis::files`]; meaningless unless [`Class::is_reported`].
    pub file: usize,
    /// The methods that count, in the order of the class file.
    pub methods: Vec<Method>,
    pub totals: Totals,
    pub jacoco_probes: JacocoProbes,
    pub(crate) outline: Outline,
    /// One for each time that a recorded JVM loaded this very class file.
    pub(crate) first_probes: Vec<FirstProbe>,
    /// Empty once the call graph is made.
    pub(crate) calls: Vec<MethodCalls>,
}

/// Where the probes of a class start in the numbering of one recording.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FirstProbe {
    pub recording: usize,
    pub probe: u32,
}

/// What JaCoCo would have recorded of a class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JacocoProbes {
    NoneHit,
    Hit(Vec<bool>),
    /// The class was loaded, but its probes are not known in JaCoCo's numbering.
    Unavailable,
}

/// The declarations of a class, as far as the steps after measuring need them.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub access: u16,
    pub superclass: Option<ClassName>,
    pub interfaces: Vec<ClassName>,
    pub nesting: Option<Nesting>,
    pub source_file: Option<String>,
    pub kotlin: Option<KotlinClass>,
    /// As in [`crate::ClassBytes`].
    pub root: usize,
    pub versioned: bool,
    /// Why the class is no API although its flags say so.
    pub hidden: Option<Excuse>,
    pub deprecated: bool,
    /// What it is for, if that is not the product.
    pub purpose: Option<Minor>,
    /// Whether it has an annotation that the user named as an excuse.
    pub annotated: bool,
    /// Instance methods without counted code: abstract, native or generated.
    pub uncounted: Vec<Declaration>,
    pub constants: Vec<ConstantBody>,
}

#[derive(Debug, Clone)]
pub(crate) struct Nesting {
    pub outer: ClassName,
    /// `None` for an anonymous class.
    pub simple_name: Option<String>,
    /// For a local or anonymous class.
    pub in_method: Option<String>,
}

/// An anonymous class whose instance is kept in a static field, as the body of an enum constant is.
#[derive(Debug)]
pub(crate) struct ConstantBody {
    pub class: ClassName,
    pub field: String,
}

impl Class {
    pub fn package(&self) -> &str {
        self.name.package()
    }

    /// Whether it has code, and is not excluded.
    pub fn is_reported(&self) -> bool {
        !self.excluded && !self.methods.is_empty()
    }

    pub fn is_interface(&self) -> bool {
        self.is(access::INTERFACE)
    }

    pub fn is_kotlin(&self) -> bool {
        self.outline.kotlin.is_some()
    }

    /// Whether a compiler made it of a lambda or a closure.
    pub fn is_lambda(&self) -> bool {
        let runtimes =
            ["kotlin.jvm.internal.", "kotlin.coroutines.jvm.internal.", "groovy.lang.Closure", "scala.runtime."];
        let extends = |runtime: &&str| self.outline.superclass.as_ref().is_some_and(|name| name.starts_with(runtime));
        self.outline
            .nesting
            .as_ref()
            .is_some_and(|nesting| nesting.in_method.is_some() || nesting.simple_name.is_none())
            && runtimes.iter().any(extends)
    }

    /// Whether a test can call one of its methods as tests call the others: a public one, or from the same package.
    pub fn is_open_to_tests(&self, method: &Method) -> bool {
        let is_of_package = |method: &Method| method.is_package_local() && method.declaration.is_virtual();
        let is_tested_from_package =
            || self.methods.iter().any(|other| is_of_package(other) && other.called_directly());
        !method.is_package_local() || (is_of_package(method) && is_tested_from_package())
    }

    /// Whether any of its methods did, reported or not.
    pub(crate) fn has_run(&self) -> bool {
        self.methods.iter().any(|method| method.reach().ran())
    }

    pub(crate) fn is(&self, flags: u16) -> bool {
        self.outline.access & flags != 0
    }

    pub(crate) fn is_concrete(&self) -> bool {
        !self.is(access::ABSTRACT | access::INTERFACE)
    }

    /// Every method that can override or be overridden, with its position in `methods` if it counts.
    pub(crate) fn virtual_methods(&self) -> impl Iterator<Item = (Option<usize>, &Declaration)> {
        let counted = self.methods.iter().enumerate().map(|(at, method)| (Some(at), &method.declaration));
        counted
            .chain(self.outline.uncounted.iter().map(|method| (None, method)))
            .filter(|(_, method)| method.is_virtual())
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
