"""A real Galaxy on loopback, without conda, a login or requests to other machines."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from bioblend.galaxy import GalaxyInstance

from local_galaxy.client import Galaxy
from local_galaxy.folders import TOOL_BIN
from local_galaxy.services import ADMIN_EMAIL, ADMIN_SECRET, HOST, await_api, claim_port, database_url, launch
from local_galaxy.stage import wrappers

_QUEUES = "celery,galaxy.internal,galaxy.external"
_GALAXY_TOOLS = (
    "data_source/upload.xml",
    "stats/filtering.xml",
    "filters/sorter.xml",
    "filters/cutWrapper.xml",
    "expression_tools/parse_values_from_file.xml",
)


def start_galaxy(
    folder: Path,
    *,
    suite: Path | None = None,
    more_tables: Sequence[Path] = (),
    shed_url: str | None = None,
    port: int = 0,
    detach: bool = False,
) -> Galaxy:
    """Start a Galaxy that keeps its data in `folder`. `services.stop(folder)` ends it.

    It has the tools of the staged `suite`, or can install them from the Tool Shed at `shed_url`.
    """
    address = f"{HOST}:{claim_port(port)}"
    (folder / "tool-data").mkdir(parents=True, exist_ok=True)
    settings = {
        **_storage(folder),
        **_jobs(folder),
        **_tools(folder, suite, more_tables),
        **_offline(folder, shed_url),
        "admin_users": ADMIN_EMAIL,
        "single_user": ADMIN_EMAIL,
        "bootstrap_admin_api_key": ADMIN_SECRET,
        "id_secret": ADMIN_SECRET,
        "log_level": "INFO",
    }
    config = _write(folder / "galaxy.yml", json.dumps({"galaxy": settings}, indent=2))
    place: dict[str, Any] = {"folder": folder, "variables": {"GALAXY_CONFIG_FILE": config}, "detach": detach}
    web = launch(["galaxy-web", "-c", config, "-b", address], **place)
    url = f"http://{address}"
    await_api(url, process=web, folder=folder)
    launch(
        ["celery", "--app", "galaxy.celery", "worker", "--pool", "threads", "-c", 2, "-Q", _QUEUES], **place
    )
    _write(folder / "url", url)
    return connect(folder)


def connect(folder: Path) -> Galaxy:
    """The Galaxy that runs in `folder`, as its administrator."""
    url = (folder / "url").read_text()
    users = GalaxyInstance(url, key=ADMIN_SECRET).users
    known = users.get_users(f_email=ADMIN_EMAIL)
    admin = known[0] if known else users.create_local_user("admin", ADMIN_EMAIL, ADMIN_SECRET)
    return Galaxy(url, users.get_or_create_user_apikey(admin["id"]))


def _write(path: Path, text: str) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)


def _storage(folder: Path) -> dict[str, Any]:
    return {
        "data_dir": str(folder / "data"),
        "managed_config_dir": str(folder),
        "tool_data_path": str(folder / "tool-data"),
        "database_connection": database_url(folder / "galaxy.sqlite"),
    }


def _jobs(folder: Path) -> dict[str, Any]:
    """With a Celery worker, an upload takes 3 seconds rather than 17."""
    # One requirement with a folder here gives a job the whole environment.
    requirement = folder / "dependencies" / "numpy"
    _write(requirement / "local" / "env.sh", f'export PATH={shlex.quote(str(TOOL_BIN))}:"$PATH"\n')
    (requirement / "default").unlink(missing_ok=True)
    (requirement / "default").symlink_to("local")
    return {
        "dependency_resolvers": [
            {"type": "galaxy_packages", "versionless": True, "base_path": str(requirement.parent)}
        ],
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "amqp_internal_connection": f"sqlalchemy+{database_url(folder / 'control.sqlite')}",
        "celery_conf": {"result_backend": f"db+{database_url(folder / 'results.sqlite')}"},
        "job_handler_monitor_sleep": 0.2,
        "workflow_monitor_sleep": 0.2,
        "job_config": {
            "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
            "execution": {"default": "local", "environments": {"local": {"runner": "local"}}},
        },
    }


def _tools(folder: Path, suite: Path | None, more_tables: Sequence[Path]) -> dict[str, Any]:
    sections = {"TPS": wrappers(suite) if suite else [], "General": _GALAXY_TOOLS}
    toolbox = "".join(
        f'<section id="{name.lower()}" name="{name}">'
        + "".join(f"<tool file={quoteattr(str(file))}/>" for file in files)
        + "</section>"
        for name, files in sections.items()
    )
    settings: dict[str, Any] = {
        "tool_config_file": _write(folder / "tool_conf.xml", f"<toolbox>{toolbox}</toolbox>")
    }
    tables = "<tables/>"
    if suite:
        for sample in (suite / "tool-data").glob("*.loc.sample"):
            (folder / "tool-data" / sample.stem).touch()
        tables = (suite / "tool_data_table_conf.xml.sample").read_text()
        settings["data_manager_config_file"] = str(suite / "data_manager_conf.xml")
    own_tables = _write(folder / "tool_data_table_conf.xml", tables)
    return {**settings, "tool_data_table_config_path": [own_tables, *map(str, more_tables)]}


def _offline(folder: Path, shed_url: str | None) -> dict[str, Any]:
    shed = f'<tool_shed name="local" url="{shed_url}/"/>' if shed_url else ""
    return {
        "tool_sheds_config_file": _write(folder / "tool_sheds_conf.xml", f"<tool_sheds>{shed}</tool_sheds>"),
        "conda_auto_init": False,
        "enable_mulled_containers": False,
        "involucro_auto_init": False,
        "tool_training_recommendations": False,
    }
