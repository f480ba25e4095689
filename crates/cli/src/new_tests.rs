//! Puts the new classes on disk. No file is ever replaced or removed unless we wrote it and it is unchanged.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use firsthand_report::{Notice, Severity};
use firsthand_testwriter::syntax::{package_of, simple_name};
use firsthand_testwriter::{Listing, TestFile};

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::output;

/// Lists our files in the folder, each after a checksum.
const MANIFEST: &str = ".firsthand-suggested";
const HEADING: &str = "firsthand suggested tests, format 1";

#[derive(Debug)]
pub struct OutFolder {
    path: PathBuf,
    /// What the last run wrote, each with its checksum.
    listed: Vec<(PathBuf, String)>,
    console: Console,
}

/// For each new class, where it went.
#[derive(Debug)]
pub struct Written<'a> {
    pub folder: &'a Path,
    pub paths: Vec<PathBuf>,
    pub applied: Vec<Option<PathBuf>>,
}

impl OutFolder {
    /// Creates the folder, so that a wrong one is refused before the work.
    pub fn open(path: PathBuf, inputs: &Inputs, console: Console) -> Result<Self> {
        let whole = output::absolute(&path)?;
        let mut roots = inputs.projects.iter().flat_map(|project| project.sources.iter().chain(&project.test_sources));
        if roots.any(|root| whole.starts_with(root)) {
            return Err(Failure::Input(format!(
                "--out {} is in the sources, and the next run replaces what is in it; use --apply to add tests there",
                path.display()
            )));
        }
        fs::create_dir_all(&path).map_err(Failure::io("create the folder", &path))?;
        let manifest = fs::read_to_string(path.join(MANIFEST)).unwrap_or_default();
        let listed = manifest
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter(|(_, class)| !class.contains(['/', '\\', ':']));
        let listed = listed.map(|(sum, class)| (path.join(relative(class, "java")), sum.to_owned())).collect();
        Ok(Self { listed, path, console })
    }

    /// Whether we wrote it, and nobody has changed it since.
    fn is_ours(&self, file: &Path) -> bool {
        self.listed.iter().any(|(own, sum)| own == file && fs::read(file).is_ok_and(|bytes| checksum(&bytes) == *sum))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_taken(&self, class: &str) -> bool {
        let file = self.path.join(relative(class, "java"));
        file.symlink_metadata().is_ok() && !self.is_ours(&file)
    }

    /// Replaces the last run's files with these.
    pub fn fill(&self, files: &[TestFile], inputs: &Inputs) -> Result<Vec<PathBuf>> {
        let mut ours = self.listed.iter().map(|it| &it.0).filter(|file| self.is_ours(file));
        ours.try_for_each(|file| fs::remove_file(file).map_err(Failure::io("remove", file)))?;
        let lines = files.iter().map(|file| format!("{} {}\n", checksum(encoded(file, inputs).as_bytes()), file.class));
        let manifest = format!("{HEADING}\n{}", lines.collect::<String>());
        output::write(&self.path.join(MANIFEST), |out| out.write_all(manifest.as_bytes()))?;
        let put = |file: &TestFile| {
            let path = self.path.join(relative(&file.class, "java"));
            if path.symlink_metadata().is_err() {
                return create(&self.path, file, inputs);
            }
            let beside = path.with_extension("java.new");
            output::write(&beside, |out| out.write_all(encoded(file, inputs).as_bytes()))?;
            let message = format!(
                "{} has changes of yours, so the new version is {}",
                output::shown(&path),
                output::shown(&beside)
            );
            self.console.warn(&[Notice::new(Severity::Warning, "changed_file", message)]);
            Ok(beside)
        };
        files.iter().map(put).collect()
    }
}

pub fn apply(files: &[TestFile], with_pinned: bool, inputs: &Inputs) -> Result<Vec<Option<PathBuf>>> {
    if files.iter().any(|file| file.root.as_os_str().is_empty()) {
        let message = "--apply does not know where the test sources are; give `firsthand prepare` --test-sources, or copy the new classes from --out";
        return Err(Failure::Input(message.to_owned()));
    }
    files
        .iter()
        .map(|file| (with_pinned || !file.is_pinned).then(|| create(&file.root, file, inputs)).transpose())
        .collect()
}

/// What the user must still do for their build to run the classes that were applied.
pub fn how_to_run(applied: &[&TestFile]) -> Vec<String> {
    let mut lines = Vec::new();
    if applied.iter().any(|file| file.may_be_missed) {
        lines.push(
            "If the build lists its test classes, or takes only some names, add these or `*Test` there.".to_owned(),
        );
    }
    let mut by_suite = BTreeMap::<_, Vec<_>>::new();
    for (file, suite) in applied.iter().filter_map(|file| Some((file, file.suite.as_ref()?))) {
        by_suite.entry(suite).or_default().push(format!("  {}", suite_line(suite, &file.class)));
    }
    for (suite, additions) in by_suite {
        lines.push(format!(
            "The build runs its tests through suites, so add to {}:",
            suite.file.as_deref().map_or(suite.class.clone(), output::shown)
        ));
        lines.extend(additions);
    }
    lines
}

/// What to add to a suite so that it runs `class`.
pub fn suite_line(suite: &Listing, class: &str) -> String {
    let name = if package_of(class) == package_of(&suite.class) { simple_name(class) } else { class };
    if suite.is_annotated { format!("{name}.class,") } else { format!("suite.addTestSuite({name}.class);") }
}

/// Whether any source root has a file for a class of this name, compiled or not.
pub fn has_source(class: &str, inputs: &Inputs) -> bool {
    let mut roots = inputs.projects.iter().flat_map(|project| project.sources.iter().chain(&project.test_sources));
    roots.any(|root| {
        ["java", "kt", "groovy"].iter().any(|kind| root.join(relative(class, kind)).symlink_metadata().is_ok())
    })
}

fn create(root: &Path, file: &TestFile, inputs: &Inputs) -> Result<PathBuf> {
    let path = root.join(relative(&file.class, "java"));
    let created = fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| File::create_new(&path));
    match created.and_then(|mut out| out.write_all(encoded(file, inputs).as_bytes())) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(Failure::Input(format!(
            "{} has appeared meanwhile and is left as it is; run the command again",
            path.display()
        ))),
        written => written.map_err(Failure::io("write", &path)).map(|()| path),
    }
}

/// UTF-8 where the project's sources are, and else ASCII with Java's escapes, which every usual encoding reads alike.
fn encoded(file: &TestFile, inputs: &Inputs) -> String {
    let mut projects = inputs.projects.iter().filter(|project| project.test_sources.contains(&file.root));
    if projects
        .all(|it| it.encoding.as_ref().is_none_or(|name| name.replace(['-', '_'], "").eq_ignore_ascii_case("utf8")))
    {
        return file.text.clone();
    }
    let escape = |unit: u16| {
        u8::try_from(unit)
            .ok()
            .filter(u8::is_ascii)
            .map_or_else(|| format!("\\u{unit:04x}"), |byte| char::from(byte).into())
    };
    file.text.encode_utf16().map(escape).collect()
}

fn relative(class: &str, extension: &str) -> PathBuf {
    class.split('.').collect::<PathBuf>().with_extension(extension)
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", firsthand_probes::class_id(bytes))
}
