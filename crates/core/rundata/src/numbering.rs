//! Stores each name that calls use once, and finds it again by its number.

use std::sync::Arc;

use firsthand_classfile::{InternalName, MethodRef};
use rustc_hash::FxHashMap;

use crate::{Call, NumberedCall, Record, SpelledCall};

/// The names that a file has so far, as it is written.
#[derive(Debug, Default)]
pub(crate) struct Numbering {
    methods: FxHashMap<MethodRef, u32>,
    classes: FxHashMap<InternalName, u32>,
}

/// The same as it is read.
#[derive(Default)]
pub(crate) struct NamesOfCalls {
    methods: Vec<Arc<MethodRef>>,
    classes: Vec<Arc<InternalName>>,
}

impl Numbering {
    /// One for each name that is new, and last that of the call.
    pub fn records_of(&mut self, call: &SpelledCall) -> Vec<Record> {
        let mut records = Vec::new();
        for method in call.methods() {
            if !self.methods.contains_key(method) {
                self.methods.insert(method.clone(), self.methods.len() as u32);
                records.push(Record::CallMethod(method.clone()));
            }
        }
        for class in call.classes() {
            if !self.classes.contains_key(class) {
                self.classes.insert(class.clone(), self.classes.len() as u32);
                records.push(Record::CallClass(class.clone()));
            }
        }
        records.push(Record::NumberedCall(call.map(|method| self.methods[method], |class| self.classes[class])));
        records
    }
}

impl NamesOfCalls {
    pub fn add_method(&mut self, method: MethodRef) {
        self.methods.push(Arc::new(method));
    }

    pub fn add_class(&mut self, class: InternalName) {
        self.classes.push(Arc::new(class));
    }

    /// `None` if it has a number that no name has yet.
    pub fn look_up(&self, call: &NumberedCall) -> Option<Call> {
        let is_known = call.methods().all(|method| (*method as usize) < self.methods.len())
            && call.classes().all(|class| (*class as usize) < self.classes.len());
        let method = |number: &u32| Arc::clone(&self.methods[*number as usize]);
        let class = |number: &u32| Arc::clone(&self.classes[*number as usize]);
        is_known.then(|| call.map(method, class))
    }
}
