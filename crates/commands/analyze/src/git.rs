//! What changed in the working tree since it forked from a branch. Git is called, and only to read.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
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
        let mut files = parse(&read(&[&["diff"], &plain[..], &hunks, &[&base, "--"]].concat())?);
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

/// Reads a patch without context and prefixes.
fn parse(patch: &str) -> HashMap<PathBuf, Change> {
    let mut files = HashMap::<_, Vec<_>>::new();
    // An added line can look like a file's header, but only after the first hunk.
    let mut file = PathBuf::new();
    let mut in_header = false;
    for line in patch.split('\n') {
        if line.starts_with("diff --git ") {
            in_header = true;
        } else if let Some(name) = line.strip_prefix("+++ ").filter(|_| in_header) {
            file = unquote(name.trim_end_matches('\t')).into();
        } else if let Some(range) = new_lines(line) {
            in_header = false;
            files.entry(file.clone()).or_default().push(range);
        }
    }
    files.into_iter().map(|(file, ranges)| (file, Change::Lines(ranges))).collect()
}

/// Of `@@ -7,2 +8,3 @@`.
fn new_lines(header: &str) -> Option<Range<u32>> {
    let range = header.strip_prefix("@@ -")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, length) = range.split_once(',').unwrap_or((range, "1"));
    let start = start.parse::<u32>().ok()?;
    let length = length.parse::<u32>().ok()?;
    // Git names the line before a removal.
    let start = start.checked_add((length == 0).into())?;
    Some(start..start.checked_add(length)?)
}

/// Git writes a name with a quote, a backslash or a control character as a C string.
fn unquote(name: &str) -> String {
    let Some(quoted) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return name.to_owned() };
    let mut plain = String::new();
    let mut rest = quoted.chars();
    while let Some(c) = rest.next() {
        plain.extend(match (c == '\\').then(|| rest.next()).flatten() {
            None => Some(c),
            Some(first @ '0'..='3') => {
                let octal: String = [first].into_iter().chain(rest.by_ref().take(2)).collect();
                u8::from_str_radix(&octal, 8).ok().map(char::from)
            }
            Some(letter) => Some("abtnvfr".find(letter).map_or(letter, |at| char::from(7 + at as u8))),
        });
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_go_to_their_file_whatever_its_name_and_content() {
        let patch = "diff --git a b.java a b.java\n--- a b.java\t\n+++ a b.java\t\n@@ -3 +3 @@ x\n-a\n+++ i;\n\
                     @@ -9,2 +8,0 @@\n-a\n-b\ndiff --git x x\n+++ \"ä\\\"\\t\\001.java\"\n@@ -0,0 +1,2 @@\n+a\n+b";
        let files = parse(patch);
        assert_eq!(files[Path::new("a b.java")], Change::Lines(vec![3..4, 9..9]));
        assert_eq!(files[Path::new("ä\"\t\u{1}.java")], Change::Lines(Vec::from_iter(Some(1..3))));
        assert_eq!(files.len(), 2);
    }
}
