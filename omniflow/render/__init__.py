"""Pictures: Cycles, shadows, compositing and the sensor."""
