"""Retakes the pictures in docs/images: python -m benchmarks.pictures (needs pdftoppm)."""

import io
import subprocess

from PIL import Image

from tests import driving, support

from . import in_browser

FOLDER = support.ROOT / "docs" / "images"


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with in_browser.session() as (browser, server), server:
        page = in_browser.visit(browser, server.url)
        driving.click(page, "See it live on a sample")
        driving.add_target(page, "65")
        page.wait_for_timeout(1500)
        driving.hold_slider(page, 0.15)
        track, frames = page.locator("input[type=range]").bounding_box(), []
        for step in (*range(10), *range(10, 0, -1)):
            page.mouse.move(track["x"] + (0.17 + 0.025 * step) * track["width"], track["y"] + 17)
            frames.append(Image.open(io.BytesIO(page.screenshot())).crop((0, 0, 1440, 800)).convert("RGB"))
        palette = frames[0].copy()
        for at, frame in enumerate(frames[3:11:2]):  # one palette that holds every verdict's colours
            palette.paste(frame.crop((0, 100, 1440, 200)), (0, 400 + 100 * at))
        palette = palette.quantize(255, Image.Quantize.FASTOCTREE)
        frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
        frames[0].save(FOLDER / "drag.gif", save_all=True, append_images=frames[1:], duration=320, loop=0)
        page.goto(f"{server.url}/reports")
        page.locator(".mr-list").wait_for()
        server.run("reports", "write", "sample-fraud-2", server.folder / "fraud.pdf")
        subprocess.run(
            ["pdftoppm", "-r", "90", "-l", "2", "-png", server.folder / "fraud.pdf", server.folder / "page"], check=True
        )
        pages = [Image.open(path) for path in sorted(server.folder.glob("page-*.png"))]
        sheet = Image.new("RGB", (2 * pages[0].width + 12, pages[0].height + 8), "#dde1e7")
        for at, picture in enumerate(pages):
            sheet.paste(picture, (4 + at * (picture.width + 4), 4))
        sheet.save(FOLDER / "pdf.png", optimize=True)


if __name__ == "__main__":
    main()
