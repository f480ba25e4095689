//! The files and folders that tests read, without those that they made themselves.

use std::path::{Path, PathBuf};

use firsthand_project::digest::ABSENT;
use firsthand_project::paths::{absolute, relative};
use firsthand_rundata::{AccessKind, Dependency, Input};
use jni::jni_str;

use super::event::Event;
use super::known_files::FileUse;
use super::places::Place;
use super::readers::{self, Reader};
use super::state::Footprint;
use crate::locks::lock;
use crate::slots::Slot;
use crate::vm::{Env, JObject};

/// The mode of a `RandomAccessFile` that is opened with "r".
const READ_ONLY: i32 = 1;

impl Footprint {
    /// Handles an event whose first value is a path.
    pub(super) fn file_event(
        &self,
        env: &mut Env,
        event: Event,
        path: &JObject,
        second: Option<&JObject>,
        number: i32,
    ) -> Option<Slot> {
        let path = path_of(env, path)?;
        match event {
            Event::Probes => return self.file(env, AccessKind::Probe, &path),
            Event::Lists => return self.file(env, AccessKind::List, &path),
            Event::Reads => return self.file(env, AccessKind::Read, &path),
            Event::OpensRandomly if number == READ_ONLY => return self.file(env, AccessKind::Read, &path),
            Event::OpensRandomly => {
                lock(&self.files).note_created(&path);
                return self.file(env, AccessKind::Read, &path);
            }
            Event::OpensChannel => {
                let options = env.call_string(second?, jni_str!("toString"))?;
                return self.opens_channel(env, &path, &options);
            }
            Event::Copies | Event::Moves => {
                let source = self.file(env, AccessKind::Read, &path);
                if event == Event::Moves {
                    lock(&self.files).note_deleted(&path);
                }
                if let Some(target) = second.and_then(|target| path_of(env, target)) {
                    lock(&self.files).note_replaced(&target);
                }
                return source;
            }
            Event::Wrote => return self.wrote(env, &path),
            Event::OpenedRandomly if number != READ_ONLY => return self.wrote(env, &path),
            Event::OpenedChannel if writes(&env.call_string(second?, jni_str!("toString"))?) => {
                return self.wrote(env, &path);
            }
            Event::OpensOutput if number == 0 => lock(&self.files).note_replaced(&path),
            Event::OpensOutput | Event::Creates => lock(&self.files).note_created(&path),
            Event::Deletes => lock(&self.files).note_deleted(&path),
            Event::MadeTemporary => lock(&self.files).note_replaced(&path),
            Event::Links => lock(&self.files).has_links = true,
            _ => {}
        }
        None
    }

    /// Remembers a `ZipFile` that is one of the project's jars.
    pub(super) fn opened_zip(&self, env: &mut Env, zip: &JObject, file: &JObject) -> Option<Slot> {
        let path = absolute(&path_of(env, file)?).ok()?;
        if let Place::ProjectJar(position) = self.places.of(&path) {
            Self::attach(env, zip, position as u32);
        }
        None
    }

    pub(super) fn reads_zip_entry(&self, env: &mut Env, zip: &JObject, entry: &JObject) -> Option<Slot> {
        Self::attached(env, zip)?;
        let name = env.string_field(entry, jni_str!("name"))?;
        self.resource(env, AccessKind::Resource, &name).slot
    }

    pub(super) fn lists_zip(&self, env: &mut Env, zip: &JObject) -> Option<Slot> {
        let jar = self.places.project_jars.get(Self::attached(env, zip)? as usize)?;
        self.file(env, AccessKind::List, jar)
    }

    /// Says how the tests left the files that they had not found at first.
    pub fn finish(&self) {
        let files = lock(&self.files);
        for (slot, used) in &files.absent {
            if files.is_own(&used.path) && used.path.exists() {
                self.run_file.write_left(*slot, self.inputs.left(&files.inputs[used]));
            }
        }
    }

    fn opens_channel(&self, env: &mut Env, path: &Path, options: &str) -> Option<Slot> {
        let writes = writes(options);
        if writes && options.contains("TRUNCATE_EXISTING") {
            lock(&self.files).note_replaced(path);
        } else if writes && options.contains("CREATE") {
            lock(&self.files).note_created(path);
        }
        if writes && !options.contains("READ") { None } else { self.file(env, AccessKind::Read, path) }
    }

    /// The slot of the dependency that this access is, if it is one.
    pub(super) fn file(&self, env: &mut Env, kind: AccessKind, given: &Path) -> Option<Slot> {
        let path = absolute(given).ok()?;
        let place = self.places.of(&path);
        let class = match place {
            Place::ClassFolder(inside) => relative(inside, "".as_ref()).strip_suffix(".class").map(str::to_owned),
            _ => None,
        };
        let is_left_out = match place {
            Place::Elsewhere | Place::TemporaryFolder => true,
            // A name that is made up at random would be a new input in every run.
            Place::Temporary => !path.exists(),
            // What a loader looks for there is recorded by its name.
            Place::ClassFolder(_) => {
                (class.is_some() || kind == AccessKind::Probe) && readers::is_class_loader(env, &self.calls)
            }
            Place::ProjectJar(_) => {
                kind == AccessKind::Probe || (kind == AccessKind::Read && readers::is_zip_file(env, &self.calls))
            }
            Place::Other => false,
        };
        if is_left_out {
            return None;
        }
        let foreign = lock(&self.files).unless_own(kind, path.clone());
        let Some(path) = foreign else { return self.uses_output(env, kind, &path) };
        let reader = Reader::current(env, &self.calls);
        if reader == Reader::Tool || (reader.is_jdk() && path.starts_with("/etc")) {
            return None;
        }
        if let Some(class) = class.filter(|_| reader.reads_only_metadata()) {
            return self.metadata(&class);
        }
        let moves_with_root = given.is_relative() || self.places.is_in_root(given);
        self.input_of_file(FileUse { kind, path }, moves_with_root, &reader)
    }

    fn input_of_file(&self, used: FileUse, moves_with_root: bool, reader: &Reader) -> Option<Slot> {
        let mut files = lock(&self.files);
        let as_it_is_now = || self.inputs.file(used.kind, &used.path, moves_with_root);
        let input = files.inputs.entry(used.clone()).or_insert_with(as_it_is_now);
        let is_absent = input.digest == ABSENT;
        let slot = self.run_file.dependency(Dependency::Input(Input { library: reader.package(), ..input.clone() }))?;
        if is_absent {
            files.absent.insert(slot, used);
        }
        Some(slot)
    }
}

/// `options` is the text of a set of `OpenOption`s.
fn writes(options: &str) -> bool {
    options.contains("WRITE") || options.contains("APPEND")
}

/// Of a text, a `Path` or a `File`. No method of a `File` is called, since it may be a spy that counts its calls.
fn path_of(env: &mut Env, object: &JObject) -> Option<PathBuf> {
    if let Some(text) = env.string(object) {
        return Some(text.into());
    }
    let is_path = env.class_name_of(object)?.starts_with("sun/nio/fs/");
    let text = if is_path {
        env.call_string(object, jni_str!("toString"))
    } else {
        env.string_field(object, jni_str!("path"))
    };
    // An empty `Path` is the working folder.
    text.map(|text| if text.is_empty() { ".".into() } else { text.into() })
}
