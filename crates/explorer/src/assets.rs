//! The files of the page, held in the binary.

use crate::body::Body;

macro_rules! embed {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($((concat!($folder, $name), include_bytes!(concat!("../web/", $folder, $name))),)*)*]
    };
}

const FILES: &[(&str, &[u8])] = embed! {
    "": "api.js" "dom.js" "format.js" "history.js" "icon.svg" "index.html" "keyboard.js"
        "main.js" "model.js" "place.js";
    "parts/": "blocks.js" "byte-store.js" "charts.js" "findings.js" "hex.js" "lights.js"
        "pages.js" "picker.js" "readout.js" "rows.js" "strip.js" "table.js" "tree.js";
    "style/": "bytes.css" "charts.css" "controls.css" "frame.css" "map.css" "tables.css"
        "theme.css";
    "views/": "bloom.js" "bytes.js" "chunk.js" "compare.js" "data.js" "entries.js" "filter.js"
        "footer.js" "key-uses.js" "layout.js" "loose-pages.js" "overview.js" "page.js"
        "row-group.js" "schema.js" "statistics.js" "verify.js";
};

pub(crate) fn get(path: &str) -> Option<Body> {
    let path = if path.is_empty() { "index.html" } else { path };
    let &(_, bytes) = FILES.iter().find(|(name, _)| *name == path)?;
    let content_type = match path.rsplit_once('.')?.1 {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Body { content_type, bytes: bytes.into() })
}
