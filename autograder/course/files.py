"""Write files so that a killed run never leaves half of one."""

from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
    partial.replace(path)


def files_under(path: Path) -> list[Path]:
    """The files of a folder, without hidden ones and caches. A file stands for itself."""
    if path.is_file():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts)
    )
