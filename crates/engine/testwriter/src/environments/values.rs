//! Other values for the variables and properties that tests are given.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::op;
use firsthand_project::{FORK_NUMBER, Launch};

use crate::read::Bytecode;

/// Properties that start so are read by the JVM, the build tool or the test framework, which accept few values.
const TOOL_PROPERTIES: [&str; 16] = [
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "user.",
    "file.",
    "line.",
    "native.",
    "stdout.",
    "stderr.",
    "junit.",
    "testng.",
    "kotest.",
    "surefire.",
    "org.gradle.",
    "firsthand.",
];
/// A JVM needs these to find its libraries and to read the names of files. One that ends in no letter is a prefix.
const SYSTEM_VARIABLES: [&str; 18] = [
    "PATH",
    "LD_",
    "DYLD_",
    "LANG",
    "LC_",
    "TMP",
    "TMPDIR",
    "TEMP",
    "PWD",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "JAVA_",
    "JDK_",
    "_JAVA_",
    "FIRSTHAND_",
    // Windows keeps the working folder of each drive as `=C:`.
    "=",
];

/// A variable or a property that is not as it is here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    Variable {
        name: String,
        value: String,
    },
    Unset {
        name: String,
    },
    /// One that the JVM has from its start.
    Option {
        name: String,
        value: String,
    },
    /// One that is set once the JVM has started.
    Property {
        name: String,
        value: String,
    },
}

/// Each variable and property gets another value.
pub fn changed(launch: &Launch, bytecode: &Bytecode<'_>) -> Vec<Change> {
    [changed_variables(launch, bytecode), changed_properties(launch), other_system_defaults(launch)].concat()
}

/// A variable that the application asks for in vain gets a value too.
fn changed_variables(launch: &Launch, bytecode: &Bytecode<'_>) -> Vec<Change> {
    let mut variables = inherited(launch);
    variables.extend(launch.env.clone());
    for name in variables_read_by(bytecode) {
        variables.entry(name).or_default();
    }
    variables.retain(|name, _| !is_system_variable(name));
    let change = |(name, value): (String, String)| Some(Change::Variable { name, value: other_value(&value)? });
    variables.into_iter().filter_map(change).collect()
}

fn changed_properties(launch: &Launch) -> Vec<Change> {
    let is_own = |name: &str| !TOOL_PROPERTIES.iter().any(|start| name.starts_with(start));
    let mut changes = Vec::new();
    for (name, value) in properties_in_options(launch) {
        if is_own(name)
            && let Some(value) = other_value(value)
        {
            changes.push(Change::Option { name: name.to_owned(), value });
        }
    }
    for (name, value) in &launch.properties {
        if is_own(name)
            && let Some(value) = other_value(value)
        {
            changes.push(Change::Property { name: name.clone(), value });
        }
    }
    changes
}

/// The defaults of another system, unless the build chooses its own.
fn other_system_defaults(launch: &Launch) -> Vec<Change> {
    let is_given = |name: &str| {
        properties_in_options(launch).any(|(given, _)| given == name) || launch.properties.contains_key(name)
    };
    let mut changes = Vec::new();
    let line_separator = if cfg!(windows) { "\n" } else { "\r\n" };
    for (name, value) in [("line.separator", line_separator), ("file.encoding", "ISO-8859-1")] {
        if !is_given(name) {
            changes.push(Change::Option { name: name.to_owned(), value: value.to_owned() });
        }
    }
    // On every JDK this locale has digits and a calendar of its own.
    let thai = [("user.language.format", "th"), ("user.country.format", "TH"), ("user.variant.format", "TH")];
    for (name, value) in thai {
        changes.push(Change::Option { name: name.to_owned(), value: value.to_owned() });
    }
    // The JVM itself must know its real system when it starts.
    let system = if cfg!(target_os = "linux") { "Mac OS X" } else { "Linux" };
    let processor = if cfg!(target_arch = "aarch64") { "amd64" } else { "aarch64" };
    for (name, value) in [("os.name", system), ("os.arch", processor), ("os.version", "99.9")] {
        if !is_given(name) {
            changes.push(Change::Property { name: name.to_owned(), value: value.to_owned() });
        }
    }
    changes
}

/// The name and the value of each `-D`.
fn properties_in_options(launch: &Launch) -> impl Iterator<Item = (&str, &str)> {
    launch.jvm_options.iter().filter_map(|option| option.strip_prefix("-D")?.split_once('='))
}

/// Only the variables that the build itself sets are left.
pub fn removed(launch: &Launch) -> Vec<Change> {
    let names = inherited(launch).into_keys().filter(|name| !is_system_variable(name));
    names.map(|name| Change::Unset { name }).collect()
}

/// The variables that workers get from this process.
fn inherited(launch: &Launch) -> BTreeMap<String, String> {
    let all = std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    all.filter(|(name, _)| !launch.env.contains_key(name) && !launch.unset_env.contains(name)).collect()
}

fn is_system_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let is_match = |known: &&str| if known.ends_with(['_', '=']) { name.starts_with(known) } else { name == *known };
    SYSTEM_VARIABLES.iter().any(is_match)
}

/// The literals that the application passes to `System.getenv`.
fn variables_read_by(bytecode: &Bytecode<'_>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, class) in bytecode.all() {
        for code in class.methods.iter().filter_map(|method| class.code(method).ok().flatten()) {
            for [before, call] in code.insns.array_windows().filter(|[_, call]| call.op == op::INVOKESTATIC) {
                let callee = call.constant().and_then(|index| class.pool.member(index).ok());
                if callee.is_some_and(|callee| callee.owner == "java/lang/System" && callee.name == "getenv") {
                    names.extend(before.constant().and_then(|index| class.pool.string(index).ok()).map(str::to_owned));
                }
            }
        }
    }
    names.retain(|name| !name.is_empty() && !name.contains(['=', '\0']));
    names
}

/// Another value of the same form, so that code which parses it still can. `None` for a path or the name of a class,
/// where any other would name nothing.
fn other_value(value: &str) -> Option<String> {
    let is_path = value.starts_with(['/', '.']) || value.contains(":\\") || value.starts_with("file:");
    let is_class = value.rsplit_once('.').is_some_and(|(package, class)| {
        package.chars().all(|letter| letter.is_lowercase() || letter.is_numeric() || letter == '.')
            && class.starts_with(char::is_uppercase)
    });
    if is_path || is_class {
        return None;
    }
    if let Ok(flag) = value.parse::<bool>() {
        return Some((!flag).to_string());
    }
    if let Ok(number) = value.parse::<i64>() {
        return Some(number.wrapping_add(1).to_string());
    }
    if value.is_empty() || value.contains(FORK_NUMBER) || value.starts_with("jdbc:") {
        return Some(format!("{value}1"));
    }
    let (scheme, rest) = value.split_at(value.find("://").unwrap_or(0));
    let mut other: String = rest.chars().map(next_letter).collect();
    // Its length must not be pinned either.
    if let Some(last) = other.chars().next_back()
        && last.is_alphanumeric()
    {
        other.push(last);
    }
    Some(format!("{scheme}{other}"))
}

fn next_letter(letter: char) -> char {
    match letter {
        'z' => 'a',
        'Z' => 'A',
        '9' => '1',
        _ if letter.is_ascii_alphanumeric() => char::from(letter as u8 + 1),
        _ => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::other_value;

    #[test]
    fn other_values_keep_their_form() {
        for (value, other) in [
            ("8080", Some("8081")),
            ("true", Some("false")),
            ("", Some("1")),
            ("Az-09", Some("Ba-111")),
            ("https://me:pw@host/", Some("https://nf:qx@iptu/")),
            ("db${surefire.forkNumber}", Some("db${surefire.forkNumber}1")),
            ("/srv/data", None),
            ("org.example.Manager", None),
        ] {
            assert_eq!(other_value(value).as_deref(), other);
        }
    }
}
