"""Moves the clock past a token's expiry. Run: npx nomad-csi-mock --acl -- python3 examples/test_token_expiry.py"""

import json
import os
import unittest
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def call(method, path, body=None, token=os.environ["NOMAD_TOKEN"]):
    data = None if body is None else json.dumps(body).encode()
    request = Request(os.environ["NOMAD_ADDR"] + path, data, {"X-Nomad-Token": token}, method=method)
    with urlopen(request) as response:
        return json.loads(response.read() or "null")


class TokenExpiry(unittest.TestCase):
    def setUp(self):
        call("POST", "/_mock/reset")

    def test_a_token_works_until_it_expires(self):
        call("PUT", "/v1/acl/policy/reader", {"Name": "reader", "Rules": 'namespace "default" { policy = "read" }'})
        token = call("PUT", "/v1/acl/token", {"Type": "client", "Policies": ["reader"], "ExpirationTTL": "1h"})
        self.assertEqual(call("GET", "/v1/volumes?type=csi", token=token["SecretID"]), [])

        call("POST", "/_mock/clock", {"advance": "2h"})
        with self.assertRaises(HTTPError) as refusal:
            call("GET", "/v1/volumes?type=csi", token=token["SecretID"])
        self.assertEqual(refusal.exception.code, 403)
        self.assertIn("expired", refusal.exception.headers["X-Mock-Hint"])


if __name__ == "__main__":
    unittest.main()
