//! Ends the command with a message and an exit code when memory runs out. Rust's default is to abort, and its hook for
//! that is not stable, so this wraps the allocator. It is the project's only unsafe code.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

use mimalloc::MiMalloc;

use crate::exit::Exit;

/// mimalloc is a tenth quicker here than glibc, whose threads return memory that is needed again at once.
struct ExitingAllocator;

#[global_allocator]
static ALLOCATOR: ExitingAllocator = ExitingAllocator;

/// Nothing here allocates.
#[inline(always)]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        let message = "etcdscope: out of memory. Give it more, or fewer files, or a shorter stretch of the log.\n";
        let _ = std::io::stderr().write_all(message.as_bytes());
        std::process::exit(Exit::OutOfMemory as i32);
    }
    memory
}

// SAFETY: each method hands its arguments to mimalloc, which has the same contract.
unsafe impl GlobalAlloc for ExitingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { MiMalloc.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}
