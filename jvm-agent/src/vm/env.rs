//! The current thread's access to the JVM: its frames of local references, and its exceptions.

use jni::errors::Result;
use jni::exceptions::{
    JArrayIndexOutOfBoundsException, JClassCircularityError, JClassFormatError, JClassNotFoundException,
    JExceptionInInitializerError, JLinkageError, JNoClassDefFoundError, JNoSuchFieldError, JNoSuchMethodError,
    JOutOfMemoryError, JSecurityException,
};
use jni::objects::{JBooleanArray, JClass, JClassLoader, JObject, JObjectArray, JString, JThread};
use jni::refs::{LoaderContext, Reference};

use super::jvmti::Jvmti;

/// The JVM as the current thread sees it during one call into the agent. Local references last for `'local`.
#[derive(Debug)]
pub struct Env<'env, 'local> {
    pub(super) jni: &'env mut jni::Env<'local>,
    pub(super) jvmti: Jvmti,
}

/// A class that the JVM is about to define.
#[derive(Debug)]
pub struct LoadingClass<'a> {
    /// In modified UTF-8. A class loader need not say which class it is defining.
    pub name: Option<&'a [u8]>,
    /// Null is the boot loader.
    pub loader: &'a JClassLoader<'a>,
    /// Whether it is loaded already, and an agent is changing it.
    pub is_redefinition: bool,
    pub bytes: &'a [u8],
}

impl<'env, 'local> Env<'env, 'local> {
    pub fn new(jni: &'env mut jni::Env<'local>, jvmti: Jvmti) -> Self {
        Self { jni, jvmti }
    }

    /// Runs `work` with room for `capacity` local references, and frees them afterwards.
    pub fn with_local_frame<T>(&mut self, capacity: usize, work: impl FnOnce(&mut Env) -> T) -> Option<T> {
        let jvmti = self.jvmti;
        let result = self.jni.with_local_frame(capacity, |jni| Ok(work(&mut Env { jni, jvmti })));
        self.checked(result)
    }

    /// Sets aside an exception that the user's code has pending, which `work` would otherwise clear as its own.
    pub fn keeping_pending_exception<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(pending) = self.jni.exception_occurred() else { return work(self) };
        self.jni.exception_clear();
        let result = work(self);
        // The crate reports an exception that it has thrown as an error.
        let _ = self.jni.throw(pending);
        result
    }

    /// Fills the `jni` crate's cache of the classes that it needs for our calls.
    ///
    /// The crate looks up a class when it first casts to it, or tests a failed call's exception against it. It would
    /// ask the thread's context class loader, which may be the user's code, at a time when the stack may be full or the
    /// recorder locked. A new kind of cast or call in this module needs its classes here.
    pub fn preload_jni_classes(&mut self) -> Option<()> {
        self.preload::<JClass>()?;
        self.preload::<JString>()?;
        self.preload::<JThread>()?;
        self.preload::<JObjectArray<JObject>>()?;
        self.preload::<JObjectArray<JBooleanArray>>()?;
        self.preload::<JArrayIndexOutOfBoundsException>()?;
        self.preload::<JClassCircularityError>()?;
        self.preload::<JClassFormatError>()?;
        self.preload::<JClassNotFoundException>()?;
        self.preload::<JExceptionInInitializerError>()?;
        self.preload::<JLinkageError>()?;
        self.preload::<JNoClassDefFoundError>()?;
        self.preload::<JNoSuchFieldError>()?;
        self.preload::<JNoSuchMethodError>()?;
        self.preload::<JOutOfMemoryError>()?;
        self.preload::<JSecurityException>()
    }

    fn preload<T: Reference>(&mut self) -> Option<()> {
        let boot_loader = JClassLoader::default();
        let class = T::lookup_class(self.jni, &LoaderContext::Loader(&boot_loader));
        self.checked(class).map(drop)
    }

    /// The result of a call of the `jni` crate, which leaves some exceptions pending when it fails.
    pub(super) fn checked<T>(&self, result: Result<T>) -> Option<T> {
        if result.is_err() {
            self.jni.exception_clear();
        }
        result.ok()
    }
}
