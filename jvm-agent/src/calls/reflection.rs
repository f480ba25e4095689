//! Reads a reflected method or constructor. JNI's own way to do so would initialise its class.

use firsthand_classfile::access;
use firsthand_rundata::MethodRef;

use crate::vm::{Env, Object};

/// The method, and whether the receiver's class chooses its implementation.
pub fn method_of(env: &Env, member: Object<'_>) -> Option<(MethodRef, bool)> {
    let descriptor_of = |env: &Env, class: Object<'_>| env.descriptor(env.as_class(class)?);
    if let Some(class) = env.as_class(member) {
        return Some((
            MethodRef { class: env.class_name(class)?.into(), name: "<init>".into(), descriptor: "()V".into() },
            false,
        ));
    }
    let class = env.class_name(env.as_class(env.get(member, c"getDeclaringClass", c"()Ljava/lang/Class;")?)?)?.into();
    let mut parameters = String::new();
    env.for_each(member, c"getParameterTypes", c"()[Ljava/lang/Class;", |env, parameter| {
        parameters.extend(descriptor_of(env, parameter));
    });
    if env.class_name(env.class_of(member)?)? == "java/lang/reflect/Constructor" {
        return Some((MethodRef { class, name: "<init>".into(), descriptor: format!("({parameters})V") }, false));
    }
    let returns = descriptor_of(env, env.get(member, c"getReturnType", c"()Ljava/lang/Class;")?)?;
    let is_virtual = env.get_int(member, c"getModifiers")? as u16 & (access::STATIC | access::PRIVATE) == 0;
    let name = env.get_text(member, c"getName")?;
    Some((MethodRef { class, name, descriptor: format!("({parameters}){returns}") }, is_virtual))
}
