//! Which of JaCoCo's `.exec` files in the build folders to merge, and which we may write.
//!
//! A file that JaCoCo writes from a JVM that we record holds nothing that we lack, except the hits of earlier builds,
//! since JaCoCo appends. Merging it would let a deleted test hide a gap. The same goes for a file that we wrote. Both
//! kinds are noted in the data folder, for later builds to know. Other files are judged by their sessions, which tell a
//! copy of such a file, and an old one.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use firsthand_jacoco::{Exec, Session};
use firsthand_project::FORK_NUMBER;
use firsthand_project::paths::absolute;
use firsthand_worker::{Error, Result};
use walkdir::WalkDir;

use crate::build::Build;
use crate::protocol::{Module, TestRun};

/// Maps a file to the run whose JaCoCo agent writes it.
const KNOWN_FILES: &str = "known-exec-files.properties";
/// In place of a run.
const NO_AGENT: &str = "(no agent)";
/// In place of a file: the time at which the build began that started the recording.
const SINCE: &str = "(since)";

/// The files of all modules that share a report.
#[derive(Debug)]
pub struct ExecFiles<'s> {
    build: &'s Build<'s>,
}

#[derive(Debug, Default)]
pub struct Search {
    pub fresh: Vec<PathBuf>,
    /// Those with hits from before the recording.
    pub outdated: Vec<PathBuf>,
}

impl<'s> ExecFiles<'s> {
    pub fn of(build: &'s Build<'s>) -> Self {
        Self { build }
    }

    pub fn search(&self) -> Result<Search> {
        let build = self.build;
        let own_runs = build.counts_own_runs();
        let is_recorded = |module: &&Module| own_runs && module.data().has_runs();
        let has_recording = build.has_shards() || build.members.iter().any(is_recorded);
        let mut search = Search::default();
        for module in build.members.iter().filter(|module| !module.settings.is_off("findJacocoFiles")) {
            // Only a module's own recording tells which of its files are older.
            if is_recorded(module) || !has_recording {
                search_in(module, &mut search)?;
            }
        }
        Ok(search)
    }

    /// Notes that we write a file, so that no module merges it. False if JaCoCo's agent writes it.
    pub fn claim(&self, file: &Path) -> Result<bool> {
        if self.is_written_by_agent(file)? {
            return Ok(false);
        }
        for module in self.build.members.iter().chain([&self.build.home]) {
            update(module, |known| drop(known.insert(key(module, file), NO_AGENT.to_owned())))?;
        }
        Ok(true)
    }

    /// Whether an earlier build claimed a file, and JaCoCo's agent has not taken it since.
    pub fn is_claimed(&self, file: &Path) -> Result<bool> {
        let home = self.build.home;
        Ok(load(home)?.contains_key(&key(home, file)) && !self.is_written_by_agent(file)?)
    }

    fn is_written_by_agent(&self, file: &Path) -> Result<bool> {
        for module in self.build.members.iter().chain([&self.build.home]) {
            if load(module)?.get(&key(module, file)).is_some_and(|writer| writer != NO_AGENT) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

pub fn is_jacoco_agent(jvm_option: &str) -> bool {
    agent_arguments(jvm_option).is_some()
}

/// Notes that a new recording starts, in a build that began at this time.
pub fn note_start(module: &Module, unix_millis: i64) -> Result<()> {
    update(module, |known| drop(known.insert(SINCE.to_owned(), unix_millis.to_string())))
}

/// Notes where JaCoCo writes during a run, recorded or not, if it is attached.
pub fn note_run(module: &Module, run: &TestRun) -> Result<()> {
    let Some(jvm) = &run.jvm else { return Ok(()) };
    update(module, |known| {
        // If JaCoCo has been taken out since, what it left is still not merged, and may be replaced.
        for writer in known.values_mut().filter(|writer| **writer == run.name) {
            NO_AGENT.clone_into(writer);
        }
        for arguments in jvm.launch.jvm_options.iter().filter_map(|option| agent_arguments(option)) {
            let file = jvm.working_dir.join(destination(arguments)).to_string_lossy().replace(FORK_NUMBER, "1");
            known.insert(key(module, file.as_ref()), run.name.clone());
        }
    })
}

fn agent_arguments(jvm_option: &str) -> Option<&str> {
    let value = jvm_option.strip_prefix("-javaagent:")?;
    let (jar, arguments) = value.split_once(".jar=").or_else(|| Some((value.strip_suffix(".jar")?, "")))?;
    jar.rsplit(['/', '\\']).next()?.contains("jacoco").then_some(arguments)
}

/// JaCoCo ends a value only at a comma that another `name=` follows.
fn destination(arguments: &str) -> String {
    let starts_pair = |part: &&str| part.split_once('=').is_some_and(|(name, _)| name.chars().all(char::is_alphabetic));
    let mut parts = arguments.split(',').skip_while(|part| !part.starts_with("destfile="));
    let Some(first) = parts.next() else { return "jacoco.exec".to_owned() };
    let mut path = vec![&first["destfile=".len()..]];
    path.extend(parts.take_while(|part| !starts_pair(part)));
    path.join(",")
}

fn search_in(module: &Module, search: &mut Search) -> Result<()> {
    let mut known = load(module)?;
    let since: i64 = known.remove(SINCE).and_then(|millis| millis.parse().ok()).unwrap_or_default();
    let mut unknown = files_in(&module.build_directory);
    unknown.retain(|file| !known.contains_key(&key(module, file)));
    if unknown.is_empty() {
        return Ok(());
    }
    known.retain(|_, writer| writer != NO_AGENT);
    let of_our_tests: Vec<_> = known.keys().flat_map(|file| sessions(&module.build_directory.join(file))).collect();
    for file in unknown {
        let sessions = sessions(&file);
        if sessions.iter().any(|session| of_our_tests.contains(session)) {
            continue;
        }
        let is_outdated = sessions.iter().any(|session| session.start < since);
        if is_outdated { search.outdated.push(file) } else { search.fresh.push(file) }
    }
    Ok(())
}

/// Those in the build folder and the folders right below it. Resources are copied to `classes` and `test-classes`.
fn files_in(build_directory: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(build_directory).max_depth(2).sort_by_file_name().into_iter().flatten();
    let is_data = |file: &PathBuf| {
        file.extension().is_some_and(|extension| extension == "exec")
            && fs::metadata(file).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
            && !file.parent().is_some_and(|folder| folder.to_string_lossy().ends_with("classes"))
    };
    entries.map(walkdir::DirEntry::into_path).filter(is_data).collect()
}

/// As far as the file can be read. The command names the fault of a broken one.
fn sessions(file: &Path) -> Vec<Session> {
    let mut exec = Exec::default();
    let _ = exec.read(&fs::read(file).unwrap_or_default());
    exec.sessions
}

fn key(module: &Module, file: &Path) -> String {
    let file = absolute(file).unwrap_or_else(|_| file.to_owned());
    file.strip_prefix(&module.build_directory).unwrap_or(&file).display().to_string()
}

fn load(module: &Module) -> Result<HashMap<String, String>> {
    let path = module.data().path().join(KNOWN_FILES);
    match File::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(HashMap::new()),
        opened => opened.and_then(|file| java_properties::read(file).map_err(io::Error::other)).map_err(damaged(&path)),
    }
}

/// Under a lock, since a project's test tasks may run at once.
fn update(module: &Module, change: impl FnOnce(&mut HashMap<String, String>)) -> Result<()> {
    let data = module.data();
    let path = data.path().join(KNOWN_FILES);
    let rewrite = || {
        fs::create_dir_all(data.path())?;
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        file.lock()?;
        let mut known = java_properties::read(&file).map_err(io::Error::other)?;
        change(&mut known);
        file.rewind()?;
        file.set_len(0)?;
        java_properties::write(&file, &known).map_err(io::Error::other)
    };
    rewrite().map_err(damaged(&path))
}

fn damaged(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Input(format!("cannot use {}: {cause}; delete it", path.display()))
}

#[cfg(test)]
mod tests {
    use super::{agent_arguments, destination};

    #[test]
    fn the_agents_file_is_read_as_jacoco_reads_it() {
        let option = "-javaagent:/a b/org.jacoco.agent-runtime.jar=append=true,destfile=/x,y/a.exec,excludes=b";
        assert_eq!(destination(agent_arguments(option).unwrap()), "/x,y/a.exec");
        assert_eq!(destination(agent_arguments("-javaagent:jacocoagent.jar").unwrap()), "jacoco.exec");
        assert_eq!(agent_arguments("-javaagent:/jacoco/mockito.jar"), None);
    }
}
