//! The views of an atlas and of its sprites.

use crate::layout::atlas::{AtlasRecord, SpriteRecord};
use crate::layout::header;
use crate::product::Product;
use crate::{AssetPath, Handle, Parts, Texture, path};

/// Pictures packed into one or more pages.
#[derive(Debug, Clone)]
pub struct Atlas(pub(crate) Product);

impl Atlas {
    /// The pages, in the order of [`Sprite::page_index`].
    pub fn pages(&self) -> impl Parts<Handle<Texture>> {
        (0..self.0.links().len()).take(self.page_count()).map(|index| self.0.dependency(index))
    }

    /// Every member in natural order, so `run2.png` comes before `run10.png`.
    pub fn sprites(&self) -> impl Parts<Handle<Sprite>> {
        (self.page_count()..self.0.links().len()).map(|index| self.0.dependency(index))
    }

    /// The members whose paths start with `prefix`, such as `"hero/run"`, in natural order.
    pub fn frames(&self, prefix: &str) -> impl DoubleEndedIterator<Item = Handle<Sprite>> {
        let prefix = AssetPath::plain(prefix);
        self.sprites().filter(move |&sprite| member(sprite).starts_with(prefix.as_str()))
    }

    /// The member that was made from the file at `path`. This searches, so keep the result.
    pub fn sprite(&self, path: &str) -> Option<Handle<Sprite>> {
        let path = AssetPath::plain(path);
        self.sprites().find(|&sprite| member(sprite) == path.as_str())
    }

    fn page_count(&self) -> usize {
        header::<AtlasRecord>(self.0.bytes()).pages as usize
    }
}

/// The path of a sprite's file. In a variant of an atlas, or a derived one, that is its label.
fn member(sprite: Handle<Sprite>) -> &'static str {
    let parts = path::Parts::of(sprite.as_str());
    parts.label.unwrap_or(parts.source)
}

/// One member of an [`Atlas`]. Sprites are never rotated.
#[derive(Debug, Clone)]
pub struct Sprite(pub(crate) Product);

/// A rectangle of pixels, measured from the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Sprite {
    /// The texture that holds the picture.
    pub fn page(&self) -> Handle<Texture> {
        self.0.dependency(0)
    }

    /// The place of [`page`](Self::page) among [`Atlas::pages`].
    pub fn page_index(&self) -> usize {
        self.record().page as usize
    }

    /// Where the picture lies in its page, without padding.
    pub fn rect(&self) -> Rect {
        let SpriteRecord { position: [x, y], size: [width, height], .. } = *self.record();
        Rect { x, y, width, height }
    }

    /// The texture coordinates of the top left and bottom right corners of [`rect`](Self::rect).
    pub fn uv(&self) -> [[f32; 2]; 2] {
        let Rect { x, y, width, height } = self.rect();
        let [across, down] = self.record().page_size.map(|side| side as f32);
        [[x, y], [x + width, y + height]].map(|[x, y]| [x as f32 / across, y as f32 / down])
    }

    /// The width and height of the source, before any trimming.
    pub fn source_size(&self) -> [u32; 2] {
        self.record().source_size
    }

    /// The columns and rows that trimming took from the left and the top. Draw the sprite this much
    /// further on, and it lands where the untrimmed picture would.
    pub fn offset(&self) -> [u32; 2] {
        self.record().offset
    }

    #[inline]
    fn record(&self) -> &SpriteRecord {
        header(self.0.bytes())
    }
}
