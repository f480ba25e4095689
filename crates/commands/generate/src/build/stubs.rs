//! Lambdas and anonymous classes, whose methods give a fixed answer or one of their arguments.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_sequences::{Member, Signature, Type, Value, stub_class};
use rustc_hash::FxHashMap;

use super::Builder;
use crate::catalog::{Catalog, Class, Given, Operation};
use crate::code::tamed;

/// An anonymous class with more would drown its test.
const MAX_METHODS: usize = 10;

/// The classes that stand in for them while sequences are tried.
#[derive(Debug)]
pub struct Stubs {
    /// On the class path of the JVMs.
    folder: PathBuf,
    /// For a class, the constructors of its stub; none if it can have no stub.
    known: RefCell<FxHashMap<String, Vec<Arc<Operation>>>>,
}

impl Stubs {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, known: RefCell::default() }
    }

    fn constructors(&self, class: &Class, catalog: &Catalog<'_>) -> Vec<Arc<Operation>> {
        let mut known = self.known.borrow_mut();
        known.entry(class.name.clone()).or_insert_with(|| self.write(class, catalog).unwrap_or_default()).clone()
    }

    fn write(&self, class: &Class, catalog: &Catalog<'_>) -> Option<Vec<Arc<Operation>>> {
        let (methods, is_interface) = (Vec::from_iter(class.abstract_methods()), class.is(access::INTERFACE));
        let can_be_written =
            |it: &&Arc<Operation>| catalog.can_reach(it, true) && catalog.can_name(&it.member.result());
        if class.is_inner || methods.len() > MAX_METHODS || !methods.iter().all(can_be_written) {
            return None;
        }
        let own = class.operations.iter().filter(|it| it.member.is_constructor() && catalog.can_reach(it, true));
        let mut constructors = Vec::from_iter(own.map(|it| (**it).clone()));
        constructors.extend(is_interface.then(|| Operation::pseudo(&class.name, "<init>")));
        let descriptors = Vec::from_iter(constructors.iter().map(|it| &*it.member.descriptor));
        let members = Vec::from_iter(methods.iter().map(|it| &it.member));
        let stub = stub_class(catalog.package, &class.name, (!is_interface).then_some(&descriptors), &members).ok()?;
        let (path, bytes) = tamed(&stub).ok()?;
        let file = self.folder.join(path);
        fs::create_dir_all(file.parent()?).and_then(|()| fs::write(&file, bytes)).ok()?;
        let renamed = |it: Operation| Operation {
            member: Member { name: Member::STUB.to_owned(), ..it.member },
            access: access::PUBLIC,
            ..it
        };
        Some(constructors.into_iter().map(renamed).map(Arc::new).collect())
    }
}

impl Builder<'_> {
    pub(super) fn stub(&mut self, wanted: &Type, depth: usize) -> Option<usize> {
        let catalog = self.kit.catalog;
        let class = catalog.get(wanted.class()).filter(|it| catalog.can_name(&it.name))?;
        let constructor = self.rng.choice(self.kit.stubs.constructors(&class, catalog))?;
        let mut signature = catalog.instantiate(&constructor, Given { wanted: Some(wanted), ..Given::default() })?;
        let mut arguments: Vec<_> =
            signature.parameters.iter().map(|it| self.value(it, false, depth)).collect::<Option<_>>()?;
        let mut stubbed = Vec::new();
        for method in class.abstract_methods() {
            let given = Given { receiver: Some(&signature.result), ..Given::default() };
            // A method with variables of its own can be overridden by its erasure.
            let own =
                if method.variables.is_empty() { catalog.instantiate(method, given)? } else { catalog.erased(method) };
            arguments.push(self.answer(&own, depth));
            signature.parameters.push(own.result.clone());
            stubbed.push((method.member.name.clone(), own));
        }
        let is_plain = class.is(access::INTERFACE) && class.abstract_methods().all(|it| it.variables.is_empty());
        let object = self.push(&constructor, None, arguments, signature);
        let typing = Arc::make_mut(&mut self.steps[object].typing);
        (typing.is_functional, typing.stubbed) = (is_plain && stubbed.len() == 1, stubbed);
        Some(object)
    }

    fn answer(&mut self, method: &Signature, depth: usize) -> Value {
        let fits = |at: &usize| self.kit.catalog.fits(&method.parameters[*at], &method.result);
        let echo = self.rng.choice(Vec::from_iter((0..method.parameters.len()).filter(fits)));
        match echo {
            _ if method.result.is_void() => Value::Null,
            Some(at) if self.rng.bool() => Value::Argument(at),
            _ => self.attempt(|builder| builder.value(&method.result, true, depth + 2)).unwrap_or(Value::Null),
        }
    }
}
