//! Names for lambdas, anonymous classes and accessors that stay the same when the compiler numbers them anew.
//!
//! Each is named after the method that first refers to it, and its place among the others there. A wrong guess costs
//! precision only: whatever is paired by these names is still compared.

use std::borrow::Cow;
use std::collections::VecDeque;

use firsthand_classfile::{BootstrapMethod, ClassFile, Insn, Member, MemberRef};
use rustc_hash::FxHashMap;

use super::switch_maps;
use crate::code::members_named_by;
use crate::program::{ClassId, MethodId, Program, top_level, type_names};
use crate::synthetic::{is_accessor, is_lambda, is_numbered_class};

pub struct StableNames<'p> {
    program: &'p Program<'p>,
    classes: FxHashMap<&'p str, String>,
    methods: FxHashMap<MethodId, String>,
    /// For each lambda, the method that it is written in.
    creators: FxHashMap<MethodId, MethodId>,
}

impl<'p> StableNames<'p> {
    /// With each of the `classes` must come all the others of its top-level class.
    pub fn new(program: &'p Program<'p>, classes: &[ClassId]) -> Self {
        let mut names = Self {
            program,
            classes: FxHashMap::default(),
            methods: FxHashMap::default(),
            creators: FxHashMap::default(),
        };
        let mut waiting = VecDeque::new();
        for &class in classes {
            let name = program[class].name();
            if !is_numbered_class(name) {
                waiting.extend(names.written_methods(class));
            } else if switch_maps::is_holder(&program[class].file) {
                names.classes.insert(name, format!("{}$SwitchMaps", top_level(name)));
            }
            for method in program[class].methods().filter(|method| is_accessor(&program[*method])) {
                names.methods.insert(method, names.accessor_name(method));
            }
        }
        while let Some(method) = waiting.pop_front() {
            names.name_referred_by(method, &mut waiting);
        }
        names
    }

    pub fn class<'n>(&'n self, name: &'n str) -> Cow<'n, str> {
        match self.classes.get(name) {
            Some(stable) => Cow::Borrowed(stable),
            None if name.starts_with('[') => self.descriptor(name),
            None => Cow::Borrowed(name),
        }
    }

    pub fn descriptor<'n>(&self, descriptor: &'n str) -> Cow<'n, str> {
        let mut stable = Cow::Borrowed(descriptor);
        if descriptor.contains('$') {
            for name in type_names(descriptor) {
                if let Some(other) = self.classes.get(name) {
                    stable = Cow::Owned(stable.replace(&format!("L{name};"), &format!("L{other};")));
                }
            }
        }
        stable
    }

    /// The name of a field or method that code refers to.
    pub fn member<'n>(&'n self, member: MemberRef<'n>) -> &'n str {
        let method = Some(member).filter(|member| member.name.contains('$')).and_then(|_| self.declared(member));
        method.and_then(|method| self.methods.get(&method)).map_or(member.name, String::as_str)
    }

    /// What tells a method from the others of its class.
    pub fn signature(&self, method: MethodId) -> String {
        let member = &self.program[method];
        let name = self.methods.get(&method).map_or(member.name(), String::as_str);
        format!("{name}{}", self.descriptor(member.descriptor()))
    }

    /// The method itself, unless it is a lambda.
    pub fn written_in(&self, method: MethodId) -> MethodId {
        self.creators.get(&method).copied().unwrap_or(method)
    }

    fn declared(&self, member: MemberRef<'_>) -> Option<MethodId> {
        self.program[self.program.find(member.owner)?].declared(member.signature())
    }

    /// In an order that does not depend on that of the source.
    fn written_methods(&self, class: ClassId) -> Vec<MethodId> {
        let program = self.program;
        let is_written =
            |method: &Member<'_>| !is_lambda(method) && !is_accessor(method) && method.name() != "$deserializeLambda$";
        let mut methods: Vec<_> = program[class].methods().filter(|method| is_written(&program[*method])).collect();
        methods.sort_by_key(|method| program[*method].signature());
        methods
    }

    /// An accessor is named after what it does.
    fn accessor_name(&self, method: MethodId) -> String {
        let pool = &self.program.file_of(method).pool;
        let mut name = String::from("access");
        for insn in self.program.code_of(method).iter().flat_map(|code| &code.insns) {
            let member = insn.constant().and_then(|constant| pool.member(constant).ok());
            name.push_str(&format!(" {}{}", insn.op, member.map_or("", |member| member.name)));
        }
        name
    }

    fn name_referred_by(&mut self, method: MethodId, waiting: &mut VecDeque<MethodId>) {
        let program = self.program;
        let file = program.file_of(method);
        let Some(code) = program.code_of(method) else { return };
        let bootstraps = file.bootstrap_methods().unwrap_or_default();
        let referrer = format!("{}.{}", self.class(file.name()), self.signature(method));
        // Descriptors are searched for `;`, and nested names would grow.
        let referrer = xxhash_rust::xxh3::xxh3_64(referrer.as_bytes());
        let mut lambdas = 0;
        let mut classes = 0;
        for member in code.insns.iter().flat_map(|insn| own_members(file, &bootstraps, insn)) {
            if is_numbered_class(member.owner)
                && !self.classes.contains_key(member.owner)
                && let Some(class) = program.find(member.owner)
            {
                classes += 1;
                self.classes
                    .insert(program[class].name(), format!("{}${referrer:x}#{classes}", top_level(file.name())));
                waiting.extend(self.written_methods(class));
            }
            if let Some(body) = self.declared(member).filter(|body| is_lambda(&program[*body]))
                && !self.methods.contains_key(&body)
            {
                lambdas += 1;
                self.methods.insert(body, format!("lambda${referrer:x}#{lambdas}"));
                self.creators.insert(body, self.written_in(method));
                waiting.push_back(body);
            }
        }
    }
}

/// The members of the same top-level class that an instruction names.
fn own_members<'c>(file: &'c ClassFile<'_>, bootstraps: &[BootstrapMethod], insn: &Insn) -> Vec<MemberRef<'c>> {
    let mut members = members_named_by(file, bootstraps, insn);
    members.retain(|member| top_level(member.owner) == top_level(file.name()));
    members
}
