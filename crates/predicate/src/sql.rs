//! The text of a SQL `WHERE` clause.

use std::str::FromStr;

use chrono::NaiveDate;
use sqlparser::ast::{
    BinaryOperator, DataType, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Ident,
    InTarget, TimezoneInfo, UnaryOperator, Value,
};
use sqlparser::dialect::GenericDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::{BoundingBox, Column, Comparison, Error, Filter, Literal, Test};

/// A chain of operators parses into a tree as deep as it is long, which is dropped recursively.
const MAX_OPERATORS: usize = 10_000;

/// SQL's other words, such as `user` and `interval`, are left free to name columns.
const KEYWORDS: &str = "AND OR NOT IS NULL TRUE FALSE IN BETWEEN LIKE ILIKE ESCAPE DISTINCT FROM CAST AS \
    DATE TIME TIMESTAMP TIMESTAMPTZ WITH WITHOUT ZONE UUID DOUBLE PRECISION FLOAT REAL";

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
    let tokens = Tokenizer::new(&GenericDialect, text).tokenize_with_location();
    let mut tokens = tokens.map_err(|error| Error::Syntax(error.to_string()))?;
    for token in &mut tokens {
        if let Token::Word(word) = &mut token.token
            && !KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(&word.value))
        {
            word.keyword = Keyword::NoKeyword;
        }
    }
    if let Some(advice) = tokens.iter().find_map(|token| advice(&token.token)) {
        return Err(Error::Syntax(advice.into()));
    }
    let operators = tokens.iter().filter(|token| {
        use Token::*;
        !matches!(
            token.token,
            Whitespace(_) | Comma | Number(..) | SingleQuotedString(_) | HexStringLiteral(_)
        )
    });
    // The minus signs in a list do not nest.
    let commas = tokens.iter().filter(|token| token.token == Token::Comma).count();
    let signs = tokens.iter().filter(|token| token.token == Token::Minus).count().min(commas);
    if operators.count() - signs > MAX_OPERATORS {
        return Err(Error::Syntax(format!(
            "it has over {MAX_OPERATORS} names and operators; use IN"
        )));
    }
    let mut parser = Parser::new(&GenericDialect).with_tokens_with_locations(tokens);
    let parsed =
        parser.parse_expr().and_then(|expr| parser.expect_token(&Token::EOF).map(|_| expr));
    filter(&parsed.map_err(|error| match error {
        ParserError::ParserError(message) | ParserError::TokenizerError(message) => {
            Error::Syntax(message)
        }
        ParserError::RecursionLimitExceeded => Error::Syntax("it nests too deeply".into()),
    })?)
}

/// What to write in place of a token that comes from a word processor or another language.
fn advice(token: &Token) -> Option<&'static str> {
    match token {
        Token::Char('‘' | '’' | '“' | '”' | '„') => {
            Some("it has curly quotes; text goes in 'straight' ones, and names in \"these\"")
        }
        Token::Overlap | Token::Ampersand | Token::StringConcat | Token::Pipe => {
            Some("conditions are joined by AND and OR")
        }
        _ => None,
    }
}

fn unsupported(expr: &Expr, reason: &'static str) -> Error {
    Error::Unsupported { text: expr.to_string(), reason }
}

fn filter(expr: &Expr) -> Result<Filter, Error> {
    let negate = |negated: &bool, filter: Filter| if *negated { !filter } else { filter };
    // `a IS TRUE IS TRUE ...` would otherwise nest without the parser's limit.
    let operand = |inner: &Expr| match inner {
        Expr::Nested(_)
        | Expr::Identifier(_)
        | Expr::CompoundIdentifier(_)
        | Expr::BinaryOp { .. } => filter(inner),
        _ => Err(unsupported(expr, "put what comes before IS in parentheses")),
    };
    Ok(match expr {
        Expr::Nested(inner) => filter(inner)?,
        Expr::UnaryOp { op: UnaryOperator::Not, expr } => !filter(expr)?,
        Expr::BinaryOp { op: op @ BinaryOperator::And, .. } => Filter::And(chain(expr, op)?),
        Expr::BinaryOp { op: op @ BinaryOperator::Or, .. } => Filter::Or(chain(expr, op)?),
        Expr::BinaryOp { left, op, right } => compare(expr, left, op, right)?,
        Expr::IsNull(inner) => column(inner)?.is_null(),
        Expr::IsNotNull(inner) => column(inner)?.is_not_null(),
        Expr::IsTrue(inner) => operand(inner)?.is_true(),
        Expr::IsNotTrue(inner) => !operand(inner)?.is_true(),
        Expr::IsFalse(inner) => (!operand(inner)?).is_true(),
        Expr::IsNotFalse(inner) => !(!operand(inner)?).is_true(),
        Expr::IsDistinctFrom(left, right) => !same(column(left)?, literal(right)?),
        Expr::IsNotDistinctFrom(left, right) => same(column(left)?, literal(right)?),
        Expr::Between { expr: value, negated, low, high } => {
            let from = compare(expr, value, &BinaryOperator::GtEq, low)?;
            negate(negated, from.and(compare(expr, value, &BinaryOperator::LtEq, high)?))
        }
        Expr::In { expr, target: InTarget::List(list), negated, .. } => negate(
            negated,
            column(expr)?.is_in(list.iter().map(literal).collect::<Result<Vec<_>, _>>()?),
        ),
        Expr::Like { negated, any: false, expr: value, pattern, escape_char }
        | Expr::ILike { negated, any: false, expr: value, pattern, escape_char } => {
            let escape = escape_char.as_deref().map(character).transpose()?;
            let ignore_case = matches!(expr, Expr::ILike { .. });
            let like = match literal(pattern)? {
                Literal::Text(pattern) => Test::Like { pattern, escape, ignore_case },
                _ => return Err(unsupported(pattern, "a pattern is text in single quotes")),
            };
            negate(negated, Filter::Test(column(value)?, like))
        }
        Expr::Identifier(_) | Expr::CompoundIdentifier(_) => column(expr)?.eq(true),
        Expr::Value(_) => match literal(expr)? {
            Literal::Null => Filter::Constant(None),
            Literal::Boolean(value) => Filter::Constant(Some(value)),
            _ => return Err(unsupported(expr, "it is not a condition")),
        },
        _ => match call(expr, "ST_Intersects_Extent") {
            Some([geometry, area]) => column(geometry)?.intersects(envelope(area)?),
            None => return Err(unsupported(expr, TESTS)),
        },
    })
}

const TESTS: &str = "the tests are =, !=, <, <=, >, >=, BETWEEN, IN, IS NULL, LIKE and ILIKE";

/// The operands of `a op b op c`, which the parser nests to the left.
fn chain(mut expr: &Expr, operator: &BinaryOperator) -> Result<Vec<Filter>, Error> {
    let mut operands = Vec::new();
    while let Expr::BinaryOp { left, op, right } = expr
        && op == operator
    {
        operands.push(&**right);
        expr = left;
    }
    [expr].into_iter().chain(operands.into_iter().rev()).map(filter).collect()
}

fn compare(whole: &Expr, left: &Expr, op: &BinaryOperator, right: &Expr) -> Result<Filter, Error> {
    use Comparison::*;
    let (forward, mirrored) = match op {
        BinaryOperator::Eq => (Eq, Eq),
        BinaryOperator::NotEq => (NotEq, NotEq),
        BinaryOperator::Lt => (Lt, Gt),
        BinaryOperator::LtEq => (LtEq, GtEq),
        BinaryOperator::Gt => (Gt, Lt),
        BinaryOperator::GtEq => (GtEq, LtEq),
        _ => return Err(unsupported(whole, TESTS)),
    };
    match (column(left), column(right)) {
        (Ok(_), Ok(_)) => {
            Err(unsupported(whole, "both sides name a column; text goes in single quotes"))
        }
        (Ok(column), _) => Ok(Filter::Test(column, Test::Compare(forward, literal(right)?))),
        (_, Ok(column)) => Ok(Filter::Test(column, Test::Compare(mirrored, literal(left)?))),
        _ => Err(unsupported(
            whole,
            "one side must be a bare column; a name with spaces goes in double quotes",
        )),
    }
}

fn same(column: Column, value: Literal) -> Filter {
    if value == Literal::Null { column.is_null() } else { column.eq(value).is_true() }
}

fn column(expr: &Expr) -> Result<Column, Error> {
    let path = |names: &[Ident]| {
        Ok(Column { path: names.iter().map(|name| name.value.clone()).collect() })
    };
    match expr {
        Expr::Nested(inner) => column(inner),
        Expr::Identifier(name) => path(std::slice::from_ref(name)),
        Expr::CompoundIdentifier(names) => path(names),
        _ => Err(unsupported(
            expr,
            "a column's name belongs here, in double quotes if it is unusual",
        )),
    }
}

fn literal(expr: &Expr) -> Result<Literal, Error> {
    let not_literal =
        || unsupported(expr, "a literal belongs here; text and dates go in single quotes");
    match expr {
        Expr::Nested(inner) => literal(inner),
        Expr::Value(value) => match &value.value {
            Value::Null => Ok(Literal::Null),
            Value::Boolean(value) => Ok(Literal::Boolean(*value)),
            Value::Number(digits, _) => Ok(Literal::Number(digits.clone())),
            Value::SingleQuotedString(text) => Ok(Literal::Text(text.clone())),
            Value::HexStringLiteral(digits) => {
                hex::decode(digits).map(Literal::Bytes).map_err(|_| not_literal())
            }
            _ => Err(not_literal()),
        },
        Expr::UnaryOp { op, expr } => match (op, literal(expr)?) {
            (UnaryOperator::Plus, number @ Literal::Number(_)) => Ok(number),
            (UnaryOperator::Minus, Literal::Number(digits)) => Ok(Literal::Number(
                digits.strip_prefix('-').map_or_else(|| format!("-{digits}"), String::from),
            )),
            _ => Err(not_literal()),
        },
        Expr::TypedString(typed) => annotated(expr, &typed.data_type, &typed.value.value),
        Expr::Cast { expr: inner, data_type, format: None, .. } => match &**inner {
            Expr::Value(value) => annotated(expr, data_type, &value.value),
            _ => Err(not_literal()),
        },
        _ => Err(not_literal()),
    }
}

/// `DATE '2024-01-31'` and the like. A type that would change the value is refused.
fn annotated(whole: &Expr, data_type: &DataType, value: &Value) -> Result<Literal, Error> {
    let harmless = |text: &str| match data_type {
        DataType::Date => text.trim().parse::<NaiveDate>().is_ok(),
        DataType::Time(None, TimezoneInfo::None)
        | DataType::Timestamp(None, _)
        | DataType::Uuid => true,
        DataType::Double(_) | DataType::Float(_) | DataType::Real => {
            !text.contains(char::is_numeric)
        }
        _ => false,
    };
    match value {
        Value::SingleQuotedString(text) if harmless(text) => Ok(Literal::Text(text.clone())),
        _ => Err(unsupported(whole, "write the bare value, which takes the type of its column")),
    }
}

fn character(expr: &Expr) -> Result<char, Error> {
    let parsed = if let Literal::Text(text) = literal(expr)? { text.parse().ok() } else { None };
    parsed.ok_or_else(|| unsupported(expr, "ESCAPE takes one character"))
}

fn envelope(expr: &Expr) -> Result<BoundingBox, Error> {
    let number =
        |corner| if let Ok(Literal::Number(n)) = literal(corner) { n.parse().ok() } else { None };
    match call(expr, "ST_MakeEnvelope").map(|corners| corners.map(number)) {
        Some([Some(xmin), Some(ymin), Some(xmax), Some(ymax)]) => {
            Ok(BoundingBox { xmin, ymin, xmax, ymax })
        }
        _ => Err(unsupported(expr, "a box is ST_MakeEnvelope(xmin, ymin, xmax, ymax)")),
    }
}

/// The arguments, if `expr` calls the function `name` with `N` of them.
fn call<'a, const N: usize>(expr: &'a Expr, name: &str) -> Option<[&'a Expr; N]> {
    let Expr::Function(function) = expr else { return None };
    let FunctionArguments::List(list) = &function.args else { return None };
    let arguments = list.args.iter().map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Some(expr),
        _ => None,
    });
    let arguments = arguments.collect::<Option<Vec<_>>>()?.try_into().ok();
    arguments.filter(|_| function.name.to_string().eq_ignore_ascii_case(name))
}
