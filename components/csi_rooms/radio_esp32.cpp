#ifdef USE_ESP32

#include "radio.h"

#include <algorithm>
#include <atomic>

#include <esp_system.h>
#include <esp_timer.h>
#include <esp_wifi.h>
#include <sdkconfig.h>

namespace esphome::csi_rooms::radio {
namespace {

// Offsets in an 802.11 data frame's header.
constexpr size_t RECEIVER_OFFSET = 4;
constexpr size_t TRANSMITTER_OFFSET = 10;
constexpr size_t WIFI_HEADER_BYTES = 24;

std::atomic<Listener *> current_listener{nullptr};

Address address_at(const uint8_t *bytes) {
  Address address;
  std::copy_n(bytes, address.size(), address.begin());
  return address;
}

#if CONFIG_SOC_WIFI_HE_SUPPORT  // the C5 and C6, which give one training field, of the frame's own format

void read_format(const wifi_pkt_rx_ctrl_t &rx, FrameHeader &header) { header.mode = rx.cur_bb_format; }

bool is_802_11b(const wifi_pkt_rx_ctrl_t &rx) { return rx.cur_bb_format == RX_BB_FORMAT_11B; }

uint16_t usable_bins(const wifi_csi_info_t &info) {
  const uint16_t bins = info.len / 2;
  return info.rx_ctrl.rx_channel_estimate_info_vld && bins <= MAX_BINS ? bins : 0;
}

wifi_csi_config_t csi_config() {
  wifi_csi_config_t config{};
  config.enable = 1;
  config.acquire_csi_legacy = 1;
  config.acquire_csi_ht20 = 1;
  config.acquire_csi_ht40 = 1;
  // Multi-user and beamformed frames stay off: their training field shows the sender's steering, not just the room.
  config.acquire_csi_su = 1;
  config.acquire_csi_dcm = 1;
#if CONFIG_SOC_WIFI_MAC_VERSION_NUM == 3
  config.acquire_csi_vht = 1;
  config.lltf_bit_mode = 1;  // 8 bits a part, as in every other field, instead of 12
#endif
  return config;
}

#else  // the ESP32, S2, S3 and C3, which start with the legacy training field that every OFDM frame has

constexpr uint16_t LEGACY_BINS = 64;

void read_format(const wifi_pkt_rx_ctrl_t &rx, FrameHeader &header) {
  header.mode = rx.sig_mode;
  header.flags = FRAME_CLASSIC | (rx.cwb ? FRAME_WIDE : 0) | (rx.ant ? FRAME_ANTENNA : 0) |
                 rx.stbc << FRAME_STBC_SHIFT | (rx.secondary_channel & 3) << FRAME_SECONDARY_SHIFT;
}

bool is_802_11b(const wifi_pkt_rx_ctrl_t &rx) { return rx.sig_mode == 0 && rx.rate <= WIFI_PHY_RATE_11M_S; }

uint16_t usable_bins(const wifi_csi_info_t &info) { return info.len >= 2 * LEGACY_BINS ? LEGACY_BINS : 0; }

wifi_csi_config_t csi_config() {
  wifi_csi_config_t config{};  // which leaves scaling automatic, and neighbouring bins unsmoothed
  config.lltf_en = true;
  return config;
}

#endif

void pass_on(const wifi_pkt_rx_ctrl_t &rx, const uint8_t *transmitter, const uint8_t *receiver, const int8_t *samples,
             uint16_t bins) {
  Listener *listener = current_listener.load();
  if (listener == nullptr || rx.rx_state != 0)
    return;
  HeardFrame frame{};
  frame.time_us = now_us();  // the frame's own timestamp is on a clock that a status report cannot read
  frame.header.device = address_at(transmitter);
  frame.header.level = rx.rssi;
  frame.header.channel = rx.channel;
  read_format(rx, frame.header);
  frame.destination = address_at(receiver);
  frame.samples = samples;
  frame.bins = bins;
  listener->on_frame(frame);
}

void on_csi(void *, wifi_csi_info_t *info) {
  if (info == nullptr || info->buf == nullptr)
    return;
  if (const uint16_t bins = usable_bins(*info))
    pass_on(info->rx_ctrl, info->mac, info->dmac, info->buf, bins);
}

// 802.11b frames give no CSI, so their level is taken here. Nothing past the two addresses is read.
void on_packet(void *buffer, wifi_promiscuous_pkt_type_t type) {
  const auto *packet = static_cast<const wifi_promiscuous_pkt_t *>(buffer);
  if (packet == nullptr || type != WIFI_PKT_DATA)
    return;
  const uint8_t *header = packet->payload;
  if (is_802_11b(packet->rx_ctrl) && packet->rx_ctrl.sig_len >= WIFI_HEADER_BYTES)
    pass_on(packet->rx_ctrl, header + TRANSMITTER_OFFSET, header + RECEIVER_OFFSET, nullptr, 0);
}

esp_err_t start_promiscuous() {
  wifi_promiscuous_filter_t filter{};
  filter.filter_mask =
      WIFI_PROMIS_FILTER_MASK_DATA | WIFI_PROMIS_FILTER_MASK_DATA_MPDU | WIFI_PROMIS_FILTER_MASK_DATA_AMPDU;
  if (const esp_err_t error = esp_wifi_set_promiscuous_filter(&filter))
    return error;
  if (const esp_err_t error = esp_wifi_set_promiscuous_rx_cb(on_packet))
    return error;
  return esp_wifi_set_promiscuous(true);
}

esp_err_t start_csi() {
  const wifi_csi_config_t config = csi_config();
  if (const esp_err_t error = esp_wifi_set_csi_config(&config))
    return error;
  if (const esp_err_t error = esp_wifi_set_csi_rx_cb(on_csi, nullptr))
    return error;
  return esp_wifi_set_csi(true);
}

}  // namespace

int start(Listener *listener, bool promiscuous) {
  current_listener.store(listener);
  esp_err_t error = promiscuous ? start_promiscuous() : ESP_OK;
  if (error == ESP_OK)
    error = start_csi();
  if (error != ESP_OK)
    stop();
  return error;
}

void stop() {
  current_listener.store(nullptr);
  // These fail only when Wi-Fi itself is off, and then there is nothing to stop.
  esp_wifi_set_csi(false);
  esp_wifi_set_promiscuous(false);
}

Connection connection() {
  Connection found{};
  esp_wifi_get_mac(WIFI_IF_STA, found.address.data());
  wifi_ap_record_t access_point{};
  wifi_second_chan_t secondary = WIFI_SECOND_CHAN_NONE;
  if (esp_wifi_sta_get_ap_info(&access_point) == ESP_OK && esp_wifi_get_channel(&found.channel, &secondary) == ESP_OK) {
    found.access_point = address_at(access_point.bssid);
    found.width_mhz = secondary == WIFI_SECOND_CHAN_NONE ? 20 : 40;
    found.level = access_point.rssi;
  }
  return found;
}

int64_t now_us() { return esp_timer_get_time(); }

Chip chip() {
#if CONFIG_IDF_TARGET_ESP32
  return Chip::Esp32;
#elif CONFIG_IDF_TARGET_ESP32S2
  return Chip::Esp32S2;
#elif CONFIG_IDF_TARGET_ESP32S3
  return Chip::Esp32S3;
#elif CONFIG_IDF_TARGET_ESP32C3
  return Chip::Esp32C3;
#elif CONFIG_IDF_TARGET_ESP32C5
  return Chip::Esp32C5;
#elif CONFIG_IDF_TARGET_ESP32C6
  return Chip::Esp32C6;
#else
  return Chip::Unknown;
#endif
}

ResetReason reset_reason() {
  switch (esp_reset_reason()) {
    case ESP_RST_POWERON:
      return ResetReason::PowerOn;
    case ESP_RST_SW:
      return ResetReason::Software;
    case ESP_RST_PANIC:
    case ESP_RST_CPU_LOCKUP:
      return ResetReason::Panic;
    case ESP_RST_INT_WDT:
    case ESP_RST_TASK_WDT:
    case ESP_RST_WDT:
      return ResetReason::Watchdog;
    case ESP_RST_BROWNOUT:
    case ESP_RST_PWR_GLITCH:
      return ResetReason::Brownout;
    case ESP_RST_DEEPSLEEP:
      return ResetReason::DeepSleep;
    case ESP_RST_EXT:
    case ESP_RST_USB:
    case ESP_RST_JTAG:
      return ResetReason::External;
    default:
      return ResetReason::Unknown;
  }
}

uint32_t free_heap_bytes() { return esp_get_free_internal_heap_size(); }

}  // namespace esphome::csi_rooms::radio

#endif  // USE_ESP32
