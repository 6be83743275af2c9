//! SIGHUP, which a command that was started by `nohup` must go on ignoring.
#![allow(unsafe_code)]

use std::process::Command;

pub(crate) fn is_ignored() -> bool {
    // SAFETY: with no new action, `sigaction` only fills in the struct, for which zeroes are valid.
    #[cfg(unix)]
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
    #[cfg(not(unix))]
    false
}

pub fn ignore() {
    // SAFETY: no handler is installed.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGHUP, libc::SIG_IGN);
    }
}

/// A child must behave the same with `nohup` and without, since `conform` may send it the signal.
pub(crate) fn restore_in(#[cfg_attr(not(unix), allow(unused))] command: &mut Command) {
    #[cfg(unix)]
    if is_ignored() {
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            });
        }
    }
}
