//! Logging, and the other calls that the user wants no mutants in: each with its line, its arguments on any line, the
//! lambdas among them, and the conditions that guard nothing else.

use std::str::FromStr;

use firsthand_classfile::{ClassFile, MemberRef, op};

use crate::body::Body;
use crate::flow::is_load;
use crate::opcodes;

/// By how the class's internal name starts.
const LOGGERS: [&str; 14] = [
    "java/util/logging/",
    "java/lang/System$Logger",
    "org/slf4j/",
    "org/apache/log4j/",
    "org/apache/logging/",
    "org/apache/commons/logging/",
    "org/jboss/logging/",
    "org/tinylog/",
    "com/google/common/flogger/",
    "io/github/oshai/kotlinlogging/",
    "io/quarkus/logging/",
    "mu/KLogger",
    "android/util/Log",
    "timber/log/",
];

/// A package or a class as in PIT's `avoidCallsTo`, or `Class#method`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AvoidedCall {
    /// An internal name.
    owner: String,
    method: Option<String>,
}

impl FromStr for AvoidedCall {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (owner, method) = match text.trim().split_once('#') {
            Some((owner, method)) => (owner, Some(method)),
            None => (text.trim().trim_end_matches('*').trim_end_matches('.'), None),
        };
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
        };
        if !owner.split('.').chain(method).all(is_name) {
            return Err(
                "give a package, a class or a method, as in shop.audit, shop.Audit or shop.Audit#note".to_owned()
            );
        }
        Ok(Self { owner: owner.replace('.', "/"), method: method.map(str::to_owned) })
    }
}

impl AvoidedCall {
    fn matches(&self, called: MemberRef<'_>) -> bool {
        let Some(rest) = called.owner.strip_prefix(&self.owner) else { return false };
        match &self.method {
            // Kotlin appends to the names of `internal` functions, and of those that take defaults or value classes.
            Some(method) => rest.is_empty() && called.name.strip_prefix(method).is_some_and(ends_name),
            None => ends_name(rest),
        }
    }
}

fn ends_name(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['/', '$', '-'])
}

/// For each of a class's methods, and each of its instructions, whether that only serves an avoided call.
pub fn avoided_instructions(class: &ClassFile<'_>, bodies: &[Body<'_>], calls: &[AvoidedCall]) -> Vec<Vec<bool>> {
    let is_avoided_call = |called| is_logger(called) || calls.iter().any(|call| call.matches(called));
    let mut by_method: Vec<_> = bodies.iter().map(|body| calls_with_operands(body, is_avoided_call)).collect();
    add_lambdas(class, bodies, &mut by_method);
    for (body, is_avoided) in bodies.iter().zip(&mut by_method) {
        if is_avoided.contains(&true) {
            add_guards(body, is_avoided);
            let calls = (0..is_avoided.len()).filter(|at| body.called(*at).is_some_and(is_avoided_call));
            let lines: Vec<_> = calls.filter_map(|at| body.lines[at]).collect();
            for (at, line) in body.lines.iter().enumerate() {
                is_avoided[at] |= line.is_some_and(|line| lines.contains(&line));
            }
        }
    }
    by_method
}

fn is_logger(called: MemberRef<'_>) -> bool {
    LOGGERS.iter().any(|start| called.owner.starts_with(start))
}

fn calls_with_operands<'m>(body: &Body<'m>, is_avoided_call: impl Fn(MemberRef<'m>) -> bool) -> Vec<bool> {
    let mut is_avoided = vec![false; body.insns().len()];
    for at in 0..is_avoided.len() {
        if body.called(at).is_some_and(&is_avoided_call) {
            is_avoided[body.flow.start_of_operands(at)..=at].fill(true);
        }
    }
    is_avoided
}

/// Also the lambdas in those lambdas.
fn add_lambdas(class: &ClassFile<'_>, bodies: &[Body<'_>], by_method: &mut [Vec<bool>]) {
    let mut waiting: Vec<_> = (0..bodies.len()).filter(|method| by_method[*method].contains(&true)).collect();
    if waiting.is_empty() {
        return;
    }
    let bootstrap_methods = class.bootstrap_methods().unwrap_or_default();
    while let Some(method) = waiting.pop() {
        let avoided = (0..by_method[method].len()).filter(|at| by_method[method][*at]);
        let constants = avoided.filter_map(|at| class.lambda_target(&bodies[method].insns()[at], &bootstrap_methods));
        let targets: Vec<_> = constants.filter_map(|constant| class.pool.member(constant).ok()).collect();
        for (lambda, body) in bodies.iter().enumerate() {
            let is_target =
                |target: &MemberRef<'_>| target.owner == class.name() && target.signature() == body.member.signature();
            if body.is_lambda() && targets.iter().any(is_target) && by_method[lambda].contains(&false) {
                by_method[lambda].fill(true);
                waiting.push(lambda);
            }
        }
    }
}

/// From the last to the first, so that `a && b` and nested conditions go as a whole.
fn add_guards(body: &Body<'_>, is_avoided: &mut [bool]) {
    for (at, insn) in body.insns().iter().enumerate().rev() {
        let is_conditional = opcodes::negated_jump(insn.op).is_some();
        let Some(end) = insn.jump_target().filter(|target| is_conditional && *target > at) else { continue };
        let mut guarded = at + 1..end;
        // All under `if (log.isDebugEnabled())` is there for the message.
        if insn.op == op::IFEQ && at > 0 && body.called(at - 1).is_some_and(is_logger) {
            is_avoided[at..end].fill(true);
        } else if is_avoided[guarded.clone()].contains(&true) {
            is_avoided[at] |= guarded.all(|inner| is_avoided[inner] || has_no_effect(body, inner));
        }
    }
}

fn has_no_effect(body: &Body<'_>, at: usize) -> bool {
    let insn = &body.insns()[at];
    let is_plain = matches!(insn.op, op::NOP..=op::LDC2_W | op::POP..=op::SWAP | op::LCMP..=op::DCMPG);
    is_plain || is_load(insn) || matches!(insn.op, op::GETSTATIC | op::GETFIELD)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stands_for_its_package_class_or_method_and_for_no_longer_one() {
        let called = MemberRef { owner: "shop/audit/Trail$Entry", name: "note$default", descriptor: "()V" };
        let matches = |text: &str| text.parse::<AvoidedCall>().unwrap().matches(called);
        for text in ["shop", "shop.audit.*", "shop.audit.Trail", "shop.audit.Trail$Entry#note"] {
            assert!(matches(text), "{text}");
        }
        for text in ["sho", "shop.audit.Tr", "shop.audit.Trail#note", "shop.audit.Trail$Entry#not"] {
            assert!(!matches(text), "{text}");
        }
        for text in ["", "*", "shop.*.Trail", "Trail#", "Trail#note()"] {
            assert!(text.parse::<AvoidedCall>().is_err(), "{text}");
        }
    }
}
