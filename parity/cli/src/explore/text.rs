//! The findings of `diff` and `probe` for a terminal: each cause once, the likeliest first.

use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::explain::Paint;
use sdk_parity_core::report::{Code, Status};
use sdk_parity_core::text::{count, printable, shorten};
use sdk_parity_explore::finding::{Finding, Findings, Rank, absent};
use std::fmt::Write;

const LINE_WIDTH: usize = 110;
const VALUE_WIDTH: usize = 90;
const DETAIL_LINES: usize = 8;

/// How many causes are shown in full, and how many more get a line.
#[derive(Clone, Copy)]
struct Room(usize, usize);

struct Page<'a> {
    text: String,
    file: &'a str,
    paint: Paint,
    verbose: bool,
}

pub fn render(findings: &Findings, paint: Paint, verbose: bool) -> String {
    let mut page = Page { text: String::new(), file: &findings.fixtures, paint, verbose };
    let ranked = |rank| findings.divergences.iter().filter(move |each| each.rank == rank);
    let causes = page.section("Divergences", ranked(None), Room(25, 25))
        + page.section("Divergences that a caller may well meet", ranked(Some(Rank::Likely)), Room(12, 10))
        + page.section("Divergences on unusual inputs and replies", ranked(Some(Rank::Unusual)), Room(0, 8))
        + page.section("Divergences on invalid inputs and replies", ranked(Some(Rank::Invalid)), Room(0, 3));
    let violations = page.section("Wrong, whether or not the halves agree", &findings.violations, Room(4, 6));
    let spellings = match findings.strict || verbose || findings.search.is_none() {
        true => page.section("Spellings", &findings.spellings, Room(if findings.strict { 10 } else { 0 }, 6)),
        false => group(&findings.spellings).len(),
    };
    let accepted = if verbose {
        page.section("Accepted by the fixtures", &findings.accepted, Room(0, 0))
    } else {
        group(&findings.accepted).len()
    };
    page.notes(findings);
    let counts = [(violations, "violation"), (spellings, "spelling"), (accepted, "accepted difference")];
    let counts = counts.iter().filter(|(number, _)| *number > 0);
    let counts: String = counts.map(|(number, noun)| format!(", {}", count(*number, noun))).collect();
    let tried = findings.inputs_tried.zip(findings.seed);
    let tried = tried.map(|(inputs, seed)| format!(", from {} with --seed {seed}", count(inputs, "input")));
    let summary = match findings.compared {
        0 => "nothing could be compared".to_owned(),
        compared => format!("{}{counts} in {}", count(causes, "divergence"), count(compared, "operation")),
    };
    let status = if findings.ok { Status::Pass } else { Status::Fail };
    page.text + &paint.status(status, &(summary + &tried.unwrap_or_default())) + "\n"
}

/// Findings alone, as `record` shows them.
pub fn list(findings: &[Finding], file: &str, paint: Paint, verbose: bool) -> String {
    let mut page = Page { text: String::new(), file, paint, verbose };
    page.section("Where the halves disagree or fail", findings, Room(25, 25));
    page.text
}

fn group<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let mut groups = IndexMap::<String, Vec<&Finding>>::new();
    for finding in findings {
        let steps = finding.path.split('/').filter(|step| step.parse::<usize>().is_err());
        let key = match finding.cause {
            Some(cause) => cause.to_string(),
            None if finding.is_spelling() => format!("{} {}", finding.code, finding.message),
            None => format!("{} {}", steps.collect::<Vec<_>>().join("/"), finding.values),
        };
        groups.entry(key).or_default().push(finding);
    }
    groups.into_values().collect()
}

impl Page<'_> {
    /// Gives the number of causes.
    fn section<'a>(
        &mut self,
        title: &str,
        findings: impl IntoIterator<Item = &'a Finding>,
        room: Room,
    ) -> usize {
        let groups = group(findings);
        if groups.is_empty() {
            return 0;
        }
        let Room(full, brief) =
            if self.verbose || groups.len() <= room.1 / 2 { Room(groups.len(), 0) } else { room };
        _ = writeln!(self.text, "{}", self.paint.bold(title));
        groups.iter().take(full).for_each(|group| self.in_full(group));
        groups.iter().skip(full).take(brief).for_each(|group| self.in_brief(group[0]));
        if let Some(more @ 1..) = groups.len().checked_sub(full + brief) {
            _ = writeln!(self.text, "  … and {more} more; `--verbose` shows all");
        }
        self.text.push('\n');
        groups.len()
    }

    fn in_full(&mut self, group: &[&Finding]) {
        let (first, paint) = (group[0], self.paint);
        let place = paint.dim(&format!("{}:{}", printable(self.file), first.line));
        _ = writeln!(
            self.text,
            "{} {}  {place}",
            paint.status(Status::Fail, "•"),
            paint.bold(&headline(first, LINE_WIDTH))
        );
        let odd =
            first.odd_one_out.as_ref().map(|half| format!("; the odd one out is {half}")).unwrap_or_default();
        match first.path.as_str() {
            "" => self.line("", &format!("{}{odd}", first.message)),
            path => self.line("at ", &format!("{path}: {}{odd}", first.message)),
        }
        let values = values(first, if self.verbose { 4 * VALUE_WIDTH } else { VALUE_WIDTH });
        let width = values.iter().map(|(halves, _)| halves.chars().count()).max().unwrap_or(0);
        for (halves, value) in values {
            _ = writeln!(self.text, "    {}  {}", paint.dim(&format!("{halves:width$}")), value);
        }
        let detail: Vec<&str> = first.detail.iter().flat_map(|detail| detail.lines()).collect();
        // A JavaScript stack has its cause at the top, and a Python one at the bottom.
        for (index, line) in detail.iter().enumerate() {
            if self.verbose || index < DETAIL_LINES / 2 || index + DETAIL_LINES / 2 >= detail.len() {
                self.line("| ", line);
            }
        }
        if first.code == Code::Header && first.path.ends_with("agent") {
            self.line("help: ", "list a header that differs by nature in `ignore_headers`");
        }
        let others = group[1..]
            .iter()
            .map(|other| title(other))
            .chain(group.iter().flat_map(|each| each.also.clone()));
        let others: Vec<String> =
            others.filter(|other| *other != title(first)).collect::<IndexSet<_>>().into_iter().collect();
        if !others.is_empty() {
            self.line(&format!("and {} more: ", others.len()), &others.join("; "));
        }
    }

    fn in_brief(&mut self, finding: &Finding) {
        let sides = values(finding, 22).into_iter().map(|(halves, value)| format!("{halves} {}", value));
        let sides = sides.collect::<Vec<_>>().join(" | ");
        let what = format!("{} {sides}", printable(&shorten(&finding.path, 40)));
        _ = writeln!(self.text, "• {}  {}", headline(finding, 60), self.paint.dim(what.trim_start()));
    }

    fn line(&mut self, label: &str, text: &str) {
        let width = if self.verbose { 2000 } else { LINE_WIDTH - label.len() };
        _ = writeln!(self.text, "  {}{}", self.paint.dim(label), printable(&shorten(text, width)));
    }

    fn notes(&mut self, findings: &Findings) {
        let unstable: IndexSet<&str> = findings.unstable.iter().map(|place| place.path.as_str()).collect();
        if !unstable.is_empty() {
            self.line("unstable, and so not compared: ", &Vec::from_iter(unstable).join(", "));
        }
        for skipped in findings.skipped.iter().take(if self.verbose { usize::MAX } else { 5 }) {
            self.line("skipped: ", &format!("{}: {}", skipped.operation, skipped.reason));
        }
        if let Some(more @ 1..) = findings.skipped.len().checked_sub(5).filter(|_| !self.verbose) {
            self.line("skipped: ", &format!("{more} more"));
        }
        let Some(search) = &findings.search else { return };
        if search.in_seeds > 0 {
            let text = format!(
                "{} in the unchanged operations; see `parity diff`",
                count(search.in_seeds, "divergence")
            );
            self.line("left out: ", &text);
        }
        if search.untried > 0 {
            self.line(
                "not tried: ",
                &format!("{}; raise `--budget`", count(search.untried, "single change")),
            );
        }
        if let Some(inputs) = findings.inputs_tried.filter(|_| search.out_of_time) {
            self.line("out of time: ", &format!("`--budget {inputs}` repeats this run"));
        }
    }
}

fn title(finding: &Finding) -> String {
    match &finding.change {
        Some(change) => format!("{}: {change}", finding.operation),
        None => finding.operation.clone(),
    }
}

fn headline(finding: &Finding, width: usize) -> String {
    printable(&shorten(&title(finding), width)).into_owned()
}

/// Each distinct value, after the halves that have it, cut to `width` so that the difference shows.
fn values(finding: &Finding, width: usize) -> Vec<(String, String)> {
    let mut distinct = IndexMap::<String, Vec<&str>>::new();
    for (half, value) in finding.values.as_object().into_iter().flatten() {
        let text = match value.as_str() {
            _ if *value == absent() => {
                if finding.path == "/error" { "(no error)" } else { "(absent)" }.to_owned()
            }
            Some(raw) if finding.is_spelling() || finding.code == Code::Url => raw.to_owned(),
            _ => value.to_string(),
        };
        distinct.entry(text).or_default().push(half);
    }
    let shared =
        |(one, other): (&String, &String)| one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let longest = distinct.keys().map(|text| text.chars().count()).max().unwrap_or(0);
    let shared = distinct.keys().zip(distinct.keys().skip(1)).map(shared).min().unwrap_or(longest);
    let skipped =
        if shared > width / 2 { (shared - width / 3).min(longest.saturating_sub(width)) } else { 0 };
    let skipped = if distinct.len() == 1 && finding.code != Code::Url { 0 } else { skipped };
    let shown = |(text, halves): (String, Vec<&str>)| {
        let rest: String = text.chars().skip(skipped).collect();
        let text = format!("{}{}", if skipped > 0 { "…" } else { "" }, shorten(&rest, width));
        (printable(&halves.join(", ")).into_owned(), printable(&text).into_owned())
    };
    distinct.into_iter().map(shown).collect()
}
