//! A table's speed-ups as bars.

use super::table::Row;

const LEFT: f64 = 210.0;
const TOP: usize = 44;
const PITCH: usize = 24;

/// An SVG document, legible on light and dark pages.
pub fn draw(title: &str, rows: &[Row]) -> String {
    let mut bars: Vec<_> = rows.iter().filter_map(|row| Some((&row.name, row.lead()?))).collect();
    bars.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
    let unit = 400.0 / bars.first().map_or(1.0, |(_, (_, ratio))| ratio.max(1.0));
    let even = LEFT + unit;
    let bottom = TOP + PITCH * bars.len();
    let mut lines = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 {}" font-family="sans-serif" font-size="13" fill="#768390">"##,
            bottom + 26
        ),
        format!(
            r#"<text x="{LEFT}" y="22" font-weight="bold">{title}: speed-up over the quickest peer</text>"#
        ),
    ];
    for (index, (name, (peer, ratio))) in bars.into_iter().enumerate() {
        let y = TOP + PITCH * index;
        let width = ratio * unit;
        let before = LEFT - 8.0;
        let after = LEFT + width + 6.0;
        let baseline = y + 13;
        lines.extend([
            format!(r#"<text x="{before}" y="{baseline}" text-anchor="end">{name}</text>"#),
            format!(
                r##"<rect x="{LEFT}" y="{y}" width="{width:.1}" height="17" fill="#c98a3c"/>"##
            ),
            format!(r#"<text x="{after:.1}" y="{baseline}">{ratio:.2}x {peer}</text>"#),
        ]);
    }
    lines.extend([
        format!(r##"<path d="M{even:.1} {} V{bottom}" stroke="#768390"/>"##, TOP - 6),
        format!(r#"<text x="{even:.1}" y="{}" text-anchor="middle">1x</text>"#, bottom + 16),
        "</svg>\n".to_owned(),
    ]);
    lines.join("\n")
}
