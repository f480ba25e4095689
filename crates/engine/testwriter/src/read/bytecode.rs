//! What the application's class files tell: who creates what, and who extends whom.

use firsthand_analysis::{ClassBytes, binary_name};
use firsthand_classfile::{ClassFile, Constant, access, op};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub struct Bytecode<'a> {
    classes: FxHashMap<String, ClassFile<'a>>,
    /// For each class, the classes that name it or extend it, sorted.
    users: FxHashMap<String, Vec<String>>,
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
        users.values_mut().for_each(|users| users.sort_unstable());
        Self { classes, users }
    }

    pub fn get(&self, class: &str) -> Option<&ClassFile<'a>> {
        self.classes.get(class)
    }

    /// The direct supertypes.
    pub fn parents(&self, class: &str) -> Vec<String> {
        self.get(class)
            .into_iter()
            .flat_map(|it| it.super_name().into_iter().chain(it.interfaces()))
            .map(binary_name)
            .collect()
    }

    /// The concrete classes that are this one, or lie below it; nearest first.
    pub fn implementations(&self, class: &str) -> Vec<String> {
        let (mut all, mut at) = (vec![class.to_owned()], 0);
        while let Some(above) = all.get(at).cloned() {
            let below = self.users_of(&above).filter(|user| self.parents(user).contains(&above) && !all.contains(user));
            all.extend(below.cloned().collect::<Vec<_>>());
            at += 1;
        }
        all.retain(|each| self.get(each).is_some_and(|it| !it.is(access::ABSTRACT | access::INTERFACE)));
        all
    }

    /// The class and the name of each method that says `new` to this class.
    pub fn creators(&self, class: &str) -> Vec<(String, String)> {
        let (internal, mut creators) = (class.replace('.', "/"), Vec::new());
        for (user, file) in self.users_of(class).map(|user| (user, &self.classes[user])) {
            for method in &file.methods {
                let insns = file.code(method).ok().flatten().map(|code| code.insns).unwrap_or_default();
                let mut created = insns.iter().filter(|insn| insn.op == op::NEW).filter_map(|insn| insn.constant());
                if created.any(|constant| file.pool.class_name(constant).is_ok_and(|name| name == internal)) {
                    creators.push((user.clone(), method.name().to_owned()));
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
