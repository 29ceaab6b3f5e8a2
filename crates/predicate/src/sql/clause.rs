//! From text to `sqlparser`'s tree.

use std::str::FromStr;

use sqlparser::ast::Expr;
use sqlparser::dialect::GenericDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

use super::advice::{advice_on_failure, advice_on_tokens};
use super::conditions::filter;
use crate::error::Error;
use crate::filter::Filter;

/// A chain of operators parses into a tree as deep as it is long, which is dropped recursively.
const MAX_OPERATORS: usize = 10_000;

/// SQL's other words, such as `user` and `order`, are left free to name columns.
const KEYWORDS: &str = "AND OR NOT IS NULL TRUE FALSE IN BETWEEN LIKE ILIKE ESCAPE DISTINCT FROM \
    CAST AS DATE TIME TIMESTAMP TIMESTAMPTZ WITH WITHOUT ZONE UUID DOUBLE PRECISION FLOAT REAL";

impl FromStr for Filter {
    type Err = Error;

    /// Parses a `WHERE` clause, with or without that word and a closing semicolon.
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim_end().trim_end_matches(';');
        // A column may be called `where`, so the word is dropped only if it has to be.
        parse(text).or_else(|error| match text.trim_start().split_once(char::is_whitespace) {
            Some((first, rest)) if first.eq_ignore_ascii_case("WHERE") => parse(rest),
            _ => Err(error),
        })
    }
}

fn parse(text: &str) -> Result<Filter, Error> {
    let tokens = tokenize(text)?;
    if let Some(advice) = advice_on_tokens(&tokens) {
        return Err(Error::Syntax(advice));
    }
    if count_operators(&tokens) > MAX_OPERATORS {
        let message = format!("it has over {MAX_OPERATORS} names and operators; use IN");
        return Err(Error::Syntax(message));
    }
    match parse_whole(tokens) {
        Ok(expr) => filter(&expr),
        Err(ParserError::RecursionLimitExceeded) => {
            Err(Error::Syntax("it nests too deeply".into()))
        }
        Err(ParserError::ParserError(message) | ParserError::TokenizerError(message)) => {
            Err(Error::Syntax(advice_on_failure(&tokenize(text)?).unwrap_or(message)))
        }
    }
}

fn parse_whole(tokens: Vec<TokenWithSpan>) -> Result<Expr, ParserError> {
    let mut parser = Parser::new(&GenericDialect).with_tokens_with_locations(tokens);
    let expr = parser.parse_expr()?;
    parser.expect_token(&Token::EOF)?;
    Ok(expr)
}

/// The tokens of `text` without white space, in which only the words that filters use are keywords.
fn tokenize(text: &str) -> Result<Vec<TokenWithSpan>, Error> {
    let tokens = Tokenizer::new(&GenericDialect, text).tokenize_with_location();
    let mut tokens = tokens.map_err(|error| Error::Syntax(error.to_string()))?;
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    for position in 0..tokens.len() {
        // `interval` can name a column too. Before a value it is a keyword, and so is the unit after.
        let is_in_interval = starts_interval(&tokens[position..])
            || position.checked_sub(2).is_some_and(|start| starts_interval(&tokens[start..]));
        if let Token::Word(word) = &mut tokens[position].token
            && !is_in_interval
            && !KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(&word.value))
        {
            word.keyword = Keyword::NoKeyword;
        }
    }
    Ok(tokens)
}

fn starts_interval(tokens: &[TokenWithSpan]) -> bool {
    let [first, second, ..] = tokens else { return false };
    matches!(&first.token, Token::Word(word) if word.keyword == Keyword::INTERVAL)
        && matches!(second.token, Token::Number(..) | Token::SingleQuotedString(_))
}

/// How many of `tokens` could each deepen the tree. The values of a list do not, so it may be long.
fn count_operators(tokens: &[TokenWithSpan]) -> usize {
    let mut count = 0;
    let mut starts_item = false;
    for token in tokens {
        let is_value = match &token.token {
            Token::Comma | Token::Number(..) => true,
            Token::SingleQuotedString(_) | Token::HexStringLiteral(_) => true,
            // An item of a list may start with a sign, or with a word such as DATE or NULL.
            Token::Minus | Token::Word(_) => starts_item,
            _ => false,
        };
        count += usize::from(!is_value);
        starts_item = token.token == Token::Comma;
    }
    count
}
