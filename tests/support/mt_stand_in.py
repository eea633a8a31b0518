"""A local stand-in for the five MT services. It refuses what their documentation says that they refuse."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "k3y-of-the-stand-in"


def shout(text, html=False):
    """The stand-in's translation: upper case, with any markup left alone."""
    return (
        re.sub(r"<[^>]*>|&\w+;|.", lambda m: m[0] if len(m[0]) > 1 else m[0].upper(), text)
        if html
        else text.upper()
    )


def deepl(headers, query, body, size):
    if headers["authorization"] != f"DeepL-Auth-Key {KEY}":
        return 403, {"message": "Forbidden"}
    if (
        len(body["text"]) > 50
        or size > 128 * 1024
        or "-" in body["source_lang"]
        or body["target_lang"] in ("EN", "PT")
    ):
        return 400, {"message": "Bad request"}
    return 200, {"translations": [{"text": shout(text, "tag_handling" in body)} for text in body["text"]]}


def google(headers, query, body, size):
    if headers["x-goog-api-key"] != KEY:
        return 400, {"error": {"message": f"API key not valid: {headers['x-goog-api-key']}"}}
    if len(body["q"]) > 128 or size > 100_000:
        return 400, {"error": {"message": "Too many text segments"}}
    html = body.get("format", "html") == "html"
    texts = (shout(text, True).replace("'", "&#39;") if html else shout(text) for text in body["q"])
    return 200, {"data": {"translations": [{"translatedText": text} for text in texts]}}


def microsoft(headers, query, body, size):
    if (headers["ocp-apim-subscription-key"], headers["ocp-apim-subscription-region"]) != (KEY, "westeurope"):
        return 401, {"error": {"code": 401000}}
    if query["api-version"] != "3.0" or len(body) > 1000 or sum(len(one["Text"]) for one in body) > 50_000:
        return 400, {"error": {"code": 400077}}
    html = query.get("textType") == "html"
    return 200, [{"translations": [{"text": shout(one["Text"], html), "to": query["to"]}]} for one in body]


def libretranslate(headers, query, body, size):
    if body.get("api_key") != KEY:
        return 403, {"error": "Invalid API key"}
    return 200, {"translatedText": [shout(text, body["format"] == "html") for text in body["q"]]}


def openai(headers, query, body, size):
    if headers["authorization"] != f"Bearer {KEY}":
        return 401, {"error": {"message": f"Incorrect API key provided: {headers['authorization'][7:14]}***"}}
    return 200, {
        "choices": [{"message": {"content": shout(body["messages"][-1]["content"])}, "finish_reason": "stop"}]
    }


PATHS = {
    "/v2/translate": deepl,
    "/language/translate/v2": google,
    "/translate": lambda headers, query, *rest: (microsoft if query else libretranslate)(
        headers, query, *rest
    ),
    "/chat/completions": openai,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data, url = self.rfile.read(int(self.headers["content-length"])), urlsplit(self.path)
        query, body = dict(parse_qsl(url.query)), json.loads(data)
        self.server.requests.append((self.path, body))
        scripted = self.server.script.pop(0) if self.server.script else None
        status, answer, *headers = scripted or PATHS[url.path](self.headers, query, body, len(data))
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def stand_in():
    """Its `script` lists answers to give in place of its own, with None for its own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests, server.script = f"http://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
