import shutil
import subprocess
import sys
import zipfile

from tests import support

LEFT_BEHIND = shutil.ignore_patterns("__pycache__", "*.egg-info", "*.pyc", "secrets.toml")


def test_the_wheel_holds_every_source_and_asset_file_and_no_secret(tmp_path):
    """Setuptools silently drops a package or file that pyproject.toml does not list."""
    tree = tmp_path / "tree"
    for name in ("metrics", "pages", "assets", ".streamlit"):
        shutil.copytree(support.ROOT / name, tree / name, ignore=LEFT_BEHIND)
    shutil.copy(support.ROOT / "app.py", tree)
    wanted = {f"modelready/{path.relative_to(tree).as_posix()}" for path in tree.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(support.ROOT / name, tree)
    (tree / ".streamlit" / "secrets.toml").write_text("secret = 1")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", tree], check=True, capture_output=True)
    [wheel] = (tree / "dist").iterdir()
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == wanted
