// The bytes that pass between a node and Home Assistant. The integration's receivers/esphome/stream.py is the other
// side, and explains each field. Every supported chip is little-endian, so the structures are sent as they are.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace esphome::csi_rooms {

using Address = std::array<uint8_t, 6>;

inline constexpr uint16_t PACKET_MAGIC = 0x1AC5;
inline constexpr uint8_t FORMAT_VERSION = 1;
inline constexpr size_t MAX_BINS = 256;
inline constexpr size_t MAX_ADDRESSES = 128;
inline constexpr uint16_t MAX_FRAMES_PER_SECOND = 150;
inline constexpr uint16_t MAX_LEASE_SECONDS = 300;

// Enumerators are not in capitals, because the frameworks define names such as ESP32 as macros.
enum class Kind : uint8_t { Frame = 1, Status, Request };
enum class Chip : uint8_t { Unknown, Esp32, Esp32S2, Esp32S3, Esp32C3, Esp32C5, Esp32C6, Host };
enum class State : uint8_t { Idle, Listening, OwnLink, Fallback, RadioFailed, Halted };
enum class ResetReason : uint8_t { Unknown, PowerOn, Software, Panic, Watchdog, Brownout, DeepSleep, External };

inline constexpr uint8_t FRAME_WIDE = 0x01;
inline constexpr uint8_t FRAME_STBC_SHIFT = 1;
inline constexpr uint8_t FRAME_SECONDARY_SHIFT = 3;
inline constexpr uint8_t FRAME_ANTENNA = 0x20;
inline constexpr uint8_t FRAME_CLASSIC = 0x40;
inline constexpr uint8_t FRAME_OWN_LINK = 0x80;

#pragma pack(push, 1)

/// Starts every packet. The payload follows, and then the CRC-32 of both.
struct PacketHeader {
  uint16_t magic;
  uint8_t version;
  Kind kind;
  uint16_t length;
};

/// One byte of amplitude for each bin follows.
struct FrameHeader {
  Address device;
  uint32_t counter;
  int8_t level;
  uint8_t channel;
  uint8_t mode;
  uint8_t flags;
};

struct StatusReport {
  uint32_t boot_id;
  uint32_t counter;
  uint32_t uptime_seconds;
  Address address;
  Address access_point;
  Chip chip;
  State state;
  ResetReason reset_reason;
  uint8_t crashes;
  uint8_t channel;
  uint8_t width_mhz;
  int8_t access_point_level;
  uint8_t addresses;
  uint16_t lease_seconds;
  uint16_t error;
  uint32_t seen;
  uint32_t passed;
  uint32_t limited;
  uint32_t dropped;
  uint32_t free_heap_bytes;
};

struct RequestEntry {
  Address address;
  uint16_t interval_ms;
};

/// Only the entries that are used are sent.
struct Request {
  uint16_t lease_seconds;
  uint16_t frames_per_second;
  uint16_t own_link_interval_ms;
  uint8_t retry;
  RequestEntry entries[MAX_ADDRESSES];
};

#pragma pack(pop)

static_assert(sizeof(PacketHeader) == 6 && sizeof(FrameHeader) == 14 && sizeof(StatusReport) == 56);
static_assert(sizeof(RequestEntry) == 8 && offsetof(Request, entries) == 7);

/// The bytes that a packet has beyond its payload.
inline constexpr size_t ENVELOPE_BYTES = sizeof(PacketHeader) + sizeof(uint32_t);

}  // namespace esphome::csi_rooms
