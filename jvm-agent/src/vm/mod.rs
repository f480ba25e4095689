//! A safe face on the parts of JNI and JVMTI that the agent uses.
//!
//! Every call here clears any Java exception that it causes and answers `None`, so nothing of ours reaches a test.

mod entry;
mod flags;
mod objects;
mod options;
mod tool;

use std::marker::PhantomData;
use std::ptr::NonNull;

use jvmti_bindings::sys::{jni, jvmti};

pub use options::path_from;
pub use tool::{MethodId, Thread};

/// Calls a JNI function. The caller answers for the arguments.
macro_rules! call_jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => { ((**$env.jni).$function)($env.jni $(, $argument)*) };
}

/// Calls a JVMTI function, and gives `Some(())` if it succeeded. The caller answers for the arguments.
macro_rules! call_jvmti {
    ($tool:expr, $function:ident $(, $argument:expr)*) => {
        (*(*$tool).functions).$function.filter(|call| call($tool $(, $argument)*) == jvmti::jvmtiError::NONE).map(drop)
    };
}
use {call_jni, call_jvmti};

/// The JVM as the current thread sees it during one call into the agent.
#[derive(Debug)]
pub struct Env {
    jni: *mut jni::JNIEnv,
    tool: *mut jvmti::jvmtiEnv,
}

/// A reference to a Java object, valid for `'a`.
#[derive(Debug, Clone, Copy)]
pub struct Object<'a>(NonNull<std::ffi::c_void>, PhantomData<&'a ()>);

/// A reference known to be a `java.lang.Class`.
#[derive(Debug, Clone, Copy)]
pub struct Class<'a>(Object<'a>);

/// A `boolean[][]` that stays alive as long as the JVM.
#[derive(Debug, Clone, Copy)]
pub struct Lane(Object<'static>);

// SAFETY: a lane holds a global reference, which any thread may use.
unsafe impl Send for Lane {}

impl Object<'_> {
    /// # Safety
    /// `raw` is null or a JNI reference that outlives the result.
    unsafe fn new(raw: jni::jobject) -> Option<Self> {
        NonNull::new(raw).map(|pointer| Self(pointer, PhantomData))
    }

    fn raw(self) -> jni::jobject {
        self.0.as_ptr()
    }
}

fn raw_or_null(object: Option<Object<'_>>) -> jni::jobject {
    object.map_or(std::ptr::null_mut(), Object::raw)
}
