//! The fields and methods that code may get at by reflection, going by the classes and names that it has as constants.

use firsthand_classfile::{Insn, access};
use rustc_hash::FxHashSet;

use crate::code::Facts;
use crate::libraries;
use crate::program::{ClassId, FieldId, MethodId};

/// The constants of some methods.
#[derive(Default)]
struct Names<'p> {
    texts: FxHashSet<&'p str>,
    /// Those that the code or one of the texts names, with their supertypes.
    classes: FxHashSet<ClassId>,
}

/// Those that a method may call by their names, itself or through a helper.
pub fn methods(facts: &Facts<'_>, caller: MethodId) -> Vec<MethodId> {
    let program = facts.program;
    if !program.is_test_code(caller) && !facts.uses(caller).may_use_reflection {
        return Vec::new();
    }
    let names = Names::of(facts, [caller]);
    let methods = names.classes.iter().flat_map(|class| program[*class].methods());
    methods.filter(|method| names.texts.contains(program[*method].name())).collect()
}

/// Those whose value or content may be changed by way of a method that gets or sets a field by reflection.
/// `callers` are the methods that lead to it.
pub fn fields(facts: &Facts<'_>, accessor: MethodId, mut callers: FxHashSet<MethodId>) -> Vec<FieldId> {
    let program = facts.program;
    callers.retain(|caller| program.is_test_code(*caller) || program.class_of(*caller) == program.class_of(accessor));
    // The look-up may have been made once, and kept in a field.
    let neighbours = callers.iter().flat_map(|caller| program[program.class_of(*caller)].methods());
    let initialisers = neighbours.filter(|method| ["<clinit>", "<init>"].contains(&program[*method].name()));
    let names = Names::of(facts, callers.iter().copied().chain(initialisers));

    // An application that maps objects is given all sorts of classes and texts, and means none of the shared ones.
    let is_by_test = program.is_test_code(accessor);
    let takes_all = is_by_test && callers.iter().any(|caller| facts.uses(*caller).lists_fields);
    let may_be_meant = |field: &FieldId| {
        let field = &program[*field];
        let is_static = field.is(access::STATIC);
        let is_constant = is_static && field.is(access::FINAL) && libraries::is_value(field.descriptor());
        let is_named = names.texts.contains(field.name());
        !is_constant && if is_static { is_named || takes_all } else { is_named && is_by_test }
    };
    let mut fields: Vec<_> = names.classes.iter().flat_map(|class| program[*class].fields()).collect();
    fields.retain(may_be_meant);
    fields.sort_unstable();
    fields
}

impl<'p> Names<'p> {
    fn of(facts: &Facts<'p>, methods: impl IntoIterator<Item = MethodId>) -> Self {
        let program = facts.program;
        let mut names = Self::default();
        for method in methods {
            let insns = program.code_of(method).into_iter().flat_map(|code| &code.insns);
            let pool = &program.file_of(method).pool;
            let texts: Vec<_> = insns.filter_map(Insn::constant).filter_map(|index| pool.string(index).ok()).collect();
            let in_texts = texts.iter().filter_map(|text| program.find_binary(text));
            let classes = facts.uses(method).named.iter().copied().chain(in_texts);
            names.classes.extend(classes.flat_map(|class| &program[class].supertypes));
            names.texts.extend(texts);
        }
        names
    }
}
