//! Compares two versions of one class.

use firsthand_classfile::{Member, access};
use rustc_hash::FxHashMap;

use super::alignment::Alignment;
use super::digests::{Digests, digest};
use super::listing::Listing;
use super::stable_names::StableNames;
use super::switch_maps;
use crate::program::{ClassId, FieldId, MethodId, Program};
use crate::synthetic::{is_made_by_compiler, is_numbered_class};

/// One version of the project.
pub struct Side<'p> {
    pub program: &'p Program<'p>,
    pub names: StableNames<'p>,
}

#[derive(Debug)]
pub struct ClassDifference {
    pub declaration: Declaration,
    /// For each old method.
    pub methods: Vec<MethodDifference>,
    /// In the new program.
    pub added_methods: Vec<MethodId>,
    /// The old fields whose constant value has changed.
    pub constants: Vec<FieldId>,
}

/// The furthest-reaching difference outside the bodies of methods, and apart from added and removed methods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declaration {
    Same,
    /// Generic signatures, the order of fields, member classes and the like.
    Details,
    /// Fields, or the annotations of members.
    Members,
    Annotations,
    /// Supertypes or modifiers, which also code that does not reflect can notice.
    Hierarchy,
}

#[derive(Debug)]
pub struct MethodDifference {
    /// `None` if it was removed.
    pub new: Option<MethodId>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    /// It has none, or one that no test can tell from another, such as that which fills a switch map.
    Irrelevant,
    /// The same instructions, on lines that may differ.
    Same,
    Edited(Alignment),
    /// Whoever enters it is affected.
    Replaced,
}

struct Pair<'p> {
    old: &'p Program<'p>,
    new: &'p Program<'p>,
    old_digests: Digests<'p>,
    new_digests: Digests<'p>,
}

impl ClassDifference {
    pub fn new(old: &Side<'_>, new: &Side<'_>, class: ClassId, new_class: ClassId) -> Self {
        let pair = Pair {
            old: old.program,
            new: new.program,
            old_digests: Digests::new(&old.program[class], &old.names),
            new_digests: Digests::new(&new.program[new_class], &new.names),
        };
        let new_methods = new.program[new_class].methods();
        let mut unpaired: FxHashMap<_, _> = new_methods.map(|method| (new.names.signature(method), method)).collect();
        let mut declaration = pair.header().max(pair.fields());
        let mut methods = Vec::new();
        for method in old.program[class].methods() {
            let new_method = unpaired.remove(&old.names.signature(method));
            let body = new_method.map_or(Body::Replaced, |new_method| pair.body(method, new_method));
            if let Some(new_method) = new_method.filter(|_| !is_made_by_compiler(&old.program[method])) {
                declaration = declaration.max(pair.method(&old.program[method], &new.program[new_method]));
            }
            methods.push(MethodDifference { new: new_method, body });
        }
        let mut added_methods: Vec<_> = unpaired.into_values().collect();
        added_methods.sort_unstable();
        Self { declaration, methods, added_methods, constants: pair.changed_constants() }
    }

    /// Whether more than debug data and numbering differs.
    pub fn is_real(&self) -> bool {
        let is_edited = |method: &MethodDifference| matches!(method.body, Body::Edited(_) | Body::Replaced);
        self.declaration != Declaration::Same || !self.added_methods.is_empty() || self.methods.iter().any(is_edited)
    }
}

impl Pair<'_> {
    fn differs<T: PartialEq>(&self, view: impl Fn(&Digests<'_>) -> T) -> bool {
        view(&self.old_digests) != view(&self.new_digests)
    }

    fn header(&self) -> Declaration {
        let attributes = |digests: &Digests<'_>| digests.attributes(&digests.class.file.attributes);
        if self.differs(hierarchy) {
            Declaration::Hierarchy
        } else if self.differs(|digests| attributes(digests).annotations) {
            Declaration::Annotations
        } else if self.differs(attributes) || self.differs(member_classes) {
            Declaration::Details
        } else {
            Declaration::Same
        }
    }

    fn fields(&self) -> Declaration {
        let declared = |digests: &Digests<'_>, field: &Member<'_>| {
            digest((field.name(), field.descriptor(), field.access, digests.attributes(&field.attributes).annotations))
        };
        let as_set = |digests: &Digests<'_>| {
            written_fields(digests).map(|field| declared(digests, field)).fold(0, u64::wrapping_add)
        };
        let in_order = |digests: &Digests<'_>| {
            let with_attributes = |field: &Member<'_>| digest((field.name(), digests.attributes(&field.attributes)));
            written_fields(digests).map(with_attributes).collect::<Vec<_>>()
        };
        if self.differs(|digests| self.hiding_fields(digests)) {
            Declaration::Hierarchy
        } else if self.differs(as_set) {
            Declaration::Members
        } else if self.differs(in_order) {
            Declaration::Details
        } else {
            Declaration::Same
        }
    }

    /// Unchanged code that names such a field gets another one when it comes or goes.
    fn hiding_fields(&self, digests: &Digests<'_>) -> u64 {
        let above = self.old_digests.class.supertypes[1..].iter().flat_map(|class| &self.old[*class].file.fields);
        let inherited: Vec<_> = above.filter(|field| !field.is(access::PRIVATE)).map(Member::name).collect();
        let hiding = written_fields(digests).filter(|field| inherited.contains(&field.name()));
        hiding.map(|field| digest(field.name())).fold(0, u64::wrapping_add)
    }

    fn changed_constants(&self) -> Vec<FieldId> {
        let has_changed = |field: &FieldId| {
            self.differs(|digests| {
                let same_name = digests.class.file.fields.iter().find(|other| other.name() == self.old[*field].name());
                same_name.map_or(0, |field| digests.attributes(&field.attributes).constant_value)
            })
        };
        self.old_digests.class.fields().filter(has_changed).collect()
    }

    fn method(&self, old: &Member<'_>, new: &Member<'_>) -> Declaration {
        let old_attributes = self.old_digests.attributes(&old.attributes);
        let new_attributes = self.new_digests.attributes(&new.attributes);
        if old_attributes.annotations != new_attributes.annotations || old.access != new.access {
            Declaration::Members
        } else if old_attributes != new_attributes {
            Declaration::Details
        } else {
            Declaration::Same
        }
    }

    fn body(&self, method: MethodId, new_method: MethodId) -> Body {
        if self.old[method].access != self.new[new_method].access {
            return Body::Replaced;
        }
        if self.old[method].attribute("Code").is_none() {
            return Body::Irrelevant;
        }
        let Some((code, new_code)) = self.old.code_of(method).zip(self.new.code_of(new_method)) else {
            return Body::Replaced;
        };
        let old = Listing::new(self.old, &self.old_digests, code);
        let alignment = Alignment::new(&old, &Listing::new(self.new, &self.new_digests, new_code));
        let has_subroutines = self.old_digests.class.plan().is_some_and(|plan| plan.has_subroutines);
        if alignment.is_same() {
            Body::Same
        } else if switch_maps::is_holder(&self.old_digests.class.file) {
            Body::Irrelevant
        } else if has_subroutines || self.old[method].is(access::BRIDGE) {
            // Their probes do not tell all that ran.
            Body::Replaced
        } else {
            Body::Edited(alignment)
        }
    }
}

fn written_fields<'p>(digests: &Digests<'p>) -> impl Iterator<Item = &'p Member<'p>> {
    digests.class.file.fields.iter().filter(|field| !field.is(access::SYNTHETIC))
}

fn hierarchy(digests: &Digests<'_>) -> u64 {
    let file = &digests.class.file;
    if file.is(access::MODULE) {
        return digests.class.checksum;
    }
    let parents: Vec<_> = digests.class.parent_names().map(|name| digests.names.class(name)).collect();
    let rows = file.inner_classes().unwrap_or_default();
    let modifiers = rows.iter().find(|row| row.name == file.name()).map(|row| row.access);
    digest((file.major_version, file.access, modifiers, parents))
}

fn member_classes(digests: &Digests<'_>) -> u64 {
    let file = &digests.class.file;
    let rows = file.inner_classes().unwrap_or_default();
    let own = rows.iter().filter(|row| row.outer == Some(file.name()) && !is_numbered_class(row.name));
    let written = own.filter(|row| row.access & access::SYNTHETIC == 0);
    written.map(|row| digest(row.name)).fold(0, u64::wrapping_add)
}
