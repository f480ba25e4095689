//! What each method's code does, worked out when it is first asked for.

mod constants;
mod flows;
mod idioms;
mod origins;
mod places;
mod uses;
mod writes;

use std::sync::OnceLock;

pub use self::constants::members_named_by;
use self::flows::Flows;
pub use self::flows::Value;
pub use self::places::{Deferred, Place, Write, WriteKind};
pub use self::uses::{Callee, Uses, may_override_library, signature_key};
use self::writes::{OwnWrites, Recipient};
use crate::program::{FieldId, MethodId, Program};

pub struct Facts<'p> {
    pub program: &'p Program<'p>,
    methods: Vec<MethodFacts>,
}

#[derive(Default)]
struct MethodFacts {
    uses: OnceLock<Uses>,
    flows: OnceLock<Flows>,
    own_writes: OnceLock<OwnWrites>,
    writes: OnceLock<Vec<Write>>,
}

impl<'p> Facts<'p> {
    pub fn new(program: &'p Program<'p>) -> Self {
        Self { program, methods: (0..program.method_count()).map(|_| MethodFacts::default()).collect() }
    }

    pub fn uses(&self, method: MethodId) -> &Uses {
        self.methods[method.0 as usize].uses.get_or_init(|| Uses::of(self.program, method))
    }

    pub fn flows(&self, method: MethodId) -> &Flows {
        self.methods[method.0 as usize].flows.get_or_init(|| Flows::of(self.program, method))
    }

    /// Also those to a collection or array that it hands to a method or an object which changes it.
    pub fn writes(&self, method: MethodId) -> &[Write] {
        self.methods[method.0 as usize].writes.get_or_init(|| {
            let own = self.own_writes(method);
            let changed = own.handed_over.iter().filter(|handed| match handed.to {
                Recipient::Method(callee) => self.changes_parameter(callee),
                Recipient::Field(field) => self.is_changed_by_owner(field),
            });
            own.writes.iter().copied().chain(changed.map(|handed| handed.write)).collect()
        })
    }

    pub fn deferred(&self, method: MethodId) -> &[Deferred] {
        &self.own_writes(method).deferred
    }

    fn changes_parameter(&self, method: MethodId) -> bool {
        let own = self.own_writes(method);
        own.changes_parameter || own.keeps_parameter_in.iter().any(|field| self.is_changed_by_owner(*field))
    }

    fn is_changed_by_owner(&self, field: FieldId) -> bool {
        let methods = self.program[self.program.owner_of(field)].methods();
        methods.into_iter().any(|method| self.own_writes(method).mutated.contains(&field))
    }

    fn own_writes(&self, method: MethodId) -> &OwnWrites {
        self.methods[method.0 as usize]
            .own_writes
            .get_or_init(|| OwnWrites::of(self.program, method, self.uses(method)))
    }
}
