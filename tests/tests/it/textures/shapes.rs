//! Cube maps and arrays.

use asset_tests::pictures::{assert_near, gradient, paint, pictures, png};

use super::{assert_refused, cook, project, size};

/// A picture of 4-pixel cells, in which each digit of `rows` is a cell of that much red.
fn cells(rows: &[&str]) -> Vec<u8> {
    png(paint([rows[0].len() as u32 * 4, rows.len() as u32 * 4], |x, y| {
        let cell = rows[y as usize / 4].as_bytes()[x as usize / 4];
        [cell.saturating_sub(b'0') * 40, 0, 0, 255]
    }))
}

fn assert_numbered(ktx2: &[u8]) {
    for level in 0..3 {
        let pictures = pictures(ktx2, level);
        assert_eq!(pictures.len(), 6);
        for (number, picture) in (1..).zip(pictures) {
            picture.pixels().for_each(|&texel| assert_near(texel, [number * 40, 0, 0, 255], 1));
        }
    }
}

#[test]
fn every_cube_layout_gives_the_same_faces() {
    let layouts: [&[&str]; 5] = [
        &["123456"],
        &["1", "2", "3", "4", "5", "6"],
        &["123", "456"],
        &[" 3  ", "2516", " 4  "],
        &[" 3 ", "251", " 4 ", " 6 "],
    ];
    for (layout, format) in layouts.into_iter().zip(["lossless", "bc7"].into_iter().cycle()) {
        let settings = format!("shape = 'cube'; mips = true; format = '{format}'");
        let cube = cook("a.png", &cells(layout), &settings);
        assert_eq!((size(&cube), cube.faces(), cube.is_array()), ([4, 4], 6, false));
        assert_numbered(cube.bytes());
    }
}

#[test]
fn a_panorama_is_projected() {
    // Each pixel holds the direction that it is seen in.
    let panorama = paint([128, 64], |x, y| {
        let turn = ((x as f32 + 0.5) / 128.0 - 0.5) * std::f32::consts::TAU;
        let rise = (0.5 - (y as f32 + 0.5) / 64.0) * std::f32::consts::PI;
        let direction = [turn.sin() * rise.cos(), rise.sin(), -turn.cos() * rise.cos(), 1.0];
        direction.map(|part| (part * 127.5 + 128.0) as u8)
    });
    let cube = cook("a.png", &png(panorama), "shape = 'cube'; role = 'data'");
    assert_eq!(size(&cube), [32, 32]);
    // The direction of each face's top left corner, as Vulkan defines it.
    let corners = [[1, 1, 1], [-1, 1, -1], [-1, 1, -1], [-1, -1, 1], [-1, 1, 1], [1, 1, -1]];
    for (index, (face, corner)) in pictures(cube.bytes(), 0).iter().zip(corners).enumerate() {
        let mut centre = [128, 128, 128, 255];
        centre[index / 2] = if index % 2 == 0 { 255 } else { 0 };
        assert_near(face[(16, 16)], centre, 6);
        let [x, y, z] = corner.map(|sign| (128 + sign * 74) as u8);
        assert_near(face[(0, 0)], [x, y, z, 255], 6);
    }
}

#[test]
fn arrays_come_from_strips_and_grids() {
    for (layout, grid) in [(&["123456"][..], ""), (&["12", "34", "56"], "columns = 2; rows = 3")] {
        let array = cook("a.png", &cells(layout), &format!("shape = 'array'; mips = true; {grid}"));
        assert_eq!((size(&array), array.layers(), array.is_array()), ([4, 4], 6, true));
        assert_numbered(array.bytes());
    }
}

#[test]
fn a_picture_of_another_shape_is_an_error() {
    for (settings, words) in [
        ("shape = 'cube'", "10x7 is not a cube map"),
        ("shape = 'array'", "set `columns` and `rows`"),
        ("shape = 'array'; columns = 3", "does not divide"),
    ] {
        assert_refused(&project("a.png", &png(gradient([10, 7])), settings), &[words]);
    }
}
