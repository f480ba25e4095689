//! The Java arrays that probes write to, which the agent reads while Java threads may still be writing.

use std::ops::Range;

use jni::elements::ReleaseMode;
use jni::jni_sig;
use jni::objects::{JBooleanArray, JClass, JObjectArray};
use jni::refs::{Global, Reference};
use jni::strings::JNIStr;
use jni::sys::jobject;

use super::env::Env;
use super::objects::non_null;

/// The `boolean[][]` that the threads of one scope write to. Row 0 flags the chunks that were touched, and row n is
/// chunk n, as `slots.rs` lays it out. It stays alive as long as the JVM.
#[derive(Debug, Clone, Copy)]
pub struct ProbeBuffer {
    rows: &'static Global<JObjectArray<'static, JBooleanArray<'static>>>,
}

/// A pinned `boolean[]`. No reference to its memory is ever made, since it may change at any moment.
#[derive(Debug)]
pub struct Row {
    start: *mut u8,
    length: usize,
}

impl ProbeBuffer {
    /// The global reference, for a native method to return.
    pub fn as_raw(self) -> jobject {
        self.rows.as_raw()
    }
}

impl PartialEq for ProbeBuffer {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.rows, other.rows)
    }
}

impl Env<'_, '_> {
    /// Keeps the buffer that a static method returns.
    pub fn buffer_from(&mut self, class: &JClass, method: &JNIStr) -> Option<ProbeBuffer> {
        let returned = non_null(self.call_static(class, method, jni_sig!("()[[Z"))?.into_object().ok()?)?;
        let rows = self.checked(self.jni.new_cast_global_ref::<JObjectArray<JBooleanArray>>(returned))?;
        Some(ProbeBuffer { rows: Box::leak(Box::new(rows)) })
    }

    /// Runs `work` on a row of the buffer, if it has that row. `work` must be brief.
    pub fn with_row(&mut self, buffer: ProbeBuffer, index: usize, work: impl FnOnce(&Row)) {
        let array = buffer.rows.get_element(self.jni, index);
        let Some(array) = self.checked(array).and_then(non_null) else { return };
        // SAFETY: `work` cannot call the JVM, since `self` is borrowed, and it reaches the elements only by pointer.
        let pinned = unsafe { array.get_elements_critical(self.jni, ReleaseMode::CopyBack) };
        if let Some(pinned) = self.checked(pinned) {
            work(&Row { start: pinned.as_ptr().cast(), length: pinned.len() });
        }
        self.jni.delete_local_ref(array);
    }
}

impl Row {
    /// Reports each set flag in a short range, and leaves it set.
    pub fn find(&self, range: Range<usize>, mut found: impl FnMut(usize)) {
        for index in range.start..range.end.min(self.length) {
            // SAFETY: the index is inside the array.
            if unsafe { self.start.add(index).read_volatile() } != 0 {
                found(index);
            }
        }
    }

    /// Clears each set flag in the range and reports its index, in ascending order. A flag that another thread sets
    /// meanwhile is either reported or left set.
    pub fn take(&self, range: Range<usize>, mut found: impl FnMut(usize)) {
        let mut at = range.start;
        let end = range.end.min(self.length);
        let mut take_one = |index: usize| {
            // SAFETY: callers pass an index below `end`.
            unsafe { self.start.add(index).write_volatile(0) };
            found(index);
        };
        while at + 64 <= end {
            // Most of a row is clear, and long strides let the compiler keep to vector instructions.
            // SAFETY: the 512 bytes from `at` are inside the array.
            if at.is_multiple_of(512) && at + 512 <= end && unsafe { is_clear(self.start.add(at).cast()) } {
                at += 512;
                continue;
            }
            // SAFETY: the 64 bytes from `at` are inside the array.
            let words = unsafe { self.start.add(at).cast::<[u64; 8]>().read_unaligned() };
            if words.iter().fold(0, |all, word| all | word) != 0 {
                for (number, word) in words.into_iter().enumerate() {
                    let mut set = u64::from_le(word) & 0x0101_0101_0101_0101;
                    while set != 0 {
                        take_one(at + 8 * number + set.trailing_zeros() as usize / 8);
                        set &= set - 1;
                    }
                }
            }
            at += 64;
        }
        for index in at..end {
            // SAFETY: the index is below `end`.
            if unsafe { self.start.add(index).read_volatile() } != 0 {
                take_one(index);
            }
        }
    }
}

/// # Safety
/// All the words can be read.
unsafe fn is_clear(words: *const [u64; 64]) -> bool {
    // SAFETY: as the caller promises.
    (0..64).fold(0, |all, number| all | unsafe { words.cast::<u64>().add(number).read_unaligned() }) == 0
}
