//! Writes the drafts of all classes down, and keeps the tests that stand their proof. All share each JVM of it.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_mutate::pass_alone;
use firsthand_sequences::{Pen, Script};
use firsthand_testwriter::prove::{self, Lab, UNSTEADY, UNWRITABLE};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::package_of;
use firsthand_testwriter::write::{Manner, class_names, numbered};
use firsthand_worker::{Compiler, Status, Test};

use crate::subject::Drafts;
use crate::{DefectKind, Generated, Generator, Offer, Result, Target};

const PINS: [&str; 2] = [
    "Generated tests. They pin today's behaviour: they expect what the code was seen to do,",
    "right or wrong. Check each value before you keep them.",
];
const DEFECTS: [&str; 2] = [
    "Generated tests that fail today. Each shows a likely bug, or a broken contract or invariant.",
    "Move one to your tests once it passes.",
];
const REJECTIONS: [&str; 2] = [
    "Generated tests that fail today. Each breaks a precondition, and meets a runtime exception",
    "that its method does not declare. Most are as they should be.",
];
/// Tests that still disturb each other after so many rounds are all given up.
const MAX_ROUNDS: usize = 4;

/// Whether a source is one of our classes of defects or rejections.
pub fn is_meant_to_fail(source: &str) -> bool {
    source.contains(DEFECTS[0]) || source.contains(REJECTIONS[0])
}

/// One new class, as far as it has got.
struct Sheet {
    target: usize,
    class: String,
    comment: &'static [&'static str],
    /// Each with its position among the target's tests, or among its defects.
    scripts: Vec<(usize, Script)>,
    dropped: BTreeMap<String, usize>,
}

struct Desk<'d> {
    lab: Lab<'d>,
    pen: Pen<'d>,
}

impl Generator<'_> {
    pub(crate) fn offer(
        &self,
        compiler: &Compiler<'_>,
        targets: &[Target],
        all: Vec<Drafts>,
        timeout: std::time::Duration,
        is_taken: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Generated>> {
        let crate::Request { analysis, classes, agent, stages, project, recorded_here, .. } = *self.request;
        let types = Types::new(compiler, &self.bytecode);
        let model =
            self.test_classes.model(analysis, recorded_here, &Vec::from_iter(targets.iter().map(|it| &*it.class)));
        let mut manner = Manner::of(model.map(|it| analysis.traces.scope(it)), compiler, &self.test_classes, &types)?;
        if self.supervisor.release() >= 8 {
            manner.style.prefer_assert_throws(&types);
        }
        let (supervisor, bytecode) = (&self.supervisor, &self.bytecode);
        let desk = Desk {
            lab: Lab { supervisor, compiler, agent, classes, bytecode, timeout, stages },
            pen: Pen { manner: &manner, types: &types, release: supervisor.release() },
        };
        let is_free = |it: &String| !self.test_classes.contains(it) && bytecode.get(it).is_none() && !is_taken(it);
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for (target, drafts) in all.iter().enumerate() {
            let sheet = |word: &'static str, ending: &str, comment, scripts| {
                let mut names = class_names(&targets[target].class, word, word)
                    .map(|it| it.trim_end_matches("Test").to_owned() + ending);
                Sheet {
                    target,
                    class: names.find(is_free).unwrap_or_default(),
                    comment,
                    scripts,
                    dropped: BTreeMap::new(),
                }
            };
            passing.push(sheet(
                "Generated",
                "Test",
                &PINS,
                drafts.tests.iter().map(|it| it.script.clone()).enumerate().collect(),
            ));
            for (word, comment, is_rejection) in [("Defects", &DEFECTS, false), ("Rejections", &REJECTIONS, true)] {
                let own = drafts
                    .defects
                    .iter()
                    .enumerate()
                    .filter(|it| (it.1.0.kind == DefectKind::RejectedPrecondition) == is_rejection);
                let mut taken = BTreeSet::new();
                let named = |script: &Script| Script {
                    name: numbered(&script.name, |it| taken.insert(it.to_owned())),
                    ..script.clone()
                };
                let (numbers, scripts): (Vec<_>, Vec<_>) = own.map(|(at, it)| (at, &it.1)).unzip();
                failing.push(sheet(
                    word,
                    "",
                    comment,
                    numbers.into_iter().zip(scripts.into_iter().map(named)).collect(),
                ));
            }
        }
        let called = desk.prove(&mut passing, targets.iter().any(|it| !it.findings.is_empty()) && model.is_some())?;
        desk.keep_failing(&mut failing)?;

        let file = |sheet: &Sheet| {
            let text = desk.text(sheet).filter(|_| !sheet.scripts.is_empty())?;
            Some(manner.file(sheet.class.clone(), text, model, analysis, &self.test_classes, project))
        };
        let generated = |(sheet, drafts): (&Sheet, Drafts)| {
            let offer = |(at, script): &(usize, Script)| {
                let draft = &drafts.tests[*at];
                Offer {
                    method: desk.pen.name_of(script),
                    statements: Script::statements(&script.lines),
                    lines: draft.lines.iter().copied().collect(),
                    probes: draft.probes,
                    calls: draft.calls.clone(),
                    kills: draft.kills.iter().map(|it| drafts.mutants[it - 1].clone()).collect(),
                }
            };
            let (tests, own) = (Vec::from_iter(sheet.scripts.iter().map(offer)), || {
                failing.iter().filter(|it| it.target == sheet.target)
            });
            let shown = own().flat_map(|sheet| sheet.scripts.iter().map(move |it| (sheet, it)));
            let defect = |(sheet, (at, script)): (&Sheet, &(usize, Script))| crate::Defect {
                test: (sheet.class.clone(), desk.pen.name_of(script)),
                ..drafts.defects[*at].0.clone()
            };
            let mut defects = Vec::from_iter(shown.map(defect));
            defects.sort_by_key(crate::Defect::rank);
            let unshown = own().filter(|it| it.comment == DEFECTS).flat_map(|it| &it.dropped);
            let unshown = unshown.map(|(why, tests)| (format!("would show a defect, but {why}"), *tests));
            let is_closed = |id: &&firsthand_analysis::MethodId| {
                let method = [&*analysis.classes[id.class].name, analysis[**id].name(), analysis[**id].descriptor()]
                    .map(str::to_owned);
                called
                    .as_ref()
                    .map_or_else(|| tests.iter().any(|it| it.calls.contains(&method)), |it| it.shows_call_of(&method))
            };
            Generated {
                class: targets[sheet.target].class.clone(),
                file: file(sheet),
                closed: targets[sheet.target].findings.iter().filter(is_closed).copied().collect(),
                findings: targets[sheet.target].findings.len(),
                tests,
                defects,
                failing_files: own().filter_map(file).collect(),
                open_probes: drafts.open_probes,
                live_mutants: drafts.live_mutants,
                steps: drafts.steps,
                stopped: drafts.stopped,
                dropped: sheet.dropped.clone().into_iter().chain(unshown).collect(),
                obstacle: drafts.obstacle,
            }
        };
        Ok(passing.iter().zip(all).map(generated).collect())
    }
}

impl Sheet {
    fn drop_if(&mut self, why: &str, is_flawed: impl Fn(&str, &Script) -> bool) {
        let count = self.scripts.extract_if(.., |it| is_flawed(&self.class, &it.1)).count();
        if count > 0 {
            *self.dropped.entry(why.to_owned()).or_default() += count;
        }
    }
}

impl Desk<'_> {
    fn text(&self, sheet: &Sheet) -> Option<String> {
        self.pen.file(&sheet.class, sheet.comment, &Vec::from_iter(sheet.scripts.iter().map(|it| &it.1)))
    }

    fn tests(&self, sheets: &[Sheet]) -> Vec<Test> {
        sheets.iter().flat_map(|sheet| sheet.scripts.iter().map(|it| self.pen.test_of(&sheet.class, &it.1))).collect()
    }

    /// Gives the class folder. In a class that does not compile, each test is tried alone, and then with raw types.
    fn compile(&self, sheets: &mut [Sheet]) -> Result<std::path::PathBuf> {
        for round in 0.. {
            sheets
                .iter_mut()
                .for_each(|sheet| sheet.drop_if(UNWRITABLE, |class, it| self.pen.file(class, &[], &[it]).is_none()));
            let texts = Vec::from_iter(
                sheets
                    .iter()
                    .filter(|it| !it.scripts.is_empty())
                    .filter_map(|it| Some((it.class.clone(), self.text(it)?))),
            );
            let compiled = self.lab.compiler.compile(texts.iter().map(|it| (&*it.0, &*it.1)))?;
            if compiled.errors.is_empty() {
                return Ok(compiled.folder);
            }
            let mut broken = Vec::from_iter(sheets.iter_mut().filter(|it| compiled.errors.contains_key(&it.class)));
            let name = |class: &str, script: &Script| {
                format!("{}.{}", package_of(class), script.name).trim_start_matches('.').to_owned()
                    + firsthand_testwriter::syntax::simple_name(class)
            };
            let alone =
                broken.iter().flat_map(|sheet| sheet.scripts.iter().map(|it| (name(&sheet.class, &it.1), &it.1)));
            let alone =
                Vec::from_iter(alone.filter_map(|(name, script)| Some((self.pen.file(&name, &[], &[script])?, name))));
            let errors = self.lab.compiler.compile(alone.iter().map(|it| (&*it.1, &*it.0)))?.errors;
            for sheet in &mut broken {
                let why =
                    format!("{UNWRITABLE} ({})", compiled.errors[&sheet.class].lines().next().unwrap_or_default());
                sheet.drop_if(&why, |class, it| round > 2 || (it.is_raw && errors.contains_key(&name(class, it))));
                sheet.scripts.iter_mut().for_each(|it| it.1.is_raw |= errors.contains_key(&name(&sheet.class, &it.1)));
            }
        }
        unreachable!("from the fourth round on, every round drops a class")
    }

    /// With `watches`, it also tells what our agent sees the proven tests call.
    fn prove(&self, sheets: &mut [Sheet], watches: bool) -> Result<Option<prove::Sight>> {
        for round in 0.. {
            let (classes, tests) = (self.compile(sheets)?, self.tests(sheets));
            if tests.is_empty() {
                break;
            }
            let (supervisor, timeout) = (self.lab.supervisor, self.lab.timeout);
            let mut failed =
                prove::fail_when_shuffled(&self.lab, &Vec::from_iter(tests.iter().map(|it| (it, 1))), &classes)?;
            if round == 0 {
                let _proving = (self.lab.stages)("Proving each test alone", None);
                let alone = pass_alone(supervisor, &classes, &tests, timeout)?;
                failed.extend(tests.iter().zip(alone).filter(|it| !it.1).map(|it| it.0.clone()));
            }
            if failed.is_empty() {
                return Ok(watches.then(|| prove::watch(&self.lab, tests, &classes)).transpose()?);
            }
            for sheet in sheets.iter_mut() {
                let is_hopeless = round >= MAX_ROUNDS && failed.iter().any(|it| it.class == sheet.class);
                sheet.drop_if(UNSTEADY, |class, it| is_hopeless || failed.contains(&self.pen.test_of(class, it)));
            }
        }
        Ok(None)
    }

    fn keep_failing(&self, sheets: &mut [Sheet]) -> Result<()> {
        let _running = (self.lab.stages)("Running the tests for the defects", None);
        let job = self.lab.job(Vec::new(), &self.compile(sheets)?);
        let job = firsthand_worker::Job { tests: self.tests(sheets), ..job };
        let results = self.lab.supervisor.run(&job)?;
        let others = Vec::from_iter(
            job.tests.iter().zip(results).filter(|it| !matches!(it.1.status, Status::Failed(_))).map(|it| it.0),
        );
        sheets.iter_mut().for_each(|sheet| {
            sheet.drop_if("would not fail again", |class, it| others.contains(&&self.pen.test_of(class, it)))
        });
        Ok(())
    }
}
