//! Text from a file must not steer the terminal that shows it.

use std::borrow::Cow;

/// `text` on one line, with every control character written as an escape.
pub fn escape(text: &str) -> Cow<'_, str> {
    escape_where(text, is_control)
}

/// The same, but line feeds stay. The escapes are JSON's, so JSON keeps its meaning.
pub fn escape_lines(text: &str) -> Cow<'_, str> {
    escape_where(text, |character| character != '\n' && is_control(character))
}

/// C0 and C1 controls, and the marks that reorder the text after them.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape_where(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.chars().any(&needs_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !needs_escape(character) => escaped.push(character),
            '\n' | '\r' | '\t' => escaped.extend(character.escape_default()),
            _ => escaped.push_str(&format!("\\u{:04x}", u32::from(character))),
        }
    }
    escaped.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_escapes() {
        let text = "é\u{1b}[2J\u{9b}\u{202e}\r\n";
        assert_eq!(escape(text), r"é\u001b[2J\u009b\u202e\r\n");
        assert_eq!(escape_lines(text), "é\\u001b[2J\\u009b\\u202e\\r\n");
    }
}
