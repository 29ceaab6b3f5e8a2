//! A table's speed-ups as bars.

use super::row::{Row, Summary};

const WIDTH: usize = 780;
const BARS_LEFT: f64 = 260.0;
const BARS_TOP: usize = 58;
const LONGEST_BAR: f64 = 400.0;
const BAR_HEIGHT: usize = 13;
/// The distance from the top of one bar to the top of the next.
const BAR_PITCH: usize = 17;
/// A grey that is legible on light and dark pages.
const TEXT_COLOUR: &str = "#768390";
const BAR_COLOUR: &str = "#c98a3c";

/// An SVG document, or `None` if no row has a rival.
pub fn draw(title: &str, rows: &[Row]) -> Option<String> {
    let summary = Summary::of(rows, |row| Some(row.speed_up()?.ratio))?;
    let mut bars: Vec<_> =
        rows.iter().filter_map(|row| Some((&row.name, row.speed_up()?))).collect();
    bars.sort_by(|(_, a), (_, b)| b.ratio.total_cmp(&a.ratio));

    let (_, least) = summary.least;
    let (_, greatest) = summary.greatest;
    let mean = summary.geometric_mean;
    let width_of_one = LONGEST_BAR / greatest.max(1.0);
    let bottom = BARS_TOP + BAR_PITCH * bars.len();
    let height = bottom + 26;

    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{TEXT_COLOUR}">"#
        ),
        format!(r#"<text x="{BARS_LEFT}" y="20" font-weight="bold">{}</text>"#, escape(title)),
        format!(
            r#"<text x="{BARS_LEFT}" y="38">Speed-up over the quickest peer: {mean:.2}x in the mean, {least:.2}x at worst</text>"#
        ),
    ];
    for (index, (name, speed_up)) in bars.into_iter().enumerate() {
        let top = BARS_TOP + BAR_PITCH * index;
        let baseline = top + BAR_HEIGHT - 2;
        let width = speed_up.ratio * width_of_one;
        let name_right = BARS_LEFT - 8.0;
        let label_left = BARS_LEFT + width + 6.0;
        let name = escape(name);
        let label = format!("{:.2}x {}", speed_up.ratio, speed_up.over);
        lines.extend([
            format!(r#"<text x="{name_right}" y="{baseline}" text-anchor="end">{name}</text>"#),
            format!(
                r#"<rect x="{BARS_LEFT}" y="{top}" width="{width:.1}" height="{BAR_HEIGHT}" fill="{BAR_COLOUR}"/>"#
            ),
            format!(r#"<text x="{label_left:.1}" y="{baseline}">{label}</text>"#),
        ]);
    }
    let parity = BARS_LEFT + width_of_one;
    lines.extend([
        format!(r#"<path d="M{parity:.1} {} V{bottom}" stroke="{TEXT_COLOUR}"/>"#, BARS_TOP - 6),
        format!(r#"<text x="{parity:.1}" y="{}" text-anchor="middle">1x</text>"#, bottom + 16),
        "</svg>\n".to_owned(),
    ]);
    Some(lines.join("\n"))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
