//! JUnit XML: a suite for each half, and a case for each operation.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::{Code, Report, Row, Status};
use sdk_parity_core::text::printable;

pub fn render(report: &Report) -> String {
    let mut xml = quick_junit::Report::new("sdk-parity");
    for half in super::columns(report) {
        let mut suite = TestSuite::new(printable(half).as_ref());
        suite.add_test_cases(
            report.results.iter().filter(|row| row.half == half).map(|row| case(report, row)),
        );
        xml.add_test_suite(suite);
    }
    xml.to_string().expect("writing to memory cannot fail")
}

fn case(report: &Report, row: &Row) -> TestCase {
    let is_crash = row.mismatches.iter().any(|mismatch| mismatch.code == Code::Crash);
    let mut status = match row.status {
        Status::Pass => TestCaseStatus::success(),
        _ if !report.blocks(row) => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(if is_crash {
            NonSuccessKind::Error
        } else {
            NonSuccessKind::Failure
        }),
    };
    if row.status != Status::Pass {
        status.set_message(printable(&super::headline(row)).as_ref());
        status.set_description(explain::row(row, &report.fixtures.path, Paint(false)));
    }
    let mut case = TestCase::new(printable(&row.operation).as_ref(), status);
    case.set_classname(printable(&row.half).as_ref());
    case.extra.insert("file".into(), printable(&report.fixtures.path).as_ref().into());
    case.extra.extend(row.line.map(|line| ("line".into(), line.to_string().into())));
    case
}
