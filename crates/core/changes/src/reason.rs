//! Why a test class has to run.

use firsthand_classfile::ClassName;
use firsthand_rundata::Input;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Reason {
    Everything(Everything),
    /// Its JVM did not end well, recorded no footprints, or ran other class files than the old ones.
    IncompleteRecording,
    New,
    StillDue,
    Failed,
    Unfinished,
    /// It ran or looked at what changed.
    Changed(Cause),
    /// It reads what the changed code left in a field, or with no `field` in the JDK.
    SharedState {
        cause: Cause,
        field: Option<Member>,
    },
    /// The change concerns its Spring or Quarkus context.
    Context(Cause),
    StartsProgram(String),
    /// It talks to an address at which no test listened.
    UsesSocket(String),
    /// It ran after this class had brought native code into its JVM.
    NativeCode(String),
    /// One of the two classes uses a file that the other writes, and the other must run.
    SharesFile {
        file: String,
        with: ClassName,
    },
    /// It cannot fail, but its hits cannot be carried exactly: lines were rearranged, or a test that ran code for it is gone.
    Coverage(Cause),
}

/// A change that affects every test.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Everything {
    NoRecording,
    Library(String),
    Settings,
    Jdk,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A lambda is named as the method that it is written in.
    Method(Member),
    MethodAdded(Member),
    MethodRemoved(Member),
    /// Its fields, annotations or supertypes.
    Class(ClassName),
    ClassAdded(ClassName),
    ClassRemoved(ClassName),
    Input(Input),
}

/// A field or method. The name may be `<init>` or `<clinit>`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Member {
    pub class: ClassName,
    pub name: String,
}

impl Reason {
    pub fn cause(&self) -> Option<&Cause> {
        match self {
            Self::Changed(cause) | Self::SharedState { cause, .. } | Self::Context(cause) | Self::Coverage(cause) => {
                Some(cause)
            }
            _ => None,
        }
    }

    /// Whether the class runs every time, since it depends on something that no recording shows.
    pub fn cannot_be_judged(&self) -> bool {
        matches!(self, Self::StartsProgram(_) | Self::UsesSocket(_) | Self::NativeCode(_))
    }

    /// The reason of those who read a field that the work with this reason has filled.
    pub(crate) fn through(&self, field: Option<Member>) -> Self {
        self.cause().map_or_else(|| self.clone(), |cause| Self::SharedState { cause: cause.clone(), field })
    }

    /// The reason of those who use a context in which work has this reason.
    pub(crate) fn through_context(&self) -> Self {
        self.cause().map_or_else(|| self.clone(), |cause| Self::Context(cause.clone()))
    }
}
