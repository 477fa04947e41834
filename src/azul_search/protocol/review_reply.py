"""The reply to `review`. It stands apart so that no other op waits for the review's modules to load."""

from msgspec import defstruct, structs

from azul_search.protocol.replies import Success
from azul_search.review import Review

_FIELDS = [(field.name, field.type) for field in structs.fields(Review)]
ReviewReply = defstruct("ReviewReply", _FIELDS, bases=(Success,), kw_only=True)


def review_reply(review: Review) -> Success:
    return ReviewReply(**structs.asdict(review))  # type: ignore[return-value]
