"""The page that `stepcheck serve` offers, over the same checking and grading functions.

The server only guards and routes. All that touches typed text runs in a worker (`jobs`).
"""

from verify.web.app import create_app

__all__ = ["create_app"]
