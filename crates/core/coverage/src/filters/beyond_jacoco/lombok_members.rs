//! The methods that Lombok adds, where it does not mark them as `@Generated`: before 1.18.34, or if told not to.
//!
//! A Java compiler writes methods in the order of the source. Lombok's come last, yet have the line of the annotation or
//! field that asked for them, so their lines go backwards.

use firsthand_classfile::{ClassFile, access};
use firsthand_probes::{ClassPlan, MethodPlan};

use crate::filters::Method;

const NAMES: [&str; 9] =
    ["<init>", "equals", "canEqual", "hashCode", "toString", "builder", "toBuilder", "of", "build"];
const PREFIXES: [&str; 5] = ["get", "is", "set", "with", "$default$"];

struct Candidate<'c> {
    position: usize,
    name: &'c str,
    first_line: u16,
    has_one_line: bool,
    decides: bool,
}

pub(super) fn is_injected(method: &Method<'_>) -> bool {
    let class = method.class;
    class.injected_by_lombok.get_or_init(|| injected_methods(class.file, class.plan)).contains(&method.position)
}

/// Their positions among the class's methods.
fn injected_methods(class: &ClassFile<'_>, plan: &ClassPlan) -> Vec<usize> {
    let is_marked = |member| class.annotations_of(member).is_ok_and(|all| all.contains(&"Llombok/Generated;"));
    if !class.source_file().is_some_and(|name| name.ends_with(".java")) || class.methods.iter().any(is_marked) {
        return Vec::new();
    }
    let methods: Vec<_> = plan.methods.iter().filter_map(|method| candidate(class, method)).collect();
    let is_builder = class.name().ends_with("Builder") || class.name().ends_with("BuilderImpl");
    let has_its_name = |method: &Candidate<'_>| {
        is_builder || NAMES.contains(&method.name) || PREFIXES.iter().any(|prefix| method.name.starts_with(prefix))
    };
    if is_builder && is_all_on_one_line(&methods) {
        return methods.iter().map(|method| method.position).collect();
    }

    let Some(turn) = (1..methods.len()).find(|at| methods[*at].first_line < methods[at - 1].first_line) else {
        return Vec::new();
    };
    let (in_order, appended) = methods.split_at(turn);
    // A constructor also has the lines of the fields' initializers. Other tools that sort methods leave longer ones here.
    if !appended.iter().all(|method| method.has_one_line || method.name == "<init>") {
        return Vec::new();
    }
    let mut injected: Vec<_> = appended.iter().filter(|method| has_its_name(method)).collect();
    // In a class with no method of its own, the first getters follow the order of their fields.
    let is_plain = |method: &Candidate<'_>| has_its_name(method) && !method.decides;
    if in_order.iter().all(|method| is_plain(method) && (method.has_one_line || method.name == "<init>")) {
        injected.extend(in_order.iter().filter(|method| method.has_one_line));
    }
    injected.iter().map(|method| method.position).collect()
}

/// `None` for what the compiler itself puts out of order.
fn candidate<'c>(class: &'c ClassFile<'_>, plan: &MethodPlan) -> Option<Candidate<'c>> {
    let member = &class.methods[plan.method];
    let is_of_enum = class.is(access::ENUM) && ["values", "valueOf"].contains(&member.name());
    let is_of_record = class.super_name() == Some("java/lang/Record") && member.name() != "<init>" && {
        let is_accessor = class.fields.iter().any(|field| field.name() == member.name());
        is_accessor || (member.is(access::FINAL) && ["equals", "hashCode", "toString"].contains(&member.name()))
    };
    if member.is(access::SYNTHETIC | access::BRIDGE) || member.name() == "<clinit>" || is_of_enum || is_of_record {
        return None;
    }
    let first_line = plan.code.line_entries().min_by_key(|entry| entry.at)?.line;
    Some(Candidate {
        position: plan.method,
        name: member.name(),
        first_line,
        has_one_line: plan.code.line_entries().all(|entry| entry.line == first_line),
        decides: (0..plan.code.insns.len()).any(|at| plan.branches(at) > 1),
    })
}

/// A whole class that `@Builder` made.
fn is_all_on_one_line(methods: &[Candidate<'_>]) -> bool {
    let has = |name: &str| methods.iter().any(|method| method.name == name);
    let on_first = |method: &Candidate<'_>| method.has_one_line && method.first_line == methods[0].first_line;
    (has("self") || (has("build") && has("toString"))) && methods.iter().all(on_first)
}
