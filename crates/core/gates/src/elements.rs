//! The parts of a project that a rule judges one by one.

use std::collections::BTreeMap;

use firsthand_analysis::{Analysis, Globs, MethodId, parameters};

use crate::Rule;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Bundle,
    Package,
    SourceFile,
    Class,
    Method,
}

pub(crate) struct Part {
    /// As JaCoCo names it.
    pub name: String,
    /// By source file, then by class.
    pub methods: Vec<MethodId>,
}

impl Element {
    pub const ALL: [Self; 5] = [Self::Bundle, Self::Package, Self::SourceFile, Self::Class, Self::Method];

    pub fn name(self) -> &'static str {
        ["BUNDLE", "PACKAGE", "SOURCEFILE", "CLASS", "METHOD"][self as usize]
    }
}

/// The parts that a rule's globs select, with all their methods.
pub(crate) fn selected(analysis: &Analysis<'_>, rule: &Rule, bundle: &str) -> Vec<Part> {
    let mut classes: Vec<_> = analysis.classes.iter().enumerate().collect();
    classes.sort_by_key(|(_, class)| class.file);
    // Each part has JaCoCo's name, a number that tells namesakes apart, and other spellings for globs to match.
    let mut parts = BTreeMap::<(String, Option<MethodId>), (Vec<String>, Vec<MethodId>)>::new();
    for (at, class) in classes.into_iter().filter(|(_, class)| class.is_reported()) {
        let methods = (0..class.methods.len()).map(|method| MethodId { class: at, method });
        let dotted = class.name.replace('$', ".");
        let mut add = |name: &str, own, others, methods: &[MethodId]| {
            parts.entry((name.to_owned(), own)).or_insert((others, Vec::new())).1.extend(methods);
        };
        let all: Vec<_> = methods.collect();
        match rule.element {
            Element::Bundle => add(bundle, None, Vec::new(), &all),
            Element::Package if class.package().is_empty() => add("default", None, Vec::new(), &all),
            Element::Package => add(class.package(), None, Vec::new(), &all),
            Element::SourceFile => {
                let name = &analysis.files[class.file].name;
                add(name, None, vec![name.replace('/', ".")], &all);
            }
            Element::Class => add(&dotted, Some(all[0]), vec![class.name.to_string()], &all),
            Element::Method => {
                for id in all {
                    let (name, descriptor) = (analysis[id].name(), analysis[id].descriptor());
                    let simple = dotted[class.package().len()..].trim_start_matches('.');
                    let spelt = |qualified| match name {
                        "<clinit>" => format!("{dotted}.static {{...}}"),
                        "<init>" => format!("{dotted}.{simple}({})", parameters(descriptor, qualified)),
                        _ => format!("{dotted}.{name}({})", parameters(descriptor, qualified)),
                    };
                    add(&spelt(true), Some(id), vec![spelt(false), format!("{}#{name}", class.name)], &[id]);
                }
            }
        }
    }
    let (includes, excludes) = (Globs::new(&rule.includes), Globs::new(&rule.excludes));
    let selected = parts.into_iter().filter_map(|((name, _), (others, methods))| {
        let matched = |globs: &Globs| globs.matches(&name) || others.iter().any(|other| globs.matches(other));
        ((includes.is_empty() || matched(&includes)) && !matched(&excludes)).then_some(Part { name, methods })
    });
    selected.collect()
}
