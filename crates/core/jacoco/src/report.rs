//! The content of an XML report.

use firsthand_classfile::{InternalName, MethodSignature};
use firsthand_coverage::{Counters, Line};

use crate::Session;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    pub name: String,
    pub sessions: Vec<Session>,
    /// Groups are dissolved, so a package comes once for each module that has it.
    pub packages: Vec<Package>,
    pub counters: Counters,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Package {
    /// `a/b`, or empty.
    pub name: String,
    pub classes: Vec<Class>,
    pub source_files: Vec<SourceFile>,
    pub counters: Counters,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Class {
    pub name: InternalName,
    pub source_file: Option<String>,
    /// Without the filtered ones.
    pub methods: Vec<Method>,
    pub counters: Counters,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Method {
    pub name: String,
    pub descriptor: String,
    pub first_line: Option<u32>,
    pub counters: Counters,
}

impl Method {
    pub fn signature(&self) -> MethodSignature<'_> {
        MethodSignature { name: &self.name, descriptor: &self.descriptor }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourceFile {
    /// `C.java`, without a folder.
    pub name: String,
    /// Ascending.
    pub lines: Vec<Line>,
    pub counters: Counters,
}
