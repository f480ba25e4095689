//! Runs sequences with their observers in several JVMs, and keeps what can be asserted in all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use firsthand_project::Secrets;
use firsthand_sequences::{Assertion, Digest, Member, Outcome, Type, Value};
use firsthand_testwriter::prove::gives_hash_code;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::write::is_readable;
use firsthand_worker::Result;

use super::observers::with_observers;
use crate::defects::classify;
use crate::execution::{Ending, Infection, Observation, ObservedSequence, SequenceExecutor};
use crate::factory::Components;
use crate::goals::Goals;
use crate::sequence::{self, ResultKind, Sequence, Statement};

pub struct Evaluator<'e> {
    /// In the build's own environment.
    pub with_probes: &'e dyn SequenceExecutor,
    /// This and the next each stand for another machine.
    pub with_mutants: &'e dyn SequenceExecutor,
    pub in_altered_environment: &'e dyn SequenceExecutor,
    pub components: &'e Components<'e>,
    pub goals: &'e Goals,
    pub bytecode: &'e Bytecode<'e>,
    pub secrets: &'e Secrets,
}

/// A sequence that a test may have, and what that test would add.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub sequence: ObservedSequence,
    /// For each statement, the most that could be asserted.
    pub assertions: Vec<Option<Assertion>>,
    /// Those that add coverage.
    pub goals: BTreeSet<usize>,
    /// For each mutant, the positions of the assertions of which any one kills it; none if it needs no assertion.
    pub kills: BTreeMap<usize, Vec<usize>>,
    /// The mutants that change a value in it, and survive.
    pub infected: Vec<usize>,
}

impl Evaluator<'_> {
    /// Leaves out the sequences that no test may have.
    pub fn evaluate(&self, sequences: &[Sequence], mutants: &BTreeSet<usize>) -> Result<Vec<Candidate>> {
        // A second time in one JVM shows what changes from one run to the next.
        let executors = [self.with_probes, self.with_mutants, self.in_altered_environment, self.in_altered_environment];
        self.evaluate_in(&executors, sequences, mutants)
    }

    /// Likewise, but believes what one execution shows.
    pub fn evaluate_quickly(&self, sequences: &[Sequence], mutants: &BTreeSet<usize>) -> Result<Vec<Candidate>> {
        self.evaluate_in(&[self.with_probes], sequences, mutants)
    }

    fn evaluate_in(
        &self,
        executors: &[&dyn SequenceExecutor],
        sequences: &[Sequence],
        mutants: &BTreeSet<usize>,
    ) -> Result<Vec<Candidate>> {
        let observed = self.add_observers(sequences)?;
        let batch: Vec<&[Statement]> = observed.iter().map(|sequence| &sequence.statements[..]).collect();
        let mut runs_by_executor = Vec::new();
        for executor in executors {
            runs_by_executor.push(executor.observe(&batch)?);
        }
        let all_infections = if mutants.is_empty() {
            vec![Vec::new(); observed.len()]
        } else {
            self.with_mutants.run_mutants(&observed, mutants)?
        };

        let mut candidates = Vec::new();
        for (number, (sequence, infections)) in observed.into_iter().zip(all_infections).enumerate() {
            let runs: Option<Vec<&[Observation]>> =
                runs_by_executor.iter().map(|runs| runs[number].as_deref()).collect();
            if let Some(runs) = runs
                && let Some(mut candidate) = self.candidate(sequence, &runs)
            {
                for infection in &infections {
                    candidate.add_infection(infection);
                }
                candidates.push(candidate);
            }
        }
        Ok(candidates)
    }

    /// Which observers a sequence gets depends on how its statements end, so this runs it first.
    fn add_observers(&self, sequences: &[Sequence]) -> Result<Vec<ObservedSequence>> {
        let batch: Vec<&[Statement]> = sequences.iter().map(Vec::as_slice).collect();
        let mut observed = Vec::new();
        for (sequence, run) in sequences.iter().zip(self.with_probes.observe(&batch)?) {
            let Some(run) = run else { continue };
            let executed = as_observed(sequence, &run);
            if self.ends_acceptably(&executed, &run) {
                observed.push(with_observers(self.components, &executed));
            }
        }
        Ok(observed)
    }

    /// Whether each statement but the last returns, and a test may pin how that one ends.
    fn ends_acceptably(&self, sequence: &[Statement], run: &[Observation]) -> bool {
        let Some((last, earlier)) = run.split_last() else { return false };
        let may_pin_last = match &last.ending {
            Ending::Returned | Ending::Nondeterministic => true,
            Ending::Threw(crash) => classify(crash, sequence, self.components.cluster, self.bytecode).may_be_expected(),
            _ => false,
        };
        may_pin_last && earlier.iter().all(|observation| observation.ending == Ending::Returned)
    }

    /// `None` if a statement that is no observer does not end alike in all runs.
    fn candidate(&self, sequence: ObservedSequence, runs: &[&[Observation]]) -> Option<Candidate> {
        let mut assertions = Vec::new();
        for (position, statement) in sequence.statements.iter().enumerate() {
            let observations: Vec<&Observation> = runs.iter().map(|run| &run[position]).collect();
            let is_expected_to_end = position + 1 == sequence.core_length && statement.is_terminal();
            match self.compare_runs(statement, &observations, is_expected_to_end) {
                Stability::Stable(assertion) => assertions.push(assertion),
                Stability::Flaky if position < sequence.core_length => return None,
                Stability::Flaky => assertions.push(None),
            }
        }
        let covered = runs[0][..sequence.core_length].iter().flat_map(|observation| &observation.goals);
        let goals = covered.copied().filter(|goal| self.goals.adds_coverage(*goal)).collect();
        Some(Candidate { sequence, assertions, goals, kills: BTreeMap::new(), infected: Vec::new() })
    }

    fn compare_runs(
        &self,
        statement: &Statement,
        observations: &[&Observation],
        is_expected_to_end: bool,
    ) -> Stability {
        let first = observations[0];
        let assertion = self.strongest_assertion(statement, first);
        let all_agree = observations[1..].iter().all(|other| self.strongest_assertion(statement, other) == assertion);
        let all_end_alike = observations.iter().all(|other| discriminant(&other.ending) == discriminant(&first.ending));
        let ends_as_expected = if is_expected_to_end { all_agree } else { first.ending == Ending::Returned };
        if !all_end_alike || !ends_as_expected {
            return Stability::Flaky;
        }
        if all_agree {
            return Stability::Stable(assertion);
        }
        let is_never_null = observations.iter().all(|observation| gives_non_null(observation));
        Stability::Stable(if is_never_null { not_null(statement) } else { None })
    }

    /// The most that can be asserted of one execution of a statement.
    pub fn strongest_assertion(&self, statement: &Statement, observation: &Observation) -> Option<Assertion> {
        let value = match &observation.outcome {
            Outcome::Threw(class) => {
                return Some(Assertion::Throws(self.components.cluster.nameable(Type::raw(class)).erased()));
            }
            Outcome::Returned(value) if !statement.call.member.is_creation() => value,
            _ => return None,
        };
        let is_null = value.class.is_none();
        if is_null {
            return Some(Assertion::Observed(value.clone()));
        }
        let Member { owner, name, descriptor } = &statement.call.member;
        if gives_hash_code(self.bytecode, owner, name, descriptor) {
            return None;
        }
        self.equality(value, observation).or_else(|| not_null(statement))
    }

    /// `None` unless the value may be written into a test.
    fn equality(&self, value: &Digest, observation: &Observation) -> Option<Assertion> {
        let cluster = self.components.cluster;
        let class = value.class.as_deref()?;
        let text = value.plain()?;
        if !is_readable(text) || observation.ending != Ending::Returned || self.secrets.occur_in(text) {
            return None;
        }
        if cluster.is_enum(class) {
            cluster.can_name(class).then(|| Assertion::Equal(Value::Constant(class.to_owned(), text.to_owned())))
        } else if class == "java.lang.Class" {
            cluster.can_name(text).then(|| Assertion::Equal(Value::Class(text.to_owned())))
        } else {
            Assertion::of(&observation.outcome)
        }
    }
}

/// How one statement fared over several runs.
enum Stability {
    /// It ends alike in all, and this holds in all.
    Stable(Option<Assertion>),
    Flaky,
}

impl Candidate {
    fn add_infection(&mut self, infection: &Infection) {
        if infection.fails {
            self.kills.insert(infection.mutant, Vec::new());
            return;
        }
        let mut killing_assertions = Vec::new();
        for difference in &infection.differences {
            let is_noticed = match &self.assertions[difference.position] {
                Some(Assertion::NotNull) => difference.throws_or_gives_null,
                Some(_) => true,
                None => false,
            };
            if is_noticed {
                killing_assertions.push(difference.position);
            }
        }
        if killing_assertions.is_empty() {
            self.infected.push(infection.mutant);
        } else {
            self.kills.insert(infection.mutant, killing_assertions);
        }
    }
}

/// The statements, each with the kind of result that it had in this run.
fn as_observed(sequence: &[Statement], run: &[Observation]) -> Sequence {
    let mut executed = Vec::new();
    for (statement, observation) in sequence.iter().zip(run) {
        let result_kind = if observation.ending != Ending::Returned {
            ResultKind::Terminal
        } else if !gives_non_null(observation) {
            ResultKind::Null
        } else if observation.is_under_test {
            ResultKind::UnderTest
        } else {
            ResultKind::Other
        };
        executed.push(Statement { result_kind, ..statement.clone() });
    }
    sequence::spell_out_nulls(&mut executed);
    executed
}

fn gives_non_null(observation: &Observation) -> bool {
    matches!(observation.outcome, Outcome::Returned(Digest { class: Some(_), .. }))
}

/// It would say nothing of a primitive value.
fn not_null(statement: &Statement) -> Option<Assertion> {
    if statement.result_type().is_primitive() { None } else { Some(Assertion::NotNull) }
}
