//! Numbered folders and jars in one scratch folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use firsthand_project::io_error;

use crate::error::Result;
use crate::scratch::Scratch;

#[derive(Debug)]
pub struct Folders {
    scratch: Scratch,
    made: AtomicUsize,
}

impl Folders {
    pub fn new() -> Result<Self> {
        Ok(Self { scratch: Scratch::new()?, made: AtomicUsize::new(0) })
    }

    pub fn root(&self) -> &Path {
        self.scratch.path()
    }

    pub fn folder(&self) -> Result<PathBuf> {
        let folder = self.root().join(self.made.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&folder).map_err(io_error("create", &folder))?;
        Ok(folder)
    }

    pub fn folder_with<N: AsRef<Path>, B: AsRef<[u8]>>(
        &self,
        files: impl IntoIterator<Item = (N, B)>,
    ) -> Result<PathBuf> {
        let folder = self.folder()?;
        write_files(&folder, files)?;
        Ok(folder)
    }

    pub fn jar_with(&self, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<PathBuf> {
        let path = self.folder()?.join("classes.jar");
        let written = || -> io::Result<()> {
            let mut jar = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
            let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            for (name, bytes) in files {
                jar.start_file(name, stored)?;
                jar.write_all(&bytes)?;
            }
            fs::write(&path, jar.finish()?.into_inner())
        };
        written().map_err(io_error("write", &path))?;
        Ok(path)
    }
}

/// The files are named by relative paths.
pub fn write_files<N: AsRef<Path>, B: AsRef<[u8]>>(
    folder: &Path,
    files: impl IntoIterator<Item = (N, B)>,
) -> Result<()> {
    for (name, bytes) in files {
        let file = folder.join(name);
        let written = fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(&file, bytes));
        written.map_err(io_error("write", &file))?;
    }
    Ok(())
}
