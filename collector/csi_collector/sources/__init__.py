"""Where frames come from: radios, streams and replayed files."""
