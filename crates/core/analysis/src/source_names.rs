//! Names classes and methods as their source does.

use rustc_hash::FxHashMap;

use crate::kotlin_names::Namer;
use crate::model::{Declaration, MAX_NESTING, Nesting};
use crate::names::{demangled, is_lambda, parameters};
use crate::{Analysis, Class, InternalName, MethodId, MethodSignature};

/// Kotlin code by the class or file that it is written in. Lambdas and local classes count as part of that.
#[derive(Debug)]
pub struct KotlinName {
    /// With its package: `shop.Cart.Companion`, `shop.Prices.kt`.
    pub class: String,
    /// `add(Item, Int?)`, `getter of total`, `lambda in add`.
    pub member: String,
}

/// Sets the source name of every class.
pub(crate) fn assign(classes: &mut [Class]) {
    let by_name: FxHashMap<&str, &Class> = classes.iter().map(|class| (&*class.name, class)).collect();
    let name =
        |class| if Class::is_kotlin(class) { Namer::new(classes).class(class) } else { class_name(class, &by_name, 0) };
    let names: Vec<_> = classes.iter().map(name).collect();
    for (class, name) in classes.iter_mut().zip(names) {
        class.source_name = name;
    }
}

impl Analysis<'_> {
    /// A method as the source names it: `Cart.add(Item, int)`, or in Kotlin also `getter of Cart.total`.
    pub fn source_name(&self, id: MethodId) -> String {
        self.name_of(&self.classes[id.class], &self[id].declaration)
    }

    /// The same without its class, as far as it can do without: `add(Item, int)`.
    pub fn member_name(&self, id: MethodId) -> String {
        let class = &self.classes[id.class];
        // Without its class, the name of a constructor or an initializer says nothing.
        if class.is_kotlin() && !self[id].name().starts_with('<') && demangled(self[id].name()) != "constructor" {
            return Namer::new(&self.classes).inside(class).method(class, &self[id].declaration);
        }
        let name = self.source_name(id);
        let rest = name.strip_prefix(&class.source_name).and_then(|rest| rest.strip_prefix('.'));
        rest.unwrap_or(&name).to_owned()
    }

    /// A class with its package, for people. That is its binary name, unless it is Kotlin's.
    pub fn qualified_name(&self, position: usize) -> String {
        let class = &self.classes[position];
        if class.is_kotlin() { qualified_in_kotlin(class) } else { class.name.to_string() }
    }

    /// `None` for other languages.
    pub fn kotlin_name(&self, id: MethodId) -> Option<KotlinName> {
        let class = Some(&self.classes[id.class]).filter(|class| class.is_kotlin())?;
        let namer = Namer::new(&self.classes);
        let named = namer.named_class(class);
        let member = namer.inside(named).method(class, &self[id].declaration);
        Some(KotlinName { class: qualified_in_kotlin(named), member })
    }

    /// What a call names, if that is a method of the application's Kotlin code.
    pub fn kotlin_callee(&self, class: &InternalName, callee: MethodSignature<'_>) -> Option<String> {
        let class = Some(&self.classes[self.class_named(&class.to_binary())?]).filter(|class| class.is_kotlin())?;
        let mut declared = class.methods.iter().map(|method| &method.declaration).chain(&class.outline.uncounted);
        let method = declared.find(|method| method.signatures().any(|signature| signature == callee))?;
        let name = self.name_of(class, method);
        Some(name.strip_prefix("default arguments of ").unwrap_or(&name).to_owned())
    }

    pub(crate) fn name_of(&self, class: &Class, method: &Declaration) -> String {
        if class.is_kotlin() {
            return Namer::new(&self.classes).method(class, method);
        }
        let class_name = &class.source_name;
        let parameters = parameters(&method.descriptor, false);
        match method.name.as_str() {
            _ if class.is_lambda() => format!("lambda in {class_name}"),
            "<init>" => format!("new {class_name}({parameters})"),
            "<clinit>" => format!("static initializer of {class_name}"),
            name if is_lambda(name) => {
                let around = name.split('$').find(|part| !["", "lambda", "anonfun"].contains(part));
                format!("lambda in {class_name}.{}", around.unwrap_or(name))
            }
            name => format!("{class_name}.{}({parameters})", demangled(name)),
        }
    }
}

/// A name such as `lambda in Cart.add` has no place for a package.
fn qualified_in_kotlin(class: &Class) -> String {
    if class.package().is_empty() || class.source_name.contains(" in ") {
        return class.source_name.clone();
    }
    format!("{}.{}", class.package(), class.source_name)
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
