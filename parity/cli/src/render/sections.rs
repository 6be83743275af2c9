//! For a terminal: findings under a heading for each kind, and each cause once.

use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::Status;
use sdk_parity_core::report::finding::{Finding, Kind, Rank, Severity};
use sdk_parity_core::report::listing::Listing;
use sdk_parity_core::text::{printable, shorten};
use std::fmt::Write;

/// Without `--verbose`.
const SECTIONS_OF_A_KIND: usize = 50;
const LINE_WIDTH: usize = 110;
const VALUE_WIDTH: usize = 90;
const DETAIL_LINES: usize = 8;
/// In a list, a cause that this many operations share is one entry.
const WIDESPREAD: usize = 6;

/// How much of a section is shown without `--verbose`.
#[derive(Clone, Copy)]
enum Layout {
    /// This many causes with their values, and this many more on a line each.
    Comparisons { full: usize, brief: usize },
    /// This many findings on a line each, with their remedies.
    List(usize),
    /// One line of names.
    Names,
}

struct Page<'a> {
    text: String,
    file: &'a str,
    paint: Paint,
    verbose: bool,
}

pub fn render(listing: &Listing, paint: Paint, verbose: bool) -> String {
    let mut page = Page { text: String::new(), file: &listing.file, paint, verbose };
    let shown = listing.findings.iter().filter(|finding| verbose || !is_only_counted(finding));
    for of_a_kind in grouped(shown, |finding| finding.kind) {
        let findings = page.with_widespread_as_one(of_a_kind);
        let sections = grouped(&findings, |finding| page.section_of(finding).0);
        for section in sections.iter().take(page.limit(SECTIONS_OF_A_KIND)) {
            let (heading, layout) = page.section_of(section[0]);
            _ = writeln!(page.text, "{heading}");
            match layout {
                Layout::Comparisons { full, brief } => page.comparisons(section, full, brief),
                Layout::List(most) => page.list(section, page.limit(most)),
                Layout::Names => page.names(section),
            }
            page.text.push('\n');
        }
        page.more(sections.len(), page.limit(SECTIONS_OF_A_KIND));
    }
    page.text
}

/// What is accepted, and the many spellings that `probe` and `survey` find.
fn is_only_counted(finding: &Finding) -> bool {
    finding.severity == Severity::Note
        && (finding.reason.is_some()
            || finding.kind == Kind::Accepted
            || (finding.kind == Kind::Spelling && (finding.change.is_some() || finding.line.is_none())))
}

fn grouped<'a, K: std::hash::Hash + Eq>(
    findings: impl IntoIterator<Item = &'a Finding>,
    key: impl Fn(&'a Finding) -> K,
) -> Vec<Vec<&'a Finding>> {
    let mut groups = IndexMap::<K, Vec<&Finding>>::new();
    findings.into_iter().for_each(|finding| groups.entry(key(finding)).or_default().push(finding));
    groups.into_values().collect()
}

impl Page<'_> {
    fn section_of(&self, finding: &Finding) -> (String, Layout) {
        let Finding { kind, severity, operation, reason, .. } = finding;
        let comparisons = |title, full, brief| (self.paint.bold(title), Layout::Comparisons { full, brief });
        let list = |word: &str, subject: &str, most| {
            let status = match severity {
                Severity::Error => Status::Fail,
                Severity::Warning => Status::Known,
                Severity::Note => Status::Unsupported,
            };
            let subject = self.paint.bold(&printable(subject));
            (format!("{} {subject}", self.paint.status(status, word)), Layout::List(most))
        };
        let is_note = *severity == Severity::Note;
        match kind {
            Kind::Divergence(None) | Kind::Mismatch(_) => comparisons("Divergences", 25, 25),
            Kind::Divergence(Some(Rank::Likely | Rank::Unusual)) => {
                comparisons("Divergences, the most harmful first", 12, 18)
            }
            Kind::Divergence(Some(Rank::Invalid)) => {
                comparisons("Divergences on invalid inputs and replies", 0, 3)
            }
            Kind::Cause => comparisons("Causes, the most harmful first", 3, 8),
            Kind::MissingMethod => (self.paint.bold("Missing methods"), Layout::Names),
            Kind::MissingParameter => (self.paint.bold("Missing parameters"), Layout::Names),
            Kind::New => list("NEW", operation, 25),
            Kind::Violation => comparisons("Wrong, whether or not the halves agree", 4, 6),
            Kind::Spelling => comparisons("Spellings", if is_note { 0 } else { 10 }, 6),
            Kind::Accepted => comparisons("Accepted by the fixtures", 0, 0),
            Kind::Rule(name) => list(&severity.to_string(), name, if is_note { 10 } else { 25 }),
            Kind::Survivor if is_note && reason.is_some() => list("ACCEPTED", operation, 25),
            Kind::Survivor => list("SURVIVED", operation, 25),
            Kind::TimedOut => list("TIMED OUT", operation, 25),
            Kind::Stale => list("STALE", operation, 25),
            Kind::Unrepeatable => list("UNREPEATABLE", operation, 25),
            Kind::Unrecorded => list("not recorded", operation, 25),
        }
    }

    fn with_widespread_as_one(&self, findings: Vec<&Finding>) -> Vec<Finding> {
        let is_list = matches!(self.section_of(findings[0]).1, Layout::List(_));
        let caused = findings.iter().copied().filter(|own| is_list && !self.verbose && own.cause.is_some());
        let mut widespread = grouped(caused, |finding| &finding.cause);
        widespread.retain(|same| same.len() >= WIDESPREAD);
        let one = |same: &Vec<&Finding>| Finding {
            operation: format!(
                "{} in {} operations, from {} on",
                same[0].path,
                same.len(),
                same[0].operation
            ),
            ..same[0].clone()
        };
        let causes: IndexSet<_> = widespread.iter().map(|same| &same[0].cause).collect();
        let others = findings.iter().copied().filter(|finding| !causes.contains(&finding.cause));
        widespread.iter().map(one).chain(others.cloned()).collect()
    }

    fn list(&mut self, findings: &[&Finding], most: usize) {
        for same in grouped(findings.iter().copied(), |finding| &finding.remedy) {
            same.iter().take(most).for_each(|finding| self.entry(finding));
            self.more(same.len(), most);
            if let Some(remedy) = &same[0].remedy {
                _ = writeln!(self.text, "    {} {}", self.paint.dim("remedy:"), printable(remedy));
            }
        }
    }

    fn names(&mut self, findings: &[&Finding]) {
        for same in grouped(findings.iter().copied(), |finding| &finding.halves) {
            let name = |own: &&Finding| match own.kind {
                Kind::MissingParameter => format!("{} of {}", own.message, own.operation),
                _ if self.verbose => format!("{} ({})", own.operation, own.message),
                _ => own.operation.clone(),
            };
            let names = Vec::from_iter(same.iter().map(|own| printable(&name(own)).into_owned()));
            let label =
                printable(&format!("{} lacks {}:", same[0].halves.join(", "), same.len())).into_owned();
            let names = match self.verbose {
                true => names.iter().flat_map(|own| ["\n  - ", own]).collect(),
                false => format!(" {}", shorten(&names.join(", "), LINE_WIDTH)),
            };
            _ = writeln!(self.text, "• {label}{names}");
        }
    }

    fn entry(&mut self, finding: &Finding) {
        let mut words = format!("{} {}", shorten(&finding.path, 200), shorten(&finding.message, 600));
        // Under a rule, the heading does not name the operation.
        if matches!(finding.kind, Kind::Rule(_)) && !words.contains(&format!("`{}`", finding.operation)) {
            words = format!("{}:{words}", finding.operation);
        }
        words.extend((!finding.halves.is_empty()).then(|| format!(" [{}]", finding.halves.join(", "))));
        words.extend(finding.reason.iter().map(|reason| format!(" (accepted: {reason})")));
        let place = self.place(finding).map(|place| place + " ").unwrap_or_default();
        _ = writeln!(self.text, "  - {place}{}", printable(words.trim_start()));
    }

    fn comparisons(&mut self, findings: &[&Finding], full: usize, brief: usize) {
        let causes = grouped(findings.iter().copied(), |finding| &finding.cause);
        let full = if self.verbose || causes.len() <= brief / 2 { causes.len() } else { full };
        causes.iter().take(full).for_each(|same| self.in_full(same));
        causes.iter().skip(full).take(brief).for_each(|same| self.in_brief(same[0]));
        self.more(causes.len(), full + brief);
    }

    fn in_full(&mut self, same: &[&Finding]) {
        let (first, paint) = (same[0], self.paint);
        let title = paint.bold(&printable(&shorten(&first.title(), LINE_WIDTH)));
        let place = self.place(first).map(|place| format!("  {place}")).unwrap_or_default();
        _ = write!(self.text, "{} {title}{place}", paint.status(Status::Fail, "•"));
        match first.path.as_str() {
            "" => self.line("", &first.message),
            path => self.line("at ", &format!("{path}: {}", first.message)),
        }
        let values = explain::values(first, if self.verbose { 4 * VALUE_WIDTH } else { VALUE_WIDTH });
        let width = values.iter().map(|(halves, _)| halves.chars().count() + 1).max().unwrap_or(0);
        self.text.push_str(&explain::labelled(&values, width, paint));
        self.text.push_str(&explain::detail(first, self.limit(DETAIL_LINES), paint));
        first.remedy.iter().for_each(|remedy| self.line("help: ", remedy));
        let titles =
            same.iter().map(|each| each.title()).chain(same.iter().flat_map(|each| each.also.clone()));
        let titles = Vec::from_iter(titles.collect::<IndexSet<_>>());
        if let [_, others @ ..] = &titles[..]
            && !others.is_empty()
        {
            self.line(&format!("and {} more: ", others.len()), &others.join("; "));
        }
        self.text.push('\n');
    }

    fn in_brief(&mut self, finding: &Finding) {
        let sides =
            explain::values(finding, 22).into_iter().map(|(halves, value)| format!("{halves} {value}"));
        let what =
            format!("{} {}", printable(&shorten(&finding.path, 40)), Vec::from_iter(sides).join(" | "));
        let title = printable(&shorten(&finding.title(), 60)).into_owned();
        let more = (finding.kind == Kind::Cause && !finding.also.is_empty())
            .then(|| format!(" and {} more", finding.also.len()));
        _ = writeln!(
            self.text,
            "• {title}{}  {}",
            more.unwrap_or_default(),
            self.paint.dim(what.trim_start())
        );
    }

    fn line(&mut self, label: &str, text: &str) {
        let width = if self.verbose { 2000 } else { LINE_WIDTH - label.len() };
        _ = write!(self.text, "\n  {}{}", self.paint.dim(label), printable(&shorten(text, width)));
    }

    fn place(&self, finding: &Finding) -> Option<String> {
        finding.line.map(|line| {
            self.paint.dim(&format!("{}:{line}", printable(finding.file.as_deref().unwrap_or(self.file))))
        })
    }

    fn limit(&self, most: usize) -> usize {
        if self.verbose { usize::MAX } else { most }
    }

    fn more(&mut self, all: usize, shown: usize) {
        if all > shown {
            _ = writeln!(self.text, "  … and {} more; `--verbose` shows all", all - shown);
        }
    }
}
