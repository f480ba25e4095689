//! The ways in which a user may spell a class, a method or a test.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, Class, KotlinName, MethodId, MethodWithoutCode, demangled, parameters};

use super::subject::Subject;
use crate::source_words::name_of_test;
use crate::test_index::{TestClass, TestIndex};

#[derive(Debug)]
pub(super) struct Name {
    /// As [`normalized`] has it.
    pub spelling: String,
    /// What to type for this subject, and for those that it is asked about with.
    pub shown: String,
    pub subject: Subject,
}

impl Name {
    fn new(spelling: &str, shown: &str, subject: Subject) -> Self {
        Self { spelling: normalized(spelling), shown: shown.to_owned(), subject }
    }
}

pub(super) fn all(analysis: &Analysis<'_>, index: &TestIndex<'_>, with_parameters: bool) -> Vec<Name> {
    let mut names = Vec::new();
    for (position, class) in analysis.classes.iter().enumerate() {
        let shown = analysis.qualified_name(position);
        names.extend(
            class_spellings(class).iter().map(|spelling| Name::new(spelling, &shown, Subject::Class(position))),
        );
    }
    for id in analysis.methods() {
        add_method(&mut names, analysis, id, with_parameters);
    }
    for class in index.classes.iter().filter(|class| !class.name.is_empty()) {
        add_test_class(&mut names, index, class);
    }
    names
}

pub(super) fn without_code(
    analysis: &Analysis<'_>,
    methods: Vec<MethodWithoutCode>,
    with_parameters: bool,
) -> Vec<Name> {
    let mut names = Vec::new();
    for method in methods {
        let class = &analysis.classes[method.class];
        let lists = parameter_lists(&method.descriptor, with_parameters);
        let name = demangled(&method.name);
        let shown = format!("{}.{name}{}", analysis.qualified_name(method.class), lists[0]);
        let mut spellings = method_spellings(class, name, &lists);
        let in_source =
            method.source_name.split('(').next().filter(|_| !with_parameters).unwrap_or(&method.source_name);
        spellings.push(in_source.to_owned());
        spellings.extend(without_role(in_source).map(str::to_owned));
        let subject = Subject::WithoutCode(Box::new(method));
        names.extend(spellings.iter().map(|spelling| Name::new(spelling, &shown, subject.clone())));
    }
    names
}

fn class_spellings(class: &Class) -> BTreeSet<String> {
    let in_source = format!("{}.{}", class.package(), class.source_name).trim_start_matches('.').to_owned();
    [class.name.to_string()].into_iter().chain(Some(in_source).filter(|_| !class.is_lambda())).collect()
}

fn add_method(names: &mut Vec<Name>, analysis: &Analysis<'_>, id: MethodId, with_parameters: bool) {
    let class = &analysis.classes[id.class];
    let method = &analysis[id];
    let lists = parameter_lists(method.descriptor(), with_parameters);
    let mut spellings = method_spellings(class, method.name(), &lists);
    let mut add = |spelling: &str, shown: &str| names.push(Name::new(spelling, shown, Subject::Method(id)));
    let shown = match analysis.kotlin_name(id) {
        None => {
            if !method.is_lambda() {
                spellings.extend(method_spellings(class, demangled(method.name()), &lists));
            }
            format!("{}.{}{}", class.name, method.name(), lists[0])
        }
        Some(KotlinName { class, member }) => match declared_name(&member, with_parameters) {
            Some(member) => {
                // Callers name neither a file nor a companion.
                let file =
                    class.strip_suffix(".kt").map(|file| file.rsplit_once('.').map_or("", |(package, _)| package));
                let as_called = file.or(class.strip_suffix(".Companion")).map(|owner| format!("{owner}.{member}"));
                let shown = as_called.unwrap_or_else(|| format!("{class}.{member}")).trim_start_matches('.').to_owned();
                spellings.extend([shown.clone(), format!("{class}.{member}")]);
                shown
            }
            None => format!("{class}#{member}"),
        },
    };
    spellings.iter().for_each(|spelling| add(spelling, &shown));
}

/// Of a Kotlin function or property. `None` for what is only a part of one, such as `lambda in add`.
fn declared_name(member: &str, with_parameters: bool) -> Option<&str> {
    let member = without_role(member).unwrap_or(member);
    let name = member.split('(').next().unwrap_or(member);
    let is_part = name.is_empty() || name == "initializer" || [" in ", " of "].iter().any(|word| name.contains(word));
    (!is_part).then_some(if with_parameters { member } else { name })
}

/// `total` for `getter of total`.
fn without_role(member: &str) -> Option<&str> {
    member.strip_prefix("getter of ").or(member.strip_prefix("setter of "))
}

fn method_spellings(class: &Class, method: &str, parameter_lists: &[String]) -> Vec<String> {
    let in_class = |class: String| parameter_lists.iter().map(move |list| format!("{class}.{method}{list}"));
    class_spellings(class).into_iter().flat_map(in_class).collect()
}

/// `(Item, int)`, `(shop.Item, int)` and the descriptor; or just an empty text.
fn parameter_lists(descriptor: &str, with_parameters: bool) -> Vec<String> {
    if !with_parameters {
        return vec![String::new()];
    }
    let simple = format!("({})", parameters(descriptor, false));
    let qualified = format!("({})", parameters(descriptor, true));
    vec![simple, qualified, descriptor.to_owned()]
}

fn add_test_class(names: &mut Vec<Name>, index: &TestIndex<'_>, class: &TestClass<'_>) {
    let mut numbers_by_name = BTreeMap::from([(class.name.to_owned(), Vec::from_iter(class.tests.clone()))]);
    for number in class.tests.clone() {
        let test = &index.tests[number];
        let mut names_of_test = BTreeSet::from([test.full_name()]);
        if !test.scope.method.is_empty() {
            names_of_test.insert(format!("{}.{}", class.name, test.scope.method));
        }
        if test.scope.method.starts_with('$') {
            names_of_test.insert(name_of_test(class.name, &test.scope.method, &test.scope.name));
        }
        for name in names_of_test {
            numbers_by_name.entry(name).or_default().push(number);
        }
    }
    for (name, numbers) in numbers_by_name {
        names.push(Name::new(&name, &name, Subject::Tests { name: name.clone(), numbers }));
    }
}

/// One spelling for `Cart#add(Item, int)`, `Cart::add(Item,int)`, `a/Cart$Line`, `Item?` and `new Cart()`.
pub(super) fn normalized(name: &str) -> String {
    let name = match name.strip_prefix("new ") {
        Some(constructor) => {
            let (class, parameters) = constructor.split_at(constructor.find('(').unwrap_or(constructor.len()));
            format!("{class}.<init>{parameters}")
        }
        None => name.to_owned(),
    };
    name.replace("::", ".")
        .replace("...", "[]")
        .replace(|letter: char| letter.is_whitespace() || letter == '?', "")
        .replace(['#', '$', '/'], ".")
}
