//! Build tools ignore a parameter that nothing reads. For a rule, that would be a gate left open.

use crate::parameters::{self, Kind, Parameter};
use crate::protocol::Module;
use crate::settings::{Value, as_flag, is_undefined};

/// The first mistake, as a sentence with its remedy.
pub fn check(modules: &[Module]) -> Result<(), String> {
    for module in modules.iter().filter(|module| !module.settings.is_on("skip")) {
        for (name, value) in &module.settings.by_name {
            match parameters::named(name) {
                Some(parameter) => check_value(parameter, value)?,
                None => check_unknown(name, module.pom_properties.contains(&format!("firsthand.{name}")))?,
            }
        }
    }
    Ok(())
}

fn check_value(parameter: &Parameter, value: &Value) -> Result<(), String> {
    let name = parameter.name;
    let Some(text) = value.text() else { return Ok(()) };
    match parameter.kind {
        Kind::Rules if !text.is_empty() => Err("rules is no property; write the rules in the build file".to_owned()),
        Kind::Flag if as_flag(text).is_none() && !is_undefined(text) => {
            Err(format!("{name} is `{text}`; give true or false"))
        }
        _ => Ok(()),
    }
}

/// Other names are left alone, since a build may have a property such as `firsthand.version`. One that a POM
/// defines for its own use may even be `firsthand.minimum`.
fn check_unknown(name: &str, is_defined_by_pom: bool) -> Result<(), String> {
    let plain = name.to_lowercase().replace(['-', '_', '.'], "");
    let opens_gate = |parameter: &&Parameter| {
        parameter.has_scope("rule") || ["changedSince", "wholeBuild"].contains(&parameter.name)
    };
    let is_close = |parameter: &&Parameter| {
        strsim::levenshtein(&plain, &parameter.name.to_lowercase()) <= 1 + parameter.name.len() / 8
    };
    if let Some(meant) = parameters::ALL.iter().filter(opens_gate).find(is_close) {
        return Err(format!("there is no parameter {name}; did you mean {}?", meant.name));
    }
    if !is_defined_by_pom && ["min", "max", "limit", "rule"].iter().any(|start| plain.starts_with(start)) {
        let bounds: Vec<_> =
            parameters::of("rule").filter(|rule| rule.kind == Kind::Bound).map(|rule| rule.name).collect();
        return Err(format!("there is no parameter {name}; use rules, or one of {}", bounds.join(", ")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check_unknown;

    #[test]
    fn only_names_that_look_like_a_rule_are_refused() {
        assert!(check_unknown("min-line-coverage", true).unwrap_err().contains("did you mean minLineCoverage?"));
        assert!(check_unknown("minMutationScor", false).unwrap_err().contains("did you mean minMutationScore?"));
        assert!(check_unknown("minimum", false).unwrap_err().contains("one of minLineCoverage"));
        assert_eq!(check_unknown("version", false).and(check_unknown("minimum", true)), Ok(()));
    }
}
