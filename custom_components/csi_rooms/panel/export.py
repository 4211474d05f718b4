"""Downloads the history as a recording that `csi-rooms group` can score, with addresses and names replaced."""

import tempfile
from datetime import timedelta
from http import HTTPStatus
from typing import BinaryIO, cast

from aiohttp import web
from homeassistant.components.http.auth import async_sign_path
from homeassistant.components.http.decorators import require_admin
from homeassistant.core import callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.http import KEY_HASS, HomeAssistantView
from homeassistant.helpers.network import NoURLAvailableError, get_url

from ..const import DOMAIN
from ..engine import recording
from ..errors import failure, refusal
from ..runtime import Runtime, async_get_runtime

PATH = f"/api/{DOMAIN}/recording"
VALID_FOR = timedelta(minutes=10)


@callback
def async_download_link(runtime: Runtime) -> str:
    """A link that acts, for a while, as the user who is asking."""
    if not runtime.history.seconds:
        raise refusal("nothing_recorded")
    path = async_sign_path(runtime.hass, PATH, VALID_FOR)
    try:
        return get_url(runtime.hass) + path
    except NoURLAvailableError:
        return path


async def async_record(runtime: Runtime) -> BinaryIO:
    """The recording, in a file that has no name and so cannot be left behind."""
    windows = runtime.history.snapshot().windows(runtime.knowledge.macs())
    visits, premises = runtime.knowledge.visits(), runtime.knowledge.premises()
    sites = premises.sites(runtime.receivers.own_macs)

    def record() -> BinaryIO:
        # The system's temporary folder may be in memory.
        file = cast(BinaryIO, tempfile.TemporaryFile(dir=runtime.hass.config.config_dir))  # noqa: SIM115
        try:
            recording.write(
                file,
                windows,
                visits=visits,
                true_rooms=premises.known,
                areas=len(premises.areas),
                complete=premises.walked_every_room,
                relocated=premises.relocated,
                receivers=sites,
            )
            file.seek(0)
        except BaseException:
            file.close()
            raise
        return file

    return await runtime.hass.async_add_executor_job(record)


class RecordingView(HomeAssistantView):
    """For admins only: a recording shows when people move about."""

    url = PATH
    name = f"api:{DOMAIN}:recording"

    @require_admin
    async def get(self, request: web.Request) -> web.Response:
        """Makes the recording and sends it."""
        try:
            file = await async_record(async_get_runtime(request.app[KEY_HASS]))
        except ServiceValidationError as error:
            return self.json_message(str(error), HTTPStatus.SERVICE_UNAVAILABLE)
        except OSError as error:
            return self.json_message(
                str(failure("cannot_export", error=error.strerror or "")), HTTPStatus.INSUFFICIENT_STORAGE
            )
        disposition = 'attachment; filename="csi-rooms-recording.zip"'
        return web.Response(body=file, content_type="application/zip", headers={"Content-Disposition": disposition})
