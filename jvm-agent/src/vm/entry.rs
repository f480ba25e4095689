//! Every way from the JVM into the agent. No panic gets past these functions.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{null_mut, slice_from_raw_parts};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use firsthand_rundata::ScopeId;
use jvmti_bindings::sys::jni::{self, JNIEnv, jclass, jint, jlong, jobject};
use jvmti_bindings::sys::jvmti::{self, jvmtiEnv};

use super::{Class, Env, Object, call_jni, call_jvmti};
use crate::agent::{Agent, Loading, complain};
use crate::calls::Answer;
use crate::recording::{Caller, Slot};

static AGENT: OnceLock<Agent> = OnceLock::new();
static TOOL: AtomicPtr<jvmtiEnv> = AtomicPtr::new(null_mut());

/// Whatever goes wrong, the JVM is told to go on: the tests must run.
///
/// # Safety
/// Only the JVM calls this, with its own pointer and a string or null.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Agent_OnLoad(vm: *mut jni::JavaVM, options: *const c_char, _: *mut c_void) -> jint {
    static LOADED: AtomicBool = AtomicBool::new(false);
    if LOADED.swap(true, Ordering::Relaxed) {
        return jni::JNI_OK;
    }
    std::panic::set_hook(Box::new(|panic| complain(&format!("internal error, please report it: {panic}"))));
    // SAFETY: as the JVM promises.
    let options = if options.is_null() { &[] } else { unsafe { CStr::from_ptr(options) }.to_bytes() };
    let _ = catch_unwind(|| match Agent::new(options) {
        Ok(agent) => {
            AGENT.get_or_init(|| agent);
            // SAFETY: as the JVM promises.
            if unsafe { subscribe(vm) }.is_none() {
                complain("nothing is recorded: this JVM does not let agents rewrite classes");
            }
        }
        Err(cause) => complain(&format!("nothing is recorded: {cause}")),
    });
    jni::JNI_OK
}

/// # Safety
/// `vm` is the JVM that is loading the agent.
unsafe fn subscribe(vm: *mut jni::JavaVM) -> Option<()> {
    let mut capabilities = jvmti::jvmtiCapabilities::default();
    capabilities.set_can_retransform_classes(true);
    capabilities.set_can_tag_objects(true);
    let mut callbacks = jvmti::jvmtiEventCallbacks::default();
    callbacks.VMInit = Some(vm_init);
    callbacks.VMDeath = Some(vm_death);
    callbacks.ClassFileLoadHook = Some(class_file_load::<false>);
    // SAFETY: the JVM copies the capabilities.
    unsafe {
        let tool = new_tool(vm, &callbacks)?;
        TOOL.store(tool, Ordering::Release);
        call_jvmti!(tool, AddCapabilities, &capabilities)?;
        enable(tool, jvmti::JVMTI_EVENT_VM_INIT).and(enable(tool, jvmti::JVMTI_EVENT_VM_DEATH))
    }
}

/// # Safety
/// `vm` is this JVM.
unsafe fn new_tool(vm: *mut jni::JavaVM, callbacks: &jvmti::jvmtiEventCallbacks) -> Option<*mut jvmtiEnv> {
    let mut tool: *mut jvmtiEnv = null_mut();
    // SAFETY: `tool` is used only once the JVM has filled it, and the JVM copies the callbacks.
    unsafe {
        (((**vm).GetEnv)(vm, (&raw mut tool).cast(), jvmti::JVMTI_VERSION_1_2) == jni::JNI_OK).then_some(())?;
        call_jvmti!(tool, SetEventCallbacks, callbacks, size_of_val(callbacks) as jint).map(|()| tool)
    }
}

/// # Safety
/// `tool` is an environment of this JVM.
unsafe fn enable(tool: *mut jvmtiEnv, event: u32) -> Option<()> {
    // SAFETY: as the caller promises.
    unsafe { call_jvmti!(tool, SetEventNotificationMode, jvmti::JVMTI_ENABLE, event, null_mut()) }
}

impl Env {
    /// Starts passing class files to the agent. Until then the JVM takes its own from its shared archive unread.
    ///
    /// The JVM asks the environments that cannot retransform first, oldest first. One made only now therefore comes
    /// after JaCoCo and before Mockito, whatever the order of the options.
    pub fn watch_class_files(&self) -> Option<()> {
        let mut callbacks = jvmti::jvmtiEventCallbacks::default();
        callbacks.ClassFileLoadHook = Some(class_file_load::<true>);
        let mut vm = null_mut();
        // SAFETY: `vm` is used only once the JVM has filled it, and environments live as long as the JVM.
        unsafe {
            (call_jni!(self, GetJavaVM, &mut vm) == jni::JNI_OK).then_some(())?;
            [new_tool(vm, &callbacks)?, self.tool]
                .into_iter()
                .try_for_each(|tool| enable(tool, jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK))
        }
    }

    /// Binds the native methods of `FirsthandAgent`.
    fn register_natives(&self, class: Class<'_>) -> Option<()> {
        let natives = [
            (c"event", c"(ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;JI)I", event as *mut c_void),
            (c"lane", c"(JI)[[Z", lane as *mut c_void),
            (c"spawning", c"(JI)I", spawning as *mut c_void),
            (c"resolve", c"(ILjava/lang/Object;Ljava/lang/Object;)I", resolve as *mut c_void),
            (c"entered", c"(II)I", entered as *mut c_void),
        ]
        .map(|(name, signature, function)| jni::JNINativeMethod {
            name: name.as_ptr(),
            signature: signature.as_ptr(),
            fnPtr: function,
        });
        // SAFETY: each function below has the signature that stands beside it.
        self.checked(unsafe {
            call_jni!(self, RegisterNatives, class.0.raw(), natives.as_ptr(), natives.len() as jint)
        })
        .map(drop)
    }
}

/// Runs `work` for the current thread, whose JNI environment is `jni`. A panic marks the recording as failed.
fn guarded<T>(jni: *mut JNIEnv, work: impl FnOnce(&'static Agent, &Env) -> T) -> Option<T> {
    let agent = AGENT.get().filter(|_| !jni.is_null())?;
    let env = Env { jni, tool: TOOL.load(Ordering::Acquire) };
    catch_unwind(AssertUnwindSafe(|| work(agent, &env))).inspect_err(|_| agent.note_failure()).ok()
}

fn caller(thread: jlong, origin: jint) -> Caller {
    Caller { thread, origin: ScopeId(origin as u32) }
}

unsafe extern "system" fn vm_init(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jobject) {
    guarded(jni, |agent, env| env.scoped(64, |env| agent.start(env)));
}

unsafe extern "system" fn vm_death(_: *mut jvmtiEnv, jni: *mut JNIEnv) {
    guarded(jni, Agent::stop);
}

unsafe extern "system" fn class_file_load<const FIRST_PASS: bool>(
    tool: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    redefined: jclass,
    loader: jobject,
    name: *const c_char,
    _: jobject,
    length: jint,
    data: *const u8,
    new_length: *mut jint,
    new_data: *mut *mut u8,
) {
    // SAFETY: the JVM keeps its arguments valid during the call, and takes over memory from `Allocate`.
    guarded(jni, |agent, env| unsafe {
        let loading = Loading {
            name: (!name.is_null()).then(|| CStr::from_ptr(name).to_bytes()),
            loader: Object::new(loader),
            again: !redefined.is_null(),
            bytes: &*slice_from_raw_parts(data, length as usize),
        };
        let rewritten = if FIRST_PASS { agent.first_pass(env, &loading) } else { agent.second_pass(env, &loading) }?;
        let mut copy = null_mut();
        call_jvmti!(tool, Allocate, rewritten.len() as jlong, &mut copy)?;
        copy.copy_from_nonoverlapping(rewritten.as_ptr(), rewritten.len());
        (*new_data, *new_length) = (copy, rewritten.len() as jint);
        Some(())
    });
}

/// The JVM finds this by its name. Binding from outside Java code would make it print a warning.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_java_lang_FirsthandAgent_bind(jni: *mut JNIEnv, class: jclass) {
    // SAFETY: the arguments of a native method are valid until it returns.
    let class = unsafe { Object::new(class) }.map(Class);
    guarded(jni, |_, env| env.register_natives(class?));
}

unsafe extern "system" fn event(
    jni: *mut JNIEnv,
    _: jclass,
    event: jint,
    first: jobject,
    second: jobject,
    third: jobject,
    thread: jlong,
    origin: jint,
) -> jint {
    // SAFETY: the arguments of a native method are valid until it returns.
    let objects = [first, second, third].map(|raw| unsafe { Object::new(raw) });
    guarded(jni, |agent, env| agent.event(env, caller(thread, origin), event, objects)).unwrap_or(0)
}

unsafe extern "system" fn lane(jni: *mut JNIEnv, _: jclass, thread: jlong, origin: jint) -> jobject {
    guarded(jni, |agent, env| agent.lane(env, caller(thread, origin))).flatten().map_or(null_mut(), |lane| lane.0.raw())
}

unsafe extern "system" fn spawning(jni: *mut JNIEnv, _: jclass, thread: jlong, origin: jint) -> jint {
    guarded(jni, |agent, _| agent.recorder().spawning(caller(thread, origin))).unwrap_or(ScopeId::SHARED).0 as jint
}

unsafe extern "system" fn resolve(jni: *mut JNIEnv, _: jclass, site: jint, receiver: jobject, member: jobject) -> jint {
    // SAFETY: the arguments of a native method are valid until it returns.
    let (receiver, member) = unsafe { (Object::new(receiver), Object::new(member)) };
    guarded(jni, |agent, env| agent.calls.resolve(env, site as u32, receiver, member))
        .flatten()
        .unwrap_or(Answer::Nothing)
        .encode()
}

unsafe extern "system" fn entered(jni: *mut JNIEnv, _: jclass, site: jint, expected: jint) -> jint {
    let expected = u32::try_from(expected).ok().map(Slot);
    guarded(jni, |agent, env| agent.calls.entered(env, site as u32, expected))
        .flatten()
        .unwrap_or(Answer::Nothing)
        .encode()
}
