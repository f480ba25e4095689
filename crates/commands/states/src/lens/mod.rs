//! Abstraction functions: each says which concrete states are alike, and in what words.

mod branches;
mod values;

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use firsthand_sequences::{Branches, Member};
use rustc_hash::FxHashSet;

use crate::space::{Numbered, Space};
use crate::subject::is_named;
use crate::{Abstraction, Fact, Wishes};

/// Their results say which object it is, and not which state it is in.
const NO_OBSERVERS: [&str; 4] = ["hashCode", "toString", "clone", "equals"];
/// Flags are added to their joint machine while it has no more normal states than this.
const MAX_FLAG_STATES: usize = 7;

#[derive(Debug)]
pub struct Lens {
    pub abstraction: Abstraction,
    pub by: Vec<String>,
    pub dimensions: Vec<Arc<Dimension>>,
    /// The slots of the menu that it reads results from.
    pub slots: Vec<usize>,
    pub sort: Sort,
}

/// What it reads, with what tends to explain most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// The user's choice.
    Wished,
    /// All the flags that change, together.
    Flags,
    /// A query that gives a truth value or an enum constant.
    Flag,
    /// Such a field.
    FlagField,
    Query,
    Field,
    Other,
}

/// One thing that is read from each state.
#[derive(Debug)]
pub struct Dimension {
    pub exact: Column,
    /// With values in buckets.
    pub coarse: Option<Column>,
    /// Whether all its values are truth values or enum constants.
    is_flag: bool,
}

#[derive(Debug)]
pub struct Column {
    /// For each concrete state, the position of its value if that is known.
    pub of_state: Vec<Option<u32>>,
    pub values: Vec<Vec<Fact>>,
}

impl Column {
    fn new<K: Clone + Eq + Hash>(
        keys: impl Iterator<Item = Option<K>>,
        facts: impl FnOnce(&[K]) -> Vec<Vec<Fact>>,
    ) -> Self {
        let mut numbered = Numbered::default();
        let of_state = keys.map(|key| Some(numbered.number(key?) as u32)).collect();
        Self { of_state, values: facts(&numbered.items) }
    }
}

/// The user's, or else the paper's defaults and the joint one of the flags.
pub fn chosen(space: &Space<'_>, branches: &Branches, wishes: &Wishes) -> Vec<Lens> {
    let member = |slot: usize| &space.calls[space.menu[slot]].member;
    let observer = |slot: usize| Arc::new(values::observer(space, slot));
    let branch_lens = |by: Vec<String>, slots: &[usize], sort| {
        let dimensions =
            slots.iter().map(|slot| Arc::new(branches::taken(space, branches, *slot, &wishes.branch_fields)));
        Lens { abstraction: Abstraction::Branches, by, dimensions: dimensions.collect(), slots: Vec::new(), sort }
    };
    let fields: Vec<_> = space.states.iter().take(1).flat_map(|it| &it.snapshot.fields).map(|it| &it.0).collect();
    let field = |at: usize| Arc::new(values::field(space, at, wishes.keeps_values));
    let (mut lenses, all_slots) = (Vec::new(), 0..space.menu.len());

    let named = |names: &[String], is_fit: fn(&Member) -> bool| -> Vec<usize> {
        let means = |name: &String, slot: usize| match space.subject.outside.iter().find(|it| it.0 == *name) {
            Some((_, call)) => call.member == *member(slot),
            None => is_named(member(slot), name) && is_fit(member(slot)),
        };
        names.iter().flat_map(|name| all_slots.clone().filter(move |slot| means(name, *slot))).collect()
    };
    for names in &wishes.observers {
        let slots = named(names, |it| it.result() != "void");
        let by = names.iter().map(|name| name.rsplit('#').next().unwrap_or(name).to_owned()).collect();
        let dimensions = slots.iter().copied().map(observer).collect();
        lenses.push(Lens { abstraction: Abstraction::Observers, by, dimensions, slots, sort: Sort::Wished });
    }
    lenses
        .extend(wishes.branches.iter().map(|names| branch_lens(names.clone(), &named(names, |_| true), Sort::Wished)));
    if wishes.branches.is_empty() && !wishes.branch_fields.is_empty() {
        lenses.push(branch_lens(Vec::new(), &Vec::from_iter(all_slots.clone()), Sort::Wished));
    }
    for names in &wishes.fields {
        let dimensions = names.iter().filter_map(|name| fields.iter().rposition(|it| *it == name)).map(field).collect();
        lenses.push(Lens {
            abstraction: Abstraction::Fields,
            by: names.clone(),
            dimensions,
            slots: Vec::new(),
            sort: Sort::Wished,
        });
    }
    if !lenses.is_empty() {
        return lenses;
    }

    let mut methods = BTreeMap::<String, Vec<usize>>::new();
    for slot in all_slots.filter(|slot| !NO_OBSERVERS.contains(&&*member(*slot).name)) {
        methods.entry(space.subject.label(member(slot))).or_default().push(slot);
    }
    for (label, slots) in methods.iter().filter(|(_, slots)| member(slots[0]).result() != "void") {
        let dimensions: Vec<_> = slots.iter().copied().map(observer).collect();
        let sort = match space.is_query(slots[0]) {
            true if dimensions[0].is_flag => Sort::Flag,
            true => Sort::Query,
            false => Sort::Other,
        };
        lenses.push(Lens {
            abstraction: Abstraction::Observers,
            by: vec![label.clone()],
            dimensions,
            slots: slots.clone(),
            sort,
        });
    }
    lenses.extend(flags(space, &lenses));
    for (at, name) in fields.iter().enumerate() {
        let dimension = field(at);
        let sort = if dimension.is_flag { Sort::FlagField } else { Sort::Field };
        lenses.push(Lens {
            abstraction: Abstraction::Fields,
            by: vec![(*name).clone()],
            dimensions: vec![dimension],
            slots: Vec::new(),
            sort,
        });
    }
    let of_methods: Vec<_> =
        methods.into_iter().map(|(label, slots)| branch_lens(vec![label], &slots, Sort::Other)).collect();
    // A method that was given up would make every later state unknown.
    let is_whole = |it: &Arc<Dimension>| {
        it.exact.of_state.iter().zip(&space.states).all(|(value, state)| value.is_some() || state.path.is_none())
    };
    let dimensions = of_methods.iter().flat_map(|lens| lens.dimensions.clone()).filter(is_whole).collect();
    lenses.push(Lens { dimensions, ..branch_lens(Vec::new(), &[], Sort::Other) });
    lenses.extend(of_methods);
    lenses
}

/// A note for each method or field that the user has chosen, and that cannot be read.
pub fn untried_wishes(space: &Space<'_>, wishes: &Wishes) -> Vec<String> {
    let is_tried =
        |name: &String| name.contains('#') || space.menu.iter().any(|it| is_named(&space.calls[*it].member, name));
    let untried = wishes.observers.iter().chain(&wishes.branches).flatten().filter(|name| !is_tried(name));
    let untried = untried
        .map(|name| format!("{name} tells no states apart: no test calls it with arguments that can be made again."));
    let is_missing = |name: &&String| {
        space.states.first().is_some_and(|it| it.snapshot.fields.iter().all(|field| field.0 != **name))
    };
    let missing = wishes.fields.iter().flatten().filter(is_missing);
    untried
        .chain(missing.map(|name| format!("{name} tells no states apart: it is ignored, or no field of the class.")))
        .collect()
}

/// Flags that are fixed when the object is made would only split the machine into copies of itself.
fn flags(space: &Space<'_>, singles: &[Lens]) -> Option<Lens> {
    let changes = |lens: &Lens| {
        let value = |state: Option<usize>| lens.dimensions[0].exact.of_state[state?];
        space.moves.iter().filter(|it| value(it.from).zip(value(it.to)).is_some_and(|(from, to)| from != to)).count()
    };
    let mut flags: Vec<_> =
        singles.iter().filter(|it| it.sort == Sort::Flag).map(|it| (changes(it), it)).filter(|it| it.0 > 0).collect();
    flags.sort_by_key(|(changes, _)| std::cmp::Reverse(*changes));
    let mut joint = Lens {
        abstraction: Abstraction::Observers,
        by: Vec::new(),
        dimensions: Vec::new(),
        slots: Vec::new(),
        sort: Sort::Flags,
    };
    let size = |dimensions: &[Arc<Dimension>]| {
        let key = |state: usize| dimensions.iter().map(|it| it.exact.of_state[state]).collect::<Option<Vec<_>>>();
        FxHashSet::from_iter((0..space.states.len()).filter_map(key)).len()
    };
    for (_, flag) in flags {
        let more = [&joint.dimensions[..], &flag.dimensions].concat();
        if (size(&joint.dimensions) + 1..=MAX_FLAG_STATES).contains(&size(&more)) {
            joint.dimensions = more;
            joint.by.extend(flag.by.clone());
            joint.slots.extend(&flag.slots);
        }
    }
    (joint.by.len() > 1).then_some(joint)
}
