"""An agent on Python's standard library that can be restarted while its call is held.

    DESK_TOKEN=$(desk token create --agent mailer) python3 durable_agent.py

Stop it while it waits and start it again: it picks up the same hold from
agent-state.json, and sends the email at most once.
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path

URL = os.environ.get("DESK_URL", "http://127.0.0.1:7420").rstrip("/")
TOKEN = os.environ.get("DESK_TOKEN") or sys.exit("Set DESK_TOKEN to an agent's token.")
STATE = Path("agent-state.json")
CALL = {
    "connector": "gmail",
    "action": "send_email",
    "args": {"to": "buyer@customer.example", "subject": "Your renewal"},
}


def send_email(to, subject):
    print(f"Sent {subject!r} to {to}", flush=True)


def save(state):
    draft = STATE.with_suffix(".draft")
    draft.write_text(json.dumps(state))
    draft.replace(STATE)


def post(path, body, key):
    """Returns the HTTP code and the answer, trying until the desk gives one."""
    headers = {
        "Authorization": f"Bearer {TOKEN}",
        "Content-Type": "application/json",
        # With the same key, an approval whose answer was lost is given again.
        "Idempotency-Key": key,
    }
    request = urllib.request.Request(URL + path, json.dumps(body).encode(), headers)
    while True:
        try:
            with urllib.request.urlopen(request, timeout=40) as response:
                return response.status, json.load(response)
        except urllib.error.HTTPError as error:
            if error.code < 500:
                return error.code, json.load(error)
        except (OSError, http.client.HTTPException):
            pass
        print(f"The desk at {URL} is away. Trying again.", file=sys.stderr)
        time.sleep(2)


def main():
    fresh = {"call": CALL, "key": str(uuid.uuid4())}
    state = json.loads(STATE.read_text()) if STATE.exists() else fresh
    if state.get("started"):
        sys.exit(f"The email may have gone out already. Check, then delete {STATE}.")
    save(state)

    code, answer = post("/v1/calls", state["call"], state["key"])
    if code == 202:
        # From now on every request names this hold, and so can never open another.
        state["call"]["execution_id"] = answer["execution_id"]
        save(state)
        print(f"Waiting: {answer['approval_url']}", flush=True)
    while code == 202:
        code, answer = post("/v1/calls?wait=25", state["call"], state["key"])

    if code != 200 or answer["status"] not in ("allowed", "approved"):
        STATE.unlink()
        why = answer.get("reason") or answer.get("detail") or "no reason given"
        sys.exit(f"Not sent ({answer['status']}): {why}")

    save({**state, "started": True})
    try:
        send_email(**state["call"]["args"])
        outcome = {"ok": True}
    except (TimeoutError, ConnectionResetError):
        sys.exit(f"The email may have gone out. Check, then delete {STATE}.")
    except OSError as error:
        outcome = {"ok": False, "detail": str(error)}
    if answer.get("execution_id"):
        post(f"/v1/calls/{answer['execution_id']}/outcome", outcome, state["key"])
    STATE.unlink()
    sys.exit(outcome.get("detail"))


if __name__ == "__main__":
    main()
