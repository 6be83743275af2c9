//! JUnit XML: a suite for each half or kind of finding, and a case for each operation.

use super::matrix;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::finding::Kind;
use sdk_parity_core::report::listing::{Case, Listing};
use sdk_parity_core::report::{Code, Status};
use sdk_parity_core::text::printable;

pub fn render(listing: &Listing) -> String {
    let mut xml = quick_junit::Report::new("sdk-parity");
    for column in matrix::columns(listing) {
        let mut suite = TestSuite::new(printable(column).as_ref());
        suite.add_test_cases(
            listing.cases.iter().filter(|case| case.column == column).map(|case| test_case(listing, case)),
        );
        xml.add_test_suite(suite);
    }
    xml.to_string().expect("writing to memory cannot fail")
}

fn test_case(listing: &Listing, case: &Case) -> TestCase {
    let is_crash = case.findings.iter().any(|finding| finding.kind == Kind::Mismatch(Code::Crash));
    let mut status = match case.status {
        Status::Pass => TestCaseStatus::success(),
        _ if !case.blocks => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(if is_crash {
            NonSuccessKind::Error
        } else {
            NonSuccessKind::Failure
        }),
    };
    if case.status != Status::Pass {
        status.set_message(printable(&matrix::headline(case)).as_ref());
        status.set_description(explain::case(case, &listing.file, Paint(false)));
    }
    let mut test = TestCase::new(printable(&case.operation).as_ref(), status);
    test.set_classname(printable(&case.column).as_ref());
    test.extra.insert("file".into(), printable(case.file.as_ref().unwrap_or(&listing.file)).as_ref().into());
    test.extra.extend(case.line.map(|line| ("line".into(), line.to_string().into())));
    test
}
