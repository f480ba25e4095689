//! What the class files say about which class and method uses which.

use firsthand_changes::{libraries, reachable};
use firsthand_classfile::{ClassFile, Constant, Insn, Member, MemberRef, op};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The application's classes, in the analysis's order, and then those of one project's tests. A class is given by its
/// position among them.
#[derive(Debug, Default)]
pub struct ClassGraph<'c> {
    pub classes: Vec<&'c ClassFile<'c>>,
    pub first_test_class: usize,
    by_name: FxHashMap<&'c str, usize>,
    /// For each class, those that it names; ascending.
    pub named: Vec<Vec<usize>>,
    /// For each class, those that it has as a value: a class literal, a name in a text, or an object to ask for it.
    pub mentioned: Vec<Vec<usize>>,
    /// For each class and method.
    pub uses: Vec<Vec<Uses<'c>>>,
    /// For each class, whether it, a class that uses it, or one that those use, [calls a stateful
    /// library](Uses::calls_stateful_library).
    pub is_near_stateful_library: Vec<bool>,
    /// Whether any class is.
    pub has_stateful_library: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MethodIndex {
    pub class: usize,
    /// The position among the class file's methods.
    pub method: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Field<'c> {
    /// The one that declares it.
    pub class: usize,
    pub name: &'c str,
}

/// What the code of one method uses.
#[derive(Debug, Default)]
pub struct Uses<'c> {
    pub static_reads: Vec<Field<'c>>,
    pub static_writes: Vec<Field<'c>>,
    pub instance_reads: Vec<Field<'c>>,
    /// The methods that its calls name.
    pub calls: Vec<MethodIndex>,
    /// Whether it calls something that may keep a value where no field of the project shows it.
    pub calls_stateful_library: bool,
    /// Whether it calls something that may read fields by reflection.
    pub reflects: bool,
}

impl<'c> Uses<'c> {
    pub fn reads(&self) -> impl Iterator<Item = Field<'c>> {
        self.static_reads.iter().chain(&self.instance_reads).copied()
    }
}

impl<'c> ClassGraph<'c> {
    pub fn new(application: &'c [ClassFile<'c>], tests: &'c [ClassFile<'c>]) -> Self {
        let classes: Vec<_> = application.iter().chain(tests).collect();
        let by_name = classes.iter().enumerate().map(|(position, class)| (class.name(), position)).collect();
        let mut graph = Self { classes, first_test_class: application.len(), by_name, ..Self::default() };
        graph.named = graph.classes.par_iter().map(|class| graph.named_by(class)).collect();
        graph.uses = graph.classes.par_iter().map(|class| graph.uses_by_method(class)).collect();
        graph.mentioned = (0..graph.classes.len()).into_par_iter().map(|class| graph.mentioned_by(class)).collect();
        graph.is_near_stateful_library = graph.near_stateful_libraries();
        graph.has_stateful_library = graph.is_near_stateful_library.contains(&true);
        graph
    }

    /// By binary name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&*name.replace('.', "/")).copied()
    }

    pub fn is_test_class(&self, class: usize) -> bool {
        class >= self.first_test_class
    }

    pub fn methods(&self) -> impl Iterator<Item = MethodIndex> {
        (0..self.classes.len()).flat_map(|class| self.methods_of(class))
    }

    pub fn methods_of(&self, class: usize) -> impl Iterator<Item = MethodIndex> + use<> {
        (0..self.uses[class].len()).map(move |method| MethodIndex { class, method })
    }

    pub fn member(&self, index: MethodIndex) -> &'c Member<'c> {
        &self.classes[index.class].methods[index.method]
    }

    pub fn uses_of(&self, index: MethodIndex) -> &Uses<'c> {
        &self.uses[index.class][index.method]
    }

    /// The test classes that these lead to, themselves included.
    pub fn test_code_from(&self, start: impl IntoIterator<Item = usize>) -> Vec<usize> {
        reachable(start, |class| self.named[class].iter().copied().filter(|named| self.is_test_class(*named)))
    }

    /// Whether a test class, by its binary name, has Spring, Quarkus or Micronaut start the application for it.
    pub fn asks_for_context(&self, test_class: &str) -> bool {
        const FRAMEWORKS: [&str; 3] = ["Lorg/springframework/", "Lio/quarkus/", "Lio/micronaut/"];
        let is_test_support = |constant: &Constant<'_>| {
            let Constant::Utf8(text) = constant else { return false };
            FRAMEWORKS.iter().any(|framework| text.starts_with(framework)) && text.contains("/test/")
        };
        let test_code = self.test_code_from(self.find(test_class));
        test_code.into_iter().any(|class| self.classes[class].pool.constants().iter().any(is_test_support))
    }

    fn named_by(&self, class: &ClassFile<'_>) -> Vec<usize> {
        let mut named = Vec::new();
        for constant in class.pool.constants() {
            let Constant::Utf8(text) = constant else { continue };
            // Annotations and signatures name a class by its descriptor.
            let in_descriptor = text.trim_start_matches('[').strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
            named.extend(self.by_name.get(in_descriptor.unwrap_or(text)));
        }
        named.sort_unstable();
        named.dedup();
        named
    }

    fn mentioned_by(&self, position: usize) -> Vec<usize> {
        let class = self.classes[position];
        let mut mentioned = Vec::new();
        for method in &class.methods {
            let Ok(Some(code)) = class.code(method) else { continue };
            for constant in code.insns.iter().filter(|insn| insn.op == op::LDC).filter_map(Insn::constant) {
                if let Constant::Class(text) | Constant::String(text) = class.pool.get(constant)
                    && let Ok(name) = class.pool.utf8(*text)
                {
                    mentioned.extend(self.find(name));
                }
            }
        }
        if self.is_test_class(position) {
            mentioned.extend(&self.named[position]);
        }
        mentioned
    }

    fn near_stateful_libraries(&self) -> Vec<bool> {
        let calls_library = |class: usize| self.uses[class].iter().any(|uses| uses.calls_stateful_library);
        let mut is_near = vec![false; self.classes.len()];
        for (class, named) in self.named.iter().enumerate() {
            if calls_library(class) || named.iter().any(|other| calls_library(*other)) {
                is_near[class] = true;
                for &other in named {
                    is_near[other] = true;
                }
            }
        }
        is_near
    }

    fn uses_by_method(&self, class: &'c ClassFile<'c>) -> Vec<Uses<'c>> {
        let bootstraps = class.bootstrap_methods().unwrap_or_default();
        let mut resolved_calls = FxHashMap::default();
        let mut by_method = Vec::new();
        for method in &class.methods {
            let mut uses = Uses::default();
            let insns = class.code(method).ok().flatten().map(|code| code.insns).unwrap_or_default();
            for insn in &insns {
                let Some(constant) = class.lambda_target(insn, &bootstraps).or(insn.constant()) else { continue };
                let Ok(member) = class.pool.member(constant) else { continue };
                match insn.op {
                    op::GETSTATIC => uses.static_reads.extend(self.resolve_field(member)),
                    op::GETFIELD => uses.instance_reads.extend(self.resolve_field(member)),
                    op::PUTSTATIC => uses.static_writes.extend(self.resolve_field(member)),
                    op::INVOKEVIRTUAL..=op::INVOKEDYNAMIC if self.by_name.contains_key(member.owner) => {
                        let called = resolved_calls.entry(constant).or_insert_with(|| self.resolve_method(member));
                        uses.calls.extend(*called);
                    }
                    op::INVOKEVIRTUAL..=op::INVOKEDYNAMIC => {
                        uses.calls_stateful_library |= libraries::may_keep(member.owner, member.name);
                        uses.reflects |= libraries::may_reflect(member.owner, member.name);
                    }
                    _ => {}
                }
            }
            by_method.push(uses);
        }
        by_method
    }

    fn resolve_field(&self, field: MemberRef<'c>) -> Option<Field<'c>> {
        self.search_supertypes(field.owner, |class| {
            let is_declared = self.classes[class].fields.iter().any(|declared| declared.name() == field.name);
            is_declared.then_some(Field { class, name: field.name })
        })
    }

    fn resolve_method(&self, called: MemberRef<'_>) -> Option<MethodIndex> {
        let is_called = |method: &Member<'_>| method.name() == called.name && method.descriptor() == called.descriptor;
        self.search_supertypes(called.owner, |class| {
            let method = self.classes[class].methods.iter().position(is_called)?;
            Some(MethodIndex { class, method })
        })
    }

    /// Looks in the class itself, and then in its supertypes, nearest first.
    fn search_supertypes<T>(&self, owner: &str, find_in: impl Fn(usize) -> Option<T>) -> Option<T> {
        let owner = *self.by_name.get(owner)?;
        let parents = |class: usize| {
            let class = self.classes[class];
            class.super_name().into_iter().chain(class.interfaces()).filter_map(|name| self.by_name.get(name).copied())
        };
        find_in(owner).or_else(|| reachable([owner], parents).into_iter().find_map(find_in))
    }
}
