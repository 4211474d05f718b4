"""The radios that we listen through. They turn frames into windows, and know nothing of rooms."""
