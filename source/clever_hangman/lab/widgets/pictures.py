"""The two pictures of a game's misses, each with its text equivalent."""

_GALLOWS = [
    ("the ground", '<path d="M14 138H126"/>'),
    ("the post", '<path d="M36 138V12"/>'),
    ("the beam", '<path d="M36 12H96"/>'),
    ("the brace", '<path d="M36 36L60 12"/>'),
    ("the rope", '<path d="M96 12V32" stroke-width="2.5"/>'),
    ("the head", '<circle cx="96" cy="46" r="14"/>'),
    ("the body", '<path d="M96 60V96"/>'),
    ("one arm", '<path d="M96 68L79 86"/>'),
    ("the other arm", '<path d="M96 68L113 86"/>'),
    ("one leg", '<path d="M96 96L82 121"/>'),
    ("the other leg", '<path d="M96 96L110 121"/>'),
    ("the face", '<path d="M91 42v2M101 42v2M91 53q5-5 10 0" stroke-width="2"/>'),
]
MOST_MISSES = len(_GALLOWS)


def _gallows(made: int, allowed: int) -> tuple[str, str]:
    """Each miss adds a part. With fewer misses allowed, more is there from the start."""
    drawn = MOST_MISSES - allowed + made
    shapes = [shape for _, shape in _GALLOWS]
    to_come = f'<g opacity=".1">{"".join(shapes[drawn:-1])}</g>'
    text = f"A gallows, drawn as far as {_GALLOWS[drawn - 1][0]}" if drawn else "No gallows yet"
    return f'<g stroke-width="4">{to_come}{"".join(shapes[:drawn])}</g>', text


def _snowman(made: int, allowed: int) -> tuple[str, str]:
    """Each miss makes the sun larger, the snowman shorter and the puddle wider."""
    melted = made / allowed
    sun = (
        f'<g transform="translate(118 22) scale({0.6 + 0.5 * melted:.2f})" stroke="#f2a516">'
        '<circle r="9" fill="#fbc94a"/><path d="M0-14v-4M0 14v4M14 0h4M-14 0h-4'
        'M10 10l3 3M-10 10l-3 3M10-10l3-3M-10-10l-3-3"/></g>'
    )
    puddle = (
        f'<ellipse cx="66" cy="136" rx="{34 + 28 * melted:.0f}" ry="{5 + 5 * melted:.0f}" '
        'fill="#5ab0ee" fill-opacity=".45" stroke="none"/>'
    )
    snow = 'fill="#f6fbff" stroke="#6d93b3"'
    droop = 34 * melted
    body = (
        f'<g transform="translate(66 137) scale({1 - 0.1 * melted:.2f} {1 - 0.72 * melted:.2f})">'
        f'<path d="M-18-60l-24 {droop - 16:.0f}M18-60l24 {droop - 16:.0f}" stroke="#a9713c" '
        f'stroke-width="3"/><ellipse cy="-23" rx="29" ry="23" {snow}/>'
        f'<circle cy="-56" r="21" {snow}/><g fill="#33414e" stroke="none">'
        '<circle cy="-58" r="2.2"/><circle cy="-47" r="2.2"/><circle cy="-24" r="2.2"/></g></g>'
    )
    face = (
        f'<circle r="16" {snow}/><path d="M-6-5v1M6-5v1" stroke="#33414e" stroke-width="3.5"/>'
        f'<path d="M-6 {7 + 3 * melted:.0f}q6 {6 - 12 * melted:.0f} 12 0" stroke="#33414e" '
        'stroke-width="1.6"/><path d="M-13 14q13 7 26 0M9 17l4 12" stroke="#dd4b4b" '
        'stroke-width="5"/>'
    )
    hat_and_nose = (
        '<path d="M-16-13h32M-10-13v-17h20v17z" fill="#46566b" stroke="#7d8fa6"/>'
        '<path d="M0-1l14 3-14 3z" fill="#f2801e" stroke="#f2801e" stroke-width="1"/>'
    )
    head = f'<g transform="translate(66 {49 + 62 * melted:.0f}) rotate({22 * melted:.0f})">'
    if made == allowed:
        left = f'<g transform="translate(66 140) rotate(8)">{hat_and_nose}</g>'
        return sun + puddle + left, "A puddle, with a hat and a carrot in it"
    text = f"A snowman, {melted:.0%} melted" if made else "A whole snowman"
    return f"{sun}{puddle}{body}{head}{face}{hat_and_nose}</g>", text


PICTURES = {"gallows": _gallows, "snowman": _snowman}


def picture(name: str, made: int, allowed: int) -> str:
    shapes, text = PICTURES[name](made, allowed)
    return (
        f'<svg class="hm-picture" viewBox="0 0 140 150" role="img" fill="none" stroke-width="2" '
        f'aria-label="{text}. Misses: {made} of {allowed}." stroke="currentColor" '
        f'stroke-linecap="round" stroke-linejoin="round">{shapes}</svg>'
    )
