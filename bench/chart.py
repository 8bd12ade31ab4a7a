"""Draws time against module size as an SVG, with both axes logarithmic."""

import math

Points = list[tuple[float, float]]

WIDTH, HEIGHT = 720, 420
LEFT, RIGHT, TOP, BOTTOM = 72, 696, 56, 364
COLOURS = ["#0072b2", "#d55e00"]


class Axis:
    """Spans whole powers of ten."""

    def __init__(self, values: list[float], start: int, end: int) -> None:
        self.low = math.floor(math.log10(min(values)))
        self.high = math.floor(math.log10(max(values))) + 1
        self.start, self.end = start, end

    def place(self, value: float) -> float:
        share = (math.log10(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[float]:
        return [10.0**power for power in range(self.low, self.high + 1)]


def label(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def marker(series: int, x: float, y: float) -> str:
    """The shapes differ as well as the colours."""
    paint = f'fill="{COLOURS[series]}" fill-opacity="0.8"'
    if series == 0:
        return f'<circle cx="{x}" cy="{y}" r="4" {paint}/>'
    return f'<path d="M{x} {y}m0 -5l5 9h-10z" {paint}/>'


def draw(title: str, series: dict[str, Points]) -> str:
    """Takes two series of (kilobytes, milliseconds)."""
    everything = [point for points in series.values() for point in points]
    across = Axis([size for size, _ in everything], LEFT, RIGHT)
    up = Axis([time for _, time in everything], BOTTOM, TOP)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        label(LEFT, 22, title, "start"),
        label((LEFT + RIGHT) / 2, BOTTOM + 42, "input size (KB)"),
        f'<g transform="rotate(-90)">{label(-(TOP + BOTTOM) / 2, 18, "CPU time (ms)")}</g>',
    ]
    for tick in across.ticks():
        parts.append(f'<path d="M{across.place(tick)} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(label(across.place(tick), BOTTOM + 18, f"{tick:,g}"))
    for tick in up.ticks():
        parts.append(f'<path d="M{LEFT} {up.place(tick)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(label(LEFT - 6, up.place(tick) + 4, f"{tick:,g}", "end"))
    for number, (name, points) in enumerate(series.items()):
        parts.append(marker(number, LEFT + 6 + 110 * number, 40))
        parts.append(label(LEFT + 16 + 110 * number, 44, name, "start"))
        parts += [marker(number, across.place(size), up.place(time)) for size, time in points]
    return "\n".join([*parts, "</svg>\n"])
