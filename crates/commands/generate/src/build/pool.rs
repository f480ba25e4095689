//! What has worked: short sequences that gave an object, and how often each operation returned.

use std::cell::RefCell;
use std::sync::Arc;

use fastrand::Rng;
use firsthand_sequences::Type;
use rustc_hash::FxHashMap;

use crate::catalog::{Catalog, Operation};
use crate::sequence::{Step, needed, only};

const MAX_STEPS: usize = 9;
const PER_SHELF: usize = 8;

/// Steps, and the one among them that gives the object.
pub type Recipe = (Vec<Step>, usize);

#[derive(Debug, Default)]
pub struct Pool {
    /// One for each type and operation, so that no easy way crowds out the others.
    shelves: Vec<(Type, Vec<Recipe>)>,
    numbers: FxHashMap<(Type, usize), usize>,
    /// For a wanted type: how many shelves have been looked at, and those that fit.
    fitting: RefCell<FxHashMap<Type, (usize, Vec<usize>)>>,
    /// By operation: how often it returned, and how often it was tried.
    record: FxHashMap<usize, (u32, u32)>,
}

fn identity(operation: &Arc<Operation>) -> usize {
    Arc::as_ptr(operation) as usize
}

impl Pool {
    /// All the steps have returned.
    pub fn add(&mut self, steps: &[Step], object: usize, rng: &mut Rng) {
        let is_part =
            |at: usize| at == object || (steps[at].receiver() == Some(object) && steps[at].operation.is_command());
        let keeps = needed(steps, is_part);
        let recipe = only(steps, &keeps);
        if recipe.len() > MAX_STEPS || recipe.iter().any(Step::passes_null) {
            return;
        }
        let (step, count) = (&steps[object], self.shelves.len());
        let maker = if step.call.member.name.starts_with('<') && !step.call.member.is_constructor() {
            0
        } else {
            identity(&step.operation)
        };
        let shelf = *self.numbers.entry((step.ty().clone(), maker)).or_insert(count);
        self.shelves.extend((shelf == count).then(|| (step.ty().clone(), Vec::new())));
        let (recipe, shelf) = ((recipe, keeps[..object].iter().filter(|it| **it).count()), &mut self.shelves[shelf].1);
        match shelf.len() {
            PER_SHELF => shelf[rng.usize(..PER_SHELF)] = recipe,
            _ => shelf.push(recipe),
        }
    }

    /// The shortest of a few.
    pub fn draw(&self, wanted: &Type, catalog: &Catalog<'_>, rng: &mut Rng) -> Option<&Recipe> {
        let mut fitting = self.fitting.borrow_mut();
        let (seen, shelves) = fitting.entry(wanted.clone()).or_default();
        shelves.extend((*seen..self.shelves.len()).filter(|at| catalog.fits(&self.shelves[*at].0, wanted)));
        *seen = self.shelves.len();
        let draws = (0..3).filter_map(|_| rng.choice(&*shelves).and_then(|at| rng.choice(&self.shelves[*at].1)));
        draws.min_by_key(|recipe| recipe.0.len())
    }

    /// A failure may weigh as much as many.
    pub fn note(&mut self, step: &Step, failures: u32) {
        if step.call.member.is_constructor() || !step.call.member.name.starts_with('<') {
            let (returned, tried) = self.record.entry(identity(&step.operation)).or_default();
            *returned += u32::from(failures == 0);
            *tried = tried.saturating_add(failures.max(1));
        }
    }

    /// From 0 to 1.
    pub fn success(&self, operation: &Arc<Operation>) -> f32 {
        self.record
            .get(&identity(operation))
            .map_or(1.0, |(returned, tried)| (*returned + 2) as f32 / (*tried as f32 + 2.0))
    }
}
