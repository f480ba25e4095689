//! What the class files say about who uses whom.

use firsthand_classfile::{ClassFile, Constant, op};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::libraries;

/// A class's position in [`Code::classes`], and a position among its methods.
pub type Place = (usize, usize);

/// The application's classes, in the analysis's order, and then those of one project's tests.
#[derive(Debug)]
pub struct Code<'c> {
    pub classes: Vec<&'c ClassFile<'c>>,
    pub first_test: usize,
    by_name: FxHashMap<&'c str, usize>,
    /// For each class, those that it names.
    pub names: Vec<Vec<usize>>,
    /// For each class, those that it has as a value: a class literal, a name in a text, or an object to ask for it.
    pub mentions: Vec<Vec<usize>>,
    /// For each class and method.
    pub uses: Vec<Vec<Uses<'c>>>,
    /// For each class, whether it, a class that uses it, or one that those use, [calls a keeper](Uses::calls_keeper).
    pub is_near_keeper: Vec<bool>,
    /// Whether any class does.
    pub has_libraries: bool,
}

/// A field: the class that declares it, and its name.
pub type Field<'c> = (usize, &'c str);

#[derive(Debug, Default)]
pub struct Uses<'c> {
    /// Of static fields.
    pub reads: Vec<Field<'c>>,
    pub writes: Vec<Field<'c>>,
    /// The fields of objects that it reads.
    pub gets: Vec<Field<'c>>,
    /// The methods that its calls name.
    pub calls: Vec<Place>,
    /// Whether it calls something that may keep a value where no field of the project shows it.
    pub calls_keeper: bool,
    /// Whether it calls something that may read fields by reflection.
    pub reflects: bool,
}

impl<'c> Code<'c> {
    pub fn new(application: &'c [ClassFile<'c>], tests: &'c [ClassFile<'c>]) -> Self {
        let classes: Vec<_> = application.iter().chain(tests).collect();
        let by_name = classes.iter().enumerate().map(|(at, class)| (class.name(), at)).collect();
        let (names, mentions, uses, is_near_keeper) = Default::default();
        let first_test = application.len();
        let mut code =
            Self { classes, first_test, by_name, names, mentions, uses, is_near_keeper, has_libraries: false };
        let scanned = code.classes.par_iter().map(|class| (code.named_by(class), code.uses_of(class))).unzip();
        (code.names, code.uses) = scanned;
        code.mentions = (0..code.classes.len()).into_par_iter().map(|class| code.mentioned_by(class)).collect();
        code.is_near_keeper = code.near_keepers();
        code.has_libraries = code.is_near_keeper.contains(&true);
        code
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.uses.iter().enumerate().flat_map(|(class, methods)| (0..methods.len()).map(move |method| (class, method)))
    }

    fn mentioned_by(&self, position: usize) -> Vec<usize> {
        let class = self.classes[position];
        let mut mentioned = Vec::new();
        for code in class.methods.iter().filter_map(|method| class.code(method).ok().flatten()) {
            for insn in code.insns.iter().filter(|insn| insn.op == op::LDC) {
                if let Some(Constant::Class(text) | Constant::String(text)) =
                    insn.constant().map(|at| class.pool.get(at))
                {
                    mentioned.extend(class.pool.utf8(*text).ok().and_then(|name| self.find(name)));
                }
            }
        }
        if position >= self.first_test {
            mentioned.extend(&self.names[position]);
        }
        mentioned
    }

    fn near_keepers(&self) -> Vec<bool> {
        let calls_keeper = |class: usize| self.uses[class].iter().any(|uses| uses.calls_keeper);
        let mut is_near = vec![false; self.classes.len()];
        for (class, named) in self.names.iter().enumerate() {
            if calls_keeper(class) || named.iter().any(|other| calls_keeper(*other)) {
                named.iter().chain([&class]).for_each(|near| is_near[*near] = true);
            }
        }
        is_near
    }

    /// By binary name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&*name.replace('.', "/")).copied()
    }

    /// The test classes that these lead to, themselves included.
    pub fn test_code_from(&self, start: impl IntoIterator<Item = usize>) -> Vec<usize> {
        closure(start, |class| self.names[class].iter().copied().filter(|named| *named >= self.first_test))
    }

    fn named_by(&self, class: &ClassFile<'_>) -> Vec<usize> {
        let named = class.pool.constants().iter().filter_map(|constant| {
            // Annotations and signatures name a class by its descriptor.
            let Constant::Utf8(text) = constant else { return None };
            let name = text.trim_start_matches('[').strip_prefix('L').and_then(|it| it.strip_suffix(';'));
            self.by_name.get(name.unwrap_or(text)).copied()
        });
        let mut named: Vec<_> = named.collect();
        named.sort_unstable();
        named.dedup();
        named
    }

    fn uses_of(&self, class: &'c ClassFile<'c>) -> Vec<Uses<'c>> {
        let bootstraps = class.bootstrap_methods().unwrap_or_default();
        let mut called = FxHashMap::default();
        let of_method = |method| {
            let mut uses = Uses::default();
            for insn in class.code(method).ok().flatten().iter().flat_map(|code| &code.insns) {
                let Some(mut constant) = insn.constant() else { continue };
                if let Ok(bootstrap) = class.pool.call_site(constant).map(|site| site.bootstrap_method) {
                    let body = bootstraps.get(bootstrap).and_then(|it| it.arguments.get(1));
                    let Some(Constant::MethodHandle(_, body)) = body.map(|it| class.pool.get(*it)) else { continue };
                    constant = *body;
                }
                let Ok(member) = class.pool.member(constant) else { continue };
                let field =
                    || self.inherited(member.owner, |it| it.fields.iter().position(|it| it.name() == member.name));
                match insn.op {
                    op::GETSTATIC => uses.reads.extend(field().map(|(class, _)| (class, member.name))),
                    op::GETFIELD => uses.gets.extend(field().map(|(class, _)| (class, member.name))),
                    op::PUTSTATIC => uses.writes.extend(field().map(|(class, _)| (class, member.name))),
                    op::INVOKEVIRTUAL..=op::INVOKEDYNAMIC if !self.by_name.contains_key(member.owner) => {
                        uses.calls_keeper |= libraries::may_keep(member.owner, member.name);
                        uses.reflects |= libraries::may_reflect(member.owner, member.name);
                    }
                    op::INVOKEVIRTUAL..=op::INVOKEDYNAMIC => {
                        uses.calls.extend(*called.entry(constant).or_insert_with(|| {
                            let wanted = (member.name, member.descriptor);
                            self.inherited(member.owner, |it| {
                                it.methods.iter().position(|it| (it.name(), it.descriptor()) == wanted)
                            })
                        }))
                    }
                    _ => {}
                }
            }
            uses
        };
        class.methods.iter().map(of_method).collect()
    }

    /// The nearest of a class and its supertypes in which a member is found.
    fn inherited(&self, owner: &str, find: impl Fn(&ClassFile<'_>) -> Option<usize>) -> Option<Place> {
        let owner = *self.by_name.get(owner)?;
        let found = |class: usize| Some((class, find(self.classes[class])?));
        let parents = |class: usize| {
            let class = self.classes[class];
            class.super_name().into_iter().chain(class.interfaces()).filter_map(|name| self.by_name.get(name).copied())
        };
        found(owner).or_else(|| closure([owner], parents).into_iter().find_map(found))
    }
}

/// All that can be reached from the start, nearest first.
pub fn closure<T: Copy + Eq + std::hash::Hash, N: IntoIterator<Item = T>>(
    start: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> N,
) -> Vec<T> {
    let mut seen = FxHashSet::default();
    let mut all: Vec<_> = start.into_iter().filter(|it| seen.insert(*it)).collect();
    let mut at = 0;
    while let Some(&item) = all.get(at) {
        all.extend(next(item).into_iter().filter(|it| seen.insert(*it)));
        at += 1;
    }
    all
}
