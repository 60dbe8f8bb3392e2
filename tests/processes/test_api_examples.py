import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.support.needs import lacking


def test_examples_in_the_docs_run_and_give_what_the_docs_say(instance):
    shutil.which("curl") or lacking("curl")
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    instance.serve("web")
    env = {"PATH": os.environ["PATH"], "KEY": instance.key, "KINDRED": f"http://127.0.0.1:{instance.port}"}

    done = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    replies = [json.loads(line) for line in done.stdout.splitlines() if line]
    shown = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    assert replies[2].keys() == shown.keys()
    varying = {"score": 0, "posted_at": ""}
    assert replies[2]["results"][0] | varying == shown["results"][0] | varying
    assert [job["id"] for job in replies[5]["results"]] == ["j2"]
