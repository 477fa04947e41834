"""The page inside a browser's archive: Safari's .webarchive, or Chrome's .mhtml."""

from typing import Any

from azul_core.errors import AzulError

HOW_TO_SAVE = "On a computer, save the page as HTML: in Safari that is the format Page Source"


def page_in(data: bytes) -> str:
    """The board that runs in a browser lacks the libraries, and gives the advice."""
    try:
        if data.startswith(b"bplist"):
            import plistlib

            main = plistlib.loads(data)["WebMainResource"]
            page: Any = main["WebResourceData"]
            encoding = main.get("WebResourceTextEncodingName")
        else:
            import email

            part = next(
                each for each in email.message_from_bytes(data).walk() if each.get_content_type() == "text/html"
            )
            page, encoding = part.get_payload(decode=True), part.get_content_charset()
        return str(page, encoding or "utf-8", "replace")
    except (ImportError, ValueError, LookupError, TypeError, StopIteration, RecursionError):
        raise AzulError(
            "bad_json", "", f"The file is an archive whose web page cannot be read. {HOW_TO_SAVE}"
        ) from None
