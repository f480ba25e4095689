//! The search for sequences that meet goals. It keeps the best sequence for each, and varies those of the goals that
//! have had the fewest tries, as Arcuri's "Many Independent Objective" algorithm (2017) does.

mod budget;
mod hunt;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fastrand::Rng;
use firsthand_project::Secrets;
use firsthand_sequences::Value;
use firsthand_testwriter::read::Bytecode;

pub use self::budget::Meter;
use crate::Result;
use crate::build::{Builder, Kit};
use crate::code::{GoalKind, Goals};
use crate::defects::{self, Defects, Shows, Sort};
use crate::sequence::{Gave, Step, cost, unmask_nulls};
use crate::trials::{Approach, Attempt, Ending, Searched, Trials};

const BATCH: usize = 64;
/// Earlier sequences for a goal, in case the best one proves unsteady.
const SPARES: usize = 2;
/// What a hang counts against an operation, in failures.
const HANG: u32 = 1 << 22;

pub type Sequence = Rc<Vec<Step>>;

pub struct Search<'s> {
    pub kit: Kit<'s>,
    pub trials: &'s Trials,
    pub goals: &'s Goals,
    pub bytecode: &'s Bytecode<'s>,
    pub secrets: &'s Secrets,
    pub rng: Rng,
    pub meter: Meter,
    /// Without it, every sequence is new and nothing is learned from runs.
    pub is_guided: bool,
    pub best: Vec<Option<Best>>,
    pub defects: Defects,
    /// What the guard has noticed, and in which methods.
    pub stopped: BTreeMap<String, BTreeSet<String>>,
    /// By method, the first thing that the guard has refused.
    pub refused: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Best {
    near: Approach,
    cost: usize,
    /// The best one last.
    sequences: Vec<Sequence>,
    tries: u32,
}

impl Search<'_> {
    /// Until so much of the budget is used.
    pub fn cover(&mut self, seeds: &[&Value], until: f64) -> Result<()> {
        for (number, _) in self.goals.all.iter().enumerate().filter(|it| it.1.kind != GoalKind::Met) {
            self.trials.set_bar(number, f64::MAX, 0);
        }
        for seeds in seeds.chunks(BATCH) {
            let adopted = seeds.iter().filter_map(|seed| {
                let mut builder = Builder::new(&self.kit, &mut self.rng, Vec::new());
                builder.adopt(seed).map(|_| Attempt { steps: builder.steps, aim: None, checks_contracts: true })
            });
            let batch = Vec::from_iter(adopted);
            self.run(batch)?;
        }
        while self.meter.goes_on(until) {
            let (near, met) = self.survey();
            let batch = Vec::from_iter((0..BATCH).map(|_| self.attempt(&near, &met)));
            self.run(batch)?;
        }
        Ok(())
    }

    /// The goals that are worth getting nearer to, and those that are met.
    fn survey(&mut self) -> (Vec<usize>, Vec<usize>) {
        let (all, mut is_open) = (&self.goals.all, vec![false; self.goals.methods.len()]);
        let distance = |goal: usize| self.best[goal].as_ref().map(|it| it.near.distance);
        let unmet = (0..all.len()).filter(|goal| all[*goal].kind.is_gain() && distance(*goal).is_none());
        unmet.for_each(|goal| is_open[all[goal].method] = true);
        if self.is_guided {
            let methods = self.goals.methods.iter().zip(&is_open).filter(|it| *it.1);
            self.kit.entries.open = methods.map(|it| it.0[1].clone()).collect();
        }
        let is_worth = |goal: &usize| is_open[all[*goal].method] || all[*goal].kind == GoalKind::Boundary;
        let near = (0..all.len()).filter(|goal| distance(*goal) > Some(0.0)).filter(is_worth);
        (near.collect(), (0..all.len()).filter(|goal| distance(*goal) == Some(0.0)).collect())
    }

    fn attempt(&mut self, near: &[usize], met: &[usize]) -> Attempt {
        let among = match self.rng.u8(..100) {
            _ if !self.is_guided || self.meter.steps < 1_000 => &[],
            0..25 => &[],
            25..70 if !near.is_empty() => near,
            _ => met,
        };
        let draws = Vec::from_iter((0..3).filter_map(|_| self.rng.choice(among).copied()));
        let goal = draws.into_iter().min_by_key(|goal| self.best[*goal].as_ref().map(|it| it.tries));
        let mut builder = Builder::new(&self.kit, &mut self.rng, Vec::new());
        let aim = match goal.and_then(|goal| self.best[goal].as_mut()) {
            Some(best) => {
                best.tries += 1;
                builder.steps = best.sequences.last().map(|it| it.to_vec()).unwrap_or_default();
                builder.vary(Some(&best.near).filter(|it| it.distance > 0.0));
                goal.filter(|_| best.near.distance > 0.0)
            }
            None => {
                builder.fresh();
                None
            }
        };
        let steps = builder.steps;
        let checks_contracts =
            steps.iter().all(|it| it.operation.is_public() && !it.is_stub()) && self.rng.u8(..3) == 0;
        Attempt { steps, aim, checks_contracts }
    }

    fn run(&mut self, batch: Vec<Attempt>) -> Result<()> {
        self.meter.steps += batch.len() as u64;
        match self.trials.search(&batch)? {
            Ok(answers) => batch.into_iter().zip(answers).for_each(|(attempt, answer)| self.learn(attempt, answer)),
            Err(loss) => {
                let hung = loss.and_then(|it| batch.get(it.position)?.steps.get(it.step));
                hung.into_iter().for_each(|step| self.kit.pool.note(step, HANG));
                // A new JVM takes about as long as these.
                self.meter.steps += 10_000;
            }
        }
        Ok(())
    }

    fn learn(&mut self, Attempt { mut steps, aim, .. }: Attempt, answer: Searched) {
        let Searched { kinds, ending, mut news, texts, breaches } = answer;
        // A search that went by these would end up with the secret, or nearly that, as an argument.
        news.retain(|near| !compares_with_secret(near, self.secrets));
        let returned = kinds.len();
        for (step, kind) in steps.iter_mut().zip(kinds.bytes()) {
            step.gave = match kind {
                b'n' => Gave::Null,
                b's' => Gave::Subject,
                _ => Gave::Other,
            };
        }
        steps.truncate(returned + 1);
        steps.get_mut(returned).into_iter().for_each(|step| step.gave = Gave::End);
        unmask_nulls(&mut steps);
        let usable = if self.judge(&steps, ending) { steps.len() } else { returned };
        for breach in breaches {
            let is_meant = breach.crash.as_ref().is_some_and(|it| defects::is_deliberate(it, self.bytecode));
            if !is_meant || matches!(breach.contract, crate::trials::Contract::Invariant(_)) {
                self.defects.note(&steps, Shows::Breach(breach));
            }
        }
        let mut prefixes = BTreeMap::new();
        let mut is_news = false;
        for near in news.into_iter().filter(|it| it.step < usable) {
            let (sequence, cost) = prefixes
                .entry(near.step)
                .or_insert_with(|| (Rc::new(steps[..=near.step].to_vec()), cost(&steps[..=near.step])));
            is_news |= self.keep(near, sequence, *cost, aim);
        }
        if self.is_guided {
            steps.iter().for_each(|step| self.kit.pool.note(step, u32::from(step.gave == Gave::End)));
            let objects = (0..returned).filter(|at| steps[*at].is_object());
            for object in Vec::from_iter(objects.filter(|_| is_news || self.rng.u8(..24) == 0)) {
                self.kit.pool.add(&steps[..returned], object, &mut self.rng);
            }
            let text = self.rng.choice(&texts).filter(|_| is_news || self.rng.u8(..16) == 0);
            let text = text.filter(|text| !self.secrets.occur_in(text));
            text.into_iter().for_each(|text| self.kit.literals.learn_text(text, &mut self.rng));
        }
    }

    /// Whether a test may have the last step.
    fn judge(&mut self, steps: &[Step], ending: Ending) -> bool {
        match (ending, steps.last()) {
            (Ending::Returned | Ending::Timely, _) => true,
            (Ending::Threw(crash), _) => {
                let sort = defects::sort(&crash, steps, self.kit.catalog, self.bytecode);
                if sort != Sort::Declared {
                    self.defects.note(steps, Shows::Crash(crash, sort));
                }
                sort.is_behaviour()
            }
            (Ending::Touched(what), Some(step)) if self.kit.entries.is_own(&step.operation) => {
                self.stopped.entry(what).or_default().insert(step.call.member.name.clone());
                false
            }
            (Ending::Refused(what), Some(step)) if self.kit.entries.is_own(&step.operation) => {
                self.refused.entry(step.call.member.name.clone()).or_insert(what);
                false
            }
            _ => false,
        }
    }

    /// Says whether the goal is met for the first time.
    fn keep(&mut self, near: Approach, sequence: &Sequence, cost: usize, aim: Option<usize>) -> bool {
        let (goal, old) = (near.goal, self.best[near.goal].take());
        let is_nearer = old.as_ref().is_none_or(|old| near.distance < old.near.distance);
        // Where no change brings it nearer, any that does no harm may lead to one that does.
        let is_as_good = |old: &Best| {
            near.distance <= old.near.distance && (cost < old.cost || (aim == Some(goal) && sequence.len() <= 14))
        };
        if !is_nearer && !old.as_ref().is_some_and(is_as_good) {
            self.best[goal] = old;
            return false;
        }
        let is_met = is_nearer && near.distance == 0.0;
        if is_met && self.goals.all[goal].kind.is_gain() {
            self.meter.advance();
        }
        if is_nearer && self.is_guided && near.distance > 0.0 && near.texts.is_none() {
            self.kit.literals.learn_number(near.right, &mut self.rng);
        }
        let (mut sequences, tries) = old.map(|it| (it.sequences, it.tries)).unwrap_or_default();
        sequences.drain(
            ..if is_nearer || near.distance > 0.0 { sequences.len() } else { sequences.len().saturating_sub(SPARES) },
        );
        sequences.push(sequence.clone());
        // Even a longer one is better if it has no null or stub.
        let slack = if cost > 22 * sequence.len() { 3 } else { 0 };
        self.trials.set_bar(goal, near.distance, near.step + slack);
        self.best[goal] = Some(Best { near, cost, sequences, tries: if is_nearer { tries / 2 } else { tries } });
        is_met
    }

    /// What the guard has noticed in methods that are not wholly covered, for that is then a likely reason.
    pub fn hindrances(&self) -> BTreeMap<String, BTreeSet<String>> {
        let is_met = |best: &Option<Best>| best.as_ref().is_some_and(|it| it.near.distance == 0.0);
        let unmet = self.goals.all.iter().zip(&self.best).filter(|(goal, best)| goal.kind.is_gain() && !is_met(best));
        let open = BTreeSet::from_iter(unmet.map(|it| self.goals.methods[it.0.method][1].clone()));
        let all = self.stopped.iter().map(|(what, methods)| (what.clone(), methods & &open));
        all.filter(|it| !it.1.is_empty()).collect()
    }

    /// The sequences that meet goals, each once. Spares are only for the goals that are a gain.
    pub fn archive(&self, with_spares: bool) -> Vec<Sequence> {
        let met = self.best.iter().zip(&self.goals.all).filter_map(|(best, goal)| Some((best.as_ref()?, goal)));
        let all = met.filter(|it| it.0.near.distance == 0.0).flat_map(|(best, goal)| {
            best.sequences.iter().rev().take(if with_spares && goal.kind.is_gain() { SPARES + 1 } else { 1 })
        });
        let mut seen = rustc_hash::FxHashSet::default();
        all.filter(|it| seen.insert(Rc::as_ptr(it))).cloned().collect()
    }

    /// Drops the steps that a defect does not need. What is left is noted as any other sequence is.
    pub fn shrink_defects(&mut self) -> Result<()> {
        for _ in 0..6 {
            let sizes = |defects: &Defects| defects.0.values().map(|it| cost(&it.steps)).sum::<usize>();
            let before = sizes(&self.defects);
            let simpler = self.defects.0.values().flat_map(|it| crate::finish::simpler(&it.steps));
            let all = Vec::from_iter(simpler.map(|steps| Attempt { steps, aim: None, checks_contracts: true }));
            let mut all = all.into_iter().peekable();
            while all.peek().is_some() {
                self.run(all.by_ref().take(BATCH).collect())?;
            }
            if sizes(&self.defects) == before {
                break;
            }
        }
        Ok(())
    }
}

fn compares_with_secret(near: &Approach, secrets: &Secrets) -> bool {
    match &near.texts {
        Some(texts) => texts.split('\0').any(|text| secrets.occur_in(text)),
        None => [near.left, near.right].iter().any(|number| secrets.has_number(*number)),
    }
}
