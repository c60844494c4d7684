"""From a Tool Shed to dates, in a second Galaxy that is told nothing of the checkout."""

import shutil
import subprocess
import time

import pytest
from bioblend.toolshed import ToolShedInstance

from local_galaxy import services
from local_galaxy.folders import CHECKOUT, TOOL_BIN
from local_galaxy.server import start_galaxy
from local_galaxy.shed import REPOSITORY, start_shed
from local_galaxy.stage import stage_suite, wrappers
from tests_galaxy.support import DATA, as_list, invoke, planemo, rows


@pytest.fixture
def installed(tmp_path):
    """A Galaxy that has installed the suite. The uploaded tree is gone by then."""
    shed_folder, galaxy_folder = tmp_path / "shed", tmp_path / "galaxy"
    try:
        url, key = start_shed(shed_folder)
        upload = stage_suite(tmp_path / "upload")
        planemo("shed_create", "--shed_target", f"{url}/", "--shed_key", key, upload)
        shutil.rmtree(upload)

        galaxy = start_galaxy(galaxy_folder, shed_url=url)
        repository = REPOSITORY["name"], REPOSITORY["owner"]
        revisions = ToolShedInstance(url).repositories.get_ordered_installable_revisions(*repository)
        galaxy.api.toolshed.install_repository_revision(
            f"{url}/", *repository, revisions[-1], new_tool_panel_section_label="TPS"
        )
        yield galaxy
    finally:
        services.stop(galaxy_folder)
        services.stop(shed_folder)


def installed_tools(api):
    """Each tool's full ID by its short one, once Galaxy has reloaded its toolbox."""
    wanted = {wrapper.stem for wrapper in wrappers(CHECKOUT / "tools")}
    for _ in range(120):
        found = {
            tool["id"].split("/")[-2]: tool["id"] for tool in api.tools.get_tools() if "/repos/" in tool["id"]
        }
        if wanted <= found.keys():
            return found
        time.sleep(1)
    pytest.fail(f"not installed: {wanted - found.keys()}")


def test_installed_suite_dates_samples(installed, tmp_path):
    lookup = subprocess.run([TOOL_BIN / "python", "-I", "-c", "import tps_galaxy"], capture_output=True)
    assert b"ModuleNotFoundError" in lookup.stderr, "the jobs' environment must not supply the package"

    api = installed.api
    (repository,) = api.toolshed.get_repositories()
    assert repository["status"] == "Installed"
    tool_ids = installed_tools(api)

    history = installed.new_history("From the Tool Shed")
    manager = tool_ids["tps_date"].replace("tps_date", "data_manager_tps")
    panel = history.upload(DATA / "panel.npz")
    installing = history.run(
        manager, {"title": "Transect", "entry|value": "new", "entry|source|dataset": panel}
    )
    assert installing.ok, installing.stderr

    queries = history.upload(DATA / "queries.vcf")
    dating = history.run(tool_ids["tps_date"], {"genotypes|dataset": queries, "panel|built_in": "new"})
    assert dating.ok, dating.stderr
    assert f"PYTHONPATH='{tmp_path}" in dating.command
    assert str(CHECKOUT) not in dating.command
    forager, _, herder, *_ = rows(history.read(dating.outputs["dates"]))
    assert float(forager["date_bp"]) > 7000 > 5000 > float(herder["date_bp"])
    assert history.read(dating.outputs["figures"]).startswith(b"%PDF")

    # Workflows name the tools by their short IDs, which must lead to the installed ones.
    inputs = {"Batches": as_list(history, [DATA / "queries.vcf"]), "Panel": panel}
    assert invoke(history, "date-my-samples", inputs, "Dates") == [history.read(dating.outputs["dates"])]
