//! PIT's eleven default operators, and what each does to an instruction.

use firsthand_classfile::{Constant, Insn, MemberRef, Operand, Pool, Result, op};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    ConditionalsBoundary,
    NegateConditionals,
    Increments,
    InvertNegatives,
    Math,
    VoidMethodCalls,
    TrueReturns,
    FalseReturns,
    PrimitiveReturns,
    EmptyReturns,
    NullReturns,
}

impl Operator {
    /// The name in our JSON and in the history.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// The class of PIT's that `mutations.xml` names.
    pub fn pit_class(self) -> String {
        format!("org.pitest.mutationtest.engine.gregor.mutators.{}Mutator", self.names().1)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::ConditionalsBoundary => ("conditionals_boundary", "ConditionalsBoundary"),
            Self::NegateConditionals => ("negate_conditionals", "NegateConditionals"),
            Self::Increments => ("increments", "Increments"),
            Self::InvertNegatives => ("invert_negatives", "InvertNegs"),
            Self::Math => ("math", "Math"),
            Self::VoidMethodCalls => ("void_method_calls", "VoidMethodCall"),
            Self::TrueReturns => ("true_returns", "returns.BooleanTrueReturnVals"),
            Self::FalseReturns => ("false_returns", "returns.BooleanFalseReturnVals"),
            Self::PrimitiveReturns => ("primitive_returns", "returns.PrimitiveReturns"),
            Self::EmptyReturns => ("empty_returns", "returns.EmptyObjectReturnVals"),
            Self::NullReturns => ("null_returns", "returns.NullReturnVals"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    /// Another opcode for a conditional jump or an arithmetic operation. A compiler mostly jumps when the source's
    /// condition is false, so `if (a < b)` is `IF_ICMPGE`.
    Swap { from: u8, to: u8 },
    /// The step of an `iinc` changes its sign.
    Increment { step: i16 },
    /// A negation is left out.
    KeepSign,
    /// A call is left out. The owner is an internal name.
    SkipCall { owner: String, name: String, descriptor: String, is_static: bool },
    /// The value is computed, and this is returned instead.
    Return(Empty),
}

/// What a mutant returns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Empty {
    /// The opcode that pushes the constant.
    Primitive(u8),
    /// That opcode, the wrapper's simple name, and the primitive's descriptor.
    Boxed(u8, &'static str, &'static str),
    Text,
    /// A static method without parameters: its class, its name, and the class that it returns.
    Made(&'static str, &'static str, &'static str),
    Null,
}

const COLLECTIONS: &str = "java/util/Collections";

impl Empty {
    /// The mutants of a method that returns this type.
    pub(crate) fn for_type(descriptor: &str) -> Vec<(Operator, Self)> {
        let boxed = |constant, wrapper, primitive| (Operator::EmptyReturns, Self::Boxed(constant, wrapper, primitive));
        let made = |class, name, returns| (Operator::EmptyReturns, Self::Made(class, name, returns));
        let truths = |value: fn(u8) -> Self| {
            vec![(Operator::TrueReturns, value(op::ICONST_1)), (Operator::FalseReturns, value(op::ICONST_0))]
        };
        vec![match descriptor {
            "V" => return Vec::new(),
            "Z" => return truths(Self::Primitive),
            "Ljava/lang/Boolean;" => return truths(|constant| Self::Boxed(constant, "Boolean", "Z")),
            "B" | "C" | "I" | "S" => (Operator::PrimitiveReturns, Self::Primitive(op::ICONST_0)),
            "J" => (Operator::PrimitiveReturns, Self::Primitive(op::LCONST_0)),
            "F" => (Operator::PrimitiveReturns, Self::Primitive(op::FCONST_0)),
            "D" => (Operator::PrimitiveReturns, Self::Primitive(op::DCONST_0)),
            "Ljava/lang/Integer;" => boxed(op::ICONST_0, "Integer", "I"),
            "Ljava/lang/Short;" => boxed(op::ICONST_0, "Short", "S"),
            "Ljava/lang/Character;" => boxed(op::ICONST_0, "Character", "C"),
            "Ljava/lang/Long;" => boxed(op::LCONST_0, "Long", "J"),
            "Ljava/lang/Float;" => boxed(op::FCONST_0, "Float", "F"),
            "Ljava/lang/Double;" => boxed(op::DCONST_0, "Double", "D"),
            "Ljava/lang/String;" => (Operator::EmptyReturns, Self::Text),
            "Ljava/util/Optional;" => made("java/util/Optional", "empty", "java/util/Optional"),
            "Ljava/util/stream/Stream;" => made("java/util/stream/Stream", "empty", "java/util/stream/Stream"),
            "Ljava/util/List;" | "Ljava/util/Collection;" | "Ljava/lang/Iterable;" => {
                made(COLLECTIONS, "emptyList", "java/util/List")
            }
            "Ljava/util/Set;" => made(COLLECTIONS, "emptySet", "java/util/Set"),
            "Ljava/util/Map;" => made(COLLECTIONS, "emptyMap", "java/util/Map"),
            _ => (Operator::NullReturns, Self::Null),
        }]
    }

    /// The slots that it takes on the stack.
    pub fn slots(self) -> usize {
        if matches!(self, Self::Primitive(op::LCONST_0 | op::DCONST_0)) { 2 } else { 1 }
    }

    /// The code that pushes it.
    pub fn push(self, pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
        let mut call = |owner: &str, name, descriptor: String| {
            let kind = if owner.ends_with("/Stream") { Constant::InterfaceMethod } else { Constant::Method };
            let method = pool.add_member(kind, MemberRef { owner, name, descriptor: &descriptor })?;
            Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
        };
        Ok(match self {
            Self::Primitive(constant) => vec![Insn::simple(constant)],
            Self::Boxed(constant, wrapper, primitive) => {
                let wrapper = format!("java/lang/{wrapper}");
                vec![Insn::simple(constant), call(&wrapper, "valueOf", format!("({primitive})L{wrapper};"))?]
            }
            Self::Made(owner, name, returns) => vec![call(owner, name, format!("()L{returns};"))?],
            Self::Text => {
                let text = pool.add_utf8("")?;
                vec![Insn::new(op::LDC, Operand::Pool(pool.add(Constant::String(text))?))]
            }
            Self::Null => vec![Insn::simple(op::ACONST_NULL)],
        })
    }
}

/// The jump that is taken exactly when this one is not.
pub(crate) fn negated(jump: u8) -> Option<u8> {
    match jump {
        op::IFEQ..=op::IF_ACMPNE => Some(op::IFEQ + ((jump - op::IFEQ) ^ 1)),
        op::IFNULL => Some(op::IFNONNULL),
        op::IFNONNULL => Some(op::IFNULL),
        _ => None,
    }
}

/// The jump that differs from this one only where the operands are equal.
pub(crate) fn shifted(jump: u8) -> Option<u8> {
    let pairs =
        [(op::IFLT, op::IFLE), (op::IFGT, op::IFGE), (op::IF_ICMPLT, op::IF_ICMPLE), (op::IF_ICMPGT, op::IF_ICMPGE)];
    pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]).find(|it| it.0 == jump).map(|it| it.1)
}

/// The same arithmetic operation on `int`.
pub(crate) fn on_ints(operation: u8) -> Option<u8> {
    match operation {
        op::IADD..=op::DREM => Some(operation - (operation - op::IADD) % 4),
        op::ISHL..=op::LXOR => Some(operation - (operation - op::ISHL) % 2),
        _ => None,
    }
}

/// The operation that `Math` puts in the place of this one.
pub(crate) fn counterpart(operation: u8) -> Option<u8> {
    let family = on_ints(operation)?;
    let other = match family {
        op::IADD => op::ISUB,
        op::ISUB => op::IADD,
        op::IMUL => op::IDIV,
        op::IDIV | op::IREM => op::IMUL,
        op::ISHL => op::ISHR,
        op::ISHR | op::IUSHR => op::ISHL,
        op::IAND => op::IOR,
        _ => op::IAND,
    };
    Some(other + (operation - family))
}
