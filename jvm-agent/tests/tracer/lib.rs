//! A slow agent that shares nothing with the real one. For each entry into a method of the packages `app` and `tests`
//! it writes the stack, innermost frame first, as one line of the file that its option names.

#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, clippy::missing_safety_doc)]

use std::ffi::{CStr, c_char, c_void};
use std::fs::File;
use std::io::Write;
use std::ptr::null_mut;
use std::sync::{Mutex, OnceLock};

use jvmti_bindings::sys::jni::{self, JNIEnv, jint, jmethodID, jobject};
use jvmti_bindings::sys::jvmti::{self, jvmtiEnv};

static OUTPUT: OnceLock<Mutex<File>> = OnceLock::new();

macro_rules! jvmti {
    ($tool:expr, $function:ident $(, $argument:expr)*) => {
        (*(*$tool).functions).$function.unwrap()($tool $(, $argument)*) == jvmti::jvmtiError::NONE
    };
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn Agent_OnLoad(vm: *mut jni::JavaVM, options: *const c_char, _: *mut c_void) -> jint {
    let mut capabilities = jvmti::jvmtiCapabilities::default();
    capabilities.set_can_generate_method_entry_events(true);
    let mut callbacks = jvmti::jvmtiEventCallbacks::default();
    callbacks.MethodEntry = Some(method_entry);
    let mut tool: *mut jvmtiEnv = null_mut();
    unsafe {
        OUTPUT.get_or_init(|| Mutex::new(File::create(CStr::from_ptr(options).to_str().unwrap()).unwrap()));
        ((**vm).GetEnv)(vm, (&raw mut tool).cast(), jvmti::JVMTI_VERSION_1_2);
        assert!(jvmti!(tool, AddCapabilities, &capabilities));
        assert!(jvmti!(tool, SetEventCallbacks, &callbacks, size_of_val(&callbacks) as jint));
        assert!(jvmti!(
            tool,
            SetEventNotificationMode,
            jvmti::JVMTI_ENABLE,
            jvmti::JVMTI_EVENT_METHOD_ENTRY,
            null_mut()
        ));
    }
    jni::JNI_OK
}

unsafe extern "system" fn method_entry(tool: *mut jvmtiEnv, _: *mut JNIEnv, _: jobject, method: jmethodID) {
    unsafe {
        if !class_of(tool, method).is_some_and(|class| class.starts_with("Lapp/") || class.starts_with("Ltests/")) {
            return;
        }
        let mut frames = Vec::<jvmti::jvmtiFrameInfo>::with_capacity(48);
        let mut count = 0;
        assert!(jvmti!(tool, GetStackTrace, null_mut(), 0, 48, frames.as_mut_ptr(), &mut count));
        frames.set_len(count as usize);
        let frames: Vec<_> = frames.iter().map(|frame| describe(tool, frame.method)).collect();
        OUTPUT.get().unwrap().lock().unwrap().write_all((frames.join("\t") + "\n").as_bytes()).unwrap();
    }
}

/// The class, name, descriptor and access flags, with spaces between.
unsafe fn describe(tool: *mut jvmtiEnv, method: jmethodID) -> String {
    let mut name = null_mut();
    let mut descriptor = null_mut();
    let mut access = 0;
    unsafe {
        assert!(jvmti!(tool, GetMethodName, method, &mut name, &mut descriptor, null_mut()));
        assert!(jvmti!(tool, GetMethodModifiers, method, &mut access));
        let class = class_of(tool, method).unwrap();
        format!("{} {} {} {access}", &class[1..class.len() - 1], take(tool, name), take(tool, descriptor))
    }
}

unsafe fn class_of(tool: *mut jvmtiEnv, method: jmethodID) -> Option<String> {
    let mut class = null_mut();
    let mut signature = null_mut();
    unsafe {
        let found = jvmti!(tool, GetMethodDeclaringClass, method, &mut class);
        (found && jvmti!(tool, GetClassSignature, class, &mut signature, null_mut())).then(|| take(tool, signature))
    }
}

unsafe fn take(tool: *mut jvmtiEnv, text: *mut c_char) -> String {
    unsafe {
        let owned = CStr::from_ptr(text).to_string_lossy().into_owned();
        assert!(jvmti!(tool, Deallocate, text.cast()));
        owned
    }
}
