# The collector without a Supervisor. Start it with `docker compose up -d`, then read its token with
# `docker compose exec collector cat /data/token`.
services:
  collector:
    build: .. # the repository's root
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    network_mode: host
    read_only: true
    tmpfs: [/tmp]
    security_opt: ["no-new-privileges:true"]
    cap_drop: [ALL]
    cap_add:
      - NET_RAW # to listen, for --monitor and --nexmon, and to ping
      # - NET_ADMIN # for --monitor
    group_add: [dialout]
    device_cgroup_rules: # USB serial ports, also when they are plugged in later
      - c 188:* rw
      - c 166:* rw
    volumes:
      - data:/data
      - /dev:/host-dev:ro
      # - /run/dbus:/run/dbus:ro # for --monitor, if the host runs NetworkManager
    command:
      - --serial=/host-dev/ttyUSB0@921600
      # - --monitor=wlan1
      # For Home Assistant on another machine:
      # - --host=0.0.0.0
      # - --tls

volumes:
  data:
