"""The server, and the pages that Polyseme serves or writes."""
