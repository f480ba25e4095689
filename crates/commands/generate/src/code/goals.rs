//! The goals of a search, and the probes that tell how near a sequence comes to each. Lines and branches have the
//! probes that the agent gives them, so what the project's own tests have covered is known.

use firsthand_analysis::{Class, JacocoProbes, Method, Reach};
use firsthand_classfile::{ClassFile, CodeEditor, Constant, Insn, MethodDescriptor, Operand, Pool, Result, access, op};
use firsthand_probes::{ClassPlan, MethodPlan, Position, Reading};

use super::feedback;

/// A switch with more keys gets no distances.
const MAX_KEYS: usize = 40;
const TEXT_TESTS: [&str; 6] = ["equals", "equalsIgnoreCase", "startsWith", "endsWith", "contains", "contentEquals"];

#[derive(Debug, Default)]
pub struct Goals {
    pub all: Vec<Goal>,
    /// The class, name and descriptor of each method with goals.
    pub methods: Vec<[String; 3]>,
}

#[derive(Debug)]
pub struct Goal {
    pub kind: GoalKind,
    /// The position in [`Goals::methods`].
    pub method: usize,
    /// For a probe, the lines that it proves and no test has run, or whose branches no test has all taken.
    pub lines: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GoalKind {
    /// A line or a branch that no test has covered.
    Probe,
    /// That a test calls the method itself, which none does.
    Call,
    /// An outcome of a comparison. It only leads the way.
    Relation,
    /// That the operands of a comparison are equal, which tells `<` from `<=`.
    Boundary,
    /// The project's own tests have met it.
    Met,
}

impl GoalKind {
    /// Whether it is a reason to keep a test.
    pub fn is_gain(self) -> bool {
        matches!(self, Self::Probe | Self::Call)
    }
}

struct Prober<'p, 'c, 'f> {
    goals: &'p mut Goals,
    editor: CodeEditor<'c>,
    pool: &'p mut Pool<'f>,
}

impl Goals {
    /// Puts probes into the methods that are aimed at.
    pub fn probe(
        &mut self,
        file: &mut ClassFile<'_>,
        class: &Class,
        is_aimed: impl Fn(usize) -> bool,
        wants_call: impl Fn(usize) -> bool,
    ) -> Result<()> {
        for plan in ClassPlan::new(file)?.methods {
            let member = file.methods[plan.method].clone();
            let is_it = |it: &Method| (it.name(), it.descriptor()) == (member.name(), member.descriptor());
            let counted = class.methods.iter().position(is_it).filter(|_| member.name() != "<clinit>");
            let Some(at) = counted.filter(|at| is_aimed(*at) && !member.is(access::BRIDGE)) else { continue };
            self.methods.push([&class.name, member.name(), member.descriptor()].map(str::to_owned));
            let first = self.all.len();
            let mut prober = Prober { goals: self, editor: CodeEditor::new(&plan.code, 4), pool: &mut file.pool };
            let arity = MethodDescriptor::parse(member.descriptor())?.parameters.len();
            prober.entry(&class.name, member.name(), arity, wants_call(at))?;
            prober.probes(&plan, class, &class.methods[at])?;
            (0..plan.code.insns.len()).try_for_each(|at| prober.comparison(&plan.code.insns, at))?;
            if prober.editor.apply(file, plan.method).is_err() {
                self.all.truncate(first);
            }
        }
        Ok(())
    }
}

impl Prober<'_, '_, '_> {
    /// The instruction that pushes the number of the first.
    fn add(&mut self, kinds: &[GoalKind]) -> Result<Insn> {
        let (first, method) = (self.goals.all.len() as i32, self.goals.methods.len() - 1);
        self.goals.all.extend(kinds.iter().map(|kind| Goal { kind: *kind, method, lines: Vec::new() }));
        self.number(first)
    }

    fn number(&mut self, value: i32) -> Result<Insn> {
        match i16::try_from(value) {
            Ok(small) => Ok(Insn::push(small)),
            Err(_) => Ok(Insn::new(op::LDC, Operand::Pool(self.pool.add(Constant::Integer(value))?))),
        }
    }

    fn text(&mut self, text: &str) -> Result<Insn> {
        let letters = self.pool.add_utf8(text)?;
        Ok(Insn::new(op::LDC, Operand::Pool(self.pool.add(Constant::String(letters))?)))
    }

    fn entry(&mut self, class: &str, name: &str, arity: usize, is_wanted: bool) -> Result<()> {
        let goal = self.add(&[if is_wanted { GoalKind::Call } else { GoalKind::Met }])?;
        let enter = feedback(self.pool, "enter", "(ILjava/lang/String;Ljava/lang/String;I)V")?;
        let code = [goal, self.text(class)?, self.text(name)?, Insn::push(arity as i16), enter];
        self.editor.on_entry(code);
        Ok(())
    }

    fn probes(&mut self, plan: &MethodPlan, class: &Class, method: &Method) -> Result<()> {
        let lines = plan.code.lines();
        let is_open = |number: &u32| {
            let line = method.lines.iter().find(|line| line.number == *number);
            line.is_some_and(|line| method.reach_of(line) == Reach::Missed || line.branches[Reach::Missed] > 0)
        };
        for (probe, position) in plan.probes().take(plan.jacoco_probes.len()) {
            let is_hit = matches!(&class.jacoco_probes, JacocoProbes::Hit(hits) if hits.get(probe) == Some(&true));
            let proven = plan.executed(Reading::Jacoco, |other| other == probe);
            let proven = (0..lines.len()).filter(|at| proven.ran(*at)).filter_map(|at| lines[at].map(u32::from));
            let mut open = Vec::from_iter(proven.filter(is_open));
            open.dedup();
            if is_hit || (open.is_empty() && !method.lines.is_empty()) {
                continue;
            }
            let code = [self.add(&[GoalKind::Probe])?, feedback(self.pool, "hit", "(I)V")?];
            self.goals.all.last_mut().into_iter().for_each(|goal| goal.lines = open.clone());
            match position {
                Position::Before(at) => self.editor.before(at, code),
                Position::FallThrough { to } => self.editor.on_fall_through(to, code),
                Position::Jump { from, to, .. } => self.editor.on_jump(from, to, code),
            }
        }
        Ok(())
    }

    fn comparison(&mut self, insns: &[Insn], at: usize) -> Result<()> {
        use GoalKind::{Boundary, Relation};
        let (insn, simple) = (&insns[at], Insn::simple);
        let follows_comparison = at > 0 && matches!(insns[at - 1].op, op::LCMP..=op::DCMPG);
        let callee = insn.constant().filter(|_| insn.op == op::INVOKEVIRTUAL).and_then(|it| self.pool.member(it).ok());
        let tests_text = callee.is_some_and(|it| it.owner == "java/lang/String" && TEXT_TESTS.contains(&it.name))
            && callee.is_some_and(|it| it.descriptor.matches(';').count() == 1 && it.descriptor.ends_with(";)Z"));
        let (three, objects) = (&[Relation, Boundary, Relation][..], "(Ljava/lang/Object;Ljava/lang/Object;I)V");
        let (mut code, kinds, name, descriptor) = match insn.op {
            op::IFEQ..=op::IFLE if follows_comparison => return Ok(()),
            op::IFEQ..=op::IFLE => (vec![simple(op::DUP), Insn::push(0)], three, "compare", "(III)V"),
            op::IF_ICMPEQ..=op::IF_ICMPLE => (vec![simple(op::DUP2)], three, "compare", "(III)V"),
            op::IF_ACMPEQ | op::IF_ACMPNE => (vec![simple(op::DUP2)], &[Relation; 2][..], "same", objects),
            op::IFNULL | op::IFNONNULL => {
                (vec![simple(op::DUP), simple(op::ACONST_NULL)], &[Relation; 2][..], "same", objects)
            }
            op::LCMP => (Vec::new(), three, "compare", "(JJI)I"),
            op::FCMPL..=op::DCMPG => {
                let unordered = Insn::push(if matches!(insn.op, op::FCMPL | op::DCMPL) { -1 } else { 1 });
                (vec![unordered], three, "compare", if insn.op < op::DCMPL { "(FFII)I" } else { "(DDII)I" })
            }
            _ if tests_text => (vec![simple(op::DUP2)], &[Relation][..], "alike", objects),
            _ => {
                let keys = insn.switch().filter(|it| it.cases.len() <= MAX_KEYS);
                for (key, _) in keys.iter().flat_map(|it| it.cases.iter().filter(|case| case.1 != it.default)) {
                    let (key, goal) = (self.number(*key)?, self.add(&[Relation])?);
                    self.editor.before(at, [simple(op::DUP), key, goal, feedback(self.pool, "match", "(III)V")?]);
                }
                return Ok(());
            }
        };
        code.push(self.add(kinds)?);
        let call = feedback(self.pool, name, descriptor)?;
        match descriptor.ends_with('V') {
            true => code.push(call),
            false => self.editor.replace(at, call),
        }
        self.editor.before(at, code);
        Ok(())
    }
}
