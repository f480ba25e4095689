//! Every way from the JVM into the agent. No panic gets past these functions.

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use firsthand_rundata::ScopeId;
use jni::objects::{JClass, JClassLoader, JObject};
use jni::refs::Reference;
use jni::sys::{JNI_OK, jint, jlong, jobject};
use jni::vm::JavaVM;
use jni::{EnvUnowned, NativeMethod, Outcome, jni_str};
use jvmti_bindings::sys::jni as raw;
use jvmti_bindings::sys::jvmti::{self, jvmtiEnv};

use crate::agent::Agent;
use crate::calls::Resolution;
use crate::footprint::{Answer, Values};
use crate::recording::Caller;
use crate::slots::Slot;
use crate::stderr::print_error;
use crate::vm::{Env, Jvmti, LoadingClass, non_null};

static AGENT: OnceLock<Agent> = OnceLock::new();
/// The environment that can retransform classes and tag objects.
static JVMTI: OnceLock<Jvmti> = OnceLock::new();

/// Whatever goes wrong, the JVM is told to go on: the tests must run.
///
/// # Safety
/// Only the JVM calls this, with its own pointer and a string or null.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Agent_OnLoad(vm: *mut jni::sys::JavaVM, options: *const c_char, _: *mut c_void) -> jint {
    static LOADED: AtomicBool = AtomicBool::new(false);
    if LOADED.swap(true, Ordering::Relaxed) {
        return JNI_OK;
    }
    std::panic::set_hook(Box::new(|panic| print_error(&format!("internal error, please report it: {panic}"))));
    // SAFETY: as the JVM promises. `from_raw` only keeps the pointer: JNI cannot be called this early.
    let _ = catch_unwind(|| unsafe { load(&JavaVM::from_raw(vm), bytes_of(options).unwrap_or_default()) });
    JNI_OK
}

fn load(vm: &JavaVM, options: &[u8]) {
    match Agent::new(options) {
        Ok(agent) => {
            AGENT.get_or_init(|| agent);
            if enable_vm_events(vm).is_none() {
                print_error("nothing is recorded: this JVM does not let agents rewrite classes");
            }
        }
        Err(cause) => print_error(&format!("nothing is recorded: {cause}")),
    }
}

fn enable_vm_events(vm: &JavaVM) -> Option<()> {
    let mut callbacks = jvmti::jvmtiEventCallbacks::default();
    callbacks.VMInit = Some(vm_init);
    callbacks.VMDeath = Some(vm_death);
    callbacks.ClassFileLoadHook = Some(class_file_load::<false>);
    let jvmti = Jvmti::new(vm, &callbacks)?;
    JVMTI.get_or_init(|| jvmti);

    let mut capabilities = jvmti::jvmtiCapabilities::default();
    capabilities.set_can_retransform_classes(true);
    capabilities.set_can_tag_objects(true);
    jvmti.add_capabilities(&capabilities)?;
    jvmti.enable(jvmti::JVMTI_EVENT_VM_INIT)?;
    jvmti.enable(jvmti::JVMTI_EVENT_VM_DEATH)
}

/// Starts passing class files to the agent. Until then the JVM takes its own from its shared archive unread.
///
/// The JVM asks the environments that cannot retransform first, oldest first. One made only now therefore comes
/// after JaCoCo and before Mockito, whatever the order of the options.
fn enable_class_file_hooks() -> Option<()> {
    let mut callbacks = jvmti::jvmtiEventCallbacks::default();
    callbacks.ClassFileLoadHook = Some(class_file_load::<true>);
    let first_pass = Jvmti::new(&JavaVM::singleton().ok()?, &callbacks)?;
    first_pass.enable(jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)?;
    JVMTI.get()?.enable(jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)
}

unsafe extern "system" fn vm_init(_: *mut jvmtiEnv, jni: *mut raw::JNIEnv, _: raw::jobject) {
    let start =
        |agent: &Agent, env: &mut Env| env.with_local_frame(64, |env| agent.start(env, enable_class_file_hooks));
    // SAFETY: the JVM passes the current thread's environment.
    unsafe { in_callback(jni, start) };
}

unsafe extern "system" fn vm_death(_: *mut jvmtiEnv, jni: *mut raw::JNIEnv) {
    let stop = |agent: &Agent, env: &mut Env| env.with_local_frame(16, |env| agent.stop(env));
    // SAFETY: the JVM passes the current thread's environment.
    unsafe { in_callback(jni, stop) };
}

unsafe extern "system" fn class_file_load<const FIRST_PASS: bool>(
    _: *mut jvmtiEnv,
    jni: *mut raw::JNIEnv,
    redefined: raw::jclass,
    loader: raw::jobject,
    name: *const c_char,
    _: raw::jobject,
    length: jint,
    data: *const u8,
    new_length: *mut jint,
    new_data: *mut *mut u8,
) {
    // SAFETY: the JVM keeps its arguments valid during the call, and takes over the memory in `new_data`.
    unsafe {
        let class = LoadingClass {
            name: bytes_of(name),
            loader: &JClassLoader::kind_from_raw(loader.cast()),
            is_redefinition: !redefined.is_null(),
            bytes: std::slice::from_raw_parts(data, length as usize),
        };
        in_callback(jni, |agent, env| {
            let rewritten = if FIRST_PASS { agent.first_pass(env, &class)? } else { agent.second_pass(env, &class)? };
            *new_data = JVMTI.get()?.allocate_copy(&rewritten)?;
            *new_length = rewritten.len() as jint;
            Some(())
        });
    }
}

/// Binds the other native methods of `FirsthandAgent`. The JVM finds this one by its name: binding from outside Java
/// code would make it print a warning.
#[unsafe(no_mangle)]
extern "system" fn Java_java_lang_FirsthandAgent_bind(jni: EnvUnowned, class: JClass) {
    // SAFETY: each function has the signature that stands beside it.
    in_native_method(jni, |_, env| unsafe {
        let event_descriptor = jni_str!("(ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;JI)I");
        let resolve_descriptor = jni_str!("(ILjava/lang/Object;Ljava/lang/Object;)I");
        let use_descriptor = jni_str!("(ILjava/lang/Object;Ljava/lang/Object;IJI)I");
        let methods = [
            NativeMethod::from_raw_parts(jni_str!("use"), use_descriptor, used as *mut c_void),
            NativeMethod::from_raw_parts(jni_str!("event"), event_descriptor, event as *mut c_void),
            NativeMethod::from_raw_parts(jni_str!("buffer"), jni_str!("(JI)[[Z"), buffer as *mut c_void),
            NativeMethod::from_raw_parts(jni_str!("spawning"), jni_str!("(JI)I"), spawning as *mut c_void),
            NativeMethod::from_raw_parts(jni_str!("resolve"), resolve_descriptor, resolve as *mut c_void),
            NativeMethod::from_raw_parts(jni_str!("entered"), jni_str!("(II)I"), entered as *mut c_void),
            NativeMethod::from_raw_parts(jni_str!("handling"), jni_str!("(IJ)I"), handling as *mut c_void),
            NativeMethod::from_raw_parts(
                jni_str!("sending"),
                jni_str!("(Ljava/lang/Object;I)V"),
                sending as *mut c_void,
            ),
        ];
        env.register_natives(&class, &methods)
    });
}

extern "system" fn event(
    jni: EnvUnowned,
    _: JClass,
    event: jint,
    first: JObject,
    second: JObject,
    third: JObject,
    thread: jlong,
    origin: jint,
) -> jint {
    let arguments = [non_null(&first), non_null(&second), non_null(&third)];
    in_native_method(jni, |agent, env| Some(agent.event(env, caller(thread, origin), event, arguments))).unwrap_or(0)
}

extern "system" fn used(
    jni: EnvUnowned,
    _: JClass,
    event: jint,
    first: JObject,
    second: JObject,
    number: jint,
    thread: jlong,
    origin: jint,
) -> jint {
    let values = Values { first: non_null(&first), second: non_null(&second), number };
    in_native_method(jni, |agent, env| agent.used(env, caller(thread, origin), event, values)).map_or(0, Answer::encode)
}

extern "system" fn buffer(jni: EnvUnowned, _: JClass, thread: jlong, origin: jint) -> jobject {
    let buffer = in_native_method(jni, |agent, env| agent.buffer(env, caller(thread, origin)));
    buffer.map_or(null_mut(), |buffer| buffer.as_raw())
}

extern "system" fn spawning(_: EnvUnowned, _: JClass, thread: jlong, origin: jint) -> jint {
    let scope = catching_panics(|agent| Some(agent.recorder().spawning(caller(thread, origin))));
    let ScopeId(number) = scope.unwrap_or(ScopeId::SHARED);
    number as jint
}

extern "system" fn resolve(jni: EnvUnowned, _: JClass, site: jint, receiver: JObject, member: JObject) -> jint {
    let receiver = non_null(&receiver);
    let member = non_null(&member);
    let resolution = in_native_method(jni, |agent, env| agent.calls.resolve(env, site as u32, receiver, member));
    resolution.unwrap_or(Resolution::Nothing).encode()
}

extern "system" fn entered(jni: EnvUnowned, _: JClass, site: jint, expected: jint) -> jint {
    let expected = u32::try_from(expected).ok().map(Slot::from_number);
    let resolution = in_native_method(jni, |agent, env| agent.calls.entered(env, site as u32, expected));
    resolution.unwrap_or(Resolution::Nothing).encode()
}

extern "system" fn handling(jni: EnvUnowned, _: JClass, handler: jint, thread: jlong) -> jint {
    let slot = in_native_method(jni, |agent, env| agent.requests.handling(env, handler as usize, thread));
    slot.map_or(Resolution::Nothing, Resolution::Mark).encode()
}

extern "system" fn sending(jni: EnvUnowned, _: JClass, sent: JObject, point: jint) {
    in_native_method(jni, |agent, env| {
        env.with_local_frame(256, |env| agent.requests.sending(env, point as usize, &sent))
    });
}

fn caller(thread: jlong, origin: jint) -> Caller {
    Caller { thread, origin: ScopeId(origin as u32) }
}

/// Runs `work` for a JVMTI event. Unlike a native method, that may come while an exception is pending.
///
/// # Safety
/// `jni` is null or the current thread's environment.
unsafe fn in_callback(jni: *mut raw::JNIEnv, work: impl FnOnce(&Agent, &mut Env) -> Option<()>) {
    if jni.is_null() {
        return;
    }
    // SAFETY: as the caller promises.
    let jni = unsafe { EnvUnowned::from_raw(jni.cast()) };
    in_native_method(jni, |_, env| env.keeping_pending_exception(|env| catching_panics(|agent| work(agent, env))));
}

fn in_native_method<T>(mut jni: EnvUnowned, work: impl FnOnce(&Agent, &mut Env) -> Option<T>) -> Option<T> {
    let jvmti = *JVMTI.get()?;
    catching_panics(|agent| {
        // The crate's own ways to resolve a failure would throw it into the test, or log it.
        let outcome = jni.with_env_no_catch(|jni| jni::errors::Result::Ok(work(agent, &mut Env::new(jni, jvmti))));
        match outcome.into_outcome() {
            Outcome::Ok(result) => result,
            Outcome::Err(_) | Outcome::Panic(_) => None,
        }
    })
}

/// A panic marks the recording as failed.
fn catching_panics<T>(work: impl FnOnce(&Agent) -> Option<T>) -> Option<T> {
    let agent = AGENT.get()?;
    catch_unwind(AssertUnwindSafe(|| work(agent))).unwrap_or_else(|_| {
        agent.note_failure();
        None
    })
}

/// # Safety
/// `text` is null or a C string that outlives the result.
unsafe fn bytes_of<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: as the caller promises.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}
