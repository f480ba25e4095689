//! The parts of a project that a rule judges one by one.

use std::collections::BTreeMap;

use firsthand_analysis::{Analysis, Class, Globs, MethodId, parameters};

use crate::{Element, Rule};

pub(crate) struct Part {
    /// As JaCoCo names it.
    pub name: String,
    /// The same, unless it is a class or method of Kotlin.
    pub source_name: String,
    /// By source file, then by class.
    pub methods: Vec<MethodId>,
}

/// The parts that a rule's globs select, with all their methods.
pub(crate) fn selected(analysis: &Analysis<'_>, rule: &Rule, bundle: &str) -> Vec<Part> {
    let mut classes: Vec<_> = analysis.classes.iter().enumerate().filter(|(_, class)| class.is_reported()).collect();
    classes.sort_by_key(|(_, class)| class.file);
    let mut parts = BTreeMap::<PartKey, Vec<MethodId>>::new();
    for (position, class) in classes {
        let methods: Vec<_> = (0..class.methods.len()).map(|method| MethodId { class: position, method }).collect();
        let part_size = if rule.element == Element::Method { 1 } else { methods.len() };
        for methods in methods.chunks(part_size) {
            parts.entry(PartKey::new(analysis, rule.element, bundle, methods[0])).or_default().extend(methods);
        }
    }
    let includes = Globs::new(&rule.includes);
    let excludes = Globs::new(&rule.excludes);
    let mut selected = Vec::new();
    for (key, methods) in parts {
        let source_name = kotlin_name(analysis, rule.element, methods[0]).unwrap_or_else(|| key.name.clone());
        // Globs are JaCoCo's, so `*get*` must not start to match `getter of`. The whole name will do, though.
        let is_included = includes.is_empty() || key.matches(&includes) || rule.includes.contains(&source_name);
        if is_included && !key.matches(&excludes) && !rule.excludes.contains(&source_name) {
            selected.push(Part { name: key.name, source_name, methods });
        }
    }
    selected
}

/// What JaCoCo calls the class or method that has this method, or is it.
pub fn jacoco_name(analysis: &Analysis<'_>, element: Element, id: MethodId) -> String {
    PartKey::new(analysis, element, "", id).name
}

fn kotlin_name(analysis: &Analysis<'_>, element: Element, id: MethodId) -> Option<String> {
    match element {
        _ if !analysis.classes[id.class].is_kotlin() => None,
        Element::Class => Some(analysis.qualified_name(id.class)),
        Element::Method => Some(analysis.source_name(id)),
        Element::Bundle | Element::Package | Element::SourceFile => None,
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartKey {
    /// As JaCoCo names it.
    name: String,
    /// Tells classes or methods of one name apart.
    first_method: Option<MethodId>,
    /// Globs match these too.
    other_spellings: Vec<String>,
}

impl PartKey {
    /// Of the part that has this method, and for a class as its first.
    fn new(analysis: &Analysis<'_>, element: Element, bundle: &str, id: MethodId) -> Self {
        let class = &analysis.classes[id.class];
        let plain = |name: &str| Self { name: name.to_owned(), first_method: None, other_spellings: Vec::new() };
        match element {
            Element::Bundle => plain(bundle),
            Element::Package if class.package().is_empty() => plain("default"),
            Element::Package => plain(class.package()),
            Element::SourceFile => {
                let path = &analysis.files[class.file].name;
                Self { other_spellings: vec![path.replace('/', ".")], ..plain(path) }
            }
            Element::Class => Self {
                name: class.name.replace('$', "."),
                first_method: Some(id),
                other_spellings: vec![class.name.to_string()],
            },
            Element::Method => {
                let method = &analysis[id];
                let name_with =
                    |qualified| method_name(class, method.name(), &parameters(method.descriptor(), qualified));
                let other_spellings = vec![name_with(false), format!("{}#{}", class.name, method.name())];
                Self { name: name_with(true), first_method: Some(id), other_spellings }
            }
        }
    }

    fn matches(&self, globs: &Globs) -> bool {
        globs.matches(&self.name) || self.other_spellings.iter().any(|spelling| globs.matches(spelling))
    }
}

fn method_name(class: &Class, method: &str, parameters: &str) -> String {
    let dotted = class.name.replace('$', ".");
    let without_package = dotted[class.package().len()..].trim_start_matches('.');
    match method {
        "<clinit>" => format!("{dotted}.static {{...}}"),
        "<init>" => format!("{dotted}.{without_package}({parameters})"),
        _ => format!("{dotted}.{method}({parameters})"),
    }
}
