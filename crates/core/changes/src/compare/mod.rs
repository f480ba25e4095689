//! What differs between the old and the new class files, debug data and the compiler's numbering aside.

mod alignment;
mod class;
mod digests;
mod listing;
mod stable_names;
mod switch_maps;

use firsthand_classfile::{InternalName, MethodRef};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::alignment::{Alignment, Edge};
use self::class::Side;
pub use self::class::{Body, ClassDifference, Declaration};
pub use self::digests::KOTLIN_METADATA;
use self::stable_names::StableNames;
pub use self::switch_maps::is_holder as holds_switch_maps;
use crate::Member;
use crate::program::{ClassId, MethodId, Program, top_level};

/// Classes and methods are those of the old program, unless their name says otherwise.
pub struct Comparison<'p> {
    pub old: &'p Program<'p>,
    pub new: &'p Program<'p>,
    old_side: Side<'p>,
    new_side: Side<'p>,
    new_of_old: Vec<Option<ClassId>>,
    /// For each class that is still there, of a top-level class in which any file differs.
    differences: FxHashMap<ClassId, ClassDifference>,
    /// In the new program.
    pub added: Vec<ClassId>,
}

impl<'p> Comparison<'p> {
    pub fn new(old: &'p Program<'p>, new: &'p Program<'p>) -> Self {
        let changed: FxHashSet<_> = differing_files(old, new).chain(differing_files(new, old)).collect();
        let side = |program: &'p Program<'p>| {
            let is_concerned = |class: &ClassId| changed.contains(top_level(program[*class].name()));
            let classes: Vec<_> = program.classes().filter(is_concerned).collect();
            classes.par_iter().for_each(|class| _ = program[*class].plan());
            Side { program, names: StableNames::new(program, &classes) }
        };
        let (old_side, new_side) = rayon::join(|| side(old), || side(new));

        // Those of one name are paired in the order of the class path.
        let mut unpaired = FxHashMap::<_, Vec<_>>::default();
        for class in new.classes() {
            unpaired.entry(new_side.names.class(new[class].name())).or_default().insert(0, class);
        }
        let partner = |class: ClassId| unpaired.get_mut(&old_side.names.class(old[class].name()))?.pop();
        let new_of_old: Vec<_> = old.classes().map(partner).collect();
        let mut added: Vec<_> = unpaired.into_values().flatten().collect();
        added.sort_unstable();

        let concerned: Vec<_> = old.classes().filter(|class| changed.contains(top_level(old[*class].name()))).collect();
        let compare = |class: &ClassId| {
            Some((*class, ClassDifference::new(&old_side, &new_side, *class, new_of_old[class.0 as usize]?)))
        };
        let differences = concerned.par_iter().filter_map(compare).collect();
        Self { old, new, old_side, new_side, new_of_old, differences, added }
    }

    pub fn new_class(&self, class: ClassId) -> Option<ClassId> {
        self.new_of_old[class.0 as usize]
    }

    /// `None` if it was removed, or if nothing at all differs.
    pub fn difference(&self, class: ClassId) -> Option<&ClassDifference> {
        self.differences.get(&class)
    }

    /// Whether no file of its top-level class differs.
    pub fn is_untouched(&self, class: ClassId) -> bool {
        self.new_class(class).is_some() && self.difference(class).is_none()
    }

    /// Whether it was removed, or more than its debug data and numbering differs.
    pub fn has_changed(&self, class: ClassId) -> bool {
        self.new_class(class).is_none() || self.difference(class).is_some_and(ClassDifference::is_real)
    }

    pub fn new_method(&self, method: MethodId) -> Option<MethodId> {
        let class = self.old.class_of(method);
        let position = self.old.position_of(method);
        match self.difference(class) {
            Some(difference) => difference.methods[position].new,
            None => Some(self.new[self.new_class(class)?].method_at(position)),
        }
    }

    pub fn body(&self, method: MethodId) -> &Body {
        let class = self.old.class_of(method);
        match self.difference(class) {
            Some(difference) => &difference.methods[self.old.position_of(method)].body,
            None if self.new_class(class).is_some() => &Body::Same,
            None => &Body::Replaced,
        }
    }

    /// Today's name of a class. One that is gone, or not the project's, keeps its name.
    pub fn renamed_class(&self, name: &InternalName) -> InternalName {
        let new_class = self.old.find(name).and_then(|class| self.new_class(class));
        new_class.map_or_else(|| name.clone(), |class| self.new[class].name().into())
    }

    /// Today's name of a method, likewise.
    pub fn renamed_method(&self, method: &MethodRef) -> MethodRef {
        let is_touched = self.old.find(&method.class).is_some_and(|class| !self.is_untouched(class));
        let old_method = if is_touched { self.old.find_method(method) } else { None };
        let Some(new_method) = old_method.and_then(|method| self.new_method(method)) else { return method.clone() };
        MethodRef {
            class: self.new.file_of(new_method).name().into(),
            name: self.new[new_method].name().to_owned(),
            descriptor: self.new[new_method].descriptor().to_owned(),
        }
    }

    /// How the user knows a method.
    pub fn shown(&self, method: MethodId) -> Member {
        shown(&self.old_side, method)
    }

    pub fn shown_new(&self, new_method: MethodId) -> Member {
        shown(&self.new_side, new_method)
    }
}

fn shown(side: &Side<'_>, method: MethodId) -> Member {
    let program = side.program;
    let method = side.names.written_in(method);
    Member { class: program[program.class_of(method)].binary_name(), name: program[method].name().to_owned() }
}

/// The top-level classes of the files that the other program does not have in the same place.
fn differing_files<'p>(program: &'p Program<'p>, other: &'p Program<'p>) -> impl Iterator<Item = &'p str> {
    let checksums =
        |program: &'p Program<'p>, name| program.all_named(name).iter().map(|class| program[*class].checksum);
    let names = program.classes().map(|class| program[class].name());
    names.filter(move |name| !checksums(program, *name).eq(checksums(other, *name))).map(top_level)
}
