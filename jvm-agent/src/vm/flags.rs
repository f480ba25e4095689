//! Direct access to a `boolean[]` that Java threads may be writing at the same time.

use std::ops::Range;
use std::ptr::null_mut;

use super::{Env, Lane, call_jni};

/// A pinned `boolean[]`. No reference to its memory is ever made, since it may change at any moment.
#[derive(Debug)]
pub struct Flags {
    start: *mut u8,
    length: usize,
}

impl Env {
    /// Runs `work` on a row of the lane, if it has that row. `work` must be brief, and must not call the JVM.
    pub fn with_row(&self, lane: Lane, row: usize, work: impl FnOnce(&Flags)) {
        // SAFETY: a lane is a live `boolean[][]`, and the elements stay pinned until they are released here.
        unsafe {
            let Some(array) = self.object(call_jni!(self, GetObjectArrayElement, lane.0.raw(), row as i32)) else {
                return;
            };
            let length = call_jni!(self, GetArrayLength, array.raw()) as usize;
            let start = call_jni!(self, GetPrimitiveArrayCritical, array.raw(), null_mut());
            if start.is_null() {
                self.checked(());
            } else {
                work(&Flags { start: start.cast(), length });
                call_jni!(self, ReleasePrimitiveArrayCritical, array.raw(), start, 0);
            }
            call_jni!(self, DeleteLocalRef, array.raw());
        }
    }
}

impl Flags {
    /// Clears each set flag in the range and reports its index, in ascending order. A flag that another thread sets
    /// meanwhile is either reported or left set.
    pub fn take(&self, range: Range<usize>, mut found: impl FnMut(usize)) {
        let (mut at, end) = (range.start, range.end.min(self.length));
        let mut take_one = |index: usize| {
            // SAFETY: callers pass an index below `end`.
            unsafe { self.start.add(index).write_volatile(0) };
            found(index);
        };
        while at + 64 <= end {
            // Most of a row is clear, and long strides let the compiler keep to vector instructions.
            // SAFETY: the 512 bytes from `at` are inside the array.
            if at % 512 == 0 && at + 512 <= end && unsafe { is_clear(self.start.add(at).cast()) } {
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
        // SAFETY: each index is below `end`.
        (at..end).filter(|index| unsafe { self.start.add(*index).read_volatile() } != 0).for_each(take_one);
    }
}

/// # Safety
/// All the words can be read.
unsafe fn is_clear(words: *const [u64; 64]) -> bool {
    // SAFETY: as the caller promises.
    (0..64).fold(0, |all, number| all | unsafe { words.cast::<u64>().add(number).read_unaligned() }) == 0
}
