//! Puts in the probes that tell how close a sequence comes to each goal. Lines and branches have the probes that the
//! agent gives them, so what the project's own tests have covered is known.

use firsthand_analysis::{Class, JacocoProbes, Method, Reach};
use firsthand_classfile::{ClassFile, CodeEditor, Constant, Insn, MethodDescriptor, Operand, Pool, Result, access, op};
use firsthand_probes::{ClassPlan, MethodPlan, Position, Reading};
use firsthand_sequences::{Member, load_string, referenced_member};

use super::runtime::call_probes;
use crate::goals::{Goal, GoalKind, Goals};

/// A switch with more keys gets no distances.
const MAX_SWITCH_KEYS: usize = 40;
/// The methods of `String` that get a distance.
const STRING_TESTS: [&str; 6] = ["equals", "equalsIgnoreCase", "startsWith", "endsWith", "contains", "contentEquals"];

const LESS_EQUAL_GREATER: &[GoalKind] = &[GoalKind::Comparison, GoalKind::Boundary, GoalKind::Comparison];
const SAME_OR_NOT: &[GoalKind] = &[GoalKind::Comparison, GoalKind::Comparison];
const ONE_OUTCOME: &[GoalKind] = &[GoalKind::Comparison];
const TAKES_OBJECTS: &str = "(Ljava/lang/Object;Ljava/lang/Object;I)V";

/// Adds the goals of the methods that are targeted. Both predicates take a position in `class.methods`.
pub fn add_probes(
    goals: &mut Goals,
    file: &mut ClassFile<'_>,
    class: &Class,
    is_targeted: impl Fn(usize) -> bool,
    needs_direct_call: impl Fn(usize) -> bool,
) -> Result<()> {
    for plan in ClassPlan::new(file)?.methods {
        let declared = &file.methods[plan.method];
        let member = Member::new(&class.name, declared.name(), declared.descriptor());
        let position = class.methods.iter().position(|method| member.has_signature(method.name(), method.descriptor()));
        let Some(position) = position else { continue };
        if member.name == "<clinit>" || declared.is(access::BRIDGE) || !is_targeted(position) {
            continue;
        }
        goals.methods.push(member.clone());
        let first_goal = goals.all.len();
        let mut prober = MethodProber { goals, editor: CodeEditor::new(&plan.code, 4), pool: &mut file.pool };
        prober.probe_entry(&member, needs_direct_call(position))?;
        prober.probe_lines_and_branches(&plan, class, &class.methods[position])?;
        prober.probe_comparisons(&plan.code.insns)?;
        let has_room = prober.editor.apply(file, plan.method).is_ok();
        if !has_room {
            goals.all.truncate(first_goal);
        }
    }
    Ok(())
}

struct MethodProber<'p, 'c, 'f> {
    goals: &'p mut Goals,
    editor: CodeEditor<'c>,
    pool: &'p mut Pool<'f>,
}

/// How the operands of a comparison are handed to `Probes.java`.
struct DistanceProbe {
    /// Pushes the arguments that are not on the stack yet, except for the number of the first goal.
    arguments: Vec<Insn>,
    goals: &'static [GoalKind],
    method: &'static str,
    /// A method that gives a result takes the place of the comparison.
    descriptor: &'static str,
}

impl MethodProber<'_, '_, '_> {
    fn probe_entry(&mut self, method: &Member, needs_direct_call: bool) -> Result<()> {
        let arity = MethodDescriptor::parse(&method.descriptor)?.parameters.len();
        let kind = if needs_direct_call { GoalKind::DirectCall } else { GoalKind::AlreadyCovered };
        let goal = self.add_goals(&[kind], &[])?;
        let enter = call_probes(self.pool, "enter", "(ILjava/lang/String;Ljava/lang/String;I)V")?;
        let owner = load_string(self.pool, &method.owner)?;
        let name = load_string(self.pool, &method.name)?;
        self.editor.on_entry([goal, owner, name, Insn::push(arity as i16), enter]);
        Ok(())
    }

    fn probe_lines_and_branches(&mut self, plan: &MethodPlan, class: &Class, method: &Method) -> Result<()> {
        let lines = plan.code.lines();
        for (probe, position) in plan.probes().take(plan.jacoco_probes.len()) {
            let is_hit = matches!(&class.jacoco_probes, JacocoProbes::Hit(hits) if hits.get(probe) == Some(&true));
            let proven = plan.executed(Reading::Jacoco, |other| other == probe);
            let proven_lines = (0..lines.len()).filter(|insn| proven.ran(*insn)).filter_map(|insn| lines[insn]);
            let mut open_lines: Vec<u32> = proven_lines.map(u32::from).filter(|line| has_gap(method, *line)).collect();
            open_lines.dedup();
            if is_hit || (open_lines.is_empty() && !method.lines.is_empty()) {
                continue;
            }
            let code = [self.add_goals(&[GoalKind::Probe], &open_lines)?, call_probes(self.pool, "hit", "(I)V")?];
            match position {
                Position::Before(insn) => self.editor.before(insn, code),
                Position::FallThrough { to } => self.editor.on_fall_through(to, code),
                Position::Jump { from, to, .. } => self.editor.on_jump(from, to, code),
            }
        }
        Ok(())
    }

    fn probe_comparisons(&mut self, insns: &[Insn]) -> Result<()> {
        for (position, insn) in insns.iter().enumerate() {
            // The comparison before such a jump has the real operands.
            let follows_comparison = position > 0 && matches!(insns[position - 1].op, op::LCMP..=op::DCMPG);
            if follows_comparison && matches!(insn.op, op::IFEQ..=op::IFLE) {
                continue;
            }
            match distance_probe(self.pool, insn) {
                Some(probe) => self.insert(position, probe)?,
                None => self.probe_switch(position, insn)?,
            }
        }
        Ok(())
    }

    fn insert(&mut self, position: usize, probe: DistanceProbe) -> Result<()> {
        let mut code = probe.arguments;
        code.push(self.add_goals(probe.goals, &[])?);
        let call = call_probes(self.pool, probe.method, probe.descriptor)?;
        if probe.descriptor.ends_with('V') {
            code.push(call);
        } else {
            self.editor.replace(position, call);
        }
        self.editor.before(position, code);
        Ok(())
    }

    fn probe_switch(&mut self, position: usize, insn: &Insn) -> Result<()> {
        let Some(switch) = insn.switch().filter(|switch| switch.cases.len() <= MAX_SWITCH_KEYS) else { return Ok(()) };
        for (key, target) in &switch.cases {
            if *target != switch.default {
                let key = self.push_int(*key)?;
                let goal = self.add_goals(ONE_OUTCOME, &[])?;
                let call = call_probes(self.pool, "switchKey", "(III)V")?;
                self.editor.before(position, [Insn::simple(op::DUP), key, goal, call]);
            }
        }
        Ok(())
    }

    /// Gives the instruction that pushes the number of the first.
    fn add_goals(&mut self, kinds: &[GoalKind], lines: &[u32]) -> Result<Insn> {
        let first = self.goals.all.len() as i32;
        let method = self.goals.methods.len() - 1;
        for kind in kinds {
            self.goals.all.push(Goal { kind: *kind, method, lines: lines.to_vec() });
        }
        self.push_int(first)
    }

    fn push_int(&mut self, value: i32) -> Result<Insn> {
        match i16::try_from(value) {
            Ok(small) => Ok(Insn::push(small)),
            Err(_) => Ok(Insn::new(op::LDC, Operand::Pool(self.pool.add(Constant::Integer(value))?))),
        }
    }
}

/// Whether no test has run the line, or one of its branches.
fn has_gap(method: &Method, number: u32) -> bool {
    let line = method.lines.iter().find(|line| line.number == number);
    line.is_some_and(|line| method.reach_of(line) == Reach::Missed || line.branches[Reach::Missed] > 0)
}

/// `None` for an instruction that compares nothing.
fn distance_probe(pool: &Pool<'_>, insn: &Insn) -> Option<DistanceProbe> {
    let numbers =
        |arguments, descriptor| DistanceProbe { arguments, goals: LESS_EQUAL_GREATER, method: "compare", descriptor };
    let objects = |arguments, goals, method| DistanceProbe { arguments, goals, method, descriptor: TAKES_OBJECTS };
    let copy_one = Insn::simple(op::DUP);
    let copy_two = Insn::simple(op::DUP2);
    // For floating-point numbers, the last argument is the result for NaN.
    Some(match insn.op {
        op::IFEQ..=op::IFLE => numbers(vec![copy_one, Insn::push(0)], "(III)V"),
        op::IF_ICMPEQ..=op::IF_ICMPLE => numbers(vec![copy_two], "(III)V"),
        op::LCMP => numbers(Vec::new(), "(JJI)I"),
        op::FCMPL => numbers(vec![Insn::push(-1)], "(FFII)I"),
        op::FCMPG => numbers(vec![Insn::push(1)], "(FFII)I"),
        op::DCMPL => numbers(vec![Insn::push(-1)], "(DDII)I"),
        op::DCMPG => numbers(vec![Insn::push(1)], "(DDII)I"),
        op::IF_ACMPEQ | op::IF_ACMPNE => objects(vec![copy_two], SAME_OR_NOT, "compareReferences"),
        op::IFNULL | op::IFNONNULL => {
            objects(vec![copy_one, Insn::simple(op::ACONST_NULL)], SAME_OR_NOT, "compareReferences")
        }
        op::INVOKEVIRTUAL if is_string_test(pool, insn) => objects(vec![copy_two], ONE_OUTCOME, "compareStrings"),
        _ => return None,
    })
}

fn is_string_test(pool: &Pool<'_>, insn: &Insn) -> bool {
    let Some(callee) = referenced_member(pool, insn) else { return false };
    let takes_one_object = callee.descriptor.matches(';').count() == 1 && callee.descriptor.ends_with(";)Z");
    callee.owner == "java/lang/String" && STRING_TESTS.contains(&callee.name) && takes_one_object
}
