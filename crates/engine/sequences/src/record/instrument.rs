//! Chooses the methods and constructors that get hooks.

use std::collections::BTreeSet;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, access};
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::package_of;
use firsthand_worker::{Error, Result};

use super::hooks;
use crate::classes;
use crate::executor::MemberInfo;
use crate::inspect::class_chain;

#[derive(Debug, Clone, Copy)]
pub struct RecorderOptions<'a> {
    /// Only instances of exactly this class are recorded.
    pub class: &'a str,
    /// The methods that count as calls.
    pub methods: &'a [MemberInfo],
    /// The names of public methods without parameters that are called in each new state. They must be
    /// [pure](crate::is_pure).
    pub observers: &'a [String],
    /// Classes whose constructors and static methods are noted, so that what they make can be made again.
    pub suppliers: &'a BTreeSet<String>,
    /// Fields that are no part of any state, each by its name or as `Class.name`.
    pub ignored_fields: &'a [String],
}

/// The path and the bytes of each.
pub fn instrumented_classes(bytecode: &Bytecode<'_>, options: &RecorderOptions<'_>) -> Result<Vec<(String, Vec<u8>)>> {
    let mut needed: BTreeSet<_> = class_chain(bytecode, options.class).map(|class| binary_name(class.name())).collect();
    needed.extend(options.methods.iter().map(|method| method.member.owner.clone()));
    let mut files = Vec::new();
    for name in needed.union(options.suppliers) {
        let Some(class) = bytecode.get(name) else { continue };
        let rewritten = classes::rewrite(class, |class| {
            hook_declared_methods(class, name, options)?;
            if name == options.class {
                hook_library_methods(class, options, bytecode)?;
            }
            Ok(())
        });
        match rewritten {
            // Its objects merely cannot be made again.
            Err(Error::Rewrite { .. }) if !needed.contains(name) => {}
            file => files.push(file?),
        }
    }
    Ok(files)
}

fn hook_declared_methods(
    class: &mut ClassFile<'_>,
    class_name: &str,
    options: &RecorderOptions<'_>,
) -> firsthand_classfile::Result<()> {
    let is_supplier =
        (class_name == options.class || options.suppliers.contains(class_name)) && !class.is(access::ENUM);
    let is_in_package_of_tests = package_of(class_name) == package_of(options.class);
    for position in 0..class.methods.len() {
        let method = &class.methods[position];
        let is_accessible = if is_in_package_of_tests {
            !method.is(access::PRIVATE)
        } else {
            method.is(access::PUBLIC) && class.is(access::PUBLIC)
        };
        let is_replayable = is_supplier && is_accessible && !method.is(access::SYNTHETIC);
        let counts_as_call = options.methods.iter().any(|MemberInfo { member, .. }| {
            member.owner == class_name && member.has_signature(method.name(), method.descriptor())
        });
        // Kotlin fills in default arguments in a synthetic constructor, and then calls the real one.
        let is_real_constructor = method.name() == "<init>" && !method.is(access::SYNTHETIC);
        let is_factory = method.is(access::STATIC) && is_replayable && gives_object(method.descriptor());
        if is_real_constructor || is_factory {
            hooks::hook_creator(class, position, is_replayable)?;
        } else if counts_as_call {
            hooks::hook_method(class, position, options.class)?;
        }
    }
    Ok(())
}

/// The methods that the class inherits from a library, which is not changed, get an override with the hooks.
fn hook_library_methods(
    class: &mut ClassFile<'_>,
    options: &RecorderOptions<'_>,
    bytecode: &Bytecode<'_>,
) -> firsthand_classfile::Result<()> {
    for MemberInfo { member, can_be_overridden, .. } in options.methods {
        if !can_be_overridden || bytecode.get(&member.owner).is_some() {
            continue;
        }
        // A bridge may be there already, which makes a method public.
        let bridge = class.methods.iter().position(|method| member.has_signature(method.name(), method.descriptor()));
        let position = match bridge {
            Some(position) => position,
            None => hooks::add_forwarding_override(class, member)?,
        };
        hooks::hook_method(class, position, options.class)?;
    }
    Ok(())
}

/// Texts and boxes do not count, since they are written as literals anyway.
fn gives_object(descriptor: &str) -> bool {
    descriptor.rsplit_once(')').is_some_and(|(_, result)| result.starts_with('L') && !result.starts_with("Ljava/lang/"))
}
