//! The values that a POM, a `firsthand` block or the command line gives the parameters.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::parameters::{self, Kind, Parameter};

#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Settings {
    pub by_name: BTreeMap<String, Value>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Text(String),
    List(Vec<Value>),
    /// In a POM's list.
    Element {
        name: String,
        content: Box<Value>,
    },
}

impl Settings {
    /// `None` also if it is empty, as a CI variable for the base of a pull request is in other builds, or if Maven has
    /// left a `${property}` in it that nothing defines.
    pub fn text(&self, name: &str) -> Option<&str> {
        let text = self.by_name.get(name)?.text()?;
        (!text.is_empty() && !is_undefined(text)).then_some(text)
    }

    /// A bare `-Pfirsthand.skip` has the empty value.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let text = self.by_name.get(name)?.text()?;
        as_flag(text)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub fn is_off(&self, name: &str) -> bool {
        self.flag(name) == Some(false)
    }

    /// What the parameter's option is given, once or several times. A flag that is on has one empty value.
    pub fn values(&self, parameter: &Parameter) -> Vec<String> {
        let name = parameter.name;
        match (parameter.kind, self.by_name.get(name)) {
            (_, None) => Vec::new(),
            (Kind::Flag, _) => Vec::from_iter(self.is_on(name).then(String::new)),
            // An empty bound is refused by the command, and never taken for no rule.
            (Kind::Bound, Some(Value::Text(text))) => vec![text.trim().to_owned()],
            (Kind::Rules, Some(value)) => value.children().iter().flat_map(rule_texts).collect(),
            (Kind::List | Kind::Paths, _) => self.items(name, ','),
            (Kind::Lists, _) => self.items(name, ';'),
            _ => filled(self.text(name).into_iter()),
        }
    }

    /// A list is written as its items, or as one text with separators.
    pub fn items(&self, name: &str, separator: char) -> Vec<String> {
        match self.by_name.get(name) {
            Some(Value::List(items)) => filled(items.iter().filter_map(Value::text)),
            _ => filled(self.text(name).unwrap_or_default().split(separator)),
        }
    }

    /// Reads both `<key>value</key>` and `<property><name/><value/></property>`.
    pub fn map(&self, name: &str) -> BTreeMap<String, String> {
        let mut entries = BTreeMap::new();
        for entry in self.by_name.get(name).map_or(&[][..], Value::children) {
            let Value::Element { name, content } = entry else { continue };
            let spelled_out = entry.child("name").filter(|_| name == "property");
            let (key, value) = spelled_out.map_or((name.as_str(), content.text()), |key| (key, entry.child("value")));
            entries.insert(key.to_owned(), value.filter(|text| !is_undefined(text)).unwrap_or_default().to_owned());
        }
        entries
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        parameters::named(name).map(|parameter| self.values(parameter)).unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.list(name).is_empty()
    }

    /// The options of the rules that a recording is enough for, the baseline aside.
    pub fn coverage_rules(&self) -> Vec<String> {
        let rules = parameters::of("rule").filter(|rule| rule.kind != Kind::Path && !rule.has_scope("mutate"));
        rules.flat_map(|rule| options(rule, self.values(rule))).collect()
    }

    pub fn has_coverage_rules(&self) -> bool {
        !self.coverage_rules().is_empty() || self.has("baseline")
    }
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text.trim()),
            Self::Element { content, .. } => content.text(),
            Self::List(_) => None,
        }
    }

    /// The text of the element of this name in it.
    fn child(&self, wanted: &str) -> Option<&str> {
        let is_wanted = |child: &&Value| matches!(child, Self::Element { name, .. } if name == wanted);
        self.children().iter().find(is_wanted)?.text()
    }

    pub fn children(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            Self::Element { content, .. } => content.children(),
            Self::Text(_) => &[],
        }
    }
}

/// `--option=value` for each value, so that a value may start with a dash.
pub fn options(parameter: &Parameter, values: impl IntoIterator<Item = String>) -> Vec<String> {
    let word = |value| match parameter.kind {
        Kind::Flag => format!("--{}", parameter.option),
        _ => format!("--{}={value}", parameter.option),
    };
    values.into_iter().map(word).collect()
}

pub fn with_option(option: &str, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<String> {
    paths.into_iter().map(|path| format!("--{option}={}", path.as_ref().display())).collect()
}

pub fn option(option: &str, path: impl AsRef<Path>) -> Vec<String> {
    with_option(option, [path])
}

pub fn as_flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "" | "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

pub fn is_undefined(text: &str) -> bool {
    text.starts_with("${") && text.find('}') == Some(text.len() - 1)
}

fn filled<'t>(texts: impl Iterator<Item = &'t str>) -> Vec<String> {
    texts.map(str::trim).filter(|text| !text.is_empty() && !is_undefined(text)).map(str::to_owned).collect()
}

/// The values of `--rule`, one for each limit. That option judges the words, and refuses a rule without a limit.
fn rule_texts(rule: &Value) -> Vec<String> {
    if let Value::Text(text) = rule {
        return vec![text.clone()];
    }
    let mut shared = Vec::new();
    let mut limits = Vec::new();
    for part in rule.children() {
        match part {
            Value::Element { name, content } if name == "limits" => limits.extend(content.children()),
            _ => shared.extend(pairs(part)),
        }
    }
    let with_limit = |limit: &Value| {
        let own = limit.children().iter().flat_map(pairs);
        shared.iter().cloned().chain(own).collect::<Vec<_>>().join(",")
    };
    if limits.is_empty() { vec![shared.join(",")] } else { limits.into_iter().map(with_limit).collect() }
}

/// `name=value` for an element, or for each item of its list.
fn pairs(element: &Value) -> Vec<String> {
    let Value::Element { name, content } = element else { return Vec::new() };
    let texts: Vec<_> = match &**content {
        Value::List(items) => items.iter().filter_map(Value::text).collect(),
        single if name.ends_with("cludes") => single.text().unwrap_or_default().split(',').collect(),
        single => Vec::from_iter(single.text()),
    };
    texts.into_iter().filter(|text| !text.is_empty()).map(|text| format!("{name}={text}")).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn element(name: &str, content: serde_json::Value) -> serde_json::Value {
        json!({"name": name, "content": content})
    }

    #[test]
    fn a_rule_of_a_pom_gives_one_option_for_each_limit() {
        let limit = |counter: &str| {
            element("limit", json!([element("counter", json!(counter)), element("minimum", json!(" 1 "))]))
        };
        let rule = json!([
            element("element", json!("CLASS")),
            element("limits", json!([limit("LINE"), limit("BRANCH")])),
            element("excludes", json!([element("exclude", json!("*Dto")), element("exclude", json!("a.B"))])),
        ]);
        let settings = json!({"rules": [element("rule", rule)], "minMutationScore": "1", "minLineCoverage": "80%"});
        let settings: Settings = serde_json::from_value(settings).unwrap();
        let expected = [
            "--min-line-coverage=80%",
            "--rule=element=CLASS,excludes=*Dto,excludes=a.B,counter=LINE,minimum=1",
            "--rule=element=CLASS,excludes=*Dto,excludes=a.B,counter=BRANCH,minimum=1",
        ];
        assert_eq!(settings.coverage_rules(), expected);
    }

    #[test]
    fn lists_are_split_by_their_kind_and_an_undefined_property_is_no_value() {
        let given = json!({"excludes": "a.*, b.*,", "branches": "add;add,sum", "changedSince": "${base}", "apply": ""});
        let settings: Settings = serde_json::from_value(given).unwrap();
        assert_eq!(settings.list("excludes"), ["a.*", "b.*"]);
        assert_eq!(settings.list("branches"), ["add", "add,sum"]);
        assert!(!settings.has("changedSince") && settings.is_on("apply"));
    }
}
