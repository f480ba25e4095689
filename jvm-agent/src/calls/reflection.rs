//! Reads a reflected method or constructor. JNI's own way to do so would initialise its class.

use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_rundata::MethodRef;
use jni::{jni_sig, jni_str};

use super::site::Invocation;
use crate::vm::{Env, JObject};

/// `member` is a `Method`, a `Constructor`, or the `Class` on which `newInstance` is called.
pub fn invocation_of(env: &mut Env, member: &JObject) -> Option<Invocation> {
    if let Some(class) = env.as_class(member) {
        return Some(constructor(env.class_name(&class)?, ""));
    }
    let declaring_class = env.call_object(member, jni_str!("getDeclaringClass"), jni_sig!("()Ljava/lang/Class;"))?;
    let class = env.class_name(&*env.as_class(&declaring_class)?)?;
    let parameters = parameter_descriptors(env, member);
    if env.class_name_of(member)? == "java/lang/reflect/Constructor" {
        return Some(constructor(class, &parameters));
    }
    let return_type = env.call_object(member, jni_str!("getReturnType"), jni_sig!("()Ljava/lang/Class;"))?;
    let descriptor = format!("({parameters}){}", descriptor_of(env, &return_type)?);
    let modifiers = env.call_int(member, jni_str!("getModifiers"))? as u16;
    let name = env.call_string(member, jni_str!("getName"))?;
    Some(Invocation {
        method: Arc::new(MethodRef { class: class.into(), name, descriptor }),
        is_virtual: modifiers & (access::STATIC | access::PRIVATE) == 0,
    })
}

fn constructor(class: String, parameters: &str) -> Invocation {
    let method = MethodRef { class: class.into(), name: "<init>".into(), descriptor: format!("({parameters})V") };
    Invocation { method: Arc::new(method), is_virtual: false }
}

fn parameter_descriptors(env: &mut Env, member: &JObject) -> String {
    let mut descriptors = String::new();
    if let Some(types) = env.call_object(member, jni_str!("getParameterTypes"), jni_sig!("()[Ljava/lang/Class;")) {
        env.for_each_in_array(&types, |env, parameter| {
            descriptors += &descriptor_of(env, parameter).unwrap_or_default()
        });
    }
    descriptors
}

fn descriptor_of(env: &Env, class: &JObject) -> Option<String> {
    let class = env.as_class(class)?;
    env.descriptor(&class)
}
