//! Writes tests for the gaps, and keeps those that stand their proof.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::ScopeRef;
use firsthand_report::count;
use firsthand_sequences::{Line, Member, Outcome, Pen, Script};
use firsthand_testwriter::TestFile;
use firsthand_testwriter::prove::{self, Claim, Flaw, Lab, Source, Tried, UNSTEADY, UNWRITABLE};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::{capitalised, package_of, words};
use firsthand_testwriter::write::{Manner, class_names, numbered};
use firsthand_worker::Status;

use crate::space::{Move, Space};
use crate::{Extractor, Machine, Request, Result, State, StateKind, Transition};

/// A longer test is not worth reading.
const MAX_COST: usize = 70;
/// After the call, besides the machine's own observers.
const MAX_CHECKS: usize = 3;
/// Later machines mostly show the same gaps in finer grain.
const MACHINES_EXPORTED: usize = 4;
const MAX_NAME_WORDS: usize = 7;
const COMMENT: [&str; 2] = [
    "These tests take transitions that no other test does. They pin today's behaviour:",
    "they expect what the code was seen to do. Check each value before you keep them.",
];

struct Draft {
    /// The position of the move that it makes.
    taken: usize,
    script: Script,
    /// Under the class that declares it.
    method: [String; 3],
}

/// How many drafts were given up, by the reason.
type Dropped = BTreeMap<&'static str, usize>;

impl Extractor<'_> {
    pub(crate) fn export(
        &self,
        space: &Space<'_>,
        machines: &mut [Machine],
        model: Option<ScopeRef>,
        is_taken: &dyn Fn(&str) -> bool,
        notes: &mut Vec<String>,
    ) -> Result<Option<TestFile>> {
        let Request { analysis, classes, agent, wishes, stages, .. } = *self.request;
        let drafts = drafts(space, machines, wishes.max_tests);
        let Some(model) = model.filter(|_| !drafts.is_empty()) else { return Ok(None) };
        let reading = stages("Reading the tests' style", None);
        let compiler = match self.compiler.get() {
            Some(compiler) => compiler,
            None => self.supervisor.compiler().map(|compiler| self.compiler.get_or_init(|| compiler))?,
        };
        let types = Types::new(compiler, &self.bytecode);
        let manner = Manner::of(Some(analysis.traces.scope(model)), compiler, &self.test_classes, &types)?;
        let pen = Pen { manner: &manner, types: &types, release: self.supervisor.release() };
        drop(reading);

        let lab = Lab {
            supervisor: self.supervisor,
            compiler,
            agent,
            classes,
            bytecode: &self.bytecode,
            timeout: wishes.timeout,
            stages,
        };
        let is_free = |it: &String| !self.test_classes.contains(it) && self.bytecode.get(it).is_none() && !is_taken(it);
        let class = class_names(&space.subject.name, "States", "States").find(is_free).unwrap_or_default();
        let mut dropped = Dropped::new();
        let drafts = passing(&lab, &pen, &class, drafts, &mut dropped)?;
        let (drafts, text) = proven(&lab, &pen, &class, drafts, &mut dropped)?;
        notes.extend(
            dropped.iter().map(|(reason, tests)| format!("Dropped {} that {reason}.", count(*tests, "new test"))),
        );
        for gap in machines.iter_mut().flat_map(|machine| &mut machine.transitions) {
            gap.new_test = drafts.iter().find(|it| gap.moves.contains(&it.taken)).map(|it| pen.name_of(&it.script));
        }
        Ok(text.map(|text| manner.file(class, text, Some(model), analysis, &self.test_classes, self.request.project)))
    }
}

/// Each is tried alone, with type arguments and else without.
fn passing(
    lab: &Lab<'_>,
    pen: &Pen<'_>,
    class: &str,
    mut open: Vec<Draft>,
    dropped: &mut Dropped,
) -> Result<Vec<Draft>> {
    let mut sound = BTreeSet::new();
    let mut trying: Vec<_> =
        (0..open.len()).filter(|at| pen.file(class, &[], &[&open[*at].script]).is_some()).collect();
    for is_raw in [false, true] {
        trying.iter().for_each(|at| open[*at].script.is_raw = is_raw);
        let source = |at: &usize| {
            Source::new(package_of(class), pen.manner.starter, |name| {
                pen.file(name, &[], &[&open[*at].script]).unwrap_or_default()
            })
        };
        let results = lab.try_out("Trying tests for the gaps", &Vec::from_iter(trying.iter().map(source)))?;
        for (at, tried) in std::mem::take(&mut trying).into_iter().zip(results) {
            match &*tried {
                Tried::DoesNotCompile(_) => trying.push(at),
                Tried::Ran { here, .. } if here.status != Status::Passed => *dropped.entry("failed").or_default() += 1,
                Tried::Ran { travels: true, sight, .. } if !sight.is_unsteady => drop(sound.insert(at)),
                Tried::Ran { .. } => *dropped.entry(UNSTEADY).or_default() += 1,
            }
        }
    }
    dropped.extend((!trying.is_empty()).then_some((UNWRITABLE, trying.len())));
    Ok((0..).zip(open).filter(|(at, _)| sound.contains(at)).map(|(_, draft)| draft).collect())
}

/// Those that are proved together in one class, and its text.
fn proven(
    lab: &Lab<'_>,
    pen: &Pen<'_>,
    class: &str,
    mut drafts: Vec<Draft>,
    dropped: &mut Dropped,
) -> Result<(Vec<Draft>, Option<String>)> {
    let mut settled = BTreeSet::new();
    while let Some(text) =
        pen.file(class, &COMMENT, &Vec::from_iter(drafts.iter().map(|it| &it.script))).filter(|_| !drafts.is_empty())
    {
        let compiled = lab.compiler.compile([(class, &*text)])?;
        if !compiled.errors.is_empty() {
            *dropped.entry(UNWRITABLE).or_default() += drafts.len();
            break;
        }
        let claim = |draft: &Draft| Claim {
            id: draft.taken,
            test: pen.test_of(class, &draft.script),
            method: draft.method.clone(),
            pins: true,
            is_unsteady: false,
        };
        let flawed = prove::prove(lab, &Vec::from_iter(drafts.iter().map(claim)), &mut settled, &compiled.folder)?;
        if flawed.is_empty() {
            return Ok((drafts, Some(text)));
        }
        for flaw in flawed.values() {
            let reason = if *flaw == Flaw::Unsteady { UNSTEADY } else { "would not check the method" };
            *dropped.entry(reason).or_default() += 1;
        }
        drafts.retain(|draft| !flawed.contains_key(&draft.taken));
    }
    Ok((Vec::new(), None))
}

/// The gaps in which something happens come first. One test can close a gap in several machines.
fn drafts(space: &Space<'_>, machines: &[Machine], limit: usize) -> Vec<Draft> {
    let mut gaps: Vec<_> =
        machines.iter().take(MACHINES_EXPORTED).flat_map(|it| it.gaps().map(move |gap| (it, gap))).collect();
    gaps.sort_by_cached_key(|(machine, gap)| machine.is_idle(gap));
    let queries: Vec<_> = (0..space.menu.len()).filter(|slot| space.is_query(*slot)).collect();
    let mut drafts: Vec<Draft> = Vec::new();
    for (machine, gap) in gaps {
        if drafts.len() < limit && !drafts.iter().any(|it| gap.moves.contains(&it.taken)) {
            let Some(mut draft) = gap.moves.iter().find_map(|at| draft(space, machine, gap, *at, &queries)) else {
                continue;
            };
            draft.script.name = numbered(&draft.script.name, |name| drafts.iter().all(|it| it.script.name != name));
            drafts.push(draft);
        }
    }
    drafts
}

/// `None` unless the test would be short, and would notice if the method did nothing.
fn draft(space: &Space<'_>, machine: &Machine, gap: &Transition, taken: usize, queries: &[usize]) -> Option<Draft> {
    let (Move { from, call, outcome, to }, subject) = (space.moves[taken], space.subject);
    let (from, path) = (from?, space.path_through(taken).filter(|path| space.cost(path) <= MAX_COST)?);
    let mut own = subject.own.iter().map(|at| &subject.methods[*at]);
    let Member { owner, name, descriptor } =
        own.find(|it| subject.member(it) == space.calls[call].member)?.member.clone();

    let check = |state: usize, slot: usize| {
        let outcome = &space.outcomes.items[space.reading(state, slot)?];
        let is_plain = matches!(outcome, Outcome::Returned(it) if it.class.is_none() || it.plain().is_some_and(|it| !it.contains('@')));
        let line = Line::expecting(space.calls[space.menu[slot]].clone(), outcome);
        (is_plain && Line::can_expect(outcome) && space.menu[slot] != call && line.call.member.name != "hashCode")
            .then_some(line)
    };
    let telling = || machine.observers.iter().copied().filter(|slot| queries.contains(slot));
    let differs = |slot: &usize| to.is_some_and(|to| space.reading(from, *slot) != space.reading(to, *slot));
    let mut changed: Vec<_> =
        queries.iter().copied().filter(|it| differs(it) && !machine.observers.contains(it)).collect();
    // It is the likeliest to change with the language, or for no reason.
    let is_text = |slot: &usize| space.calls[space.menu[*slot]].member.name == "toString";
    if changed.iter().any(|slot| !is_text(slot) && to.is_some_and(|to| check(to, *slot).is_some())) {
        changed.retain(|slot| !is_text(slot));
    }
    let after = to.filter(|to| *to != from).into_iter().flat_map(|to| {
        let more = changed.iter().filter_map(move |slot| check(to, *slot)).take(MAX_CHECKS);
        telling().filter_map(move |slot| check(to, slot)).chain(more)
    });
    let outcome = &space.outcomes.items[outcome];
    let sees_change = to.is_some_and(|to| queries.iter().any(|slot| differs(slot) && check(to, *slot).is_some()));
    if !sees_change && (is_default(outcome) || !Line::can_expect(outcome)) {
        return None;
    }

    let mut lines: Vec<_> = path[..path.len() - 1].iter().map(|call| Line::plain(space.calls[*call].clone())).collect();
    lines.extend(telling().filter_map(|slot| check(from, slot)));
    lines.push(Line { stands_apart: true, ..Line::expecting(space.calls[call].clone(), outcome) });
    lines.extend(after);
    let (source, target) = (&machine.states[gap.from], &machine.states[gap.to]);
    let (effect, ending) = match target.kind {
        StateKind::Exception => (format!("throws {}", target.name), "Throws"),
        _ if gap.from == gap.to => ("leaves that as it is".to_owned(), ""),
        _ => (format!("leads to {}", target.name), ""),
    };
    let comment = format!("Where {}, {} {effect}.", source.name, gap.method);
    let script = Script { name: format!("{name}{ending}When{}", in_name(source)), comment, lines, is_raw: false };
    Some(Draft { taken, script, method: [owner, name, descriptor] })
}

/// What a method gives that does nothing.
fn is_default(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Returned(value) => {
            value.class.is_none() || value.truth() == Some(false) || value.number() == Some(0.0)
        }
        _ => *outcome == Outcome::Void,
    }
}

/// `Full` for `isFull()`, and `SizeAbove1` for `size() > 1`.
fn in_name(state: &State) -> String {
    let signs = [
        ("!=", " not "),
        ("≠", " not "),
        ("==", " is "),
        (">=", " from "),
        ("<=", " up to "),
        ("=", " is "),
        (">", " above "),
        ("<", " below "),
        ("!", " not "),
        ("-", " minus "),
    ];
    let spelled = |line: &str| {
        let line = signs
            .iter()
            .fold(line.rsplit(": ").next().unwrap_or(line).to_owned(), |line, (sign, word)| line.replace(sign, word));
        let parts = line.split(|it: char| !it.is_ascii_alphanumeric()).flat_map(|part| {
            let mut own = if part.contains(char::is_lowercase) { words(part) } else { vec![part.to_lowercase()] };
            own.drain(..usize::from(own.len() > 1 && ["is", "get"].contains(&&*own[0])));
            own
        });
        parts.filter(|word| !word.is_empty()).map(|word| capitalised(&word)).collect::<Vec<_>>()
    };
    let all = state.name.split(", ").map(spelled).collect::<Vec<_>>().join(&"And".to_owned());
    all.into_iter().take(MAX_NAME_WORDS).collect::<String>().trim_end_matches("And").to_owned()
}
