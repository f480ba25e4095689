//! What the application's class files tell: who creates what, and who extends whom.

use firsthand_analysis::{ClassBytes, binary_name};
use firsthand_classfile::{ClassFile, ClassName, Constant, Insn, access, op};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub struct Bytecode<'a> {
    classes: FxHashMap<String, ClassFile<'a>>,
    /// For each class, the classes that name it or extend it, sorted.
    users: FxHashMap<String, Vec<String>>,
}

/// A method that creates an instance of some class.
#[derive(Debug)]
pub struct Creator {
    /// Its own class.
    pub class: ClassName,
    pub method: String,
}

impl<'a> Bytecode<'a> {
    pub fn new(files: &'a [ClassBytes]) -> Self {
        let parsed: Vec<_> = files.par_iter().rev().filter_map(|file| ClassFile::parse(&file.bytes).ok()).collect();
        let classes: FxHashMap<_, _> = parsed.into_iter().map(|class| (binary_name(class.name()), class)).collect();
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for (name, class) in &classes {
            for used in named_classes(class).filter(|used| classes.contains_key(used)) {
                users.entry(used).or_default().push(name.clone());
            }
        }
        for names in users.values_mut() {
            names.sort_unstable();
        }
        Self { classes, users }
    }

    pub fn get(&self, class: &str) -> Option<&ClassFile<'a>> {
        self.classes.get(class)
    }

    /// The direct supertypes.
    pub fn parents(&self, class: &str) -> Vec<String> {
        let Some(file) = self.get(class) else { return Vec::new() };
        file.super_name().into_iter().chain(file.interfaces()).map(binary_name).collect()
    }

    /// The concrete classes that are this one, or lie below it; nearest first.
    pub fn implementations(&self, class: &str) -> Vec<String> {
        let mut subtypes = vec![class.to_owned()];
        let mut next = 0;
        while let Some(parent) = subtypes.get(next).cloned() {
            let is_new_child = |user: &&String| self.parents(user).contains(&parent) && !subtypes.contains(user);
            let children: Vec<String> = self.users_of(&parent).filter(is_new_child).cloned().collect();
            subtypes.extend(children);
            next += 1;
        }
        subtypes.retain(|subtype| self.get(subtype).is_some_and(|file| !file.is(access::ABSTRACT | access::INTERFACE)));
        subtypes
    }

    /// The methods that say `new` to this class.
    pub fn creators(&self, class: &str) -> Vec<Creator> {
        let internal_name = class.replace('.', "/");
        let mut creators = Vec::new();
        for user in self.users_of(class) {
            let file = &self.classes[user];
            for method in &file.methods {
                let Ok(Some(code)) = file.code(method) else { continue };
                let mut created = code.insns.iter().filter(|insn| insn.op == op::NEW).filter_map(Insn::constant);
                if created.any(|constant| file.pool.class_name(constant).is_ok_and(|name| name == internal_name)) {
                    creators.push(Creator { class: user.as_str().into(), method: method.name().to_owned() });
                }
            }
        }
        creators
    }

    pub fn all(&self) -> impl Iterator<Item = (&String, &ClassFile<'a>)> {
        self.classes.iter()
    }

    /// The classes that name it or extend it, sorted.
    pub fn users_of(&self, class: &str) -> impl Iterator<Item = &String> {
        self.users.get(class).into_iter().flatten()
    }
}

/// The binary names of the classes in its constant pool.
pub fn named_classes(class: &ClassFile<'_>) -> impl Iterator<Item = String> {
    class.pool.constants().iter().filter_map(|constant| match constant {
        Constant::Class(name) => class.pool.utf8(*name).ok().map(binary_name),
        _ => None,
    })
}
