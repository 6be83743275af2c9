//! For a terminal: what each half sent, was answered and returned, side by side.

use sdk_parity_core::explain::Paint;
use sdk_parity_core::report::transcript::Transcripts;
use sdk_parity_core::text::printable;
use std::fmt::Write;

const WIDTH: usize = 150;
const NARROWEST: usize = 40;

/// No line starts with users' text, so a CI runner never takes one for a command.
pub fn render(transcripts: &Transcripts, paint: Paint) -> String {
    let mut text = String::new();
    for (title, sides) in transcripts {
        let width = (WIDTH / sides.len().max(1)).max(NARROWEST) - 3;
        let column = |(half, own): &(String, String)| {
            let wrapped = |line| {
                let letters = Vec::from_iter(printable(line).chars());
                Vec::from_iter(letters.chunks(width).map(String::from_iter))
            };
            Vec::from_iter([half.as_str()].into_iter().chain(own.lines()).flat_map(wrapped))
        };
        let columns = Vec::from_iter(sides.iter().map(column));
        _ = writeln!(text, "{} {}", paint.dim("exchange"), paint.bold(&printable(title)));
        for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let cells =
                columns.iter().map(|own| format!(" │ {:width$}", own.get(row).map_or("", String::as_str)));
            let line = String::from_iter(cells);
            _ = writeln!(
                text,
                "{}",
                if row == 0 { paint.dim(line.trim_end()) } else { line.trim_end().to_owned() }
            );
        }
        text.push('\n');
    }
    text
}
