"""From a source without declared types to a table: sniffing makes a plan, and applying obeys it."""
