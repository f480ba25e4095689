//! Makes the context that commands are handed.

use std::path::Path;

use firsthand_analysis::Analysis;
use firsthand_worker::{Context, Result, Stages};

use crate::inputs::Inputs;

/// Owns what a [`Context`] borrows beyond the inputs and their analysis.
#[derive(Debug)]
pub struct ContextParts<'i> {
    inputs: &'i Inputs,
    roots: Vec<&'i Path>,
    project_of: Vec<Option<usize>>,
    agent: &'i Path,
}

impl<'i> ContextParts<'i> {
    pub fn new(inputs: &'i Inputs, agent: &'i Path) -> Result<Self> {
        Ok(Self { inputs, roots: inputs.root_paths(), project_of: inputs.project_of()?, agent })
    }

    /// It is at work on the first project.
    pub fn context<'a>(&'a self, analysis: &'a Analysis<'a>, stages: Stages<'a>) -> Context<'a> {
        Context {
            analysis,
            classes: &self.inputs.classes,
            roots: &self.roots,
            projects: &self.inputs.projects,
            project_of: &self.project_of,
            current: 0,
            agent: self.agent,
            stages,
        }
    }
}
