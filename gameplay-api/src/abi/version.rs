//! The ABI version, and the checks that fail when the ABI changes without it.

use crate::{Component, Intent};

/// The version of the ABI. The runtime rejects a library that was built with a different version.
///
/// Increment it when the layout or the encoding of any type that crosses the ABI changes; the test below detects that.
/// Also increment it when a call's meaning or a [`Request`](super::Request)'s response type changes.
/// No test detects those changes.
pub const ABI_VERSION: u32 = 2;

/// The number of intents and of built-in components in each ABI version, starting with version 1. These are the common
/// additions, so they fail the build and not only the test.
const VARIANT_COUNTS: [(usize, usize); ABI_VERSION as usize] = [(18, 9), (18, 9)];

const _: () = assert!(
    matches!(VARIANT_COUNTS, [.., (Intent::VARIANT_COUNT, Component::VARIANT_COUNT)]),
    "the intents or the built-in components have changed: increment ABI_VERSION and append to VARIANT_COUNTS",
);

// The pinned sizes and offsets are those of 64-bit targets.
#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::ABI_VERSION;
    use crate::JointState;
    use crate::abi::fingerprint::Description;
    use crate::abi::{OwnedGuest, Request, TypeInfo};
    use crate::serialization::{Deserialized, Value};

    /// The fingerprint of each ABI version, starting with version 1.
    const FINGERPRINTS: [u64; ABI_VERSION as usize] = [0x6ee0ac196372946a, 0x73fc8a0c5b776467];

    fn describe_abi() -> String {
        let mut description = Description::default();
        // Both function tables and all of their parameter types are reachable from `OwnedGuest`.
        description.add_type::<OwnedGuest>();
        // The types that cross the ABI as encoded bytes.
        description.add_type::<Request>();
        description.add_type::<JointState>();
        description.add_type::<TypeInfo>();
        description.add_type::<Deserialized<Value>>();
        description.to_text()
    }

    /// Computes the 64-bit FNV-1a hash. Unlike the standard library's hasher, it is the same in every Rust release.
    fn compute_fingerprint(text: &str) -> u64 {
        text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }

    #[test]
    fn abi_matches_the_fingerprint_of_its_version() {
        let description = describe_abi();
        println!("{description}");
        let fingerprint = compute_fingerprint(&description);
        assert!(
            FINGERPRINTS.last() == Some(&fingerprint),
            "a type that crosses the ABI differs from ABI version {ABI_VERSION}.\n\
             In {file}, set ABI_VERSION to {next_version} and append {fingerprint:#018x} to FINGERPRINTS.\n\
             Replace the last fingerprint instead only if version {ABI_VERSION} is unreleased, or if you only renamed a \
             type, a function, a parameter or a field that is not serialized.\n\
             To see what changed, run this test with `--no-capture` before and after the change and compare the output.",
            file = file!(),
            next_version = ABI_VERSION + 1,
        );
    }
}
