"""Makes the pictures in this folder from a new demo: `.venv/bin/python docs/screenshots/make.py`."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

HERE = Path(__file__).resolve().parent
HOST, PORT = "127.0.0.1", 8765
SCREEN = {"width": 1200, "height": 900}


@contextmanager
def demo() -> Iterator[tuple[str, str]]:
    """Serves a demo from a temporary folder, and gives the job seeker's address and password."""
    command = [sys.executable, str(HERE.parents[1] / "manage.py"), "demo", "--port", str(PORT)]
    env = {name: value for name, value in os.environ.items() if not re.match("KINDRED_|DATABASE_URL|REDIS_URL", name)}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            email, password = next(line for line in process.stdout or () if "Job seeker:" in line).split()[-2:]
            while process.poll() is None and not is_listening():
                time.sleep(0.2)
            yield email, password
        finally:
            process.terminate()
            process.communicate()


def is_listening() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, PORT)) == 0


def shoot(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.screenshot(path=HERE / f"{name}.png", animations="disabled")


def pick_skills(page: Page) -> None:
    page.goto("/onboarding/")
    page.get_by_role("searchbox").fill("wound care")
    page.locator("#found .offer").first.click()
    for count in (1, 2, 3):
        expect(page.locator("#held button")).to_have_count(count)
        page.locator("#offers > div").last.locator("[name=tap]").first.click()
    expect(page.locator("#held button")).to_have_count(4)
    shoot(page, "skills")


def see_jobs(page: Page, email: str, password: str) -> None:
    page.context.clear_cookies()
    page.goto("/accounts/login/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    shoot(page, "jobs")


def open_project(page: Page) -> None:
    page.emulate_media(color_scheme="dark")
    page.goto("/projects/?q=full+adder")
    with page.expect_navigation():
        page.locator("a.cover").first.click()
    shoot(page, "project")


if __name__ == "__main__":
    expect.set_options(timeout=60_000)
    with demo() as sign_in, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        tab = browser.new_page(base_url=f"http://{HOST}:{PORT}", viewport=SCREEN)
        pick_skills(tab)
        see_jobs(tab, *sign_in)
        open_project(tab)
