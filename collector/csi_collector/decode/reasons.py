"""Says why input was skipped."""

from collections.abc import Mapping

from csi_rooms_measure.errors import InputError

REASONS = {
    "not_monitor_mode": "The packets are Ethernet, not 802.11: capture from an interface in monitor mode",
    "unsupported_link_type": "The packets have no radiotap header: capture with `tcpdump -y IEEE802_11_RADIO`",
    "empty": "There are no packets and no CSI_DATA lines",
    "unsupported_format": "The input is in a format that is not read",
    "no_time": "The packet has no usable time",
    "cut_short": "The capture ends in the middle of a packet",
    "snapped": "The capture kept only the start of the packet: capture with `tcpdump -s 0`",
    "bad_radiotap": "The radiotap header is damaged",
    "bad_fcs": "The frame was damaged in the air: move the receiver closer, or check its channel width",
    "no_transmitter": "The frame names no sender, as acknowledgements and sounding packets do not",
    "random_address": "The frame is a probe request from a made-up address",
    "not_watched": "The frames come from other devices than those being watched: check the channel",
    "no_signal_level": "The frame is no beamforming report, and the adapter gave no signal level for it",
    "eht_report": "The report is Wi-Fi 7 (EHT), whose angles are not read; its signal level is",
    "no_angles": "The report holds no angles: it is a channel quality report, or the device had no feedback",
    "bad_report": "The report's length does not fit its own description, or that description is invalid",
    "missing_segment": "A part of a report that was sent in several frames is missing",
    "unknown_chip": "The Nexmon packet names an unknown chip: bcm4339, bcm43455c0, bcm4358 and bcm4366c0 are read",
    "bad_nexmon": "The packet has none of the three Nexmon CSI headers, or a length that fits none",
    "no_address": "The packet is from RuView, which does not say who sent a frame: use ESP32-CSI-Tool or esp-csi",
    "damaged_line": (
        "The CSI_DATA line is cut short or mixed with other text (raise the baud rate on both sides), "
        "or its columns were moved or reformatted (use the log as the board printed it)"
    ),
    "repeated": "The line repeats the measurement before it",
    "no_signal": "The measurement is all zeros",
    "frozen_csi": "The chip repeats one CSI exactly, so only the signal level is used: update its firmware",
    "garbled": "The bytes are neither a capture nor text: on a serial port, check the baud rate",
    "tcpdump_text": "This is tcpdump's printed summary, not a capture: save with `tcpdump -w FILE`, not `> FILE`",
    "other_text": "The text is no CSI_DATA line: an ESP32 prints those only while firmware for CSI hears frames",
    "too_many_links": "There are more devices, or more settings for one device, than any home has",
}
"""Every reason for skipping something, with its cause and, where there is one, the cure."""
_RANKS = {"no_transmitter": 0, "other_text": 0, "garbled": 0, "cut_short": 0, "not_monitor_mode": 1}
"""These come with healthy input too, such as a boot log or the traffic beside Nexmon's, so others explain more."""


def likeliest_problem(skipped: Mapping[str, int]) -> InputError:
    """Say why nothing was usable, given how much was skipped for each reason."""
    if not skipped:
        return InputError(REASONS["empty"], "empty")
    cause = max(skipped, key=lambda reason: (_RANKS.get(reason, 2), skipped[reason]))
    return InputError(REASONS[cause], cause)
