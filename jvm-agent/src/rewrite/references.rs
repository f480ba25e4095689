//! Method references in test code. The JVM calls their target from a class that no agent sees, so each is pointed at a
//! method that reports the call and then makes it. Those methods live in a companion class: the test's own gets none.

use firsthand_classfile::{
    BootstrapMethod, ClassFile, Code, Constant, Error, Insn, MemberRef, MethodDescriptor, Operand, Pool, PoolIndex,
    Result, access, op,
};

use super::sites::{CallProbe, CallProbes};
use crate::calls::REFERENCES_MARK;

// The kinds of method handle (JVMS table 5.4.3.5-A).
const VIRTUAL: u8 = 5;
const STATIC: u8 = 6;
const SPECIAL: u8 = 7;
const NEW: u8 = 8;
const INTERFACE: u8 = 9;

/// A call site of `LambdaMetafactory`.
#[derive(Debug)]
pub struct Reference {
    /// The instruction that would make the same call.
    pub opcode: u8,
    pub handle: PoolIndex,
    /// Whether pointing it elsewhere goes unnoticed. A serialized reference names its target.
    pub can_redirect: bool,
}

impl Reference {
    pub fn of(bootstrap: &BootstrapMethod, pool: &Pool<'_>) -> Option<Self> {
        if pool.member(bootstrap.handle).ok()?.owner != "java/lang/invoke/LambdaMetafactory" {
            return None;
        }
        let handle = *bootstrap.arguments.get(1)?;
        let &Constant::MethodHandle(kind, _) = pool.get(handle) else { return None };
        let opcode = match kind {
            VIRTUAL => op::INVOKEVIRTUAL,
            STATIC => op::INVOKESTATIC,
            SPECIAL | NEW => op::INVOKESPECIAL,
            INTERFACE => op::INVOKEINTERFACE,
            _ => return None,
        };
        let flags = bootstrap.arguments.get(3).map(|flags| pool.get(*flags));
        let is_serializable = matches!(flags, Some(Constant::Integer(flags)) if flags & 1 != 0);
        Some(Self { opcode, handle, can_redirect: kind != SPECIAL && !is_serializable })
    }
}

#[derive(Debug)]
pub struct Companion {
    class: ClassFile<'static>,
    call_probes: CallProbes,
}

impl Companion {
    /// `site` makes the name unique, should the test class be redefined.
    pub fn new(test_class: &ClassFile<'_>, site: u32) -> Result<Self> {
        let name = format!("{}{REFERENCES_MARK}{site}", test_class.name());
        let mut class = ClassFile::new(52, access::FINAL | access::SUPER | access::SYNTHETIC, &name)?;
        // Mockito's strict stubs go by the source file of a call's frame.
        if let Some(file) = test_class.source_file() {
            class.set_source_file(file)?;
        }
        Ok(Self { class, call_probes: CallProbes::default() })
    }

    /// Adds the method that stands in for a reference's target, and returns a handle for it in the test class's pool.
    /// `captured` is the descriptor of the dynamic call site.
    pub fn add(
        &mut self,
        reference: &Reference,
        captured: &str,
        probe: CallProbe,
        site: u32,
        pool: &mut Pool<'_>,
    ) -> Result<PoolIndex> {
        let target = pool.member(reference.handle)?;
        let &Constant::MethodHandle(_, member) = pool.get(reference.handle) else {
            return Err(Error::Malformed("method handle"));
        };
        let kind = if matches!(pool.get(member), Constant::InterfaceMethod(..)) {
            Constant::InterfaceMethod
        } else {
            Constant::Method
        };
        let owner = format!("L{};", target.owner);
        let mut signature = MethodDescriptor::parse(target.descriptor)?;
        let mut insns = Vec::new();
        if target.name == "<init>" {
            signature.returns = &owner;
            insns.extend([
                Insn::new(op::NEW, Operand::Pool(self.class.pool.add_class(target.owner)?)),
                Insn::simple(op::DUP),
            ]);
        } else if reference.opcode != op::INVOKESTATIC {
            // The type of a bound receiver must be matched exactly.
            let bound_receiver = MethodDescriptor::parse(captured)?.parameters.first().copied();
            signature.parameters.insert(0, bound_receiver.unwrap_or(&owner));
        }
        if probe == CallProbe::Receiver {
            insns.push(Insn::new(op::ALOAD, Operand::Local(0)));
        }
        insns.extend(self.call_probes.call(probe, site, &mut self.class.pool)?);
        let mut slots = 0;
        for parameter in &signature.parameters {
            insns.push(Insn::new(MethodDescriptor::typed(op::ILOAD, parameter), Operand::Local(slots)));
            slots += MethodDescriptor::slots(parameter) as u16;
        }
        let callee = self.class.pool.add_member(kind, target)?;
        let is_interface = reference.opcode == op::INVOKEINTERFACE;
        let operand = if is_interface { Operand::PoolAndCount(callee, slots as u8) } else { Operand::Pool(callee) };
        insns.extend([
            Insn::new(reference.opcode, operand),
            Insn::simple(MethodDescriptor::typed(op::IRETURN, signature.returns)),
        ]);
        let name = format!("reference{site}");
        let descriptor = format!("({}){}", signature.parameters.concat(), signature.returns);
        self.class.add_method(
            access::STATIC | access::SYNTHETIC,
            &name,
            &descriptor,
            &Code::straight(slots + 4, slots, insns),
        )?;
        let method = pool.add_member(
            Constant::Method,
            MemberRef { owner: self.class.name(), name: &name, descriptor: &descriptor },
        )?;
        pool.add(Constant::MethodHandle(STATIC, method))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.class.to_bytes()
    }
}
