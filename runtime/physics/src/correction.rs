//! The list of corrections to Rapier, and a switch that disables one of them in this crate's tests.
//!
//! `tests/corrections.rs` disables each correction and checks that its regression test then fails, so a Rapier upgrade
//! that makes a correction obsolete is noticed. To run all tests without one correction, name its variant:
//!
//! ```text
//! FASET_DISABLE_CORRECTION=EnergyClamp cargo test -p faset-physics
//! ```

/// A workaround for a defect in Rapier. The backend module of the same name describes the defect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Correction {
    LargeBoxCrop,
    StaleNormal,
    ZeroSeparation,
    QuerySync,
    ContactRefresh,
    SlotReservation,
    EntryFace,
    GhostCollision,
    GhostSweep,
    SpeculativeMiss,
    RestitutionThreshold,
    SymmetricBounce,
    EnergyClamp,
    TargetSnap,
    UnloadedSweep,
    SensorSweep,
    BulletSweep,
    ToiMargin,
    TunnelingGuard,
    SleepGuard,
    DisabledJoint,
    RaySeam,
    GrazingCast,
    InitialContact,
    FaceDistance,
    HitPoint,
    GhostHit,
}

#[cfg(not(test))]
impl Correction {
    #[inline(always)]
    pub const fn is_enabled(self) -> bool {
        true
    }
}

#[cfg(test)]
thread_local! {
    /// The name of the disabled variant. It is per thread because tests run in parallel.
    static DISABLED_NAME: std::cell::RefCell<Option<String>> = std::env::var("FASET_DISABLE_CORRECTION").ok().into();
}

#[cfg(test)]
impl Correction {
    pub fn is_enabled(self) -> bool {
        DISABLED_NAME.with_borrow(|name| name.as_ref().is_none_or(|name| *name != format!("{self:?}")))
    }

    /// Disables this correction for the steps that run on the current thread.
    pub fn disable_on_current_thread(self) {
        DISABLED_NAME.set(Some(format!("{self:?}")));
    }
}
