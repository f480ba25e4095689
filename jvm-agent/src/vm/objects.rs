//! JNI: objects, classes and calls into Java.

use firsthand_classfile::decode_modified_utf8;
use jni::objects::{JClass, JClassLoader, JObject, JObjectArray, JString, JThread};
use jni::refs::{Cast, LoaderContext, Reference};
use jni::signature::{FieldSignature, MethodSignature};
use jni::strings::{JNIStr, JNIString};
use jni::{JValueOwned, NativeMethod, jni_sig, jni_str};

use super::env::Env;

impl<'local> Env<'_, 'local> {
    /// Defines a class, and says whether that worked. A null loader is the boot loader.
    pub fn define_class(&mut self, loader: &JClassLoader, bytes: &[u8]) -> bool {
        let class = self.jni.define_class(None::<&JNIStr>, loader, bytes);
        let Some(class) = self.checked(class) else { return false };
        self.jni.delete_local_ref(class);
        true
    }

    /// Finds a class of the boot loader, and initialises it.
    pub fn find_class(&mut self, name: &str) -> Option<JClass<'local>> {
        let class = self.jni.find_class(JNIString::new(name));
        self.checked(class)
    }

    pub fn class_of(&mut self, object: &JObject) -> Option<JClass<'local>> {
        let class = self.jni.get_object_class(object);
        self.checked(class)
    }

    pub fn superclass(&mut self, class: &JClass) -> Option<JClass<'local>> {
        let superclass = self.jni.get_superclass(class);
        self.checked(superclass)?
    }

    /// The object as a class, if it is one.
    pub fn as_class<'a>(&self, object: &'a JObject<'a>) -> Option<Cast<'a, 'a, JClass<'a>>> {
        self.checked(self.jni.as_cast::<JClass>(object))
    }

    /// Calls a method that takes nothing and returns an object. `None` also stands for null, or no such method.
    pub fn call_object(
        &mut self,
        object: &JObject,
        name: &JNIStr,
        descriptor: MethodSignature,
    ) -> Option<JObject<'local>> {
        non_null(self.call(object, name, descriptor)?.into_object().ok()?)
    }

    pub fn call_string(&mut self, object: &JObject, name: &JNIStr) -> Option<String> {
        let returned = self.call_object(object, name, jni_sig!("()Ljava/lang/String;"))?;
        self.string(&returned)
    }

    /// The value of a field that is a `String`, whatever its access.
    pub fn string_field(&mut self, object: &JObject, name: &JNIStr) -> Option<String> {
        let value = self.jni.get_field(object, name, jni_sig!("Ljava/lang/String;"));
        let value = non_null(self.checked(value)?.into_object().ok()?)?;
        self.string(&value)
    }

    /// The object as a text, if it is a `String`.
    pub fn string(&mut self, object: &JObject) -> Option<String> {
        let string = self.checked(self.jni.as_cast::<JString>(object))?;
        let chars = self.checked(string.mutf8_chars(self.jni))?;
        Some(decode_modified_utf8(chars.to_bytes()).into_owned())
    }

    pub fn call_int(&mut self, object: &JObject, name: &JNIStr) -> Option<i32> {
        self.call(object, name, jni_sig!("()I"))?.into_int().ok()
    }

    pub fn call_boolean(&mut self, object: &JObject, name: &JNIStr) -> Option<bool> {
        self.call(object, name, jni_sig!("()Z"))?.into_bool().ok()
    }

    /// Calls a method that returns an `Optional`, and gives what that holds.
    pub fn call_optional(&mut self, object: &JObject, name: &JNIStr) -> Option<JObject<'local>> {
        let optional = self.call_object(object, name, jni_sig!("()Ljava/util/Optional;"))?;
        if !self.call_boolean(&optional, jni_str!("isPresent"))? {
            return None;
        }
        self.call_object(&optional, jni_str!("get"), jni_sig!("()Ljava/lang/Object;"))
    }

    /// Calls a static method that takes nothing.
    pub fn call_static(
        &mut self,
        class: &JClass,
        name: &JNIStr,
        descriptor: MethodSignature,
    ) -> Option<JValueOwned<'local>> {
        let returned = self.jni.call_static_method(class, name, descriptor, &[]);
        self.checked(returned)
    }

    /// Whether the IP address of an `InetSocketAddress` is that of one of this machine's interfaces.
    pub fn is_local_address(&mut self, socket_address: &JObject) -> Option<bool> {
        let address = self.call_object(socket_address, jni_str!("getAddress"), jni_sig!("()Ljava/net/InetAddress;"))?;
        let class = self.find_class("java/net/NetworkInterface")?;
        let descriptor = jni_sig!("(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;");
        let found = self.jni.call_static_method(&class, jni_str!("getByInetAddress"), descriptor, &[(&address).into()]);
        Some(!self.checked(found)?.into_object().ok()?.is_null())
    }

    /// Calls `visit` on each element of a `java.util.Collection` that is not null.
    pub fn for_each_in_collection(&mut self, collection: &JObject, visit: impl FnMut(&mut Env, &JObject)) {
        if let Some(array) = self.call_object(collection, jni_str!("toArray"), jni_sig!("()[Ljava/lang/Object;")) {
            self.for_each_in_array(&array, visit);
        }
    }

    /// Calls `visit` on each element of an array of objects that is not null.
    pub fn for_each_in_array(&mut self, array: &JObject, mut visit: impl FnMut(&mut Env, &JObject)) {
        let Some(array) = self.checked(self.jni.as_cast::<JObjectArray>(array)) else { return };
        let length = self.checked(array.len(self.jni)).unwrap_or(0);
        for index in 0..length {
            self.with_local_frame(32, |env| {
                let element = array.get_element(env.jni, index);
                if let Some(element) = env.checked(element).and_then(non_null) {
                    visit(env, &element);
                }
            });
        }
    }

    pub fn has_context_loader(&mut self, thread: &JObject) -> bool {
        let loader = self.thread_field(thread, jni_str!("contextClassLoader"), jni_sig!("Ljava/lang/ClassLoader;"));
        loader.is_some_and(|loader| !loader.is_null())
    }

    /// # Safety
    /// Each function has the signature of its method.
    pub unsafe fn register_natives(&mut self, class: &JClass, methods: &[NativeMethod]) -> Option<()> {
        // SAFETY: as the caller promises.
        let registered = unsafe { self.jni.register_native_methods(class, methods) };
        self.checked(registered)
    }

    pub(super) fn thread_id(&mut self, thread: &JObject) -> Option<i64> {
        self.thread_field(thread, jni_str!("tid"), jni_sig!("J"))?.into_long().ok()
    }

    /// Reads a field of `java.lang.Thread` itself: a subclass may override its getter, or hide it by one of its own.
    fn thread_field(
        &mut self,
        thread: &JObject,
        name: &JNIStr,
        descriptor: FieldSignature,
    ) -> Option<JValueOwned<'local>> {
        let thread = self.checked(self.jni.as_cast::<JThread>(thread))?;
        let class = self.checked(JThread::lookup_class(self.jni, &LoaderContext::None))?;
        let field = self.jni.get_field_id(&*class, name, &descriptor);
        let field = self.checked(field)?;
        // SAFETY: the object is an instance of the field's class, and the field has this type.
        let value = unsafe { self.jni.get_field_unchecked(&*thread, field, descriptor.ty()) };
        self.checked(value)
    }

    fn call(&mut self, object: &JObject, name: &JNIStr, descriptor: MethodSignature) -> Option<JValueOwned<'local>> {
        let returned = self.jni.call_method(object, name, descriptor, &[]);
        self.checked(returned)
    }
}

pub fn non_null<T: Reference>(reference: T) -> Option<T> {
    (!reference.is_null()).then_some(reference)
}
