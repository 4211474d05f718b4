"""Real ESPHome nodes, built for this computer, whose stand-in radio plays simulated frames."""
