//! The subclasses that stand in for a test's lambdas and anonymous classes. Each method asks `Stubs.java` what to say.

use firsthand_classfile::{ClassFile, Code, Constant, Insn, MemberRef, MethodDescriptor, Operand, Result, access, op};
use firsthand_testwriter::syntax::type_of;

use crate::Member;
use crate::classes::call_ours;
use crate::watch::rewrite::{arguments, load, with_slots};

const JAVA_8: u16 = 52;

/// They live in the tests' package, as the classes that they stand for will.
fn prefix(package: &str) -> String {
    format!("{package}{}FirsthandStub_", if package.is_empty() { "" } else { "." })
}

/// Tells a JVM where to find them.
pub fn stub_option(package: &str) -> String {
    format!("-Dfirsthand.stubs={}", prefix(package))
}

/// `constructors` are descriptors of those of `base`, and `None` for an interface. Answers go by the order of `methods`.
pub fn stub_class(
    package: &str,
    base: &str,
    constructors: Option<&[&str]>,
    methods: &[&Member],
) -> Result<ClassFile<'static>> {
    let name = (prefix(package) + &base.replace('.', "_")).replace('.', "/");
    let (mut class, base) = (ClassFile::new(JAVA_8, access::PUBLIC | access::SUPER, &name)?, base.replace('.', "/"));
    class.inherit(&base, constructors.is_none())?;
    let owner = if constructors.is_some() { &base } else { "java/lang/Object" };
    for descriptor in constructors.unwrap_or(&["()V"]) {
        let signature = MethodDescriptor::parse(descriptor)?;
        let above = class.pool.add_member(Constant::Method, MemberRef { owner, name: "<init>", descriptor })?;
        let mut insns = vec![load("L;", 0)];
        insns.extend(with_slots(&signature, 1).map(|(ty, slot)| load(ty, slot)));
        insns.extend([Insn::new(op::INVOKESPECIAL, Operand::Pool(above)), Insn::simple(op::RETURN)]);
        let slots = signature.parameter_slots() as u16 + 1;
        class.add_method(access::PUBLIC, "<init>", descriptor, &Code::straight(slots, slots, insns))?;
    }
    for (number, Member { name, descriptor, .. }) in (0..).zip(methods) {
        let (signature, pool) = (MethodDescriptor::parse(descriptor)?, &mut class.pool);
        let mut insns = [vec![load("L;", 0), Insn::push(number)], arguments(pool, &signature, 1)?].concat();
        insns.push(call_ours(pool, "Stubs", "answer", "(Ljava/lang/Object;I[Ljava/lang/Object;)Ljava/lang/Object;")?);
        let (returns, cast) = (signature.returns, |class| Insn::new(op::CHECKCAST, Operand::Pool(class)));
        match returns {
            "V" => {}
            _ if returns.len() > 1 => {
                let class = returns.strip_prefix('L').map_or(returns, |it| it.trim_end_matches(';'));
                insns.push(cast(pool.add_class(class)?));
            }
            _ => {
                let primitive = type_of(returns);
                let owner = &crate::Type::box_of(&primitive).unwrap_or_default().replace('.', "/");
                let unbox =
                    MemberRef { owner, name: &format!("{primitive}Value"), descriptor: &format!("(){returns}") };
                let unbox = Insn::new(op::INVOKEVIRTUAL, Operand::Pool(pool.add_member(Constant::Method, unbox)?));
                insns.extend([cast(pool.add_class(owner)?), unbox]);
            }
        }
        insns.push(Insn::simple(MethodDescriptor::typed(op::IRETURN, returns)));
        let code = Code::straight(7, signature.parameter_slots() as u16 + 1, insns);
        class.add_method(access::PUBLIC, name, descriptor, &code)?;
    }
    Ok(class)
}
