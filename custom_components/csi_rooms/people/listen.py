"""Takes a bounded stretch of sound from a camera or a local media file, through FFmpeg and a pipe."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Final

from homeassistant.core import HomeAssistant
from homeassistant.helpers.importlib import async_import_module

from ..errors import failure, refusal
from .recording import RATE, SAMPLE_BYTES, Recording

LOCAL_MEDIA: Final = "media-source://media_source/"
GRACE_SECONDS: Final = 20
"""What FFmpeg gets to connect and to finish."""
STREAM_PROTOCOLS: Final = "rtsp,rtsps,rtp,srtp,rtmp,rtmps,http,https,tls,tcp,udp,crypto"
FILE_FORMATS: Final = "aac,ac3,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav"
"""No playlists, which could lead to other files."""


async def async_camera_input(hass: HomeAssistant, entity_id: str) -> list[str]:
    """Return FFmpeg's arguments for the stream that the camera's own integration names."""
    if hass.states.get(entity_id) is None:
        raise refusal("no_such_camera", source=entity_id)
    camera = await async_import_module(hass, "homeassistant.components.camera")
    if not (url := await camera.async_get_stream_source(hass, entity_id)):
        raise refusal("camera_has_no_stream", source=entity_id)
    rtsp = ["-rtsp_flags", "prefer_tcp"] if url.startswith("rtsp") else []
    return ["-protocol_whitelist", STREAM_PROTOCOLS, *rtsp, "-i", url]


async def async_media_input(hass: HomeAssistant, media_id: str) -> list[str]:
    """Return FFmpeg's arguments for a file in one of Home Assistant's media folders, and for nothing else."""
    name, _, location = media_id.removeprefix(LOCAL_MEDIA).partition("/")
    folder = hass.config.media_dirs.get(name) if media_id.startswith(LOCAL_MEDIA) else None
    if folder is None or not (path := await hass.async_add_executor_job(_within, Path(folder), location)):
        raise refusal("not_local_media", source=media_id)
    return ["-protocol_whitelist", "file", "-format_whitelist", FILE_FORMATS, "-i", f"file:{path}"]


def _within(folder: Path, location: str) -> Path | None:
    with suppress(OSError, ValueError):
        path = (folder / location).resolve()
        if path.is_relative_to(folder.resolve()) and path.is_file():
            return path
    return None


async def async_listen(hass: HomeAssistant, arguments: list[str], seconds: int, source: str) -> Recording:
    """Return the sound that arrives in time. FFmpeg's messages are discarded, since they quote a camera's password."""
    binary = "ffmpeg"
    if "ffmpeg" in hass.config.components:
        binary = (await async_import_module(hass, "homeassistant.components.ffmpeg")).get_ffmpeg_manager(hass).binary
    output = ["-t", str(seconds), "-vn", "-ac", "1", "-ar", str(RATE), "-f", "s16le", "pipe:1"]
    try:
        process = await asyncio.create_subprocess_exec(
            *(binary, "-nostdin", *arguments, *output),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
    except OSError as error:
        raise failure("no_ffmpeg") from error
    assert process.stdout
    recording = Recording()
    try:
        async with asyncio.timeout(seconds + GRACE_SECONDS):
            for _ in range(seconds):
                recording.add_audio(await process.stdout.readexactly(RATE * SAMPLE_BYTES))
    except asyncio.IncompleteReadError as end:
        recording.add_audio(end.partial)
    except TimeoutError:
        pass  # A stream that stalls is counted as far as it came.
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
    if not recording.audio:
        raise failure("no_sound", source=source)
    return recording
