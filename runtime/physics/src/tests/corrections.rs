//! Checks that each correction is still needed: its regression test must fail in both dimensions without it.

use super::*;
use crate::correction::Correction;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Defines one test per row.
macro_rules! require_corrections {
    ($($name:ident: $correction:ident => $regression_test:path,)*) => {
        /// The match is exhaustive, so a correction without a row is a compile error.
        fn get_regression_test(correction: Correction) -> fn(TestWorld) {
            match correction {
                $(Correction::$correction => $regression_test,)*
            }
        }

        $(
            #[test]
            fn $name() {
                assert_regression_test_fails(Correction::$correction);
            }
        )*
    };
}

require_corrections! {
    large_box_crop_is_needed: LargeBoxCrop => internal_edges::bodies_slide_smoothly_on_large_floor,
    stale_normal_is_needed: StaleNormal => one_way::vertical_jump_lands_on_narrow_platform,
    zero_separation_is_needed: ZeroSeparation => internal_edges::bodies_slide_smoothly_on_meshes_and_convex_tiles,
    query_sync_is_needed: QuerySync => queries::ray_reflects_changes_without_a_step,
    contact_refresh_is_needed: ContactRefresh => intents::friction_change_applies_to_resting_contact,
    slot_reservation_is_needed: SlotReservation => determinism::pile_does_not_depend_on_another_group,
    entry_face_is_needed: EntryFace => internal_edges::low_step_blocks_box,
    ghost_collision_is_needed: GhostCollision => internal_edges::bodies_slide_smoothly_on_level_tiles,
    ghost_sweep_is_needed: GhostSweep => internal_edges::bodies_slide_smoothly_on_level_tiles,
    speculative_miss_is_needed: SpeculativeMiss => events::near_miss_causes_no_event_or_deflection,
    restitution_threshold_is_needed: RestitutionThreshold => bodies::impact_below_restitution_threshold_does_not_bounce,
    symmetric_bounce_is_needed: SymmetricBounce => impacts::flat_box_impact_bounces_straight,
    energy_clamp_is_needed: EnergyClamp => impacts::fast_body_stays_in_closed_room_without_gaining_energy,
    target_snap_is_needed: TargetSnap => intents::move_to_reaches_large_rotation,
    unloaded_sweep_is_needed: UnloadedSweep => bodies::struck_ball_stops_at_wall_outside_streaming_region,
    sensor_sweep_is_needed: SensorSweep => events::sensor_detects_moving_bodies_at_any_speed,
    bullet_sweep_is_needed: BulletSweep => bodies::bullets_collide_head_on,
    toi_margin_is_needed: ToiMargin => impacts::very_fast_bullet_does_not_pass_through_target,
    tunneling_guard_is_needed: TunnelingGuard => impacts::fast_plank_does_not_tunnel_through_thin_floor,
    sleep_guard_is_needed: SleepGuard => bodies::slowly_drifting_body_stays_awake,
    disabled_joint_is_needed: DisabledJoint => joints::joint_is_inactive_while_either_body_is_disabled,
    ray_seam_is_needed: RaySeam => queries::casts_do_not_pass_between_adjacent_tiles,
    grazing_cast_is_needed: GrazingCast => queries::resting_body_cast_hits_floor_only_downwards,
    initial_contact_is_needed: InitialContact => queries::cast_from_contact_reports_surface_normal,
    face_distance_is_needed: FaceDistance => queries::hit_reports_tile_and_exact_distance,
    hit_point_is_needed: HitPoint => queries::hit_reports_tile_and_exact_distance,
    ghost_hit_is_needed: GhostHit => queries::penetrating_body_cast_skips_hidden_faces,
}

fn assert_regression_test_fails(correction: Correction) {
    // These worlds have so few bodies that their steps run on this thread.
    correction.disable_on_current_thread();
    for dimension in [Dimension::Two, Dimension::Three] {
        let result = catch_unwind(AssertUnwindSafe(|| get_regression_test(correction)(TestWorld::new(dimension))));
        assert!(result.is_err(), "the regression test passes in {dimension:?} without {correction:?}; is it obsolete?");
    }
}
