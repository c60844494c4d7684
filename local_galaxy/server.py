"""A real Galaxy on loopback, without conda, a login or requests to other machines."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bioblend.galaxy import GalaxyInstance

from local_galaxy.client import Galaxy
from local_galaxy.services import (
    ADMIN_EMAIL,
    ADMIN_SECRET,
    HOST,
    await_answer,
    claim_port,
    database_url,
    dependency_resolvers,
    launch,
)

_QUEUES = "celery,galaxy.internal,galaxy.external"
_GALAXY_TOOLS = (
    "data_source/upload.xml",
    "stats/filtering.xml",
    "filters/sorter.xml",
    "filters/cutWrapper.xml",
    "expression_tools/parse_values_from_file.xml",
    "${model_tools_path}/apply_rules.xml",
)
_LOCAL_JOBS = {
    "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
    "execution": {"default": "local", "environments": {"local": {"runner": "local", "local_slots": 2}}},
}


def start_galaxy(
    folder: Path,
    *,
    suite: Path | None = None,
    more_tables: Sequence[Path] = (),
    shed_url: str | None = None,
    job_config: Mapping[str, Any] = _LOCAL_JOBS,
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
        "job_config": job_config,
        "galaxy_infrastructure_url": f"http://{address}",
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
    await_answer(f"{url}/api/version", process=web, folder=folder)
    launch(
        ["celery", "--app", "galaxy.celery", "worker", "--pool", "threads", "-c", 2, "-Q", _QUEUES], **place
    )
    _write(folder / "url", url)
    return connect(folder)


def connect(folder: Path, email: str = ADMIN_EMAIL) -> Galaxy:
    """The Galaxy that runs in `folder`, as its administrator or as another user."""
    url = (folder / "url").read_text()
    users = GalaxyInstance(url, key=ADMIN_SECRET).users
    known = users.get_users(f_email=email)
    user = known[0] if known else users.create_local_user(email.partition("@")[0], email, ADMIN_SECRET)
    return Galaxy(url, users.get_or_create_user_apikey(user["id"]))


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
    return {
        "dependency_resolvers": dependency_resolvers(folder),
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "amqp_internal_connection": f"sqlalchemy+{database_url(folder / 'control.sqlite')}",
        "celery_conf": {"result_backend": f"db+{database_url(folder / 'results.sqlite')}"},
        "job_handler_monitor_sleep": 0.2,
        "workflow_monitor_sleep": 0.2,
    }


def _tools(folder: Path, suite: Path | None, more_tables: Sequence[Path]) -> dict[str, Any]:
    """The suite is added as docs/galaxy/admin.md says to do without a Tool Shed."""
    general = "".join(f'<tool file="{file}"/>' for file in _GALAXY_TOOLS)
    toolbox = f'<toolbox><section id="general" name="General">{general}</section></toolbox>'
    tools = [_write(folder / "tool_conf.xml", toolbox)]
    tables = [_write(folder / "tool_data_table_conf.xml", "<tables/>")]
    settings: dict[str, Any] = {"tool_config_file": tools, "tool_data_table_config_path": tables}
    if suite:
        for sample in (suite / "tool-data").glob("*.loc.sample"):
            if not (folder / "tool-data" / sample.stem).exists():
                shutil.copy(sample, folder / "tool-data" / sample.stem)
        tools.insert(0, str(suite / "tool_conf.xml.sample"))
        tables += map(str, [suite / "tool_data_table_conf.xml.sample", *more_tables])
        settings["data_manager_config_file"] = str(suite / "data_manager_conf.xml")
    return settings


def _offline(folder: Path, shed_url: str | None) -> dict[str, Any]:
    shed = f'<tool_shed name="local" url="{shed_url}/"/>' if shed_url else ""
    return {
        "tool_sheds_config_file": _write(folder / "tool_sheds_conf.xml", f"<tool_sheds>{shed}</tool_sheds>"),
        "conda_auto_init": False,
        "enable_mulled_containers": False,
        "involucro_auto_init": False,
        "tool_training_recommendations": False,
    }
