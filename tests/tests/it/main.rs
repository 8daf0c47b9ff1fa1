//! Tests through what users touch, in one program so that it links once.

#[cfg(feature = "texture")]
mod atlases;
#[cfg(all(feature = "cli", feature = "gltf", feature = "texture"))]
mod cli;
#[cfg(feature = "data")]
mod data;
#[cfg(feature = "default")]
mod engine;
#[cfg(feature = "font")]
mod fonts;
#[cfg(all(
    feature = "fbx",
    feature = "gltf",
    feature = "obj",
    feature = "stl",
    feature = "texture"
))]
mod formats;
#[cfg(feature = "default")]
mod games;
mod generators;
#[cfg(all(feature = "gltf", feature = "texture"))]
mod gltf;
#[cfg(all(feature = "gpu", feature = "gltf", feature = "shader"))]
mod gpu_meshes;
#[cfg(feature = "gpu")]
mod gpu_upload;
#[cfg(feature = "default")]
mod manual;
mod mint;
#[cfg(all(feature = "gltf", feature = "texture"))]
mod models;
#[cfg(all(unix, feature = "cli", feature = "default"))]
mod remote;
#[cfg(all(feature = "gltf", feature = "fbx", feature = "collider"))]
mod scene_scripts;
#[cfg(feature = "shader")]
mod shaders;
#[cfg(all(feature = "shader", feature = "data"))]
mod shared_types;
#[cfg(feature = "sound")]
mod sounds;
#[cfg(all(feature = "mobile", feature = "obj", feature = "shader"))]
mod targets;
#[cfg(feature = "texture")]
mod textures;
#[cfg(all(unix, feature = "cli", feature = "default"))]
mod trust;
#[cfg(all(unix, feature = "default"))]
mod untrusted;
