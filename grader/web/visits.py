"""Who is asking: a link or a launch sets a cookie, which holds for one assignment."""

from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from werkzeug import Response

from grader.web import guards
from grader.web.passes import VISIT_HOURS, Role, Visitor
from grader.web.site import Served, Site

_COOKIE = "visit"
_UNKNOWN = (
    "You are not signed in. Open this from your course, or by your private link. A visit lasts "
    f"{VISIT_HOURS} hours, and needs cookies. It ends if your link is replaced."
)


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def under_a_place(name: str, prefix: str = "") -> Blueprint:
    """Its routes lie under /a/<place>, the id of an assignment or of a round of practice."""
    routes = Blueprint(name, __name__, url_prefix=f"/a/<place>{prefix}")

    @routes.url_value_preprocessor
    def take(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.place = (values or {}).pop("place")

    @routes.url_defaults
    def give(endpoint: str, values: dict[str, Any]) -> None:
        values.setdefault("place", g.get("place"))

    return routes


def served() -> Served:
    return site().find(g.place) or abort(404, "There is no such assignment here.")


def admitted(*roles: Role) -> Visitor:
    passes = served().passes
    if not (visitor := passes.by_visit(request.cookies.get(_COOKIE, ""))):
        guards.count(guards.STRANGERS)
        abort(403, _UNKNOWN)
    guards.count(guards.REQUESTS, g.place, visitor.role, visitor.id)
    g.token = passes.form_token(visitor)
    guards.check_form(g.token)
    if visitor.role not in roles:
        if request.endpoint == "answering.questions":
            abort(redirect(url_for("staff.report")))
        abort(403, f"This page is for {'staff' if 'staff' in roles else 'students'}.")
    return visitor


def begun(assignment: Served, visitor: Visitor) -> Response:
    g.place = assignment.id
    home = "staff.report" if visitor.role == "staff" else "answering.questions"
    reply = redirect(url_for(home), 303)
    reply.set_cookie(_COOKIE, assignment.passes.visit(visitor), **_cookie())
    return reply


def ended(reply: Response) -> Response:
    reply.delete_cookie(_COOKIE, **_cookie())
    return reply


def _cookie() -> dict[str, Any]:
    return cookie_options(url_for("answering.questions"))


def cookie_options(path: str) -> dict[str, Any]:
    # A frame in another site's page gets only a cookie that is partitioned, which needs TLS.
    framed = {"secure": True, "samesite": "None", "partitioned": True}
    within = {"path": path, "httponly": True}
    return {**within, **(framed if request.is_secure else {"samesite": "Lax"})}
