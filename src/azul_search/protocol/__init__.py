"""The JSON protocol: `answer` replies to one request, and `session` to a stream of them."""
