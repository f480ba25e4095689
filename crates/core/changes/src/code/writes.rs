//! Where one method leaves something behind that may outlive its call.

use firsthand_classfile::{Code, Insn, MemberRef, access, op};

use super::idioms::{
    assigned_by_accessor, is_cached_by_framework, is_container, makes_empty_collection, place_in_jdk, remembers,
};
use super::origins::{Operands, Origins, Source, Sources, returned_field};
use super::places::{Deferred, Place, Write, WriteKind};
use super::uses::{Uses, signature_key};
use crate::libraries;
use crate::program::{FieldId, MethodId, Program};
use crate::synthetic::{is_accessor, is_numbered_class};

#[derive(Debug, Default)]
pub struct OwnWrites {
    pub writes: Vec<Write>,
    pub deferred: Vec<Deferred>,
    /// What would be writes if the recipient changed what it is given.
    pub handed_over: Vec<HandedOver>,
    pub changes_parameter: bool,
    pub keeps_parameter_in: Vec<FieldId>,
    /// The fields whose collection or array it changes.
    pub mutated: Vec<FieldId>,
}

#[derive(Debug)]
pub struct HandedOver {
    pub to: Recipient,
    pub write: Write,
}

#[derive(Debug, Clone, Copy)]
pub enum Recipient {
    Method(MethodId),
    Field(FieldId),
}

struct Finder<'p> {
    program: &'p Program<'p>,
    method: MethodId,
    code: &'p Code,
    uses: &'p Uses,
    origins: Origins<'p>,
    /// The fields whose value or content it has looked at so far.
    queried: Vec<FieldId>,
    has_branched: bool,
    /// The positions of the calls that put an empty collection into a map which has none for a key.
    empty_entries: Vec<usize>,
    found: OwnWrites,
}

impl OwnWrites {
    pub fn of(program: &Program<'_>, method: MethodId, uses: &Uses) -> Self {
        // An accessor's callers write in its place.
        let Some(code) = program.code_of(method).filter(|_| !is_accessor(&program[method])) else {
            return Self::default();
        };
        let origins = Origins::new(program, method, code);
        let mut finder = Finder {
            program,
            method,
            code,
            uses,
            origins,
            queried: Vec::new(),
            has_branched: false,
            empty_entries: Vec::new(),
            found: Self::default(),
        };
        for (at, insn) in code.insns.iter().enumerate() {
            finder.visit(at, insn);
        }
        if is_cached_by_framework(program, method) {
            finder.found.writes.push(Write {
                at: 0,
                place: Place::Context,
                kind: WriteKind::Cache,
                is_conditional: false,
            });
        }
        finder.found
    }
}

impl Finder<'_> {
    fn visit(&mut self, at: usize, insn: &Insn) {
        let operands = self.origins.operands[at];
        let pool = &self.program.file_of(self.method).pool;
        let member = Some(insn).filter(|insn| (op::GETSTATIC..=op::INVOKEINTERFACE).contains(&insn.op));
        match (insn.op, member.and_then(|insn| pool.member(insn.constant()?).ok())) {
            (op::PUTSTATIC | op::PUTFIELD, Some(field)) => match self.program.resolve_field(field) {
                Some(field) => self.assign(at, field, operands),
                None => self.mutate(at, operands, false),
            },
            (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, Some(called)) => match self.program.resolve_method(called) {
                Some(callee) => self.call_project(at, callee, operands),
                None => self.call_library(at, insn, called, operands),
            },
            (op::IASTORE..=op::SASTORE, _) => self.mutate(at, operands, false),
            _ if insn.jump_target().is_some() || insn.switch().is_some() => {
                self.has_branched = true;
                self.queried.extend(self.origins.fields(operands.all));
            }
            (op::IALOAD..=op::SALOAD | op::LCMP..=op::DCMPG, _) => {
                self.queried.extend(self.origins.fields(operands.all))
            }
            _ => {}
        }
    }

    fn assign(&mut self, at: usize, field: FieldId, operands: Operands) {
        self.find_deferred(field, operands);
        if is_container(self.program, field) {
            self.hand_over(at, operands.last, Recipient::Field(field));
            self.found.keeps_parameter_in.extend(self.origins.has(operands.last, Source::Parameter).then_some(field));
        }
        let is_static = self.program[field].is(access::STATIC);
        let is_new = |source: Source| matches!(source, Source::New(_));
        let mut receivers = self.origins.sources(operands.target).peekable();
        let is_of_new_object = receivers.peek().is_some() && receivers.all(is_new);
        drop(receivers);
        let is_in_constructor = self.name() == "<init>" && self.origins.has(operands.target, Source::This);
        if !is_static && (is_of_new_object || is_in_constructor) {
            self.add(at, Place::Field(field), WriteKind::Construct);
        } else {
            self.add(at, Place::Field(field), self.kind(at, field, operands));
        }
    }

    /// A change of the collection, array or library's object that is the target.
    fn mutate(&mut self, at: usize, operands: Operands, fills_cache: bool) {
        self.found.changes_parameter |= self.origins.has(operands.target, Source::Parameter);
        for field in Vec::from_iter(self.origins.fields(operands.target)) {
            let is_own = self.program.owner_of(field) == self.program.class_of(self.method);
            let kind = match self.program[field].descriptor() {
                descriptor if libraries::is_value(descriptor) => continue,
                // It changes the object that it is given.
                "Ljava/lang/reflect/Field;" => continue,
                _ if is_own && self.name() == "<init>" && !self.program[field].is(access::STATIC) => {
                    WriteKind::Construct
                }
                _ if fills_cache && !self.origins.has(operands.last, Source::Parameter) => WriteKind::Cache,
                _ => self.kind(at, field, operands),
            };
            if kind == WriteKind::Set && self.origins.has(operands.last, Source::Parameter) {
                self.count_empty_entries_as_changes(field);
            }
            self.found.mutated.push(field);
            self.add(at, Place::Field(field), kind);
        }
    }

    /// `map.computeIfAbsent(key, key -> new ArrayList<>()).add(given)` computes nothing, and is one change as a whole.
    fn count_empty_entries_as_changes(&mut self, field: FieldId) {
        let is_entry =
            |write: &&mut Write| write.place == Place::Field(field) && self.empty_entries.contains(&write.at);
        self.found.writes.iter_mut().filter(is_entry).for_each(|write| write.kind = WriteKind::Set);
    }

    /// Whether the call's last argument is written as `key -> new ArrayList<>()`.
    fn is_given_empty_collection(&self, at: usize) -> bool {
        let program = self.program;
        let Some(lambda) = self.uses.lambdas.iter().find(|lambda| lambda.body.at + 1 == at) else { return false };
        let mut methods = lambda.body.owner.into_iter().flat_map(|class| program[class].methods());
        let body = methods.find(|method| signature_key(program[*method].signature()) == lambda.body.signature);
        body.is_some_and(|body| makes_empty_collection(program, body))
    }

    fn kind(&self, at: usize, field: FieldId, operands: Operands) -> WriteKind {
        let descriptor = self.program[self.method].descriptor();
        let is_command = descriptor.ends_with(")V") && descriptor != "()V";
        let is_sum =
            self.code.insns[at.saturating_sub(2)..at].iter().any(|insn| (op::IADD..=op::DSUB).contains(&insn.op));
        let is_counter = is_sum && self.origins.has(operands.last, Source::Field(field));
        let is_given = self.origins.has(operands.last, Source::Parameter);
        let is_lazy = self.has_branched && self.queried.contains(&field) && !(is_command || is_counter || is_given);
        if is_lazy || self.name() == "<clinit>" { WriteKind::Cache } else { WriteKind::Set }
    }

    fn call_project(&mut self, at: usize, callee: MethodId, operands: Operands) {
        let program = self.program;
        if let Some(field) = assigned_by_accessor(program, callee) {
            return self.assign(at, field, operands);
        }
        if program[callee].is(access::ABSTRACT) && libraries::may_store(program[callee].name()) {
            self.add(at, Place::Context, WriteKind::Set);
        }
        if returned_field(program, callee).is_none() {
            self.hand_over(at, operands.all, Recipient::Method(callee));
        }
    }

    fn hand_over(&mut self, at: usize, values: Sources, to: Recipient) {
        let is_other = |field: &FieldId| !matches!(to, Recipient::Field(recipient) if recipient == *field);
        for field in self.origins.fields(values).filter(|field| is_container(self.program, *field)).filter(is_other) {
            let write =
                Write { at, place: Place::Field(field), kind: WriteKind::Set, is_conditional: self.has_branched };
            self.found.handed_over.push(HandedOver { to, write });
        }
    }

    fn call_library(&mut self, at: usize, insn: &Insn, called: MemberRef<'_>, operands: Operands) {
        let MemberRef { owner, name, .. } = called;
        if let Some(place) = place_in_jdk(called) {
            return self.add(at, place, WriteKind::Set);
        }
        if libraries::may_keep(owner, name) {
            if libraries::may_store(name) {
                self.add(at, Place::Context, WriteKind::Set);
            }
            for field in Vec::from_iter(self.origins.fields(operands.target)) {
                self.add(at, Place::Field(field), WriteKind::Consult);
            }
        }
        let is_utility = ["java/lang/System", "java/util/Arrays", "java/util/Collections"].contains(&owner);
        if libraries::may_mutate(owner, name) && (insn.op != op::INVOKESTATIC || is_utility) {
            // What loads a value, notes it and returns it has a caller that looked for it first.
            let is_loader = name == "put" && !self.program[self.method].descriptor().ends_with(")V");
            if name == "computeIfAbsent" && self.is_given_empty_collection(at) {
                self.empty_entries.push(at);
            }
            self.mutate(at, operands, is_loader || libraries::fills_cache(owner, name));
        } else {
            self.queried.extend(self.origins.fields(operands.target));
        }
    }

    fn find_deferred(&mut self, field: FieldId, operands: Operands) {
        let program = self.program;
        let is_wrapped = self.origins.has(operands.last, Source::Wrapper);
        for source in self.origins.sources(operands.last) {
            match source {
                Source::Lambda(at) if is_wrapped => {
                    let lambda = self.uses.lambdas.iter().find(|lambda| lambda.body.at == at);
                    self.found.deferred.extend(lambda.map(|lambda| Deferred::Lambda { body: lambda.body, field }));
                }
                Source::New(class)
                    if remembers(program, class) || (is_wrapped && is_numbered_class(program[class].name())) =>
                {
                    self.found.deferred.push(Deferred::Object { class, field });
                }
                _ => {}
            }
        }
    }

    fn name(&self) -> &str {
        self.program[self.method].name()
    }

    fn add(&mut self, at: usize, place: Place, kind: WriteKind) {
        self.found.writes.push(Write { at, place, kind, is_conditional: self.has_branched });
    }
}
