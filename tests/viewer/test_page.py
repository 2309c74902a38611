"""The page and the report, in real Chromium."""

import json
import os
import re
import shutil
from contextlib import ExitStack

import numpy as np
import pytest
from serving import serving
from small_sets import write_real_set, write_small_set

from omniflow import Dataset
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.manifest import write_manifest
from omniflow.dataset.pictures import decode_picture
from omniflow.viewer.colours import OCCLUDED
from omniflow.viewer.report import write_report
from omniflow.viewer.save import save_picture_or_video
from omniflow.viewer.views import close_view

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

MARKUP = '<img src=x onerror="document.title=1">é'
OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
OFFLINE += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not on PATH")
    with (
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=program, args=OFFLINE) as opened,
    ):
        yield opened


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1100, "height": 700}) as opened:
        opened.set_default_timeout(60_000)
        errors = []
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
        assert errors == []


@pytest.fixture
def show(page):
    """Opens a set, and checks that the page asks nobody else for anything."""
    with ExitStack() as stack:
        asked, homes = [], []
        page.on("request", lambda request: asked.append(request.url))

        def open_set(root, fragment=""):
            homes.append(stack.enter_context(serving(root)).url)
            page.goto(homes[-1] + fragment)

        yield open_set
        page.goto("about:blank")
        assert all(url.startswith(tuple(homes)) for url in asked)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_small_set(tmp_path_factory.mktemp("set"), 6, frames=[12, 3, 1, 3, 3, 3], size=128, people=2)


def expect_frame(page, number):
    expect(page.locator("#whole")).to_have_attribute("data-frame", str(number))


def test_the_grid_filters_and_back_returns_to_it(page, show, root):
    show(root)
    expect(page.locator(".card img.loaded")).to_have_count(6)
    page.click("#actions button[title=drinking]")
    expect(page.locator(".card b")).to_have_text(["drinking"] * 2)
    page.click("#splits button[title=test]")
    expect(page.locator(".card")).to_have_count(1)
    page.click(".card")
    expect(page.locator("#clip-name")).to_have_text("clip 000004")
    page.go_back()
    expect(page.locator("#player")).to_be_hidden()
    expect(page.locator(".card")).to_have_count(1)


def test_keys_and_the_scrubber_step(page, show, root):
    show(root, "#clip=0&frame=0")
    expect_frame(page, 0)
    for key, frame in (("ArrowRight", 1), ("Shift+ArrowRight", 11), ("ArrowLeft", 10), ("k", 6), ("Home", 0)):
        page.keyboard.press(key)
        expect_frame(page, frame)
    page.locator("#scrubber").fill("9")
    expect_frame(page, 9)
    page.keyboard.press("ArrowLeft")
    expect_frame(page, 8)
    page.reload()
    expect_frame(page, 8)
    for name in ("clip 000001", "clip 000002"):
        page.keyboard.press("ArrowDown")
        expect(page.locator("#clip-name")).to_have_text(name)
    expect_frame(page, 0)
    page.keyboard.press("Escape")
    expect(page.locator("#player")).to_be_hidden()


def test_it_plays_at_the_clips_rate(page, show, root):
    page.clock.install()
    show(root, "#clip=0&frame=0")
    for frame in range(12):
        page.locator("#scrubber").fill(str(frame))
        expect_frame(page, frame)
    page.keyboard.press("Home")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3600)
    page.clock.run_for(32)
    page.keyboard.press("Space")
    page.clock.run_for(2312)  # 55.5 frames at 24 fps
    assert page.input_value("#scrubber") == str(55 % 12)


def test_layers_change_the_picture_and_bring_their_keys(page, show, root):
    show(root, "#clip=0&frame=3&layers=")
    expect_frame(page, 3)
    seen = [page.locator("#whole").screenshot()]
    for key, text in (
        ("2", "px a frame"),
        ("3", "px a frame"),
        ("4", "person 2"),
        ("5", "floor"),
        ("6", " m"),
        *zip("sbpo", [""] * 4, strict=True),
    ):
        page.keyboard.press(key)
        expect(page.locator("#key")).to_contain_text(text)
        shots = (page.locator("#whole").screenshot() for _ in range(200))
        seen.append(next((shot for shot in shots if shot not in seen), None))
        assert seen[-1], f"{key} changed nothing"
    expect(page.locator("#overlay-key")).to_contain_text("hidden")
    assert (np.abs(decode_picture(seen[-1]) - np.array(OCCLUDED["forward"])).max(axis=-1) < 40).sum() > 100


def test_the_values_under_the_cursor_are_the_stored_ones(page, show, root):
    frame = Dataset(root)[0][3]
    y, x = np.argwhere(frame.instances == 2)[40]
    show(root, "#clip=0&frame=3")
    expect_frame(page, 3)
    box = page.locator("#whole").bounding_box()
    zoom = min(box["width"], box["height"]) / 128
    page.mouse.move(box["x"] + box["width"] / 2 + (x - 63.5) * zoom, box["y"] + box["height"] / 2 + (y - 63.5) * zoom)
    for text in (f"{x}, {y}", "person, id 2", f"{frame.depth[y, x]:.3f} m", f"{abs(frame.flow_forward[y, x, 1]):.3f}"):
        expect(page.locator("#values")).to_contain_text(text)
    for person in (1, 2):
        page.click(f"#people button:nth-child({person})")
        nose = close_view(Dataset(root)[0], 3, person - 1, 360, 480).place(frame.keypoints[person - 1, 0, :2])
        x, y = nose * page.locator("#close-up").bounding_box()["width"] / 360
        page.hover("#close-up", position={"x": x, "y": y})
        expect(page.locator("#values")).to_contain_text("nose")
        expect(page.locator("#values")).to_contain_text(f"person, id {person}")


def test_label_only_and_real_sets_open(page, show, tmp_path):
    sets = {
        write_small_set(tmp_path / "keypoints", 1, modalities=["keypoints"]): ["Picture", "Skeletons"],
        write_real_set(tmp_path / "real", 1): ["Picture", "Forward flow", "Skeletons"],
    }
    for folder, layers in sets.items():
        show(folder, "#clip=0&frame=1&layers=flow_forward,skeletons,boxes")
        expect_frame(page, 1)
        expect(page.locator("#layers button:enabled span")).to_have_text(layers)
        expect(page.locator("#trouble")).to_be_hidden()


def test_clips_appear_as_they_are_finished(page, show, root, tmp_path):
    write_manifest(tmp_path, {"clips": 3})
    show(tmp_path)
    expect(page.locator("#set-status")).to_have_text("0 of 3 clips so far")
    (tmp_path / "clips").mkdir()
    shutil.copytree(clip_folder(root, 1), tmp_path / ".draft").rename(clip_folder(tmp_path, 1))
    expect(page.locator(".card img.loaded")).to_have_count(1)
    expect(page.locator("#set-status")).to_have_text("1 of 3 clips so far")


def test_ten_thousand_clips_make_only_a_screenful_of_cards(page, show, tmp_path):
    write_small_set(tmp_path, 1, modalities=["keypoints"])
    for index in range(1, 10_000):
        shutil.copytree(clip_folder(tmp_path, index - 1), clip_folder(tmp_path, index), copy_function=os.link)
    show(tmp_path)
    expect(page.locator("#set-status")).to_have_text("10,000 clips")
    page.evaluate("document.getElementById('scroller').scrollTop = 1e9")
    expect(page.locator(".card").last).to_have_attribute("href", re.compile("clip=9999"))
    assert page.locator(".card").count() < 40


def test_a_damaged_clip_is_explained(page, show, root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "set")
    (clip_folder(copy, 1) / "clip.json").write_text(json.dumps({}))
    show(copy)
    page.click("text=cannot be read")
    expect(page.locator("#trouble")).to_contain_text("clip.json")
    page.keyboard.press("ArrowDown")
    expect_frame(page, 0)
    expect(page.locator("#trouble")).to_be_hidden()


def test_users_text_stays_text(page, show, tmp_path):
    folder = write_small_set(tmp_path / MARKUP, 1, actions=[MARKUP])
    show(folder)
    expect(page.locator("#set-name")).to_have_text(MARKUP)
    page.click("#actions button:nth-child(2)")
    page.click(".card")
    expect(page.locator("#clip-action")).to_have_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0
    page.goto("about:blank")
    page.set_content(write_report(folder, None).read_text(encoding="utf-8"))
    expect(page.locator("td").first).to_have_text(MARKUP)
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True, True]


def test_the_browser_plays_a_saved_mp4(page, root, tmp_path):
    save_picture_or_video(root, tmp_path / "clip.mp4", ["skeletons"], 99, [0])
    (tmp_path / "page.html").write_text("<video src=clip.mp4 autoplay muted></video>")
    page.goto((tmp_path / "page.html").as_uri())
    expect(page.locator("video")).to_have_js_property("ended", True)
    assert page.evaluate("document.querySelector('video').duration") == pytest.approx(0.5, abs=0.01)
