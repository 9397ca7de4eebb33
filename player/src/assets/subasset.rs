//! Finds the part of a model that the `#subasset` of a Faset asset id selects.

use gltf::Document;
use gltf::json::Extras;
use sha2::{Digest, Sha256};

pub enum ModelPart<'a> {
    /// A mesh, without any node's transform.
    Mesh(gltf::Mesh<'a>),
    /// The index of a node, which is drawn with its descendants at its pose in the model.
    Node(usize),
}

/// Finds the mesh or the node that has the Faset id or the name `subasset`.
pub fn find_model_part<'a>(document: &'a Document, subasset: &str) -> Option<ModelPart<'a>> {
    let node = document.nodes().find(|node| is_selected(subasset, "node", node.index(), node.name(), node.extras()));
    let mesh = document.meshes().find(|mesh| is_selected(subasset, "mesh", mesh.index(), mesh.name(), mesh.extras()));
    node.map(|node| ModelPart::Node(node.index())).or(mesh.map(ModelPart::Mesh))
}

/// Finds the texture that has the Faset id or the name `subasset`.
pub fn find_texture<'a>(document: &'a Document, subasset: &str) -> Option<gltf::Texture<'a>> {
    let mut textures = document.textures();
    textures.find(|texture| is_selected(subasset, "texture", texture.index(), texture.name(), texture.extras()))
}

fn is_selected(subasset: &str, kind: &str, index: usize, name: Option<&str>, extras: &Extras) -> bool {
    name == Some(subasset) || (subasset.starts_with(kind) && derive_id(kind, index, name, extras) == subasset)
}

/// Faset derives the id from the `faset_id` that its Blender add-on exports, or else from the index and the name.
fn derive_id(kind: &str, index: usize, name: Option<&str>, extras: &Extras) -> String {
    let extras = extras.as_ref().and_then(|extras| serde_json::from_str::<serde_json::Value>(extras.get()).ok());
    let key = match extras.as_ref().and_then(|extras| extras["faset_id"].as_str()).filter(|id| !id.is_empty()) {
        Some(source_id) => format!("{kind}:source:{source_id}"),
        None => format!("{kind}:fallback:{index}:{}", name.unwrap_or_default()),
    };
    let digits: String = Sha256::digest(key)[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{kind}-{digits}")
}
