configuration:
  serial_ports:
    name: Schede ESP32 su USB
    description: >-
      Le porte USB delle schede che emettono righe CSI. Non scegliere una chiavetta Zigbee o Z-Wave. I nodi ESPHome
      non vanno indicati qui.
  baud_rate:
    name: Velocità in baud
    description: La stessa del firmware delle schede. 115200 trasmette solo circa 24 frame al secondo.
  adapters:
    name: Adattatori Wi-Fi
    description: >-
      Adattatori liberi da mettere in modalità monitor, ad esempio wlan1. Il collettore trova il canale dei tuoi
      dispositivi. Per fissare il canale, scrivi wlan1@6 o wlan1@36/80.
  streams:
    name: Flussi di rete
    description: Server che inviano righe ESP32 o un flusso pcap via TCP, ad esempio 192.168.1.20:2000.
  nexmon:
    name: Indirizzo Nexmon
    description: Dove arrivano i pacchetti UDP di Nexmon CSI, di solito 255.255.255.255:5500.
  ping_rate:
    name: Numero massimo di ping al secondo
    description: Per tutti i dispositivi insieme. I ping fanno inviare frame ai dispositivi silenziosi. 0 li disattiva.
  spool_mb:
    name: Dimensione del buffer in MB
    description: Conserva le misure mentre Home Assistant è fermo. 48 MB bastano per diversi giorni con 50 dispositivi.
  models:
    name: Cartella dei modelli
    description: Per contare le persone senza accesso a Internet, una cartella sotto /share che contiene i modelli.
