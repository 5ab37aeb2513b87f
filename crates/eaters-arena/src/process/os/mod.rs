//! All that differs between platforms.

#[cfg(not(target_os = "linux"))]
mod memory;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code, reason = "no crate limits the memory of a job object")]
mod windows;

#[cfg(unix)]
pub(crate) use self::unix::*;
#[cfg(windows)]
pub(crate) use self::windows::*;
