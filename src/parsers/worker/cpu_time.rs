//! The CPU time of a process group. A worker may be a script that only starts the real one.

use std::time::Duration;

#[cfg(target_os = "linux")]
pub(super) fn of_group(group: u32) -> Result<Duration, String> {
    // The kernel adds up a process's time when it stops running, which a worker does just after its reply.
    std::thread::sleep(Duration::from_millis(2));
    let processes = std::fs::read_dir("/proc").map_err(|error| format!("cannot read /proc: {error}"))?;
    let pids = processes.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    Ok(pids.filter_map(|pid| of_member(pid, group)).sum())
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn of_member(pid: libc::pid_t, group: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: the calls only write to these two variables.
    let is_read = unsafe {
        libc::getpgid(pid) == group.cast_signed()
            && libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn of_group(_: u32) -> Result<Duration, String> {
    Err("the CPU time of a worker can only be read on Linux".to_owned())
}
