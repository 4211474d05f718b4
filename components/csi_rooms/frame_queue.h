#pragma once

#include "esphome/core/helpers.h"
#include "radio.h"

namespace esphome::csi_rooms {

/// Holds events to a mean interval, and lets them come early by a tolerance (the generic cell rate algorithm).
struct Pace {
  int64_t due_us{0};

  bool allows(int64_t time_us, int64_t tolerance_us) const { return time_us + tolerance_us >= this->due_us; }
  void count(int64_t time_us, int64_t interval_us) { this->due_us = std::max(this->due_us, time_us) + interval_us; }
};

struct QueuedFrame {
  FrameHeader header;
  uint16_t bins;
};

struct FrameCounts {
  uint32_t seen{0};
  uint32_t limited{0};
  uint32_t dropped{0};
};

/// Takes frames from the Wi-Fi task, and keeps those that the lease asks for until the main loop takes them.
/// Nothing of any other frame is kept but a count. Every method holds the lock for no more than a search and a copy.
class FrameQueue final : public radio::Listener {
 public:
  void on_frame(const radio::HeardFrame &frame) override;

  /// Keeps frames for the first `count` entries of this request from now on, and for no others.
  void set_request(const Request &request, size_t count);
  void set_connection(const radio::Connection &connection);
  /// Takes the oldest frame, if there is one. `samples` has room for 2 * MAX_BINS.
  bool pop(QueuedFrame &frame, int8_t *samples);
  void clear();
  FrameCounts counts();

 protected:
  struct Transmitter {
    Address address;
    /// 0 for one that is not wanted.
    uint16_t interval_ms;
    /// Frames with only a level have a pace of their own, so that they cannot crowd out those with CSI.
    Pace with_csi, level_only;
  };

  /// Room for 28 frames of 64 bins, which is more than a busy channel gives in one pass of the main loop.
  static constexpr size_t QUEUE_BYTES = 4096;

  Transmitter *find_(const radio::HeardFrame &frame);

  Mutex mutex_;
  Transmitter named_[MAX_ADDRESSES]{};
  size_t named_count_{0};
  Transmitter access_point_{};
  Address own_address_{};
  Pace total_;
  int64_t total_interval_us_{0};
  FrameCounts counts_;
  StaticRingBuffer<uint8_t, QUEUE_BYTES> bytes_;
};

}  // namespace esphome::csi_rooms
