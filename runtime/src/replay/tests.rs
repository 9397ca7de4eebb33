//! Parsing of hand-written and recorded replays.

use super::*;
use crate::FileError;
use crate::scene::tests::{assert_rejected, create_library, create_scene, get_highlighted_text, load_scene};
use faset_gameplay::Dimension;
use serde_json::json;
use std::path::Path;

const HEADER: &str = r#"{"format":"faset.replay","version":1"#;

fn open_replay(text: &str) -> Result<ReplayFile, FileError> {
    ReplayFile::from_bytes(Path::new("tests/run.jsonl"), text.into())
}

fn read_replay(text: &str) -> Result<Replay, FileError> {
    open_replay(text)?.read(&load_scene(create_scene(2, json!([{"id": "crate"}]))).unwrap(), &create_library())
}

#[test]
fn lines_take_effect_by_tick_and_then_in_file_order() {
    let text = "\u{feff}/* two\r\nlines */\r\n\r\n{\"tick\": 9.0, \"input\": {\"jump\": 1, \"horizontal\": -1,}},\r\n\
        {\"destroy\": {\"entity\": \"crate\"},\r\n \"tick\": 2, \"expect\": {\"at\": \"/tick\", \"equals\": null}} // why";
    let replay = read_replay(text).unwrap();
    let edits: Vec<_> = replay.edits.into_iter().map(|line| (line.tick, line.number.unwrap(), line.content)).collect();
    let input = |action: &str, value| Edit::Input { action: action.to_owned(), value };
    let expected = [
        (2, 5, Edit::Destroy { entity: "crate".to_owned() }),
        (9, 4, input("jump", ActionValue::Button(true))),
        (9, 4, input("horizontal", ActionValue::Axis(-1.0))),
    ];
    assert_eq!(edits, expected);
    let expectation = Expectation { at: "/tick".to_owned(), equals: Some(json!(null)), ..Expectation::default() };
    assert_eq!(replay.checks[0].content, Check::Expect(Box::new(expectation)));
}

#[test]
fn an_invalid_line_is_rejected_at_its_location() {
    let cases = [
        (r#"{"tick":1,"input":{"jmp":true}}"#, "did you mean `jump`", "\"jmp\""),
        (r#"{"tick":1,"input":{"jump":true,"jump":false}}"#, "given twice", "\"jump\""),
        (r#"{"tick":1,"input":{"horizontal":2}}"#, "from -1 to 1", "2"),
        (r#"{"tick":1,"input":{"horizontal":true}}"#, "is an axis", "\"horizontal\""),
        (r#"{"tick":0,"input":{"jump":true}}"#, "start at 1", "0"),
        (r#"{"tick":"1","input":{"jump":true}}"#, "quotes", "\"1\""),
        (r#"{"tick":1e12,"input":{"jump":true}}"#, "limit", "1e12"),
        (r#"{"tick":1,"tick":2,"input":{}}"#, "given twice", "\"tick\""),
        (r#"{"tick":1,"telport":{}}"#, "did you mean `teleport`", "\"telport\""),
        (r#"{"tick":1,"destroy":{"entity":"crat"}}"#, "did you mean `crate`", "\"crat\""),
        (r#"{"tick":1,"velocity":{"entity":"crate","value":["inf",0]}}"#, "`velocity.value`", "[\"inf\",0]"),
        (r#"{"tick":1,"simulation":{"physics_substeps":0}}"#, "from 1 to 128", "0"),
        (r#"{"tick":1,"spawn":{"components":[{"type":"faset.text","fields":{"size":-1}}]}}"#, "size", "-1"),
        (r#"{"tick":1,"hash":"5f0c"}"#, "16 hexadecimal", "\"5f0c\""),
        (r#"{"tick":1,"expect":{"at":"tick","above":0}}"#, "JSON Pointer", "\"tick\""),
        (r#"{"tick":1,"expect":{"at":"/tick"}}"#, "no condition", "\"/tick\""),
        (r#"{"tick":1,"expect":{"at":"/tick","near":7}}"#, "`within`", "7"),
        (r#"{"tick":1,"input":{}"#, "unexpected end of line", r#"{"tick":1,"input":{}"#),
    ];
    for (line, cause, highlight) in cases {
        let result = read_replay(&format!("{HEADER}}}\n{line}\n{{\"tick\":5,\"input\":{{}}}}\n"));
        assert_eq!(get_highlighted_text(result.as_ref().unwrap_err()), highlight, "{result:?}");
        assert_rejected(result, &[cause, "run.jsonl:2:"]);
    }
    assert_rejected(read_replay(&create_scene(2, json!([])).to_string()), &["scene file, not a replay"]);
    assert_rejected(read_replay(r#"{"format":"faset.replay","version":3}"#), &["newer"]);
}

#[test]
fn the_header_names_the_scene_and_the_actions_of_later_scenes() {
    let text = format!(
        "{HEADER},\"scene\":\"..\\\\scene.json\",\"actions\":[\"dig\"]}}\n{{\"tick\":1,\"input\":{{\"dig\":true}}}}"
    );
    assert_eq!(open_replay(&text).unwrap().scene().unwrap(), Path::new("tests/../scene.json"));
    assert_eq!(read_replay(&text).unwrap().edits.len(), 1);
}

#[test]
fn only_a_recording_may_end_in_the_middle_of_a_line() {
    let lines = "{\"tick\":1,\"input\":{\"jump\":true}}\n{\"tick\":2,\"inp";
    assert_eq!(read_replay(&format!("{HEADER},\"recording\":true}}\n{lines}")).unwrap().edits.len(), 1);
    assert_rejected(read_replay(&format!("{HEADER}}}\n{lines}")), &["unexpected end of text"]);
    assert_rejected(read_replay(&format!("{HEADER},\"recording\":true}}\n{lines}\n")), &["run.jsonl:3:"]);
}

#[test]
fn updating_hashes_changes_nothing_else() {
    let text = |hash: &str| format!("// kept\r\n{{ \"hash\" : \"{hash}\", \"tick\": 255 }} // too\r\n");
    let file = open_replay(&text("0123456789abcdef")).unwrap();
    assert_eq!(file.with_hashes(&StateHash), text("00000000000000ff").into_bytes());
    assert_rejected(Err::<(), _>(file.error_at(2, "it differs")), &["it differs", "run.jsonl:2:1"]);
}

#[test]
fn a_console_line_has_no_tick() {
    let (edits, _) = parse_line(r#"{"destroy": {"entity": "any",}}"#, Dimension::Two).unwrap();
    assert_eq!(edits, [Edit::Destroy { entity: "any".to_owned() }]);
    assert_eq!(parse_line(r#"{"tick": 1, "input": {}}"#, Dimension::Two), Err(LineError::HasTick));
    assert_eq!(parse_expectation(r#"{"at": "/tick", "above": 2}"#).unwrap().above, Some(2.0));
    assert!(
        parse_expectation(r#"{"at": "/tick", "abov": 2}"#).unwrap_err().to_string().contains("did you mean `above`")
    );
}
