//! Descriptions, data folders and class roots on a real file system.

mod classes;
mod data;
mod description;
mod inputs;
mod modules;

use std::fs;
use std::path::Path;

fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}
