//! What to type in place of a filter that is not SQL.

use std::ops::Range;

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use crate::column::col;
use crate::literal::Literal;

/// A filter of more tokens than this is not repeated in full in a message.
const MAX_REPEATED_TOKENS: usize = 40;

/// Advice on tokens that come from a word processor or another language, or are typed backwards.
pub(super) fn advice_on_tokens(tokens: &[TokenWithSpan]) -> Option<String> {
    (0..tokens.len()).find_map(|position| {
        let next = tokens.get(position + 1).map(|next| &next.token);
        let (typed, len, meant) = match (&tokens[position].token, next) {
            (Token::Char('‘' | '’' | '“' | '”' | '„'), _) => {
                let advice =
                    "it has curly quotes; text goes in 'straight' ones, and names in \"these\"";
                return Some(advice.into());
            }
            (Token::Overlap | Token::Ampersand | Token::StringConcat | Token::Pipe, _) => {
                return Some("conditions are joined by AND and OR".into());
            }
            (Token::RArrow, _) => ("=>", 1, ">="),
            (Token::Eq, Some(Token::Gt)) => ("=>", 2, ">="),
            (Token::Eq, Some(Token::Lt)) => ("=<", 2, "<="),
            (Token::Eq, Some(Token::ExclamationMark)) => ("=!", 2, "!="),
            (Token::DoubleEq, Some(Token::Eq)) => ("===", 2, "="),
            (Token::Neq, Some(Token::Eq)) => ("!==", 2, "!="),
            (Token::Char('≥'), _) => ("≥", 1, ">="),
            (Token::Char('≤'), _) => ("≤", 1, "<="),
            (Token::Char('≠'), _) => ("≠", 1, "!="),
            _ => return None,
        };
        let retyped = retyped(tokens, position..position + len, meant);
        Some(format!("there is no operator {typed}; type {retyped}"))
    })
}

/// Advice on a filter that the parser has refused, if it has several bare words in a row.
pub(super) fn advice_on_failure(tokens: &[TokenWithSpan]) -> Option<String> {
    let is_bare = |token: &TokenWithSpan| match &token.token {
        Token::Word(word) => word.quote_style.is_none() && !is_operator_word(word.keyword),
        _ => false,
    };
    let continues =
        |token: &TokenWithSpan| is_bare(token) || matches!(token.token, Token::Number(..));
    // `DATE '…'`, `INTERVAL 2 DAY` and `CAST(… AS DOUBLE PRECISION)` are made of keywords alone.
    let is_name = |token: &TokenWithSpan| matches!(&token.token, Token::Word(word) if word.keyword == Keyword::NoKeyword);
    let start = tokens
        .windows(2)
        .position(|pair| is_bare(&pair[0]) && continues(&pair[1]) && pair.iter().any(is_name))?;
    let len = tokens[start..].iter().take_while(|token| continues(token)).count();
    let words = start..start + len;
    let text =
        tokens[words.clone()].iter().map(|it| it.token.to_string()).collect::<Vec<_>>().join(" ");

    let is_test = |token: Option<&TokenWithSpan>| token.is_some_and(|it| starts_test(&it.token));
    let before = start.checked_sub(1).map(|before| &tokens[before]);
    if is_test(tokens.get(words.end)) {
        let retyped = retyped(tokens, words, &col(text).to_string());
        Some(format!("a name with spaces goes in double quotes; type {retyped}"))
    } else if is_test(before) {
        let retyped = retyped(tokens, words, &Literal::Text(text).to_string());
        Some(format!("text goes in single quotes; type {retyped}"))
    } else {
        None
    }
}

fn is_operator_word(keyword: Keyword) -> bool {
    use Keyword::{AND, BETWEEN, ESCAPE, ILIKE, IN, IS, LIKE, NOT, OR};
    matches!(keyword, AND | OR | NOT | IS | IN | BETWEEN | LIKE | ILIKE | ESCAPE)
}

/// Whether `token` can follow the name of a column.
fn starts_test(token: &Token) -> bool {
    match token {
        Token::Eq | Token::DoubleEq | Token::Neq => true,
        Token::Lt | Token::LtEq | Token::Gt | Token::GtEq => true,
        Token::Word(word) => {
            is_operator_word(word.keyword) && !matches!(word.keyword, Keyword::AND | Keyword::OR)
        }
        _ => false,
    }
}

/// The filter with `replacement` in place of the tokens in `replaced`. Of a long one, just that part.
fn retyped(tokens: &[TokenWithSpan], replaced: Range<usize>, replacement: &str) -> String {
    if tokens.len() > MAX_REPEATED_TOKENS {
        return replacement.into();
    }
    let mut text = String::new();
    for (position, token) in tokens.iter().enumerate() {
        if replaced.contains(&position) && position != replaced.start {
            continue;
        }
        if position > 0 && tokens[position - 1].span.end != token.span.start {
            text.push(' ');
        }
        match &token.token {
            _ if position == replaced.start => text += replacement,
            Token::SingleQuotedString(value) => text += &Literal::from(value).to_string(),
            Token::Neq => text += "!=",
            other => text += &other.to_string(),
        }
    }
    text
}
