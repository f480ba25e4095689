//! What a conditional jump compares.

use firsthand_classfile::op;

/// It holds when the jump is taken. A boolean is compared with [`Value::Zero`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub left: Value,
    pub relation: Relation,
    pub right: Value,
    /// Whether the left side is known to be a boolean.
    pub is_boolean: bool,
}

/// The last step that gives an operand: `Call("size")` for `cart.items().size()`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Parameter(String),
    Local(String),
    Field(String),
    Call(String),
    /// With the simple name of the class.
    InstanceOf(String),
    /// A variable of the compiler's, or any in a class without their names.
    Unnamed,
    /// The one that `ifeq` and its like imply.
    Zero,
    Null,
    Constant,
    ArrayElement,
    Arithmetic,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

impl Relation {
    /// In the order of `IFEQ` to `IFLE`, so that each is beside its negation.
    const ALL: [Self; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::GreaterOrEqual, Self::Greater, Self::LessOrEqual];

    /// What holds when a conditional jump is taken.
    pub fn of_jump(opcode: u8) -> Option<Self> {
        let first = match opcode {
            op::IFEQ..=op::IFLE => op::IFEQ,
            op::IF_ICMPEQ..=op::IF_ICMPLE => op::IF_ICMPEQ,
            op::IF_ACMPEQ | op::IF_ACMPNE => op::IF_ACMPEQ,
            op::IFNULL | op::IFNONNULL => op::IFNULL,
            _ => return None,
        };
        Some(Self::ALL[usize::from(opcode - first)])
    }

    pub fn of_symbol(symbol: &str) -> Option<Self> {
        match symbol {
            "===" => Some(Self::Equal),
            "!==" => Some(Self::NotEqual),
            _ => Self::ALL.into_iter().find(|relation| relation.symbol() == symbol),
        }
    }

    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", ">=", ">", "<="][self as usize]
    }

    pub fn negated(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// `true` for the same relation, `false` for its negation.
    pub fn agrees_with(self, other: Self) -> Option<bool> {
        (self == other || self == other.negated()).then_some(self == other)
    }
}

impl Value {
    pub fn has_name(&self) -> bool {
        matches!(self, Self::Parameter(_) | Self::Local(_) | Self::Field(_) | Self::Call(_) | Self::InstanceOf(_))
    }
}

impl Comparison {
    pub fn is_null_check(&self) -> bool {
        self.left == Value::Null || self.right == Value::Null
    }
}
