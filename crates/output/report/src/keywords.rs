//! The stable words by which every format names the analysis's enums, and what they mean.

use firsthand_analysis::{CauseKind, Excuse, FindingKind, Reach, Via};
use firsthand_rundata::{Outcome, ScopeKind};

pub trait Keyword: Copy {
    fn keyword(self) -> &'static str;
}

impl Keyword for FindingKind {
    fn keyword(self) -> &'static str {
        match self {
            Self::UntestedSibling => "untested_sibling",
            Self::NeverRan => "never_ran",
            Self::IndirectGap => "indirect_gap",
            Self::OnlyInPassing => "only_in_passing",
            Self::SmallNeverRan => "small_never_ran",
        }
    }
}

impl Keyword for CauseKind {
    fn keyword(self) -> &'static str {
        match self {
            Self::Overloading => "overloading",
            Self::Inheritance => "inheritance",
            Self::Other => "other",
        }
    }
}

impl Keyword for Excuse {
    fn keyword(self) -> &'static str {
        match self {
            Self::Accessor => "accessor",
            Self::FieldConstructor => "field_constructor",
            Self::BuilderSetter => "builder_setter",
            Self::Delegate => "delegate",
            Self::EntryPoint => "entry_point",
            Self::KotlinInternal => "kotlin_internal",
            Self::Unexported => "unexported",
            Self::InternalPackage => "internal_package",
            Self::Synthetic => "synthetic",
            Self::Glob => "glob",
            Self::Annotation => "annotation",
        }
    }
}

impl Keyword for Via {
    fn keyword(self) -> &'static str {
        match self {
            Self::Superclass => "superclass",
            Self::Interface => "interface",
        }
    }
}

impl Keyword for Outcome {
    fn keyword(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Aborted => "aborted",
            Self::Skipped => "skipped",
            Self::Unfinished => "unfinished",
        }
    }
}

impl Keyword for ScopeKind {
    fn keyword(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Fixture => "fixture",
            Self::Shared => "shared",
        }
    }
}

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
