//! The stable words by which every format names the analysis's enums, and what they mean.

use firsthand_analysis::{
    Callback, CauseKind, Excuse, FindingKind, Fold, Minor, Promise, Reach, Through, Trigger, Via,
};
use firsthand_gates::{Element, Side, Value};
use firsthand_rundata::{Outcome, ScopeKind};

pub trait Keyword: Copy {
    fn keyword(self) -> &'static str;

    /// Those of all variants, for a JSON Schema.
    fn keywords() -> Vec<&'static str>;
}

/// Implements [`Keyword`] from one table, so that no word can be missing from a schema.
macro_rules! keywords {
    ($($enum:ty { $($variant:ident => $word:literal,)+ })+) => {$(
        impl Keyword for $enum {
            fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }

            fn keywords() -> Vec<&'static str> {
                vec![$($word),+]
            }
        }
    )+};
}

keywords! {
    FindingKind {
        Survivor => "survivor",
        UntestedSibling => "untested_sibling",
        NeverRan => "never_ran",
        IndirectGap => "indirect_gap",
        MissedBranch => "missed_branch",
        OnlyInPassing => "only_in_passing",
        SmallNeverRan => "small_never_ran",
    }
    Fold {
        Method => "method",
        Class => "class",
        UntouchedClass => "untouched_class",
        SameGap => "same_gap",
    }
    Minor {
        Benchmark => "benchmark",
        Example => "example",
        TestSupport => "test_support",
        Generated => "generated",
        Main => "main",
        StartUp => "start_up",
        Boilerplate => "boilerplate",
        Deprecated => "deprecated",
        Unused => "unused",
        Defensive => "defensive",
        Logging => "logging",
    }
    CauseKind {
        Overloading => "overloading",
        Inheritance => "inheritance",
        Other => "other",
    }
    Through {
        Delegate => "delegate",
        Facade => "facade",
        TemplateMethod => "template_method",
        LibraryCallback => "library_callback",
        Framework => "framework",
    }
    Callback {
        Framework => "framework",
        Library => "library",
        Dsl => "dsl",
    }
    Trigger {
        Request => "request",
        Event => "event",
        Message => "message",
        Custom => "custom",
    }
    Excuse {
        Accessor => "accessor",
        FieldConstructor => "field_constructor",
        BuilderSetter => "builder_setter",
        Delegate => "delegate",
        EntryPoint => "entry_point",
        KotlinInternal => "kotlin_internal",
        Unexported => "unexported",
        InternalPackage => "internal_package",
        Synthetic => "synthetic",
        Glob => "glob",
        Annotation => "annotation",
    }
    Via {
        Superclass => "superclass",
        Interface => "interface",
    }
    Promise {
        OwnTestClass => "own_test_class",
        ThroughSupertype => "through_supertype",
    }
    Outcome {
        Passed => "passed",
        Failed => "failed",
        Aborted => "aborted",
        Skipped => "skipped",
        Unfinished => "unfinished",
    }
    ScopeKind {
        Test => "test",
        Fixture => "fixture",
        Shared => "shared",
    }
    Side {
        Minimum => "minimum",
        Maximum => "maximum",
    }
}

/// Implements [`Keyword`] for the enums that have their words already.
macro_rules! keywords_by_name {
    ($($enum:ty),+) => {$(
        impl Keyword for $enum {
            fn keyword(self) -> &'static str {
                self.name()
            }

            fn keywords() -> Vec<&'static str> {
                Self::ALL.map(Self::name).into()
            }
        }
    )+};
}

keywords_by_name!(Reach, Element, Value);

/// What a legend says of a class of lines.
pub fn meaning(reach: Reach) -> &'static str {
    match reach {
        Reach::Direct => "a test calls the method itself",
        Reach::Indirect => "public, but reached only through other code",
        Reach::Internal => "not public, reached through other code",
        Reach::Unattributed => "seen only by JaCoCo, which knows no callers",
        Reach::Unknown => "may have run; the data cannot tell",
        Reach::Missed => "never ran",
    }
}
