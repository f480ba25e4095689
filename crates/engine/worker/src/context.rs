//! What every command that runs the user's code is handed.

use std::fmt;
use std::path::Path;

use firsthand_analysis::{Analysis, ClassBytes};
use firsthand_project::Project;

use crate::threads::Stages;

/// The projects, and what their tests did. It is cheap to copy.
///
/// A command that spans all projects reads [`Self::projects`]. One that works on a single class path is handed
/// [`Self::for_project`] for each project in turn, and reads [`Self::project`].
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub analysis: &'a Analysis<'a>,
    /// What the analysis was made from.
    pub classes: &'a [ClassBytes],
    /// The folders and jars that [`ClassBytes::root`] counts.
    pub roots: &'a [&'a Path],
    /// One for each run, such as a module's unit tests.
    pub projects: &'a [Project],
    /// For each recording of the analysis, the position of its project.
    pub project_of: &'a [Option<usize>],
    /// The position of the project that is being worked on.
    pub current: usize,
    /// The agent library. Only commands that record new tests load it.
    pub agent: &'a Path,
    pub stages: Stages<'a>,
}

impl<'a> Context<'a> {
    /// The same context, at work on the project at this position.
    pub fn for_project(self, position: usize) -> Self {
        Self { current: position, ..self }
    }

    /// The project that is being worked on.
    pub fn project(&self) -> &'a Project {
        &self.projects[self.current]
    }

    /// Whether the recording at this position of the analysis is one of [`Self::project`].
    pub fn is_own(&self, recording: usize) -> bool {
        self.project_of.get(recording) == Some(&Some(self.current))
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Context").field("current", &self.current).finish_non_exhaustive()
    }
}
