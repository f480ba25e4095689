//! New test classes as files, and adding them to the test sources.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use firsthand_project::paths;
use firsthand_testwriter::syntax::{package_of, simple_name};
use firsthand_testwriter::{Listing, TestFile};

use firsthand_analyze::inputs::Inputs;
use firsthand_worker::{Error, Result};

/// For each new class, where it went.
#[derive(Debug)]
pub struct Written<'a> {
    pub folder: &'a Path,
    pub paths: Vec<PathBuf>,
    pub applied: Vec<Option<PathBuf>>,
}

pub fn apply(files: &[TestFile], with_pinned: bool, inputs: &Inputs) -> Result<Vec<Option<PathBuf>>> {
    if files.iter().any(|file| file.root.as_os_str().is_empty()) {
        let message = "--apply does not know where the test sources are; give `firsthand prepare` --test-sources, or copy the new classes from --out";
        return Err(Error::Input(message.to_owned()));
    }
    let add = |file: &TestFile| {
        let (name, bytes) = on_disk(file, inputs);
        create(file.root.join(name), &bytes)
    };
    files.iter().map(|file| (with_pinned || !file.is_pinned).then(|| add(file)).transpose()).collect()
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
            suite.file.as_deref().map_or(suite.class.clone(), paths::shown)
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

/// Its path below a source root, and its content.
pub fn on_disk(file: &TestFile, inputs: &Inputs) -> (PathBuf, Vec<u8>) {
    (relative(&file.class, "java"), encoded(file, inputs).into_bytes())
}

/// Never replaces a file.
pub fn create(path: PathBuf, bytes: &[u8]) -> Result<PathBuf> {
    let created = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(&path));
    match created.and_then(|mut out| out.write_all(bytes)) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(Error::Input(format!(
            "{} has appeared meanwhile and is left as it is; run the command again",
            path.display()
        ))),
        written => written.map_err(Error::io("write", &path)).map(|()| path),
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

pub fn relative(class: &str, extension: &str) -> PathBuf {
    class.split('.').collect::<PathBuf>().with_extension(extension)
}
