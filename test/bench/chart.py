"""Bar charts as SVG."""

from html import escape

from bench.results import Bar, Panel
from bench.rounds import figure

WIDTH, MARGIN, BARS_LEFT, BARS_WIDTH, LINE = 860, 16, 300, 490, 20
OURS, PEERS, INK = "#1f6fb2", "#b4b9bf", "#1c2024"


def text(x: float, y: int, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {attributes}>{escape(content)}</text>'


def draw_bar(bar: Bar, y: int, scale: float) -> list[str]:
    label = bar["label"].replace("`", "")
    low, high = BARS_LEFT + bar["low"] * scale, BARS_LEFT + bar["high"] * scale
    return [
        text(BARS_LEFT - 8, y, label, 'text-anchor="end"'),
        f'<rect x="{BARS_LEFT}" y="{y - 11}" width="{bar["median"] * scale:.1f}" height="14" '
        f'fill="{OURS if "idgen" in label else PEERS}"/>',
        f'<path d="M{low:.1f} {y - 4}H{high:.1f}" stroke="{INK}"/>',
        text(high + 6, y, figure(bar["median"])),
    ]


def draw(server: str, panels: list[Panel]) -> str:
    y = MARGIN + LINE // 2
    legend = f"{server}. Shorter is faster. Bars are medians; lines span the quartiles."
    shapes = [text(MARGIN, y, legend)]
    for panel in panels:
        y += 2 * LINE
        shapes.append(text(MARGIN, y, panel["title"], 'font-weight="bold" font-size="14"'))
        y += LINE // 4
        scale = BARS_WIDTH / max(bar["high"] for bar in panel["bars"])
        for bar in panel["bars"]:
            y += LINE
            shapes += draw_bar(bar, y, scale)
    height = y + MARGIN
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        *shapes,
        "</svg>\n",
    ])
