#include "csi_rooms.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "esphome/core/log.h"
#ifdef USE_ESP32
#include "esphome/components/wifi/wifi_component.h"
#endif

namespace esphome::csi_rooms {

static const char *const TAG = "csi_rooms";

static constexpr int64_t SECOND_US = 1000000;
static constexpr int64_t STATUS_INTERVAL_US = 2 * SECOND_US;
/// Each message costs airtime and a turn of Home Assistant's loop, so frames wait this long for a full one.
static constexpr int64_t MAX_HOLD_US = SECOND_US / 2;
/// Some chips overwrite this many bins at the start, so they do not count towards a frame's scale.
static constexpr size_t JUNK_BINS = 2;

/// Writes each bin's amplitude, scaled so that the largest is 255. The driver's own scale varies and means nothing.
static void write_amplitudes(const int8_t *samples, size_t bins, uint8_t *amplitudes) {
  const auto power = [samples](size_t bin) {
    return samples[2 * bin] * samples[2 * bin] + samples[2 * bin + 1] * samples[2 * bin + 1];
  };
  int peak = 1;
  for (size_t bin = JUNK_BINS; bin < bins; bin++)
    peak = std::max(peak, power(bin));
  const float scale = 255.0f * 255.0f / peak;
  for (size_t bin = 0; bin < bins; bin++)
    amplitudes[bin] = static_cast<uint8_t>(std::min(std::sqrt(power(bin) * scale) + 0.5f, 255.0f));
}

/// A sleeping radio hears nothing. The node's own power saving returns when the lease ends.
static void keep_radio_awake([[maybe_unused]] bool awake) {
#ifdef USE_ESP32
  if (awake) {
    wifi::global_wifi_component->request_high_performance();
  } else {
    wifi::global_wifi_component->release_high_performance();
  }
#endif
}

/// Whether there is an access point to follow. A node may reach Home Assistant by Ethernet while there is none.
static bool has_access_point() {
#ifdef USE_ESP32
  return wifi::global_wifi_component->is_connected();
#else
  return true;
#endif
}

void CsiRooms::setup() {
  this->boot_id_ = random_uint32();
  this->guard_.setup(radio::reset_reason());
#ifdef USE_OTA_STATE_LISTENER
  ota::get_global_ota_callback()->add_global_state_listener(this);
#endif
}

void CsiRooms::dump_config() {
  ESP_LOGCONFIG(TAG, "CSI Rooms:\n  Stream format: %u\n  Crashes while measuring: %u", FORMAT_VERSION,
                this->guard_.crashes());
  if (!this->guard_.allows_promiscuous())
    ESP_LOGW(TAG, "Not listening to other devices after repeated crashes; see Repairs in Home Assistant");
}

void CsiRooms::loop() {
  const int64_t now_us = radio::now_us();
  if (this->proxy_->get_api_connection() == nullptr) {
    this->rx_.clear();
    this->input_size_ = 0;
    this->end_lease_();
  } else if (now_us >= this->lease_end_us_ || !has_access_point()) {
    this->end_lease_();
  }
  if (this->lease_end_us_ == 0) {
    this->flushing_ = true;
    this->disable_loop();  // until the next request
    return;
  }

  if (this->rx_.empty())
    this->empty_us_ = now_us;
  this->flushing_ = !this->rx_.empty() && (this->flushing_ || now_us - this->empty_us_ >= MAX_HOLD_US);
  this->send_frames_();
  if (now_us - this->status_us_ >= STATUS_INTERVAL_US)
    this->send_status_();
}

#ifdef USE_OTA_STATE_LISTENER
// An update holds up the main loop, so the lease could not run out, and it should have the radio to itself.
void CsiRooms::on_ota_global_state(ota::OTAState state, float, uint8_t, ota::OTAComponent *) {
  this->updating_ = state != ota::OTA_ERROR && state != ota::OTA_ABORT;
  if (this->updating_)
    this->end_lease_();
}
#endif

size_t CsiRooms::available() {
  const size_t size = this->rx_.size();
  return this->flushing_ || size >= serial_proxy::SERIAL_PROXY_MAX_READ_SIZE ? size : 0;
}

void CsiRooms::write_array(const uint8_t *data, size_t len) {
  while (len > 0) {  // this ends, since a full input always holds a whole packet or damage, and so is made shorter
    const size_t taken = std::min(len, sizeof(this->input_) - this->input_size_);
    std::memcpy(this->input_ + this->input_size_, data, taken);
    this->input_size_ += taken;
    data += taken;
    len -= taken;
    this->read_requests_();
  }
  this->enable_loop();
}

void CsiRooms::read_requests_() {
  size_t start = 0;
  while (this->input_size_ - start >= sizeof(PacketHeader)) {
    const uint8_t *packet = this->input_ + start;
    PacketHeader header;
    std::memcpy(&header, packet, sizeof(header));
    if (header.magic != PACKET_MAGIC || header.length > sizeof(Request)) {
      start++;
      continue;
    }
    if (this->input_size_ - start < ENVELOPE_BYTES + header.length)
      break;
    uint32_t checksum;
    std::memcpy(&checksum, packet + sizeof(header) + header.length, sizeof(checksum));
    if (checksum != crc32(0, packet, sizeof(header) + header.length)) {
      start++;
      continue;
    }
    if (header.version == FORMAT_VERSION && header.kind == Kind::Request)
      this->take_request_(packet + sizeof(header), header.length);
    this->send_status_();  // which also tells the sender of another version what this node speaks
    start += ENVELOPE_BYTES + header.length;
  }
  this->input_size_ -= start;
  std::memmove(this->input_, this->input_ + start, this->input_size_);
}

void CsiRooms::take_request_(const uint8_t *payload, size_t length) {
  constexpr size_t fixed_bytes = offsetof(Request, entries);
  if (length < fixed_bytes || (length - fixed_bytes) % sizeof(RequestEntry) != 0)
    return;
  const auto &request = *reinterpret_cast<const Request *>(payload);  // packed, so any address will do
  if (request.retry)
    this->guard_.forget_crashes();
  if (request.lease_seconds == 0 || this->updating_ || !has_access_point()) {
    this->end_lease_();
    return;
  }
  if (this->lease_end_us_ == 0)
    this->status_us_ = radio::now_us();
  this->lease_end_us_ = radio::now_us() + std::min<int>(request.lease_seconds, MAX_LEASE_SECONDS) * SECOND_US;
  this->addresses_ = (length - fixed_bytes) / sizeof(RequestEntry);
  this->queue_.set_request(request, this->addresses_);

  const RadioMode own_link = request.own_link_interval_ms != 0 ? RadioMode::OwnLink : RadioMode::Off;
  if (!this->guard_.allows_own_link()) {
    this->set_radio_(RadioMode::Off);
  } else {
    this->set_radio_(this->addresses_ != 0 && this->guard_.allows_promiscuous() ? RadioMode::Promiscuous : own_link);
  }
}

void CsiRooms::end_lease_() {
  this->set_radio_(RadioMode::Off);
  this->queue_.clear();
  this->lease_end_us_ = 0;
  this->addresses_ = 0;
}

void CsiRooms::set_radio_(RadioMode mode) {
  this->radio_error_ = 0;
  if (mode == this->radio_mode_)
    return;
  if (this->radio_mode_ != RadioMode::Off) {
    radio::stop();
    keep_radio_awake(false);
    this->radio_mode_ = RadioMode::Off;
    ESP_LOGD(TAG, "Stopped measuring");
  }
  if (mode == RadioMode::Off)
    return;
  this->guard_.arm();
  this->queue_.set_connection(radio::connection());
  if (const int error = radio::start(&this->queue_, mode == RadioMode::Promiscuous)) {
    this->radio_error_ = error;
    ESP_LOGW(TAG, "The Wi-Fi driver refused to measure: error 0x%x", error);
    return;
  }
  keep_radio_awake(true);
  this->radio_mode_ = mode;
  ESP_LOGD(TAG, "Measuring %s", mode == RadioMode::Promiscuous ? "the named devices" : "this node's own link");
}

State CsiRooms::state_() const {
  if (this->radio_error_ != 0)
    return State::RadioFailed;
  if (!this->guard_.allows_own_link())
    return State::Halted;
  if (!this->guard_.allows_promiscuous())
    return State::Fallback;
  if (this->radio_mode_ == RadioMode::Off)
    return State::Idle;
  return this->radio_mode_ == RadioMode::Promiscuous ? State::Listening : State::OwnLink;
}

void CsiRooms::send_frames_() {
  constexpr size_t status_bytes = ENVELOPE_BYTES + sizeof(StatusReport);
  QueuedFrame frame;
  int8_t samples[2 * MAX_BINS];
  uint8_t payload[sizeof(FrameHeader) + MAX_BINS];
  while (this->queue_.pop(frame, samples)) {
    const size_t length = sizeof(FrameHeader) + frame.bins;
    if (ENVELOPE_BYTES + length + status_bytes > this->rx_.free_space()) {  // frames never crowd out a report
      this->dropped_++;
      continue;
    }
    std::memcpy(payload, &frame.header, sizeof(FrameHeader));
    write_amplitudes(samples, frame.bins, payload + sizeof(FrameHeader));
    this->send_packet_(Kind::Frame, payload, length);
    this->passed_++;
  }
}

void CsiRooms::send_status_() {
  const radio::Connection connection = radio::connection();
  this->queue_.set_connection(connection);  // the node may have roamed
  const FrameCounts counts = this->queue_.counts();
  const int64_t now_us = radio::now_us();
  if (this->radio_mode_ != RadioMode::Off)
    this->guard_.count_healthy_time(now_us - this->status_us_);
  this->status_us_ = now_us;

  const int64_t lease_left_us = std::max<int64_t>(this->lease_end_us_ - now_us, 0);
  const StatusReport report{
      .boot_id = this->boot_id_,
      .counter = static_cast<uint32_t>(now_us),
      .uptime_seconds = static_cast<uint32_t>(now_us / SECOND_US),
      .address = connection.address,
      .access_point = connection.access_point,
      .chip = radio::chip(),
      .state = this->state_(),
      .reset_reason = radio::reset_reason(),
      .crashes = this->guard_.crashes(),
      .channel = connection.channel,
      .width_mhz = connection.width_mhz,
      .access_point_level = connection.level,
      .addresses = this->addresses_,
      .lease_seconds = static_cast<uint16_t>((lease_left_us + SECOND_US - 1) / SECOND_US),
      .error = this->radio_error_,
      .seen = counts.seen,
      .passed = this->passed_,
      .limited = counts.limited,
      .dropped = counts.dropped + this->dropped_,
      .free_heap_bytes = radio::free_heap_bytes(),
  };
  this->send_packet_(Kind::Status, &report, sizeof(report));
  this->flushing_ = true;
}

void CsiRooms::send_packet_(Kind kind, const void *payload, size_t length) {
  if (ENVELOPE_BYTES + length > this->rx_.free_space())
    return;
  const PacketHeader header{PACKET_MAGIC, FORMAT_VERSION, kind, static_cast<uint16_t>(length)};
  const auto *header_bytes = reinterpret_cast<const uint8_t *>(&header);
  const auto *payload_bytes = static_cast<const uint8_t *>(payload);
  const uint32_t checksum = crc32(crc32(0, header_bytes, sizeof(header)), payload_bytes, length);
  this->inject_rx(header_bytes, sizeof(header));
  this->inject_rx(payload_bytes, length);
  this->inject_rx(reinterpret_cast<const uint8_t *>(&checksum), sizeof(checksum));
}

}  // namespace esphome::csi_rooms
