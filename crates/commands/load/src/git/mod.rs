//! What changed in the working tree since it forked from a branch. Git is called, and only to read.

mod patch;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use firsthand_analysis::Change;
use firsthand_project::paths::shown;
use firsthand_worker::{Error, Result};

#[derive(Debug)]
pub struct Changes {
    /// The reference and its merge base, for messages.
    pub base: String,
    top: PathBuf,
    /// By path from the top. A submodule or a nested repository is one entry.
    files: HashMap<PathBuf, Change>,
}

impl Changes {
    /// Includes what is staged, unstaged and untracked.
    pub fn since(reference: &str, folder: &Path) -> Result<Self> {
        let top = git(folder, &["rev-parse", "--show-toplevel"])?.map_err(|cause| {
            Error::Input(format!("--changed-since needs a Git checkout at {} ({cause})", shown(folder)))
        })?;
        let top = fs::canonicalize(&top).map_err(Error::io("locate", top.as_ref()))?;
        let base = merge_base(&top, reference)?;
        let read = |arguments: &[&str]| {
            git(&top, arguments)?.map_err(|cause| Error::Input(format!("`git {}` failed: {cause}", arguments[0])))
        };
        // Each of these options undoes something that a user's configuration can do to a patch.
        let plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", "--submodule=short"];
        let hunks = ["--unified=0", "--inter-hunk-context=0", "--find-renames", "--ignore-space-change"];
        let mut files = patch::parse(&read(&[&["diff"], &plain[..], &hunks, &[&base, "--"]].concat())?);
        // There is no patch of a file that Git takes for binary.
        let counts = read(&["diff", "--numstat", "-z", "--no-renames", "--no-textconv", &base, "--"])?;
        let untracked = read(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let binary = counts.split('\0').filter_map(|entry| entry.strip_prefix("-\t-\t"));
        files.extend(binary.chain(untracked.split_terminator('\0')).map(|path| (path.into(), Change::Whole)));
        Ok(Self { base: format!("{reference} ({})", &base[..base.len().min(9)]), top, files })
    }

    /// `name` is the file's package and name, and `path` where it was found. What is in doubt has changed.
    pub fn of(&self, name: &str, path: Option<&Path>) -> Change {
        let Some(path) = path else {
            let mut namesakes = self.files.iter().filter(|(path, _)| path.file_name() == Path::new(name).file_name());
            return match (namesakes.next(), namesakes.next()) {
                (None, _) => Change::None,
                (Some((path, change)), None) if path.ends_with(name) => change.clone(),
                _ => Change::Whole,
            };
        };
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let Ok(inside) = path.strip_prefix(&self.top) else { return Change::Whole };
        let is_submodule =
            |folder: &Path| self.files.contains_key(folder) && self.top.join(folder).join(".git").exists();
        match self.files.get(inside) {
            Some(change) => change.clone(),
            None if inside.ancestors().any(is_submodule) => Change::Whole,
            None => Change::None,
        }
    }
}

fn merge_base(top: &Path, reference: &str) -> Result<String> {
    let commit = format!("{reference}^{{commit}}");
    let known = match reference.starts_with('-') {
        true => None,
        false => git(top, &["rev-parse", "--verify", "--quiet", &commit])?.ok(),
    };
    if let Some(commit) = &known
        && let Ok(base) = git(top, &["merge-base", commit, "HEAD"])?
    {
        return Ok(base);
    }
    let problem = match known {
        Some(_) => format!("`{reference}` and HEAD have no commit in common"),
        None => format!("Git knows no branch or commit `{reference}`"),
    };
    let advice = match git(top, &["rev-parse", "--is-shallow-repository"])?.as_deref() {
        Ok("true") => {
            " in this shallow clone, which lacks the older history; run `git fetch --unshallow` and fetch that \
             branch, or on GitHub Actions check out with `fetch-depth: 0`"
        }
        _ if known.is_some() => "; name the branch that this one forked from",
        _ => "; fetch it, or name it with its remote, as in origin/main",
    };
    Err(Error::Input(format!("{problem}{advice}")))
}

/// What Git prints, or else its complaint.
fn git(folder: &Path, arguments: &[&str]) -> Result<std::result::Result<String, String>> {
    let mut command = Command::new("git");
    command.current_dir(folder).args(["--no-optional-locks", "-c", "core.quotePath=false"]).args(arguments);
    let output = (command.env_remove("GIT_DIFF_OPTS").output())
        .map_err(|cause| Error::Input(format!("--changed-since cannot run git ({cause}); put it on the PATH")))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}
