//! JNI: objects, classes and calls into Java.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

use firsthand_classfile::{decode_modified_utf8, encode_modified_utf8};
use jvmti_bindings::sys::jni;

use super::{Class, Env, Lane, Object, Thread, call_jni, raw_or_null};

// SAFETY, for every block in this file: `self.jni` belongs to the current thread, `Object` and `Class` are live
// references by construction, and no exception is pending, since each call that can throw is followed by `checked`.
#[allow(clippy::undocumented_unsafe_blocks)]
impl Env {
    /// Runs `work` with room for `count` references, and frees them afterwards.
    pub fn scoped<T>(&self, count: usize, work: impl FnOnce(&Env) -> T) -> T {
        let pushed = self.checked(unsafe { call_jni!(self, PushLocalFrame, count.min(60_000) as i32) }) == Some(0);
        // Like `self`, but borrowed for a shorter time, so that no reference can leave.
        let result = work(&Env { jni: self.jni, tool: self.tool });
        if pushed {
            unsafe { call_jni!(self, PopLocalFrame, null_mut()) };
        }
        result
    }

    /// Defines a class, and says whether that worked.
    pub fn define_class(&self, loader: Option<Object<'_>>, bytes: &[u8]) -> bool {
        let (data, length) = (bytes.as_ptr().cast(), bytes.len() as i32);
        self.object(unsafe { call_jni!(self, DefineClass, null(), raw_or_null(loader), data, length) }).is_some()
    }

    /// Finds a class of the boot loader, and initialises it.
    pub fn find_class(&self, name: &str) -> Option<Class<'_>> {
        let name = CString::new(encode_modified_utf8(name)).ok()?;
        self.object(unsafe { call_jni!(self, FindClass, name.as_ptr()) }).map(Class)
    }

    pub fn class_of(&self, object: Object<'_>) -> Option<Class<'_>> {
        self.object(unsafe { call_jni!(self, GetObjectClass, object.raw()) }).map(Class)
    }

    pub fn superclass(&self, class: Class<'_>) -> Option<Class<'_>> {
        self.object(unsafe { call_jni!(self, GetSuperclass, class.0.raw()) }).map(Class)
    }

    /// The object as a class, if it is one.
    pub fn as_class<'a>(&self, object: Object<'a>) -> Option<Class<'a>> {
        self.is(object, "java/lang/Class").then_some(Class(object))
    }

    /// Calls a method that takes nothing and returns an object.
    pub fn get(&self, object: Object<'_>, name: &CStr, descriptor: &CStr) -> Option<Object<'_>> {
        let returns_object = matches!(descriptor.to_bytes(), [b'(', b')', b'L' | b'[', ..]);
        let method = self.method(object, name, descriptor).filter(|_| returns_object)?;
        self.object(unsafe { call_jni!(self, CallObjectMethodA, object.raw(), method, null()) })
    }

    pub fn get_text(&self, object: Object<'_>, name: &CStr) -> Option<String> {
        let string = self.get(object, name, c"()Ljava/lang/String;")?.raw();
        let chars = self.checked(unsafe { call_jni!(self, GetStringUTFChars, string, null_mut()) })?;
        let text = (!chars.is_null())
            .then(|| decode_modified_utf8(unsafe { CStr::from_ptr(chars) }.to_bytes()).into_owned())?;
        unsafe { call_jni!(self, ReleaseStringUTFChars, string, chars) };
        Some(text)
    }

    pub fn get_int(&self, object: Object<'_>, name: &CStr) -> Option<i32> {
        let method = self.method(object, name, c"()I")?;
        self.checked(unsafe { call_jni!(self, CallIntMethodA, object.raw(), method, null()) })
    }

    pub fn get_bool(&self, object: Object<'_>, name: &CStr) -> Option<bool> {
        let method = self.method(object, name, c"()Z")?;
        self.checked(unsafe { call_jni!(self, CallBooleanMethodA, object.raw(), method, null()) } != 0)
    }

    /// Calls a method that returns an array of objects, and then `visit` on each of them.
    pub fn for_each(
        &self,
        object: Object<'_>,
        name: &CStr,
        descriptor: &CStr,
        mut visit: impl FnMut(&Env, Object<'_>),
    ) {
        let Some(array) =
            descriptor.to_bytes().starts_with(b"()[L").then(|| self.get(object, name, descriptor)).flatten()
        else {
            return;
        };
        for index in 0..unsafe { call_jni!(self, GetArrayLength, array.raw()) } {
            self.scoped(32, |env| {
                let element = env.object(unsafe { call_jni!(env, GetObjectArrayElement, array.raw(), index) });
                element.into_iter().for_each(|element| visit(env, element));
            });
        }
    }

    /// What an `Optional` that a method returns holds.
    pub fn get_optional(&self, object: Object<'_>, name: &CStr) -> Option<Object<'_>> {
        let optional = self.get(object, name, c"()Ljava/util/Optional;")?;
        self.get_bool(optional, c"isPresent")?.then(|| self.get(optional, c"get", c"()Ljava/lang/Object;"))?
    }

    /// Calls a static method that takes and returns nothing.
    pub fn run_static(&self, class: Class<'_>, name: &CStr) -> Option<()> {
        let method =
            self.checked(unsafe { call_jni!(self, GetStaticMethodID, class.0.raw(), name.as_ptr(), c"()V".as_ptr()) })?;
        unsafe { call_jni!(self, CallStaticVoidMethodA, class.0.raw(), method, null()) };
        self.checked(())
    }

    /// Keeps the lane that a static method returns.
    pub fn lane_from(&self, class: Class<'_>, name: &CStr) -> Option<Lane> {
        let method = self
            .checked(unsafe { call_jni!(self, GetStaticMethodID, class.0.raw(), name.as_ptr(), c"()[[Z".as_ptr()) })?;
        let lane = self.object(unsafe { call_jni!(self, CallStaticObjectMethodA, class.0.raw(), method, null()) })?;
        unsafe { Object::new(call_jni!(self, NewGlobalRef, lane.raw())) }.map(Lane)
    }

    pub(super) fn thread_id(&self, thread: Object<'_>) -> Option<i64> {
        let field = self.thread_field(c"tid", c"J")?;
        Some(unsafe { call_jni!(self, GetLongField, thread.raw(), field) })
    }

    pub fn has_context_loader(&self, thread: Thread<'_>) -> bool {
        let field = self.thread_field(c"contextClassLoader", c"Ljava/lang/ClassLoader;");
        field.and_then(|field| self.object(unsafe { call_jni!(self, GetObjectField, thread.0.raw(), field) })).is_some()
    }

    fn thread_field(&self, name: &CStr, descriptor: &CStr) -> Option<jni::jfieldID> {
        let class = self.find_class("java/lang/Thread")?.0.raw();
        self.checked(unsafe { call_jni!(self, GetFieldID, class, name.as_ptr(), descriptor.as_ptr()) })
    }

    fn is(&self, object: Object<'_>, class: &str) -> bool {
        self.find_class(class)
            .is_some_and(|class| unsafe { call_jni!(self, IsInstanceOf, object.raw(), class.0.raw()) } != 0)
    }

    fn method(&self, object: Object<'_>, name: &CStr, descriptor: &CStr) -> Option<jni::jmethodID> {
        let class = self.class_of(object)?.0.raw();
        let method = self.checked(unsafe { call_jni!(self, GetMethodID, class, name.as_ptr(), descriptor.as_ptr()) });
        unsafe { call_jni!(self, DeleteLocalRef, class) };
        method
    }

    /// Wraps the local reference that a JNI function has just returned.
    pub(super) fn object(&self, raw: jni::jobject) -> Option<Object<'_>> {
        self.checked(raw).and_then(|raw| unsafe { Object::new(raw) })
    }

    /// The result of a JNI function, unless it threw.
    pub(super) fn checked<T>(&self, result: T) -> Option<T> {
        if unsafe { call_jni!(self, ExceptionCheck) } == 0 {
            return Some(result);
        }
        unsafe { call_jni!(self, ExceptionClear) };
        None
    }
}
