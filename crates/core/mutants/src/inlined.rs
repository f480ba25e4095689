//! Carries the mutants of Kotlin's inline functions over to the copies, which are what runs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use firsthand_classfile::{ClassFile, MethodDescriptor, op};
use firsthand_probes::{Copies, Counterpart, InCopy, InlineFunctions, Position, has_inline_code, inlined_classes};
use rayon::prelude::*;

use crate::body::Body;
use crate::edit::{Edit, Exit};
use crate::mutant::Mutation;
use crate::opcodes;
use crate::operator::Site;
use crate::return_value::ReturnValue;

const OBJECT: &str = "Ljava/lang/Object;";

/// A mutation, with the position of its class among some classes.
#[derive(Debug, Clone, Copy)]
pub struct MutationIn<'m> {
    pub class: usize,
    pub mutation: &'m Mutation,
}

/// A mutant is given by its position among those that were asked for.
#[derive(Debug, Default)]
pub struct InlinedMutants {
    /// By class.
    pub copies: Vec<CopiedMutation>,
    /// The mutants that some copy cannot have: the compiler has decided their condition by a constant argument, or has
    /// put a lambda's body in the place of their call. No run could tell whether the tests would notice them.
    pub impossible: BTreeSet<usize>,
}

#[derive(Debug)]
pub struct CopiedMutation {
    pub mutant: usize,
    /// The position of the class with the copy.
    pub class: usize,
    pub mutation: Mutation,
}

/// What a mutant comes to at one counterpart of its instruction.
enum Carried {
    At {
        place: usize,
        edit: Edit,
    },
    /// The caller does not use the result, and the compiler has removed it.
    Needless,
    Impossible,
}

impl InlinedMutants {
    /// `classes` are all that may hold copies, those of the tests too.
    pub fn find(classes: &[&ClassFile<'_>], mutants: &[MutationIn<'_>]) -> Self {
        let mut by_method = HashMap::<_, Vec<_>>::new();
        for (position, mutant) in mutants.iter().enumerate() {
            by_method.entry((classes[mutant.class].name(), mutant.mutation.member)).or_default().push(position);
        }
        let mutated: BTreeSet<_> = mutants.iter().map(|mutant| mutant.class).collect();
        // Nothing here is matched with a recording, so the classes need no id.
        let functions_of =
            |class: usize| has_inline_code(classes[class]).then(|| InlineFunctions::of(classes[class], 0))?;
        let functions: Vec<_> = mutated.into_par_iter().filter_map(functions_of).map(Arc::new).collect();
        if functions.is_empty() {
            return Self::default();
        }
        let search = Search { classes, mutants, by_method, functions };
        let mut all = Self::default();
        for found in (0..classes.len()).into_par_iter().map(|class| search.in_class(class)).collect::<Vec<_>>() {
            all.copies.extend(found.copies);
            all.impossible.extend(found.impossible);
        }
        all
    }
}

struct Search<'s> {
    classes: &'s [&'s ClassFile<'s>],
    mutants: &'s [MutationIn<'s>],
    /// The mutants by the name of their class and the position of their method.
    by_method: HashMap<(&'s str, usize), Vec<usize>>,
    functions: Vec<Arc<InlineFunctions>>,
}

impl Search<'_> {
    fn in_class(&self, position: usize) -> InlinedMutants {
        let class = self.classes[position];
        let mut found = InlinedMutants::default();
        if !has_inline_code(class) {
            return found;
        }
        let sources = inlined_classes(class);
        let functions: Vec<_> = self.functions.iter().filter(|own| sources.contains(&own.class)).cloned().collect();
        let find_copies = Copies::finder(class, &functions);
        for (member, method) in class.methods.iter().enumerate() {
            let Ok(Some(code)) = class.code(method) else { continue };
            let counterparts = find_copies(method, &code).counterparts;
            if !counterparts.is_empty() {
                self.in_method(&Body::new(class, member, &code), position, member, &counterparts, &mut found);
            }
        }
        found
    }

    fn in_method(
        &self,
        copy: &Body<'_>,
        class: usize,
        member: usize,
        counterparts: &[Counterpart],
        found: &mut InlinedMutants,
    ) {
        let first_of_method = found.copies.len();
        for counterpart in counterparts {
            let of_function = self.by_method.get(&(&*counterpart.class, counterpart.method));
            for &mutant in of_function.into_iter().flatten() {
                let original = self.mutants[mutant].mutation;
                let carried = match original.edit {
                    Edit::EmptyBody(_) => Carried::Impossible,
                    _ if original.places.contains(&counterpart.original) => {
                        self.carry(mutant, copy, member, counterpart.in_copy)
                    }
                    _ => Carried::Needless,
                };
                match carried {
                    Carried::At { place, edit } => {
                        let mutation = Mutation { member, places: vec![place], edit, ..original.clone() };
                        let is_it = |known: &CopiedMutation| known.mutant == mutant && known.mutation == mutation;
                        if !found.copies[first_of_method..].iter().any(is_it) {
                            found.copies.push(CopiedMutation { mutant, class, mutation });
                        }
                    }
                    Carried::Needless => {}
                    Carried::Impossible => drop(found.impossible.insert(mutant)),
                }
            }
        }
    }

    fn carry(&self, mutant: usize, copy: &Body<'_>, member: usize, in_copy: InCopy) -> Carried {
        let MutationIn { class, mutation } = self.mutants[mutant];
        let descriptor = self.classes[class].methods[mutation.member].descriptor();
        let returns = MethodDescriptor::parse(descriptor).map_or("V", |parsed| parsed.returns);
        let carried = match (in_copy, &mutation.edit) {
            (InCopy::Instruction(place), _) => {
                at_instruction(mutation, returns, copy, place).map(|edit| Carried::At { place, edit })
            }
            (InCopy::Exit { entry, edge }, Edit::Return(value)) => at_exit(*value, returns, copy, member, entry, edge),
            _ => None,
        };
        carried.unwrap_or(Carried::Impossible)
    }
}

/// `returns` is the type that the original returns.
fn at_instruction(mutation: &Mutation, returns: &str, copy: &Body<'_>, place: usize) -> Option<Edit> {
    let insn = &copy.insns()[place];
    match mutation.edit {
        Edit::Return(_) => {
            let has_same_type = MethodDescriptor::parse(copy.member.descriptor()).ok()?.returns == returns;
            (has_same_type && insn.is_return()).then(|| mutation.edit.clone())
        }
        // The compiler may have turned the jump round.
        Edit::FixJump { jump, is_taken } if opcodes::negated_jump(jump) == Some(insn.op) => {
            Some(Edit::FixJump { jump: insn.op, is_taken: !is_taken })
        }
        Edit::FixJump { jump, .. } => (jump == insn.op).then(|| mutation.edit.clone()),
        Edit::RemoveCall { ref descriptor, .. } => {
            (copy.called(place)?.descriptor == descriptor).then(|| mutation.edit.clone())
        }
        _ => (mutation.operator.edit)(&Site {
            insn,
            called: None,
            result_use: None,
            is_entry: false,
            return_type: returns,
        }),
    }
}

/// A copy does not return, but leaves its result on the stack. The compiler may have unboxed or removed that.
fn at_exit(
    value: ReturnValue,
    returns: &str,
    copy: &Body<'_>,
    member: usize,
    entry: usize,
    edge: Position,
) -> Option<Carried> {
    let exit = match edge {
        Position::FallThrough { to } => Exit { jump: None, to },
        Position::Jump { from, to, .. } => Exit { jump: Some(from), to },
        Position::Before(_) => return None,
    };
    let slots = copy.flow.depth(exit.to)?.checked_sub(copy.flow.depth(entry)?)?;
    if slots == 0 {
        return Some(Carried::Needless);
    }
    let found = copy.class.top_of_stack(member, copy.code, exit.to).ok()??;
    let fits = match value {
        ReturnValue::Primitive(_) => MethodDescriptor::typed(op::IRETURN, &found) == value.return_opcode(),
        ReturnValue::Null => found.starts_with(['L', '[']),
        _ => found == returns || found == OBJECT,
    };
    let edit = Edit::InlinedResult { value, exit, descriptor: found };
    (fits && slots == value.slots()).then_some(Carried::At { place: exit.to, edit })
}
