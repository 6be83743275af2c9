//! A network of its own for a half, with nothing in it but loopback. It stops what the guard cannot see:
//! native HTTP clients, and other programs. Only Linux has one, and not every Linux allows it.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::io::{Error, Result};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;

/// A child that has been refused half-way has no usable network, so one tries it first.
static IS_ALLOWED: LazyLock<bool> = LazyLock::new(|| {
    let mut trial = Command::new("/");
    add_to(&mut trial);
    // SAFETY: it only makes an error, with which the child ends before it would run anything.
    unsafe { trial.pre_exec(|| Err(Error::from_raw_os_error(libc::ECANCELED))) };
    trial.status().is_err_and(|why| why.raw_os_error() == Some(libc::ECANCELED))
});

/// Does nothing where the system does not allow it.
pub(crate) fn confine(command: &mut Command) {
    if *IS_ALLOWED {
        add_to(command);
    }
}

fn add_to(command: &mut Command) {
    // SAFETY: these two take nothing and cannot fail.
    let [user, group] = unsafe { [libc::geteuid(), libc::getegid()] }.map(|id| format!("{id} {id} 1"));
    // SAFETY: `enter` allocates nothing, and makes only system calls.
    unsafe { command.pre_exec(move || enter(&user, &group)) };
}

fn enter(user: &str, group: &str) -> Result<()> {
    // SAFETY: each pointer is to a value that outlives the call, and zeroes are a valid `ifreq`.
    unsafe {
        // Anyone but root needs a user namespace for it, in which they stay who they are.
        if libc::unshare(libc::CLONE_NEWNET) != 0 {
            checked(libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNET))?;
            write(c"/proc/self/setgroups", "deny")?;
            write(c"/proc/self/uid_map", user)?;
            write(c"/proc/self/gid_map", group)?;
        }
        let mut loopback: libc::ifreq = std::mem::zeroed();
        loopback.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        loopback.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        let socket = checked(libc::socket(libc::AF_INET, libc::SOCK_DGRAM | libc::SOCK_CLOEXEC, 0))?;
        checked(libc::ioctl(socket, libc::SIOCSIFFLAGS as _, &loopback)).map(drop)
    }
}

fn write(path: &CStr, text: &str) -> Result<()> {
    // SAFETY: both pointers are valid for the call. The file is closed when the program starts.
    unsafe {
        let file = checked(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC))?;
        checked(libc::write(file, text.as_ptr().cast(), text.len()) as _).map(drop)
    }
}

fn checked(returned: libc::c_int) -> Result<libc::c_int> {
    if returned < 0 { Err(Error::last_os_error()) } else { Ok(returned) }
}
