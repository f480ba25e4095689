//! What an instruction looks like in both an inline function and its copies.

use std::collections::HashMap;

use firsthand_classfile::{Constant, Insn, Member, MemberRef, Operand, Pool, op};

use super::variable::Variable;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    /// The compiler adds and drops these freely.
    Filler,
    /// Part of a coroutine's state machine, after which the source goes on `at` this instruction.
    Resumption {
        at: usize,
    },
    Load(String),
    Store(String),
    Int(i32),
    /// Any other instruction that a copy keeps unless it is optimised away, with what it names.
    Other {
        op: u8,
        name: String,
    },
    /// A call or a `throw`. No copy drops one on a way that it keeps.
    Call(String),
    NullTest,
    Test,
    Switch,
    Return,
}

const COROUTINE_VARIABLES: [&str; 3] = ["$completion", "$continuation", "$result"];
const BOXES: [&str; 9] = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double", "Number"];

impl Token {
    /// Where the original has this, a copy mostly has the body of a lambda.
    pub fn lambda_call() -> Self {
        Self::Call("invoke".to_owned())
    }

    pub fn is_significant(&self) -> bool {
        !matches!(self, Self::Filler | Self::Resumption { .. })
    }

    pub fn is_decision(&self) -> bool {
        matches!(self, Self::NullTest | Self::Test | Self::Switch)
    }

    pub fn calls_or_decides(&self) -> bool {
        matches!(self, Self::Call(_)) || self.is_decision()
    }
}

pub(super) fn of_method(pool: &Pool<'_>, member: &Member<'_>, insns: &[Insn], variables: &[Variable]) -> Vec<Token> {
    let mut by_slot = HashMap::<u16, Vec<&Variable>>::new();
    for variable in variables {
        by_slot.entry(variable.slot).or_default().push(variable);
    }
    let variable_at = |at: usize| {
        let candidates = by_slot.get(&insns[at].local()?)?;
        // A variable's range starts after its first store.
        let within = if is_store(&insns[at]) { at + 1 } else { at };
        candidates.iter().copied().find(|variable| variable.range.contains(&within) || variable.range.contains(&at))
    };
    let mut tokens: Vec<_> = (0..insns.len()).map(|at| of_instruction(pool, &insns[at], variable_at(at))).collect();
    for at in 1..insns.len() {
        // A constant for a variable without a name in the source: a marker, or the state of a coroutine.
        let is_bookkeeping = matches!(insns[at].op, op::ISTORE | op::PUTFIELD) && tokens[at] == Token::Filler;
        let call = insns[at].constant().and_then(|index| pool.member(index).ok());
        let is_for_inliner = call.is_some_and(|call| call.owner == "kotlin/jvm/internal/InlineMarker");
        if (is_bookkeeping || is_for_inliner) && matches!(tokens[at - 1], Token::Int(_)) {
            tokens[at - 1] = Token::Filler;
        }
    }
    skip_jacoco_probes(insns, &mut tokens);
    skip_state_machine(pool, insns, &mut tokens);
    if member.name().ends_with("$default") {
        skip_mask_tests(insns, &mut tokens);
    }
    tokens
}

fn is_store(insn: &Insn) -> bool {
    (op::ISTORE..=op::ASTORE).contains(&insn.op)
}

fn of_instruction(pool: &Pool<'_>, insn: &Insn, variable: Option<&Variable>) -> Token {
    let is_written = |variable: &&Variable| !variable.is_marker() && !COROUTINE_VARIABLES.contains(&&*variable.name);
    let name = variable.filter(is_written).map(|variable| variable.name.clone());
    let other = |name: String| Token::Other { op: insn.op, name };
    let member = insn.constant().and_then(|index| pool.member(index).ok());
    match (insn.op, &insn.operand) {
        (op::ICONST_M1..=op::ICONST_5, _) => Token::Int(i32::from(insn.op) - i32::from(op::ICONST_0)),
        (op::BIPUSH | op::SIPUSH, Operand::Int(value)) => Token::Int((*value).into()),
        (op::LDC | op::LDC2_W, Operand::Pool(index)) => match pool.get(*index) {
            Constant::Integer(value) => Token::Int(*value),
            Constant::String(_) => other(pool.string(*index).unwrap_or_default().to_owned()),
            Constant::Long(value) => other(value.to_string()),
            Constant::Double(bits) => other(bits.to_string()),
            Constant::Float(bits) => other(bits.to_string()),
            _ => Token::Filler,
        },
        (op::ILOAD..=op::ALOAD, _) => name.map_or(Token::Filler, Token::Load),
        (op::ISTORE..=op::ASTORE, _) => name.map_or(Token::Filler, Token::Store),
        (op::NOP | op::POP..=op::SWAP | op::I2L..=op::I2S | op::GOTO | op::CHECKCAST, _) => Token::Filler,
        (op::IFNULL | op::IFNONNULL, _) => Token::NullTest,
        (op::IFEQ..=op::IF_ACMPNE, _) => Token::Test,
        (op::TABLESWITCH | op::LOOKUPSWITCH, _) => Token::Switch,
        (op::IRETURN..=op::RETURN, _) => Token::Return,
        (op::ATHROW, _) => Token::Call("throw".to_owned()),
        (op::GETSTATIC..=op::PUTFIELD, _) => match member {
            Some(field) if !is_compilers_field(field) => other(field.name.to_owned()),
            _ => Token::Filler,
        },
        (op::INVOKEVIRTUAL..=op::INVOKEINTERFACE, _) => match member {
            // Once the boxes are gone, these give way to instructions or to other calls.
            Some(call) if ["compareTo", "next"].contains(&call.name) => other(call.name.to_owned()),
            Some(call) if !is_compilers_call(call) => Token::Call(call.name.to_owned()),
            _ => Token::Filler,
        },
        _ => other(String::new()),
    }
}

/// `Unit`, and the fields in which a coroutine keeps its state and its variables, such as `L$0`.
fn is_compilers_field(field: MemberRef<'_>) -> bool {
    let holds_variable = field.name.get(1..2) == Some("$") && field.name[2..].parse::<u16>().is_ok();
    field.owner == "kotlin/Unit" || field.name == "label" || holds_variable
}

fn is_compilers_call(call: MemberRef<'_>) -> bool {
    let is_box = call.owner.strip_prefix("java/lang/").is_some_and(|name| BOXES.contains(&name));
    (is_box && (call.name == "valueOf" || call.name.ends_with("Value")))
        || ["box-impl", "unbox-impl", "throwOnFailure"].contains(&call.name)
        || ["kotlin/jvm/internal/", "kotlin/coroutines/"].iter().any(|package| call.owner.starts_with(package))
}

/// A test class may have passed JaCoCo's agent: `probes[n] = true`, on an array that has no name.
fn skip_jacoco_probes(insns: &[Insn], tokens: &mut [Token]) {
    for (at, four) in insns.windows(4).enumerate() {
        let is_probe = [four[0].op, four[2].op, four[3].op] == [op::ALOAD, op::ICONST_1, op::BASTORE];
        if is_probe && tokens[at] == Token::Filler {
            tokens[at..at + 4].fill(Token::Filler);
        }
    }
}

/// The switch on where to resume, and each test of whether a call has suspended.
fn skip_state_machine(pool: &Pool<'_>, insns: &[Insn], tokens: &mut [Token]) {
    let names = |insn: &Insn, name: &str| {
        insn.constant().and_then(|index| pool.member(index).ok()).is_some_and(|member| member.name == name)
    };
    let fetches_marker = |insn: &Insn| names(insn, "getCOROUTINE_SUSPENDED");
    let Some(first_fetch) = insns.iter().position(fetches_marker) else { return };
    let marker_slot = insns.get(first_fetch + 1).and_then(Insn::local);
    for (at, pair) in (1..).zip(insns.windows(2)) {
        let before = &pair[0];
        let insn = &pair[1];
        let pushes_marker = fetches_marker(before) || (before.op == op::ALOAD && before.local() == marker_slot);
        let goes_on = match insn.op {
            op::IF_ACMPNE if pushes_marker => insn.jump_target(),
            op::IF_ACMPEQ if pushes_marker => Some(at + 1),
            op::TABLESWITCH if names(before, "label") => {
                insn.switch().and_then(|states| states.cases.first()).map(|(_, start)| *start)
            }
            _ => None,
        };
        if let Some(next) = goes_on {
            tokens[at] = Token::Resumption { at: next };
        }
    }
}

/// `if (mask and 1 != 0)`, before each default argument. No copy has these.
fn skip_mask_tests(insns: &[Insn], tokens: &mut [Token]) {
    for (at, four) in insns.windows(4).enumerate() {
        let is_test = [four[0].op, four[2].op, four[3].op] == [op::ILOAD, op::IAND, op::IFEQ];
        if is_test && tokens[at] == Token::Filler {
            tokens[at..at + 4].fill(Token::Filler);
        }
    }
}
