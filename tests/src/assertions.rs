//! Assertions on numbers and messages.

use faset_gameplay::glam::Vec3;

/// Asserts that `actual` is within `tolerance` of `expected`. NaN fails.
#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= tolerance, "expected {expected} ± {tolerance}, found {actual}");
}

/// Asserts that the distance from `actual` to `expected` is at most `tolerance`. NaN fails.
#[track_caller]
pub fn assert_vec3_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "expected {expected} ± {tolerance}, found {actual}");
}

/// Asserts that `text` contains every one of `fragments`. An empty fragment fails, because it would match any text.
#[track_caller]
pub fn assert_contains(text: &str, fragments: &[&str]) {
    assert!(!fragments.is_empty() && !fragments.contains(&""), "`fragments` {fragments:?} would match any text");
    for fragment in fragments {
        assert!(text.contains(fragment), "expected {fragment:?} in:\n{text}");
    }
}
