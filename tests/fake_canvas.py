"""A Canvas on loopback, which holds its callers to the rules that Canvas documents."""

import json
import re
import threading
import time
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "7~secret"
ASSIGNMENT = "/api/v1/courses/12/assignments/34"


class Canvas:
    """Its files go to a second port, as they may go to a third party."""

    def __init__(self, users):
        self.submissions = {
            user["id"]: {"user_id": user["id"], "assignment_id": 34, "user": user}
            | {"score": None, "submission_comments": []}
            for user in users
        }
        self.files, self.breaches, self.calls = {}, [], 0
        self.stalls_on_comment = False
        self.servers = [ThreadingHTTPServer(("127.0.0.1", 0), self._handler()) for _ in range(2)]
        self.site, self.store = (f"http://127.0.0.1:{each.server_port}" for each in self.servers)
        for server in self.servers:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        for server in self.servers:
            server.shutdown()
            server.server_close()

    def _handler(canvas):
        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                is_store = self.server is canvas.servers[1]
                status, reply, *headers = (canvas.upload if is_store else canvas.api)(self, body)
                data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
                self.send_response(status)
                for header in (*headers, ("Content-Length", len(data))):
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_PUT = do_POST = answer

            def log_message(self, *_):
                pass

        return Handler

    def api(self, request, body):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return (
                401,
                {"errors": [{"message": "Invalid access token."}]},
                ("WWW-Authenticate", "Bearer"),
            )
        self.calls += 1
        if self.calls % 3 == 0:
            return (429, "") if self.calls % 2 else (403, "403 Forbidden (Rate Limit Exceeded)")
        url, form = urlsplit(request.path), parse_qs(body.decode())
        id = int(re.findall(r"\d+", url.path)[-1])
        match request.command, re.sub(r"\d+", "N", url.path.removeprefix(ASSIGNMENT)):
            case "GET", "/api/vN/courses/N":
                return 200, {"id": 12}
            case "GET", "":
                return 200, {"id": 34, "course_id": 12, "name": "Week 3", "points_possible": 10}
            case "GET", "/submissions":
                return self.page(parse_qs(url.query))
            case "POST", "/submissions/N/comments/files":
                n = len(self.files) + 1
                self.files[n] = {
                    "id": n,
                    "user": id,
                    "display_name": form["name"][0],
                }
                return 200, {"upload_url": f"{self.store}/up", "upload_params": {"key": str(n)}}
            case "GET", "/api/vN/files/N/create_success":
                self.files[id]["url"] = f"{self.site}/files/{id}"
                return 200, self.files[id]
            case "PUT", "/submissions/N":
                return self.edit(id, form)
        return 404, {}

    def page(self, query):
        """Two at a time, whatever is asked for."""
        start, every = int(query.get("from", [0])[0]), [*self.submissions.values()]
        more = f'<{self.site}{ASSIGNMENT}/submissions?from={start + 2}>; rel="next"'
        return 200, every[start : start + 2], *[("link", more)] * bool(every[start + 2 :])

    def edit(self, user, form):
        submission = self.submissions[user]
        for grade in form.get("submission[posted_grade]", ()):
            submission["score"] = float(grade)
        for file in (self.files[int(id)] for id in form.get("comment[file_ids][]", ())):
            if file["user"] != user or "url" not in file:
                self.breaches.append("a file was attached that was not uploaded for this comment")
            submission["submission_comments"].append({"attachments": [file]})
            time.sleep(self.stalls_on_comment)
        return 200, submission

    def upload(self, request, body):
        head = f"Content-Type: {request.headers['Content-Type']}\n\n".encode()
        parts = message_from_bytes(head + body).get_payload()
        names = [part.get_param("name", header="content-disposition") for part in parts]
        if "Authorization" in request.headers or names != ["key", "file"]:
            self.breaches.append(f"an upload had {names}, or the token")
        id = int(parts[0].get_payload())
        self.files[id]["text"] = parts[-1].get_payload(decode=True).decode()
        return (201, 302)[id % 2], "", ("Location", f"{self.site}/api/v1/files/{id}/create_success")
