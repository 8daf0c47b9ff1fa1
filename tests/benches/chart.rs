//! Small line charts, side by side, with both axes logarithmic.

pub struct Line {
    pub name: &'static str,
    pub points: Vec<[f64; 2]>,
}

const COLORS: [&str; 3] = ["#0b62c4", "#c2570c", "#6b7280"];
/// Of a panel, and of the part of it that the lines cross.
const PANEL: [f64; 2] = [400.0, 250.0];
const PLOT: [[f64; 2]; 2] = [[52.0, 282.0], [214.0, 40.0]];

/// Each panel has a title and its lines. `unit` names what the horizontal axes count.
pub fn svg(unit: &str, panels: &[(&str, [Line; COLORS.len()])]) -> String {
    let (width, height) = (PANEL[0] * panels.len() as f64, PANEL[1]);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
    ];
    for (index, (title, lines)) in panels.iter().enumerate() {
        parts.push(format!(r#"<g transform="translate({})">"#, PANEL[0] * index as f64));
        parts.extend(panel(title, unit, lines));
        parts.push("</g>".into());
    }
    parts.join("\n") + "\n</svg>\n"
}

fn panel(title: &str, unit: &str, lines: &[Line]) -> Vec<String> {
    let [across, up] = [0, 1].map(|axis| {
        Axis::new(lines.iter().flat_map(|line| &line.points).map(|it| it[axis]), PLOT[axis])
    });
    let [[left, right], [bottom, _]] = PLOT;
    let text = |x: f64, y: f64, style: &str, text: &str| {
        format!(r#"<text x="{x}" y="{y}" dy="4" {style}>{text}</text>"#)
    };

    let mut parts = vec![text(left, 18.0, r#"font-weight="bold""#, title)];
    for (value, y) in up.ticks() {
        parts.push(format!(r##"<path d="M{left} {y}H{right}" stroke="#ddd"/>"##));
        parts.push(text(left - 8.0, y, r#"text-anchor="end""#, &value.to_string()));
    }
    for (value, x) in across.ticks() {
        parts.push(text(x, bottom + 18.0, r#"text-anchor="middle""#, &format!("{value} {unit}")));
    }
    // The highest line comes first, and each name stays below the last.
    let mut below = 0.0;
    for (line, color) in lines.iter().zip(COLORS) {
        let places: Vec<_> = line.points.iter().map(|&[x, y]| (across.at(x), up.at(y))).collect();
        let path: Vec<String> = places.iter().map(|(x, y)| format!("{x} {y}")).collect();
        let path = path.join(" ");
        parts.push(format!(r#"<path d="M{path}" fill="none" stroke="{color}" stroke-width="2"/>"#));
        let fill = format!(r#"fill="{color}""#);
        parts.extend(
            places.iter().map(|(x, y)| format!(r#"<circle cx="{x}" cy="{y}" r="3" {fill}/>"#)),
        );
        let (x, y) = places[places.len() - 1];
        below = f64::max(y, below + 13.0);
        parts.push(text(x + 8.0, below, &fill, line.name));
    }
    parts
}

/// Runs between two powers of ten.
struct Axis {
    powers: [i32; 2],
    ends: [f64; 2],
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>, ends: [f64; 2]) -> Self {
        let powers = values.map(f64::log10).fold([i32::MAX, i32::MIN], |[low, high], power| {
            [low.min(power.floor() as i32), high.max(power.ceil() as i32)]
        });
        Self { powers, ends }
    }

    fn at(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.powers.map(f64::from), self.ends);
        (start + (end - start) * (value.log10() - low) / (high - low)).round()
    }

    /// Each power of ten, and its place.
    fn ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        let values = (self.powers[0]..=self.powers[1]).map(|power| 10_f64.powi(power));
        values.map(|value| (value, self.at(value)))
    }
}
