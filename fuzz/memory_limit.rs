//! Turns a runaway allocation into a crash, even one whose pages are never touched.

use std::alloc::System;

#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, 512 << 20);
