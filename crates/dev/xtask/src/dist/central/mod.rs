//! `cargo xtask bundle`: the Maven plugin as the signed archive that the Central Portal takes.

mod gpg;
mod rules;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use firsthand_testkit::files;
use firsthand_testkit::plugin::VERSION;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::rules::Bundle;
use super::folders;

/// Signs the Maven plugin that `cargo xtask dist` has published, and packs it if it meets Maven Central's rules.
pub fn run() -> Result<()> {
    let archive = folders::central_bundle();
    // A refused bundle must not leave an older one to be uploaded.
    if archive.exists() {
        fs::remove_file(&archive)?;
    }
    let bundle = read_and_sign(&folders::repository())?;
    let violations = rules::check(&bundle);
    ensure!(violations.is_empty(), "Maven Central would refuse the bundle:\n  {}", violations.join("\n  "));
    write_zip(&bundle, &archive).with_context(|| format!("cannot write {}", archive.display()))?;
    println!("{} has {} files, and meets Maven Central's rules", archive.display(), bundle.len());
    Ok(())
}

/// Takes only the folder of this version: Central writes `maven-metadata.xml` itself.
fn read_and_sign(repository: &Path) -> Result<Bundle> {
    let folder = format!("dev/firsthand/firsthand-maven-plugin/{VERSION}");
    let published = files::walk(&repository.join(&folder));
    ensure!(!published.is_empty(), "{} lacks {folder}; run `cargo xtask dist` first", repository.display());
    let mut bundle = Bundle::new();
    for file in published {
        let entry = format!("{folder}/{}", file.file_name().unwrap_or_default().display());
        if rules::is_artifact(&entry) {
            bundle.insert(format!("{entry}.asc"), gpg::sign(&file)?);
        }
        let contents = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        bundle.insert(entry, contents);
    }
    Ok(bundle)
}

fn write_zip(bundle: &Bundle, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for (entry, contents) in bundle {
        zip.start_file(entry, SimpleFileOptions::default())?;
        zip.write_all(contents)?;
    }
    zip.finish()?;
    Ok(())
}
