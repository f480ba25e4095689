//! JVMTI: the names of classes and methods, stacks, threads and tags.

use std::ffi::CStr;
use std::ptr::null_mut;

use jni::jni_str;
use jni::objects::{JClass, JObject};
use jni::refs::Reference;
use jvmti_bindings::sys::jni::{jint, jmethodID, jobject};
use jvmti_bindings::sys::jvmti::jvmtiFrameInfo;

use super::env::Env;
use super::jvmti::call_jvmti;

/// A method that has been seen on a stack. The JVM does not reuse these, and rejects one whose class is gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MethodId(usize);

#[derive(Debug)]
pub struct MethodInfo<'local> {
    pub class: JClass<'local>,
    pub name: String,
    pub descriptor: String,
    pub access: u16,
}

// SAFETY, for every block in this file: a reference is live or null, which JVMTI rejects, and each pointer that JVMTI
// fills is read only after it reported success. The references that it returns are local ones of the current frame.
#[allow(clippy::undocumented_unsafe_blocks)]
impl<'local> Env<'_, 'local> {
    /// The class as a field descriptor, such as `La/B;` or `I`.
    pub fn descriptor(&self, class: &JClass) -> Option<String> {
        let mut text = null_mut();
        unsafe {
            call_jvmti!(self.jvmti, GetClassSignature, raw(class), &mut text, null_mut())?;
            Some(self.jvmti.take_string(text))
        }
    }

    /// The internal name of the class; for an array, its descriptor.
    pub fn class_name(&self, class: &JClass) -> Option<String> {
        let descriptor = self.descriptor(class)?;
        match descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';')) {
            Some(name) => Some(name.to_owned()),
            None => Some(descriptor),
        }
    }

    /// The internal name of the object's class.
    pub fn class_name_of(&mut self, object: &JObject) -> Option<String> {
        let class = self.class_of(object)?;
        self.class_name(&class)
    }

    pub fn interfaces(&mut self, class: &JClass) -> Vec<JClass<'local>> {
        let jvmti = self.jvmti;
        unsafe {
            self.list::<JClass>(|count, list| call_jvmti!(jvmti, GetImplementedInterfaces, raw(class), count, list))
        }
    }

    /// Rewrites those classes again that are loaded already and that `is_wanted` picks by name. Returns the names of
    /// those that the JVM refused.
    pub fn retransform(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let jvmti = self.jvmti;
        let retransform = |classes: &[JClass]| {
            let classes: Vec<jobject> = classes.iter().map(|class| raw(class)).collect();
            unsafe { call_jvmti!(jvmti, RetransformClasses, classes.len() as jint, classes.as_ptr()) }.is_some()
        };
        let refused = self.with_local_frame(4096, |env| {
            let loaded = unsafe { env.list::<JClass>(|count, list| call_jvmti!(jvmti, GetLoadedClasses, count, list)) };
            let mut classes = Vec::new();
            for class in loaded {
                if env.class_name(&class).is_some_and(|name| is_wanted(&name)) {
                    classes.push(class);
                } else {
                    // `-Xcheck:jni` would count it against the frame of each callback.
                    env.jni.delete_local_ref(class);
                }
            }
            // Each call stops the JVM and looks through all its classes, but one bad class fails the whole call.
            if retransform(&classes) {
                return Vec::new();
            }
            classes.retain(|class| !retransform(std::slice::from_ref(class)));
            classes.iter().filter_map(|class| env.class_name(class)).collect()
        });
        refused.unwrap_or_else(|| vec!["any class".to_owned()])
    }

    /// Calls `visit` with each live platform thread and its id.
    pub fn for_each_thread(&mut self, mut visit: impl FnMut(&mut Env, &JObject, i64)) {
        let jvmti = self.jvmti;
        self.with_local_frame(1024, |env| {
            let threads = unsafe { env.list::<JObject>(|count, list| call_jvmti!(jvmti, GetAllThreads, count, list)) };
            for thread in threads {
                env.with_local_frame(16, |env| {
                    if let Some(id) = env.thread_id(&thread) {
                        visit(env, &thread, id);
                    }
                });
            }
        });
    }

    pub fn current_thread_name(&mut self) -> Option<String> {
        let mut thread = null_mut();
        let thread = unsafe {
            call_jvmti!(self.jvmti, GetCurrentThread, &mut thread)?;
            JObject::from_raw(self.jni, thread.cast())
        };
        self.call_string(&thread, jni_str!("getName"))
    }

    /// The innermost `limit` frames of a thread, by default the current one.
    pub fn stack(&self, thread: Option<&JObject>, limit: usize) -> Vec<MethodId> {
        let thread = thread.map_or(null_mut(), raw);
        let mut frames = Vec::<jvmtiFrameInfo>::with_capacity(limit);
        let mut count = 0;
        unsafe {
            if call_jvmti!(self.jvmti, GetStackTrace, thread, 0, limit as jint, frames.as_mut_ptr(), &mut count)
                .is_some()
            {
                frames.set_len(count as usize);
            }
        }
        frames.iter().map(|frame| MethodId(frame.method as usize)).collect()
    }

    pub fn method_info(&mut self, MethodId(method): MethodId) -> Option<MethodInfo<'local>> {
        let method = method as jmethodID;
        let mut class = null_mut();
        let mut access = 0;
        let mut name = null_mut();
        let mut descriptor = null_mut();
        unsafe {
            call_jvmti!(self.jvmti, GetMethodDeclaringClass, method, &mut class)?;
            call_jvmti!(self.jvmti, GetMethodModifiers, method, &mut access)?;
            call_jvmti!(self.jvmti, GetMethodName, method, &mut name, &mut descriptor, null_mut())?;
            Some(MethodInfo {
                class: JClass::from_raw(self.jni, class.cast()),
                name: self.jvmti.take_string(name),
                descriptor: self.jvmti.take_string(descriptor),
                access: access as u16,
            })
        }
    }

    /// The number that the agent has attached to an object; 0 if none. It does not keep the object alive.
    pub fn tag(&self, object: &JObject) -> i64 {
        let mut tag = 0;
        unsafe { call_jvmti!(self.jvmti, GetTag, raw(object), &mut tag) };
        tag
    }

    pub fn set_tag(&self, object: &JObject, tag: i64) {
        unsafe { call_jvmti!(self.jvmti, SetTag, raw(object), tag) };
    }

    pub fn identity_hash(&self, object: &JObject) -> i32 {
        let mut hash = 0;
        unsafe { call_jvmti!(self.jvmti, GetObjectHashCode, raw(object), &mut hash) };
        hash
    }

    /// A property that the JVM itself sets.
    pub fn vm_property(&self, name: &CStr) -> Option<String> {
        let mut text = null_mut();
        unsafe {
            call_jvmti!(self.jvmti, GetSystemProperty, name.as_ptr(), &mut text)?;
            Some(self.jvmti.take_string(text))
        }
    }

    /// # Safety
    /// `fill` calls a JVMTI function that returns a count and a list of references to instances of `T`.
    unsafe fn list<T: Reference>(
        &mut self,
        fill: impl FnOnce(*mut jint, *mut *mut jobject) -> Option<()>,
    ) -> Vec<T::Kind<'local>> {
        let mut count = 0;
        let mut list = null_mut();
        if fill(&mut count, &mut list).is_none() || list.is_null() {
            return Vec::new();
        }
        unsafe {
            let references = std::slice::from_raw_parts(list, count as usize);
            let objects = references.iter().map(|reference| T::kind_from_raw(reference.cast())).collect();
            call_jvmti!(self.jvmti, Deallocate, list.cast());
            objects
        }
    }
}

/// The reference in the type that the JVMTI bindings give it.
fn raw(object: &JObject) -> jobject {
    object.as_raw().cast()
}
