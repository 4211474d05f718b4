"""The light check: lights flash and speakers chime one after another, and a person says which are in their room."""
