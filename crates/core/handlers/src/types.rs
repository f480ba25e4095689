//! The supertypes and annotation types that a class refers to, each read once.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use firsthand_classfile::{Annotation, Attribute, ClassFile, ElementValue, Result, access};
use rustc_hash::FxHashMap;

/// The JDK and the languages' runtimes.
const PLATFORM: [&str; 14] = [
    "java/",
    "jdk/",
    "sun/",
    "com/sun/net/",
    "javax/sql/",
    "javax/swing/",
    "javax/xml/",
    "org/w3c/dom/",
    "org/xml/sax/",
    "kotlin/",
    "org/jetbrains/annotations/",
    "groovy/",
    "org/codehaus/groovy/",
    "scala/",
];

/// Their annotations are known by name, so nothing is gained by reading them.
const KNOWN_FRAMEWORKS: [&str; 6] =
    ["org/springframework/", "io/micronaut/", "jakarta/", "javax/", "com/fasterxml/", "io/swagger/"];

/// Annotations may annotate each other in a circle.
const MAX_META_DEPTH: usize = 4;

#[derive(Debug)]
pub struct TypeFile {
    pub bytes: Vec<u8>,
    pub is_library: bool,
}

type ReadType<'a> = dyn Fn(&str) -> Option<TypeFile> + Send + Sync + 'a;

pub struct Types<'a> {
    read: Box<ReadType<'a>>,
    known: Mutex<FxHashMap<String, Option<Arc<Type>>>>,
}

#[derive(Debug)]
pub(crate) struct Type {
    pub is_library: bool,
    pub supertypes: Vec<String>,
    pub annotations: Vec<Annotation>,
    /// Those that can be overridden; of an application's type, only the annotated ones.
    pub methods: Vec<TypeMethod>,
}

#[derive(Debug)]
pub(crate) struct TypeMethod {
    pub name: String,
    pub descriptor: String,
    pub annotations: Vec<Annotation>,
}

/// Whether a class belongs to the JDK or to a language's runtime.
pub fn is_platform(class: &str) -> bool {
    PLATFORM.iter().any(|prefix| class.starts_with(prefix))
}

pub(crate) fn annotations_in(class: &ClassFile<'_>, attributes: &[Attribute<'_>]) -> Result<Vec<Annotation>> {
    class.annotations_with_values(attributes, |name| !is_platform(name))
}

pub(crate) fn supertypes_of(class: &ClassFile<'_>) -> Vec<String> {
    class.super_name().into_iter().chain(class.interfaces()).map(str::to_owned).collect()
}

impl<'a> Types<'a> {
    /// `read` finds a class file by its internal name.
    pub fn new(read: impl Fn(&str) -> Option<TypeFile> + Send + Sync + 'a) -> Self {
        Self { read: Box::new(read), known: Mutex::default() }
    }

    pub(crate) fn get(&self, name: &str) -> Option<Arc<Type>> {
        if is_platform(name) {
            return None;
        }
        if let Some(known) = self.known().get(name) {
            return known.clone();
        }
        let read = (self.read)(name).and_then(|file| Type::read(&file).ok()).map(Arc::new);
        self.known().insert(name.to_owned(), read.clone());
        read
    }

    /// The annotations, and after each those that it stands for.
    pub(crate) fn with_meta_annotations(&self, annotations: Vec<Annotation>) -> Vec<Annotation> {
        let mut all = Vec::new();
        for annotation in annotations {
            self.expand(annotation, 0, &mut all);
        }
        all
    }

    fn expand(&self, annotation: Annotation, depth: usize, all: &mut Vec<Annotation>) {
        let is_known = KNOWN_FRAMEWORKS.iter().any(|prefix| annotation.name.starts_with(prefix));
        let may_stand_for_others = annotation.is_visible && !is_known && depth < MAX_META_DEPTH;
        let annotation_type = if may_stand_for_others { self.get(&annotation.name) } else { None };
        let overrides = annotation_type.as_ref().map(|found| found.aliased(&annotation.values)).unwrap_or_default();
        all.push(annotation);
        for meta in annotation_type.iter().flat_map(|found| &found.annotations) {
            let mut meta = meta.clone();
            meta.values.retain(|value| overrides.iter().all(|given| given.element != value.element));
            meta.values.splice(0..0, overrides.iter().cloned());
            self.expand(meta, depth + 1, all);
        }
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<String, Option<Arc<Type>>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Types<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Types").finish_non_exhaustive()
    }
}

impl Type {
    fn read(file: &TypeFile) -> Result<Self> {
        let class = ClassFile::parse(&file.bytes)?;
        let mut methods = Vec::new();
        for method in &class.methods {
            if method.is(access::STATIC | access::PRIVATE | access::BRIDGE) || method.name() == "<init>" {
                continue;
            }
            let annotations = annotations_in(&class, &method.attributes)?;
            if file.is_library || !annotations.is_empty() {
                let name = method.name().to_owned();
                methods.push(TypeMethod { name, descriptor: method.descriptor().to_owned(), annotations });
            }
        }
        let annotations = annotations_in(&class, &class.attributes)?;
        Ok(Self { is_library: file.is_library, supertypes: supertypes_of(&class), annotations, methods })
    }

    /// Of the values given to an annotation of this type, those that `@AliasFor` passes on, under their names there.
    fn aliased(&self, given: &[ElementValue]) -> Vec<ElementValue> {
        let passed_on = |value: &ElementValue| {
            let element = self.methods.iter().find(|element| element.name == value.element)?;
            let alias = element.annotations.iter().find(|annotation| annotation.simple_name() == "AliasFor")?;
            let names = alias.texts(&["attribute", "value", "member"]);
            let name = names.first().copied().unwrap_or(&value.element);
            Some(ElementValue { element: name.to_owned(), text: value.text.clone() })
        };
        given.iter().filter_map(passed_on).collect()
    }
}
