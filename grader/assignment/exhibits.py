"""`show:`, by which any question shows an image, a network or the plot of a function."""

import base64
import mimetypes
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from grader.assignment import diagram
from grader.assignment.plot import Plot, of_function
from grader.errors import SpecError, Unreadable
from grader.kinds.symbols import Entry
from reference.network import Network

_LARGEST_IMAGE = 2 * 1024 * 1024
_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml", "image/webp")


class Exhibit(Struct, frozen=True, omit_defaults=True):
    image: str = ""  # a file in a spec, and a data URI from then on
    network: Annotated[list[Annotated[int, Meta(ge=1)]], Meta(max_length=21)] | None = None
    edges: Annotated[list[tuple[str, str]], Meta(max_length=200)] | None = None
    plot: str = ""
    over: tuple[Entry, Entry] = (-4, 4)
    alt: str = ""

    def drawing(self) -> diagram.Diagram | Plot | None:
        """Raises `SpecError` if this cannot be shown."""
        if sum(map(bool, (self.image, self.network, self.edges, self.plot))) != 1:
            raise SpecError("show needs one of image, network, edges and plot", "show")
        if self.image and not self.alt:
            raise SpecError("an image needs alt: its content in words", "show")
        try:
            if self.edges:
                receivers = {receiver for _, receiver in self.edges}
                inputs = [sender for sender, _ in self.edges if sender not in receivers]
                return diagram.of_network(Network(inputs, self.edges))
            if self.plot:
                return of_function(self.plot, *self.over)
        except (ValueError, Unreadable) as fault:
            raise SpecError(f"this cannot be drawn: {fault}", "show") from None
        return diagram.of_sizes(self.network) if self.network else None


def with_images_read(value: Any, folder: Path, is_shown: bool = False) -> Any:
    """A handout must stand alone, so it holds its images."""
    if isinstance(value, list):
        return [with_images_read(each, folder, is_shown) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: _data_uri(folder / each)
        if is_shown and key == "image" and isinstance(each, str)
        else with_images_read(each, folder, is_shown or key == "show")
        for key, each in value.items()
    }


def _data_uri(path: Path) -> str:
    media_type = "image/webp" if path.suffix == ".webp" else mimetypes.guess_type(path)[0]
    if media_type not in _IMAGES:
        raise SpecError(f"{path.name} is not a PNG, JPEG, GIF, SVG or WebP image", "show")
    if not path.is_file():
        raise SpecError(f"there is no image {path}", "show")
    if path.stat().st_size > _LARGEST_IMAGE:
        raise SpecError(f"{path.name} is over {_LARGEST_IMAGE // 2**20} MB", "show")
    return f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}"
