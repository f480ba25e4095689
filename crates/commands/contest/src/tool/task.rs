//! What a tool is told for one run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use firsthand_project::Project;

#[derive(Debug, Clone, Copy)]
pub struct Task<'a> {
    pub project: &'a Project,
    pub subject: &'a str,
    /// The folder or jar that holds the subject.
    pub class_root: &'a Path,
    pub budget: Duration,
    pub seed: u64,
    /// The tool runs in it. It is emptied first.
    pub folder: &'a Path,
    pub config_folder: &'a Path,
    /// The agent library, for our own generator.
    pub agent: &'a Path,
}

impl Task<'_> {
    /// Where the protocol has a tool write.
    pub(super) fn tests_folder(&self) -> PathBuf {
        self.folder.join("temp").join("testcases")
    }

    /// The protocol knows no fractions.
    pub(super) fn budget_seconds(&self) -> u64 {
        self.budget.as_secs().max(1)
    }

    pub(super) fn source_root(&self) -> &Path {
        self.project.sources.first().unwrap_or(&self.project.root)
    }

    /// Without the project's own tests, which a tool is not to see.
    pub(super) fn class_path(&self) -> Vec<&PathBuf> {
        let Project { classes, classpath, module_path, test_classes, .. } = self.project;
        let mut entries = Vec::new();
        for entry in [classes, classpath, module_path].into_iter().flatten() {
            if entry.exists() && !test_classes.contains(entry) && !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        entries
    }

    /// In one pass, so that no value is taken for a placeholder.
    pub(super) fn fill_placeholders(&self, word: &str) -> String {
        let mut pieces = word.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            if let Some((name, rest)) = piece.split_once('}')
                && let Some(value) = self.value_of(name)
            {
                filled += &value;
                filled += rest;
            } else {
                filled.push('{');
                filled += piece;
            }
        }
        filled
    }

    fn value_of(&self, placeholder: &str) -> Option<String> {
        Some(match placeholder.to_ascii_lowercase().as_str() {
            "class" => self.subject.to_owned(),
            "budget" => self.budget_seconds().to_string(),
            "seed" => self.seed.to_string(),
            "out" => self.tests_folder().display().to_string(),
            "classes" => self.class_root.display().to_string(),
            "classpath" => std::env::join_paths(self.class_path()).unwrap_or_default().display().to_string(),
            "sources" => self.source_root().display().to_string(),
            "here" => self.config_folder.display().to_string(),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::PLACEHOLDERS;

    #[test]
    fn every_placeholder_that_the_configuration_allows_is_filled_once() {
        let task = Task {
            project: &Project::default(),
            subject: "shop.Cart",
            class_root: Path::new("classes"),
            budget: Duration::from_millis(2500),
            seed: 7,
            folder: Path::new("run"),
            config_folder: Path::new("{seed}"),
            agent: Path::new("agent"),
        };
        assert!(PLACEHOLDERS.iter().all(|name| task.value_of(name).is_some()));
        assert_eq!(task.fill_placeholders("{Class}:{budget}:{here}:{1}{"), "shop.Cart:2:{seed}:{1}{");
    }
}
