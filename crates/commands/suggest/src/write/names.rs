//! What new tests and their classes are called.

use firsthand_worker::Starter;

use crate::adapt::{Draft, Form};
use crate::read::Candidate;
use crate::syntax::{capitalised, simple_name, words};

/// Binary names for a class of tests of `class`, the best first and without end.
pub fn class_names(class: &str, form: Form) -> impl Iterator<Item = String> {
    let (first, later) = match form {
        Form::Pinned => ("Pinned", "Pinned"),
        Form::Subclass => ("", "Contract"),
        _ => ("", "Sibling"),
    };
    firsthand_testwriter::write::class_names(class, first, later)
}

/// The template's own name where that is still true, else one of its pattern.
pub fn test_name(draft: &Draft<'_>, candidates: &[&Candidate]) -> String {
    let candidate = candidates[0];
    let (origin, model) = (&draft.origin, draft.origin.lead.method.as_str());
    let lower = model.to_lowercase();
    let lowered = |class: &String| words(simple_name(class)).into_iter().map(|word| word.to_lowercase());
    let own: Vec<_> = lowered(&candidate.class).collect();
    let names_twin = origin
        .lead
        .twin_classes
        .iter()
        .flat_map(lowered)
        .any(|word| word.len() > 2 && !own.contains(&word) && lower.contains(&word));
    if draft.form == (Form::Adapted { whole: true }) && lower.contains(&candidate.name.to_lowercase()) && !names_twin {
        return model.to_owned();
    }
    let is_snake = model.starts_with("test_");
    let mut name = match model.starts_with("test") || origin.starter == Starter::JUnit3 {
        true if is_snake => format!("test_{}", candidate.name),
        true => format!("test{}", capitalised(&candidate.name)),
        false => candidate.name.clone(),
    };
    for parameter in candidate.parameters.iter().filter(|_| candidate.is_overloaded) {
        let ty = simple_name(parameter).replace("[]", "Array");
        name += &if is_snake { format!("_{ty}") } else { capitalised(&ty) };
    }
    for other in candidates.iter().skip(1).take(2).filter(|other| other.name != candidate.name) {
        name += &if is_snake { format!("_{}", other.name) } else { format!("And{}", capitalised(&other.name)) };
    }
    let ending = match draft.form {
        Form::Refusal => "IsUnsupported".to_owned(),
        // A test cannot be called `toString`.
        Form::Pinned if name == candidate.name => "IsUnchanged".to_owned(),
        _ if name == candidate.name => {
            format!("BehavesAsIn{}", origin.lead.twin_classes.first().map_or("", |twin| simple_name(twin)))
        }
        _ => String::new(),
    };
    if is_snake && !ending.is_empty() { format!("{name}_unsupported") } else { name + &ending }
}
