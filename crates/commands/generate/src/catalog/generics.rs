//! As much of Java's generics as it takes to write calls that compile. Where it errs, the test falls back on raw types.

use firsthand_sequences::{Signature, Type};
use firsthand_testwriter::syntax::{OBJECT, STRING};

use super::{Catalog, Operation};

type Bindings = Vec<(String, Type)>;

/// What is known of a call before its type variables are chosen.
#[derive(Debug, Clone, Copy, Default)]
pub struct Given<'g> {
    pub receiver: Option<&'g Type>,
    /// Where the result is to go.
    pub wanted: Option<&'g Type>,
    /// The types of its first arguments.
    pub arguments: &'g [Option<Type>],
    /// Whether a free variable is rather a number than a text.
    pub prefers_numbers: bool,
}

impl Catalog<'_> {
    /// A type as one of its supertypes: `Collection<String>` for an `ArrayList<String>`.
    pub fn view(&self, ty: &Type, class: &str) -> Option<Type> {
        if ty.class() == class && !matches!(ty, Type::Array(_)) {
            return Some(ty.upper());
        }
        let (ty, own) = (ty.upper(), self.get(ty.class())?);
        let above = own.ancestors.get(class)?;
        if ty.arguments().len() != own.variables.len() {
            return Some(Type::raw(class));
        }
        Some(above.with(&Vec::from_iter(own.variables.iter().map(|it| it.0.clone()).zip(ty.arguments().to_vec()))))
    }

    /// Whether a value of one type can be passed for another, without boxing.
    pub fn fits(&self, ty: &Type, wanted: &Type) -> bool {
        match (ty, wanted.bare()) {
            (Type::Array(own), Type::Array(other)) => own == other || (!own.is_primitive() && self.fits(own, other)),
            (_, Type::Array(_)) => false,
            (_, wanted) if ty.is_primitive() || ty.is_void() || wanted.is_primitive() => ty == wanted,
            (Type::Array(_), wanted) => wanted.class() == OBJECT,
            (_, wanted) if wanted.arguments().is_empty() => self.is_subclass(ty.class(), wanted.class()),
            (_, wanted) => self.view(ty, wanted.class()).is_some_and(|view| {
                view.arguments().iter().zip(wanted.arguments()).all(|(own, other)| match other {
                    Type::Extends(bound) => self.fits(&own.upper(), bound),
                    Type::Super(bound) => !matches!(own, Type::Extends(_)) && self.fits(bound, own.bare()),
                    _ => own == other,
                })
            }),
        }
    }

    /// The types of one call. `None` if only null could be passed, or the result cannot go where it is wanted.
    pub fn instantiate(&self, operation: &Operation, given: Given<'_>) -> Option<Signature> {
        let (member, owner) = (&operation.member, self.get(&operation.member.owner)?);
        let (mut bindings, mut free, mut result) = (Bindings::new(), operation.variables.clone(), &operation.result);
        if let Some(receiver) = given.receiver {
            let view = self.view(receiver, &member.owner)?;
            if view.arguments().len() != owner.variables.len() {
                return Some(self.erased(operation));
            }
            bindings.extend(owner.variables.iter().map(|it| it.0.clone()).zip(view.arguments().to_vec()));
        } else if member.name.starts_with('<') {
            free.extend(owner.variables.clone());
            result = &owner.ancestors[&owner.name];
        }
        let is_free = |name: &str| free.iter().any(|it| it.0 == name);
        if let Some(wanted) = given.wanted {
            self.unify(&self.view(result, wanted.class()).unwrap_or(result.clone()), wanted, &is_free, &mut bindings);
        }
        for (parameter, ty) in
            operation.parameters.iter().zip(given.arguments).filter_map(|it| Some((it.0, it.1.as_ref()?)))
        {
            let view = self.view(ty, parameter.class()).filter(|_| !parameter.arguments().is_empty());
            self.unify(parameter, view.as_ref().unwrap_or(ty), &is_free, &mut bindings);
        }
        for (name, bounds) in &free {
            let bounds = Vec::from_iter(bounds.iter().map(|it| it.with(&bindings)));
            match bindings.iter().find(|it| it.0 == *name) {
                Some((_, ty))
                    if bounds.iter().all(|it| it.class() == OBJECT || self.is_subclass(ty.class(), it.class())) => {}
                Some(_) => return None,
                None => bindings.push((name.clone(), self.choose(&bounds, given.prefers_numbers))),
            }
        }
        // What is left belongs to a class around the owner.
        let settled = |ty: &Type| {
            let ty = ty.with(&bindings);
            if ty.contains(&|it| matches!(it, Type::Variable(_))) { Type::raw(&ty.erased()) } else { ty }
        };
        let parameters = Vec::from_iter(operation.parameters.iter().map(settled));
        let result = self.nameable(settled(result).upper());
        let is_sound = !parameters.iter().any(|it| matches!(it, Type::Extends(_)))
            && given.wanted.is_none_or(|wanted| self.fits(&result, wanted));
        is_sound.then(|| Signature { parameters: parameters.iter().map(|it| it.bare().clone()).collect(), result })
    }

    pub fn erased(&self, Operation { member, .. }: &Operation) -> Signature {
        let parameters = member.parameters().iter().map(|it| Type::raw(it)).collect();
        Signature { parameters, result: self.nameable(Type::raw(&member.result())) }
    }

    fn unify(&self, pattern: &Type, ty: &Type, is_free: &dyn Fn(&str) -> bool, bindings: &mut Bindings) {
        match (pattern.bare(), ty.bare()) {
            // A plain `?` admits anything.
            (_, bound) if matches!(ty, Type::Extends(_)) && bound.class() == OBJECT => {}
            (Type::Variable(name), ty) if is_free(name) && bindings.iter().all(|it| it.0 != *name) => {
                let boxed = Type::box_of(ty.class()).map_or_else(|| ty.clone(), Type::raw);
                bindings.push((name.clone(), boxed));
            }
            (Type::Array(pattern), Type::Array(ty)) if !ty.is_primitive() => self.unify(pattern, ty, is_free, bindings),
            (Type::Class(one, patterns), Type::Class(other, types)) if one == other => {
                patterns.iter().zip(types).for_each(|(pattern, ty)| self.unify(pattern, ty, is_free, bindings));
            }
            _ => {}
        }
    }

    /// A type within the bounds, of which values are easy to write.
    fn choose(&self, bounds: &[Type], prefers_numbers: bool) -> Type {
        let mut easy = [STRING, "java.lang.Integer", "java.util.concurrent.TimeUnit"];
        easy.swap(0, usize::from(prefers_numbers));
        let within =
            |class: &&str| bounds.iter().all(|it| matches!(it, Type::Class(..)) && self.is_subclass(class, it.class()));
        match (easy.into_iter().find(within), bounds.first()) {
            (Some(class), _) => Type::raw(class),
            (None, Some(bound)) if !bound.contains(&|it| matches!(it, Type::Variable(_))) => bound.upper(),
            (None, bound) => Type::raw(bound.map_or(OBJECT, Type::class)),
        }
    }
}
