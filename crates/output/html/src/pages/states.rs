//! The state machines of a file's classes, as `firsthand states` left them.

use serde_json::{Value, json};

use crate::context::Context;
use crate::site::Machines;

pub(super) fn page(context: &Context<'_>, file: usize) -> Vec<Value> {
    let of_class = |machines: &Machines| {
        let name = &context.analysis.classes[machines.class].source_name;
        json!({ "name": name, "older": machines.is_older, "found": machines.states_json, "pictures": machines.svgs })
    };
    in_file(context, file).map(of_class).collect()
}

pub(super) fn has_any(context: &Context<'_>, file: usize) -> bool {
    in_file(context, file).next().is_some()
}

fn in_file<'a>(context: &Context<'a>, file: usize) -> impl Iterator<Item = &'a Machines> {
    let classes = &context.analysis.classes;
    context.site.machines.iter().filter(move |machines| classes[machines.class].file == file)
}
