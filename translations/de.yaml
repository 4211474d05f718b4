configuration:
  serial_ports:
    name: ESP32-Boards an USB
    description: >-
      Die USB-Anschlüsse von Boards, die CSI ausgeben. Wähle keinen Zigbee- oder Z-Wave-Stick. ESPHome-Knoten brauchen
      hier keinen Eintrag.
  baud_rate:
    name: Baudrate
    description: Dieselbe wie in der Firmware der Boards. 115200 reicht nur für etwa 24 Frames pro Sekunde.
  adapters:
    name: WLAN-Adapter
    description: >-
      Freie Adapter, die in den Monitormodus versetzt werden, etwa wlan1. Der Collector findet den Kanal deiner Geräte
      selbst. Um den Kanal festzulegen, schreibe wlan1@6 oder wlan1@36/80.
  streams:
    name: Netzwerk-Streams
    description: Server, die ESP32-Zeilen oder einen pcap-Stream über TCP senden, etwa 192.168.1.20:2000.
  nexmon:
    name: Nexmon-Adresse
    description: Wo die UDP-Pakete von Nexmon CSI ankommen, meist 255.255.255.255:5500.
  ping_rate:
    name: Maximale Pings pro Sekunde
    description: Für alle Geräte zusammen. Pings bringen stille Geräte dazu, Frames zu senden. 0 schaltet sie ab.
  spool_mb:
    name: Puffergröße in MB
    description: >-
      Bewahrt Messungen auf, solange Home Assistant nicht läuft. 48 MB reichen bei 50 Geräten für mehrere Tage.
  models:
    name: Ordner mit Modellen
    description: Zum Zählen von Personen ohne Internetzugang ein Ordner unter /share, der die Modelle enthält.
