"""An LMS on lti1p3platform, which we did not write.

That library takes any score, so the rules that Moodle and Canvas apply are added here.
"""

import json
import threading
from datetime import datetime
from functools import cache
from html import escape
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from flask import Flask, redirect, request
from helpers import grade
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from serving import Person
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER, INSTRUCTOR = f"{ROLE}membership#Learner", f"{ROLE}membership#Instructor"
CANVAS = "https://canvas.instructure.com/lti/submission"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(True, None).decode(), key.export_to_pem().decode()


class _Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return redirect(url)


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        fields = "".join(
            f'<input type="hidden" name="{name}" value="{escape(launch_data[name])}">'
            for name in ("id_token", "state")
        )
        form = f'<form method="post" action="{launch_data["launch_url"]}">{fields}</form>'
        return f"{form}<script>document.forms[0].submit()</script>"


class Platform:
    def __init__(self, tool, keys_at=None, client_id="client-1", issuer="https://lms.example"):
        self.client_id, self.issuer = client_id, issuer
        self.grades, self.posts, self.refused, self.picked = {}, [], [], []
        self.failures, self.tokens, self.learners = [], set(), set()
        app = Flask(__name__)
        for name in ("course", "start", "auth", "keys", "token", "picked_item"):
            app.route(f"/{name}", methods=["GET", "POST"])(getattr(self, name))
        app.post("/items/<item>/lineitem/scores")(self.score)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self.server.port}"
        self.registration = (
            Registration()
            .set_iss(issuer)
            .set_client_id(client_id)
            .set_deployment_id("7:abc")
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch")
            .set_tool_key_set_url(f"{keys_at or tool}/lti/keys")
        )
        self.use_key("first")
        self.tool, self.configuration = tool, _Configuration(registration=self.registration)

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)

    def register(self, folder, *options):
        run = grade(
            *("register", folder, "other", "--url", self.tool, "--lms-url", self.url),
            *("--client-id", self.client_id, "--deployment-id", "7:abc", "--issuer", self.issuer),
            *("--auth-url", f"{self.url}/auth", "--token-url", f"{self.url}/token"),
            *("--keys-url", f"{self.url}/keys", *options),
        )
        assert run.exit_code == 0, run.output
        return self

    def link(self, user, page="start", **details):
        """Details are roles, name, email, claims, assignment, course, is_graded and picks."""
        return f"{self.url}/{page}?{urlencode({'user': user, 'hint': json.dumps(details)})}"

    def begin(self, user, **details):
        """Someone whose browser holds a launch, and has yet to post it."""
        return Person().open(self.link(user, **details))

    def launch(self, user, **details):
        return self.begin(user, **details).send("id_token")

    def course(self):
        address = escape(f"/start?{urlsplit(request.url).query}")
        return f'<iframe title="Tool" src="{address}" width="900" height="700"></iframe>'

    def start(self):
        login = _Login(request, self.configuration)
        login.set_lti_message_hint(request.args["hint"])
        return login.initiate_login(request.args["user"])

    def auth(self):
        asked = dict(parse_qsl(urlsplit(request.url).query))
        assert (asked["scope"], asked["response_type"]) == ("openid", "id_token")
        assert (asked["response_mode"], asked["prompt"]) == ("form_post", "none")
        assert asked["redirect_uri"] == f"{self.tool}/lti/launch"
        user, details = asked["login_hint"], json.loads(asked["lti_message_hint"])
        launch = _Launch(SimpleNamespace(get_data=asked), self.configuration)
        roles, item = details.get("roles", [LEARNER]), details.get("assignment", "only")
        self.learners |= {user} if LEARNER in roles else set()
        launch.set_user_data(user, roles, details.get("name"), details.get("email"))
        launch.set_launch_context_claim(details.get("course", "course-1"))
        launch.set_extra_claims(details.get("claims", {}))
        if details.get("picks"):
            launch.set_dl(f"{self.url}/picked_item", extra_data="echo me")
        else:
            launch.set_resource_link_claim(f"link-{item}")
        if "assignment" in details:
            launch.set_custom_parameters_claim({"assignment": item})
        if details.get("is_graded", True):
            launch.set_ags(f"{self.url}/items", f"{self.url}/items/{item}/lineitem?type_id=2")
        return launch.lti_launch()

    def keys(self):
        return self.configuration.get_jwks()

    def token(self):
        claims = jwt.decode(request.form["client_assertion"], options={"verify_signature": False})
        assert (claims["iss"], claims["sub"]) == (self.client_id, self.client_id)
        assert claims["aud"] == f"{self.url}/token"
        granted = self.configuration.get_access_token(request.form)
        self.tokens.add(granted["access_token"])
        return granted

    def picked_item(self):
        self.picked += self.configuration.validate_deeplinking_resp(request.form)
        self.answer = jwt.decode(request.form["JWT"], options={"verify_signature": False})
        return "Picked"

    def score(self, item):
        if self.failures:
            return "Not now", self.failures.pop(0)
        token, body = request.headers["Authorization"].removeprefix("Bearer "), request.json
        if token not in self.tokens or not self.configuration.validate_token(token, [SCORE]):
            return "Unknown token", 401
        if refusal := self._broken_rule(item, body):
            self.refused.append(refusal)
            return refusal
        self.posts.append((item, body))
        if (
            body.get(CANVAS, {}).get("prioritize_non_tool_grade")
            and (item, body["userId"]) in self.grades
        ):
            return "", 204  # Canvas then keeps any score that it has, even the tool's own
        is_whole = body["gradingProgress"] == "FullyGraded" and "scoreGiven" in body
        self.grades[item, body["userId"]] = body["scoreGiven"] if is_whole else None
        return "", 204

    def _broken_rule(self, item, body):
        if request.content_type != "application/vnd.ims.lis.v1.score+json":
            return "Wrong media type", 415
        if request.args.get("type_id") != "2":
            return "The line item's query was lost", 404
        if not {"userId", "timestamp", "activityProgress", "gradingProgress"} <= body.keys():
            return "A required field is missing", 400
        if "scoreGiven" in body and not 0 <= body["scoreGiven"] <= body.get("scoreMaximum", -1):
            return "Bad score", 400
        if body["userId"] not in self.learners:
            return "Not a student", 400
        stamp = datetime.fromisoformat(body["timestamp"])
        if not stamp.tzinfo or "." not in body["timestamp"]:
            return "A timestamp needs a zone and fractions", 400
        earlier = (datetime.fromisoformat(b["timestamp"]) for b in self.sent(item, body["userId"]))
        if any(int(each.timestamp()) >= int(stamp.timestamp()) for each in earlier):
            return "Stale timestamp", 409
        return None

    def sent(self, item, user):
        return [body for its, body in self.posts if (its, body["userId"]) == (item, user)]
