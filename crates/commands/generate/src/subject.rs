//! All the work for one class, up to tests that are not proven yet.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use fastrand::Rng;
use firsthand_analysis::MethodId;
use firsthand_classfile::ClassFile;
use firsthand_mutants::Mutant;
use firsthand_sequences::{TestCase, class_chain, stub_option};
use firsthand_testwriter::environments::{OtherEnvironments, Overrides};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::package_of;
use firsthand_worker::{Compiler, WorkerSpec};

use crate::build::{Entries, Kit, Literals, Makers, Pool, Stubs};
use crate::catalog::Catalog;
use crate::code::{Constants, GoalKind, Goals, Seeds, tamed, with_mutants};
use crate::finish::{Draft, Examiner, choose, pack};
use crate::search::{Meter, Search};
use crate::trials::Trials;
use crate::{Defect, Error, Generator, Obstacle, Result, Target, Wishes, aim};

/// The share of the budget for lines and branches. The rest, and what they leave, is for mutants.
const COVERING: f64 = 0.65;
/// The steps without progress that end a phase: for a whole class, and for some of its methods.
const PATIENCE: [u64; 2] = [150_000, 12_000];
const MAX_SEEDS: usize = 1500;

#[derive(Debug, Default)]
pub struct Drafts {
    pub tests: Vec<Draft>,
    pub defects: Vec<(Defect, TestCase)>,
    /// By their numbers, from 1.
    pub mutants: Vec<Mutant>,
    /// What there was to gain.
    pub open_probes: usize,
    pub live_mutants: usize,
    pub steps: u64,
    pub stopped: BTreeMap<String, BTreeSet<String>>,
    pub refused: BTreeMap<String, String>,
    pub obstacle: Option<Obstacle>,
}

/// The classes of a target as its JVMs load them.
struct Rewritten {
    goals: Goals,
    probed: PathBuf,
    mutated: PathBuf,
    mutants: Vec<Mutant>,
}

impl Generator<'_> {
    pub(crate) fn drafts(
        &self,
        compiler: &Compiler<'_>,
        environments: &OtherEnvironments,
        target: &Target,
        wishes: &Wishes,
    ) -> Result<Drafts> {
        let (analysis, package) = (self.context.analysis, package_of(&target.class));
        let nest = Vec::from_iter(BTreeSet::from_iter(
            self.bytecode.all().map(|it| it.0).filter(|it| target.holds(it)).cloned(),
        ));
        let Rewritten { goals, probed, mutated, mutants } = self.rewrite(target)?;
        let all = BTreeSet::from_iter(1..=mutants.len());
        let is_alive =
            |it: &&usize| aim::is_alive(analysis, self.verdicts, mutants[**it - 1].method, &mutants[**it - 1].mutation);
        let wanted = BTreeSet::from_iter(all.iter().filter(is_alive).copied());
        let open_probes = goals.all.iter().filter(|it| it.kind == GoalKind::Probe).count();
        let mut drafts = Drafts { open_probes, live_mutants: wanted.len(), ..Drafts::default() };

        let stubs = self.supervisor.folder()?;
        let jvm = |classes: &PathBuf, overrides: Overrides| {
            let Overrides { options, env, unset_env, properties, jdk } = overrides;
            let own = [
                format!("-Dfirsthand.subject={}", target.class),
                format!("-Dfirsthand.goals={}", goals.all.len()),
                format!("-Dfirsthand.mutants={}", mutants.len()),
                format!("-Dfirsthand.clock={}", firsthand_guard::CLOCK),
                stub_option(package),
            ];
            let ahead = [&[classes.clone(), stubs.clone()], &self.ahead[..]].concat();
            let spec = Trials::spec(&self.supervisor, ahead, [&own[..], &options].concat(), &self.invariants, &nest);
            Trials::new(&self.supervisor, WorkerSpec { env, unset_env, properties, jdk, ..spec })
        };
        let home = jvm(&probed, Overrides::default());
        let minimal = jvm(&mutated, environments.minimal.overrides());
        let altered = jvm(&mutated, environments.altered.overrides());
        let types = Types::new(compiler, &self.bytecode);
        let members_of: &dyn Fn(&str) -> _ = &|class| types.members(class);
        let older = (self.supervisor.release() < self.supervisor.jdk()).then_some(members_of);
        let catalog = Catalog::new(&home, &self.descriptions, &self.bytecode, older, package);
        if let Err(obstacle) = catalog.load(&target.class)? {
            let obstacle = match obstacle {
                Obstacle::Refused(what) => {
                    let what = self.supervisor.presentable(&what);
                    drafts.refused.insert("<clinit>".to_owned(), what.clone());
                    Obstacle::Refused(what)
                }
                Obstacle::DoesNotLoad(cause) => Obstacle::DoesNotLoad(self.supervisor.presentable(&cause)),
                other => other,
            };
            return Ok(Drafts { obstacle: Some(obstacle), ..drafts });
        }
        let entries = Entries::new(&catalog, &self.bytecode, &nest);
        catalog.check()?;
        if entries.is_empty() {
            return Ok(Drafts {
                obstacle: Some(Obstacle::Other("a test can call nothing of it".to_owned())),
                ..drafts
            });
        }

        let mut constants = Constants::default();
        nest.iter().flat_map(|it| class_chain(&self.bytecode, it).take(2)).for_each(|class| constants.add(class));
        let none = Seeds::default();
        let known_seeds = if wishes.is_guided { &self.seeds } else { &none };
        let seeds = known_seeds.0.iter().filter(|(member, _)| target.holds(&member.owner)).flat_map(|it| it.1);
        let seeds = Vec::from_iter(seeds.take(MAX_SEEDS));
        let libraries = &self.supervisor.project().classpath;
        let (index, known) = (&self.index, RefCell::default());
        let makers = Makers {
            catalog: &catalog,
            index,
            libraries,
            seeds: known_seeds,
            constants: &constants,
            nest: &nest,
            known,
        };
        let (stubs, literals) = (Stubs::new(stubs.clone()), Literals::new(&constants));
        let mut search = Search {
            kit: Kit { catalog: &catalog, makers, stubs, entries, literals, pool: Pool::default() },
            trials: &home,
            goals: &goals,
            bytecode: &self.bytecode,
            secrets: self.supervisor.secrets(),
            rng: Rng::with_seed(wishes.seed),
            meter: Meter::new(wishes.budget, PATIENCE[usize::from(!target.is_whole)]),
            is_guided: wishes.is_guided,
            best: goals.all.iter().map(|_| None).collect(),
            defects: Default::default(),
            stopped: BTreeMap::new(),
            refused: BTreeMap::new(),
        };
        search.cover(&seeds, COVERING)?;
        if wishes.shows_defects {
            search.shrink_defects()?;
        }
        let examiner = Examiner {
            home: &home,
            mutated: &minimal,
            abroad: &altered,
            goals: &goals,
            bytecode: &self.bytecode,
            secrets: self.supervisor.secrets(),
        };
        let cases = search.hunt(&examiner, &wanted)?;
        let checks = choose(&examiner, &search.kit, cases, [&wanted, &all])?;
        drafts.tests = pack(&examiner, &catalog, checks, wishes.max_tests)?;
        drafts.defects =
            search.defects.0.values().filter(|_| wishes.shows_defects).map(|it| it.defect(&self.invariants)).collect();
        catalog.check()?;
        for (method, what) in &search.refused {
            drafts.refused.insert(method.clone(), self.supervisor.presentable(what));
        }
        Ok(Drafts { mutants, steps: search.meter.steps, stopped: search.hindrances(), ..drafts })
    }

    fn rewrite(&self, target: &Target) -> Result<Rewritten> {
        let (analysis, classes) = (self.context.analysis, self.context.classes);
        let mutants = firsthand_mutants::all_of(analysis, classes, |id| {
            target.methods.contains(&id) && analysis[id].name() != "<clinit>"
        });
        let (mut goals, mut probed, mut mutated) = (Goals::default(), Vec::new(), Vec::new());
        for position in BTreeSet::from_iter(target.methods.iter().map(|id| id.class)) {
            let class = &analysis.classes[position];
            let mut rewrite = || {
                let mut file = ClassFile::parse(&classes[class.input].bytes)?;
                let own =
                    (1..).zip(&mutants).filter(|it| it.1.method.class == position).map(|it| (it.0, &it.1.mutation));
                mutated.push(with_mutants(&file, &Vec::from_iter(own))?);
                let is_in = |all: &BTreeSet<MethodId>, method| all.contains(&MethodId { class: position, method });
                goals.probe(&mut file, class, |at| is_in(&target.methods, at), |at| is_in(&target.calls, at))?;
                tamed(&file).map(|it| probed.push(it))
            };
            rewrite().map_err(|cause| Error::Rewrite { class: class.name.to_string(), cause })?;
        }
        Ok(Rewritten {
            goals,
            probed: self.supervisor.jar_with(probed)?,
            mutated: self.supervisor.jar_with(mutated)?,
            mutants,
        })
    }
}
