//! The messages between a worker and its parent: one line of JSON per job on the worker's standard input, and one per
//! output on its standard output.

use serde::Serialize;

/// The first argument of a worker. The others are the runner's name and, if there is one, the tracker's file.
pub const WORKER_FLAG: &str = "--internal-worker";
/// Distinguishes an output from what gameplay prints, where the player cannot redirect that.
const OUTPUT_PREFIX: &[u8] = b"\x1efaset-output ";

pub fn encode_job(job: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    Ok([&serde_json::to_vec(job)?[..], b"\n"].concat())
}

pub fn encode_output(output: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    // Gameplay may have left a line unfinished.
    Ok([&b"\n"[..], OUTPUT_PREFIX, &serde_json::to_vec(output)?, b"\n"].concat())
}

/// Returns the JSON in a `line` of the worker's standard output, if that is a complete output.
pub fn find_output(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(OUTPUT_PREFIX)?.strip_suffix(b"\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_complete_outputs_are_found_among_gameplay_prints() {
        let output = encode_output(&"two\nlines").unwrap();
        let stream = [b"{\"json\":1}\nunfinished", &output[..], b"\xff\n", &output[..output.len() - 2]].concat();
        let outputs: Vec<_> = stream.split_inclusive(|&byte| byte == b'\n').filter_map(find_output).collect();
        assert_eq!(outputs, [br#""two\nlines""#]);
    }
}
