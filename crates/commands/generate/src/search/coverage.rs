//! The search for sequences that cover goals. It keeps the best sequence for each, and mutates those of the goals that
//! were sampled least, as Arcuri's "Many Independent Objective" algorithm (2017) does.

use std::collections::BTreeMap;

use fastrand::Rng;
use firsthand_project::Secrets;
use firsthand_sequences::Value;
use firsthand_testwriter::read::Bytecode;
use firsthand_worker::Result;

use super::archive::{Archive, Solution, Update};
use super::budget::BudgetTracker;
use super::guard_notes::GuardNotes;
use crate::defects::{Defects, ExceptionKind, Symptom, classify, is_deliberate};
use crate::execution::{Attempt, Batch, Ending, Feedback, Fitness, SequenceExecutor, Violation};
use crate::factory::{Components, SequenceBuilder};
use crate::goals::{GoalKind, Goals};
use crate::minimization::simplifications;
use crate::sequence::{self, ResultKind, Sequence, Statement};

const BATCH_SIZE: usize = 64;
/// Until so many steps are taken, every sequence is new.
const WARM_UP_STEPS: u64 = 1_000;
/// A new JVM takes about as long as so many steps.
const STEPS_OF_A_RESTART: u64 = 10_000;
const TOURNAMENT_SIZE: usize = 3;
const MAX_MINIMIZATION_ROUNDS: usize = 6;

pub struct CoverageSearch<'s> {
    pub components: Components<'s>,
    pub strategy: Strategy,
    pub archive: Archive<'s>,
    pub defects: Defects,
    pub guard_notes: GuardNotes,
    executor: &'s dyn SequenceExecutor,
    goals: &'s Goals,
    bytecode: &'s Bytecode<'s>,
    secrets: &'s Secrets,
}

/// What both phases of a search go by.
#[derive(Debug)]
pub struct Strategy {
    pub rng: Rng,
    pub budget: BudgetTracker,
    /// Without it, every sequence is new and nothing is learned from executions.
    pub is_guided: bool,
}

impl<'s> CoverageSearch<'s> {
    pub fn new(
        components: Components<'s>,
        strategy: Strategy,
        executor: &'s dyn SequenceExecutor,
        goals: &'s Goals,
        bytecode: &'s Bytecode<'s>,
        secrets: &'s Secrets,
    ) -> Self {
        Self {
            components,
            strategy,
            archive: Archive::new(goals),
            defects: Defects::default(),
            guard_notes: GuardNotes::default(),
            executor,
            goals,
            bytecode,
            secrets,
        }
    }

    /// Tries the seeds, and then searches until this share of the budget is used.
    pub fn run(&mut self, seeds: &[&Value], until_share: f64) -> Result<()> {
        for (number, goal) in self.goals.all.iter().enumerate() {
            if goal.kind != GoalKind::AlreadyCovered {
                self.executor.set_threshold(self.archive.threshold(number));
            }
        }
        for seeds in seeds.chunks(BATCH_SIZE) {
            let attempts = seeds.iter().filter_map(|seed| self.attempt_from_seed(seed)).collect();
            self.execute(attempts)?;
        }
        while self.strategy.budget.allows_more(until_share) {
            if self.strategy.is_guided {
                self.components.entry_points.uncovered_methods = self.archive.uncovered_method_names();
            }
            let promising = self.archive.promising_goals();
            let covered = self.archive.covered_goals();
            let attempts = (0..BATCH_SIZE).map(|_| self.next_attempt(&promising, &covered)).collect();
            self.execute(attempts)?;
        }
        Ok(())
    }

    /// Drops the statements that a defect does not need. What is left is learned from as any other sequence is.
    pub fn minimize_defects(&mut self) -> Result<()> {
        for _ in 0..MAX_MINIMIZATION_ROUNDS {
            let cost_before = self.defects.total_cost();
            let simpler: Vec<Sequence> = self.defects.sequences().flat_map(simplifications).collect();
            for sequences in simpler.chunks(BATCH_SIZE) {
                self.execute(sequences.iter().cloned().map(checking_contracts).collect())?;
            }
            if self.defects.total_cost() == cost_before {
                break;
            }
        }
        Ok(())
    }

    fn attempt_from_seed(&mut self, seed: &Value) -> Option<Attempt> {
        let mut builder = SequenceBuilder::new(&self.components, &mut self.strategy.rng, Vec::new());
        builder.add_seed(seed)?;
        Some(checking_contracts(builder.sequence))
    }

    /// A mutation of a sequence of the archive, or a new one.
    fn next_attempt(&mut self, promising: &[usize], covered: &[usize]) -> Attempt {
        let contestants = self.draw_goals(promising, covered);
        let mut builder = SequenceBuilder::new(&self.components, &mut self.strategy.rng, Vec::new());
        let mut target_goal = None;
        if let Some(parent) = self.archive.sample(&contestants) {
            builder.sequence = parent.sequence().clone();
            if parent.fitness.is_covered() {
                builder.mutate(None);
            } else {
                builder.mutate(Some(&parent.fitness));
                target_goal = Some(parent.fitness.goal);
            }
        } else {
            builder.randomize();
        }
        let sequence = builder.sequence;
        let could_show_defect =
            sequence.iter().all(|statement| statement.operation.is_public() && !statement.is_stub());
        let checks_contracts = could_show_defect && self.strategy.rng.u8(..3) == 0;
        Attempt { sequence, target_goal, checks_contracts }
    }

    /// The goals of a tournament for the next parent. None at all ask for a new sequence.
    fn draw_goals(&mut self, promising: &[usize], covered: &[usize]) -> Vec<usize> {
        let Strategy { rng, budget, is_guided } = &mut self.strategy;
        let goals = match rng.u8(..100) {
            _ if !*is_guided || budget.steps() < WARM_UP_STEPS => &[],
            0..25 => &[],
            25..70 if !promising.is_empty() => promising,
            _ => covered,
        };
        (0..TOURNAMENT_SIZE).filter_map(|_| rng.choice(goals).copied()).collect()
    }

    fn execute(&mut self, attempts: Vec<Attempt>) -> Result<()> {
        self.strategy.budget.spend(attempts.len() as u64);
        match self.executor.measure(&attempts)? {
            Batch::Done(all_feedback) => {
                for (attempt, feedback) in attempts.into_iter().zip(all_feedback) {
                    self.learn(attempt, feedback);
                }
            }
            Batch::Lost(loss) => {
                if let Some(culprit) = loss.and_then(|loss| attempts.get(loss.sequence)?.sequence.get(loss.statement)) {
                    self.components.success_rates.record_hang(culprit);
                }
                self.strategy.budget.spend(STEPS_OF_A_RESTART);
            }
        }
        Ok(())
    }

    fn learn(&mut self, attempt: Attempt, feedback: Feedback) {
        let Feedback { result_kinds, ending, mut fitness, texts, violations } = feedback;
        let sequence = as_executed(attempt.sequence, &result_kinds);
        let returned = result_kinds.len();
        let usable = if self.note_ending(&sequence, ending) { sequence.len() } else { returned };
        for violation in violations {
            self.note_violation(&sequence, violation);
        }
        // A search that went by a comparison with a secret would end up with that, or nearly, as an argument.
        fitness.retain(|fitness| fitness.position < usable && !compares_with_secret(fitness, self.secrets));
        let covers_new_goal = self.update_archive(&sequence, &fitness, attempt.target_goal);
        if self.strategy.is_guided {
            for statement in &sequence {
                self.components.success_rates.record(statement);
            }
            self.learn_objects(&sequence[..returned], covers_new_goal);
            self.learn_text(&texts, covers_new_goal);
        }
    }

    /// Says whether a test may have the last statement.
    fn note_ending(&mut self, sequence: &[Statement], ending: Ending) -> bool {
        let last_under_test =
            sequence.last().filter(|last| self.components.entry_points.is_under_test(&last.operation));
        match (ending, last_under_test) {
            (Ending::Returned | Ending::Nondeterministic, _) => true,
            (Ending::Threw(crash), _) => {
                let kind = classify(&crash, sequence, self.components.cluster, self.bytecode);
                if kind != ExceptionKind::Declared {
                    self.defects.note(sequence, Symptom::Crash(crash, kind));
                }
                kind.may_be_expected()
            }
            (Ending::UsedEnvironment(what), Some(last)) => {
                self.guard_notes.note_environment_use(&last.call.member.name, what);
                false
            }
            (Ending::Refused(what), Some(last)) => {
                self.guard_notes.note_refusal(&last.call.member.name, what);
                false
            }
            _ => false,
        }
    }

    /// A method of `Object` may throw on purpose, but an invariant may not.
    fn note_violation(&mut self, sequence: &[Statement], violation: Violation) {
        let throws_on_purpose = violation.crash.as_ref().is_some_and(|crash| is_deliberate(crash, self.bytecode));
        if !throws_on_purpose || violation.contract.is_invariant() {
            self.defects.note(sequence, Symptom::Violation(violation));
        }
    }

    /// Says whether any goal is covered for the first time.
    fn update_archive(&mut self, sequence: &[Statement], all_fitness: &[Fitness], target_goal: Option<usize>) -> bool {
        let mut prefixes = BTreeMap::new();
        let mut covers_new_goal = false;
        for fitness in all_fitness {
            let prefix =
                prefixes.entry(fitness.position).or_insert_with(|| Solution::new(&sequence[..=fitness.position]));
            let update = self.archive.update(fitness, prefix, target_goal == Some(fitness.goal));
            if update != Update::Rejected {
                self.executor.set_threshold(self.archive.threshold(fitness.goal));
            }
            if update == Update::Closer {
                covers_new_goal |= fitness.is_covered();
                self.note_closer(fitness);
            }
        }
        covers_new_goal
    }

    fn note_closer(&mut self, fitness: &Fitness) {
        if fitness.is_covered() {
            if self.goals.adds_coverage(fitness.goal) {
                self.strategy.budget.note_progress();
            }
        } else if self.strategy.is_guided && fitness.texts.is_none() {
            self.components.literals.learn_number(fitness.right, &mut self.strategy.rng);
        }
    }

    /// Pools all the objects of a sequence that covers something new, and a few of any other.
    fn learn_objects(&mut self, returned: &[Statement], covers_new_goal: bool) {
        let rng = &mut self.strategy.rng;
        let mut objects: Vec<usize> =
            (0..returned.len()).filter(|position| returned[*position].gives_object()).collect();
        objects.retain(|_| covers_new_goal || rng.u8(..24) == 0);
        for object in objects {
            self.components.objects.add(returned, object, rng);
        }
    }

    fn learn_text(&mut self, texts: &[String], covers_new_goal: bool) {
        let rng = &mut self.strategy.rng;
        if let Some(text) = rng.choice(texts)
            && (covers_new_goal || rng.u8(..16) == 0)
            && !self.secrets.occur_in(text)
        {
            self.components.literals.learn_text(text, rng);
        }
    }
}

fn checking_contracts(sequence: Sequence) -> Attempt {
    Attempt { sequence, target_goal: None, checks_contracts: true }
}

/// The statements that ran, each with the kind of its result. See [`Feedback::result_kinds`].
fn as_executed(mut sequence: Sequence, result_kinds: &str) -> Sequence {
    sequence.truncate(result_kinds.len() + 1);
    for (position, statement) in sequence.iter_mut().enumerate() {
        statement.result_kind = match result_kinds.as_bytes().get(position) {
            Some(b'n') => ResultKind::Null,
            Some(b't') => ResultKind::UnderTest,
            Some(_) => ResultKind::Other,
            None => ResultKind::Terminal,
        };
    }
    sequence::spell_out_nulls(&mut sequence);
    sequence
}

fn compares_with_secret(fitness: &Fitness, secrets: &Secrets) -> bool {
    match &fitness.texts {
        Some(texts) => texts.split('\0').any(|text| secrets.occur_in(text)),
        None => secrets.has_number(fitness.left) || secrets.has_number(fitness.right),
    }
}
