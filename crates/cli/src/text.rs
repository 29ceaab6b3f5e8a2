//! Values as the command prints them.

use lamella_value_text::print::{Options, Style};

/// Prints in `style`, with each Variant as the JSON that it stands for.
pub fn options(style: Style) -> Options {
    Options::new(style)
        .variants(|column| lamella::variant::to_json(column).map_err(|error| error.to_string()))
}
