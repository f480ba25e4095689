//! Reads the conditions of jumps from bytecode, and finds them in Java and Kotlin source. No I/O.
//!
//! The source alone would not say which part of `a || b` a jump stands for, nor whether the compiler has negated it. The
//! bytecode alone has lost constants' names and all that the compiler spelled out. So a [`Comparison`] is read from the
//! instructions, and gives the truth. The source only gives the words, and only where the two agree.

mod bytecode;
mod matching;
mod source;

pub use bytecode::{Comparison, ConditionReader, Exit, Relation, Value};
pub use matching::{Jump, Outcome, Vocabulary, outcomes_of};
pub use source::{Case, Condition, Form, Language, NextCase, SourceSwitch, Tokens};
