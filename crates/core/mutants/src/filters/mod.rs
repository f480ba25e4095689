//! What gets no mutant, beyond the code that coverage leaves out.

mod avoided_calls;
mod equivalents;
mod java;
mod kotlin;

pub use self::avoided_calls::{AvoidedCall, avoided_instructions};
use crate::body::Body;
use crate::edit::Edit;

/// The filters for one method. An instruction is given by its position, `at`.
#[derive(Debug)]
pub struct Filters<'m> {
    body: &'m Body<'m>,
    /// By instruction, as is the next.
    is_generated: Vec<bool>,
    /// In logging, another avoided call or an assertion.
    is_avoided: Vec<bool>,
}

impl<'m> Filters<'m> {
    /// `written` has the instructions that coverage counts, each with its copies. `is_avoided` is from
    /// [`avoided_instructions`].
    pub fn new(body: &'m Body<'m>, written: &[Vec<usize>], mut is_avoided: Vec<bool>, is_kotlin: bool) -> Self {
        let mut is_generated = vec![true; body.insns().len()];
        for &at in written.iter().flatten() {
            is_generated[at] = false;
        }
        java::mark_machinery(body, &mut is_generated);
        java::mark_assertions(body, &mut is_avoided);
        if is_kotlin {
            kotlin::mark_machinery(body, &mut is_generated);
            kotlin::mark_assertions(body, &mut is_avoided);
        }
        Self { body, is_generated, is_avoided }
    }

    /// Whether no line of source stands for the instruction.
    pub fn is_generated(&self, at: usize) -> bool {
        self.is_generated[at]
    }

    /// `places` are the copies of one instruction.
    pub fn excludes(&self, places: &[usize], edit: &Edit) -> bool {
        if let Edit::EmptyBody(value) = *edit {
            let matters = |at: &usize| !self.is_generated[*at] && !self.is_avoided[*at];
            return equivalents::is_empty_already(self.body, (0..self.is_generated.len()).filter(matters), value);
        }
        self.is_avoided[places[0]] || places.iter().all(|at| equivalents::changes_nothing(self.body, *at, edit))
    }
}
