//! Which classes extend a type, and which have a member that gives one. Types are erased here.

use std::collections::BTreeMap;
use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, access};
use firsthand_project::ClassRoots;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::type_of;

#[derive(Debug, Default)]
pub struct TypeIndex {
    direct_subtypes: BTreeMap<String, Vec<String>>,
    suppliers: BTreeMap<String, Vec<String>>,
}

impl TypeIndex {
    pub fn of_application(bytecode: &Bytecode<'_>) -> Self {
        let by_name: BTreeMap<_, _> = bytecode.all().collect();
        let mut index = Self::default();
        for class in by_name.values() {
            index.add(class);
        }
        index
    }

    /// Of the package of a library's class, which is where libraries mostly keep a type's subclasses and factories.
    pub fn of_library_package(libraries: &[PathBuf], class: &str) -> Option<Self> {
        let internal_name = class.replace('.', "/");
        let folder = &internal_name[..internal_name.rfind('/').map_or(0, |slash| slash + 1)];
        let mut opened = libraries.chunks(1).flat_map(ClassRoots::open);
        let library = opened.find(|library| !library.read_all(&internal_name).is_empty())?;
        let mut index = Self::default();
        for entry in &library.list().ok()? {
            let is_in_package = entry.file.strip_prefix(folder).is_some_and(|name| !name.contains('/'));
            if is_in_package
                && let Ok(bytes) = entry.read()
                && let Ok(class) = ClassFile::parse(&bytes)
            {
                index.add(&class);
            }
        }
        Some(index)
    }

    fn add(&mut self, class: &ClassFile<'_>) {
        let name = binary_name(class.name());
        for supertype in class.super_name().into_iter().chain(class.interfaces()) {
            self.direct_subtypes.entry(binary_name(supertype)).or_default().push(name.clone());
        }
        for member in class.methods.iter().chain(&class.fields) {
            let result = member.descriptor().rsplit(')').next().unwrap_or_default();
            if member.is(access::PRIVATE | access::SYNTHETIC) || !result.starts_with('L') {
                continue;
            }
            let suppliers = self.suppliers.entry(type_of(result)).or_default();
            if suppliers.last() != Some(&name) {
                suppliers.push(name.clone());
            }
        }
    }

    /// All below the class, nearest first.
    pub fn subtypes_of(&self, class: &str) -> Vec<String> {
        let mut found = vec![class.to_owned()];
        let mut visited = 0;
        while let Some(supertype) = found.get(visited) {
            for subtype in self.direct_subtypes.get(supertype).into_iter().flatten() {
                if !found.contains(subtype) {
                    found.push(subtype.clone());
                }
            }
            visited += 1;
        }
        found.split_off(1)
    }

    /// The classes with a method or a field of exactly this type.
    pub fn suppliers_of(&self, class: &str) -> &[String] {
        self.suppliers.get(class).map_or(&[], Vec::as_slice)
    }
}
