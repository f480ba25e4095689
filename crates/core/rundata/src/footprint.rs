//! What the scopes of a run depend on besides the application code that they hit.

use std::collections::BTreeMap;

use firsthand_classfile::{InternalName, MethodRef};
use serde::{Deserialize, Serialize};

use crate::scope::ScopeId;

/// The footprints of all the scopes of one JVM. No report looks at them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Footprints {
    /// What the agent could not record, as sentences. With any, no test may be skipped on this run.
    pub gaps: Vec<String>,
    /// Some belong to no scope.
    pub dependencies: Vec<Dependency>,
    /// Ascending positions in `dependencies`. A scope with none is left out.
    pub of_scopes: BTreeMap<ScopeId, Vec<u32>>,
    pub initialisers: Vec<Initialiser>,
    /// Only a carried run has any.
    pub retired: Vec<Retired>,
    pub test_classes: Vec<TestClass>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dependency {
    /// It entered this method of test code.
    TestMethod(MethodRef),
    /// It loaded or asked by name for this class of the project, or asked for a class that no loader found.
    Class(InternalName),
    /// It looked at the members or annotations of this class of the project.
    Reflected(InternalName),
    /// It used the Spring or Quarkus context that started in this scope, which may be its own.
    Context(ScopeId),
    Input(Input),
    /// It started a program with this file name.
    Program(String),
    /// It connected or talked to this address, at which nothing in its own JVM listened.
    Socket(String),
    Output(Output),
    /// Its JVM had native code by then, whose reads no hook sees. The name is of the class that brought it.
    Native(String),
}

/// A file that a test wrote, or a use of one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Output {
    /// `Write`, `Read`, `Probe`, or `List` for a folder that the JVM made.
    pub kind: AccessKind,
    /// As in an [`Input`].
    pub target: String,
    /// It goes up whenever the JVM replaces the file's content.
    pub version: u32,
}

/// A file, resource or variable as it was when the JVM first used it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    pub kind: AccessKind,
    /// A name, or a path with `/` that is absolute or starts at the root. It has `${name}` for any value of a variable
    /// or property in it.
    pub target: String,
    pub digest: u64,
    /// For a file that was not there until the tests made it: the digest of its content as they left it.
    pub left: Option<u64>,
    /// The package of the library that asked for it, such as `org/thymeleaf`, unless that is known to keep nothing.
    /// Later scopes may have used what the library kept, and no probe saw it.
    pub library: Option<String>,
}

/// How code uses something outside its JVM. The agent and the workers' guard both say it in these terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AccessKind {
    /// Asks whether a file exists, or of what kind it is.
    Probe,
    List,
    Read,
    /// Reads the environment variable of this name, or with a final `*` lists them all. What stands before that
    /// starts the variables of the library that does so, if it is a known one.
    Variable,
    /// Looks for this name on the class path.
    Resource,
    /// Looks for the resource bundle of this base name, in any locale.
    Bundle,
    Append,
    Write,
    /// Changes permissions, owners or times.
    Attributes,
    Delete,
    /// Makes a new file in this folder.
    Create,
    /// Has made this file or folder, and so may do anything to it and in it.
    Own,
    /// `host:port`, or the path of a socket.
    Connect,
    Bind,
    /// A whole command line.
    Start,
    /// Ends a process of this program that it has not started.
    Signal,
    /// Writes outside the scratch copy where the guard cannot see it: from native code, or from a program.
    Native,
    /// Finds this name in a folder of the class path. What is then read of it is an input of its own.
    Lookup,
}

/// All that was hit and used while the `<clinit>` of a project's class ran, in initialisers that it set off too. The
/// scope that ran it has the same. A `<clinit>` that ran and has no such record may have done all that its scope did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Initialiser {
    pub class: InternalName,
    /// Ascending probe numbers.
    pub probes: Vec<u32>,
    /// Ascending positions in [`Footprints::dependencies`].
    pub dependencies: Vec<u32>,
}

/// Work of a scope that is no longer in the run, but has built state for those that are. It counts for no coverage.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Retired {
    /// Ascending probe numbers.
    pub probes: Vec<u32>,
    /// Ascending positions in [`Footprints::dependencies`].
    pub dependencies: Vec<u32>,
}

/// A class of test code that the JVM loaded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestClass {
    pub name: InternalName,
    /// The id of its class file.
    pub id: u64,
}

impl Footprints {
    /// What the scope itself depends on, without its parents.
    pub fn of(&self, scope: ScopeId) -> impl Iterator<Item = &Dependency> {
        let positions = self.of_scopes.get(&scope).into_iter().flatten();
        positions.map(|position| &self.dependencies[*position as usize])
    }
}

impl AccessKind {
    pub fn is_read(self) -> bool {
        self < Self::Append || self == Self::Lookup
    }
}
