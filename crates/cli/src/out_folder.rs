//! The `--out` folder of a command that writes tests. No file in it is replaced or removed, unless that command wrote it
//! and it is unchanged.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use firsthand_load::inputs::Inputs;
use firsthand_project::paths;
use firsthand_report::{Notice, Severity};
use firsthand_testwriter::{TestFile, source_path};
use firsthand_worker::{Error, Result};

use crate::console::Console;
use crate::new_tests::create;
use crate::output;

/// Of the list of a command's files, before the version.
const HEADING: &str = "firsthand written files ";
const VERSION: u32 = 1;

#[derive(Debug)]
pub struct OutFolder {
    path: PathBuf,
    list: PathBuf,
    /// What the last run wrote, each with its checksum.
    listed: BTreeMap<PathBuf, String>,
    console: Console,
}

impl OutFolder {
    /// Creates the folder, so that a wrong one is refused before the work.
    pub fn open(path: PathBuf, command: &str, inputs: &Inputs, console: Console) -> Result<Self> {
        let absolute = paths::absolute(&path)?;
        let mut roots = inputs.projects.iter().flat_map(|project| project.sources.iter().chain(&project.test_sources));
        if roots.any(|root| absolute.starts_with(root)) {
            return Err(Error::Input(format!(
                "--out {} is in the sources, and the next run replaces what is in it; use --apply to add tests there",
                path.display()
            )));
        }
        fs::create_dir_all(&path).map_err(Error::io("create the folder", &path))?;
        let list = path.join(format!(".firsthand-{command}"));
        let Some(listed) = parse(&fs::read_to_string(&list).unwrap_or_default()) else {
            let message = format!("a newer Firsthand wrote {}; upgrade, or give another --out", list.display());
            return Err(Error::Input(message));
        };
        Ok(Self { path, list, listed, console })
    }

    /// Whether we wrote it, and nobody has changed it since.
    fn is_ours(&self, name: &Path) -> bool {
        let Some(listed_checksum) = self.listed.get(name) else { return false };
        fs::read(self.path.join(name)).is_ok_and(|bytes| checksum(&bytes) == *listed_checksum)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_taken(&self, class: &str) -> bool {
        let name = source_path(class, "java");
        self.path.join(&name).symlink_metadata().is_ok() && !self.is_ours(&name)
    }

    /// Replaces the last run's files with these.
    pub fn fill(&self, files: &[TestFile], inputs: &Inputs) -> Result<Vec<PathBuf>> {
        self.fill_with(files.iter().map(|file| Ok((file.path(), file.bytes(&inputs.projects)))))
    }

    /// The same for any files, each with its path below the folder and its content.
    pub fn fill_with(&self, files: impl Iterator<Item = Result<(PathBuf, Vec<u8>)>>) -> Result<Vec<PathBuf>> {
        self.remove_our_files()?;
        let mut list = File::create(&self.list).map_err(Error::io("write", &self.list))?;
        let mut add_to_list = |line: String| writeln!(list, "{line}").map_err(Error::io("write", &self.list));
        add_to_list(format!("{HEADING}{VERSION}"))?;
        let mut written = Vec::new();
        for file in files {
            let (name, bytes) = file?;
            add_to_list(format!("{} {}", checksum(&bytes), paths::relative(&name, Path::new(""))))?;
            written.push(self.put(self.path.join(name), &bytes)?);
        }
        Ok(written)
    }

    fn remove_our_files(&self) -> Result<()> {
        for name in self.listed.keys().filter(|name| self.is_ours(name)) {
            let file = self.path.join(name);
            fs::remove_file(&file).map_err(Error::io("remove", &file))?;
        }
        Ok(())
    }

    /// Returns where the bytes are, which is beside `path` if the user has other ones there.
    fn put(&self, path: PathBuf, bytes: &[u8]) -> Result<PathBuf> {
        if path.symlink_metadata().is_err() {
            create(&path, bytes)?;
            return Ok(path);
        }
        if fs::read(&path).is_ok_and(|existing| existing == bytes) {
            return Ok(path);
        }
        let beside = path.with_added_extension("new");
        output::write(&beside, |out| out.write_all(bytes))?;
        let message =
            format!("{} has changes of yours, so the new version is {}", paths::shown(&path), paths::shown(&beside));
        self.console.warn(&[Notice::new(Severity::Warning, "changed_file", message)]);
        Ok(beside)
    }
}

/// None for a later version. A path that leads out of the folder is ignored.
fn parse(list: &str) -> Option<BTreeMap<PathBuf, String>> {
    let mut lines = list.trim_start_matches('\u{feff}').lines();
    let version = lines.next().and_then(|heading| heading.strip_prefix(HEADING)?.trim().parse::<u32>().ok());
    if version.is_some_and(|version| version > VERSION) {
        return None;
    }
    let mut listed = BTreeMap::new();
    for (checksum, name) in lines.filter_map(|line| line.split_once(' ')) {
        let name = PathBuf::from(name);
        if name.components().all(|part| matches!(part, Component::Normal(_))) {
            listed.insert(name, checksum.to_owned());
        }
    }
    Some(listed)
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", firsthand_probes::class_id(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../tests/fixtures/written-files-1.txt");

    #[test]
    fn version_1_is_read_however_it_was_saved() {
        let wanted = BTreeMap::from([
            (PathBuf::from("shop/CartTest.java"), checksum(b"class CartTest {}")),
            (PathBuf::from("shop/all cases.csv"), checksum(b"90,A")),
        ]);
        assert_eq!(parse(SAMPLE), Some(wanted.clone()));
        assert_eq!(parse(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))), Some(wanted));
    }

    #[test]
    fn no_path_leads_out_and_a_later_version_is_refused() {
        assert_eq!(parse("firsthand written files 1\n0 ../a\n0 /b\n0 c/../../d\n"), Some(BTreeMap::new()));
        assert_eq!(parse(&SAMPLE.replace("files 1", "files 2")), None);
    }
}
