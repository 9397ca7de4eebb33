//! Checks the compiler errors for misuse of the macros.
//!
//! After changing a message, run this test with `TRYBUILD=overwrite` and review the changes to the `.stderr` files.

#[test]
fn macro_misuse_fails_with_the_expected_errors() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
