//! As much of Java's generics as it takes to write calls that compile. Where it errs, the test falls back on raw types.

use firsthand_sequences::{Binding, Signature, Type};
use firsthand_testwriter::syntax::{OBJECT, STRING};

use super::class::{Operation, TypeVariable};
use super::test_cluster::TestCluster;

/// What is known of a call before its type variables are chosen.
#[derive(Debug, Clone, Copy, Default)]
pub struct Constraints<'c> {
    pub receiver: Option<&'c Type>,
    /// The type that the result must be assignable to.
    pub result: Option<&'c Type>,
    /// The types of its first arguments, with `None` for null.
    pub arguments: &'c [Option<Type>],
    /// Whether a variable that nothing constrains is rather a number than a text.
    pub prefers_numbers: bool,
}

/// The type variables of one call, and those of them that have a type so far.
struct Inference {
    free: Vec<TypeVariable>,
    bindings: Vec<Binding>,
}

impl TestCluster<'_> {
    /// The types of one call. `None` if only null could be passed, or the result cannot go where it is wanted.
    pub fn instantiate(&self, operation: &Operation, constraints: Constraints<'_>) -> Option<Signature> {
        let owner = self.get(&operation.member.owner)?;
        let mut inference = Inference { free: operation.variables.clone(), bindings: Vec::new() };
        let mut result = &operation.result;
        if let Some(receiver) = constraints.receiver {
            let receiver = self.as_supertype(receiver, &operation.member.owner)?;
            let is_raw = receiver.arguments().len() != owner.variables.len();
            if is_raw {
                return Some(self.erased_signature(operation));
            }
            inference.bindings = owner.bind(receiver.arguments());
        } else if operation.member.is_creation() {
            inference.free.extend(owner.variables.clone());
            result = &owner.ancestors[&owner.name];
        }

        if let Some(wanted) = constraints.result {
            let supertype = self.as_supertype(result, wanted.class());
            inference.unify(supertype.as_ref().unwrap_or(result), wanted);
        }
        self.infer_from_arguments(&operation.parameters, constraints.arguments, &mut inference);
        self.bind_the_rest(&mut inference, constraints.prefers_numbers)?;

        let parameters: Vec<Type> = operation.parameters.iter().map(|parameter| inference.apply(parameter)).collect();
        let result = self.nameable(inference.apply(result).upper_bound());
        let takes_only_null = parameters.iter().any(|parameter| matches!(parameter, Type::Extends(_)));
        if takes_only_null || constraints.result.is_some_and(|wanted| !self.is_assignable(&result, wanted)) {
            return None;
        }
        let parameters = parameters.iter().map(|parameter| parameter.without_wildcard().clone()).collect();
        Some(Signature { parameters, result })
    }

    pub fn erased_signature(&self, operation: &Operation) -> Signature {
        let Signature { parameters, result } = Signature::erased(&operation.member);
        Signature { parameters, result: self.nameable(result) }
    }

    /// A type as one of its supertypes: `Collection<String>` for an `ArrayList<String>`.
    pub fn as_supertype(&self, ty: &Type, ancestor: &str) -> Option<Type> {
        if ty.class() == ancestor && !ty.is_array() {
            return Some(ty.upper_bound());
        }
        let class = self.get(ty.class())?;
        let supertype = class.ancestors.get(ancestor)?;
        let ty = ty.upper_bound();
        if ty.arguments().len() != class.variables.len() {
            return Some(Type::raw(ancestor));
        }
        Some(supertype.substitute(&class.bind(ty.arguments())))
    }

    /// Whether a value of one type can be passed for another, without boxing.
    pub fn is_assignable(&self, ty: &Type, wanted: &Type) -> bool {
        let wanted = wanted.without_wildcard();
        match (ty, wanted) {
            (Type::Array(element), Type::Array(wanted_element)) => {
                element == wanted_element || (!element.is_primitive() && self.is_assignable(element, wanted_element))
            }
            (_, Type::Array(_)) => false,
            _ if ty.is_primitive() || ty.is_void() || wanted.is_primitive() => ty == wanted,
            (Type::Array(_), _) => wanted.class() == OBJECT,
            _ if wanted.arguments().is_empty() => self.is_subclass(ty.class(), wanted.class()),
            _ => {
                let Some(supertype) = self.as_supertype(ty, wanted.class()) else { return false };
                let mut pairs = supertype.arguments().iter().zip(wanted.arguments());
                pairs.all(|(argument, wanted_argument)| self.is_contained(argument, wanted_argument))
            }
        }
    }

    /// Whether one type argument is contained by another (JLS 4.5.1).
    fn is_contained(&self, argument: &Type, container: &Type) -> bool {
        match container {
            Type::Extends(bound) => self.is_assignable(&argument.upper_bound(), bound),
            Type::Super(_) if matches!(argument, Type::Extends(_)) => false,
            Type::Super(bound) => self.is_assignable(bound, argument.without_wildcard()),
            _ => argument == container,
        }
    }

    fn infer_from_arguments(&self, parameters: &[Type], arguments: &[Option<Type>], inference: &mut Inference) {
        for (parameter, argument) in parameters.iter().zip(arguments) {
            let Some(argument) = argument else { continue };
            match self.as_supertype(argument, parameter.class()) {
                Some(supertype) if !parameter.arguments().is_empty() => inference.unify(parameter, &supertype),
                _ => inference.unify(parameter, argument),
            }
        }
    }

    /// Chooses a type for each variable without one. `None` if one that has a type is out of its bounds.
    fn bind_the_rest(&self, inference: &mut Inference, prefers_numbers: bool) -> Option<()> {
        for variable in &inference.free {
            let bounds: Vec<Type> = variable.bounds.iter().map(|bound| bound.substitute(&inference.bindings)).collect();
            if let Some(ty) = inference.type_of(&variable.name) {
                let admits = |bound: &Type| bound.class() == OBJECT || self.is_subclass(ty.class(), bound.class());
                if !bounds.iter().all(admits) {
                    return None;
                }
            } else {
                let ty = self.choose_within(&bounds, prefers_numbers);
                inference.bindings.push(Binding { variable: variable.name.clone(), ty });
            }
        }
        Some(())
    }

    /// A type within the bounds, of which values are easy to write.
    fn choose_within(&self, bounds: &[Type], prefers_numbers: bool) -> Type {
        let mut easy_classes = [STRING, "java.lang.Integer", "java.util.concurrent.TimeUnit"];
        if prefers_numbers {
            easy_classes.swap(0, 1);
        }
        for class in easy_classes {
            if bounds.iter().all(|bound| matches!(bound, Type::Class(..)) && self.is_subclass(class, bound.class())) {
                return Type::raw(class);
            }
        }
        match bounds.first() {
            Some(bound) if bound.contains(&Type::is_variable) => Type::raw(bound.class()),
            Some(bound) => bound.upper_bound(),
            None => Type::raw(OBJECT),
        }
    }
}

impl Inference {
    fn type_of(&self, variable: &str) -> Option<&Type> {
        self.bindings.iter().find(|binding| binding.variable == variable).map(|binding| &binding.ty)
    }

    fn is_unbound(&self, name: &str) -> bool {
        self.free.iter().any(|variable| variable.name == name) && self.type_of(name).is_none()
    }

    /// Binds the variables in `pattern` to what stands in their place in `ty`.
    fn unify(&mut self, pattern: &Type, ty: &Type) {
        let is_plain_wildcard = matches!(ty, Type::Extends(_)) && ty.without_wildcard().class() == OBJECT;
        if is_plain_wildcard {
            return;
        }
        match (pattern.without_wildcard(), ty.without_wildcard()) {
            (Type::Variable(name), ty) if self.is_unbound(name) => {
                self.bindings.push(Binding { variable: name.clone(), ty: ty.boxed() });
            }
            (Type::Array(pattern), Type::Array(element)) if !element.is_primitive() => self.unify(pattern, element),
            (Type::Class(pattern_class, patterns), Type::Class(class, arguments)) if pattern_class == class => {
                for (pattern, argument) in patterns.iter().zip(arguments) {
                    self.unify(pattern, argument);
                }
            }
            _ => {}
        }
    }

    /// A variable that is left belongs to a class around the owner, and makes the type raw.
    fn apply(&self, ty: &Type) -> Type {
        let ty = ty.substitute(&self.bindings);
        if ty.contains(&Type::is_variable) { Type::raw(&ty.erased()) } else { ty }
    }
}
