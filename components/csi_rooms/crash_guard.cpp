#include "crash_guard.h"

#include "esphome/core/helpers.h"

namespace esphome::csi_rooms {

void CrashGuard::setup(ResetReason reason) {
  this->preference_ = global_preferences->make_preference<Record>(fnv1_hash("csi_rooms_crashes_1"), true);
  if (!this->preference_.load(&this->record_))
    this->record_ = {};
  // A radio that never sleeps draws more current, so on a weak supply it can cause brownouts too.
  const bool crashed =
      reason == ResetReason::Panic || reason == ResetReason::Watchdog || reason == ResetReason::Brownout;
  this->store_({static_cast<uint8_t>(this->record_.crashes + (crashed && this->record_.armed)), false});
}

void CrashGuard::arm() { this->store_({this->record_.crashes, true}); }

void CrashGuard::count_healthy_time(int64_t microseconds) {
  this->healthy_us_ += microseconds;
  // Health in the fallback says nothing about promiscuous mode, so only a person's retry ends the fallback.
  if (this->healthy_us_ >= HEALTHY_US)
    this->store_({this->allows_promiscuous() ? uint8_t{0} : CRASHES_PER_STEP, this->record_.armed});
}

void CrashGuard::forget_crashes() { this->store_({0, this->record_.armed}); }

void CrashGuard::store_(Record record) {
  if (record.crashes == this->record_.crashes && record.armed == this->record_.armed)
    return;
  this->record_ = record;
  this->preference_.save(&this->record_);
  global_preferences->sync();
}

}  // namespace esphome::csi_rooms
