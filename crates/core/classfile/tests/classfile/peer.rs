//! Holds what we read of a class against what cafebabe reads.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::mem::discriminant;

use cafebabe::attributes::{AttributeData, AttributeInfo, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{LiteralConstant, Loadable, ObjectArrayType};
use firsthand_classfile::{
    ClassFile, Code, Constant, DynamicCallSite, EnclosingMethod, Insn, MethodDescriptor, MethodSignature, Operand, Pool,
};

#[derive(Default)]
pub struct Peer {
    /// The pairs of opcodes whose names were found equal.
    opcodes: HashSet<(u8, u64)>,
}

impl Peer {
    pub fn assert_same(&mut self, ours: &ClassFile<'_>, theirs: &cafebabe::ClassFile<'_>) {
        let name = ours.name();
        assert_eq!((name, ours.super_name()), (&*theirs.this_class, theirs.super_class.as_deref()));
        // jlink writes classes with flags that mean nothing on a class, which cafebabe drops.
        let access = cafebabe::ClassAccessFlags::from_bits_truncate(ours.access);
        assert_eq!((ours.major_version, access), (theirs.major_version, theirs.access_flags), "{name}");
        assert!(ours.interfaces().eq(theirs.interfaces.iter().map(|interface| &**interface)), "{name}");
        assert_eq!(ours.annotations().unwrap(), annotations(&theirs.attributes), "{name}");
        theirs.attributes.iter().for_each(|attribute| assert_same_attribute(ours, &attribute.data));
        assert_eq!((ours.fields.len(), ours.methods.len()), (theirs.fields.len(), theirs.methods.len()), "{name}");
        for (field, other) in ours.fields.iter().zip(&theirs.fields) {
            let expected = (&*other.name, &*other.descriptor.to_string(), other.access_flags.bits());
            assert_eq!((field.name(), field.descriptor(), field.access), expected, "{name}");
        }
        for (method, other) in ours.methods.iter().zip(&theirs.methods) {
            let expected = (&*other.name, &*other.descriptor.to_string(), other.access_flags.bits());
            assert_eq!((method.name(), method.descriptor(), method.access), expected, "{name}");
            let parameters = Vec::from_iter(other.descriptor.parameters.iter().map(ToString::to_string));
            assert_eq!(MethodDescriptor::parse(method.descriptor()).unwrap().parameters, parameters);
            assert_eq!(ours.annotations_of(method).unwrap(), annotations(&other.attributes), "{name}");
            let body = other.attributes.iter().find_map(|attribute| match &attribute.data {
                AttributeData::Code(code) => Some(code),
                _ => None,
            });
            match (ours.code(method).unwrap(), body) {
                (Some(code), Some(body)) => self.assert_same_code(ours, &code, body),
                (code, body) => assert!(code.is_none() && body.is_none(), "{name}.{}", method.name()),
            }
        }
    }

    fn assert_same_code(&mut self, class: &ClassFile<'_>, ours: &Code, theirs: &CodeData<'_>) {
        let name = class.name();
        let pool = &class.pool;
        let opcodes = &theirs.bytecode.as_ref().unwrap().opcodes;
        let offset = |at: usize| opcodes.get(at).map_or(theirs.code.len(), |(offset, _)| *offset) as u16;
        assert_eq!((ours.max_stack, ours.max_locals), (theirs.max_stack, theirs.max_locals), "{name}");
        assert_eq!(ours.insns.len(), opcodes.len(), "{name}");
        for (insn, (own, opcode)) in ours.insns.iter().zip(opcodes) {
            if self.opcodes.insert((insn.op, self.opcodes.hasher().hash_one(discriminant(opcode)))) {
                assert_eq!(Some(insn.op), named_like(opcode), "{name}: {opcode:?}");
            }
            let distance = |to: usize| i32::from(offset(to)) - *own as i32;
            assert!(same_operand(pool, insn, opcode, distance), "{name}: {insn:?} is {opcode:?}");
        }
        let handlers = ours.handlers.iter().map(|row| {
            ([row.start, row.end, row.handler].map(offset), row.catch_type.map(|class| pool.class_name(class).unwrap()))
        });
        let rows = theirs.exception_table.iter();
        let expected = rows.map(|row| ([row.start_pc, row.end_pc, row.handler_pc], row.catch_type.as_deref()));
        assert!(handlers.eq(expected), "{name}");
        for attribute in &theirs.attributes {
            match &attribute.data {
                AttributeData::LineNumberTable(rows) => {
                    let lines = ours.line_entries().map(|row| (offset(row.at), row.line));
                    assert!(lines.eq(rows.iter().map(|row| (row.start_pc, row.line_number))), "{name}");
                }
                AttributeData::LocalVariableTable(rows) => {
                    let variables = (ours.local_variables())
                        .map(|row| (offset(row.start), offset(row.end), row.slot, pool.utf8(row.name).unwrap()));
                    let expected =
                        rows.iter().map(|row| (row.start_pc, row.start_pc + row.length, row.index, &*row.name));
                    assert!(variables.eq(expected), "{name}");
                }
                _ => {}
            }
        }
    }
}

fn assert_same_attribute(ours: &ClassFile<'_>, theirs: &AttributeData<'_>) {
    match theirs {
        AttributeData::SourceFile(file) => assert_eq!(ours.source_file(), Some(&**file)),
        AttributeData::InnerClasses(rows) => {
            let inner = ours.inner_classes().unwrap();
            let expected = rows.iter().map(|row| {
                (
                    &*row.inner_class_info,
                    row.outer_class_info.as_deref(),
                    row.inner_name.as_deref(),
                    row.access_flags.bits(),
                )
            });
            assert!(
                inner.iter().map(|row| (row.name, row.outer, row.simple_name, row.access)).eq(expected),
                "{inner:?}"
            );
        }
        AttributeData::EnclosingMethod { class_name, method } => {
            let method =
                method.as_ref().map(|method| MethodSignature { name: &method.name, descriptor: &method.descriptor });
            assert_eq!(ours.enclosing_method(), Some(EnclosingMethod { class: class_name, method }));
        }
        AttributeData::BootstrapMethods(rows) => {
            let methods = ours.bootstrap_methods().unwrap();
            let found = methods.iter().map(|row| (ours.pool.member(row.handle).unwrap().name, row.arguments.len()));
            assert!(
                found.eq(rows.iter().map(|row| (&*row.method.member_ref.name, row.arguments.len()))),
                "{methods:?}"
            );
        }
        AttributeData::Module(module) => {
            let exports = module.exports.iter().filter(|row| row.exports_to.is_empty()).map(|row| &*row.package_name);
            let found = ours.module().unwrap().unwrap();
            assert_eq!((found.name, found.exports), (&*module.name, exports.collect()));
        }
        _ => {}
    }
}

/// The visible ones first.
fn annotations(attributes: &[AttributeInfo<'_>]) -> Vec<String> {
    let mut visible = &[][..];
    let mut invisible = &[][..];
    for attribute in attributes {
        match &attribute.data {
            AttributeData::RuntimeVisibleAnnotations(all) => visible = all,
            AttributeData::RuntimeInvisibleAnnotations(all) => invisible = all,
            _ => {}
        }
    }
    visible.iter().chain(invisible).map(|annotation| annotation.type_descriptor.to_string()).collect()
}

/// The value of the constant in `op.rs` that has the name of cafebabe's variant.
fn named_like(opcode: &Opcode<'_>) -> Option<u8> {
    let name = format!("{opcode:?}").to_uppercase().replace("LDCW", "LDC");
    include_str!("../../src/op.rs").lines().find_map(|line| {
        let (constant, value) = line.strip_prefix("pub const ")?.strip_suffix(';')?.split_once(": u8 = ")?;
        (constant.replace('_', "") == name.split('(').next()?).then(|| value.parse().unwrap())
    })
}

fn same_operand(pool: &Pool<'_>, insn: &Insn, opcode: &Opcode<'_>, distance: impl Fn(usize) -> i32) -> bool {
    use Opcode::*;
    let class = |index, theirs: &ObjectArrayType<'_>| match theirs {
        ObjectArrayType::ArrayType(array) => pool.class_name(index) == Ok(&array.to_string()),
        ObjectArrayType::BinaryName(name) => pool.class_name(index) == Ok(name),
    };
    let member = |index, theirs: &cafebabe::constant_pool::MemberRef<'_>| {
        let ours = pool.member(index).unwrap();
        let named = &theirs.name_and_type;
        (ours.owner, ours.name, ours.descriptor) == (&theirs.class_name, &named.name, &named.descriptor)
    };
    match (&insn.operand, opcode) {
        (Operand::None, _) => true,
        (Operand::Int(ours), Bipush(theirs)) => *ours == i16::from(*theirs),
        (Operand::Int(ours), Sipush(theirs)) => ours == theirs,
        (Operand::Int(ours), Newarray(element)) => *ours == 4 + *element as i16,
        (Operand::Local(ours), Iload(slot) | Lload(slot) | Fload(slot) | Dload(slot) | Aload(slot) | Ret(slot)) => {
            ours == slot
        }
        (Operand::Local(ours), Istore(slot) | Lstore(slot) | Fstore(slot) | Dstore(slot) | Astore(slot)) => {
            ours == slot
        }
        (Operand::Increment(slot, step), Iinc(other, by)) => (slot, step) == (other, by),
        (Operand::Jump(to), Goto(by) | Jsr(by) | Ifnull(by) | Ifnonnull(by) | IfAcmpeq(by) | IfAcmpne(by))
        | (Operand::Jump(to), Ifeq(by) | Ifne(by) | Iflt(by) | Ifge(by) | Ifgt(by) | Ifle(by))
        | (
            Operand::Jump(to),
            IfIcmpeq(by) | IfIcmpne(by) | IfIcmplt(by) | IfIcmpge(by) | IfIcmpgt(by) | IfIcmple(by),
        ) => distance(*to) == *by,
        (Operand::Switch(switch), _) => {
            let (default, cases) = match opcode {
                Lookupswitch(table) => (table.default, table.match_offsets.clone()),
                Tableswitch(table) => (table.default, (table.low..=table.high).zip(table.jumps.clone()).collect()),
                _ => return false,
            };
            distance(switch.default) == default && switch.cases.iter().map(|(key, to)| (*key, distance(*to))).eq(cases)
        }
        (Operand::Pool(index), Getfield(theirs) | Putfield(theirs) | Getstatic(theirs) | Putstatic(theirs))
        | (Operand::Pool(index), Invokevirtual(theirs) | Invokespecial(theirs) | Invokestatic(theirs)) => {
            member(*index, theirs)
        }
        (Operand::PoolAndCount(index, count), Invokeinterface(theirs, slots)) => {
            member(*index, theirs) && count == slots
        }
        (Operand::PoolAndCount(index, count), Multianewarray(theirs, depth)) => class(*index, theirs) && count == depth,
        (Operand::Pool(index), Anewarray(theirs) | Checkcast(theirs) | Instanceof(theirs)) => class(*index, theirs),
        (Operand::Pool(index), New(name)) => pool.class_name(*index) == Ok(name),
        (Operand::Pool(index), Invokedynamic(site)) => {
            pool.call_site(*index)
                == Ok(DynamicCallSite {
                    bootstrap_method: site.attr_index.into(),
                    name: &site.name_and_type.name,
                    descriptor: &site.name_and_type.descriptor,
                })
        }
        (Operand::Pool(index), Ldc(value) | LdcW(value) | Ldc2W(value)) => match (pool.get(*index), value) {
            (_, Loadable::ClassInfo(name)) => pool.class_name(*index) == Ok(name),
            (ours, Loadable::LiteralConstant(literal)) => match literal {
                LiteralConstant::Integer(number) => *ours == Constant::Integer(*number),
                LiteralConstant::Long(number) => *ours == Constant::Long(*number),
                LiteralConstant::Float(number) => *ours == Constant::Float(number.to_bits()),
                LiteralConstant::Double(number) => *ours == Constant::Double(number.to_bits()),
                LiteralConstant::String(text) => pool.string(*index) == Ok(text),
                // A lone surrogate, which no Rust string holds.
                LiteralConstant::StringBytes(_) => pool.string(*index).unwrap().contains('\u{fffd}'),
            },
            (Constant::MethodHandle(..), Loadable::MethodHandle(_))
            | (Constant::MethodType(_), Loadable::MethodType(_))
            | (Constant::Dynamic(..), Loadable::Dynamic(_)) => true,
            _ => false,
        },
        _ => false,
    }
}
