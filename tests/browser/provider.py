"""A minimal OpenID Connect provider on loopback, which signs in whoever `claims` says."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwk, jwt


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.key = f"http://127.0.0.1:{self.server_port}", jwk.RSAKey.generate_key(2048, {"kid": "test"})
        self.claims, self.nonce = {}, None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        path, query, url = urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query)), self.server.url
        if path == "/authorize":
            self.server.nonce = query["nonce"]
            self.reply({}, 302, Location=f"{query['redirect_uri']}?{urlencode({'code': 'x', 'state': query['state']})}")
        elif path == "/keys":
            self.reply({"keys": [self.server.key.as_dict(private=False)]})
        else:
            self.reply(
                {
                    "issuer": url,
                    "authorization_endpoint": f"{url}/authorize",
                    "token_endpoint": f"{url}/token",
                    "jwks_uri": f"{url}/keys",
                }
            )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        server, now = self.server, int(time.time())
        claims = {
            "iss": server.url,
            "aud": "modelready",
            "sub": "1",
            "iat": now,
            "exp": now + 600,
            "nonce": server.nonce,
        }
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims | server.claims, server.key)
        self.reply({"access_token": "x", "token_type": "Bearer", "id_token": token})

    def log_message(self, *_):
        pass
