//! From trials to advice. It rests on sizes alone, so the same file always gets the same advice.

use serde::Serialize;

use super::{AUTO, ColumnTrials, Trial};

/// Codecs that every reader has, quickest first, and how much smaller than the best before it
/// each must make the file to be worth its time.
const WORTH: [(&str, f64); 4] =
    [("none", 0.0), ("snappy", 0.03), ("zstd:1", 0.03), ("zstd:9", 0.1)];
/// The share of a column that an encoding must save to be named in place of the writer's choice.
const ENCODING_WORTH: f64 = 0.15;

/// What to write a file with.
#[derive(Clone, Debug, Serialize)]
pub struct Recommendation {
    /// Such as `zstd:1`.
    pub codec: String,
    /// Why that codec, as a sentence.
    pub reason: String,
    /// The paths of columns for which the writer's own choice was clearly beaten, and by what.
    pub encodings: Vec<(Vec<String>, String)>,
}

impl Recommendation {
    pub(super) fn new(codecs: &[Trial], columns: &[ColumnTrials]) -> Self {
        let find = |name| codecs.iter().find(|trial| trial.codec == name);
        let usual = WORTH.into_iter().filter_map(|(name, worth)| Some((find(name)?, worth)));
        let best =
            usual.reduce(|best, next| if saving(next.0, best.0) >= next.1 { next } else { best });
        let best = best.map(|best| best.0).or(codecs.iter().min_by_key(|trial| trial.bytes));
        let codec = best.map_or("zstd:1".into(), |best| best.codec.clone());
        let reason = match best.zip(find("none")) {
            Some(_) if codec == "none" => "No quick codec saves 3% of the size.".into(),
            Some((best, none)) => {
                let percent = 100.0 * saving(best, none);
                format!(
                    "{codec} saves {percent:.0}% of the uncompressed size, and slower codecs add little to that."
                )
            }
            None => format!("{codec} is the best of the codecs that were tried."),
        };
        let encodings = columns.iter().filter_map(|column| {
            let trials = || column.trials.iter().filter(|trial| trial.codec == codec);
            let auto = trials().find(|trial| trial.encoding == AUTO)?;
            let best = trials()
                .filter(|trial| is_widely_read(column, trial))
                .min_by_key(|trial| trial.bytes)?;
            (saving(best, auto) >= ENCODING_WORTH)
                .then(|| (column.path.clone(), best.encoding.clone()))
        });
        Self { encodings: encodings.collect(), codec, reason }
    }
}

fn saving(trial: &Trial, against: &Trial) -> f64 {
    1.0 - trial.bytes as f64 / against.bytes as f64
}

fn is_widely_read(column: &ColumnTrials, trial: &Trial) -> bool {
    match trial.encoding.as_str() {
        "ALP" => false,
        "BYTE_STREAM_SPLIT" => matches!(column.physical_type.as_str(), "FLOAT" | "DOUBLE"),
        "DELTA_BYTE_ARRAY" => column.physical_type == "BYTE_ARRAY",
        _ => true,
    }
}
