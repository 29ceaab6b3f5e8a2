//! The choice of vector instructions.

use std::cell::Cell;
use std::sync::LazyLock;

use fearless_simd::Level;

static BEST: LazyLock<Level> = LazyLock::new(|| {
    let wanted = std::env::var("LAMELLA_SIMD").unwrap_or_default();
    let named = supported().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
    named.map_or_else(Level::new, |(_, level)| level)
});

thread_local! {
    static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
}

/// The instruction set that kernels run on: the best that the CPU has.
///
/// The environment variable `LAMELLA_SIMD` (`sse2`, `sse4.2`, `avx2`) picks a lower one.
#[inline]
pub fn level() -> Level {
    FORCED.get().unwrap_or_else(|| *BEST)
}

/// Calls `test` once for each instruction set that the CPU has, with [`level`] set to it on this
/// thread.
pub fn at_every_level(mut test: impl FnMut()) {
    let before = FORCED.get();
    for (_, level) in supported() {
        FORCED.set(Some(level));
        test();
    }
    FORCED.set(before);
}

fn supported() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse2", best.as_sse2().map(fearless_simd::Simd::level)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", best.as_sse4_2().map(fearless_simd::Simd::level)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx512().and(best.as_avx2()).map(fearless_simd::Simd::level)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(fearless_simd::Simd::level)),
        ("best", Some(best)),
    ];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
