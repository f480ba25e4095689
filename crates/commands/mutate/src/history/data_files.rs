//! Digests of the data files and inherited variables that a verdict rests on.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use firsthand_project::digest::{self, hex, mix, of_text};
use firsthand_project::{Project, Secrets, lock};
use firsthand_worker::{AccessKind, Footprint, real_path};
use rustc_hash::FxHashMap;

use super::format::Input;

/// Files as they are now. Each is looked at once.
#[derive(Debug)]
pub struct DataFiles {
    root: PathBuf,
    secrets: Secrets,
    digests: Mutex<FxHashMap<(PathBuf, AccessKind), u64>>,
}

impl DataFiles {
    pub fn of(project: &Project) -> Self {
        Self { root: real_path(&project.root), secrets: Secrets::of(&project.launch), digests: Mutex::default() }
    }

    pub fn describe(&self, reads: &Footprint) -> Vec<Input> {
        let mut inputs = Vec::new();
        for read in &reads.accesses {
            let path = match Path::new(&read.target).strip_prefix(&self.root) {
                _ if read.kind == AccessKind::Variable => read.target.clone(),
                // The name of a file that is there lies in the project anyway.
                Ok(inside) if Path::new(&read.target).exists() => inside.to_string_lossy().replace('\\', "/"),
                Ok(inside) => self.secrets.mask(&inside.to_string_lossy().replace('\\', "/")),
                Err(_) => self.secrets.mask(&read.target),
            };
            inputs.push(Input { digest: self.digest(&path, read.kind), path, access: read.kind });
        }
        inputs
    }

    pub fn is_unchanged(&self, input: &Input) -> bool {
        self.digest(&input.path, input.access) == input.digest
    }

    fn digest(&self, stored: &str, access: AccessKind) -> String {
        if access == AccessKind::Variable {
            // The digest is published, so it has too few bits to confirm a guessed secret.
            let value = env::var_os(stored).map(|value| of_text(&value.to_string_lossy()) as u16);
            return value.map_or("unset".to_owned(), |digest| format!("{digest:04x}"));
        }
        let unmasked = self.secrets.unmask(stored);
        let file = self.root.join(&unmasked);
        let content =
            *lock(&self.digests).entry((file.clone(), access)).or_insert_with(|| digest::of_file(&file, access));
        // A variable may have another value by now, and then names another file.
        hex(mix(&[content, of_text(&unmasked)]))
    }
}
