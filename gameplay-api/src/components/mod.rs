//! The built-in components.
//!
//! To add one, define its struct in a module here, export that module from [`types`], and list the struct in
//! `with_builtin_components!`.

mod anchor;
mod body;
mod camera;
mod circle;
mod color;
mod joint;
mod light;
mod mesh;
mod sprite;
mod text;
mod transform;

/// The component structs and their field types. The crate root and the prelude both re-export all of them.
pub mod types {
    pub use super::anchor::*;
    pub use super::body::*;
    pub use super::camera::*;
    pub use super::circle::*;
    pub use super::color::*;
    pub use super::joint::*;
    pub use super::light::*;
    pub use super::mesh::*;
    pub use super::sprite::*;
    pub use super::text::*;
    pub use super::transform::*;
}

use crate::abi::BundleData;
use crate::serialization::Value;
use crate::{Bundle, ComponentType, Result};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use types::*;

/// A component that the runtime implements, as opposed to a behavior.
pub trait Builtin: Clone + Into<Component> + ComponentType {
    /// Downcasts `component` to this type.
    fn of(component: &Component) -> Option<&Self>;
}

macro_rules! define_components {
    ($($type:ident $name:literal),*) => {
        /// Any built-in component. Clones share their data.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, faset_gameplay_macros::VariantCount)]
        #[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
        #[allow(missing_docs)]
        pub enum Component {
            $($type(Arc<$type>)),*
        }

        impl Component {
            /// Returns the type name in scenes. For a rigid body it omits the `_2d` or `_3d` suffix.
            pub fn type_name(&self) -> &'static str {
                match self {
                    $(Self::$type(_) => $name),*
                }
            }

            /// Returns the fields as a map from name to value.
            pub fn fields(&self) -> Value {
                match self {
                    $(Self::$type(value) => Value::of(value)),*
                }
            }
        }

        $(
            impl From<$type> for Component {
                fn from(value: $type) -> Self {
                    Self::$type(Arc::new(value))
                }
            }

            impl ComponentType for $type {
                const TYPE_NAME: &'static str = $name;
            }

            impl Builtin for $type {
                fn of(component: &Component) -> Option<&Self> {
                    if let Component::$type(value) = component { Some(value) } else { None }
                }
            }

            impl Bundle for $type {
                fn collect(self, data: &mut BundleData) -> Result {
                    data.components.push(self.into());
                    Ok(())
                }
            }
        )*
    };
}

/// Calls the macro `$callback` with each built-in component's struct and type name.
///
/// The runtime generates its dispatch from this list too, so it does not compile until it describes every type.
#[doc(hidden)]
#[macro_export]
macro_rules! with_builtin_components {
    ($callback:ident) => {
        $callback!(
            Transform "faset.transform",
            RigidBody "faset.rigid_body",
            Joint "faset.joint",
            Sprite "faset.sprite",
            Circle "faset.circle",
            Text "faset.text",
            Mesh "faset.mesh",
            Camera "faset.camera",
            Light "faset.light"
        );
    };
}

with_builtin_components!(define_components);
