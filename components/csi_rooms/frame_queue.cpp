#include "frame_queue.h"

#include <algorithm>

namespace esphome::csi_rooms {

/// Sleeping devices answer pings in bunches, so a second's worth of frames may come at once.
static constexpr int64_t TOTAL_TOLERANCE_US = 1000000;

void FrameQueue::on_frame(const radio::HeardFrame &frame) {
  LockGuard lock(this->mutex_);
  this->counts_.seen++;
  Transmitter *transmitter = this->find_(frame);
  if (transmitter == nullptr || transmitter->interval_ms == 0)
    return;

  Pace &pace = frame.bins == 0 ? transmitter->level_only : transmitter->with_csi;
  const int64_t interval_us = transmitter->interval_ms * int64_t{1000};
  if (!pace.allows(frame.time_us, interval_us / 2) || !this->total_.allows(frame.time_us, TOTAL_TOLERANCE_US)) {
    this->counts_.limited++;
    return;
  }
  const size_t sample_bytes = 2 * size_t{frame.bins};
  if (sizeof(QueuedFrame) + sample_bytes > this->bytes_.free_space()) {
    this->counts_.dropped++;
    return;
  }
  pace.count(frame.time_us, interval_us);
  this->total_.count(frame.time_us, this->total_interval_us_);

  QueuedFrame queued{frame.header, frame.bins};
  queued.header.counter = static_cast<uint32_t>(frame.time_us);
  if (transmitter == &this->access_point_)
    queued.header.flags |= FRAME_OWN_LINK;
  this->bytes_.push(reinterpret_cast<const uint8_t *>(&queued), sizeof(queued));
  if (sample_bytes != 0)
    this->bytes_.push(reinterpret_cast<const uint8_t *>(frame.samples), sample_bytes);
}

FrameQueue::Transmitter *FrameQueue::find_(const radio::HeardFrame &frame) {
  if (frame.header.device == this->access_point_.address && frame.destination == this->own_address_)
    return &this->access_point_;
  for (size_t i = 0; i < this->named_count_; i++) {
    if (this->named_[i].address == frame.header.device)
      return &this->named_[i];
  }
  return nullptr;
}

void FrameQueue::set_request(const Request &request, size_t count) {
  const int frames_per_second = std::clamp<int>(request.frames_per_second, 1, MAX_FRAMES_PER_SECOND);
  LockGuard lock(this->mutex_);
  for (size_t i = 0; i < count; i++) {
    const RequestEntry &entry = request.entries[i];
    Transmitter &named = this->named_[i];
    if (named.address != entry.address || named.interval_ms != entry.interval_ms)  // a renewal keeps its pace
      named = {entry.address, entry.interval_ms, {}, {}};
  }
  this->named_count_ = count;
  if (this->access_point_.interval_ms != request.own_link_interval_ms)
    this->access_point_ = {this->access_point_.address, request.own_link_interval_ms, {}, {}};
  this->total_interval_us_ = 1000000 / frames_per_second;
}

void FrameQueue::set_connection(const radio::Connection &connection) {
  LockGuard lock(this->mutex_);
  this->own_address_ = connection.address;
  this->access_point_.address = connection.access_point;
}

bool FrameQueue::pop(QueuedFrame &frame, int8_t *samples) {
  LockGuard lock(this->mutex_);
  if (this->bytes_.empty())
    return false;
  this->bytes_.pop(reinterpret_cast<uint8_t *>(&frame), sizeof(frame));
  this->bytes_.pop(reinterpret_cast<uint8_t *>(samples), 2 * size_t{frame.bins});
  return true;
}

void FrameQueue::clear() {
  LockGuard lock(this->mutex_);
  this->bytes_.clear();
}

FrameCounts FrameQueue::counts() {
  LockGuard lock(this->mutex_);
  return this->counts_;
}

}  // namespace esphome::csi_rooms
