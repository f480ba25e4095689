//! `firsthand baseline`, and reading its file.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use firsthand_gates::{Baseline, BaselineError, unknown_classes};
use firsthand_report::count;

use crate::console::Console;
use crate::study;
use firsthand_analyze::Study;
use firsthand_analyze::inputs::{self, Inputs};
use firsthand_project::paths::shown;
use firsthand_worker::{Error, Result};

const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "firsthand-baseline.txt")]
    baseline: PathBuf,
    /// Only take out the gaps that have been closed, and add none
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    study: firsthand_analyze::Options,
    #[command(flatten)]
    console: Console,
}

pub fn run(options: Options) -> Result<()> {
    let (file, name) = (&options.baseline, shown(&options.baseline));
    let old = if options.prune { Some(read(file)?) } else { refuse_to_overwrite(file).map(|()| None)? };
    let inputs = Inputs::load(&options.inputs, true)?;
    let Study { analysis, notices, .. } = study::analyze(&inputs, &options.study, false, None, options.console)?;
    options.console.warn(&notices);
    if let Some(notice) = notices.iter().find(|notice| notice.blocks_rules()) {
        return Err(Error::Input(format!("a baseline needs complete data, but {}", notice.message)));
    }
    if let Some(class) = unknown_classes(&analysis).first() {
        let class = &analysis.classes[*class].name;
        let cause = firsthand_report::why_unknown(&notices, class);
        return Err(Error::Input(format!("a baseline needs complete data, but {class} is unknown: {cause}")));
    }

    let new = old.as_ref().map_or_else(|| Baseline::of(&analysis), |old| old.pruned(&analysis));
    if old.as_ref() != Some(&new) {
        replace(file, &new.replacing(&bytes_of(file)?.unwrap_or_default())).map_err(Error::io("write", file))?;
    }
    let methods = count(new.len(), "method");
    let summary = match old {
        None => format!("wrote the gaps of {methods} to {name}; commit it, and only new gaps will fail a rule"),
        Some(old) if old == new => format!("nothing to prune in {name}, which has the gaps of {methods}"),
        Some(old) => format!("pruned {name}: {} closed, {methods} left", count(old.len() - new.len(), "method")),
    };
    options.console.print(|out| writeln!(out, "Firsthand: {summary}"))
}

pub fn read(file: &Path) -> Result<Baseline> {
    let bytes = bytes_of(file)?.ok_or_else(|| {
        Error::Input(format!(
            "there is no baseline at {}; make it with `firsthand baseline`, `mvn test firsthand:baseline` \
             or `gradle firsthandBaseline`",
            shown(file)
        ))
    })?;
    Baseline::parse(&bytes).map_err(|cause| Error::Input(format!("cannot use {}: {cause}", shown(file))))
}

/// A damaged baseline may be replaced, but no other file.
fn refuse_to_overwrite(file: &Path) -> Result<()> {
    match bytes_of(file)?.filter(|bytes| !bytes.is_empty()).map(|bytes| Baseline::parse(&bytes)) {
        Some(Err(cause @ (BaselineError::Foreign | BaselineError::Newer(_)))) => {
            Err(Error::Input(format!("not overwriting {}: {cause}", shown(file))))
        }
        _ => Ok(()),
    }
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
fn replace(file: &Path, text: &str) -> std::io::Result<()> {
    let target = fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    let partial = target.with_added_extension(format!("{}.partial", std::process::id()));
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&partial, text).and_then(|()| fs::rename(&partial, &target)).inspect_err(|_| {
        let _ = fs::remove_file(&partial);
    })
}
