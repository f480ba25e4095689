//! What a selection by whole classes needs to know of a class file.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::Result;
use firsthand_classfile::{Attribute, ClassFile, Code, Constant, MethodSignature, Operand, Part, PoolIndex, op};
use firsthand_probes::ClassPlan;

pub struct ClassSummary {
    pub name: String,
    pub parents: Vec<String>,
    /// Of all but its debug data.
    pub checksum: u64,
    methods: Vec<MethodSummary>,
}

struct MethodSummary {
    name: String,
    descriptor: String,
    probes: Vec<usize>,
    /// The classes whose static fields or literals it names.
    used: Vec<String>,
}

impl ClassSummary {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let class = ClassFile::parse(bytes)?;
        let parents: Vec<_> = class.super_name().into_iter().chain(class.interfaces()).map(str::to_owned).collect();
        let mut texts = vec![format!("{} {parents:?} {:?}", class.access, attributes(&class, &class.attributes))];
        for member in class.fields.iter().chain(&class.methods) {
            let attributes = attributes(&class, &member.attributes);
            texts.push(format!("{} {} {} {attributes:?}", member.access, member.name(), member.descriptor()));
        }
        for bootstrap in class.bootstrap_methods()? {
            texts.extend(bootstrap.arguments.iter().map(|argument| constant(&class, *argument)));
        }
        let mut methods = Vec::new();
        for plan in ClassPlan::new(&class)?.methods {
            let member = &class.methods[plan.method];
            texts.extend(instructions(&class, &plan.code));
            methods.push(MethodSummary {
                name: member.name().to_owned(),
                descriptor: member.descriptor().to_owned(),
                probes: plan.probes().map(|(probe, _)| probe).collect(),
                used: used_classes(&class, &plan.code),
            });
        }
        let checksum = BuildHasherDefault::<DefaultHasher>::new().hash_one(texts);
        Ok(Self { name: class.name().to_owned(), parents, checksum, methods })
    }

    /// The classes that a method uses, with this one.
    pub fn used_by(&self, method: MethodSignature<'_>) -> impl Iterator<Item = &str> {
        self.used_in(self.methods.iter().find(|own| own.name == method.name && own.descriptor == method.descriptor))
    }

    /// Likewise for the method that has this probe.
    pub fn used_at(&self, probe: usize) -> impl Iterator<Item = &str> {
        self.used_in(self.methods.iter().find(|method| method.probes.contains(&probe)))
    }

    fn used_in<'s>(&'s self, method: Option<&'s MethodSummary>) -> impl Iterator<Item = &'s str> {
        method.into_iter().flat_map(|method| &method.used).chain([&self.name]).map(String::as_str)
    }
}

fn used_classes(class: &ClassFile<'_>, code: &Code) -> Vec<String> {
    let named = code.insns.iter().filter_map(|insn| match insn.op {
        op::GETSTATIC | op::PUTSTATIC => class.pool.member(insn.constant()?).ok().map(|field| field.owner),
        op::LDC => class.pool.class_name(insn.constant()?).ok(),
        _ => None,
    });
    named.map(str::to_owned).collect()
}

fn instructions(class: &ClassFile<'_>, code: &Code) -> Vec<String> {
    let mut texts = Vec::new();
    for insn in &code.insns {
        texts.push(match &insn.operand {
            Operand::Pool(index) | Operand::PoolAndCount(index, _) => {
                format!("{} {}", insn.op, constant(class, *index))
            }
            operand => format!("{} {operand:?}", insn.op),
        });
    }
    for row in &code.handlers {
        texts.push(format!("{} {:?}", row.handler, row.catch_type.map(|caught| constant(class, caught))));
    }
    texts
}

/// Those that reflection shows, and the values of constants.
fn attributes(class: &ClassFile<'_>, attributes: &[Attribute<'_>]) -> Vec<String> {
    let is_shown = |attribute: &&Attribute<'_>| {
        let name = attribute.name();
        name.starts_with("RuntimeVisible")
            || ["AnnotationDefault", "ConstantValue", "Exceptions", "Signature"].contains(&name)
    };
    let parts = attributes.iter().filter(is_shown).filter_map(|attribute| attribute.parts(&class.pool).ok().flatten());
    let text = |part: Part| match part {
        Part::Constant(index) => constant(class, index),
        Part::Number(number) => number.to_string(),
    };
    parts.flatten().flatten().map(text).collect()
}

/// Free of the pool's numbers.
fn constant(class: &ClassFile<'_>, index: PoolIndex) -> String {
    match class.pool.get(index) {
        Constant::Class(inner) | Constant::String(inner) | Constant::MethodType(inner) => constant(class, *inner),
        Constant::MethodHandle(_, inner) | Constant::Dynamic(_, inner) | Constant::InvokeDynamic(_, inner) => {
            constant(class, *inner)
        }
        Constant::Field(first, second)
        | Constant::Method(first, second)
        | Constant::InterfaceMethod(first, second)
        | Constant::NameAndType(first, second) => constant(class, *first) + &constant(class, *second),
        other => format!("{other:?}"),
    }
}

#[cfg(test)]
mod tests {
    use firsthand_testkit::Project;

    use super::ClassSummary;

    #[test]
    fn the_checksum_changes_with_the_code_and_not_with_its_lines() {
        let project = Project::builder()
            .main(
                "a/Cart.java",
                "package a; class Cart { Object size() { return Integer.MAX_VALUE + \"\" + System.out; } }",
            )
            .main(
                "b/Cart.java",
                "package b;\n\nclass Cart { Object size() {\nreturn Integer.MAX_VALUE + \"\" + System.out; } }",
            )
            .main(
                "c/Cart.java",
                "package c; class Cart { Object size() { return Integer.MIN_VALUE + \"\" + System.out; } }",
            )
            .compile();
        let summary = |package: &str| {
            ClassSummary::of(&std::fs::read(project.classes().join(package).join("Cart.class")).unwrap()).unwrap()
        };
        let [first, moved, edited] = ["a", "b", "c"].map(summary);
        assert_eq!(first.checksum, moved.checksum);
        assert_ne!(first.checksum, edited.checksum);
        assert!(first.methods[1].used.contains(&"java/lang/System".to_owned()));
    }
}
