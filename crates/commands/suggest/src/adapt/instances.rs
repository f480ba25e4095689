//! Expressions that may give an instance of a class. Only running them tells which do.
//!
//! A generator of a class is a constructor, a static method or a static field that may give one.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::iter::successors;

use firsthand_analysis::binary_name;
use firsthand_rundata::Call;
use firsthand_testwriter::parts;
use firsthand_testwriter::read::{Bytecode, Creator, Sources, Types};
use firsthand_testwriter::syntax::{
    Kind, Node, OBJECT, SymbolKind, is_primitive, make, outer_of, package_of, simple_name, text_of,
};
use firsthand_worker::{ClassInfo, Symbol};

use super::combinations::{combinations, interleaved};
use super::values::ValuePool;
use crate::uses::Uses;

const MAX_FROM_TESTS: usize = 6;
const MAX_PER_GENERATOR: usize = 8;
const MAX_GENERATED: usize = 24;
const MAX_GETTERS: usize = 10;
const MAX_OWNERS: usize = 4;
const MAX_WITH_HOLES: usize = 3;

/// What the JDK has for its collection interfaces.
const COLLECTIONS: [&str; 6] = ["ArrayList", "HashSet", "TreeSet", "HashMap", "TreeMap", "ArrayDeque"];

#[derive(Debug, Clone, Copy)]
pub struct InstanceFactory<'a> {
    pub types: &'a Types<'a>,
    pub values: &'a ValuePool<'a>,
    pub bytecode: &'a Bytecode<'a>,
    pub sources: &'a Sources<'a>,
    pub uses: &'a Uses<'a>,
    /// That of the new test.
    pub package: &'a str,
    /// The file whose values it prefers.
    pub unit: usize,
}

/// A place in a construction for something of the expression that it replaces.
#[derive(Clone)]
struct Hole {
    node: Node,
    /// Anything fits an `Object`, but only what was passed as one is meant for it.
    was_passed_as_object: bool,
}

impl InstanceFactory<'_> {
    /// As the tests already get one, and then from its generators.
    pub fn instances(&self, class: &str) -> Vec<Node> {
        let generators = self.generators(class);
        let mut found = self.generated_in_tests(class, &generators);
        found.extend(self.receivers_in_tests(class));
        let mut generated = Vec::new();
        for generator in &generators {
            let argument_lists = combinations(&self.argument_choices(generator, 4), MAX_PER_GENERATOR);
            generated.push(argument_lists.into_iter().map(|arguments| self.generate(generator, arguments)).collect());
        }
        found.extend(interleaved(generated).take(MAX_GENERATED));
        found
    }

    /// The classes whose instances may hand one out.
    pub fn owners(&self, class: &str) -> Vec<String> {
        let creators = self.bytecode.creators(class);
        let holders = outer_of(class).into_iter().chain(creators.iter().map(|creator| creator.class.as_str()));
        let mut owners = Vec::new();
        for holder in holders.filter(|holder| *holder != class).take(3) {
            for enclosing in successors(Some(holder), |nested| outer_of(nested)) {
                for concrete in self.bytecode.implementations(enclosing).into_iter().take(3) {
                    if concrete != class && !owners.contains(&concrete) {
                        owners.push(concrete);
                    }
                }
            }
        }
        owners.truncate(MAX_OWNERS);
        owners
    }

    /// Calls on `owner` that may return one: first the methods that create it, then those that the tests nearby call.
    pub fn handed_out(&self, class: &str, owner: &Node) -> Vec<Node> {
        let creators = self.bytecode.creators(class);
        let creates = |getter: &Symbol| creators.iter().any(|creator| creator.method == getter.name);
        let mut getters = self.types.members(&owner.ty);
        getters
            .retain(|member| member.kind == SymbolKind::Method && !member.is("static") && self.may_give(member, class));
        getters.retain(|getter| getter.parameters.is_empty() || creates(getter));
        getters.sort_by_cached_key(|getter| {
            let calls_nearby = self.sources.units[self.unit].text.matches(&format!(".{}()", getter.name)).count();
            (!creates(getter), Reverse(calls_nearby), getter.name.clone())
        });
        getters.dedup_by(|later, earlier| later.name == earlier.name && later.parameters == earlier.parameters);
        let mut calls = Vec::new();
        for getter in getters.iter().take(MAX_GETTERS) {
            for arguments in combinations(&self.argument_choices(getter, 2), 2) {
                calls.push(make::using(getter, Some(owner.clone()), arguments, false));
            }
        }
        calls
    }

    /// Constructions with a hole for `original` itself.
    pub fn wrappers_of(&self, class: &str, original: &Node) -> Vec<Node> {
        let node = make::node(Kind::Hole(0), &original.ty, Vec::new());
        self.with_holes(class, &[Hole { node, was_passed_as_object: false }])
    }

    /// Constructions with holes for what `original` is made from.
    pub fn with_arguments_of(&self, class: &str, original: &Node) -> Vec<Node> {
        if original.kind != Kind::New && !original.has_modifier("static") {
            return Vec::new();
        }
        let mut holes = Vec::new();
        for (position, argument) in original.arguments().enumerate() {
            let parameter = original.target().and_then(|callee| callee.parameters.get(position));
            holes.push(Hole {
                node: make::node(Kind::Hole(position + 1), &argument.ty, Vec::new()),
                was_passed_as_object: parameter.is_some_and(|ty| ty == OBJECT),
            });
        }
        self.with_holes(class, &holes)
    }

    /// Those come first that leave out the fewest holes, and need the fewest made-up values.
    fn with_holes(&self, class: &str, holes: &[Hole]) -> Vec<Node> {
        let mut constructions = Vec::new();
        for generator in self.generators(class).iter().filter(|generator| generator.kind != SymbolKind::Field) {
            let mut unused = holes.to_vec();
            let mut choices = Vec::new();
            let mut made_up = 0;
            for parameter in &generator.parameters {
                if let Some(position) = unused.iter().position(|hole| self.fits(hole, parameter)) {
                    choices.push(vec![unused.remove(position).node]);
                } else {
                    choices.push(self.arguments(parameter, 2));
                    made_up += 1;
                }
            }
            if unused.len() < holes.len() {
                for arguments in combinations(&choices, 2) {
                    constructions.push((made_up + unused.len(), self.generate(generator, arguments)));
                }
            }
        }
        constructions.sort_by_key(|(distance, _)| *distance);
        constructions.into_iter().take(MAX_WITH_HOLES).map(|(_, node)| node).collect()
    }

    fn fits(&self, hole: &Hole, parameter: &str) -> bool {
        if parameter == OBJECT && !hole.was_passed_as_object {
            return false;
        }
        self.types.is_subtype(&hole.node.ty, parameter) || (&*hole.node.ty == "int" && parameter == "long")
    }

    fn argument_choices(&self, callee: &Symbol, count: usize) -> Vec<Vec<Node>> {
        callee.parameters.iter().map(|ty| self.arguments(ty, count)).collect()
    }

    /// Never empty.
    pub fn arguments(&self, ty: &str, count: usize) -> Vec<Node> {
        let mut values = self.values.of(ty, self.unit, count);
        if let Some(element) = ty.strip_suffix("[]") {
            let parts = parts!["new ", make::class(ty), " {", self.arguments(element, 1).remove(0), "}"];
            values.push(make::node(Kind::NewArray, ty, parts));
        } else if values.is_empty() {
            values = self.generated_without_arguments(ty, count);
        }
        if !is_primitive(ty) && ty != OBJECT {
            values.insert(values.len().min(2), make::literal(ty, "null"));
        }
        values
    }

    fn generated_without_arguments(&self, ty: &str, count: usize) -> Vec<Node> {
        let mut classes = vec![ty.to_owned()];
        let collections = COLLECTIONS.iter().map(|name| format!("java.util.{name}"));
        classes.extend(collections.filter(|collection| self.types.is_subtype(collection, ty)));
        classes.extend(self.bytecode.implementations(ty).into_iter().take(8));
        let fits = |generator: &Symbol| {
            generator.parameters.is_empty()
                && (generator.kind == SymbolKind::Constructor || self.types.is_subtype(&generator.ty, ty))
        };
        let generators = classes.iter().flat_map(|class| self.generators(class)).filter(fits);
        generators.take(count).map(|generator| self.generate(&generator, Vec::new())).collect()
    }

    /// Its public factories first, since they are how a class wants to be made.
    fn generators(&self, class: &str) -> Vec<Symbol> {
        let creators = self.bytecode.creators(class);
        let mut holders = vec![class];
        holders.extend(outer_of(class));
        let creating = creators.iter().map(|creator| creator.class.as_str());
        let others: BTreeSet<&str> = creating.filter(|holder| !holders.contains(holder)).collect();
        holders.extend(others);

        let mut generators = Vec::new();
        for holder in holders.into_iter().filter_map(|holder| self.types.get(holder)) {
            let members = holder.members.iter();
            generators.extend(members.filter(|member| self.is_generator(member, &holder, class, &creators)).cloned());
        }
        for constant in self.constants_of_supertypes(class) {
            if !generators.contains(&constant) {
                generators.push(constant);
            }
        }
        generators.sort_by_key(|generator| {
            let is_constructor = generator.kind == SymbolKind::Constructor;
            (!generator.is("public"), generator.owner != class, is_constructor, generator.parameters.len())
        });
        generators
    }

    fn is_generator(&self, member: &Symbol, holder: &ClassInfo, class: &str, creators: &[Creator]) -> bool {
        let creates =
            |method: &str| creators.iter().any(|creator| creator.class == holder.symbol.ty && creator.method == method);
        let is_own = member.owner == class;
        match member.kind {
            SymbolKind::Constructor => {
                let needs_outer = !holder.symbol.owner.is_empty() && !holder.symbol.is("static");
                is_own
                    && !holder.symbol.is("abstract")
                    && !needs_outer
                    && self.types.is_accessible(member, self.package)
            }
            SymbolKind::Method => {
                member.is("static") && (is_own || creates(&member.name)) && self.may_give(member, class)
            }
            SymbolKind::Field => {
                let is_of_outer = outer_of(class) == Some(&member.owner);
                member.is("static") && (is_own || is_of_outer || creates("<clinit>")) && self.may_give(member, class)
            }
            _ => false,
        }
    }

    /// A singleton is often published by its supertype.
    fn constants_of_supertypes(&self, class: &str) -> Vec<Symbol> {
        let is_constant =
            |member: &&Symbol| member.kind == SymbolKind::Field && member.is("static") && self.may_give(member, class);
        let mut constants = Vec::new();
        for parent in self.bytecode.parents(class).iter().filter_map(|parent| self.types.get(parent)) {
            if package_of(&parent.symbol.ty) == package_of(class) {
                constants.extend(parent.members.iter().filter(is_constant).cloned());
            }
        }
        constants
    }

    fn may_give(&self, member: &Symbol, class: &str) -> bool {
        member.ty != OBJECT
            && self.types.is_subtype(class, &member.ty)
            && self.types.is_accessible(member, self.package)
    }

    fn generate(&self, generator: &Symbol, arguments: Vec<Node>) -> Node {
        make::using(generator, None, arguments, self.types.is_generic(&generator.owner))
    }

    /// The tests' own uses of the generators.
    fn generated_in_tests(&self, class: &str, generators: &[Symbol]) -> Vec<Node> {
        let uses_generator = |node: &Node| {
            let Some(used) = node.target() else { return false };
            generators.iter().any(|generator| generator.name == used.name && generator.owner == used.owner)
        };
        let mut types = BTreeSet::new();
        for generator in generators {
            types.insert(if generator.kind == SymbolKind::Constructor { class } else { &generator.ty });
        }
        types.iter().flat_map(|ty| self.values.matching(ty, self.unit, MAX_FROM_TESTS, uses_generator)).collect()
    }

    /// What stood before the dot where a test called a method on an instance.
    fn receivers_in_tests(&self, class: &str) -> Vec<Node> {
        let mut texts = BTreeSet::new();
        let calls = self.uses.of(class).iter().filter(|call| call.receiver.is_some());
        let receivers = calls.filter_map(|call| self.receiver_of(call));
        receivers.filter(|receiver| texts.insert(text_of(receiver))).take(MAX_FROM_TESTS).collect()
    }

    fn receiver_of(&self, call: &Call) -> Option<Node> {
        let caller = self.sources.class(&binary_name(&call.caller.class))?;
        let line = u32::from(call.line?);
        let is_on_line = |node: &&Node| node.location.has_line(line);
        let is_the_call =
            |node: &&Node| node.kind == Kind::Call && call.callees.iter().any(|callee| callee.name == node.name());
        let mut nodes_on_line = caller.children().filter(is_on_line).flat_map(Node::all).filter(is_on_line);
        let receiver = self.values.with_variables_inlined(nodes_on_line.find(is_the_call)?.receiver()?)?;
        if simple_name(&receiver.ty) == "Object" { None } else { Some(receiver) }
    }
}
