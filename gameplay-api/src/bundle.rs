//! Sets of components to spawn an entity with, or to add to one.

use crate::abi::{BehaviorState, BundleData};
use crate::serialization;
use crate::{Behavior, Entity, Error, Result};

/// A built-in component or a behavior.
pub trait ComponentType {
    /// The type name in scenes. For a rigid body it omits the `_2d` or `_3d` suffix.
    const TYPE_NAME: &'static str;
}

impl<B: Behavior> ComponentType for B {
    const TYPE_NAME: &'static str = B::NAME;
}

/// A built-in component, a behavior, an [`Id`], a [`Parent`], or a tuple of these.
pub trait Bundle {
    #[doc(hidden)]
    #[track_caller]
    fn collect(self, data: &mut BundleData) -> Result;
}

/// The id of a spawned entity. The default is `spawn:` followed by a number.
pub struct Id<S>(pub S);

/// The parent of a spawned entity.
pub struct Parent(pub Entity);

impl<S: Into<String>> Bundle for Id<S> {
    fn collect(self, data: &mut BundleData) -> Result {
        data.id = Some(self.0.into());
        Ok(())
    }
}

impl Bundle for Parent {
    fn collect(self, data: &mut BundleData) -> Result {
        data.parent = Some(self.0);
        Ok(())
    }
}

impl<B: Behavior> Bundle for B {
    fn collect(self, data: &mut BundleData) -> Result {
        data.behaviors.push(serialize_behavior(&self)?);
        Ok(())
    }
}

macro_rules! impl_bundle_for_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Bundle, $($rest: Bundle),*> Bundle for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn collect(self, data: &mut BundleData) -> Result {
                let ($first, $($rest),*) = self;
                $first.collect(data)?;
                $($rest.collect(data)?;)*
                Ok(())
            }
        }
        impl_bundle_for_tuples!($($rest)*);
    };
}

impl_bundle_for_tuples!(A B C D E F G H I J);

#[track_caller]
pub(crate) fn collect_bundle(bundle: impl Bundle) -> Result<BundleData> {
    let mut data = BundleData::default();
    bundle.collect(&mut data)?;
    Ok(data)
}

#[track_caller]
pub(crate) fn serialize_behavior<B: Behavior>(behavior: &B) -> Result<BehaviorState> {
    if !B::is_plain()
        && let Err(error) = serialization::check_round_trip(behavior, usize::MAX)
    {
        return Err(Error::new(format_args!("the state of {} cannot be saved exactly: {error}", B::NAME)));
    }
    Ok(BehaviorState { name: B::NAME.to_owned(), state: serialization::encode_named(behavior)?.into() })
}
