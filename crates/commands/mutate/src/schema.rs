//! Compiles all of a class's mutants into it, each behind a switch, and makes it count its steps.

use std::collections::BTreeMap;

use firsthand_classfile::{
    ClassFile, Code, CodeEditor, Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, Result, op,
};
use firsthand_mutants::{Edit, Empty, Mutation, Operator};

pub const SWITCH: &str = "dev/firsthand/mutate/Switch";
const OBJECT: &str = "Ljava/lang/Object;";

/// The operations of `Switch.compute` that are no opcodes. The others are numbered by [`operation`].
const NEGATE: i16 = 5;
const FIRST: i16 = 6;
const SECOND: i16 = 7;

/// A mutant's number in one worker, from 1.
pub type Slot = u32;

#[derive(Debug)]
pub struct Rewritten {
    pub bytes: Vec<u8>,
    /// The mutants of the methods that would have grown too large.
    pub left_out: Vec<Slot>,
}

/// Test code counts only the turns of its loops; an application's class also counts its calls.
pub fn rewrite(class: &ClassFile<'_>, mutants: &[(Slot, &Mutation)], counts_calls: bool) -> Result<Rewritten> {
    let mut class = class.clone();
    let mut left_out = Vec::new();
    for member in 0..class.methods.len() {
        let Some(code) = class.code(&class.methods[member])? else { continue };
        let own: Vec<_> = mutants.iter().copied().filter(|(_, it)| it.member == member).collect();
        if rewrite_method(&mut class, member, &code, &own, counts_calls).is_err() {
            left_out.extend(own.iter().map(|(slot, _)| slot));
            // Without even this, its loops are stopped by the clock.
            let _ = rewrite_method(&mut class, member, &code, &[], counts_calls);
        }
    }
    Ok(Rewritten { bytes: class.to_bytes()?, left_out })
}

fn rewrite_method(
    class: &mut ClassFile<'_>,
    member: usize,
    code: &Code,
    mutants: &[(Slot, &Mutation)],
    counts_calls: bool,
) -> Result<()> {
    let (name, method) = (class.name().replace('/', "."), &class.methods[member]);
    let (initialises, descriptor) = (method.name() == "<clinit>", method.descriptor().to_owned());
    let returns = MethodDescriptor::parse(&descriptor)?.returns;
    let mut writer = Writer { editor: CodeEditor::new(code, 6), pool: &mut class.pool, returns };
    let step = writer.call("dev/firsthand/mutate/Fuel", "step", "()V")?;
    if initialises {
        let text = writer.pool.add_utf8(&name)?;
        let name = Insn::new(op::LDC, Operand::Pool(writer.pool.add(Constant::String(text))?));
        let tell = writer.call("dev/firsthand/mutate/World", "initialises", "(Ljava/lang/String;)V")?;
        writer.editor.on_entry([name, tell]);
    }
    if counts_calls {
        writer.editor.on_entry([step.clone()]);
    }
    for (at, insn) in code.insns.iter().enumerate() {
        let mut targets =
            insn.jump_target().into_iter().chain(insn.switch().into_iter().flat_map(|it| it.destinations()));
        if targets.any(|target| target <= at) {
            writer.editor.before(at, [step.clone()]);
        }
    }
    let mut places = BTreeMap::<usize, Vec<_>>::new();
    for mutant in mutants {
        mutant.1.places.iter().for_each(|at| places.entry(*at).or_default().push(*mutant));
    }
    for (at, mutants) in places {
        match code.insns[at].jump_target() {
            Some(target) => writer.jump(at, code.insns[at].op, target, &mutants)?,
            None => mutants.iter().try_for_each(|(slot, it)| writer.other(at, &code.insns[at], *slot, &it.edit))?,
        }
    }
    let editor = writer.editor;
    if editor.is_empty() { Ok(()) } else { editor.apply(class, member) }
}

struct Writer<'w, 'c, 'p> {
    editor: CodeEditor<'c>,
    pool: &'w mut Pool<'p>,
    returns: &'w str,
}

impl Writer<'_, '_, '_> {
    fn jump(&mut self, at: usize, jump: u8, target: usize, mutants: &[(Slot, &Mutation)]) -> Result<()> {
        // Bits for less, equal and greater, in the order of the opcodes.
        const RELATIONS: [i16; 6] = [2, 5, 1, 6, 4, 3];
        let (first, operand, kind) = match jump {
            op::IFEQ..=op::IFLE => (op::IFEQ, Some(op::ICONST_0), "I"),
            op::IF_ICMPEQ..=op::IF_ICMPLE => (op::IF_ICMPEQ, None, "I"),
            op::IF_ACMPEQ | op::IF_ACMPNE => (op::IF_ACMPEQ, None, OBJECT),
            _ => (op::IFNULL, Some(op::ACONST_NULL), OBJECT),
        };
        let slot = |operator| mutants.iter().find(|(_, it)| it.operator == operator).map_or(0, |(slot, _)| *slot);
        let arguments = [
            Insn::push(RELATIONS[usize::from(jump - first)]),
            self.number(slot(Operator::NegateConditionals))?,
            self.number(slot(Operator::ConditionalsBoundary))?,
            self.call(SWITCH, "compare", &format!("({kind}{kind}III)Z"))?,
        ];
        self.editor.before(at, operand.map(Insn::simple).into_iter().chain(arguments));
        self.editor.replace(at, Insn::new(op::IFNE, Operand::Jump(target)));
        Ok(())
    }

    fn other(&mut self, at: usize, insn: &Insn, slot: Slot, edit: &Edit) -> Result<()> {
        let number = self.number(slot)?;
        let mut code = match *edit {
            Edit::SkipCall { .. } => {
                let test = [number, self.call(SWITCH, "skips", "(I)Z")?];
                self.editor.divert(at, test, edit.discard_operands()?.into_iter().chain([Insn::simple(op::NOP)]));
                return Ok(());
            }
            // A cast of the result could name a class that this one may not see.
            Edit::Return(Empty::Null) => {
                let test = [Insn::simple(op::DUP), number, self.call(SWITCH, "nullifies", &format!("({OBJECT}I)Z"))?];
                self.editor.divert(at, test, [op::POP, op::ACONST_NULL, op::ARETURN].map(Insn::simple));
                return Ok(());
            }
            Edit::Return(value) => {
                let mut code = value.push(self.pool)?;
                if let Some(class) = self.returns.strip_prefix('L').and_then(|it| it.strip_suffix(';')) {
                    code.extend([number, self.call(SWITCH, "objects", &format!("({OBJECT}{OBJECT}I){OBJECT}"))?]);
                    code.push(Insn::new(op::CHECKCAST, Operand::Pool(self.pool.add_class(class)?)));
                } else {
                    code.extend(self.compute(insn.op - op::IRETURN, [FIRST, SECOND], number)?);
                }
                self.editor.before(at, code);
                return Ok(());
            }
            Edit::Swap { from, to } => {
                let kind = if from < op::ISHL { (from - op::IADD) % 4 } else { (from - op::ISHL) % 2 };
                let widen = matches!(from, op::LSHL | op::LSHR | op::LUSHR).then_some(Insn::simple(op::I2L));
                widen.into_iter().chain(self.compute(kind, [operation(from), operation(to)], number)?).collect()
            }
            Edit::KeepSign => {
                let kind = insn.op - op::INEG;
                let unused = Insn::simple([op::ICONST_0, op::LCONST_0, op::FCONST_0, op::DCONST_0][usize::from(kind)]);
                [unused].into_iter().chain(self.compute(kind, [NEGATE, FIRST], number)?).collect()
            }
            Edit::Increment { .. } => {
                let Operand::Increment(local, step) = insn.operand else { return Ok(()) };
                let mut code = vec![Insn::new(op::ILOAD, Operand::Local(local)), Insn::push(step)];
                code.extend(self.compute(0, [operation(op::IADD), operation(op::ISUB)], number)?);
                code.push(Insn::new(op::ISTORE, Operand::Local(local)));
                code
            }
        };
        let last = code.pop();
        self.editor.before(at, code);
        last.into_iter().for_each(|last| self.editor.replace(at, last));
        Ok(())
    }

    /// `kind` counts int, long, float and double.
    fn compute(&mut self, kind: u8, [own, other]: [i16; 2], number: Insn) -> Result<[Insn; 3]> {
        let kind = ["I", "J", "F", "D"][usize::from(kind)];
        Ok([Insn::push(own | other << 4), number, self.call(SWITCH, "compute", &format!("({kind}{kind}II){kind}"))?])
    }

    fn number(&mut self, slot: Slot) -> Result<Insn> {
        match i16::try_from(slot) {
            Ok(small) => Ok(Insn::push(small)),
            Err(_) => Ok(Insn::new(op::LDC, Operand::Pool(self.pool.add(Constant::Integer(slot as i32))?))),
        }
    }

    fn call(&mut self, owner: &str, name: &str, descriptor: &str) -> Result<Insn> {
        let method = self.pool.add_member(Constant::Method, MemberRef { owner, name, descriptor })?;
        Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
    }
}

fn operation(opcode: u8) -> i16 {
    i16::from(if opcode < op::ISHL { (opcode - op::IADD) / 4 } else { 8 + (opcode - op::ISHL) / 2 })
}

#[cfg(test)]
mod tests {
    use firsthand_project::ClassRoots;
    use firsthand_testkit::{Jdk, class_path, files, maven, run};

    use super::*;

    /// JUnit 4 has no stack map frames, and the other jar has them.
    #[test]
    fn real_classes_pass_the_verifier_with_all_mutants_in_them_and_with_one() {
        let (jars, scratch) = ([maven::artifact("junit:junit:4.13.2"), maven::junit5().remove(0)], files::scratch());
        let (roots, mut names, mut mutants) = (ClassRoots::open(&jars).unwrap(), Vec::new(), 0);
        for entry in roots.list().unwrap().iter().filter(|entry| entry.file.starts_with("org/")) {
            let bytes = entry.read().unwrap();
            let class = ClassFile::parse(&bytes).unwrap();
            let all = firsthand_mutants::of_class(&class).unwrap();
            let Some(one) = all.get(names.len() % all.len().max(1)) else { continue };
            if names.contains(&class.name().replace('/', ".")) {
                continue;
            }
            let rewritten = rewrite(&class, &Vec::from_iter((40_000..).zip(&all)), true).unwrap();
            assert_eq!(rewritten.left_out, [0; 0], "{}", entry.file);
            files::write(&scratch.path().join("all").join(&entry.file), rewritten.bytes);
            files::write(
                &scratch.path().join("one").join(&entry.file),
                firsthand_mutants::class_with(&class, one).unwrap(),
            );
            names.push(class.name().replace('/', "."));
            mutants += all.len();
        }
        assert!(mutants > 10_000, "{mutants}");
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
}
