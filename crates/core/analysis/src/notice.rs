//! What was left out or could not be matched. One bad class never costs the whole report.

use firsthand_classfile::ClassName;

/// Files are given by their location.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Warning {
    /// The file is left out.
    UnreadableClass {
        file: String,
        cause: String,
    },
    /// The class that ran is not the one in `file`.
    Recompiled {
        class: ClassName,
        file: String,
    },
    /// A class ran that is in no class file now.
    Vanished {
        class: ClassName,
    },
    /// The file is one that JaCoCo's offline mode rewrote.
    Instrumented {
        class: ClassName,
        file: String,
    },
    /// The agent left the class without probes.
    Refused {
        class: ClassName,
        cause: String,
    },
    /// Another tool changed the flow of some of its methods before it was loaded.
    Changed {
        class: ClassName,
    },
    /// Copies of its inline functions ran that are recorded only by line.
    InlinedByLine {
        class: ClassName,
    },
    /// The method had no room for all its probes.
    Coarse {
        class: ClassName,
        method: String,
    },
    /// JaCoCo's data for the class does not fit its class file, and is not merged.
    NotMerged {
        class: ClassName,
        cause: String,
    },
    /// XML reports are all the data, and they lack the class or some of its methods.
    NotInXml {
        class: ClassName,
    },
    NoLineNumbers {
        class: ClassName,
        file: String,
    },
}

/// A class file that the report leaves out on purpose.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exclusion {
    pub class: ClassName,
    pub file: String,
    pub reason: ExclusionReason,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ExclusionReason {
    /// With the glob that matched.
    Excluded(String),
    NotIncluded,
    /// It has an annotation whose name contains `Generated`, or its source lies in a generator's folder.
    Generated,
    /// A different class of the same name is reported.
    OtherCopy,
}
