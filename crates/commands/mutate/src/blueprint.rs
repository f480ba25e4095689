//! What all workers of one project have in common.

use std::path::PathBuf;

use firsthand_classfile::ClassFile;
use firsthand_mutants::Mutation;
use firsthand_worker::{Selector, Supervisor};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Result;
use crate::schema::{self, Slot};

/// The Java classes that rewritten ones call.
pub const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

#[derive(Debug)]
pub struct Blueprint<'w> {
    pub supervisor: &'w Supervisor,
    /// The folder of our Java classes.
    pub runtime: PathBuf,
    pub mutants: usize,
    /// Two for each test; see [`crate::host::Call`].
    pub selectors: Vec<String>,
    /// The jar of rewritten classes, and then those of them that have a static initialiser.
    pub bundle: Vec<String>,
    /// The mutants that did not fit into their methods.
    pub too_large: FxHashSet<Slot>,
}

/// A class that each world loads anew.
#[derive(Debug)]
pub struct Part<'p> {
    pub class: &'p ClassFile<'p>,
    pub bytes: &'p [u8],
    pub is_test: bool,
    pub mutants: Vec<(Slot, &'p Mutation)>,
}

impl<'w> Blueprint<'w> {
    pub fn new<'s>(
        supervisor: &'w Supervisor,
        parts: &[Part<'_>],
        tests: impl Iterator<Item = &'s [Selector; 2]>,
    ) -> Result<Self> {
        let rewrite = |part: &Part<'_>| {
            let untouched = |_| (part.bytes.to_vec(), part.mutants.iter().map(|(slot, _)| *slot).collect());
            let rewritten = schema::rewrite(part.class, &part.mutants, !part.is_test);
            let (bytes, left_out) = rewritten.map_or_else(untouched, |it| (it.bytes, it.left_out));
            ((format!("{}.class", part.class.name()), bytes), left_out)
        };
        let (rewritten, too_large): (Vec<_>, Vec<Vec<_>>) = parts.par_iter().map(rewrite).unzip();
        let with_initialiser = parts.iter().filter(|it| it.class.methods.iter().any(|it| it.name() == "<clinit>"));
        let jar = supervisor.jar_with(rewritten)?.to_string_lossy().into_owned();
        Ok(Self {
            supervisor,
            runtime: supervisor.folder_with(CLASSES.iter().copied())?,
            mutants: parts.iter().flat_map(|part| &part.mutants).map(|(slot, _)| *slot as usize).max().unwrap_or(0),
            selectors: tests.flatten().flat_map(Selector::fields).collect(),
            bundle: [jar].into_iter().chain(with_initialiser.map(|it| it.class.name().replace('/', "."))).collect(),
            too_large: too_large.into_iter().flatten().collect(),
        })
    }
}
