//! Declares the structs that a shader reads as Rust types of the same layout.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use crate::import::gpu_struct::{GpuStruct, GpuType};

const BYTEMUCK: &str = "::asset_runtime::internal::bytemuck";

/// A `repr(C)` struct for each, whose offsets the compiler checks.
pub(super) fn declare(structs: &[GpuStruct], out: &mut String) -> fmt::Result {
    let mut scope = Scope::default();
    let names: Vec<String> = structs.iter().map(|item| scope.claim(&item.name)).collect();
    structs.iter().zip(&names).try_for_each(|(item, name)| write_struct(item, name, &names, out))
}

fn write_struct(item: &GpuStruct, name: &str, names: &[String], out: &mut String) -> fmt::Result {
    let mut scope = Scope::default();
    let idents: Vec<String> = item.fields.iter().map(|field| scope.claim(&field.name)).collect();
    let ends = item.fields.iter().skip(1).map(|next| next.offset).chain([item.size]);

    let [mut members, mut parameters, mut values, mut checks] = [const { String::new() }; 4];
    for ((field, ident), end) in item.fields.iter().zip(&idents).zip(ends) {
        let (ty, offset) = (rust_type(&field.ty, names), field.offset);
        writeln!(members, "    #[doc = \"At byte {offset}.\"] pub {ident}: {ty},")?;
        write!(parameters, "{ident}: {ty}, ")?;
        write!(values, "{ident}, ")?;
        writeln!(
            checks,
            "    ::core::assert!(::core::mem::offset_of!({name}, {ident}) == {offset});"
        )?;

        let gap = end - offset - field.size;
        if gap > 0 {
            let padding = scope.claim(&format!("_padding_{}", end - gap));
            writeln!(members, "    #[doc(hidden)] pub {padding}: [::core::primitive::u8; {gap}],")?;
            write!(values, "{padding}: [0; {gap}], ")?;
        }
    }

    let size = item.size;
    let allow = "#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic)]";
    write!(
        out,
        r#"#[doc = "A struct of the shader, {size} bytes long."]
{allow}
#[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
#[derive({BYTEMUCK}::Pod, {BYTEMUCK}::Zeroable)]
#[bytemuck(crate = "{BYTEMUCK}")]
#[repr(C)]
pub struct {name} {{
{members}}}
{allow}
impl {name} {{
    #[doc = "Takes the fields in order, and fills the padding with zeros."]
    pub const fn new({parameters}) -> Self {{ Self {{ {values}}} }}
    #[doc = "The bytes to write to a buffer."]
    pub fn as_bytes(&self) -> &[::core::primitive::u8] {{ {BYTEMUCK}::bytes_of(self) }}
}}
impl ::core::default::Default for {name} {{
    fn default() -> Self {{ {BYTEMUCK}::Zeroable::zeroed() }}
}}
const _: () = {{
{checks}    ::core::assert!(::core::mem::size_of::<{name}>() == {size});
}};
"#
    )
}

fn rust_type(ty: &GpuType, names: &[String]) -> String {
    match ty {
        // Stable Rust has no `f16`, so the field holds its bits.
        GpuType::Float { bits: 16 } => "::core::primitive::u16".into(),
        GpuType::Float { bits } => format!("::core::primitive::f{bits}"),
        GpuType::Signed { bits } => format!("::core::primitive::i{bits}"),
        GpuType::Unsigned { bits } => format!("::core::primitive::u{bits}"),
        GpuType::Array(element, length) => format!("[{}; {length}]", rust_type(element, names)),
        GpuType::Struct(index) => names[*index].clone(),
    }
}

/// Besides the keywords: the names that a parameter cannot take, or that derived code relies on.
const RESERVED: &str =
    "_ Self crate self super Err None Ok Some TypeWithoutPadding bool core u8 usize";

/// Hands out identifiers that are legal and distinct.
#[derive(Default)]
struct Scope(BTreeSet<String>);

impl Scope {
    fn claim(&mut self, name: &str) -> String {
        // Rust warns of some letters that shaders allow, and only the crate's root can silence it.
        let mut ident = String::new();
        for (index, c) in name.chars().enumerate() {
            match c {
                'a'..='z' | 'A'..='Z' | '_' => ident.push(c),
                '0'..='9' if index > 0 => ident.push(c),
                _ => ident += &format!("u{:04x}", u32::from(c)),
            }
        }
        while ident.is_empty()
            || super::names::is_keyword(&ident)
            || RESERVED.split(' ').any(|word| word == ident)
            || !self.0.insert(ident.clone())
        {
            ident.push('_');
        }
        ident
    }
}
