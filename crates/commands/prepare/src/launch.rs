//! The options of `firsthand prepare` whose values may be secret.

use std::collections::BTreeMap;

use firsthand_project::Launch;

/// The JVM takes the value of these as the next word too.
const MODULE_OPTIONS: [&str; 9] = [
    "--add-exports",
    "--add-modules",
    "--add-opens",
    "--add-reads",
    "--enable-native-access",
    "--limit-modules",
    "--module-path",
    "--patch-module",
    "--upgrade-module-path",
];

#[derive(Debug, clap::Args)]
#[group(id = "launch")]
pub struct Options {
    /// An option of the test JVM (repeatable)
    #[arg(long, value_name = "OPT", allow_hyphen_values = true)]
    jvm_option: Vec<String>,
    /// A system property that is set after the test JVM has started (repeatable)
    #[arg(long, value_name = "K=V", value_parser = setting)]
    property: Vec<Setting>,
    /// An environment variable of the test JVM (repeatable)
    #[arg(long, value_name = "K=V", value_parser = setting)]
    env: Vec<Setting>,
    /// An environment variable that the test JVM does not inherit (repeatable)
    #[arg(long, value_name = "NAME")]
    unset_env: Vec<String>,
    /// A setting of the test framework, by Surefire's name: listener, configurationParameters, suiteXmlFiles (repeatable)
    #[arg(long, value_name = "K=V", value_parser = setting)]
    framework: Vec<Setting>,
    /// The highest number that ${surefire.forkNumber} may stand for [default: any]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    forks: Option<u32>,
}

#[derive(Debug, Clone)]
struct Setting {
    name: String,
    value: String,
}

impl Options {
    pub fn into_launch(self) -> Launch {
        Launch {
            jvm_options: one_word_each(self.jvm_option),
            properties: by_name(self.property),
            env: by_name(self.env),
            unset_env: self.unset_env,
            framework: by_name(self.framework),
            forks: self.forks,
        }
    }
}

fn setting(text: &str) -> Result<Setting, &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok(Setting { name: name.to_owned(), value: value.to_owned() }),
        _ => Err("write it as NAME=value"),
    }
}

fn by_name(settings: Vec<Setting>) -> BTreeMap<String, String> {
    settings.into_iter().map(|setting| (setting.name, setting.value)).collect()
}

/// Joins `--add-opens` and its value with `=`, so that each option can be judged and moved by itself.
pub fn one_word_each(words: Vec<String>) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for word in words {
        match options.last_mut() {
            Some(last) if MODULE_OPTIONS.contains(&last.as_str()) => *last = format!("{last}={word}"),
            _ => options.push(word),
        }
    }
    options
}
