//! The declarations in the test sources that have been read.

use rustc_hash::FxHashMap;

use super::test_classes::TestClasses;
use crate::syntax::{CompilationUnit, Kind, Node};

#[derive(Debug)]
pub struct Sources<'u> {
    pub units: &'u [CompilationUnit],
    pub test_classes: &'u TestClasses,
    classes: FxHashMap<&'u str, &'u Node>,
    declarations: FxHashMap<usize, &'u Node>,
}

impl<'u> Sources<'u> {
    pub fn new(units: &'u [CompilationUnit], test_classes: &'u TestClasses) -> Self {
        let mut classes = FxHashMap::default();
        let mut declarations = FxHashMap::default();
        let nodes = units.iter().flat_map(|unit| unit.tree.all());
        for node in nodes.filter(|node| node.is_declaration()) {
            let Some(symbol) = &node.symbol else { continue };
            declarations.insert(symbol.id, node);
            if node.kind == Kind::Class {
                classes.insert(&*symbol.ty, node);
            }
        }
        Self { units, test_classes, classes, declarations }
    }

    pub fn class(&self, name: &str) -> Option<&'u Node> {
        self.classes.get(name).copied()
    }

    pub fn declaration(&self, id: usize) -> Option<&'u Node> {
        self.declarations.get(&id).copied()
    }

    /// The number of the file that a class is in. An anonymous class goes by the one around it.
    pub fn unit_of(&self, class: &str) -> Option<usize> {
        Some(self.class(class.split('$').next()?)?.location.unit)
    }
}
