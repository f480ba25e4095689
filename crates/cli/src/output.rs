//! Writes the files that the user asks for.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use firsthand_report::{Block, Table, printable, write_page};
use firsthand_worker::{Error, Result};

pub fn is_stdout(file: &Path) -> bool {
    file == Path::new("-")
}

/// Refuses outputs that would overwrite each other or an input.
pub fn check_distinct<'p>(outputs: impl Iterator<Item = &'p PathBuf>, inputs: &[PathBuf]) -> Result<()> {
    let identity = |path: &PathBuf| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_default();
    let mut taken: Vec<_> = inputs.iter().map(identity).collect();
    for output in outputs {
        if taken.contains(&identity(output)) {
            return Err(Error::Input(format!(
                "{} is named twice, and would be overwritten; give each output a file of its own",
                output.display()
            )));
        }
        taken.push(identity(output));
    }
    Ok(())
}

/// Creates the file and its folders. `-` is standard output.
pub fn write(file: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 15, out);
        content(&mut out).and_then(|()| out.flush())
    };
    if is_stdout(file) {
        return check_stdout(fill(&mut io::stdout().lock()));
    }
    let folders = file.parent().map_or(Ok(()), fs::create_dir_all);
    folders.and_then(|()| fill(&mut File::create(file)?)).map_err(Error::io("write", file))
}

/// To standard error.
pub fn print_notes<'n>(notes: impl IntoIterator<Item = &'n String>) {
    for note in notes {
        eprintln!("firsthand: note: {}", printable(note));
    }
}

/// A reader that has seen enough, as `head` has, is no failure.
pub fn check_stdout(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Error::io("write to", "standard output".as_ref())),
    }
}

/// The files of a command whose result is numbers.
#[derive(Debug, clap::Args)]
pub struct TableFiles {
    /// Write all of it as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write its rows as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write one HTML page, with tables and box plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl TableFiles {
    fn all(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.html, &self.json, &self.csv].into_iter().flatten()
    }

    /// Before the work, which is long.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        match self.all().find(|file| file.is_dir()) {
            Some(folder) => Err(Error::Input(format!("{} is a folder; name a file in it", folder.display()))),
            None => check_distinct(self.all(), inputs),
        }
    }

    /// Whether standard output is left for the summary.
    pub fn prints(&self) -> bool {
        !self.all().any(|file| is_stdout(file))
    }

    /// The one that a reader is best sent to.
    pub fn fullest(&self) -> Option<&Path> {
        self.all().next().map(PathBuf::as_path)
    }

    /// `title` is that of the HTML `page`.
    pub fn write(&self, json: &serde_json::Value, rows: &Table, title: &str, page: &[Block]) -> Result<()> {
        if let Some(file) = &self.json {
            write(file, |out| writeln!(out, "{json:#}"))?;
        }
        if let Some(file) = &self.csv {
            write(file, |out| rows.write_csv(out))?;
        }
        if let Some(file) = &self.html {
            write(file, |out| write_page(title, page, out))?;
        }
        Ok(())
    }
}
