//! The subclasses that stand in for a test's lambdas and anonymous classes. Each method asks `Stubs.java` what to say.

use firsthand_classfile::{ClassFile, Code, Insn, MemberRef, MethodDescriptor, Result, access};

use crate::emit;
use crate::model::Member;

const JAVA_8: u16 = 52;
/// The stub, the number of the method, the array twice, an index and a wide value.
const MAX_STACK: u16 = 7;

/// `constructors` are descriptors of those of `base`, and `None` for an interface. Answers go by the order of `methods`.
pub fn stub_class(
    package: &str,
    base: &str,
    constructors: Option<&[&str]>,
    methods: &[&Member],
) -> Result<ClassFile<'static>> {
    let name = format!("{}{}", name_prefix(package), base.replace('.', "_"));
    let mut class = ClassFile::new(JAVA_8, access::PUBLIC | access::SUPER, &name.replace('.', "/"))?;
    let base = base.replace('.', "/");
    class.inherit(&base, constructors.is_none())?;
    match constructors {
        Some(descriptors) => {
            for descriptor in descriptors {
                add_constructor(&mut class, &base, descriptor)?;
            }
        }
        None => add_constructor(&mut class, emit::OBJECT, "()V")?,
    }
    for (number, method) in (0..).zip(methods) {
        add_method(&mut class, number, method)?;
    }
    Ok(class)
}

/// Tells a JVM where to find them.
pub fn stub_option(package: &str) -> String {
    format!("-Dfirsthand.stubs={}", name_prefix(package))
}

/// They live in the tests' package, as the classes that they stand for will.
fn name_prefix(package: &str) -> String {
    if package.is_empty() { "FirsthandStub_".to_owned() } else { format!("{package}.FirsthandStub_") }
}

fn add_constructor(class: &mut ClassFile<'_>, superclass: &str, descriptor: &str) -> Result<()> {
    let insns = emit::forward_to_super(&mut class.pool, MemberRef { owner: superclass, name: "<init>", descriptor })?;
    let slots = MethodDescriptor::parse(descriptor)?.parameter_slots() as u16 + 1;
    class.add_method(access::PUBLIC, "<init>", descriptor, &Code::straight(slots, slots, insns))?;
    Ok(())
}

fn add_method(class: &mut ClassFile<'_>, number: i16, method: &Member) -> Result<()> {
    let descriptor = MethodDescriptor::parse(&method.descriptor)?;
    let pool = &mut class.pool;
    let mut insns = vec![emit::load_reference(0), Insn::push(number)];
    insns.extend(emit::parameter_array(pool, &descriptor, 1)?); // stub, number, arguments
    let answer = "(Ljava/lang/Object;I[Ljava/lang/Object;)Ljava/lang/Object;";
    insns.push(emit::call_runtime(pool, "Stubs", "answer", answer)?); // answer
    if descriptor.returns != "V" {
        insns.extend(emit::cast_or_unbox(pool, descriptor.returns)?);
    }
    insns.push(emit::return_of(&descriptor));
    let code = Code::straight(MAX_STACK, descriptor.parameter_slots() as u16 + 1, insns);
    class.add_method(access::PUBLIC, &method.name, &method.descriptor, &code)?;
    Ok(())
}
