//! The data that a frame is rendered from. These tests need no display.

use faset_gameplay::abi::OwnedGuest;
use faset_gameplay::prelude::*;
use faset_gameplay::{Pointer, Registration};
use faset_runtime::render_extract::{EntityTree, RenderExtractor, TreeNode};
use faset_runtime::replay::Edit;
use faset_runtime::timeline::Options;
use faset_runtime::{Playtest, Session};
use faset_tests::{
    Script, TestDirectory, TestSession, assert_near, get_example_path, make_body, make_child, make_component,
    make_entity, make_scene, make_scripted_component, make_sprite,
};
use serde_json::{Value, json};

const FRAME_SECONDS: f32 = 0.01;

/// Runs one tick as the window does, keeping the previous poses for interpolation.
fn step_session(extractor: &mut RenderExtractor, session: &mut Session) {
    extractor.capture_previous(session.world());
    session.step();
    assert_eq!(session.world().report().diagnostics, []);
}

struct VisibleSprite {
    entity_id: String,
    position: Vec3,
}

/// Returns the sprites in view, interpolated by `blend` from the previous tick (0) to the current one (1).
fn extract_sprites(extractor: &mut RenderExtractor, session: &mut Session, blend: f32) -> Vec<VisibleSprite> {
    assert_eq!(extractor.prepare_frame(session, blend, FRAME_SECONDS).diagnostics, []);
    let world = session.world();
    let viewpoint = extractor.viewpoint(world, 1.0);
    let mut sprites = Vec::new();
    for item in &extractor.extract(world, viewpoint).sprites {
        let entity_id = world.id(item.entity).unwrap().into();
        sprites.push(VisibleSprite { entity_id, position: item.matrix.translation.into() });
    }
    sprites
}

fn make_child_sprite(parent_id: &str, id: &str, x: f64) -> Value {
    make_child(parent_id, make_sprite(id, [x, 0.0, 0.0], json!({})))
}

#[test]
fn bodies_and_their_children_are_interpolated_except_across_a_teleport() {
    for dimension in [2, 3] {
        // The cart moves 1 m per tick.
        let cart =
            make_body(dimension, "cart", [0.0, 0.0], json!({"linear_velocity": [60, 0, 0], "gravity_scale": 0}), []);
        let scene = make_scene(dimension, [cart, make_child_sprite("cart", "flag", 1.0)]);
        let mut session = TestSession::start(scene, Script::new());
        let mut extractor = RenderExtractor::default();
        step_session(&mut extractor, &mut session);
        for blend in [0.0, 0.25, 1.0] {
            assert_near(extract_sprites(&mut extractor, &mut session, blend)[0].position.x, 1.0 + blend, 1e-4);
        }
        session.edit(Edit::Teleport { entity: "cart".into(), position: Vec3::X * -4.0, rotation: None }).unwrap();
        step_session(&mut extractor, &mut session);
        assert_near(extract_sprites(&mut extractor, &mut session, 0.25)[0].position.x, -2.0, 1e-4);
    }
}

#[test]
fn culling_follows_a_moving_parent_a_visibility_change_and_a_seek() {
    let tiles = (0..1000).map(|index| make_child_sprite("level", &index.to_string(), f64::from(index)));
    let scene = make_scene(2, [make_entity("level", [make_scripted_component()])].into_iter().chain(tiles));
    let script = Script::new()
        .on_tick(1, |_, game, me| game.set_position(me, Vec3::X * -800.0))
        .on_tick(2, |_, game, _| game.update(game.find("800")?, |sprite: &mut Sprite| sprite.visible = false));
    let mut session = TestSession::start(scene, script);
    let mut extractor = RenderExtractor::default();
    let list_visible_tiles = |extractor: &mut RenderExtractor, session: &mut Session, blend| -> Vec<u32> {
        extract_sprites(extractor, session, blend).iter().map(|sprite| sprite.entity_id.parse().unwrap()).collect()
    };
    assert_eq!(list_visible_tiles(&mut extractor, &mut session, 1.0), Vec::from_iter(0..=6));
    step_session(&mut extractor, &mut session);
    assert_eq!(list_visible_tiles(&mut extractor, &mut session, 0.5), Vec::from_iter(394..=406));
    step_session(&mut extractor, &mut session);
    assert_eq!(list_visible_tiles(&mut extractor, &mut session, 0.5), Vec::from_iter((794..800).chain(801..=806)));
    session.seek(0);
    assert_eq!(list_visible_tiles(&mut extractor, &mut session, 1.0), Vec::from_iter(0..=6));
}

#[test]
fn late_update_moves_the_camera_without_changing_the_hash() {
    let mut game = Playtest::load(get_example_path("tutorials/following/scene.json"), tutorials::behaviors);
    let mut extractor = RenderExtractor::default();
    let previous_x = game.axis("horizontal", 1.0).step(30).position("actor").x;
    step_session(&mut extractor, game.session());
    let (hash, current_x) = (game.world().hash(), game.position("actor").x);
    assert!(current_x > previous_x + 0.01, "the actor must be moving");

    assert_eq!(extractor.prepare_frame(game.session(), 0.5, FRAME_SECONDS).diagnostics, []);
    let interpolated_x = previous_x.midpoint(current_x);
    assert_near(extractor.matrix(game.world(), game.entity("actor")).translation.x, interpolated_x, 1e-5);
    assert_near(extractor.viewpoint(game.world(), 1.0).pose.position.x, interpolated_x, 1e-5);
    assert_eq!(game.world().hash(), hash);
}

/// Overrides its sprite with a red one in frames that last at least 0.5 s.
#[behavior("test.slow_frame_indicator")]
struct SlowFrameIndicator;

impl Behavior for SlowFrameIndicator {
    fn late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        if frame.delta() < 0.5 { Ok(()) } else { frame.show(me, Sprite { color: Color::RED, ..Sprite::default() }) }
    }
}

extern "C" fn create_indicator_guest() -> OwnedGuest {
    faset_gameplay::create_guest(vec![Registration::of::<SlowFrameIndicator>()])
}

#[test]
fn a_component_override_from_late_update_lasts_one_frame() {
    let components =
        ["faset.sprite", "test.slow_frame_indicator"].map(|type_name| make_component(type_name, json!({})));
    let directory = TestDirectory::with_scene(&make_scene(2, [make_entity("indicator", components)]));
    let mut game = Playtest::load(directory.path().join("scene.json"), create_indicator_guest);
    let mut extractor = RenderExtractor::default();
    for (frame_seconds, color) in [(0.1, Color::WHITE), (1.0, Color::RED), (0.1, Color::WHITE)] {
        assert_eq!(extractor.prepare_frame(game.session(), 1.0, frame_seconds).diagnostics, []);
        let viewpoint = extractor.viewpoint(game.world(), 1.0);
        let sprites = extractor.extract(game.world(), viewpoint).sprites;
        let components: Vec<_> = sprites.iter().map(|item| &item.component).collect();
        assert_eq!(components, [&Sprite { color, ..Sprite::default() }.into()]);
    }
}

#[test]
fn picking_in_2d_finds_what_is_drawn_on_top() {
    let make_box = |id: &str, x: i32, z: i32, layer: i32, has_body: bool| {
        let mut entity = make_sprite(id, [x, 0, z], json!({"layer": layer}));
        let body = make_component("faset.rigid_body_2d", json!({"body_type": "static"}));
        entity["components"].as_array_mut().unwrap().extend(has_body.then_some(body));
        entity
    };
    for has_body in [false, true] {
        let boxes = [
            ("near", 0, 1, 0),
            ("far", 0, -1, 0),
            ("upper", 2, -1, 1),
            ("lower", 2, 1, 0),
            ("earlier", 4, 0, 0),
            ("later", 4, 0, 0),
        ];
        let scene = make_scene(2, boxes.map(|(id, x, z, layer)| make_box(id, x, z, layer, has_body)));
        let session = TestSession::start(scene, Script::new());
        let world = session.world();
        let picked_ids =
            [0.0, 2.0, 4.0].map(|x| world.id(world.pick(&Pointer { world: Vec3::X * x, ..Pointer::default() })?));
        assert_eq!(picked_ids, ["near", "upper", "later"].map(Some), "has_body = {has_body}");
    }
}

/// Updates `tree`, and formats each row with two spaces per level.
fn format_rows(tree: &mut EntityTree, session: &Session, query: &str) -> Vec<String> {
    tree.update(session.world(), query);
    let rows = tree.rows().iter().map(|row| {
        let label = row.label(session.world()).unwrap();
        let detail = row.item_count.map_or(label.detail.into(), |count| format!("×{count}"));
        format!("{}{} {detail}", "  ".repeat(row.depth as usize), label.title).trim_end().to_owned()
    });
    rows.collect()
}

#[test]
fn the_entity_tree_groups_instances_and_similar_siblings_and_follows_changes() {
    let tiles = (0..1000).map(|index| make_child_sprite("Level", &format!("tile-{index}"), 0.0));
    let mut scene = make_scene(2, [make_entity("Level", [make_scripted_component()])].into_iter().chain(tiles));
    scene["instances"] = json!([{"id": "north", "source": "parts/gate.json"}]);
    let gate = [make_entity("post", []), make_entity("leaf", []), make_child_sprite("leaf", "handle", 0.0)];
    let coin = [make_entity("disc", [])];
    let files =
        [("scene.json", scene), ("parts/gate.json", make_scene(2, gate)), ("parts/coin.json", make_scene(2, coin))];
    let script = Script::new().on_tick(1, |_, game, _| {
        game.spawn(Sprite::default())?;
        (0..6).try_for_each(|_| game.instantiate("parts/coin.json", Vec3::ZERO, Vec3::ZERO).map(drop))
    });
    let mut session = TestSession::start_project(&files, Options::default(), script);
    let mut tree = EntityTree::default();
    let initial_rows = ["Level test.scripted", "north gate"];
    assert_eq!(format_rows(&mut tree, &session, ""), initial_rows);
    assert_eq!(format_rows(&mut tree, session.run_to(2), "")[2..], ["sprite spawn:1004", "coin ×6"]);

    tree.toggle_node(TreeNode::Entity(session.world().find("Level").unwrap()));
    tree.reveal_entity(session.world(), session.world().find("north/handle").unwrap());
    tree.toggle_node(tree.rows()[3].node.clone());
    let rows = format_rows(&mut tree, &session, "");
    assert_eq!(rows[1..6], ["  tile ×1000", "north gate", "  post", "  leaf", "    handle"]);
    assert_eq!(rows[7..10], ["coin ×6", "  coin spawn:1005", "  coin spawn:1006"]);

    assert_eq!(format_rows(&mut tree, &session, "GATE"), ["north/post", "north/leaf", "north/handle"]);
    assert_eq!(format_rows(&mut tree, &session, "script"), ["Level test.scripted"]);
    assert_eq!(format_rows(&mut tree, &session, ""), rows);
    session.edit(Edit::Destroy { entity: "tile-7".into() }).unwrap();
    assert_eq!(format_rows(&mut tree, session.run_to(3), "")[1], "  tile ×999");
    session.seek(0);
    assert_eq!(format_rows(&mut tree, &session, "")[1..], rows[1..6]);
}
