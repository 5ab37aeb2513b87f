//! Loads the [Soar](https://soar.eecs.umich.edu) kernel's shared library at run time and calls it.
//!
//! Building needs a C++ compiler, but neither Soar nor its headers. A small shim looks up Soar's
//! functions by name and catches every C++ exception; these are its raw bindings. Most programs
//! want the safe `soar-sml` crate instead.
//!
//! Soar keeps process-wide state without locks, so only one thread may be in here at a time.
//!
//! ```
//! use std::ffi::CStr;
//!
//! // SAFETY: the path is a C string, and no other thread uses the shim.
//! let failure = unsafe {
//!     assert!(!soar_sys::soar_load(c"/nowhere/libSoar.so".as_ptr()));
//!     CStr::from_ptr(soar_sys::soar_failure())
//! };
//! assert!(!failure.is_empty());
//! ```
//!
//! # Regenerating the bindings
//!
//! With libclang installed, `cargo test -p soar-sys --features regenerate` fails if
//! `src/bindings.rs` no longer matches `shim/shim.h`, and names the file to copy over it.

#![no_std]
#![allow(unsafe_code)]

#[cfg(not(feature = "regenerate"))]
include!("bindings.rs");
#[cfg(feature = "regenerate")]
include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
