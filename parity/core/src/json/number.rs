//! A JSON number that keeps its spelling and compares exactly, at any size.

use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub struct Number(Box<str>);

/// `sign × 0.digits × 10^exponent`, with no zero at either end of `digits`.
#[derive(PartialEq)]
struct Decimal {
    sign: i8,
    digits: String,
    exponent: i64,
}

impl Number {
    /// The parser has checked the grammar, and that the exponent fits.
    pub(super) fn from_checked(text: &str) -> Number {
        Number(text.into())
    }

    /// The number as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_integer(&self) -> bool {
        let decimal = self.decimal();
        decimal.exponent >= decimal.digits.len() as i64
    }

    pub fn as_u64(&self) -> Option<u64> {
        self.0.parse().ok().or_else(|| {
            let Decimal { sign, digits, exponent } = self.decimal();
            let fits = sign >= 0 && self.is_integer() && exponent <= 20;
            fits.then(|| format!("0{digits:0<width$}", width = exponent as usize).parse().ok())?
        })
    }

    /// Whether this is written as an integer beyond 2^53, where doubles start to skip integers.
    pub fn is_big_integer(&self) -> bool {
        let digits = self.0.trim_start_matches('-');
        digits.len() > 15
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && !digits.parse::<u64>().is_ok_and(|value| value <= 1 << 53)
    }

    /// One spelling for all the numbers that equal this one.
    pub(super) fn canonical(&self) -> String {
        let Decimal { sign, digits, exponent } = self.decimal();
        format!("{}0.{digits}0e{exponent}", if sign < 0 { "-" } else { "" })
    }

    fn decimal(&self) -> Decimal {
        let unsigned = self.0.trim_start_matches('-');
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{fraction}");
        let significant = all.trim_start_matches('0');
        if significant.is_empty() {
            return Decimal { sign: 0, digits: String::new(), exponent: 0 };
        }
        Decimal {
            sign: if self.0.starts_with('-') { -1 } else { 1 },
            digits: significant.trim_end_matches('0').to_owned(),
            exponent: exponent.parse().unwrap_or(0) + significant.len() as i64 - fraction.len() as i64,
        }
    }
}

impl From<u64> for Number {
    fn from(number: u64) -> Number {
        Number(number.to_string().into())
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        self.0 == other.0 || self.decimal() == other.decimal()
    }
}

impl Eq for Number {}

impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        let (left, right) = (self.decimal(), other.decimal());
        let magnitude = (left.exponent, &left.digits).cmp(&(right.exponent, &right.digits));
        left.sign.cmp(&right.sign).then(if left.sign < 0 { magnitude.reverse() } else { magnitude })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
