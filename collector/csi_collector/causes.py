"""Everything that the collector can say is wrong, as a key and placeholders that Home Assistant translates."""

from typing import NamedTuple

from csi_rooms_measure.errors import InputError

from .decode.reasons import NOT_A_CAPTURE, REASONS


class Text(NamedTuple):
    """One sentence of the collector's."""

    cause: str
    """The API's word for this kind of problem, which several sentences may share."""
    english: str
    """The cause and its cure, with placeholders in braces."""


_REWORDED = ("empty", "not_watched", "no_transmitter", *NOT_A_CAPTURE)
"""The decoder's reasons for which `diagnosis` has better words."""

TEXTS = {
    # The collector as a whole
    "no_source": Text(
        "no_source",
        "The collector has no receiver. Give it a monitor-mode adapter, an ESP32's serial port or a stream.",
    ),
    "newer_file": Text(
        "newer_file", "{file} is from a newer version of the collector, and is kept unread. Update the collector."
    ),
    "damaged_file": Text(
        "damaged_file",
        "{file} is cut short or damaged, as after a power cut. It is kept, and what can be read is used. "
        "If this happens again and again, check the disk.",
    ),
    "unreadable_file": Text(
        "damaged_file",
        "{file} cannot be read ({error}), so the collector runs without it. "
        "Check the file's owner and the disk, then restart the collector.",
    ),
    "disk_full": Text(
        "disk_full", "Cannot write to {folder} ({error}). Free some space. Until then, data waits in memory."
    ),
    "ping_not_permitted": Text(
        "cannot_ping", "Pinging needs the NET_RAW capability. Without it, quiet devices may go unheard."
    ),
    "cannot_ping": Text("cannot_ping", "The collector cannot ping, so quiet devices may go unheard: {error}"),
    "internal_error": Text(
        "internal_error", "The collector met an error of its own ({error}). Please report it, with the collector's log."
    ),
    # Adapters
    "missing_program": Text("missing_program", "The program {program} is not installed."),
    "command_failed": Text("bad_input", "`{command}` failed: {error}"),
    "needs_net_admin": Text("no_permission", "Preparing and tuning an adapter needs the NET_ADMIN capability."),
    "needs_net_raw": Text("no_permission", "Listening on an adapter needs the NET_RAW capability."),
    "interface_missing": Text(
        "interface_missing", "There is no interface {interface}. Plug the adapter in. Wi-Fi interfaces here: {others}."
    ),
    "no_adapter": Text(
        "interface_missing", "There is no interface {interface}, and no Wi-Fi adapter was found. Plug the adapter in."
    ),
    "interface_lost": Text("interface_missing", "{interface} went down or was unplugged."),
    "interface_in_use": Text(
        "interface_in_use",
        "The radio of {interface} carries this machine's own connection on {busy}, so it is left alone. "
        "Use a second adapter.",
    ),
    "not_an_adapter": Text(
        "not_monitor_mode",
        "{interface} cannot be put in monitor mode or tuned: it is no Wi-Fi adapter, or `iw` is not installed.",
    ),
    "monitor_mode_refused": Text(
        "not_monitor_mode", "{interface} refuses monitor mode. Use an adapter that has it. {error}"
    ),
    "monitor_mode_lost": Text(
        "not_monitor_mode", "{interface} has left monitor mode. Keep NetworkManager from managing it."
    ),
    "channel_refused": Text("wrong_channel", "{interface} cannot listen on channel {channel}. {error}"),
    "all_channels_refused": Text("not_monitor_mode", "{interface} cannot be tuned to any channel."),
    # Serial ports and streams
    "port_gone": Text(
        "port_gone", "{port} is not there. Plug the board in. A name in /dev/serial/by-id survives replugging."
    ),
    "port_not_permitted": Text(
        "no_permission",
        "No permission to open {port} for reading and writing. Join its group, or pass the device to the container.",
    ),
    "port_in_use": Text("bad_input", "Another program is using {port}. Check that it is the ESP32's port."),
    "port_unusable": Text("bad_input", "{port} cannot be used as a serial port ({error})."),
    "no_stream": Text("stream_down", "No stream comes from {address} ({error}). Check its address and its power."),
    "stream_closed": Text("stream_down", "{address} closed the connection. Check that it is still capturing."),
    "cannot_listen": Text("stream_down", "Cannot listen on UDP {address} ({error})."),
    "input_ended": Text("stream_down", "Standard input ended. Start the capture and the collector again."),
    "input_not_a_pipe": Text("stream_down", "Standard input is not a pipe. To read a file, use --replay."),
    "cannot_replay": Text("bad_input", "{file} cannot be read ({error})."),
    # A receiver that runs, but hears too little
    "silent_adapter": Text(
        "no_frames",
        "Nothing at all arrives. Check the adapter's antenna and channel. "
        "Some drivers accept monitor mode and then deliver nothing.",
    ),
    "silent_board": Text(
        "no_frames",
        "Nothing at all arrives. Check that the board runs CSI firmware in passive mode, "
        "on your access point's channel and at its width, 20 or 40 MHz.",
    ),
    "silent_nexmon": Text(
        "no_frames",
        "Nothing at all arrives. Check that CSI extraction is turned on with nexutil, "
        "and that the address is 255.255.255.255:5500.",
    ),
    "nexmon_filtered": Text(
        "no_frames",
        "Nothing at all arrives. Linux drops Nexmon's packets on an interface without an address, "
        "unless the collector has the NET_RAW capability. Give it that, and check that CSI extraction is turned on.",
    ),
    "silent_stream": Text("no_frames", "Nothing at all arrives. Check that the sender is capturing."),
    "unheard_on_any_channel": Text(
        "wrong_channel",
        "None of your devices is heard on any channel. Check that pinging works, "
        "and that the adapter is within their range and covers their band.",
    ),
    "unheard_on_channel": Text(
        "wrong_channel",
        "Frames arrive on channel {channel}, but none from your devices. Listen on your access point's channel and at "
        "its width, or leave the channel out so that the collector finds it.",
    ),
    "unheard_at_20_mhz": Text(
        "wrong_channel",
        "Frames arrive on channel {channel}, but none from your devices. The adapter listens only 20 MHz wide, so it "
        "misses wider frames. Listen on your access point's channel and at its width, "
        "or set the access point to 20 MHz.",
    ),
    "unheard": Text(
        "wrong_channel",
        "Frames arrive, but none from your devices. Listen on your access point's channel and at its width: a receiver "
        "that is fixed at 20 MHz misses the 40 MHz frames that many devices send. "
        "An ESPHome node follows both by itself.",
    ),
    "no_csi_lines": Text(
        "other_text", "Text arrives, but no CSI_DATA lines. An ESP32 prints those only while CSI firmware hears frames."
    ),
    "wrong_baud": Text("wrong_baud", "Bytes arrive, but no text. The firmware's baud rate is probably not {baud}."),
    "baud_too_low": Text(
        "baud_too_low",
        "At {baud} baud the serial line is full, and frames are lost. "
        "Raise the rate to {faster}, in the firmware and in the collector.",
    ),
    "line_full": Text(
        "baud_too_low",
        "At {baud} baud the serial line is full, and frames are lost. "
        "Raise the rate if the board allows it, in the firmware and in the collector.",
    ),
    "overloaded": Text(
        "overloaded", "Frames arrive faster than they are decoded. Stop watching devices that stream video."
    ),
    "no_beamforming": Text(
        "no_beamforming",
        "Devices are heard, but none sends beamforming reports, which leaves only their signal levels. "
        "Turn on explicit beamforming in the access point and match its channel width, or add an ESP32.",
    ),
    # Input that cannot be used
    "damaged": Text("damaged", "The capture is damaged, and cannot be read any further."),
    **{reason: Text(reason, f"{sentence}.") for reason, sentence in REASONS.items() if reason not in _REWORDED},
}
"""By key. A key's placeholders never change, since translations depend on them."""


class CollectorError(InputError):
    """One of TEXTS, with its placeholders filled in."""

    def __init__(self, key: str, **placeholders: object) -> None:
        self.key = key
        self.placeholders = {name: str(value) for name, value in placeholders.items()}
        super().__init__(TEXTS[key].english.format_map(self.placeholders), TEXTS[key].cause)
