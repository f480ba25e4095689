//! The class whose machines are made: its methods, and which of them the user's names mean.

use std::collections::BTreeSet;

use firsthand_classfile::access;
use firsthand_sequences::{Call, Executor, Member, MemberInfo, Value, class_chain, is_pure};
use firsthand_testwriter::prove::gives_hash_code;
use firsthand_testwriter::syntax::OBJECT;
use firsthand_worker::{Error, Result};

use crate::extractor::Extractor;
use crate::member_names::{has_result, is_named, with_parameters};
use crate::options::all_names;

/// So many names are listed after a wrong one.
const MAX_LISTED: usize = 30;

#[derive(Debug)]
pub struct Subject {
    /// The position in the analysis.
    pub position: usize,
    pub name: String,
    /// The public instance methods whose calls can be recorded, and the others that a test calls directly.
    pub methods: Vec<MemberInfo>,
    /// Those of them that the application declares, and not a library.
    pub application_methods: Vec<Member>,
    /// The names of the public ones without parameters that are proved to change nothing.
    pub pure_observers: Vec<String>,
    /// Those whose result is a hash code.
    hash_methods: Vec<Member>,
    pub external_observers: Vec<ExternalObserver>,
}

/// A static method of the user's that takes the object.
#[derive(Debug)]
pub struct ExternalObserver {
    /// `Class#method`, as the user gave it.
    pub name: String,
    pub call: Call,
}

impl Subject {
    /// Refuses wrong names in the options, before any test runs.
    pub fn new(extractor: &Extractor<'_>, position: usize, executor: &mut Executor<'_>) -> Result<Self> {
        let bytecode = &extractor.bytecode;
        let name = extractor.context.analysis.classes[position].name.to_string();
        let mut subject = Self {
            position,
            methods: executor.describe(&name)?,
            name,
            application_methods: Vec::new(),
            pure_observers: Vec::new(),
            hash_methods: Vec::new(),
            external_observers: Vec::new(),
        };
        subject.methods.retain(|method| is_recorded(method, extractor));
        for method in &subject.methods {
            let member = &method.member;
            if bytecode.get(&member.owner).is_some() {
                subject.application_methods.push(member.clone());
            }
            let is_getter = method.is(access::PUBLIC) && member.parameters().is_empty() && has_result(member);
            if is_getter && is_pure(bytecode, &subject.name, &member.name, &member.descriptor) {
                subject.pure_observers.push(member.name.clone());
            }
            if gives_hash_code(bytecode, &member.owner, &member.name, &member.descriptor) {
                subject.hash_methods.push(member.clone());
            }
        }
        subject.resolve_observers(extractor, executor)?;
        subject.check_method_names(extractor)?;
        check_ignored_fields(extractor)?;
        subject.check_field_names(extractor)?;
        Ok(subject)
    }

    /// The method as the tests' calls name it: under this class, whichever declares it.
    pub fn as_called(&self, method: &Member) -> Member {
        Member { owner: self.name.clone(), ..method.clone() }
    }

    pub fn gives_hash_code(&self, member: &Member) -> bool {
        self.hash_methods.iter().any(|method| method.name == member.name && method.descriptor == member.descriptor)
    }

    /// `push`, or among overloads `remove(Object)`.
    pub fn label(&self, member: &Member) -> String {
        let is_overloaded =
            self.members().any(|other| other.name == member.name && other.descriptor != member.descriptor);
        if is_overloaded { with_parameters(member) } else { member.name.clone() }
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.methods.iter().map(|method| &method.member)
    }

    fn resolve_observers(&mut self, extractor: &Extractor<'_>, executor: &mut Executor<'_>) -> Result<()> {
        for name in all_names(&extractor.options.machines.observers) {
            if let Some((class, method)) = name.split_once('#') {
                let member = self.find_external_observer(class, method, executor)?;
                let call = Call { member, receiver: None, arguments: vec![Value::Result(0)] };
                self.external_observers.push(ExternalObserver { name: name.clone(), call });
            } else {
                let observers: Vec<&Member> = self.members().filter(|member| has_result(member)).collect();
                find_overloads(&self.name, "observer", name, &observers)?;
            }
        }
        Ok(())
    }

    /// Among overloads, the one that takes this very class is best.
    fn find_external_observer(&self, class: &str, name: &str, executor: &mut Executor<'_>) -> Result<Member> {
        let methods = executor.describe(class)?;
        let mut candidates = Vec::new();
        for method in &methods {
            if method.is(access::STATIC) && method.member.parameters().len() == 1 && has_result(&method.member) {
                candidates.push(&method.member);
            }
        }
        let overloads = find_overloads(class, "static method of one parameter", name, &candidates)?;
        let best = overloads.into_iter().max_by_key(|member| member.parameters().first() == Some(&self.name));
        Ok(best.expect("finding none is an error").clone())
    }

    fn check_method_names(&self, extractor: &Extractor<'_>) -> Result<()> {
        let options = &extractor.options.machines;
        let members: Vec<&Member> = self.members().collect();
        for name in all_names(&options.branches).chain(all_names(&options.methods)) {
            find_overloads(&self.name, "method", name, &members)?;
        }
        Ok(())
    }

    fn check_field_names(&self, extractor: &Extractor<'_>) -> Result<()> {
        let chain: Vec<_> = class_chain(&extractor.bytecode, &self.name).collect();
        // A library's superclass has fields that only the states will show.
        if chain.last().is_none_or(|topmost| topmost.super_name() != Some("java/lang/Object")) {
            return Ok(());
        }
        let instance_fields = chain.iter().flat_map(|class| &class.fields).filter(|field| !field.is(access::STATIC));
        let known: BTreeSet<&str> = instance_fields.map(|field| field.name()).collect();
        let options = &extractor.options.machines;
        for name in all_names(&options.fields).chain(all_names(&options.branch_fields)) {
            if !known.contains(name.as_str()) {
                return Err(unknown_name(&self.name, "field", name, known));
            }
        }
        Ok(())
    }
}

/// The application's methods are rewritten, and a library's are overridden.
fn is_recorded(method: &MemberInfo, extractor: &Extractor<'_>) -> bool {
    let can_be_intercepted = if extractor.bytecode.get(&method.member.owner).is_some() {
        !method.is(access::NATIVE)
    } else {
        method.can_be_overridden && method.member.owner != OBJECT
    };
    method.is_instance_method()
        && can_be_intercepted
        && (method.is(access::PUBLIC) || is_called_directly(&method.member, extractor))
}

fn is_called_directly(member: &Member, extractor: &Extractor<'_>) -> bool {
    let owners = extractor.context.analysis.classes.iter().filter(|class| class.name == member.owner);
    let mut methods = owners.flat_map(|class| &class.methods);
    methods.any(|method| {
        method.name() == member.name && method.descriptor() == member.descriptor && method.called_directly()
    })
}

fn check_ignored_fields(extractor: &Extractor<'_>) -> Result<()> {
    for name in all_names(&extractor.options.machines.ignore_field) {
        let classes = extractor.context.analysis.classes.iter().filter_map(|class| extractor.bytecode.get(&class.name));
        let mut fields = classes.flat_map(|class| &class.fields);
        // With a class before it, it may be a library's.
        if !name.contains('.') && !fields.any(|field| field.name() == name) {
            return Err(Error::Input(format!(
                "no class of the application has a field `{name}` to ignore; name one of a library as Class.field"
            )));
        }
    }
    Ok(())
}

/// Fails unless there is at least one. `kind` says what the members are, for the message.
fn find_overloads<'m>(class: &str, kind: &str, name: &str, members: &[&'m Member]) -> Result<Vec<&'m Member>> {
    let overloads: Vec<&Member> = members.iter().copied().filter(|member| is_named(member, name)).collect();
    if overloads.is_empty() {
        return Err(unknown_name(class, kind, name, members.iter().map(|member| member.name.as_str()).collect()));
    }
    Ok(overloads)
}

fn unknown_name(class: &str, kind: &str, name: &str, known: BTreeSet<&str>) -> Error {
    let mut listed: Vec<&str> = known.iter().copied().take(MAX_LISTED).collect();
    if known.is_empty() {
        listed.push("none");
    } else if known.len() > MAX_LISTED {
        listed.push("and more");
    }
    Error::Input(format!("{class} has no {kind} `{name}`; it has {}", listed.join(", ")))
}
