//! The value of a flag that takes a percentage.

/// `90`, `90%` and `0.9` are the same.
pub fn percentage(argument: &str) -> Result<f64, &'static str> {
    let number =
        argument.trim_end_matches('%').parse::<f64>().ok().filter(|number| (0.0..=100.0).contains(number));
    let number = number.ok_or("write a percentage from 0 to 100")?;
    let is_fraction = number <= 1.0 && argument.contains('.') && !argument.ends_with('%');
    Ok(if is_fraction { (number * 1e6).round() / 1e4 } else { number })
}
