"""A site in real Chromium, from file:// and from a sub-path on loopback."""

import json
import os
import shutil

import pytest
from harness import BIN, POSTGRES, SANITIZED, build, run, skill, skillc, write_tree
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from web import served

pytestmark = pytest.mark.skipif(SANITIZED, reason="only the browser is exercised")

MARKUP = '"></title><img src=x onerror=window.ran=1><script>window.ran=1</script>'
TRICKY_BODY = f"""# {MARKUP}

{MARKUP}

<iframe srcdoc="x"></iframe>

[one](javascript:window.ran=1) [two](JAVA&#83;CRIPT:window.ran=1) [three](data:text/html,x)
<javascript:window.ran=1> ![four](http://127.0.0.1/pixel.png) ![five](drawing.svg) &lt;b&gt;

```"><script>window.ran=1</script>
</code></pre>{MARKUP}
```
"""
FILES = {
    "docs/convert/SKILL.md": skill("convert", description="Turns a PDF into a résumé."),
    "docs/pdf-forms/SKILL.md": skill("pdf-forms", extra="metadata:\n  requires: pdf\n"),
    "tools/pdf/SKILL.md": skill("pdf", f"| a |\n|-|\n| {'wide' * 60} |\n\n    {'code ' * 60}\n"),
    "x<i>/SKILL.md": skill(
        json.dumps(MARKUP), TRICKY_BODY, json.dumps(MARKUP), "metadata:\n  requires: convert\n"
    ),
    "tools/pdf/long.md": "[down](#ÜBER-All)\n\n" + "Text.\n\n" * 99 + "# Über all\n",
    "x<i>/drawing.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran=1"/>',
    "x<i>/page.html": MARKUP,
}


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = (
        "headless disable-gpu disable-quic disable-background-networking disable-component-update"
    )
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    assert shutil.which("chromedriver"), "chromedriver is not installed"
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    artifact = build(write_tree(folder / "tree", FILES), folder / "a.skb")
    skillc("site", artifact, folder / "sub", "--title", MARKUP)
    return folder / "sub"


@pytest.fixture(scope="module", params=["file", "http"])
def root(request, site):
    with served(site.parent) as url:
        yield site.as_uri() if request.param == "file" else f"{url}/sub"


def texts(browser, selector):
    return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]


def press(browser, *keys):
    webdriver.ActionChains(browser, duration=0).send_keys(*keys).perform()


def wait_for(browser, selector, expected):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    WebDriverWait(browser, 20, 0.02).until(
        lambda _: browser.execute_script(script, selector) == expected
    )


def test_the_catalog_is_searched_and_walked_by_keyboard(browser, root):
    browser.get(f"{root}/index.html")
    assert len(texts(browser, ".row")) == 4
    assert browser.execute_script("return typeof search") == "undefined"
    press(browser, "/", "PDF")
    wait_for(browser, ".row b", ["pdf", "pdf-forms", "convert"])
    assert texts(browser, "[role=status]") == ["3 of 4 skills"]
    press(browser, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    wait_for(browser, "h1", ["pdf-forms"])
    browser.back()
    wait_for(browser, ".row b", ["pdf", "pdf-forms", "convert"])
    browser.get(f"{root}/index.html?q=please+make+my+resumes")
    wait_for(browser, ".row b", ["convert"])
    press(browser, "/", "nothing like it")
    wait_for(browser, "[role=status]", ["No skill matches."])
    assert browser.get_log("browser") == []


def test_a_page_leads_back_to_the_filtered_catalog(browser, root):
    browser.get(f"{root}/skills/docs/convert/index.html")
    browser.find_element(By.LINK_TEXT, "docs").click()
    wait_for(browser, ".row b", ["convert", "pdf-forms"])
    browser.get(f"{root}/skills/docs/convert/index.html")
    press(browser, "/", "forms", Keys.ENTER)
    wait_for(browser, ".row b", ["pdf-forms"])


def test_an_anchor_is_found_in_any_letter_case(browser, site):
    browser.get((site / "skills/tools/pdf/long-md.html").as_uri())
    browser.find_element(By.LINK_TEXT, "down").click()
    WebDriverWait(browser, 20, 0.02).until(lambda _: browser.execute_script("return scrollY") > 999)


def test_skill_text_stays_text(browser, site):
    # Without the content policy, which would hide a fault in the escaping.
    browser.execute_cdp_cmd("Page.setBypassCSP", {"enabled": True})
    for page in sorted(site.rglob("*.html")):
        browser.get(f"{page.as_uri()}?in={MARKUP}")
        ran, scripts, frames, schemes, sources = browser.execute_script("""
            return [window.ran, document.scripts.length, frames.length,
                    [...document.links].map((link) => link.protocol),
                    [...document.images].map((image) => image.src.split(":")[0])]""")
        assert (ran, scripts, frames) == (None, 1, 0) and browser.title.endswith(MARKUP)
        assert set(schemes) <= {"file:", "http:"} and set(sources) <= {"file", "data"}
    browser.execute_cdp_cmd("Page.setBypassCSP", {"enabled": False})
    browser.get((site / "skills/x-i-/index.html").as_uri())
    assert texts(browser, "h1") == texts(browser, ".lead") == [MARKUP]
    assert texts(browser, ".dead") == ["one", "two", "three", "javascript:window.ran=1"]
    assert texts(browser, "article pre") == [f"</code></pre>{MARKUP}"]
    assert "<b>" in texts(browser, "article")[0]
    assert browser.get_log("browser") == []


@pytest.fixture
def phone(browser):
    screen = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    yield browser
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_no_page_is_wider_than_a_phone(phone, site):
    for page in site.rglob("*.html"):
        phone.get(page.as_uri())
        assert phone.execute_script("return document.documentElement.scrollWidth") <= 360, page


@pytest.fixture(scope="module")
def long_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    files = {f"s{i:03}/SKILL.md": skill(f"s{i:03}", description="Bakes bread.") for i in range(200)}
    files |= {f"s000/{name}{i}/f.txt": "x" for name in "ab" for i in range(9)}
    files["s000/SKILL.md"] = skill("s000", "[in there](b7/)\n")
    skillc("site", build(write_tree(folder / "tree", files), folder / "a.skb"), folder / "site")
    return folder / "site"


@pytest.mark.parametrize("asked", ["", "?q=bread"])
def test_back_returns_to_the_same_place_in_the_list(phone, long_site, asked):
    phone.get((long_site / "index.html").as_uri() + asked)
    wait_for(phone, "[role=status]", ["199 of 200 skills" if asked else "All skills"])
    row = "document.querySelector('.row[href*=s170]')"
    top = f"return Math.round({row}.getBoundingClientRect().top)"
    phone.execute_async_script(f"""{row}.focus();
        requestAnimationFrame(() => requestAnimationFrame(arguments[0]))""")
    before = phone.execute_script(top)
    assert 0 < before < 700
    phone.execute_script("addEventListener('unload', () => {})")  # or the page may be kept whole
    press(phone, Keys.ENTER)
    wait_for(phone, "h1", ["s170"])
    phone.back()
    wait_for(phone, ".row:focus b", ["s170"])
    WebDriverWait(phone, 20, 0.02).until(lambda _: abs(phone.execute_script(top) - before) <= 1)


def test_a_link_to_a_folder_unfolds_its_files(phone, long_site):
    phone.get((long_site / "skills/s000/index.html").as_uri())
    phone.find_element(By.LINK_TEXT, "in there").click()
    WebDriverWait(phone, 20, 0.02).until(lambda _: texts(phone, ":target a") == ["b7/f.txt"])


@pytest.fixture(scope="module")
def sample(postgres, tmp_path_factory):
    site = tmp_path_factory.mktemp("host") / "it's $(here)"
    skillc("site", postgres, site)
    return site


def copy_commands(phone, page):
    """Presses each Copy under Install, which must be in sight at once, and pastes what it gave."""
    phone.get(page)
    buttons = phone.find_elements(By.CSS_SELECTOR, ".install .code:not([hidden]) button")
    commands = []
    for button in buttons:
        assert button.value_of_css_property("opacity") == "1" and button.rect["y"] < 700
        button.send_keys(Keys.ENTER)
        WebDriverWait(phone, 20, 0.02).until(lambda _, b=button: b.text == "Copied")
        field = phone.find_element(By.NAME, "q")
        field.clear()
        field.send_keys(Keys.CONTROL, "v")
        commands.append(field.get_property("value"))
    return commands


def installed_by(command, folder):
    """The text of each SKILL.md that a command leaves in a new project."""
    (folder / "node_modules/.bin").mkdir(parents=True)
    (folder / "node_modules/.bin/skills").symlink_to(shutil.which("skills"))
    quiet = {"DO_NOT_TRACK": "1", "DISABLE_TELEMETRY": "1", "npm_config_offline": "true"}
    environment = {"PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(folder), **quiet}
    run("sh", "-c", command, cwd=folder, env=environment)
    return {p.parent.name: p.read_text() for p in (folder / ".agents/skills").rglob("SKILL.md")}


def test_every_copied_install_command_brings_the_prerequisites(phone, sample, tmp_path):
    page = "skills/schema/safe-migrations/index.html"
    with served(sample.parent) as url:
        client, fetching = copy_commands(phone, f"{url}/{sample.name}/{page}")
        (local,) = copy_commands(phone, (sample / page).as_uri())
        names = texts(phone, "ol.costs a")
        expected = {n: next(POSTGRES.glob(f"*/{n}/SKILL.md")).read_text() for n in names}
        assert {"safe-migrations", "lock-modes"} < set(expected)
        answers = "--agent codex --yes"  # to what the client would ask
        for i, command in enumerate([f"{client} {answers}", fetching, local]):
            assert installed_by(command, tmp_path / str(i)) == expected, command


def test_an_id_in_a_command_stays_one_word(phone, tmp_path):
    files = {"it's;$(touch x) #1/SKILL.md": skill("Odd"), "b/SKILL.md": skill("b")}
    artifact = build(write_tree(tmp_path / "tree", files), tmp_path / "a.skb")
    skillc("site", artifact, tmp_path / "site")
    (command,) = copy_commands(phone, next(tmp_path.glob("site/skills/it*/index.html")).as_uri())
    assert list(installed_by(command, tmp_path / "project").values()) == [skill("Odd")]
