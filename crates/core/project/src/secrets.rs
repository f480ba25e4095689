//! Keeps the values of variables, properties and JVM options out of what we write.

use std::cmp::Reverse;

use crate::Launch;

/// A shorter value, such as `true` or `UTF-8`, also occurs by chance.
const SHORTEST: usize = 6;

/// The values that a test JVM is given, each with the name that stands in for it.
#[derive(Debug, Clone, Default)]
pub struct Secrets {
    /// The longest first, since one may hold another.
    all: Vec<Secret>,
}

#[derive(Debug, Clone)]
struct Secret {
    /// `${name}`.
    placeholder: String,
    value: String,
}

impl Secrets {
    /// Those of the launch, and the variables that a worker inherits from this process.
    pub fn of(launch: &Launch) -> Self {
        let mut secrets = Self::default();
        for option in &launch.jvm_options {
            if let Some((name, value)) = option.split_once('=') {
                secrets.add(name.trim_start_matches("-D"), value);
            }
        }
        for (name, value) in launch.properties.iter().chain(&launch.env) {
            secrets.add(name, value);
        }
        for (name, value) in std::env::vars_os() {
            secrets.add(&name.to_string_lossy(), &value.to_string_lossy());
        }
        secrets.all.sort_by_key(|secret| Reverse(secret.value.len()));
        secrets
    }

    fn add(&mut self, name: &str, value: &str) {
        if value.len() >= SHORTEST {
            self.all.push(Secret { placeholder: format!("${{{name}}}"), value: value.to_owned() });
        }
    }

    /// The text with `${name}` for each value in it.
    pub fn mask(&self, text: &str) -> String {
        self.all.iter().fold(text.to_owned(), |text, secret| text.replace(&secret.value, &secret.placeholder))
    }

    /// Undoes [`Self::mask`], with today's values.
    pub fn unmask(&self, text: &str) -> String {
        self.all.iter().fold(text.to_owned(), |text, secret| text.replace(&secret.placeholder, &secret.value))
    }
}
