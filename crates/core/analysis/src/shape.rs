//! Judges a method by its body, never by its name.

use firsthand_classfile::{BootstrapMethod, ClassFile, Code, Insn, Member, MemberRef, access, op};

use crate::{Effects, Minor, markers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Returns a field or a constant, sets a field, or does nothing.
    Accessor,
    /// A constructor that only calls another one and fills fields.
    FieldConstructor,
    /// Sets fields and returns `this`.
    BuilderSetter,
    /// Passes values on to one other method.
    Delegate,
    /// Only throws.
    Refusal,
    /// Does anything else, but without a decision.
    Straight,
    /// Branches, or catches exceptions.
    Branching,
}

impl Shape {
    /// Whether it only moves values.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Accessor | Self::FieldConstructor | Self::BuilderSetter | Self::Delegate)
    }
}

/// What the ranking wants to know of a method's code.
#[derive(Debug)]
pub(crate) struct Body {
    pub shape: Shape,
    /// Has arithmetic.
    pub computes: bool,
    pub catches: bool,
    pub effects: Effects,
    /// What its annotations say that it is for, if that is not the product.
    pub purpose: Option<Minor>,
    /// The line of each null check that does nothing but throw.
    pub null_guards: Vec<u16>,
    pub loops: bool,
    /// Whether Kotlin copies it instead of calling it.
    pub is_inline: bool,
    /// Whether a framework may go by an annotation of it.
    pub is_annotated: bool,
    /// The line of its first instruction.
    pub start: Option<u16>,
    /// The methods of its own class that it uses, by their positions in [`crate::Class::methods`].
    pub uses: Vec<usize>,
}

/// A delegate may fetch its target or an argument with this many calls, as in `decorated().size()`. A call on any object
/// but `this` is no fetch: `text.trim().isEmpty()` works on a value.
const MAX_FETCHES: usize = 2;

impl Body {
    pub fn of(class: &ClassFile<'_>, member: &Member<'_>, code: &Code, uses: Vec<usize>) -> Self {
        let any = |test: fn(&Insn) -> bool| code.insns.iter().any(test);
        let computes = any(|insn| matches!(insn.op, op::IADD..=op::IINC | op::LCMP..=op::DCMPG));
        let branches = !code.handlers.is_empty() || any(|insn| insn.jump_target().is_some() || insn.switch().is_some());
        let throws = any(|insn| insn.op == op::ATHROW);
        let shape = if branches {
            Shape::Branching
        } else if throws {
            Shape::Refusal
        } else if computes {
            Shape::Straight
        } else {
            straight_shape(class, member, code)
        };
        Self {
            shape,
            computes,
            catches: code.handlers.iter().any(|handler| handler.catch_type.is_some()),
            effects: Effects::of(class, code.insns.iter()),
            purpose: markers::of_method(class, member),
            null_guards: if throws { null_guards(code) } else { Vec::new() },
            loops: code.insns.iter().enumerate().any(|(at, insn)| insn.jump_target().is_some_and(|to| to <= at)),
            is_inline: is_inline(class, member, code),
            is_annotated: is_annotated(class, member),
            start: code.line_entries().min_by_key(|entry| entry.at).map(|entry| entry.line),
            uses,
        }
    }
}

/// Kotlin marks an inline function with a variable.
fn is_inline(class: &ClassFile<'_>, member: &Member<'_>, code: &Code) -> bool {
    let mut names = code.local_variables().filter_map(|variable| class.pool.utf8(variable.name).ok());
    names.any(|name| name.strip_prefix("$i$f$").is_some_and(|function| member.name().starts_with(function)))
}

/// Those that are not kept for run time cannot make a framework call it.
fn is_annotated(class: &ClassFile<'_>, member: &Member<'_>) -> bool {
    let is_remark = |annotation: &&str| {
        ["Null", "null", "Deprecated", "Transactional"].iter().any(|word| annotation.contains(word))
    };
    member.attribute("RuntimeVisibleAnnotations").is_some()
        && !class.annotations_of(member).unwrap_or_default().iter().all(is_remark)
}

/// No message takes more instructions to build than this.
const MAX_THROW_LENGTH: usize = 32;

fn null_guards(code: &Code) -> Vec<u16> {
    let throws_from = |at: usize| {
        let ends = |insn: &&Insn| !insn.falls_through() || insn.jump_target().is_some();
        code.insns.iter().skip(at).take(MAX_THROW_LENGTH).find(ends).is_some_and(|insn| insn.op == op::ATHROW)
    };
    let guards = code.insns.iter().enumerate().zip(code.lines()).filter(|((at, insn), _)| match insn.op {
        op::IFNONNULL => throws_from(at + 1),
        op::IFNULL => insn.jump_target().is_some_and(throws_from),
        _ => false,
    });
    guards.filter_map(|(_, line)| line).collect()
}

/// The methods of its own class that the code calls, or makes lambdas of.
pub(crate) fn own_callees<'c>(
    class: &'c ClassFile<'_>,
    code: &'c Code,
    bootstraps: &'c [BootstrapMethod],
) -> impl Iterator<Item = MemberRef<'c>> {
    code.insns.iter().filter_map(|insn| callee(class, insn, bootstraps)).filter(|target| target.owner == class.name())
}

/// The method that an instruction calls, or makes a lambda of.
pub(crate) fn callee<'c>(
    class: &'c ClassFile<'_>,
    insn: &Insn,
    bootstraps: &[BootstrapMethod],
) -> Option<MemberRef<'c>> {
    let constant = insn.constant().filter(|_| insn.is_invoke())?;
    let method = if insn.op == op::INVOKEDYNAMIC { class.lambda_target(insn, bootstraps)? } else { constant };
    class.pool.member(method).ok()
}

fn straight_shape(class: &ClassFile<'_>, member: &Member<'_>, code: &Code) -> Shape {
    let is_this = |insn: &Insn| !member.is(access::STATIC) && (insn.op, insn.local()) == (op::ALOAD, Some(0));
    let takes_nothing = |call: &MemberRef<'_>| call.descriptor.starts_with("()");
    let member_of = |insn: &Insn| class.pool.member(insn.constant()?).ok();
    // Each call, and whether it only fetches a value.
    let mut calls = Vec::new();
    let mut stores = 0;
    let mut has_text = false;
    for (at, insn) in code.insns.iter().enumerate() {
        match insn.op {
            op::PUTFIELD | op::PUTSTATIC => stores += 1,
            op::INVOKEVIRTUAL..=op::INVOKEINTERFACE => {
                let Some(call) = member_of(insn).filter(|call| !is_null_check_or_boxing(call)) else { continue };
                let own = insn.op == op::INVOKESTATIC || code.insns[..at].last().is_some_and(is_this);
                let fetches = own && takes_nothing(&call) && !call.descriptor.ends_with('V');
                calls.push((call, fetches));
            }
            op::LDC if insn.constant().is_some_and(|constant| class.pool.string(constant).is_ok()) => {
                // The message of a null check does not count.
                has_text |=
                    !code.insns.get(at + 1).and_then(member_of).is_some_and(|next| is_null_check_or_boxing(&next));
            }
            op::INVOKEDYNAMIC | op::IALOAD..=op::SALOAD | op::IASTORE..=op::SASTORE | op::INSTANCEOF => {
                return Shape::Straight;
            }
            _ => {}
        }
    }
    if member.name() == "<init>" {
        let chained = |call: &MemberRef<'_>| call.owner == class.name() || Some(call.owner) == class.super_name();
        // A field may start as an empty `new ArrayList<>()`.
        let plain = calls.iter().all(|(call, _)| call.name == "<init>" && (chained(call) || takes_nothing(call)));
        return if plain { Shape::FieldConstructor } else { Shape::Straight };
    }
    let returns_this = matches!(&code.insns[..], [.., load, last] if is_this(load) && last.op == op::ARETURN);
    match (&calls[..], stores) {
        ([], 1..) if returns_this => Shape::BuilderSetter,
        ([], 0 | 1) => Shape::Accessor,
        // A pattern or a format that the JDK is given is the method's own logic.
        ([.., (last, _)], _) if has_text && last.owner.starts_with("java/") => Shape::Straight,
        ([before @ .., _], 0) if before.len() <= MAX_FETCHES && before.iter().all(|(_, fetches)| *fetches) => {
            Shape::Delegate
        }
        _ => Shape::Straight,
    }
}

/// Compilers and habit put these around a value without changing it.
fn is_null_check_or_boxing(call: &MemberRef<'_>) -> bool {
    match call.owner {
        "java/util/Objects" => call.name == "requireNonNull",
        "kotlin/jvm/internal/Intrinsics" => call.name.starts_with("check"),
        _ => call.is_boxing(),
    }
}
