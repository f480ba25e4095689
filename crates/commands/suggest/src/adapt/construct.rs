//! Expressions that may give an instance of a class. Only running them tells which do.

use std::collections::BTreeSet;

use firsthand_analysis::binary_name;
use firsthand_worker::Symbol;

use super::Values;
use crate::read::{Bytecode, Sources, Types, Uses};
use crate::syntax::{Kind, Node, OBJECT, Role, SymbolKind, make, outer_of, package_of, simple_name};

const MAX_FROM_TESTS: usize = 6;
const MAX_PER_MAKER: usize = 8;
const MAX_MADE: usize = 24;
const MAX_GETTERS: usize = 10;

/// What the JDK has for its collection interfaces.
const COLLECTIONS: [&str; 6] = ["ArrayList", "HashSet", "TreeSet", "HashMap", "TreeMap", "ArrayDeque"];

#[derive(Debug, Clone, Copy)]
pub struct Builder<'a> {
    pub types: &'a Types<'a>,
    pub values: &'a Values<'a>,
    pub bytecode: &'a Bytecode<'a>,
    pub sources: &'a Sources<'a>,
    pub uses: &'a Uses<'a>,
    /// The package of the test, and the file whose values it prefers.
    pub package: &'a str,
    pub near: usize,
}

impl Builder<'_> {
    /// As the tests already get one, and then from its constructors, factories and constants.
    pub fn instances(&self, class: &str) -> Vec<Node> {
        let makers = self.makers(class);
        let is_maker = |node: &Node| {
            node.target().is_some_and(|used| makers.iter().any(|it| it.name == used.name && it.owner == used.owner))
        };
        let types: BTreeSet<_> =
            makers.iter().map(|maker| if maker.kind == SymbolKind::Constructor { class } else { &maker.ty }).collect();
        let mut found: Vec<_> =
            types.iter().flat_map(|ty| self.values.matching(ty, self.near, MAX_FROM_TESTS, is_maker)).collect();
        found.extend(self.receivers(class).take(MAX_FROM_TESTS));
        let made = makers.iter().map(|maker| {
            let choices: Vec<_> = maker.parameters.iter().map(|ty| self.arguments(ty, 4)).collect();
            combinations(&choices, MAX_PER_MAKER).into_iter().map(|arguments| self.make(maker, arguments)).collect()
        });
        found.extend(interleaved(made.collect()).take(MAX_MADE));
        found
    }

    /// The classes whose instances may hand one out.
    pub fn owners(&self, class: &str) -> Vec<String> {
        let creators = self.bytecode.creators(class).into_iter().map(|(owner, _)| owner);
        let mut owners: Vec<String> = Vec::new();
        for owner in
            outer_of(class).map(str::to_owned).into_iter().chain(creators).filter(|owner| owner != class).take(3)
        {
            let nest = std::iter::successors(Some(&*owner), |it| outer_of(it));
            for concrete in nest.flat_map(|it| self.bytecode.implementations(it).into_iter().take(3)) {
                if concrete != class && !owners.contains(&concrete) {
                    owners.push(concrete);
                }
            }
        }
        owners.truncate(4);
        owners
    }

    /// Calls on `owner` that may return one: first the methods that create it, then those that the tests nearby call.
    pub fn handed_out(&self, class: &str, owner: &Node) -> Vec<Node> {
        let creators = self.bytecode.creators(class);
        let mut getters = self.types.members(&owner.ty);
        getters.retain(|it| it.kind == SymbolKind::Method && !it.is("static") && self.may_give(it, class));
        let creates = |getter: &Symbol| creators.iter().any(|(_, name)| *name == getter.name);
        getters.retain(|getter| getter.parameters.is_empty() || creates(getter));
        let text = &self.sources.units[self.near].text;
        getters.sort_by_cached_key(|it| {
            (!creates(it), std::cmp::Reverse(text.matches(&format!(".{}()", it.name)).count()), it.name.clone())
        });
        getters.dedup_by(|one, other| one.name == other.name && one.parameters == other.parameters);
        let calls = getters.iter().take(MAX_GETTERS).flat_map(|getter| {
            let choices: Vec<_> = getter.parameters.iter().map(|ty| self.arguments(ty, 2)).collect();
            combinations(&choices, 2)
                .into_iter()
                .map(|arguments| make::using(getter, Some(owner.clone()), arguments, false))
        });
        calls.collect()
    }

    /// Constructions with holes: of what `original` is made from, or else of `original` itself.
    pub fn derived(&self, class: &str, original: &Node, wraps: bool) -> Vec<Node> {
        let hole = |number: usize, like: &Node| make::node(Kind::Hole(number), &like.ty, Vec::new());
        let holes: Vec<Node> = match wraps {
            true => vec![hole(0, original)],
            false if original.kind == Kind::New || original.has_modifier("static") => {
                (1..).zip(original.with_role(Role::Argument)).map(|(number, argument)| hole(number, argument)).collect()
            }
            false => Vec::new(),
        };
        let mut made = Vec::new();
        for maker in self.makers(class).iter().filter(|maker| maker.kind != SymbolKind::Field) {
            let mut unused = holes.clone();
            let choices = maker.parameters.iter().map(|ty| {
                // Anything fits an `Object`, but only what was meant for one is meant for it.
                let was_object = |hole: &Node| matches!(hole.kind, Kind::Hole(at @ 1..) if original.target().and_then(|it| it.parameters.get(at - 1)).is_some_and(|it| it == OBJECT));
                let fits = |hole: &Node| (ty != OBJECT || was_object(hole)) && (self.types.is_subtype(&hole.ty, ty) || (&*hole.ty, &**ty) == ("int", "long"));
                unused.iter().position(fits).map_or_else(|| self.arguments(ty, 2), |at| vec![unused.remove(at)])
            });
            let choices: Vec<_> = choices.collect();
            if unused.len() < holes.len() {
                let invented = choices.len() + unused.len() - holes.len();
                made.extend(
                    combinations(&choices, 2).into_iter().map(|it| (invented + unused.len(), self.make(maker, it))),
                );
            }
        }
        made.sort_by_key(|(distance, _)| *distance);
        made.into_iter().take(3).map(|(_, node)| node).collect()
    }

    /// Never empty.
    pub fn arguments(&self, ty: &str, count: usize) -> Vec<Node> {
        let mut values = self.values.of(ty, self.near, count);
        if let Some(element) = ty.strip_suffix("[]") {
            let parts = crate::parts!["new ", make::class(ty), " {", self.arguments(element, 1).remove(0), "}"];
            values.push(make::node(Kind::NewArray, ty, parts));
        } else if values.is_empty() {
            let of_jdk =
                COLLECTIONS.iter().map(|name| format!("java.util.{name}")).filter(|it| self.types.is_subtype(it, ty));
            let classes =
                [ty.to_owned()].into_iter().chain(of_jdk).chain(self.bytecode.implementations(ty).into_iter().take(8));
            let makers = classes.flat_map(|class| self.makers(&class)).filter(|it| it.parameters.is_empty());
            let fits = |maker: &Symbol| maker.kind == SymbolKind::Constructor || self.types.is_subtype(&maker.ty, ty);
            values.extend(makers.filter(fits).take(count).map(|maker| self.make(&maker, Vec::new())));
        }
        if !crate::syntax::is_primitive(ty) && ty != OBJECT {
            values.insert(values.len().min(2), make::literal(ty, "null"));
        }
        values
    }

    /// Its public factories first, since they are how a class wants to be made.
    fn makers(&self, class: &str) -> Vec<Symbol> {
        let creators = self.bytecode.creators(class);
        let is_related = |holder: &str| holder == class || Some(holder) == outer_of(class);
        let mut holders: Vec<String> = [class].into_iter().chain(outer_of(class)).map(str::to_owned).collect();
        holders.extend(
            creators.iter().map(|(owner, _)| owner.clone()).filter(|it| !is_related(it)).collect::<BTreeSet<_>>(),
        );
        let mut makers = Vec::new();
        for info in holders.iter().filter_map(|holder| self.types.get(holder)) {
            let creates = |name: &str| creators.iter().any(|it| it.0 == info.symbol.ty && it.1 == name);
            let needs_outer = !info.symbol.owner.is_empty() && !info.symbol.is("static");
            let is_maker = |member: &&Symbol| match member.kind {
                SymbolKind::Constructor => {
                    member.owner == class
                        && !info.symbol.is("abstract")
                        && !needs_outer
                        && self.types.is_accessible(member, self.package)
                }
                SymbolKind::Method => {
                    member.is("static")
                        && (member.owner == class || creates(&member.name))
                        && self.may_give(member, class)
                }
                SymbolKind::Field => {
                    member.is("static")
                        && (is_related(&member.owner) || creates("<clinit>"))
                        && self.may_give(member, class)
                }
                _ => false,
            };
            makers.extend(info.members.iter().filter(is_maker).cloned());
        }
        // A singleton is often published by its supertype.
        let above = self.bytecode.parents(class).into_iter().filter_map(|parent| self.types.get(&parent));
        for info in above.filter(|info| package_of(&info.symbol.ty) == package_of(class)) {
            let constants = info
                .members
                .iter()
                .filter(|it| it.kind == SymbolKind::Field && it.is("static") && self.may_give(it, class));
            makers.extend(constants.filter(|it| !makers.contains(it)).cloned().collect::<Vec<_>>());
        }
        makers.sort_by_key(|it| {
            (!it.is("public"), it.owner != class, it.kind == SymbolKind::Constructor, it.parameters.len())
        });
        makers
    }

    fn may_give(&self, member: &Symbol, class: &str) -> bool {
        member.ty != OBJECT
            && self.types.is_subtype(class, &member.ty)
            && self.types.is_accessible(member, self.package)
    }

    fn make(&self, maker: &Symbol, arguments: Vec<Node>) -> Node {
        make::using(maker, None, arguments, self.types.is_generic(&maker.owner))
    }

    /// What stood before the dot where a test called a method on an instance.
    fn receivers<'s>(&'s self, class: &'s str) -> impl Iterator<Item = Node> + 's {
        let calls = self.uses.of(class).iter().filter(|call| call.receiver.is_some());
        let mut seen = BTreeSet::new();
        let receivers = calls.filter_map(|call| {
            let (caller, line) = (self.sources.class(&binary_name(&call.caller.class))?, u32::from(call.line?));
            let is_at = |node: &&Node| (node.place.first_line..=node.place.last_line).contains(&line);
            let is_it = |node: &&Node| node.kind == Kind::Call && call.callees.iter().any(|it| it.name == node.name());
            let receiver = caller.children().filter(is_at).flat_map(Node::all).filter(is_at).find(is_it)?.receiver()?;
            self.values.closed(receiver, true).filter(|it| simple_name(&it.ty) != "Object")
        });
        receivers.filter(move |receiver| seen.insert(crate::syntax::text_of(receiver)))
    }
}

/// One choice from each list, those with the earliest choices first.
fn combinations(choices: &[Vec<Node>], count: usize) -> Vec<Vec<Node>> {
    let mut picks: Vec<Vec<usize>> = vec![Vec::new()];
    for list in choices {
        picks = picks.iter().flat_map(|pick| (0..list.len()).map(move |at| [&pick[..], &[at]].concat())).collect();
        // Optional parameters are often all null at once.
        let all_null = |pick: &Vec<usize>| {
            pick.len() > 1
                && pick
                    .iter()
                    .zip(choices)
                    .enumerate()
                    .all(|(place, (at, list))| if place == 0 { *at == 0 } else { list[*at].kind == Kind::Null })
        };
        picks.sort_by_key(|pick| if all_null(pick) { 1 } else { 2 * pick.iter().sum::<usize>() });
        picks.truncate(count);
    }
    picks.iter().map(|pick| pick.iter().zip(choices).map(|(at, list)| list[*at].clone()).collect()).collect()
}

/// The first of each list, then the second of each…
fn interleaved(lists: Vec<Vec<Node>>) -> impl Iterator<Item = Node> {
    let mut placed: Vec<_> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, node)| node)
}
