//! The state machines of a file's classes, as `firsthand states` left them.

use serde_json::{Value, json};

use crate::context::Context;

#[derive(Debug)]
pub struct Machines {
    /// The position in the analysis's classes.
    pub class: usize,
    /// Whether the tests have run again since.
    pub is_older: bool,
    /// A class of `firsthand states --json`.
    pub found: Value,
    /// For each of its machines, the text of its SVG.
    pub pictures: Value,
}

pub(super) fn in_file<'a>(context: &Context<'a>, file: usize) -> impl Iterator<Item = &'a Machines> {
    let classes = &context.analysis.classes;
    context.site.machines.iter().filter(move |it| classes[it.class].file == file)
}

pub(super) fn page(context: &Context<'_>, file: usize) -> Value {
    let class = |it: &Machines| {
        let name = &context.analysis.classes[it.class].source_name;
        json!({ "name": name, "older": it.is_older, "found": it.found, "pictures": it.pictures })
    };
    in_file(context, file).map(class).collect()
}
