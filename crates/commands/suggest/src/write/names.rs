//! What new tests and their classes are called.

use firsthand_analysis::camel_case_words;
use firsthand_classfile::ClassName;
use firsthand_testwriter::syntax::{capitalised, simple_name};
use firsthand_testwriter::write;
use firsthand_worker::Starter;

use crate::adapt::{Draft, Form};
use crate::candidates::{Candidate, TwinTest};

/// Binary names for a class of tests of `class`, the best first and without end.
pub fn class_names(class: &str, form: Form) -> impl Iterator<Item = String> {
    match form {
        Form::Pinned => write::class_names(class, "Pinned", "Pinned"),
        Form::Subclass => write::class_names(class, "", "Contract"),
        _ => write::class_names(class, "", "Sibling"),
    }
}

/// The template's own name where that is still true, else one of its pattern.
pub fn test_name(draft: &Draft<'_>, candidates: &[&Candidate]) -> String {
    let candidate = candidates[0];
    let model = &draft.origin.test;
    if draft.form == (Form::Adapted { is_whole: true }) && name_fits(model, candidate) {
        return model.name.method.clone();
    }
    let has_prefix = model.name.method.starts_with("test") || draft.origin.starter == Starter::JUnit3;
    let is_snake_case = model.name.method.starts_with("test_");
    let next_word = |word: &str| if is_snake_case { format!("_{word}") } else { capitalised(word) };

    let mut name = if has_prefix { format!("test{}", next_word(&candidate.name)) } else { candidate.name.clone() };
    if candidate.is_overloaded {
        for parameter in &candidate.parameters {
            name += &next_word(&simple_name(parameter).replace("[]", "Array"));
        }
    }
    for other in candidates.iter().skip(1).take(2).filter(|other| other.name != candidate.name) {
        if !is_snake_case {
            name += "And";
        }
        name += &next_word(&other.name);
    }
    match draft.form {
        Form::Unsupported if is_snake_case => name + "_unsupported",
        Form::Unsupported => name + "IsUnsupported",
        _ if name != candidate.name => name,
        // A test cannot be called `toString`.
        Form::Pinned => name + "IsUnchanged",
        _ => name + "BehavesAsIn" + model.twin_classes.first().map_or("", ClassName::simple_name),
    }
}

/// Whether a test's name has the candidate's in it, and no word that only the twin's class has.
fn name_fits(test: &TwinTest, candidate: &Candidate) -> bool {
    let name = test.name.method.to_lowercase();
    let own_words = lower_case_words(&candidate.class);
    let mut twin_words = test.twin_classes.iter().flat_map(lower_case_words);
    let names_twin = twin_words.any(|word| word.len() > 2 && !own_words.contains(&word) && name.contains(&word));
    name.contains(&candidate.name.to_lowercase()) && !names_twin
}

fn lower_case_words(class: &ClassName) -> Vec<String> {
    camel_case_words(class.simple_name()).into_iter().map(str::to_lowercase).collect()
}
