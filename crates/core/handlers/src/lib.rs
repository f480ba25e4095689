//! Which methods a framework calls for a request or a message, and by which route. The agent and the analysis both ask
//! here.

mod declaration;
mod functional;
mod helpers;
mod listeners;
mod route;
mod types;
mod web;

use firsthand_classfile::{ClassFile, Result};
use firsthand_rundata::{Handler, Trigger};

pub use declaration::is_either_edition;
pub use functional::{FunctionalRoute, functional_routes, takes_server_request};
pub use route::leads_to;
pub use types::{TypeFile, Types, is_platform};

use crate::declaration::{Declaration, Lineage};

/// What a method is to frameworks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Role {
    Handler(Handler),
    /// A framework calls it on the way to a handler, or back: a `@ModelAttribute` method, a validator.
    Helper,
    /// Any other method that overrides a library's.
    LibraryOverride,
}

/// For each of the class's methods, its role. `custom` are the user's annotations that make a handler.
pub fn roles(class: &ClassFile<'_>, types: &Types<'_>, custom: &[String]) -> Result<Vec<Option<Role>>> {
    let lineage = Lineage::of(class, types)?;
    let functional_lambdas = functional::lambdas(class)?;
    let mut roles = Vec::with_capacity(class.methods.len());
    for member in &class.methods {
        let role = if functional_lambdas.contains(&member.signature()) {
            Some(Role::Handler(Handler { trigger: Trigger::Request, routes: Vec::new() }))
        } else {
            lineage.declaration(member)?.and_then(|method| role(&method, custom))
        };
        roles.push(role);
    }
    Ok(roles)
}

fn role(method: &Declaration<'_>, custom: &[String]) -> Option<Role> {
    if let Some(handler) = web::handler(method).or_else(|| listeners::handler(method)) {
        return Some(Role::Handler(handler));
    }
    if method.annotations.iter().any(|annotation| is_named(&annotation.name, custom)) {
        return Some(Role::Handler(Handler { trigger: Trigger::Custom, routes: Vec::new() }));
    }
    if helpers::is_helper(method) {
        return Some(Role::Helper);
    }
    method.overrides_library.then_some(Role::LibraryOverride)
}

/// Whether an annotation, given by its internal name, has one of the user's simple or qualified names.
pub fn is_named(annotation: &str, names: &[String]) -> bool {
    names.iter().any(|name| {
        let name = name.trim().trim_start_matches('@').replace('$', ".");
        let qualified = annotation.replace(['/', '$'], ".");
        qualified == name || qualified.rsplit('.').next() == Some(&name)
    })
}
