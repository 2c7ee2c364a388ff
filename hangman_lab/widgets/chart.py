"""A bar chart that is also a table, so that it reads as well as it looks."""

from collections import Counter
from collections.abc import Mapping
from html import escape


def bar_chart(
    caption: str,
    values: Mapping[str, float],
    chosen: str = "",
    mark: str = "kept",
    most: int = 8,
    extras: Mapping[str, str] | None = None,
) -> str:
    """Bars for the `most` largest values, and for `chosen`, which is labelled with `mark`.

    `extras` holds HTML to put beside a label's bar. Everything else is plain text.
    """
    ranked = Counter(values).most_common()
    shown = [pair for place, pair in enumerate(ranked) if place < most or pair[0] == chosen]
    longest = max([*values.values(), 0]) or 1
    rows = []
    for label, value in shown:
        number = f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
        extra = f'<td class="hm-extra">{extras.get(label, "")}</td>' if extras else ""
        style, pointer = ("hm-chosen", f"◀ {escape(mark)}") if label == chosen else ("", "")
        rows.append(
            f'<tr class="{style}"><th scope="row">{escape(label)}</th>'
            f'<td class="hm-number">{number}</td>'
            f'<td class="hm-bar"><span style="width:{max(0, value) / longest:.1%}"></span></td>'
            f'{extra}<td class="hm-mark">{pointer}</td></tr>'
        )
    chart = f'<table class="hm-chart"><caption>{escape(caption)}</caption>{"".join(rows)}</table>'
    if hidden := len(ranked) - len(shown):
        chart += f'<p class="hm-quiet">and {hidden:,} more, none of them larger</p>'
    return chart
