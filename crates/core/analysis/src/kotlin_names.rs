//! Names classes and methods as Kotlin's source does.

use firsthand_classfile::access;

use crate::Class;
use crate::kotlin::{Form, Kind, Member, Variant, compiled_as, from_java};
use crate::model::{Declaration, MAX_NESTING, Nesting};
use crate::names::{demangled, is_lambda};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Namer<'c> {
    /// By name.
    classes: &'c [Class],
    /// The class that goes without saying.
    implied: Option<&'c Class>,
    /// Ends the walk outwards, if damaged classes enclose each other.
    depth: usize,
}

/// What a class is called.
#[derive(Default)]
struct Label {
    /// What stands in front of its members: `Oven.Door`, `(object : Timer)`, or nothing for a file.
    qualifier: String,
    /// For a local class: ` in Oven.timer`.
    place: String,
}

impl<'c> Namer<'c> {
    pub fn new(classes: &'c [Class]) -> Self {
        Self { classes, implied: None, depth: 0 }
    }

    /// Leaves this class out of the names.
    pub fn inside(self, class: &'c Class) -> Self {
        Self { implied: Some(self.declared(class)).filter(|class| !is_lambda_class(class)), ..self }
    }

    /// `Oven.Door`, `Prices.kt` or `object : Timer in Oven.timer`.
    pub fn class(self, class: &'c Class) -> String {
        if is_lambda_class(class) {
            return format!("lambda in {}", self.place_of(class));
        }
        if form(class) == Form::File && !self.is_implied(class) {
            return class.outline.source_file.clone().unwrap_or_else(|| class.name.without_package().to_owned());
        }
        let Label { qualifier, place } = self.label(class);
        let anonymous = qualifier.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        anonymous.unwrap_or(&qualifier).to_owned() + &place
    }

    /// The nearest class that can be named from outside, be it this one or one around it.
    pub fn named_class(self, class: &'c Class) -> &'c Class {
        let mut named = self.declared(class);
        let mut inner = named;
        for _ in 0..MAX_NESTING {
            let Some(outer) = self.outer(inner).map(|outer| self.declared(outer)) else { break };
            if inner.outline.nesting.as_ref().is_some_and(is_local) {
                named = outer;
            }
            inner = outer;
        }
        named
    }

    pub fn method(self, class: &'c Class, method: &Declaration) -> String {
        if is_lambda_class(class) {
            return self.class(class);
        }
        let variant = Variant::of(members_of(class), &method.name, &method.descriptor);
        let name = self.body(class, method, &variant);
        if variant.fills_defaults { format!("default arguments of {name}") } else { name }
    }

    fn body(self, class: &'c Class, method: &Declaration, variant: &Variant<'_>) -> String {
        let declared = self.declared(class);
        if method.name == "<clinit>" {
            // A companion's properties are set up by the class around it.
            let companion = self.companion(class).filter(|_| !class.is(access::ENUM));
            return self.initializer(companion.unwrap_or(declared));
        }
        if method.name == "<init>" && (form(class) == Form::Object || is_anonymous(class)) {
            return self.initializer(class);
        }
        if let Some(member) = compiled_as(members_of(class), &method.name, &method.descriptor) {
            return self.member(class, member);
        }
        // Some methods only forward to a companion or an interface, and are declared there.
        let interfaces = class.outline.interfaces.iter().filter_map(|name| self.find(name));
        for owner in [declared].into_iter().chain(self.companion(class)).chain(interfaces) {
            let takes_instance = method.is(access::STATIC) && form(owner) != Form::File && owner.name == declared.name;
            if let Some(member) = variant.member(members_of(owner), takes_instance) {
                return self.member(declared, member);
            }
        }
        self.undeclared(declared, method, variant)
    }

    /// Lambdas and local functions are named `outer$lambda$0` and `outer$local`.
    fn undeclared(self, class: &'c Class, method: &Declaration, variant: &Variant<'_>) -> String {
        let mut parts = variant.name.split('$').filter(|part| part.parse::<u32>().is_err());
        let last = parts.next_back().unwrap_or_default();
        if is_lambda(variant.name) && (last == "lambda" || last.starts_with("lambda-")) {
            return format!("lambda in {}", self.function(class, variant.name));
        }
        if parts.next().is_some() && method.is(access::STATIC) {
            return format!("local fun {} in {}", demangled(last), self.function(class, variant.name));
        }
        let own = variant.parameters.iter().filter(|parameter| *parameter != "Continuation");
        let parameters = own.map(|parameter| from_java(parameter)).collect::<Vec<_>>().join(", ");
        match variant.name {
            "<init>" => self.constructor(class, &parameters),
            name => self.qualified(class, "", &format!("{}({parameters})", demangled(name))),
        }
    }

    fn member(self, class: &'c Class, member: &Member) -> String {
        let Member { name, receiver, parameters, .. } = member;
        match member.kind {
            Kind::Function => self.qualified(class, receiver, &format!("{name}({parameters})")),
            Kind::Getter => format!("getter of {}", self.qualified(class, receiver, name)),
            Kind::Setter => format!("setter of {}", self.qualified(class, receiver, name)),
            Kind::Constructor => self.constructor(class, parameters),
        }
    }

    fn constructor(self, class: &'c Class, parameters: &str) -> String {
        let Label { qualifier, place } = self.label(class);
        let name = if qualifier.is_empty() { "constructor" } else { &qualifier };
        format!("{name}({parameters}){place}")
    }

    fn initializer(self, class: &'c Class) -> String {
        match self.class(class) {
            name if name.is_empty() => "initializer".to_owned(),
            name => format!("initializer of {name}"),
        }
    }

    /// `Oven.load(Loaf)`, or with a receiver `Loaf.isDone() in Oven`.
    fn qualified(self, class: &'c Class, receiver: &str, member: &str) -> String {
        let Label { qualifier, place } = self.label(class);
        if qualifier.is_empty() {
            format!("{receiver}{member}")
        } else if receiver.is_empty() {
            format!("{qualifier}.{member}{place}")
        } else {
            format!("{receiver}{member} in {}", self.class(class))
        }
    }

    fn label(self, class: &'c Class) -> Label {
        let class = self.declared(class);
        if self.is_implied(class) || form(class) == Form::File {
            return Label::default();
        }
        let Some(nesting) = class.outline.nesting.as_ref().filter(|_| self.depth < MAX_NESTING) else {
            return Label { qualifier: class.name.without_package().to_owned(), place: String::new() };
        };
        let Some(name) = &nesting.simple_name else {
            let supertype = class.outline.superclass.iter().filter(|name| **name != "java.lang.Object");
            let supertype = supertype.chain(&class.outline.interfaces).next();
            let qualifier =
                format!("(object : {})", supertype.map_or("Any", |name| name.without_package()).replace('$', "."));
            return Label { qualifier, place: format!(" in {}", self.place_of(class)) };
        };
        if is_local(nesting) {
            return Label { qualifier: name.clone(), place: format!(" in {}", self.place_of(class)) };
        }
        let mut label = match self.outer(class) {
            Some(outer) => self.deeper().label(outer),
            None => Label { qualifier: nesting.outer.without_package().replace('$', "."), place: String::new() },
        };
        label.qualifier = if label.qualifier.is_empty() { name.clone() } else { format!("{}.{name}", label.qualifier) };
        label
    }

    /// The function or property that a local class or a lambda is written in.
    fn place_of(self, class: &'c Class) -> String {
        let Some(outer) = self.outer(class).filter(|_| self.depth < MAX_NESTING) else {
            return class.outline.source_file.clone().unwrap_or_else(|| class.name.without_package().to_owned());
        };
        let in_method = class.outline.nesting.as_ref().and_then(|nesting| nesting.in_method.as_deref());
        if let Some(method) = in_method.filter(|method| !method.starts_with('<')) {
            return self.deeper().function(outer, method);
        }
        // In an initializer only the class's own name tells the property: `Oven$Companion$sizes$1`.
        let companion =
            self.companion(outer).filter(|companion| class.name.starts_with(&format!("{}$", companion.name)));
        let owner = companion.unwrap_or(outer);
        let rest = class.name.strip_prefix(owner.name.as_str()).unwrap_or_default();
        self.deeper().function(owner, rest.trim_start_matches('$'))
    }

    /// The function or property that a compiler's name starts with, without parameters.
    fn function(self, class: &'c Class, compiled: &str) -> String {
        if is_lambda_class(class) {
            return self.place_of(class);
        }
        let class = self.declared(class);
        let start = compiled.split('$').next().unwrap_or_default();
        let is_compiled_as = |member: &&Member| {
            let name = member.jvm.name.split('$').next().unwrap_or_default();
            name == start || name.replace('-', "_") == start
        };
        let name = match members_of(class).iter().find(is_compiled_as) {
            Some(member) => &member.name,
            None => property_or_function(start),
        };
        if name.is_empty() { self.initializer(class) } else { self.qualified(class, "", name) }
    }

    /// The bodies of an interface's methods may lie in a class inside it.
    fn declared(self, class: &'c Class) -> &'c Class {
        let holds_bodies = form(class) == Form::Synthetic && class.name.ends_with("$DefaultImpls");
        if holds_bodies { self.outer(class).unwrap_or(class) } else { class }
    }

    fn companion(self, class: &Class) -> Option<&'c Class> {
        self.find(&format!("{}${}", class.name, class.outline.kotlin.as_ref()?.companion.as_ref()?))
    }

    fn outer(self, class: &Class) -> Option<&'c Class> {
        self.find(&class.outline.nesting.as_ref()?.outer)
    }

    fn find(self, name: &str) -> Option<&'c Class> {
        let position = self.classes.binary_search_by(|class| class.name.as_str().cmp(name)).ok()?;
        Some(&self.classes[position])
    }

    fn is_implied(self, class: &Class) -> bool {
        self.implied.is_some_and(|implied| implied.name == class.name)
    }

    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

/// Of the start of a compiler's name; empty if that stands for an initializer.
fn property_or_function(start: &str) -> &str {
    let of_accessor = ["_get_", "_set_"].iter().find_map(|prefix| start.strip_prefix(prefix)?.strip_suffix('_'));
    let is_initializer = ["lambda", "special", "_init_", "_clinit_"].contains(&demangled(start));
    if is_initializer || start.parse::<u32>().is_ok() {
        return "";
    }
    of_accessor.or(start.strip_suffix("_delegate")).unwrap_or(demangled(start))
}

fn is_local(nesting: &Nesting) -> bool {
    nesting.simple_name.is_none() || nesting.in_method.as_ref().is_some_and(|method| !method.starts_with('<'))
}

fn is_anonymous(class: &Class) -> bool {
    class.outline.nesting.as_ref().is_some_and(|nesting| nesting.simple_name.is_none())
}

fn is_lambda_class(class: &Class) -> bool {
    class.is_lambda() || (is_anonymous(class) && form(class) == Form::Synthetic)
}

fn form(class: &Class) -> Form {
    class.outline.kotlin.as_ref().map_or(Form::Class, |kotlin| kotlin.form)
}

fn members_of(class: &Class) -> &[Member] {
    class.outline.kotlin.as_ref().map_or(&[], |kotlin| &kotlin.members)
}
