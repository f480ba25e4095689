//! Writes mutant schemata: all of a class's mutants are compiled into it, each behind a switch. The class also counts
//! its steps, so that an endless loop is noticed without waiting.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::{
    ClassFile, ClassName, Code, CodeEditor, Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, Result, Switch,
    op,
};
use firsthand_mutants::{Edit, Mutation, ReturnValue, opcodes};

use crate::closed_loops::{self, ClosedLoop};

pub const MUTANT_SWITCH: &str = "dev/firsthand/mutate/MutantSwitch";
const STEP_BUDGET: &str = "dev/firsthand/mutate/StepBudget";
const LOOP_WATCH: &str = "dev/firsthand/mutate/LoopWatch";
const ISOLATED_LOADER: &str = "dev/firsthand/mutate/IsolatedLoader";
const OBJECT: &str = "Ljava/lang/Object;";

/// A mutant's number in one worker, from 1.
pub type MutantId = u32;
pub const NO_MUTANT: MutantId = 0;

/// By its position among the worker's mutants.
pub fn mutant_id(position: usize) -> MutantId {
    position as MutantId + 1
}

#[derive(Debug)]
pub struct Schemata {
    pub bytes: Vec<u8>,
    /// The mutants that are not in the class: those of a method that would have grown too large, and those that no
    /// switch can express. Each needs a class file and a JVM of its own.
    pub without_switch: Vec<MutantId>,
}

/// A step is a turn of a loop; if it `counts_calls`, also a call.
pub fn write(class: &ClassFile<'_>, mutants: &[(MutantId, &Mutation)], counts_calls: bool) -> Result<Schemata> {
    let mut class = class.clone();
    let mut without_switch = Vec::new();
    for member in 0..class.methods.len() {
        let Some(code) = class.code(&class.methods[member])? else { continue };
        let own: Vec<_> = mutants.iter().copied().filter(|(_, mutation)| mutation.member == member).collect();
        if let Ok(unswitched) = write_method(&mut class, member, &code, &own, counts_calls) {
            without_switch.extend(unswitched);
        } else {
            without_switch.extend(own.iter().map(|(id, _)| id));
            // Without even this, its loops are stopped by the clock.
            let _ = write_method(&mut class, member, &code, &[], counts_calls);
        }
    }
    Ok(Schemata { bytes: class.to_bytes()?, without_switch })
}

/// Gives the mutants that no switch can express.
fn write_method(
    class: &mut ClassFile<'_>,
    member: usize,
    code: &Code,
    mutants: &[(MutantId, &Mutation)],
    counts_calls: bool,
) -> Result<BTreeSet<MutantId>> {
    let class_name = ClassName::from_internal(class.name());
    let is_initialiser = class.methods[member].name() == "<clinit>";
    let descriptor = class.methods[member].descriptor().to_owned();
    let closed_loops = if counts_calls { closed_loops::find(class, member, code) } else { Vec::new() };
    let mut writer = MethodWriter {
        code,
        editor: CodeEditor::new(code, 6),
        pool: &mut class.pool,
        return_type: MethodDescriptor::parse(&descriptor)?.returns,
        without_switch: BTreeSet::new(),
        is_entry_diverted: false,
    };
    if is_initialiser {
        writer.report_initialisation(&class_name)?;
    }
    writer.count_steps(counts_calls)?;
    for closed_loop in &closed_loops {
        writer.watch(closed_loop)?;
    }

    let mut by_place = BTreeMap::<usize, Vec<Switched<'_>>>::new();
    for &(id, mutation) in mutants {
        for &place in &mutation.places {
            by_place.entry(place).or_default().push(Switched { id, edit: &mutation.edit });
        }
    }
    for (place, mut mutants) in by_place {
        writer.switch_inlined_results(&mut mutants)?;
        writer.switch_body(&mut mutants)?;
        match code.insns[place].jump_target() {
            Some(_) if mutants.is_empty() => {}
            Some(target) => writer.switch_jump(place, target, &mutants)?,
            None => writer.switch_instruction(place, &mutants)?,
        }
    }
    let MethodWriter { editor, without_switch, .. } = writer;
    if !editor.is_empty() {
        editor.apply(class, member)?;
    }
    Ok(without_switch)
}

#[derive(Debug, Clone, Copy)]
struct Switched<'m> {
    id: MutantId,
    edit: &'m Edit,
}

/// The comments beside its code show the top of the stack.
struct MethodWriter<'w, 'c, 'p> {
    code: &'c Code,
    editor: CodeEditor<'c>,
    pool: &'w mut Pool<'p>,
    return_type: &'w str,
    without_switch: BTreeSet<MutantId>,
    is_entry_diverted: bool,
}

impl MethodWriter<'_, '_, '_> {
    fn report_initialisation(&mut self, class_name: &str) -> Result<()> {
        let push_name = self.push_text(class_name)?;
        let report = self.call(ISOLATED_LOADER, "onInitialise", "(Ljava/lang/String;)V")?;
        self.editor.on_entry([push_name, report]);
        Ok(())
    }

    fn count_steps(&mut self, counts_calls: bool) -> Result<()> {
        let step = self.call(STEP_BUDGET, "step", "()V")?;
        if counts_calls {
            self.editor.on_entry([step.clone()]);
        }
        for (place, insn) in self.code.insns.iter().enumerate() {
            if closed_loops::targets(insn).iter().any(|target| *target <= place) {
                self.editor.before(place, [step.clone()]);
            }
        }
        Ok(())
    }

    /// Reports each way into the loop, and its variables at each turn.
    fn watch(&mut self, ClosedLoop { places, back_edges }: &ClosedLoop) -> Result<()> {
        let enter = self.call(LOOP_WATCH, "enter", "()V")?;
        let start = *places.start();
        if start == 0 {
            self.editor.on_entry([enter.clone()]);
        } else if self.code.insns[start - 1].falls_through() {
            self.editor.on_fall_through(start, [enter.clone()]);
        }
        for (place, insn) in self.code.insns.iter().enumerate() {
            if !places.contains(&place) && closed_loops::targets(insn).iter().any(|target| places.contains(target)) {
                self.editor.before(place, [enter.clone()]);
            }
        }
        for back_edge in back_edges {
            let mut code = Vec::new();
            for load in &back_edge.loads {
                code.push(load.clone());
                code.extend((load.op == op::ILOAD).then(|| Insn::simple(op::I2L))); // value
                code.push(self.call(LOOP_WATCH, "add", "(J)V")?);
            }
            code.push(self.push_int(back_edge.place as i32)?); // place
            code.push(self.call(LOOP_WATCH, "turn", "(I)V")?);
            self.editor.before(back_edge.place, code);
        }
        Ok(())
    }

    /// Takes the mutants that exchange the result of a copy of an inline function.
    fn switch_inlined_results(&mut self, mutants: &mut Vec<Switched<'_>>) -> Result<()> {
        for mutant in mutants.extract_if(.., |mutant| matches!(mutant.edit, Edit::InlinedResult { .. })) {
            if let Edit::InlinedResult { value, exit, descriptor } = mutant.edit {
                let code = self.either_result(mutant.id, *value, descriptor)?;
                exit.insert(&mut self.editor, code);
            }
        }
        Ok(())
    }

    /// Takes the mutants that empty the method. They share one diversion.
    fn switch_body(&mut self, mutants: &mut Vec<Switched<'_>>) -> Result<()> {
        let emptying: Vec<_> = mutants.extract_if(.., |mutant| matches!(mutant.edit, Edit::EmptyBody(_))).collect();
        let Some((first, others)) = emptying.split_first() else { return Ok(()) };
        let mut test = self.is_active(first.id)?;
        let mut body = first.edit.replacement(&self.code.insns[0], self.pool)?; // result
        let exit = body.pop();
        for other in others {
            test.extend(self.is_active(other.id)?);
            test.push(Insn::simple(op::IOR));
            if let Edit::EmptyBody(Some(value)) = *other.edit {
                body.extend(self.either_result(other.id, value, self.return_type)?); // either
            }
        }
        self.editor.divert(0, test, body.into_iter().chain(exit));
        self.is_entry_diverted = true;
        Ok(())
    }

    /// One call decides the jump. It can negate the condition, or move its boundary. Further ones can fix its outcome.
    fn switch_jump(&mut self, place: usize, target: usize, mutants: &[Switched<'_>]) -> Result<()> {
        // For ==, !=, <, >=, > and <=, which is the order of the opcodes: bits for less, equal and greater.
        const RELATIONS: [i16; 6] = [0b010, 0b101, 0b001, 0b110, 0b100, 0b011];
        let jump = self.code.insns[place].op;
        let swapping_to = |to: Option<u8>| {
            let edit = Edit::Swap { from: jump, to: to? };
            mutants.iter().find(|mutant| *mutant.edit == edit).map(|mutant| mutant.id)
        };
        let negated = swapping_to(opcodes::negated_jump(jump)).unwrap_or(NO_MUTANT);
        let other_boundary = swapping_to(opcodes::jump_with_other_boundary(jump)).unwrap_or(NO_MUTANT);
        let mut fixing = Vec::new();
        for mutant in mutants.iter().filter(|mutant| ![negated, other_boundary].contains(&mutant.id)) {
            if let Edit::FixJump { is_taken, .. } = *mutant.edit {
                fixing.push(Insn::push(is_taken.into())); // jumps, fixed
                fixing.extend(self.compute(NumberType::INT, Operation::FIRST, Operation::SECOND, mutant.id)?); // jumps
            } else {
                self.without_switch.insert(mutant.id);
            }
        }

        let (first_of_family, implied_operand, operand_type) = match jump {
            op::IFEQ..=op::IFLE => (op::IFEQ, Some(op::ICONST_0), "I"),
            op::IF_ICMPEQ..=op::IF_ICMPLE => (op::IF_ICMPEQ, None, "I"),
            op::IF_ACMPEQ | op::IF_ACMPNE => (op::IF_ACMPEQ, None, OBJECT),
            op::IFNULL | op::IFNONNULL => (op::IFNULL, Some(op::ACONST_NULL), OBJECT),
            _ => return Ok(()),
        };
        let mut code = Vec::from_iter(implied_operand.map(Insn::simple)); // a, b
        code.push(Insn::push(RELATIONS[usize::from(jump - first_of_family)])); // a, b, relation
        code.push(self.push_id(negated)?);
        code.push(self.push_id(other_boundary)?); // a, b, relation, id, id
        code.push(self.call(MUTANT_SWITCH, "compare", &format!("({operand_type}{operand_type}III)Z"))?); // jumps
        code.extend(fixing);
        self.editor.before(place, code);
        self.editor.replace(place, Insn::new(op::IFNE, Operand::Jump(target)));
        Ok(())
    }

    /// Any number of mutants can exchange a returned value, but only one can take the instruction's place.
    fn switch_instruction(&mut self, place: usize, mutants: &[Switched<'_>]) -> Result<()> {
        let mut is_replaced = place == 0 && self.is_entry_diverted;
        for &mutant in mutants {
            match *mutant.edit {
                Edit::Return(value) if value != ReturnValue::Null => {
                    let code = self.either_result(mutant.id, value, self.return_type)?;
                    self.editor.before(place, code);
                }
                Edit::SwapDefault => {
                    let switch = self.code.insns[place].switch().expect("only a switch has a default");
                    let code = self.either_key(mutant.id, switch)?;
                    self.editor.before(place, code);
                }
                _ if is_replaced => drop(self.without_switch.insert(mutant.id)),
                _ => {
                    self.replace_instruction(place, mutant)?;
                    is_replaced = true;
                }
            }
        }
        Ok(())
    }

    /// Takes a result of that type from the stack, and leaves it or the value.
    fn either_result(&mut self, id: MutantId, value: ReturnValue, descriptor: &str) -> Result<Vec<Insn>> {
        let mut code = value.push(self.pool)?; // result, value
        if value.return_opcode() == op::ARETURN {
            let class = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(descriptor);
            code.push(self.push_id(id)?);
            code.push(self.call(MUTANT_SWITCH, "choose", &format!("({OBJECT}{OBJECT}I){OBJECT}"))?); // either
            code.push(Insn::new(op::CHECKCAST, Operand::Pool(self.pool.add_class(class)?)));
        } else {
            let number_type = NumberType::at(value.return_opcode() - op::IRETURN);
            code.extend(self.compute(number_type, Operation::FIRST, Operation::SECOND, id)?); // either
        }
        Ok(code)
    }

    /// Takes a switch's key from the stack, and leaves it or one that leads where the mutant does.
    fn either_key(&mut self, id: MutantId, switch: &Switch) -> Result<Vec<Insn>> {
        let cases = switch.cases.iter().filter(|(_, target)| *target != switch.default);
        let keys: Vec<_> = cases.map(|(key, _)| *key).collect();
        let other_key = (0..=i32::MAX).find(|key| !keys.contains(key)).expect("no method has room for all keys");
        let listed = Vec::from_iter(keys.iter().map(i32::to_string)).join(",");
        Ok(vec![
            self.push_text(&format!(",{listed},"))?,
            self.push_int(keys[0])?,
            self.push_int(other_key)?,
            self.push_id(id)?, // key, keys, first key, other key, id
            self.call(MUTANT_SWITCH, "swapDefault", "(ILjava/lang/String;III)I")?, // key
        ])
    }

    /// Where it can, the switch also tells whether the mutant would change the value.
    fn replace_instruction(&mut self, place: usize, Switched { id, edit }: Switched<'_>) -> Result<()> {
        let insn = &self.code.insns[place];
        if let Some(mut code) = self.computing_either(insn, id, edit)? {
            let last = code.pop().expect("it has a call");
            self.editor.before(place, code);
            self.editor.replace(place, last);
            return Ok(());
        }
        // A cast of a chosen result could name a class that this one may not see, so `null` is returned on a detour.
        let test = if *edit == Edit::Return(ReturnValue::Null) {
            let nullifies = self.call(MUTANT_SWITCH, "nullifies", &format!("({OBJECT}I)Z"))?;
            vec![Insn::simple(op::DUP), self.push_id(id)?, nullifies]
        } else {
            self.is_active(id)?
        };
        self.editor.divert(place, test, edit.replacement(insn, self.pool)?);
        Ok(())
    }

    /// For an edit of arithmetic, code that does what either the instruction or the mutant does.
    fn computing_either(&mut self, insn: &Insn, id: MutantId, edit: &Edit) -> Result<Option<Vec<Insn>>> {
        let mut code = Vec::new();
        match (edit, &insn.operand) {
            (&Edit::Swap { from, to }, _) => {
                let (Some(from_on_ints), Some(to_on_ints)) = (opcodes::on_ints(from), opcodes::on_ints(to)) else {
                    return Ok(None);
                };
                if matches!(from, op::LSHL | op::LSHR | op::LUSHR) {
                    // The distance is an int.
                    code.push(Insn::simple(op::I2L));
                }
                let number_type = NumberType::at(from - from_on_ints);
                code.extend(self.compute(number_type, Operation::of(from_on_ints), Operation::of(to_on_ints), id)?);
            }
            (Edit::RemoveNegation, _) => {
                let number_type = NumberType::at(insn.op - op::INEG);
                code.push(Insn::simple(number_type.zero)); // value, unused
                code.extend(self.compute(number_type, Operation::NEGATE, Operation::FIRST, id)?);
            }
            (Edit::NegateIncrement { .. }, &Operand::Increment(local, step)) => {
                code.push(Insn::new(op::ILOAD, Operand::Local(local)));
                code.push(Insn::push(step)); // value, step
                code.extend(self.compute(NumberType::INT, Operation::of(op::IADD), Operation::of(op::ISUB), id)?);
                code.push(Insn::new(op::ISTORE, Operand::Local(local)));
            }
            _ => return Ok(None),
        }
        Ok(Some(code))
    }

    /// Takes two numbers from the stack, and leaves the result of one of the operations.
    fn compute(
        &mut self,
        number_type: NumberType,
        original: Operation,
        mutated: Operation,
        id: MutantId,
    ) -> Result<[Insn; 3]> {
        let number = number_type.descriptor;
        let operations = Insn::push(original.code | mutated.code << 4);
        let push_id = self.push_id(id)?;
        Ok([operations, push_id, self.call(MUTANT_SWITCH, "compute", &format!("({number}{number}II){number}"))?])
    }

    fn is_active(&mut self, id: MutantId) -> Result<Vec<Insn>> {
        Ok(vec![self.push_id(id)?, self.call(MUTANT_SWITCH, "isActive", "(I)Z")?])
    }

    fn push_text(&mut self, text: &str) -> Result<Insn> {
        let text = self.pool.add_utf8(text)?;
        Ok(Insn::new(op::LDC, Operand::Pool(self.pool.add(Constant::String(text))?)))
    }

    fn push_id(&mut self, id: MutantId) -> Result<Insn> {
        self.push_int(id as i32)
    }

    fn push_int(&mut self, value: i32) -> Result<Insn> {
        match i16::try_from(value) {
            Ok(small) => Ok(Insn::push(small)),
            Err(_) => Ok(Insn::new(op::LDC, Operand::Pool(self.pool.add(Constant::Integer(value))?))),
        }
    }

    fn call(&mut self, owner: &str, name: &str, descriptor: &str) -> Result<Insn> {
        let method = self.pool.add_member(Constant::Method, MemberRef { owner, name, descriptor })?;
        Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
    }
}

#[derive(Debug, Clone, Copy)]
struct NumberType {
    descriptor: &'static str,
    /// The opcode that pushes it.
    zero: u8,
}

impl NumberType {
    const INT: Self = Self { descriptor: "I", zero: op::ICONST_0 };
    const LONG: Self = Self { descriptor: "J", zero: op::LCONST_0 };
    const FLOAT: Self = Self { descriptor: "F", zero: op::FCONST_0 };
    const DOUBLE: Self = Self { descriptor: "D", zero: op::DCONST_0 };

    /// By an opcode's distance from the same instruction on `int`.
    fn at(offset: u8) -> Self {
        [Self::INT, Self::LONG, Self::FLOAT, Self::DOUBLE][usize::from(offset)]
    }
}

/// What `MutantSwitch.compute` can do. It has the same codes.
#[derive(Debug, Clone, Copy)]
struct Operation {
    code: i16,
}

impl Operation {
    const NEGATE: Self = Self { code: 5 };
    /// These give one operand as it is.
    const FIRST: Self = Self { code: 6 };
    const SECOND: Self = Self { code: 7 };

    /// By the opcode of a binary operation on `int`.
    fn of(opcode: u8) -> Self {
        let code = if opcode < op::ISHL { (opcode - op::IADD) / 4 } else { 8 + (opcode - op::ISHL) / 2 };
        Self { code: code.into() }
    }
}

#[cfg(test)]
mod tests {
    use firsthand_mutants::Selection;
    use firsthand_project::ClassRoots;
    use firsthand_testkit::{Jdk, Project, class_path, files, maven, run};

    use super::*;

    /// JUnit 4 has no stack map frames, and the other jar has them.
    #[test]
    fn real_classes_pass_the_verifier_with_all_mutants_in_them_and_with_one() {
        let jars = [maven::artifact("junit:junit:4.13.2"), maven::junit5().remove(0)];
        let scratch = files::scratch();
        let roots = ClassRoots::open(&jars).unwrap();
        let mut names = Vec::new();
        let mut mutant_count = 0;
        // A mutant that empties its method leaves no room for one that replaces the first instruction.
        let selections = [["STANDARD", "STRONGER"], ["EXTREME", "RETURNS"]]
            .map(|groups| Selection::new(&groups.map(str::to_owned), &[]).unwrap());
        for entry in roots.list().unwrap().iter().filter(|entry| entry.file.starts_with("org/")) {
            let bytes = entry.read().unwrap();
            let class = ClassFile::parse(&bytes).unwrap();
            let name = class.name().replace('/', ".");
            let mutations =
                firsthand_mutants::of_class(&class, &selections[usize::from(names.len() % 4 == 0)]).unwrap();
            if mutations.is_empty() || names.contains(&name) {
                continue;
            }
            let schemata = write(&class, &Vec::from_iter((40_000..).zip(&mutations)), true).unwrap();
            assert_eq!(schemata.without_switch, [0; 0], "{}", entry.file);
            files::write(&scratch.path().join("all").join(&entry.file), schemata.bytes);
            let with_one = firsthand_mutants::class_with(&class, &[&mutations[names.len() % mutations.len()]]).unwrap();
            files::write(&scratch.path().join("one").join(&entry.file), with_one);
            names.push(name);
            mutant_count += mutations.len();
        }
        assert!(mutant_count > 10_000, "{mutant_count}");
        let program = r#"class Link { public static void main(String[] names) throws Exception {
              for (String name : java.nio.file.Files.readAllLines(java.nio.file.Paths.get("names"))) {
                try { Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredMethods(); }
                catch (NoClassDefFoundError lacksKotlin) {}
              } } }"#;
        files::write(&scratch.path().join("Link.java"), program);
        files::write(&scratch.path().join("names"), names.join("\n"));
        for folder in ["all", "one"] {
            let path = class_path([&scratch.path().join(folder)].into_iter().chain(&jars));
            run(Jdk::system().java().current_dir(scratch.path()).arg("-cp").arg(path).arg("Link.java")).success();
        }
    }

    /// So that a new operator needs no change here.
    #[test]
    fn an_edit_that_no_default_operator_makes_gets_a_switch_or_is_reported_as_having_none() {
        let source = r#"public class Sum {
              static int of(int a) { return a + 3; }
              public static void main(String[] ids) throws Exception {
                for (String id : ids) {
                  Class.forName("dev.firsthand.mutate.MutantSwitch").getMethod("activate", int.class).invoke(null, Integer.valueOf(id));
                  System.out.print(of(10) + " ");
                } } }"#;
        let project = Project::builder().main("Sum.java", source).compile();
        let bytes = std::fs::read(project.classes().join("Sum.class")).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        let subtract = firsthand_mutants::of_class(&class, &Selection::default()).unwrap().remove(0);
        let multiply = Mutation { edit: Edit::Swap { from: op::IADD, to: op::IMUL }, ..subtract.clone() };
        let other_constant =
            Mutation { places: vec![1], edit: Edit::Swap { from: op::ICONST_3, to: op::ICONST_5 }, ..subtract.clone() };

        let schemata = write(&class, &[(1, &subtract), (2, &other_constant), (3, &multiply)], true).unwrap();
        assert_eq!(schemata.without_switch, [3]);
        let folder = files::scratch();
        files::write(&folder.path().join("Sum.class"), schemata.bytes);
        for (name, bytes) in crate::RUNTIME_CLASSES {
            files::write(&folder.path().join(name), bytes);
        }
        let mut java = project.jdk().java();
        java.arg("-cp").arg(folder.path()).args(["-Dfirsthand.mutants=3", "Sum", "0", "1", "2"]);
        assert_eq!(run(&mut java).success().stdout, "13 7 15 ");
    }
}
