//! A JVMTI environment: its events, and the memory that it hands out.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use firsthand_classfile::decode_modified_utf8;
use jni::sys::{JNI_OK, jint, jlong};
use jni::vm::JavaVM;
use jvmti_bindings::sys::jvmti::{JVMTI_ENABLE, JVMTI_VERSION_1_2, jvmtiCapabilities, jvmtiEnv, jvmtiEventCallbacks};

/// Calls a JVMTI function, and gives `Some(())` if it succeeded. The caller answers for the arguments.
macro_rules! call_jvmti {
    ($jvmti:expr, $function:ident $(, $argument:expr)*) => {{
        let raw = $jvmti.raw();
        match (*(*raw).functions).$function {
            Some(function) if function(raw $(, $argument)*) == jvmti_bindings::sys::jvmti::jvmtiError::NONE => Some(()),
            _ => None,
        }
    }};
}
pub(super) use call_jvmti;

/// It lives as long as the JVM.
#[derive(Debug, Clone, Copy)]
pub struct Jvmti(*mut jvmtiEnv);

// SAFETY: the JVMTI specification lets any thread use an environment.
unsafe impl Send for Jvmti {}
// SAFETY: as above.
unsafe impl Sync for Jvmti {}

impl Jvmti {
    /// A new environment, with no event enabled yet.
    pub fn new(vm: &JavaVM, callbacks: &jvmtiEventCallbacks) -> Option<Self> {
        let vm = vm.get_raw();
        let mut raw = null_mut();
        // SAFETY: `raw` is used only once the JVM has filled it, and the JVM copies the callbacks.
        unsafe {
            if ((**vm).v1_2.GetEnv)(vm, &mut raw, JVMTI_VERSION_1_2) != JNI_OK {
                return None;
            }
            let jvmti = Self(raw.cast());
            call_jvmti!(jvmti, SetEventCallbacks, callbacks, size_of_val(callbacks) as jint)?;
            Some(jvmti)
        }
    }

    pub fn add_capabilities(self, capabilities: &jvmtiCapabilities) -> Option<()> {
        // SAFETY: the JVM copies the capabilities.
        unsafe { call_jvmti!(self, AddCapabilities, capabilities) }
    }

    pub fn enable(self, event: u32) -> Option<()> {
        // SAFETY: null stands for all threads.
        unsafe { call_jvmti!(self, SetEventNotificationMode, JVMTI_ENABLE, event, null_mut()) }
    }

    /// A copy in memory that the JVM can take over and free.
    pub fn allocate_copy(self, bytes: &[u8]) -> Option<*mut u8> {
        let mut copy = null_mut();
        // SAFETY: once `Allocate` has succeeded, `copy` has room for the bytes.
        unsafe {
            call_jvmti!(self, Allocate, bytes.len() as jlong, &mut copy)?;
            copy.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        Some(copy)
    }

    /// # Safety
    /// `text` is a string that JVMTI allocated, and is not used again.
    pub(super) unsafe fn take_string(self, text: *mut c_char) -> String {
        // SAFETY: as the caller promises.
        unsafe {
            let owned = decode_modified_utf8(CStr::from_ptr(text).to_bytes()).into_owned();
            call_jvmti!(self, Deallocate, text.cast());
            owned
        }
    }

    pub(super) fn raw(self) -> *mut jvmtiEnv {
        self.0
    }
}
