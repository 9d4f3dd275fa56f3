"""qlab images."""

from typing import TYPE_CHECKING

from site_builder.cli.options import ContentOption, own_content
from site_builder.support.errors import BuildError, BuildErrors, check_each, short_path
from site_builder.support.files import write_atomically

if TYPE_CHECKING:
    from site_builder.markdown.local_files import RemoteImage

_PATIENCE_SECONDS = 30


def images(content: ContentOption = None) -> None:
    """Copy the remote images that the course shows into its folder.

    They go to copied-images/, where the build finds them. Your own files stay as they are.

    Example: qlab images --content content
    """
    from site_builder.build import render_content
    from site_builder.markdown.local_files import RemoteImage

    folder = own_content(content)
    mistakes: list[BuildError] = []
    try:
        render_content(folder)
    except BuildError as error:
        mistakes = error.errors if isinstance(error, BuildErrors) else [error]
    wanted = {each.copy: each for each in mistakes if isinstance(each, RemoteImage)}
    check_each(wanted.values(), _copy)
    if not wanted:
        print("No remote image is missing.")
    if not all(isinstance(each, RemoteImage) for each in mistakes):
        print("The course has other mistakes, which may hide more images. qlab build names them.")


def _copy(image: "RemoteImage") -> None:
    from http.client import HTTPException
    from urllib.parse import quote
    from urllib.request import Request, urlopen

    from site_builder.markdown.local_files import MAX_FILE_MB, MEDIA_TYPES

    def failure(reason: object) -> BuildError:
        hint = "Mend the address, or save the image in the content folder and link to it by name."
        return BuildError(f"Cannot copy {image.address}: {reason}", image.file, image.line, hint)

    limit = MAX_FILE_MB * 1_000_000
    try:
        # Wikimedia, among others, refuses Python's own name for itself.
        request = Request(quote(image.address, "%/:?&=+@,;~!*()"), headers={"User-Agent": "qlab"})
        with urlopen(request, timeout=_PATIENCE_SECONDS) as reply:
            media_type, data = reply.headers.get_content_type(), reply.read(limit + 1)
            is_cut_short = bool(reply.length)
    except (OSError, ValueError, HTTPException) as error:
        raise failure(error) from None
    suffix = next((key for key, known in MEDIA_TYPES.items() if known == media_type), None)
    if media_type.endswith("/octet-stream"):
        suffix = next(filter(image.address.partition("?")[0].lower().endswith, MEDIA_TYPES), None)
    if not suffix:
        raise failure(f"it is {media_type}, not an image that browsers show")
    if len(data) > limit:
        raise failure(f"it is larger than {MAX_FILE_MB} MB")
    if is_cut_short:
        raise failure("the download broke off")
    write_atomically(image.copy.with_suffix(suffix), data)
    print(f"Copied {image.address} to {short_path(image.copy.with_suffix(suffix))}")
