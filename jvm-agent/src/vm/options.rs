//! The agent's option as a path.

use std::path::PathBuf;

#[cfg(unix)]
pub fn path_from(options: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(options).into()
}

/// Java's launcher passes its command line on in the system's code page, and an `@argfile` as it is.
#[cfg(windows)]
pub fn path_from(options: &[u8]) -> PathBuf {
    const SYSTEM_CODE_PAGE: u32 = 0;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn MultiByteToWideChar(page: u32, flags: u32, from: *const u8, bytes: i32, to: *mut u16, units: i32) -> i32;
    }

    if let Some(path) = str::from_utf8(options).ok().map(PathBuf::from).filter(|path| path.exists()) {
        return path;
    }
    let mut wide = vec![0; options.len()];
    let length = i32::try_from(options.len()).unwrap_or(0);
    // SAFETY: both buffers hold at least `length` elements.
    let units =
        unsafe { MultiByteToWideChar(SYSTEM_CODE_PAGE, 0, options.as_ptr(), length, wide.as_mut_ptr(), length) };
    <std::ffi::OsString as std::os::windows::ffi::OsStringExt>::from_wide(&wide[..units as usize]).into()
}
