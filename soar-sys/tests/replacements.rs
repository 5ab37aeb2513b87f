//! The `new`, `delete` and `sscanf` that the `recycle` feature gives to the whole program.
#![cfg(all(feature = "recycle", target_os = "linux", target_env = "gnu"))]
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, CString, c_char, c_int, c_ulong},
    slice, thread,
};

// Nothing else here names the crate, which must be linked for its replacements.
use soar_sys as _;

unsafe extern "C" {
    #[link_name = "_Znwm"]
    fn new(size: usize) -> *mut u8;
    #[link_name = "_ZdlPv"]
    fn delete(block: *mut u8);
    fn malloc(size: usize) -> *mut u8;
    fn free(block: *mut u8);
    fn sscanf(text: *const c_char, format: *const c_char, ...) -> c_int;
    #[link_name = "__isoc99_sscanf"]
    fn glibc_sscanf(text: *const c_char, format: *const c_char, ...) -> c_int;
}

/// A block from `new`, filled with one byte.
struct Block {
    start: *mut u8,
    size: usize,
    filling: u8,
}

// SAFETY: a block is owned by one value, and any thread may delete it.
unsafe impl Send for Block {}

impl Block {
    fn new(size: usize, filling: u8) -> Self {
        // SAFETY: `new` gives at least `size` bytes, or does not return.
        let start = unsafe {
            let start = new(size);
            start.write_bytes(filling, size);
            start
        };
        assert!(start.addr().is_multiple_of(16), "a block of {size} bytes is not aligned");
        Self { start, size, filling }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the block came from `new`, was filled, and has not been deleted.
        unsafe {
            let bytes = slice::from_raw_parts(self.start, self.size);
            assert!(bytes.iter().all(|&byte| byte == self.filling), "another block overlaps it");
            delete(self.start);
        }
    }
}

#[test]
fn blocks_of_every_size_never_overlap() {
    let mut held = Vec::new();
    for step in 0..20_000_usize {
        held.push(Block::new(step * 37 % 300, step as u8));
        if step % 3 != 0 {
            held.swap_remove(step * 7919 % held.len());
        }
    }
    assert!(held.len() > 6000);
}

#[test]
fn deleted_blocks_come_back_latest_first() {
    let blocks: Vec<_> = (0..100).map(|_| Block::new(200, 1)).collect();
    let mut deleted: Vec<_> = blocks.iter().map(|block| block.start).collect();
    drop(blocks);
    deleted.reverse();
    let again: Vec<_> = (0..100).map(|_| Block::new(200, 2)).collect();
    let kept: Vec<_> = again.iter().map(|block| block.start).collect();
    // malloc may make a block larger than was asked, which then goes to another list.
    deleted.retain(|start| kept.contains(start));
    assert!(deleted.len() > 50 && kept.starts_with(&deleted));
}

#[test]
fn more_blocks_than_a_list_keeps_can_be_deleted_on_another_thread() {
    let blocks: Vec<_> = (0..5000).map(|index| Block::new(40, index as u8)).collect();
    let reuse = move || {
        drop(blocks);
        let again: Vec<_> = (0..5000).map(|index| Block::new(40, index as u8)).collect();
        again.len()
    };
    assert_eq!(thread::spawn(reuse).join().unwrap(), 5000);
}

#[test]
fn blocks_can_pass_between_new_and_malloc() {
    for size in 0..300 {
        // SAFETY: each block is released once, and the replacement's blocks are malloc's own.
        unsafe {
            delete(malloc(size));
            free(new(size));
            delete(std::ptr::null_mut());
        }
        drop(Block::new(size, 7));
    }
}

/// What a `sscanf` returns and stores, for a format that has one `%lu` or `%lx`.
fn scan(
    scanner: unsafe extern "C" fn(*const c_char, *const c_char, ...) -> c_int,
    text: &str,
    format: &CStr,
) -> (c_int, c_ulong) {
    let text = CString::new(text).unwrap();
    let mut number: c_ulong = 77;
    // SAFETY: both are C strings, and the format stores one unsigned long.
    let matched = unsafe { scanner(text.as_ptr(), format.as_ptr(), &raw mut number) };
    (matched, number)
}

#[test]
fn sscanf_agrees_with_glibc() {
    let numbers = ["0", "007", "12", "999999999", "1234567890", "99999999999999999999999"];
    for text in numbers.into_iter().chain(["", " 5", "5 ", "-5", "+5", "5x", "x5", "0x1f"]) {
        for format in [c"%lu", c"%lx", c" %lu", c"x%lu"] {
            assert_eq!(scan(sscanf, text, format), scan(glibc_sscanf, text, format), "{text:?}");
        }
    }
    assert_eq!(scan(sscanf, "12", c"%lu"), (1, 12));
}
