"""Retakes the pictures in docs/images: python -m benchmarks.pictures (needs pdftoppm)."""

import io
import subprocess

from PIL import Image

from tests import support

from . import in_browser

FOLDER = support.ROOT / "docs" / "images"


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with in_browser.session() as (browser, server), server:
        page = in_browser.visit(browser, f"{server.url}/reports?id=sample-fraud-2")
        page.locator("[data-drawn]").first.wait_for()
        frames, slider = [], page.locator("input[type=range]")
        start = int(slider.input_value())
        for step in (0, 0, 0, 0, 4, 10, 18, 28, 40, 52, 52, 40, 28, 18, 10, 4, 0, 0, -4, -9, -14, -14, -9, -4):
            slider.fill(str(start + step))
            frames.append(Image.open(io.BytesIO(page.screenshot())).crop((100, 56, 1340, 756)).convert("RGB"))
        palette = frames[0].copy()
        for at, frame in enumerate(frames[4:10:2]):  # one palette that holds every verdict's colours
            palette.paste(frame.crop((0, 60, 1240, 110)), (0, 120 + 50 * at))
        palette = palette.quantize(255, Image.Quantize.FASTOCTREE)
        frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
        frames[0].save(FOLDER / "drag.gif", save_all=True, append_images=frames[1:], duration=420, loop=0)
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
