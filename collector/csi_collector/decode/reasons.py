"""Says why input was skipped."""

from collections.abc import Mapping

REASONS = {
    "empty": "There are no packets and no CSI_DATA lines",
    "unsupported_format": (
        "This is not in a format that is read. Those are pcap and pcapng, as `tcpdump -w` writes them, "
        "and text with an ESP32's CSI_DATA lines, each plain or gzipped"
    ),
    "not_monitor_mode": "The packets are Ethernet, not 802.11: capture from an interface in monitor mode",
    "unsupported_link_type": "The packets have no radiotap header: capture with `tcpdump -y IEEE802_11_RADIO`",
    "no_time": "The packet has no usable time",
    "cut_short": "The capture ends in the middle of a packet",
    "snapped": "The capture kept only the start of the packet: capture with `tcpdump -s 0`",
    "bad_radiotap": "The radiotap header is damaged",
    "bad_fcs": "The frame's checksum is wrong, as it is when a frame was damaged in the air",
    "false_checksums": (
        "No frame's checksum is right, though the adapter passed the frames as sound. Its driver probably announces a "
        "checksum that it leaves out, as Npcap can on Windows: capture with another driver or on Linux"
    ),
    "no_transmitter": "The frame names no sender, as acknowledgements and sounding packets do not",
    "random_address": "The frame is a probe request from a made-up address",
    "not_watched": "The frames come from other devices than those being watched",
    "no_signal_level": "The frame is no beamforming report, and the adapter gave no signal level for it",
    "eht_report": "The report is Wi-Fi 7 (EHT), whose angles are not read; its signal level is",
    "no_angles": "The report holds no angles: it is a channel quality report, or the device had no feedback",
    "bad_report": "The report's length does not fit its own description, or that description is invalid",
    "missing_segment": "A part of a report that was sent in several frames is missing",
    "unknown_chip": "The Nexmon packet names an unknown chip: bcm4339, bcm43455c0, bcm4358 and bcm4366c0 are read",
    "bad_nexmon": "The packet has none of the three Nexmon CSI headers, or a length that fits none",
    "no_address": "The packet is from RuView, which does not say who sent a frame: use an ESPHome node with CSI Rooms",
    "damaged_line": "The CSI_DATA line is incomplete, or its columns are not those of any firmware that is read",
    "wrapped_line": (
        "The CSI_DATA line goes on in the next line, as when a terminal wraps long lines: "
        "save the serial port's output straight to a file"
    ),
    "not_pairs": (
        "The CSI_DATA list does not hold the chip's pairs of whole numbers, but perhaps amplitudes or phases: "
        "have the firmware print raw CSI"
    ),
    "repeated": "The line repeats the measurement before it",
    "no_signal": "The measurement is all zeros",
    "frozen_csi": (
        "The chip repeats the same CSI exactly, so only the signal level is used. "
        "Some firmware for the ESP32-C5 does this: try a newer build, or another chip"
    ),
    "garbled": "The line is not text",
    "other_text": "The text is no CSI_DATA line",
    "too_many_links": "There are more devices, or more settings for one device, than any home has",
}
"""Why input is skipped or refused. Each says only what is known, with the cure if that follows from it."""
NOT_A_CAPTURE = ("other_text", "garbled")
"""If input has only these, its format is unknown."""
_RANKS = {
    **dict.fromkeys(["no_transmitter", "cut_short"], 1),
    **dict.fromkeys(NOT_A_CAPTURE, 0),
    "not_monitor_mode": 2,
    "false_checksums": 4,
}
"""Low ranks come with healthy input too, such as a boot log or the traffic beside Nexmon's, so others explain more."""
_USUAL_RANK = 3


def likeliest_reason(skipped: Mapping[str, int]) -> str:
    """Pick the reason that best explains why nothing was usable, given how much was skipped for each."""
    return max(skipped, key=lambda reason: (_RANKS.get(reason, _USUAL_RANK), skipped[reason]), default="empty")
