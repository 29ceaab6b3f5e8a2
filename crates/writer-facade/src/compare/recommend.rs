//! From trials to advice. It rests on sizes alone, so the same file always gets the same advice.

use super::report::Trial;

/// Codecs that every reader has, quickest first, and how much smaller than the best before it
/// each must make the file to be worth its time.
const LEAST_SAVINGS: [(&str, f64); 4] =
    [("none", 0.0), ("snappy", 0.03), ("zstd:1", 0.03), ("zstd:9", 0.1)];

/// The position of the best among `trials`, unless there are none.
pub(super) fn best_codec(trials: &[Trial]) -> Option<usize> {
    let mut best = None;
    for (name, least_saving) in LEAST_SAVINGS {
        let Some(position) = trials.iter().position(|trial| trial.codec == name) else { continue };
        if best.is_none_or(|best| saving(&trials[position], &trials[best]) >= least_saving) {
            best = Some(position);
        }
    }
    best.or_else(|| (0..trials.len()).min_by_key(|&position| trials[position].bytes))
}

/// Why `best` was chosen among `trials`.
pub(super) fn reason(best: &Trial, trials: &[Trial]) -> String {
    let codec = &best.codec;
    match trials.iter().find(|trial| trial.codec == "none") {
        Some(_) if codec == "none" => "No quick codec saves 3% of the size.".into(),
        Some(uncompressed) => {
            let percent = 100.0 * saving(best, uncompressed);
            format!(
                "{codec} saves {percent:.0}% of the uncompressed size, \
                 and slower codecs add little to that."
            )
        }
        None => format!("{codec} is the best of the codecs that were tried."),
    }
}

fn saving(trial: &Trial, against: &Trial) -> f64 {
    1.0 - trial.bytes as f64 / against.bytes as f64
}
