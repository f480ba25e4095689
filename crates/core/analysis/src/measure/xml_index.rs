//! Looks up classes in JaCoCo's XML reports.

use firsthand_coverage::Line;
use firsthand_jacoco::{Class, Report};
use rustc_hash::FxHashMap;

use crate::names;

/// By internal name. A class may be in several reports.
pub(super) struct XmlIndex<'r>(FxHashMap<&'r str, Vec<XmlClass<'r>>>);

pub(super) struct XmlClass<'r> {
    pub class: &'r Class,
    /// The lines of its source file, ascending.
    lines: &'r [Line],
}

impl<'r> XmlIndex<'r> {
    pub fn new(reports: &'r [Report]) -> Self {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for package in reports.iter().flat_map(|report| &report.packages) {
            let lines_of_file: FxHashMap<_, _> =
                package.source_files.iter().map(|file| (file.name.as_str(), file.lines.as_slice())).collect();
            for class in &package.classes {
                // Reports before JaCoCo 0.8.2 do not name a class's source file.
                let guess = || format!("{}.java", names::outermost(&class.name.to_binary()));
                let file = class.source_file.clone().unwrap_or_else(guess);
                let lines = lines_of_file.get(file.as_str()).copied().unwrap_or_default();
                index.entry(class.name.as_str()).or_default().push(XmlClass { class, lines });
            }
        }
        Self(index)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, class: &str) -> &[XmlClass<'r>] {
        self.0.get(class).map_or(&[], Vec::as_slice)
    }
}

impl XmlClass<'_> {
    pub fn line(&self, number: u32) -> Option<&Line> {
        self.lines.binary_search_by_key(&number, |line| line.number).ok().map(|at| &self.lines[at])
    }
}
