//! JVMTI: names, stacks, threads and tags.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use firsthand_classfile::decode_modified_utf8;
use jvmti_bindings::sys::{jni, jvmti};

use super::{Class, Env, Object, call_jvmti};

/// A method that has been seen on a stack. The JVM does not reuse these, and rejects one whose class is gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MethodId(usize);

/// A thread other than the current one.
#[derive(Debug, Clone, Copy)]
pub struct Thread<'a>(pub(super) Object<'a>);

// SAFETY, for every block in this file: `self.tool` lives as long as the JVM, references are live by construction, and
// each pointer that JVMTI fills is read only after it reported success.
#[allow(clippy::undocumented_unsafe_blocks)]
impl Env {
    /// The class as a field descriptor, such as `La/B;` or `I`.
    pub fn descriptor(&self, class: Class<'_>) -> Option<String> {
        let mut text = null_mut();
        unsafe {
            call_jvmti!(self.tool, GetClassSignature, class.0.raw(), &mut text, null_mut())
                .map(|()| self.take_text(text))
        }
    }

    /// The internal name of the class; for an array, its descriptor.
    pub fn class_name(&self, class: Class<'_>) -> Option<String> {
        let descriptor = self.descriptor(class)?;
        Some(
            descriptor
                .strip_prefix('L')
                .and_then(|name| name.strip_suffix(';'))
                .map(str::to_owned)
                .unwrap_or(descriptor),
        )
    }

    pub fn interfaces(&self, class: Class<'_>) -> Vec<Class<'_>> {
        let list = self.list(|count, list| unsafe {
            call_jvmti!(self.tool, GetImplementedInterfaces, class.0.raw(), count, list)
        });
        list.into_iter().map(Class).collect()
    }

    /// Rewrites those classes again that are loaded already and that `wanted` picks by name.
    pub fn retransform(&self, wanted: impl Fn(&str) -> bool) {
        self.scoped(4096, |env| {
            for class in env.list(|count, list| unsafe { call_jvmti!(env.tool, GetLoadedClasses, count, list) }) {
                if env.class_name(Class(class)).is_some_and(|name| wanted(&name)) {
                    unsafe { call_jvmti!(env.tool, RetransformClasses, 1, &class.raw()) };
                }
            }
        });
    }

    /// Calls `visit` with each live platform thread and its id.
    pub fn for_each_thread(&self, mut visit: impl FnMut(&Env, Thread<'_>, i64)) {
        self.scoped(1024, |env| {
            for thread in env.list(|count, list| unsafe { call_jvmti!(env.tool, GetAllThreads, count, list) }) {
                env.scoped(16, |env| env.thread_id(thread).into_iter().for_each(|id| visit(env, Thread(thread), id)));
            }
        });
    }

    pub fn current_thread_name(&self) -> Option<String> {
        let mut thread = null_mut();
        unsafe { call_jvmti!(self.tool, GetCurrentThread, &mut thread) }?;
        self.get_text(self.object(thread)?, c"getName")
    }

    /// The innermost `limit` frames of a thread, by default the current one.
    pub fn stack(&self, thread: Option<Thread<'_>>, limit: usize) -> Vec<MethodId> {
        let thread = thread.map_or(null_mut(), |thread| thread.0.raw());
        let mut frames = Vec::<jvmti::jvmtiFrameInfo>::with_capacity(limit);
        let mut count = 0;
        if unsafe { call_jvmti!(self.tool, GetStackTrace, thread, 0, limit as i32, frames.as_mut_ptr(), &mut count) }
            .is_some()
        {
            unsafe { frames.set_len(count as usize) };
        }
        frames.iter().map(|frame| MethodId(frame.method as usize)).collect()
    }

    /// The class, name, descriptor and access flags of a method.
    pub fn method_info(&self, method: MethodId) -> Option<(Class<'_>, String, String, u16)> {
        let method = method.0 as jni::jmethodID;
        let (mut class, mut name, mut descriptor, mut access) = (null_mut(), null_mut(), null_mut(), 0);
        unsafe {
            call_jvmti!(self.tool, GetMethodDeclaringClass, method, &mut class)?;
            call_jvmti!(self.tool, GetMethodModifiers, method, &mut access)?;
            call_jvmti!(self.tool, GetMethodName, method, &mut name, &mut descriptor, null_mut())?;
            let (name, descriptor) = (self.take_text(name), self.take_text(descriptor));
            Some((Class(Object::new(class)?), name, descriptor, access as u16))
        }
    }

    /// The number that the agent has attached to an object; 0 if none. It does not keep the object alive.
    pub fn tag(&self, object: Object<'_>) -> i64 {
        let mut tag = 0;
        unsafe { call_jvmti!(self.tool, GetTag, object.raw(), &mut tag) };
        tag
    }

    pub fn set_tag(&self, object: Object<'_>, tag: i64) {
        unsafe { call_jvmti!(self.tool, SetTag, object.raw(), tag) };
    }

    pub fn identity_hash(&self, object: Object<'_>) -> i32 {
        let mut hash = 0;
        unsafe { call_jvmti!(self.tool, GetObjectHashCode, object.raw(), &mut hash) };
        hash
    }

    /// A property that the JVM itself sets.
    pub fn vm_property(&self, name: &CStr) -> Option<String> {
        let mut text = null_mut();
        unsafe { call_jvmti!(self.tool, GetSystemProperty, name.as_ptr(), &mut text).map(|()| self.take_text(text)) }
    }

    fn list(&self, fill: impl FnOnce(*mut jni::jint, *mut *mut jni::jobject) -> Option<()>) -> Vec<Object<'_>> {
        let (mut count, mut list) = (0, null_mut());
        if fill(&mut count, &mut list).is_none() || list.is_null() {
            return Vec::new();
        }
        let objects = unsafe {
            std::slice::from_raw_parts(list, count as usize).iter().filter_map(|raw| Object::new(*raw)).collect()
        };
        unsafe { call_jvmti!(self.tool, Deallocate, list.cast()) };
        objects
    }

    /// # Safety
    /// `text` is a string that JVMTI allocated, and is not used again.
    unsafe fn take_text(&self, text: *mut c_char) -> String {
        let owned = decode_modified_utf8(unsafe { CStr::from_ptr(text) }.to_bytes()).into_owned();
        unsafe { call_jvmti!(self.tool, Deallocate, text.cast()) };
        owned
    }
}
