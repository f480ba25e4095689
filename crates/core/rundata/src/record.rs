//! The records of a run file. Their fields and variants are stored by position: any change is a new format version.
//!
//! Class names are internal names (`a/b/C$D`), except in scopes, which keep the framework's words. Probes are numbered
//! through the whole JVM; classes, calls and inlined lines say what each number means.

use firsthand_classfile::{InternalName, MethodRef, MethodSignature};
use serde::{Deserialize, Serialize};

use crate::call::{NumberedCall, SpelledCall};
use crate::footprint::{Dependency, TestClass};
use crate::framework_method::FrameworkMethod;
use crate::scope::{Scope, ScopeId};

/// Probe numbers are below this.
pub const MAX_PROBES: u32 = 1 << 25;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Record {
    Start {
        unix_millis: u64,
        java_version: String,
    },
    Class(RecordedClass),
    /// Only version 1 stores it so. A `Writer` makes a [`Record::NumberedCall`] of it.
    Call(Box<SpelledCall>),
    Inlined(InlinedLine),
    /// Sets are numbered from 0 in the order of these records.
    HitSet(HitSet),
    /// A later record of the same scope replaces an earlier one.
    Scope(Scope),
    /// A scope may get several of these, which add up.
    Hits {
        scope: ScopeId,
        set: u32,
    },
    /// Something that the user should know about the recording, as a sentence.
    Warning(String),
    End {
        unix_millis: u64,
        ending: Ending,
    },
    InlinedProbes(InlinedProbes),
    /// TestNG gave up this attempt at a test, in order to try again.
    Retried(ScopeId),
    /// The agent records footprints. It comes before all the records about them, which are the next six.
    FootprintsStart,
    /// Something that the footprints lack, as a sentence.
    FootprintGap(String),
    TestClass(TestClass),
    /// Dependencies are numbered from 0 in the order of these records.
    Dependency(Dependency),
    /// A scope may get several of these, which add up.
    Uses {
        scope: ScopeId,
        dependencies: HitSet,
    },
    Initialiser {
        class: InternalName,
        probes: HitSet,
        dependencies: HitSet,
    },
    /// The tests have made the file of this input, and left it with this digest.
    Left {
        dependency: u32,
        digest: u64,
    },
    FrameworkMethod(FrameworkMethod),
    /// A part of the footprints too.
    Retired {
        probes: HitSet,
        dependencies: HitSet,
    },
    /// The methods that calls name are numbered from 0 in the order of these records.
    CallMethod(MethodRef),
    /// And so are their classes.
    CallClass(InternalName),
    NumberedCall(NumberedCall),
}

/// An application class as the JVM loaded it. One that several loaders define from the same bytes is recorded once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedClass {
    pub name: InternalName,
    /// The id of the class file that was loaded; `None` if another tool changed it beyond recognition, which leaves
    /// only `marks`.
    pub id: Option<u64>,
    pub first_probe: u32,
    /// From `first_probe` on stand this many probes of the class's plan, and then one for each mark.
    pub planned_probes: u32,
    pub marks: Vec<Mark>,
    /// The methods that had no room for their probes. One that has marks and is not here was changed by another tool.
    pub coarse: Vec<CoarseMethod>,
    /// Why the class has no probes at all, if so. Nothing is known of it then.
    pub refused: Option<String>,
}

/// A probe outside the plan: the start of a line, or with no line the entry of the method.
///
/// In a changed class the method may be one that the other tool made, and moved these lines into.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    pub descriptor: String,
    pub line: Option<u16>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoarseMethod {
    pub name: String,
    pub descriptor: String,
    pub detail: Detail,
}

impl Mark {
    pub fn signature(&self) -> MethodSignature<'_> {
        MethodSignature { name: &self.name, descriptor: &self.descriptor }
    }
}

impl CoarseMethod {
    pub fn signature(&self) -> MethodSignature<'_> {
        MethodSignature { name: &self.name, descriptor: &self.descriptor }
    }
}

/// How much is recorded of a method that has no room for all its probes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    Lines,
    Entry,
    Nothing,
}

/// A place in test code to which Kotlin copied an inline function. Who hits `probe` would have hit the `planned` probes
/// of the function itself, had it been called.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlinedProbes {
    pub probe: u32,
    /// The application class that has the function, and the id of its class file.
    pub class: InternalName,
    pub class_id: u64,
    /// Numbers in the plan of that class.
    pub planned: Vec<u32>,
    /// Whether the test's source calls that function itself, not through another inline function.
    pub direct: bool,
}

/// A line of an inline function that Kotlin copied into test code, where the copy's branches are not recorded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlinedLine {
    pub probe: u32,
    pub class: InternalName,
    pub line: u16,
    /// Whether the test's source calls that function itself, not through another inline function.
    pub direct: bool,
}

/// Ascending numbers of probes or of dependencies, each stored as its distance from the one before.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HitSet(pub(crate) Vec<u32>);

impl HitSet {
    pub fn new(ascending: &[u32]) -> Self {
        let mut previous = 0;
        Self(ascending.iter().map(|probe| probe - std::mem::replace(&mut previous, *probe)).collect())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Complete,
    /// The JVM exited while a test or container was running.
    ExitedEarly,
    /// A signal such as Ctrl-C ended the JVM.
    Interrupted,
    /// The agent failed and stopped recording.
    AgentFailed,
    /// The file has no end record: the JVM was killed, the disk was full, or the file was cut.
    Cut,
    /// A block has a wrong checksum. What came before it was read.
    Damaged,
}
