"""The panel in the sidebar, and the WebSocket commands behind it."""
