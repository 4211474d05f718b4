// All that the component needs of the hardware. radio_esp32.cpp is the real one, and radio_host.cpp a stand-in.
// Neither this file nor radio_esp32.cpp includes ESPHome's headers, so they compile against ESP-IDF's alone.
#pragma once

#include "wire.h"

namespace esphome::csi_rooms::radio {

/// A frame as the driver gave it. `samples` is valid only during the call that passes it on.
struct HeardFrame {
  int64_t time_us;
  /// `counter` and FRAME_OWN_LINK are left for the listener to fill in.
  FrameHeader header;
  Address destination;
  /// An imaginary and a real part for each bin.
  const int8_t *samples;
  /// At most MAX_BINS, and 0 for a frame that has only a level.
  uint16_t bins;
};

class Listener {
 public:
  /// Runs in the Wi-Fi task, so it must return at once.
  virtual void on_frame(const HeardFrame &frame) = 0;

 protected:
  ~Listener() = default;
};

/// The node's connection. All but `address` is zero while it has none.
struct Connection {
  Address address;
  Address access_point;
  uint8_t channel;
  uint8_t width_mhz;
  int8_t level;
};

/// Measures the frames that are sent to this node and, if `promiscuous`, all others on its channel.
/// Returns 0, or the driver's error code, in which case the radio is left stopped.
int start(Listener *listener, bool promiscuous);
void stop();

Connection connection();
/// The clock of `HeardFrame::time_us`. It never goes back.
int64_t now_us();
Chip chip();
ResetReason reset_reason();
uint32_t free_heap_bytes();

}  // namespace esphome::csi_rooms::radio
