//! What one method calls, reads and names.

use std::cell::LazyCell;
use std::hash::BuildHasher;

use firsthand_classfile::{
    BootstrapMethod, ClassFile, Code, Constant, Insn, Member, MemberRef, MethodSignature, access, op,
};
use rustc_hash::FxBuildHasher;

use super::constants::members_named_by;
use crate::libraries;
use crate::program::{ClassId, FieldId, MethodId, Program, type_names};

#[derive(Debug, Default)]
pub struct Uses {
    /// The [`signature_key`] of the method itself.
    pub signature: u64,
    /// Whether it may override a library's method, so that the library calls it.
    pub is_callback: bool,
    /// A lambda counts as called where it is created.
    pub calls: Vec<Callee>,
    pub lambdas: Vec<Lambda>,
    /// Ascending.
    pub reads: Vec<FieldId>,
    /// The classes in its instructions and in its descriptor, ascending.
    pub named: Vec<ClassId>,
    /// Those of them that it has only in an `instanceof`.
    pub only_tested: Vec<ClassId>,
    /// For each instruction, whether it puts things back after other work: it is in a `finally` or in a tear-down method.
    cleans_up: Vec<bool>,
    pub may_use_reflection: bool,
    pub accesses_fields_by_reflection: bool,
    pub lists_fields: bool,
    pub may_read_input: bool,
    pub reads_properties: bool,
    pub may_start_thread: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Callee {
    /// The position of the instruction.
    pub at: usize,
    /// The type that the call names; `None` for a library's.
    pub owner: Option<ClassId>,
    /// A [`signature_key`].
    pub signature: u64,
    pub is_virtual: bool,
    pub may_be_lambda: bool,
    /// Whether it has a parameter that an object of the project could be.
    pub takes_objects: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Lambda {
    /// The [`signature_key`] of the interface's method.
    pub implements: u64,
    pub body: Callee,
}

/// Two signatures with one key only make more calls seem possible.
pub fn signature_key(signature: MethodSignature<'_>) -> u64 {
    FxBuildHasher.hash_one(signature)
}

impl Uses {
    pub fn of(program: &Program<'_>, method: MethodId) -> Self {
        let mut uses = Self {
            signature: signature_key(program[method].signature()),
            is_callback: may_override_library(program, program.class_of(method), &program[method]),
            named: program.classes_in(program[method].descriptor()).collect(),
            ..Self::default()
        };
        let Some(code) = program.code_of(method) else { return uses };
        let class = program.file_of(method);
        let has_call_site = code.insns.iter().any(|insn| insn.op == op::INVOKEDYNAMIC);
        let bootstraps = if has_call_site { class.bootstrap_methods().unwrap_or_default() } else { Vec::new() };
        for (at, insn) in code.insns.iter().enumerate() {
            let Some(constant) = insn.constant() else { continue };
            if let Constant::Class(name) = class.pool.get(constant) {
                let name = class.pool.utf8(*name).unwrap_or_default();
                match program.find(name) {
                    Some(tested) if insn.op == op::INSTANCEOF => uses.only_tested.push(tested),
                    _ => uses.add_class(program, name),
                }
            }
            for member in members_named_by(class, &bootstraps, insn) {
                uses.add_member(program, at, insn, member);
            }
            if insn.op == op::INVOKEDYNAMIC {
                uses.add_call_site(program, class, &bootstraps, at, insn);
            }
        }
        for caught in code.handlers.iter().filter_map(|row| class.pool.class_name(row.catch_type?).ok()) {
            uses.add_class(program, caught);
        }
        uses.cleans_up = clean_up_code(program, method, code);
        uses.reads.sort_unstable();
        uses.reads.dedup();
        uses.only_tested.retain(|tested| !uses.named.contains(tested));
        uses.named.extend(&uses.only_tested);
        uses.named.sort_unstable();
        uses.named.dedup();
        uses
    }

    pub fn has_clean_up(&self) -> bool {
        !self.cleans_up.is_empty()
    }

    pub fn cleans_up(&self, at: usize) -> bool {
        self.cleans_up.get(at) == Some(&true)
    }

    fn add_class(&mut self, program: &Program<'_>, name: &str) {
        if name.starts_with('[') {
            self.named.extend(program.classes_in(name));
        } else {
            self.named.extend(program.find(name));
        }
    }

    fn add_member(&mut self, program: &Program<'_>, at: usize, insn: &Insn, member: MemberRef<'_>) {
        let owner = program.find(member.owner);
        self.named.extend(owner);
        if !member.descriptor.starts_with('(') {
            self.named.extend(program.classes_in(member.descriptor));
            if !matches!(insn.op, op::PUTSTATIC | op::PUTFIELD) {
                self.reads.extend(program.resolve_field(member));
            }
            return;
        }
        let parameters = member.descriptor.split(')').next().unwrap_or_default();
        self.calls.push(Callee {
            at,
            owner,
            signature: signature_key(member.signature()),
            is_virtual: !matches!(insn.op, op::INVOKESTATIC | op::INVOKESPECIAL)
                && member.name != "<init>"
                && !libraries::is_final(member.owner),
            may_be_lambda: insn.op == op::INVOKEINTERFACE,
            takes_objects: type_names(parameters).any(|name| !libraries::is_final(name)),
        });
        if owner.is_none() {
            self.may_use_reflection |= libraries::may_use_reflection(member.owner, member.name);
            self.accesses_fields_by_reflection |= libraries::accesses_field(member.owner, member.name);
            self.lists_fields |= member.name.starts_with("get") && member.name.ends_with("Fields");
            self.may_read_input |= libraries::may_read_input(member.owner, member.name);
            self.reads_properties |= reads_properties(member);
        }
        self.may_start_thread |=
            ["start", "submit", "execute"].contains(&member.name) || member.name.starts_with("schedule");
    }

    fn add_call_site(
        &mut self,
        program: &Program<'_>,
        class: &ClassFile<'_>,
        bootstraps: &[BootstrapMethod],
        at: usize,
        insn: &Insn,
    ) -> Option<()> {
        let pool = &class.pool;
        let site = pool.call_site(insn.constant()?).ok()?;
        let bootstrap = bootstraps.get(site.bootstrap_method)?;
        self.named.extend(program.classes_in(site.descriptor));
        for name in bootstrap.arguments.iter().filter_map(|argument| pool.class_name(*argument).ok()) {
            self.add_class(program, name);
        }
        // Groovy finds the callee at run time.
        self.may_use_reflection |= !pool.member(bootstrap.handle).ok()?.owner.starts_with("java/");
        let Constant::MethodType(descriptor) = pool.get(*bootstrap.arguments.first()?) else { return None };
        let implements = signature_key(MethodSignature { name: site.name, descriptor: pool.utf8(*descriptor).ok()? });
        let body = *self.calls.last().filter(|body| body.at == at)?;
        self.lambdas.push(Lambda { implements, body });
        Some(())
    }
}

/// Whether a library's supertype of the class, or of a subclass that inherits the method, may declare it too.
pub fn may_override_library(program: &Program<'_>, class: ClassId, method: &Member<'_>) -> bool {
    // No method of the JDK has a class of the project in its descriptor.
    let may_be_of_jdk = LazyCell::new(|| {
        program.classes_in(method.descriptor()).next().is_none() || has_bridge(program, class, method)
    });
    let may_be_in = |library: &str| {
        libraries::may_declare(library, method.name()) && (!library.starts_with("java/") || *may_be_of_jdk)
    };
    let may_declare = |class: &ClassId| program.library_supertypes(*class).any(may_be_in);
    method.is(access::PUBLIC | access::PROTECTED)
        && !method.is(access::STATIC)
        && method.name() != "<init>"
        && program.subtypes(program[class].name()).iter().any(may_declare)
}

/// Whether a bridge above or below the class calls the method, which so overrides one with another descriptor.
fn has_bridge(program: &Program<'_>, class: ClassId, method: &Member<'_>) -> bool {
    let calls_it = |bridge: MethodId| {
        let insns = program.code_of(bridge).into_iter().flat_map(|code| &code.insns);
        let mut called = insns.filter_map(|insn| program.file_of(bridge).pool.member(insn.constant()?).ok());
        called.any(|called| called.signature() == method.signature())
    };
    let related = program.subtypes(program[class].name()).iter().flat_map(|subtype| &program[*subtype].supertypes);
    related.flat_map(|class| program[*class].methods()).filter(|other| program[*other].is(access::BRIDGE)).any(calls_it)
}

fn reads_properties(called: MemberRef<'_>) -> bool {
    match called.owner {
        "java/lang/System" => called.name.starts_with("getPropert"),
        "java/lang/Boolean" | "java/lang/Integer" | "java/lang/Long" => called.name.starts_with("get"),
        _ => false,
    }
}

/// Empty if there is none.
fn clean_up_code(program: &Program<'_>, method: MethodId, code: &Code) -> Vec<bool> {
    if is_tear_down(program, method) {
        return vec![true; code.insns.len()];
    }
    let mut cleans_up = Vec::new();
    for row in code.handlers.iter().filter(|row| row.catch_type.is_none()) {
        cleans_up.resize(code.insns.len(), false);
        let length = code.insns[row.handler..].iter().take_while(|insn| insn.op != op::ATHROW).count();
        cleans_up[row.handler..row.handler + length].fill(true);
    }
    cleans_up
}

fn is_tear_down(program: &Program<'_>, method: MethodId) -> bool {
    const NAMES: [&str; 6] = ["tearDown", "after", "afterEach", "afterAll", "cleanup", "cleanupSpec"];
    let is_after = |annotation: &&str| annotation.contains("/After");
    program.is_test_code(method)
        && (NAMES.contains(&program[method].name()) || program.annotations_of(method).iter().any(is_after))
}
