//! Reads and replaces the file of a baseline.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::process;

use firsthand_gates::{Baseline, BaselineError};
use firsthand_project::paths::shown;
use firsthand_worker::{Error, Result};

const MAX_BYTES: u64 = 256 << 20;

pub fn read(file: &Path) -> Result<Baseline> {
    let Some(bytes) = bytes_of(file)? else {
        return Err(Error::Input(format!(
            "there is no baseline at {}; make it with `firsthand baseline`, `mvn test firsthand:baseline` \
             or `gradle firsthandBaseline`",
            shown(file)
        )));
    };
    Baseline::parse(&bytes).map_err(|cause| Error::Input(format!("cannot use {}: {cause}", shown(file))))
}

/// A damaged baseline may be replaced, but no other file.
pub fn check_replaceable(file: &Path) -> Result<()> {
    let bytes = bytes_of(file)?.unwrap_or_default();
    if !bytes.is_empty()
        && let Err(cause @ (BaselineError::Foreign | BaselineError::Newer(_))) = Baseline::parse(&bytes)
    {
        return Err(Error::Input(format!("not overwriting {}: {cause}", shown(file))));
    }
    Ok(())
}

pub fn write(file: &Path, baseline: &Baseline) -> Result<()> {
    let earlier = bytes_of(file)?.unwrap_or_default();
    replace(file, &baseline.replacing(&earlier)).map_err(Error::io("write", file))
}

/// `None` if there is no such file.
fn bytes_of(file: &Path) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match File::open(file).and_then(|opened| opened.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", file)(error)),
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(Error::Input(format!("{} is larger than 256 MiB, the limit of a baseline", shown(file))))
        }
        Ok(_) => Ok(Some(bytes)),
    }
}

/// The old file stays whole until the new one is.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let target = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    if let Some(folder) = target.parent() {
        fs::create_dir_all(folder)?;
    }
    let partial = target.with_added_extension(format!("{}.partial", process::id()));
    let replaced = fs::write(&partial, text).and_then(|()| fs::rename(&partial, &target));
    if replaced.is_err() {
        let _ = fs::remove_file(&partial);
    }
    replaced
}
