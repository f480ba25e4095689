//! What a sequence is worth as a test: its goals, what can be asserted of it everywhere, and the mutants that this kills.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::access;
use firsthand_project::Secrets;
use firsthand_sequences::{Assertion, Digest, Member, Outcome, Type, Value};
use firsthand_testwriter::prove::gives_hash_code;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::write::is_readable;

use super::observed;
use crate::Result;
use crate::build::Kit;
use crate::catalog::Catalog;
use crate::code::Goals;
use crate::defects;
use crate::sequence::{Gave, Step, unmask_nulls};
use crate::trials::{Ending, Seen, Trials};

pub struct Examiner<'e> {
    /// With the probes.
    pub home: &'e Trials,
    /// With the mutants. This and the next stand for other machines.
    pub mutated: &'e Trials,
    pub abroad: &'e Trials,
    pub goals: &'e Goals,
    pub bytecode: &'e Bytecode<'e>,
    pub secrets: &'e Secrets,
}

#[derive(Debug, Clone)]
pub struct Case {
    /// With its observers.
    pub steps: Vec<Step>,
    /// How many of them are no observers.
    pub length: usize,
    /// For each step, what could be asserted.
    pub assertion: Vec<Option<Assertion>>,
    /// Those that are a gain.
    pub goals: BTreeSet<usize>,
    /// For each mutant, the steps of which any one assertion kills it; none if it needs no assertion.
    pub kills: BTreeMap<usize, Vec<usize>>,
    /// The mutants that change a value in it, and live.
    pub infected: Vec<usize>,
}

impl Case {
    pub fn core(&self) -> &[Step] {
        &self.steps[..self.length]
    }
}

impl Examiner<'_> {
    /// `None` for a sequence that no test may have. Unless it `is_thorough`, what is seen at home is believed.
    pub fn examine(
        &self,
        kit: &Kit<'_>,
        sequences: &[Vec<Step>],
        mutants: &BTreeSet<usize>,
        is_thorough: bool,
    ) -> Result<Vec<Option<Case>>> {
        // Which observers there are depends on how the steps end.
        let first = self.home.observe(&Vec::from_iter(sequences.iter().map(Vec::as_slice)))?;
        let cores = Vec::from_iter(sequences.iter().zip(first).map(|(steps, seen)| self.core(kit, steps, &seen?)));
        let watched = Vec::from_iter(cores.iter().flatten().map(|core| (observed(kit, core), core.len())));
        let batch = Vec::from_iter(watched.iter().map(|it| &it.0[..]));
        let witnesses =
            if is_thorough { &[self.home, self.mutated, self.abroad, self.abroad][..] } else { &[self.home] };
        let sights = witnesses.iter().map(|it| it.observe(&batch)).collect::<Result<Vec<_>>>()?;
        let hunted = Vec::from_iter(watched.iter().map(|it| (&it.0[..], it.1)));
        let infections = if mutants.is_empty() {
            vec![Some(Vec::new()); batch.len()]
        } else {
            self.mutated.hunt(&hunted, mutants)?
        };
        let mut cases = watched.into_iter().zip(infections).enumerate().map(|(at, ((steps, length), infections))| {
            let sights: Vec<_> = sights.iter().map(|all| all[at].as_deref()).collect::<Option<_>>()?;
            let mut case = self.case(kit.catalog, steps, length, &sights)?;
            for infection in infections.unwrap_or_default() {
                let shows = |(step, is_gross): &&(usize, bool)| {
                    case.assertion[*step].as_ref().is_some_and(|it| *is_gross || *it != Assertion::NotNull)
                };
                let steps =
                    Vec::from_iter(infection.steps.iter().filter(shows).map(|it| it.0).filter(|_| !infection.fails));
                match infection.fails || !steps.is_empty() {
                    true => drop(case.kills.insert(infection.mutant, steps)),
                    false => case.infected.push(infection.mutant),
                }
            }
            Some(case)
        });
        Ok(cores.iter().map(|core| core.as_ref().and_then(|_| cases.next()?)).collect())
    }

    /// The steps, if each but the last returns, and a test may pin how that one ends.
    fn core(&self, kit: &Kit<'_>, steps: &[Step], seen: &[Seen]) -> Option<Vec<Step>> {
        let (last, before) = seen.split_last()?;
        let with_result = |(step, seen): (&Step, &Seen)| {
            let gave = match &seen.outcome {
                _ if seen.ending != Ending::Returned => Gave::End,
                Outcome::Returned(Digest { class: Some(_), .. }) if seen.is_subject => Gave::Subject,
                Outcome::Returned(Digest { class: Some(_), .. }) => Gave::Other,
                _ => Gave::Null,
            };
            Step { gave, ..step.clone() }
        };
        let mut steps = Vec::from_iter(steps.iter().zip(seen).map(with_result));
        unmask_nulls(&mut steps);
        let is_sound = match &last.ending {
            Ending::Returned | Ending::Timely => true,
            Ending::Threw(crash) => defects::sort(crash, &steps, kit.catalog, self.bytecode).is_behaviour(),
            _ => false,
        };
        (is_sound && before.iter().all(|it| it.ending == Ending::Returned)).then_some(steps)
    }

    fn case(&self, catalog: &Catalog<'_>, steps: Vec<Step>, length: usize, sights: &[&[Seen]]) -> Option<Case> {
        let mut assertion = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            let all = Vec::from_iter(sights.iter().map(|seen| self.expectation(catalog, step, &seen[at])));
            let ends_alike = sights
                .iter()
                .all(|seen| std::mem::discriminant(&seen[at].ending) == std::mem::discriminant(&sights[0][at].ending));
            let is_object = |seen: &&[Seen]| matches!(&seen[at].outcome, Outcome::Returned(it) if it.class.is_some());
            let is_sound = ends_alike
                && if at + 1 == length && step.gave == Gave::End {
                    all.iter().all(|it| *it == all[0])
                } else {
                    sights[0][at].ending == Ending::Returned
                };
            assertion.push(match () {
                _ if !is_sound && at < length => return None,
                _ if !is_sound => None,
                _ if all.iter().all(|it| *it == all[0]) => all[0].clone(),
                _ => (sights.iter().all(is_object) && !step.ty().is_primitive()).then_some(Assertion::NotNull),
            });
        }
        let goals =
            sights[0][..length].iter().flat_map(|it| &it.goals).filter(|it| self.goals.all[**it].kind.is_gain());
        Some(Case {
            steps,
            length,
            assertion,
            goals: goals.copied().collect(),
            kills: BTreeMap::new(),
            infected: Vec::new(),
        })
    }

    /// The most that can be asserted.
    pub fn expectation(&self, catalog: &Catalog<'_>, step: &Step, seen: &Seen) -> Option<Assertion> {
        let value = match &seen.outcome {
            Outcome::Threw(class) => return Some(Assertion::Throws(catalog.nameable(Type::raw(class)).erased())),
            Outcome::Returned(value) if !step.call.member.name.starts_with('<') => value,
            _ => return None,
        };
        let (Some(class), text) = (&value.class, value.plain()) else {
            return Some(Assertion::Observed(value.clone()));
        };
        let Member { owner, name, descriptor } = &step.call.member;
        if gives_hash_code(self.bytecode, owner, name, descriptor) {
            return None;
        }
        let can_pin =
            |text: &&str| is_readable(text) && seen.ending == Ending::Returned && !self.secrets.occur_in(text);
        let told = match text.filter(can_pin) {
            Some(name) if catalog.get(class).is_some_and(|it| it.is(access::ENUM)) => {
                catalog.can_name(class).then(|| Assertion::Equal(Value::Constant(class.clone(), name.to_owned())))
            }
            Some(name) if class == "java.lang.Class" => {
                catalog.can_name(name).then(|| Assertion::Equal(Value::Class(name.to_owned())))
            }
            Some(_) => Assertion::of(&seen.outcome),
            None => None,
        };
        told.or((!step.ty().is_primitive()).then_some(Assertion::NotNull))
    }
}
