//! A signal that ends a writing command must leave no unfinished file behind.

use std::io;

fn remove_unfinished_output() {
    lamella_writer::remove_unfinished_files();
    lamella_dataset_writer::discard_unfinished();
}

/// From now on, a signal that would end the process first has its unfinished output removed.
#[cfg(unix)]
pub fn clean_up_on_signals() -> io::Result<()> {
    use signal_hook::consts::signal::*;

    let mut ending = vec![SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
    ending.extend([SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU, SIGXFSZ, SIGABRT, SIGTRAP, SIGSYS]);
    #[cfg(target_os = "linux")]
    ending.extend([SIGIO, libc::SIGPWR].into_iter().chain(libc::SIGRTMIN()..=libc::SIGRTMAX()));
    ending.retain(|&signal| has_default_action(signal));

    let mut signals = signal_hook::iterator::Signals::new(ending)?;
    lamella_workers::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            remove_unfinished_output();
            // A shell stops a loop only if its child died of the signal itself.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            signal_hook::low_level::exit(128 + signal);
        }
    })?;
    Ok(())
}

/// A signal that the parent has set to be ignored, as `nohup` does, must stay so.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe interface reads a signal's action")]
fn has_default_action(signal: libc::c_int) -> bool {
    // SAFETY: All zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
    }
}

/// From now on, Ctrl-C and closing the console first have unfinished output removed.
#[cfg(windows)]
pub fn clean_up_on_signals() -> io::Result<()> {
    let handler = || {
        remove_unfinished_output();
        std::process::exit(130);
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}
