//! The class whose machines are made: its methods, and which of them the user's names mean.

use std::collections::BTreeSet;

use firsthand_classfile::access;
use firsthand_sequences::{Call, Executor, Member, MemberInfo, Value, class_chain, is_pure};
use firsthand_testwriter::prove::gives_hash_code;
use firsthand_testwriter::syntax::{OBJECT, simple_name};

use crate::{Error, Extractor, Result};

/// So many names are listed after a wrong one.
const MAX_LISTED: usize = 30;

#[derive(Debug)]
pub struct Subject {
    /// The position in the analysis.
    pub position: usize,
    pub name: String,
    /// The public instance methods that can be watched, and the others that a test calls directly.
    pub methods: Vec<MemberInfo>,
    /// The methods that the application declares, by their position in `methods`.
    pub own: BTreeSet<usize>,
    /// The names of the public ones without parameters that are proved to change nothing.
    pub pure: Vec<String>,
    /// Those of the methods whose result is a hash code.
    hashing: Vec<Member>,
    /// The user's own observers, each with the name that they gave.
    pub outside: Vec<(String, Call)>,
}

impl Subject {
    pub fn new(extractor: &Extractor<'_>, position: usize, executor: &mut Executor<'_>) -> Result<Self> {
        let (analysis, bytecode) = (extractor.context.analysis, &extractor.bytecode);
        let name = analysis.classes[position].name.to_string();
        let is_called = |Member { owner, name, descriptor }: &Member| {
            let mut methods = analysis.classes.iter().filter(|class| class.name == *owner).flat_map(|it| &it.methods);
            methods.any(|it| (it.name(), it.descriptor()) == (name, descriptor) && it.called_directly())
        };
        let is_own = |it: &MemberInfo| bytecode.get(&it.member.owner).is_some();
        let mut methods = executor.describe(&name)?;
        methods.retain(|it| {
            let can_be_watched =
                if is_own(it) { !it.is(access::NATIVE) } else { it.can_be_overridden && it.member.owner != OBJECT };
            it.is_instance_method() && can_be_watched && (it.is(access::PUBLIC) || is_called(&it.member))
        });
        let pure = methods.iter().filter(|it| it.is(access::PUBLIC)).map(|it| &it.member).filter(|it| {
            it.parameters().is_empty() && it.result() != "void" && is_pure(bytecode, &name, &it.name, &it.descriptor)
        });
        let pure = pure.map(|it| it.name.clone()).collect();
        let own = (0..methods.len()).filter(|at| is_own(&methods[*at])).collect();
        let members = methods.iter().map(|method| &method.member);
        let hashing = members
            .filter(|member| gives_hash_code(bytecode, &member.owner, &member.name, &member.descriptor))
            .cloned()
            .collect();
        let mut subject = Self { position, name, methods, own, pure, hashing, outside: Vec::new() };
        subject.check_wishes(extractor, executor)?;
        Ok(subject)
    }

    /// The method as the tests' calls name it.
    pub fn member(&self, method: &MemberInfo) -> Member {
        Member { owner: self.name.clone(), ..method.member.clone() }
    }

    pub fn gives_hash_code(&self, member: &Member) -> bool {
        self.hashing.iter().any(|method| method.name == member.name && method.descriptor == member.descriptor)
    }

    /// `push`, or among overloads `remove(Object)`.
    pub fn label(&self, member: &Member) -> String {
        let is_overloaded =
            self.methods.iter().any(|it| it.member.name == member.name && it.member.descriptor != member.descriptor);
        if is_overloaded { with_parameters(member) } else { member.name.clone() }
    }

    /// Wrong names are refused before any test runs.
    fn check_wishes(&mut self, extractor: &Extractor<'_>, executor: &mut Executor<'_>) -> Result<()> {
        let wishes = extractor.wishes;
        let members = || self.methods.iter().map(|it| &it.member);
        for wanted in wishes.observers.iter().flatten() {
            let Some((class, method)) = wanted.split_once('#') else {
                self.find("observer", wanted, members().filter(|it| it.result() != "void"))?;
                continue;
            };
            let offered = executor.describe(class)?;
            let fits = |it: &&MemberInfo| {
                it.is(access::STATIC) && it.member.parameters().len() == 1 && it.member.result() != "void"
            };
            let found = find(
                class,
                "static method of one parameter",
                method,
                offered.iter().filter(fits).map(|it| &it.member),
                Some(&self.name),
            )?;
            self.outside
                .push((wanted.clone(), Call { member: found, receiver: None, arguments: vec![Value::Result(0)] }));
        }
        for wanted in wishes.branches.iter().flatten().chain(&wishes.methods) {
            self.find("method", wanted, members())?;
        }
        for wanted in &wishes.ignored_fields {
            let mut classes =
                extractor.context.analysis.classes.iter().filter_map(|it| extractor.bytecode.get(&it.name));
            // With a class before it, it may be a library's.
            if !wanted.contains('.') && !classes.any(|class| class.fields.iter().any(|it| it.name() == wanted)) {
                return Err(Error::Input(format!(
                    "no class of the application has a field `{wanted}` to ignore; name one of a library as Class.field"
                )));
            }
        }
        let top = class_chain(&extractor.bytecode, &self.name).last();
        let classes = class_chain(&extractor.bytecode, &self.name);
        let fields: BTreeSet<_> =
            classes.flat_map(|it| &it.fields).filter(|it| !it.is(access::STATIC)).map(|it| it.name()).collect();
        match wishes.fields.iter().flatten().chain(&wishes.branch_fields).find(|it| !fields.contains(it.as_str())) {
            // A library's superclass has fields that only the states will show.
            Some(wanted) if top.is_some_and(|it| it.super_name() == Some("java/lang/Object")) => {
                Err(unknown(&self.name, "field", wanted, fields))
            }
            _ => Ok(()),
        }
    }

    fn find<'m>(&self, kind: &'static str, wanted: &str, members: impl Iterator<Item = &'m Member>) -> Result<Member> {
        find(&self.name, kind, wanted, members, None)
    }
}

/// `wanted` is a name, or one with the simple names of the parameters' types.
pub fn is_named(member: &Member, wanted: &str) -> bool {
    member.name == wanted || with_parameters(member).replace(' ', "") == wanted.replace(' ', "")
}

pub fn with_parameters(member: &Member) -> String {
    let parameters: Vec<_> = member.parameters().iter().map(|it| simple_name(it).to_owned()).collect();
    format!("{}({})", if member.is_constructor() { "new" } else { &member.name }, parameters.join(", "))
}

/// Among overloads, the one that takes `preferred` is best.
fn find<'m>(
    class: &str,
    kind: &'static str,
    wanted: &str,
    members: impl Iterator<Item = &'m Member>,
    preferred: Option<&String>,
) -> Result<Member> {
    let members: Vec<_> = members.collect();
    let found = members.iter().filter(|it| is_named(it, wanted)).max_by_key(|it| it.parameters().first() == preferred);
    found
        .map(|it| (*it).clone())
        .ok_or_else(|| unknown(class, kind, wanted, members.iter().map(|it| &*it.name).collect()))
}

fn unknown(class: &str, kind: &'static str, name: &str, known: BTreeSet<&str>) -> Error {
    let listed = known.iter().copied().take(MAX_LISTED).chain((known.len() > MAX_LISTED).then_some("and more"));
    let known = if known.is_empty() { "none".to_owned() } else { Vec::from_iter(listed).join(", ") };
    Error::Input(format!("{class} has no {kind} `{name}`; it has {known}"))
}
