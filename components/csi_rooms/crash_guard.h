#pragma once

#include "esphome/core/preferences.h"
#include "wire.h"

namespace esphome::csi_rooms {

/// Counts the crashes that came after the radio was started, and says how much the node may still measure.
/// Promiscuous mode crashes some boards inside Espressif's closed Wi-Fi library, where no care of ours can help.
/// The count is kept in flash, so a power cut does not start the crashes again. That takes two writes for each start.
class CrashGuard {
 public:
  void setup(ResetReason reason);
  /// Call before starting the radio, since the crash may come at once.
  void arm();
  /// Call now and then while the radio runs, with the time since the last call.
  void count_healthy_time(int64_t microseconds);
  void forget_crashes();

  uint8_t crashes() const { return this->record_.crashes; }
  bool allows_promiscuous() const { return this->record_.crashes < CRASHES_PER_STEP; }
  bool allows_own_link() const { return this->record_.crashes < 2 * CRASHES_PER_STEP; }

 protected:
  /// One or two crashes may have any cause. Three keeps well below the ten failed starts of ESPHome's safe mode.
  static constexpr uint8_t CRASHES_PER_STEP = 3;
  /// Boards that cannot bear promiscuous mode are reported to crash within minutes. Rarer crashes do not add up.
  static constexpr int64_t HEALTHY_US = 12 * 3600 * int64_t{1000000};

  /// A change to this layout needs a new key in `setup`.
  struct Record {
    uint8_t crashes;
    bool armed;
  };

  void store_(Record record);

  ESPPreferenceObject preference_;
  Record record_{};
  int64_t healthy_us_{0};
};

}  // namespace esphome::csi_rooms
