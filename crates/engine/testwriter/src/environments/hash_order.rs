//! Copies of the JDK's hash tables that keep their entries in another order.
//!
//! The order of a `HashSet` of strings is the same in every run, but no contract fixes it, and it has changed between
//! JDKs. Only where the tables put a key is changed here; every `hashCode` gives what it always does.

use firsthand_classfile::{ClassFile, CodeEditor, Constant, Insn, MemberRef, Operand, Pool, Result, op};

/// The internal names of the classes that are changed. JDK 8 lacks the last.
pub const CLASSES: [&str; 7] = [
    "java/util/HashMap",
    "java/util/WeakHashMap",
    "java/util/concurrent/ConcurrentHashMap",
    "java/util/Hashtable",
    "java/util/Hashtable$Entry",
    "java/util/Hashtable$EntrySet",
    "java/util/ImmutableCollections",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HashOrder {
    /// The buckets come backwards, so any two keys change places unless they share one.
    Reversed,
    /// Keys get unrelated buckets, which also parts those that shared one.
    Scattered,
}

/// 2^32 divided by the golden ratio, as in Fibonacci hashing.
const SCATTER: i32 = 0x9E37_79B9_u32.cast_signed();

impl HashOrder {
    /// The changed copy of one of [`CLASSES`].
    pub fn apply(self, original: &[u8]) -> Result<Vec<u8>> {
        let mut class = ClassFile::parse(original)?;
        let class_name = class.name().to_owned();
        for position in 0..class.methods.len() {
            let method = class.methods[position].clone();
            let Some(code) = class.code(&method)? else { continue };
            let mut editor = CodeEditor::new(&code, 2);
            for (at, insn) in code.insns.iter().enumerate() {
                let used = insn.constant().and_then(|index| class.pool.member(index).ok());
                match change_at(&class_name, method.name(), insn.op, used) {
                    Some(Change::SpreadHash) => editor.before(at, self.spread(&mut class.pool)?),
                    Some(Change::StoredHash) => editor.after(at, self.flip(&mut class.pool)?),
                    Some(Change::Salt(field)) => editor.before(at, self.salt(field, &mut class.pool)?),
                    None => {}
                }
            }
            if !editor.is_empty() {
                editor.apply(&mut class, position)?;
            }
        }
        class.to_bytes()
    }

    /// The result is never negative, which `ConcurrentHashMap` keeps for nodes of its own.
    fn spread(self, pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
        match self {
            Self::Reversed => self.flip(pool),
            Self::Scattered => Ok(vec![
                push(pool, SCATTER)?,    // .., hash, factor
                Insn::simple(op::IMUL),  // .., product
                push(pool, 11)?,         // .., product, 11
                Insn::simple(op::IUSHR), // .., its high bits
            ]),
        }
    }

    /// Done twice, it changes nothing.
    fn flip(self, pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
        let bits = if self == Self::Reversed { i32::MAX } else { SCATTER & i32::MAX };
        Ok(vec![push(pool, bits)?, Insn::simple(op::IXOR)])
    }

    /// `Set.of` and `Map.of` draw their order at random for each JVM. With these values, one of our two orders walks
    /// the table from its first slot up, and the other from its last slot down.
    fn salt(self, field: SaltField, pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
        let goes_up = self == Self::Scattered;
        Ok(match field {
            SaltField::Sign => vec![Insn::simple(op::POP), push(pool, if goes_up { 0 } else { i32::MIN })?],
            SaltField::Direction => vec![Insn::simple(op::POP), push(pool, goes_up.into())?],
            SaltField::Start => {
                let start = pool.add(Constant::Long(if goes_up { u32::MAX.into() } else { 0 }))?;
                vec![Insn::simple(op::POP2), Insn::new(op::LDC2_W, Operand::Pool(start))]
            }
        })
    }
}

enum Change {
    /// The method returns the hash that picks a key's bucket.
    SpreadHash,
    /// `Hashtable` has no such method. It takes a key's hash code as it is, and an entry's own hash code is made of it.
    StoredHash,
    Salt(SaltField),
}

#[derive(Clone, Copy)]
enum SaltField {
    /// Older JDKs have one salt, whose sign is the direction.
    Sign,
    Direction,
    Start,
}

/// `used` is the field or method that the instruction names.
fn change_at(class: &str, method: &str, opcode: u8, used: Option<MemberRef<'_>>) -> Option<Change> {
    let used = used.map_or("", |member| member.name);
    match (class.rsplit('/').next()?, method, opcode, used) {
        ("HashMap" | "WeakHashMap", "hash", op::IRETURN, _) => Some(Change::SpreadHash),
        ("ConcurrentHashMap", "spread", op::IRETURN, _) => Some(Change::SpreadHash),
        ("Hashtable", "hashCode", ..) => None,
        ("Hashtable" | "Hashtable$EntrySet", _, op::INVOKEVIRTUAL, "hashCode") => Some(Change::StoredHash),
        ("Hashtable$Entry", "hashCode", op::GETFIELD, "hash") => Some(Change::StoredHash),
        ("ImmutableCollections", _, op::PUTSTATIC, "SALT") => Some(Change::Salt(SaltField::Sign)),
        ("ImmutableCollections", _, op::PUTSTATIC, "REVERSE") => Some(Change::Salt(SaltField::Direction)),
        ("ImmutableCollections", _, op::PUTSTATIC, "SALT32L") => Some(Change::Salt(SaltField::Start)),
        _ => None,
    }
}

fn push(pool: &mut Pool<'_>, number: i32) -> Result<Insn> {
    Ok(Insn::new(op::LDC, Operand::Pool(pool.add(Constant::Integer(number))?)))
}
