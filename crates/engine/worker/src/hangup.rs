//! Keeps `nohup firsthand mutate &` running when its terminal closes.

/// Runs `install`, which sets a handler for SIGHUP among others. If that signal was ignored, it stays so.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn keep_ignored(install: impl FnOnce()) {
    // SAFETY: no code of ours runs for an ignored signal, and `signal` has no other requirement.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    install();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
pub fn keep_ignored(install: impl FnOnce()) {
    install();
}
