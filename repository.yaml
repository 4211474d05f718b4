name: CSI Rooms
