// A stand-in radio for `host:` builds. A thread plays the frames that arrive on standard input, each at its own time,
// as the Wi-Fi task would. The demo's nodes/process.py writes them.
#ifdef USE_HOST

#include "radio.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "esphome/core/helpers.h"

namespace esphome::csi_rooms::radio {
namespace {

/// Two bytes for each bin follow.
struct __attribute__((packed)) AirFrame {
  int64_t epoch_us;
  FrameHeader header;
  Address destination;
  uint16_t bins;
};

constexpr int8_t ACCESS_POINT_LEVEL = -50;

std::atomic<Listener *> current_listener{nullptr};
std::atomic<bool> is_promiscuous{false};

int setting(const char *name, int otherwise) {
  const char *value = std::getenv(name);
  return value == nullptr ? otherwise : std::atoi(value);
}

template<typename Clock> int64_t microseconds() {
  return std::chrono::duration_cast<std::chrono::microseconds>(Clock::now().time_since_epoch()).count();
}

void play() {
  const Connection own = connection();
  AirFrame air;
  int8_t samples[2 * MAX_BINS];
  while (std::fread(&air, sizeof(air), 1, stdin) == 1 && air.bins <= MAX_BINS &&
         std::fread(samples, 2, air.bins, stdin) == air.bins) {
    // A frame keeps its time even if this thread is late, so that a busy computer changes no result.
    const int64_t wait_us = air.epoch_us - microseconds<std::chrono::system_clock>();
    const HeardFrame frame{now_us() + wait_us, air.header, air.destination, samples, air.bins};
    std::this_thread::sleep_for(std::chrono::microseconds(wait_us));
    Listener *listener = current_listener.load();
    const bool audible = frame.header.channel == own.channel && (is_promiscuous || frame.destination == own.address);
    if (listener != nullptr && audible)
      listener->on_frame(frame);
  }
  std::raise(SIGTERM);  // whoever started the node has gone
}

// The air is there whether or not the node listens.
const bool PLAYING = (std::thread(play).detach(), true);

}  // namespace

int start(Listener *listener, bool promiscuous) {
  if (const int error = setting("CSI_ROOMS_RADIO_ERROR", 0))
    return error;
  is_promiscuous = promiscuous;
  current_listener = listener;
  return 0;
}

void stop() { current_listener = nullptr; }

Connection connection() {
  const auto channel = static_cast<uint8_t>(setting("CSI_ROOMS_CHANNEL", 6));
  Connection found{{}, {0x02, 0xC5, 0x1A, 0x00, 0x00, channel}, channel, 20, ACCESS_POINT_LEVEL};
  get_mac_address_raw(found.address.data());
  return found;
}

int64_t now_us() {
  static const int64_t started_us = microseconds<std::chrono::steady_clock>();
  return microseconds<std::chrono::steady_clock>() - started_us;
}

Chip chip() { return Chip::Host; }

ResetReason reset_reason() {
  return static_cast<ResetReason>(setting("CSI_ROOMS_RESET_REASON", static_cast<int>(ResetReason::PowerOn)));
}

uint32_t free_heap_bytes() { return 0; }

}  // namespace esphome::csi_rooms::radio

#endif  // USE_HOST
