//! Names classes and methods as their source does.

use rustc_hash::FxHashMap;

use crate::model::{MAX_NESTING, Nesting};
use crate::names::{is_lambda, parameters};
use crate::{Analysis, Class, MethodId};

/// Sets the source name of every class.
pub(crate) fn assign(classes: &mut [Class]) {
    let by_name: FxHashMap<&str, &Class> = classes.iter().map(|class| (&*class.name, class)).collect();
    let names: Vec<_> = classes.iter().map(|class| class_name(class, &by_name, 0)).collect();
    for (class, name) in classes.iter_mut().zip(names) {
        class.source_name = name;
    }
}

impl Analysis<'_> {
    /// A method as the source names it: `Cart.add(Item, int)`.
    pub fn source_name(&self, id: MethodId) -> String {
        let class = &self.classes[id.class];
        let class_name = &class.source_name;
        let parameters = parameters(self[id].descriptor(), false);
        match self[id].name() {
            _ if class.is_lambda() => format!("lambda in {class_name}"),
            "<init>" => format!("new {class_name}({parameters})"),
            "<clinit>" => format!("static initializer of {class_name}"),
            name if is_lambda(name) => {
                let around = name.split('$').find(|part| !["", "lambda", "anonfun"].contains(part));
                format!("lambda in {class_name}.{}", around.unwrap_or(name))
            }
            // Kotlin appends `$module` to internal members, and `-hash` to those that take value classes.
            name => {
                let plain = name.split(['$', '-']).next().filter(|plain| !plain.is_empty());
                format!("{class_name}.{}({parameters})", plain.unwrap_or(name))
            }
        }
    }
}

fn class_name(class: &Class, by_name: &FxHashMap<&str, &Class>, depth: usize) -> String {
    let Some(nesting) = class.outline.nesting.as_ref().filter(|_| depth < MAX_NESTING) else {
        return class.name.without_package().to_owned();
    };
    let outer = by_name.get(nesting.outer.as_str());
    let outer_name = match outer {
        Some(outer) => class_name(outer, by_name, depth + 1),
        None => nesting.outer.without_package().replace('$', "."),
    };
    if class.is_lambda() {
        return match &nesting.in_method {
            Some(method) if outer.is_none_or(|outer| !outer.is_lambda()) => format!("{outer_name}.{method}"),
            _ => outer_name,
        };
    }
    let constant = outer.and_then(|outer| outer.outline.constants.iter().find(|constant| constant.class == class.name));
    match nesting.simple_name.as_ref().or(constant.map(|constant| &constant.field)) {
        Some(name) => format!("{outer_name}.{name}"),
        None => anonymous_class_name(class, nesting, &outer_name),
    }
}

fn anonymous_class_name(class: &Class, nesting: &Nesting, outer_name: &str) -> String {
    let supertype = class.outline.interfaces.first().or(class.outline.superclass.as_ref());
    let supertype = supertype.map_or("Object", |name| name.simple_name());
    match nesting.in_method.as_deref().filter(|method| !method.starts_with('<') && !is_lambda(method)) {
        Some(method) => format!("{outer_name}.{method}().new {supertype}"),
        None => format!("{outer_name}.new {supertype}"),
    }
}
