"""The routes. A request names an exercise or a derivation by its id, and never a file."""

from __future__ import annotations

import gc
import json
import os
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from verify.web import library, practice, scratchpad
from verify.web.guard import Guard
from verify.web.jobs import Jobs, start_workers_afresh
from verify.web.rendering import Answer, templates
from verify.workers.pool import Pool

MOST_CHARACTERS = 20_000
SECONDS = 20.0  # for one request
_MOST_BYTES = 12 * MOST_CHARACTERS + 100  # JSON may spell one character in twelve bytes
# Never fewer than three, so that a stuck request leaves workers for the others.
_WORKERS = max(3, min(8, os.cpu_count() or 1))


def create_app(*, exercises: Path | None = None, names: Collection[str] = ()) -> Starlette:
    """`names` are those by which browsers may reach the server, beside its own address.

    Raises ExerciseError if something in the folder of `exercises` is amiss.
    """

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        start_workers_afresh(__name__, "verify.engine")
        with ExitStack() as pools:
            workers = [pools.enter_context(Pool(1, _warm_up)) for _ in range(_WORKERS)]
            for worker in workers:
                worker.submit(os.getpid, timeout=SECONDS)  # the first job starts it
            app.state.jobs = Jobs(workers, SECONDS)
            # The library has a worker of its own, so that only one ever loads SymPy for it.
            app.state.librarian = Jobs([pools.enter_context(Pool(1))], SECONDS)
            yield

    app = Starlette(
        routes=[
            Route("/", _page),
            Route("/mathematics.css", _stylesheet),
            Route("/api/check", _check, methods=["POST"]),
            Route("/api/exercises/{name}", _exercise, methods=["GET", "POST"]),
            Route("/api/library", _library),
            Route("/api/library/{name}", _library),
            Mount("/static", StaticFiles(packages=[("verify.web", "static")])),
        ],
        middleware=[Middleware(Guard, names)],
        lifespan=lifespan,
    )
    app.state.exercises = practice.offered(exercises)
    app.state.library = {}
    return app


def _warm_up() -> None:
    scratchpad.check_text(scratchpad.EXAMPLE)
    gc.freeze()  # or each full collection stalls an answer while it walks every loaded module


async def _page(request: Request) -> Response:
    page = templates().get_template("page.html")
    return HTMLResponse(
        page.render(example=scratchpad.EXAMPLE, exercises=request.app.state.exercises)
    )


async def _stylesheet(request: Request) -> Response:
    return Response(templates().get_template("mathematics.css").render(), media_type="text/css")


async def _check(request: Request) -> Response:
    return await _judged(request, scratchpad.check_text)


async def _exercise(request: Request) -> Response:
    exercise = request.app.state.exercises.get(request.path_params["name"])
    if exercise is None:
        raise HTTPException(404, "There is no exercise of that name.")
    if request.method != "POST":
        return JSONResponse(practice.statement(exercise))
    return await _judged(request, practice.grade, exercise)


async def _library(request: Request) -> Response:
    name, known = request.path_params.get("name"), request.app.state.library
    if name not in known:
        job = (library.derivation, name) if name else (library.menu,)
        answer = await request.app.state.librarian.run(_disconnection(request), *job)
        if answer is None:
            raise HTTPException(404, "There is no derivation of that name.")
        known[name] = answer
    return JSONResponse(known[name])


async def _judged(request: Request, judge: Callable[..., Answer], *arguments: object) -> Response:
    text = await _text(request)
    jobs: Jobs = request.app.state.jobs
    return JSONResponse(await jobs.run(_disconnection(request), judge, *arguments, text))


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _text(request: Request) -> str:
    too_long = HTTPException(
        413,
        f"The page checks at most {MOST_CHARACTERS:,} characters; stepcheck check takes more.",
    )
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MOST_BYTES:
                raise too_long
        text = json.loads(body)["text"]
        str.encode(text)  # refuses what is no text, and half of a surrogate pair
    except (ClientDisconnect, ValueError, LookupError, TypeError, RecursionError) as error:
        raise HTTPException(400, 'Send JSON such as {"text": "1 + 1 = 2"}.') from error
    if len(text) > MOST_CHARACTERS:
        raise too_long
    return str(text)
