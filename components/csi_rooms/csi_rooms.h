#pragma once

#include "esphome/components/serial_proxy/serial_proxy.h"
#include "esphome/components/uart/uart_virtual.h"
#include "esphome/core/component.h"
#include "esphome/core/defines.h"
#ifdef USE_OTA_STATE_LISTENER
#include "esphome/components/ota/ota_backend.h"
#endif

#include "crash_guard.h"
#include "frame_queue.h"

namespace esphome::csi_rooms {

/// Room for 46 frames of 64 bins, while the proxy sends 256 bytes in each pass of the main loop.
inline constexpr size_t OUTPUT_BYTES = 4096;

/// A receiver, in the shape of a UART that ESPHome's serial proxy connects to Home Assistant.
/// Requests are what the proxy writes to it, and frames and status reports are what the proxy reads from it.
class CsiRooms final : public uart::VirtualUARTComponent<OUTPUT_BYTES>,
#ifdef USE_OTA_STATE_LISTENER
                       public ota::OTAGlobalStateListener,
#endif
                       public Component {
 public:
  void set_proxy(serial_proxy::SerialProxy *proxy) { this->proxy_ = proxy; }

  void setup() override;
  void loop() override;
  void dump_config() override;
  void on_shutdown() override { this->end_lease_(); }
#ifdef USE_OTA_STATE_LISTENER
  void on_ota_global_state(ota::OTAState state, float progress, uint8_t error, ota::OTAComponent *component) override;
#endif

  void write_array(const uint8_t *data, size_t len) override;
  size_t available() override;
  uart::UARTFlushResult flush() override { return uart::UARTFlushResult::UART_FLUSH_RESULT_SUCCESS; }

 protected:
  enum class RadioMode : uint8_t { Off, OwnLink, Promiscuous };

  void read_requests_();
  void take_request_(const uint8_t *payload, size_t length);
  void end_lease_();
  void set_radio_(RadioMode mode);
  State state_() const;
  void send_frames_();
  void send_status_();
  void send_packet_(Kind kind, const void *payload, size_t length);

  serial_proxy::SerialProxy *proxy_{nullptr};
  FrameQueue queue_;
  CrashGuard guard_;

  uint8_t input_[ENVELOPE_BYTES + sizeof(Request)];
  size_t input_size_{0};

  /// 0 while there is no lease.
  int64_t lease_end_us_{0};
  uint8_t addresses_{0};
  RadioMode radio_mode_{RadioMode::Off};
  uint16_t radio_error_{0};
  bool updating_{false};

  uint32_t boot_id_{0};
  uint32_t passed_{0};
  uint32_t dropped_{0};
  int64_t status_us_{0};
  /// When the output was last empty, and whether it is to be sent without waiting for more.
  int64_t empty_us_{0};
  bool flushing_{false};
};

}  // namespace esphome::csi_rooms
